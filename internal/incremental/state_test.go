package incremental

import (
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/atlas/atlas/internal/files"
	"github.com/atlas/atlas/internal/sharedtest"
)

// run writes each text to the file of its name, and returns the names that it had to write.
func run(t *testing.T, dir string, texts map[string]string) (s *State[int], redone []string) {
	s = sharedtest.Value(Open[int](filepath.Join(dir, "state"), dir))
	for _, name := range slices.Sorted(maps.Keys(texts)) {
		path, text := filepath.Join(dir, name), texts[name]
		if length, ok := s.Current(name, Key(text)); !ok {
			sharedtest.Must(t, files.Write(path, files.Bytes([]byte(text))), s.Record(name, Key(text), len(text), path))
			redone = append(redone, name)
		} else if length != len(text) {
			t.Errorf("%s reports %d", name, length)
		}
	}
	return s, redone
}

func TestOnlyWhatChangedIsRedoneAndOnlyOwnFilesAreRemoved(t *testing.T) {
	dir := t.TempDir()
	run(t, dir, map[string]string{"same": "1", "input": "2", "output": "3", "sub/gone": "4", "edited": "5"}) // killed: never closed
	for name, text := range map[string]string{"output": "x", "edited": "x", "foreign": "x"} {
		sharedtest.Must(t, os.WriteFile(filepath.Join(dir, name), []byte(text), 0o666))
	}
	log := sharedtest.Value(os.OpenFile(filepath.Join(dir, "state"), os.O_WRONLY|os.O_APPEND, 0))
	sharedtest.Value(log.WriteString(`{"name":"cut`))
	log.Close()

	texts := map[string]string{"same": "1", "input": "22", "output": "3"}
	s, redone := run(t, dir, texts)
	if !slices.Equal(redone, []string{"input", "output"}) {
		t.Errorf("redid %v", redone)
	}
	if stale := s.Stale(); stale != nil {
		t.Errorf("a run of a part finds %v stale", stale)
	}
	s.Prune()
	sharedtest.Value(s.Close())
	var left []string
	for _, entry := range sharedtest.Value(os.ReadDir(dir)) {
		left = append(left, entry.Name())
	}
	if got := strings.Join(left, " "); got != "edited foreign input output same state" {
		t.Errorf("left %s", got)
	}
	if s, redone = run(t, dir, texts); redone != nil || s.Wrote(filepath.Join(dir, "edited")) || !s.Wrote(filepath.Join(dir, "same")) {
		t.Errorf("a third run redid %v, or is wrong about what it wrote", redone)
	}
}

func TestALaterVersionIsRefused(t *testing.T) {
	path := filepath.Join(t.TempDir(), "state")
	sharedtest.Must(t, os.WriteFile(path, []byte(`{"version":2}`), 0o666))
	if _, err := Open[int](path, "."); err == nil {
		t.Error("it opened")
	}
}

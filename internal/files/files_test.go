//go:build unix

package files

import (
	"errors"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"

	"github.com/atlas/atlas/internal/sharedtest"
)

// enter moves to a new folder in which each file holds its own name.
func enter(t *testing.T, names ...string) {
	t.Chdir(t.TempDir())
	for _, name := range names {
		sharedtest.Must(t, os.MkdirAll(filepath.Dir(name), 0o777), os.WriteFile(name, []byte(name), 0o666))
	}
}

func expectFolder(t *testing.T, want ...string) {
	t.Helper()
	entries, err := os.ReadDir(".")
	sharedtest.Must(t, err)
	var got []string
	for _, entry := range entries {
		data, err := os.ReadFile(entry.Name())
		sharedtest.Must(t, err)
		got = append(got, entry.Name()+"="+string(data))
	}
	if !slices.Equal(got, want) {
		t.Errorf("the folder holds %q, want %q", got, want)
	}
}

func TestReadRefuses(t *testing.T) {
	enter(t, "long")
	sharedtest.Must(t, syscall.Mkfifo("pipe", 0o666))
	for path, want := range map[string]string{"pipe": "is a pipe", ".": "is a folder", "long": "past the limit of 3 B"} {
		if _, err := Read(path, 3); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", path, err, want)
		}
	}
}

func TestAFailedBatchChangesNothing(t *testing.T) {
	enter(t, "a", "b", "stale")
	var batch Batch
	_, err := batch.Add("a", Bytes([]byte("new")))
	sharedtest.Must(t, err)
	batch.Remove("stale")
	_, err = batch.Add("b", func(w io.Writer) error { return errors.Join(Bytes(make([]byte, 1<<20))(w), io.ErrUnexpectedEOF) })
	if !errors.Is(err, io.ErrUnexpectedEOF) {
		t.Errorf("got %v", err)
	}
	batch.Discard()
	expectFolder(t, "a=a", "b=b", "stale=stale")
}

func TestAReplacedFileKeepsItsLinksAndMode(t *testing.T) {
	enter(t, "a")
	sharedtest.Must(t, os.Chmod("a", 0o640), os.Symlink("a", "link"), Write("link", Bytes([]byte("new"))))
	expectFolder(t, "a=new", "link=new")
	if info, err := os.Stat("a"); err != nil || info.Mode().Perm() != 0o640 {
		t.Errorf("got %v, %v", info.Mode(), err)
	}
}

func TestAFullDiskIsNamed(t *testing.T) {
	if _, err := os.Stat("/dev/full"); err != nil {
		t.Skip("this system has no /dev/full")
	}
	if err := Write("/dev/full", Bytes([]byte("x"))); err == nil || !strings.Contains(err.Error(), "/dev/full: cannot write: no space left") {
		t.Errorf("got %v", err)
	}
}

func TestASignalInMidWriteChangesNothing(t *testing.T) {
	enter(t, "a")
	t.Setenv("TMPDIR", ".")
	scratch, _, err := Scratch()
	sharedtest.Must(t, err, os.WriteFile(filepath.Join(scratch, "page.png"), nil, 0o666))
	var batch Batch
	_, err = batch.Add("a", Bytes([]byte("new")))
	sharedtest.Must(t, err)
	_, err = batch.Add("b", func(io.Writer) error {
		Abandon()
		defer unfinished.Unlock() // the process would have ended
		expectFolder(t, "a=a")
		return nil
	})
	sharedtest.Must(t, err)
}

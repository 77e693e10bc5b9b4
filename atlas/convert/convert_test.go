package convert

import (
	"errors"
	"fmt"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/atlas/atlas/atlas/game"
	"github.com/atlas/atlas/internal/files"
	"github.com/atlas/atlas/internal/sharedtest"
	"github.com/atlas/atlas/plistfmt"
)

// countWithPlistlib prints the format and the number of frames of each plist that it is given.
const countWithPlistlib = `
import plistlib, sys
for path in sys.stdin.read().splitlines():
    plist = plistlib.load(open(path, "rb"))
    print(plist["metadata"]["format"], len(plist["frames"]))
`

// convertTree writes every atlas of a folder in every format that holds it,
// in turn as XML and binary, and has Python read the results.
func convertTree(t *testing.T, root string) {
	found := new(game.Game).Select([]string{root}, game.IsPlist).Files
	var (
		loader      game.Game
		paths, want strings.Builder
	)
	out := t.TempDir()
	for i, file := range found {
		a, err := loader.Open(file.Path)
		if err != nil || a.Sheet.Mislabelled() {
			continue // a plist of another kind, or one that the engine cannot read
		}
		for format := range plistfmt.MaxFormat + 1 {
			path := filepath.Join(out, fmt.Sprintf("%d-%d.plist", i, format))
			result := Options{Format: &format, Binary: (i+format)%2 == 0, Output: path}.convert(&loader, a, files.VersionOf(a.Path))
			if errors.Is(result.err, plistfmt.ErrCannotHold) && format < a.Sheet.Format {
				continue
			}
			if result.err != nil {
				t.Errorf("to format %d: %v", format, result.err)
				continue
			}
			frames := len(a.Sheet.Names())
			if format == 3 {
				frames = len(a.Sheet.Frames)
			}
			fmt.Fprintln(&paths, path)
			fmt.Fprintln(&want, format, frames)
		}
	}
	python := exec.Command(sharedtest.Tool(t, "python3"), "-c", countWithPlistlib)
	python.Stdin = strings.NewReader(paths.String())
	got, err := python.CombinedOutput()
	if want.Len() == 0 || strings.ReplaceAll(string(got), "\r", "") != want.String() {
		t.Errorf("plistlib (%v) read\n%s\nwant\n%s", err, got, want.String())
	}
}

func TestDemoConverts(t *testing.T) { convertTree(t, sharedtest.Root(t, "testdata", "demo")) }

func TestRealAtlasesConvert(t *testing.T) { convertTree(t, sharedtest.Path(t, "corpus")) }

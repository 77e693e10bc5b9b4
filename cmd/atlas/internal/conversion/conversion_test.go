package conversion

import (
	"errors"
	"fmt"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/atlas/atlas/atlas/game"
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
		if err != nil || !slices.ContainsFunc(a.Sheet.Frames, hasSize) {
			continue // a plist of another kind, or one that the engine cannot read
		}
		for format := range plistfmt.MaxFormat + 1 {
			path := filepath.Join(out, fmt.Sprintf("%d-%d.plist", i, format))
			result := Target{Format: format, Binary: (i+format)%2 == 0}.Write(a, path)
			if _, refused := errors.AsType[*plistfmt.ConvertError](result.Err); refused && format < a.Sheet.Format {
				continue
			}
			if result.Err != nil {
				t.Errorf("to format %d: %v", format, result.Err)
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

func TestReadingBackNoticesAChange(t *testing.T) {
	sheet := func(x float32) *plistfmt.Sheet {
		return &plistfmt.Sheet{Frames: []plistfmt.Frame{{Name: "a", Offset: plistfmt.Point{X: x}}}}
	}
	if sameFrames(sheet(1), sheet(1.5)) == nil || sameFrames(sheet(1), &plistfmt.Sheet{}) == nil {
		t.Error("a changed or lost frame passed")
	}
}

package main

import (
	"bytes"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"github.com/atlas/atlas/atlas"
	"github.com/atlas/atlas/atlas/game"
	"github.com/atlas/atlas/internal/files"
	"github.com/atlas/atlas/internal/sharedtest"
	"github.com/atlas/atlas/plistfmt"
)

const loadWithPlistlib = `
import pathlib, plistlib, sys
for path in pathlib.Path(sys.argv[1]).rglob("*.plist"):
    plistlib.loads(path.read_bytes())
`

// BenchmarkInspect runs inspect and Python's plistlib in turn on trees of 1,000 atlases.
func BenchmarkInspect(b *testing.B) {
	b.Run("60-frames", func(b *testing.B) { inspectBesidePlistlib(b, makeTree(b, 1000)) })
	b.Run("small-real", func(b *testing.B) { inspectBesidePlistlib(b, copySmallAtlases(b, 1000)) })
}

func inspectBesidePlistlib(b *testing.B, tree string) {
	python := sharedtest.Tool(b, "python3")
	var ours, theirs time.Duration
	timed := func(name string, args ...string) time.Duration {
		cmd := exec.Command(name, args...)
		start := time.Now()
		if err := cmd.Run(); err != nil {
			b.Fatal(err)
		}
		return time.Since(start)
	}
	for b.Loop() {
		ours += timed("atlas", "inspect", tree) // TestMain puts it on the PATH
		theirs += timed(python, "-c", loadWithPlistlib, tree)
	}
	b.ReportMetric(float64(ours)/float64(b.N), "ns/op")
	b.ReportMetric(theirs.Seconds()/ours.Seconds(), "x-plistlib-speed")
}

// copySmallAtlases fills a folder each with one of the corpus's well-formed XML atlases of under 16 KiB.
func copySmallAtlases(b *testing.B, atlases int) string {
	selected := new(game.Game).Select([]string{sharedtest.Path(b, "corpus")}, game.IsPlist)
	small := slices.DeleteFunc(game.EachAtlas(selected, selected.Files, func(a *atlas.Atlas) *atlas.Atlas { return a }), func(a *atlas.Atlas) bool {
		data := sharedtest.Value(os.ReadFile(a.Path))
		return a.TextureErr != nil || len(data) >= 16<<10 || !bytes.HasPrefix(data, []byte("<?xml")) || len(a.Sheet.Oddities) > 0
	})
	tree := b.TempDir()
	for i := range atlases {
		for _, path := range []string{small[i%len(small)].Path, small[i%len(small)].TexturePath} {
			sharedtest.Must(b, files.Write(filepath.Join(tree, fmt.Sprint(i), filepath.Base(path)), files.Bytes(sharedtest.Value(os.ReadFile(path)))))
		}
	}
	return tree
}

// makeTree writes atlases of 60 frames each, in all four formats.
func makeTree(b *testing.B, atlases int) string {
	tree := b.TempDir()
	page, err := os.ReadFile(sharedtest.Root(b, "testdata", "demo", "res", "menu.png"))
	if err != nil {
		b.Fatal(err)
	}
	for i := range atlases {
		sheet := plistfmt.Sheet{Format: i % 4}
		for n := range 60 {
			sheet.Frames = append(sheet.Frames, plistfmt.Frame{
				Name: fmt.Sprintf("actor%d_%d.png", i, n), SourceSize: plistfmt.Size{W: 64, H: 64},
				Rect: plistfmt.Rect{X: float32(n % 10 * 50), Y: float32(n / 10 * 42), W: 48, H: 40},
			})
		}
		plist, err := sheet.Encode()
		if err != nil {
			b.Fatal(err)
		}
		for ext, data := range map[string][]byte{".plist": plist, ".png": page} {
			if err := files.Write(filepath.Join(tree, fmt.Sprint(i/50), fmt.Sprint(i, ext)), files.Bytes(data)); err != nil {
				b.Fatal(err)
			}
		}
	}
	return tree
}

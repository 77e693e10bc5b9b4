package main

import (
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
	"time"

	"github.com/atlas/atlas/internal/files"
	"github.com/atlas/atlas/internal/sharedtest"
	"github.com/atlas/atlas/plistfmt"
)

const loadWithPlistlib = `
import pathlib, plistlib, sys
for path in pathlib.Path(sys.argv[1]).rglob("*.plist"):
    plistlib.loads(path.read_bytes())
`

// BenchmarkInspect runs inspect and Python's plistlib in turn on a tree of 1,000 atlases.
func BenchmarkInspect(b *testing.B) {
	if _, err := exec.LookPath("python3"); err != nil {
		b.Skip("python3, the peer, is not installed")
	}
	tree := makeTree(b, 1000)
	var ours, theirs time.Duration
	timed := func(name string, args ...string) time.Duration {
		cmd := exec.Command(name, args...)
		cmd.Stdout, cmd.Stderr = io.Discard, os.Stderr
		start := time.Now()
		if err := cmd.Run(); err != nil {
			b.Fatal(err)
		}
		return time.Since(start)
	}
	for b.Loop() {
		ours += timed("atlas", "inspect", tree) // TestMain puts it on the PATH
		theirs += timed("python3", "-c", loadWithPlistlib, tree)
	}
	b.ReportMetric(float64(ours)/float64(b.N), "ns/op")
	b.ReportMetric(theirs.Seconds()/ours.Seconds(), "x-plistlib-speed")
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

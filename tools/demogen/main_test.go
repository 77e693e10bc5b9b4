package main

import (
	"image"
	"image/draw"
	"path/filepath"
	"testing"

	"github.com/atlas/atlas/atlas"
	"github.com/atlas/atlas/internal/pixeltest"
	"github.com/atlas/atlas/internal/sharedtest"
)

// The generator lays pages out with no help from package atlas, so this checks
// both that the demo is current and that sprites are cut as they were placed.
func TestTheDemoHoldsTheArt(t *testing.T) {
	var loader atlas.Loader
	for _, s := range sheets() {
		opened, err := loader.Open(filepath.Join(sharedtest.Root(t, "testdata", "demo", "res"), s.plist))
		if err != nil {
			t.Fatal(err)
		}
		page, err := opened.Decode()
		if err != nil {
			t.Fatal(err)
		}
		if opened.Sheet.Format != s.format || len(opened.Sheet.Frames) != len(s.sprites) {
			t.Fatalf("%s is stale; run go generate ./tools/demogen", s.plist)
		}
		for i, want := range s.sprites {
			got, err := atlas.Sprite(page.Straight(), opened.Sheet.Frames[i])
			if err != nil {
				t.Fatal(err)
			}
			t.Run(want.name, func(t *testing.T) {
				// Two levels allow for a premultiplied page, and for another CPU's rounding.
				pixeltest.Near(t, premultiplied(got), premultiplied(want.art), 2, 1)
			})
		}
	}
}

func premultiplied(src image.Image) *image.RGBA {
	dst := image.NewRGBA(src.Bounds())
	draw.Draw(dst, dst.Rect, src, dst.Rect.Min, draw.Src)
	return dst
}

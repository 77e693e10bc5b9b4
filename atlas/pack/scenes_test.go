package pack_test

import (
	"bytes"
	"image"
	"image/draw"
	"math"
	"path/filepath"
	"strings"
	"testing"

	"github.com/atlas/atlas/atlas"
	"github.com/atlas/atlas/atlas/pack"
	"github.com/atlas/atlas/internal/pixeltest"
	"github.com/atlas/atlas/internal/sharedtest"
	"github.com/atlas/atlas/runtime"
	"github.com/atlas/atlas/runtime/scene"
	"github.com/atlas/atlas/runtime/software"
)

// drawScene also lists where sprites are filtered, and so may show their borders.
func drawScene(t *testing.T, s *scene.Scene) (picture *image.RGBA, filtered []image.Rectangle) {
	canvas := software.New()
	engine := runtime.New(runtime.Config{Backend: canvas, Hooks: runtime.Hooks{Sprite: func(r runtime.SpriteReport) {
		var box image.Rectangle
		whole := true
		for _, corner := range r.Corners {
			x, y := float64(corner[0]), float64(s.Size.Y)-float64(corner[1])
			whole = whole && x == math.Floor(x) && y == math.Floor(y)
			box = box.Union(image.Rect(int(x), int(y), int(x)+1, int(y)+1))
		}
		if size := box.Size().Sub(image.Pt(1, 1)); !whole || size != r.Rect.Size() && size != image.Pt(r.Rect.Dy(), r.Rect.Dx()) {
			filtered = append(filtered, box.Inset(-1))
		}
	}}})
	defer engine.Close()
	_, err := s.Build(engine)
	sharedtest.Must(t, err)
	_, err = engine.Step(s.Target())
	sharedtest.Must(t, err)
	picture, err = canvas.Picture()
	sharedtest.Must(t, err)
	return picture, filtered
}

// drawRepacked returns the picture before and after, blank wherever texels are not drawn one to one.
func drawRepacked(t *testing.T, path string) (before, after *image.RGBA, mask func(*image.RGBA) *image.RGBA) {
	s, err := scene.ReadFile(path)
	sharedtest.Must(t, err)
	before, filtered := drawScene(t, s)
	for i, plist := range s.Plists {
		if strings.HasSuffix(plist.Path, "animations.plist") {
			continue
		}
		result, err := pack.Repack(t.Context(), []*atlas.Atlas{open(t, plist.Path)}, t.TempDir()+"/out.plist", pack.Options{Effort: pack.Fast})
		sharedtest.Must(t, err)
		s.Plists[i].Path = save(t, result).Path
	}
	after, _ = drawScene(t, s)
	mask = func(img *image.RGBA) *image.RGBA {
		for _, box := range filtered {
			draw.Draw(img, box, image.Transparent, image.Point{}, draw.Src)
		}
		return img
	}
	return mask(before), mask(after), mask
}

func TestDemoDrawsTheSameRepacked(t *testing.T) {
	before, after, _ := drawRepacked(t, sharedtest.Root(t, "testdata", "demo", "scene.json"))
	if blank := bytes.Count(before.Pix, make([]byte, 4)); blank > len(before.Pix)/4/2 {
		t.Fatalf("%d pixels of %v are not compared", blank, before.Rect.Size())
	}
	pixeltest.Near(t, after, before, 0, 1)
}

func TestRecordedScenesDrawTheSameRepacked(t *testing.T) {
	paths, _ := filepath.Glob(sharedtest.Path(t, "engine", "scenes", "*.json"))
	if len(paths) == 0 {
		t.Fatal("there is no recorded scene")
	}
	for _, path := range paths {
		name := strings.TrimSuffix(path, ".json")
		t.Run(filepath.Base(name), func(t *testing.T) {
			if strings.Contains(name, "blur_") || strings.Contains(name, "vertex_buffer_") {
				t.Skip("nothing in it is drawn one to one from an atlas")
			}
			before, after, mask := drawRepacked(t, path)
			pixeltest.Near(t, after, before, 0, 1)
			pixeltest.Near(t, after, mask((*image.RGBA)(readPNG(t, name+".png"))), 1, 1)
		})
	}
}

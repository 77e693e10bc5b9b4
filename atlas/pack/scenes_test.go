package pack_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"image"
	"image/draw"
	"math"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/atlas/atlas/atlas"
	"github.com/atlas/atlas/atlas/pack"
	"github.com/atlas/atlas/internal/pixeltest"
	"github.com/atlas/atlas/internal/sharedtest"
	"github.com/atlas/atlas/plistfmt"
	"github.com/atlas/atlas/runtime"
	"github.com/atlas/atlas/runtime/scene"
	"github.com/atlas/atlas/runtime/software"
	"github.com/atlas/atlas/texture"
)

// drawScene also lists where sprites are filtered, and so may show their borders.
func drawScene(t sharedtest.TB, s *scene.Scene) (picture *image.RGBA, filtered []image.Rectangle) {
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

// drawFrames has the runtime draw each name of an atlas in a cell of its own, with its corner on a whole pixel.
func drawFrames(t *rapid.T, plist string, names []string) *image.RGBA {
	const cell = 96
	var nodes []map[string]any
	for i, name := range names {
		nodes = append(nodes, map[string]any{"frame": name, "anchor": []int{0, 0}, "position": []int{cell*i + cell/3, cell / 3}})
	}
	path := filepath.Join(filepath.Dir(plist), "scene.json")
	writeFile(t, path, sharedtest.Value(json.Marshal(map[string]any{
		"version": 1, "size": []int{cell * len(names), cell}, "background": "#406080ff", "plists": []string{filepath.Base(plist)}, "nodes": nodes,
	})))
	s, err := scene.ReadFile(path)
	sharedtest.Must(t, err)
	picture, _ := drawScene(t, s)
	return picture
}

// The runtime shares nothing with the packer's own reading of a frame, so it sees what both would get wrong.
func TestTheRuntimeDrawsAnyAtlasTheSameRepacked(t *testing.T) {
	root := t.TempDir()
	sharedtest.Property(t, func(t *rapid.T) {
		dir := sharedtest.Value(os.MkdirTemp(root, ""))
		number := func(low, high int) int { return rapid.IntRange(low, high).Draw(t, "n") }
		sheet, names := plistfmt.Sheet{Format: 3, Metadata: plistfmt.Metadata{Size: plistfmt.Size{W: 64, H: 64}}}, []string{}
		for i := range number(1, 4) {
			f := plistfmt.Frame{Name: fmt.Sprint(i), Rotated: rapid.Bool().Draw(t, "rotated")}
			f.Rect = plistfmt.Rect{X: float32(number(2, 40)), Y: float32(number(2, 40)), W: float32(number(2, 20)), H: float32(number(2, 20))}
			f.SourceSize = plistfmt.Size{W: float32(number(1, 30)), H: float32(number(1, 30))}
			origin := image.Pt(number(-3, 8), number(-3, 8))
			f.SetTrimOrigin(plistfmt.Point{X: float32(origin.X), Y: float32(origin.Y)})
			switch rapid.SampledFrom([]string{"quad", "mesh", "empty lists"}).Draw(t, "kind") {
			case "mesh":
				addMesh(&f, origin, number(0, 2))
				f.Offset = plistfmt.Point{X: float32(number(-9, 9)), Y: float32(number(-9, 9))} // which the engine ignores
			case "empty lists":
				f.Polygon = &plistfmt.Polygon{}
			}
			sheet.Frames, names = append(sheet.Frames, f), append(names, f.Name)
		}
		a := writeAtlas(t, dir+"/in.plist", sheet, noise(image.Pt(64, 64), image.Rect(0, 0, 64, 64).Inset(number(0, 12)), 1), texture.Encoding{})
		before := drawFrames(t, a.Path, names)

		opts := pack.Options{Trim: rapid.Bool().Draw(t, "trim"), Rotate: rapid.Bool().Draw(t, "rotate"), Effort: pack.Fast}
		repacked := sharedtest.Value(pack.Repack(t.Context(), []*atlas.Atlas{a}, dir+"/repacked.plist", opts))
		save(t, sharedtest.Value(pack.Unpack(t.Context(), a, dir+"/art")))
		packed := sharedtest.Value(pack.Files(t.Context(), []string{dir + "/art"}, dir+"/packed.plist", opts))
		for _, result := range []*pack.Result{repacked, packed} {
			after := drawFrames(t, save(t, result).Path, names)
			for i, want := range before.Pix {
				if got := after.Pix[i]; max(got, want)-min(got, want) > 2 { // filtering rounds
					t.Fatalf("%s has %d for %d at (%d,%d)", result.Pages[0].Plist, got, want, i%after.Stride/4, i/after.Stride)
				}
			}
		}
	})
}

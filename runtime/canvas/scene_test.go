package canvas_test

import (
	"bytes"
	"encoding/csv"
	"fmt"
	"image"
	"image/png"
	"os"
	"path/filepath"
	"testing"

	"github.com/atlas/atlas/internal/pixeltest"
	"github.com/atlas/atlas/internal/sharedtest"
	"github.com/atlas/atlas/runtime"
	"github.com/atlas/atlas/runtime/canvas"
	"github.com/atlas/atlas/runtime/scene"
)

func readScene(t *testing.T, path string) *scene.Scene {
	t.Helper()
	s, err := scene.ReadFile(path)
	sharedtest.Must(t, err)
	return s
}

func drawScene(t *testing.T, c runtime.Canvas, s *scene.Scene) (*image.RGBA, runtime.Stats) {
	t.Helper()
	engine := runtime.New(runtime.Config{Backend: c})
	defer engine.Close()
	_, err := s.Build(engine)
	sharedtest.Must(t, err)
	stats, err := engine.Step(s.Target())
	sharedtest.Must(t, err)
	picture, err := c.Picture()
	sharedtest.Must(t, err)
	return picture, stats
}

// readRaw reads a PNG that holds a framebuffer's bytes.
func readRaw(t *testing.T, path string) *image.RGBA {
	t.Helper()
	data, err := os.ReadFile(path)
	sharedtest.Must(t, err)
	img, err := png.Decode(bytes.NewReader(data))
	sharedtest.Must(t, err)
	return (*image.RGBA)(img.(*image.NRGBA))
}

func TestScenesMatchWhatTheEngineDrew(t *testing.T) { sharedtest.Recordings(t, testRecordedScenes) }

func testRecordedScenes(t *testing.T, root string) {
	table, err := os.ReadFile(filepath.Join(root, "engine", "scenes", "expected.tsv"))
	sharedtest.Must(t, err)
	reader := csv.NewReader(bytes.NewReader(table))
	reader.Comma = '\t'
	rows, err := reader.ReadAll()
	if err != nil || len(rows) < 2 {
		t.Fatal("no scenes", err)
	}

	tolerances := map[canvas.Kind]struct {
		levels int
		share  float64
	}{canvas.GL: {2, 0.999}, canvas.Software: {3, 0.995}}
	onBoth(t, func(t *testing.T, c *canvas.Canvas) {
		for _, row := range rows[1:] {
			t.Run(row[0], func(t *testing.T) {
				name := filepath.Join(root, "engine", "scenes", row[0])
				picture, stats := drawScene(t, c, readScene(t, name+".json"))
				if got, want := fmt.Sprint(stats.DrawCalls, stats.Vertices, stats.Culled), row[1]+" "+row[2]+" "+row[4]; got != want {
					t.Errorf("batches, vertices and culled are %s, want %s", got, want)
				}
				pixeltest.Near(t, picture, readRaw(t, name+".png"), tolerances[c.Kind].levels, tolerances[c.Kind].share)
			})
		}
	})
}

func TestBackendsAgreeOnTheDemo(t *testing.T) {
	demo := readScene(t, sharedtest.Root(t, "testdata", "demo", "scene.json"))
	want, _ := drawScene(t, open(t, canvas.GL), demo)
	got, _ := drawScene(t, open(t, canvas.Software), demo)
	pixeltest.Near(t, got, want, 3, 0.995)
}

// Blurring a sprite must equal blurring a picture of it, however it is packed.
func TestCleanBlurOfTheDemosFrames(t *testing.T) {
	const radius = 6
	hero := []scene.Plist{{Path: sharedtest.Root(t, "testdata", "demo", "res", "hero.plist")}}
	onBoth(t, func(t *testing.T, c *canvas.Canvas) {
		for kind, frame := range map[string]string{"trimmed": "run_1.png", "rotated": "run_3.png", "polygon": "gem.png"} {
			t.Run(kind, func(t *testing.T) {
				sprite := &scene.Node{Frame: frame, Props: runtime.Props{Anchor: &runtime.Vec{}, Position: &runtime.Vec{8, 8}, FlipX: new(true)}}
				s := &scene.Scene{Size: image.Pt(128, 160), Plists: hero, Nodes: []*scene.Node{sprite}}
				sharp, _ := drawScene(t, c, s)

				sprite.Blur = &runtime.Blur{}
				unchanged, _ := drawScene(t, c, s)
				pixeltest.Near(t, unchanged, sharp, 0, 1)

				sprite.Blur.Radius = radius
				blurred, _ := drawScene(t, c, s)
				pixeltest.Near(t, blurred, pixeltest.Tent(sharp, radius, sharp.Rect), 2, 1)
			})
		}
	})
}

func TestHaloOfASpriteOffTheScreenShows(t *testing.T) {
	s := &scene.Scene{
		Size:   image.Pt(8, 8),
		Plists: []scene.Plist{{Path: sharedtest.Root(t, "testdata", "demo", "res", "level.plist")}},
		Nodes:  []*scene.Node{{Frame: "ground.png", Props: runtime.Props{Position: &runtime.Vec{-34, 4}, Blur: &runtime.Blur{Radius: 10}}}},
	}
	onBoth(t, func(t *testing.T, c *canvas.Canvas) {
		// The tile is opaque and its last column lies 3 to the left, so (7+6+…+1)/100 of the tent lies on it.
		picture, _ := drawScene(t, c, s)
		if alpha := picture.RGBAAt(0, 4).A; alpha < 70 || alpha > 72 {
			t.Errorf("the first column's alpha is %d, want 71", alpha)
		}
	})
}

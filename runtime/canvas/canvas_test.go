package canvas_test

import (
	"fmt"
	"image"
	"image/color"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/atlas/atlas/internal/sharedtest"
	"github.com/atlas/atlas/runtime"
	"github.com/atlas/atlas/runtime/canvas"
)

func Example() {
	c, err := canvas.Open(canvas.Auto)
	if err != nil {
		panic(err)
	}
	defer c.Close()
	if c.Fallback != nil {
		fmt.Fprintln(os.Stderr, "drawing without GL:", c.Fallback)
	}
	if err := c.Begin(runtime.Target{Width: 4, Height: 3, Background: color.RGBA{10, 20, 30, 255}}); err != nil {
		panic(err)
	}
	picture, err := c.Picture()
	fmt.Println(picture.Rect.Size(), picture.At(0, 0), err)
	// Output: (4,3) {10 20 30 255} <nil>
}

func TestOnlyAutoFallsBack(t *testing.T) {
	auto, err := canvas.Open(canvas.Auto)
	sharedtest.Must(t, err)
	defer auto.Close()
	if (auto.Kind == canvas.Software) != (auto.Fallback != nil) || !slices.Contains(canvas.Built(), auto.Kind) {
		t.Errorf("auto gave %s for the reason %v, with %v built in", auto.Kind, auto.Fallback, canvas.Built())
	}

	gl, err := canvas.Open(canvas.GL)
	if err == nil {
		defer gl.Close()
	}
	if (err == nil) != (auto.Kind == canvas.GL) || err == nil && gl.Kind != canvas.GL {
		t.Errorf("auto gave %s, but asking for GL gave %+v, %v", auto.Kind, gl, err)
	}

	if _, err := canvas.Open("metal"); err == nil || !strings.Contains(err.Error(), "auto, gl or software") {
		t.Errorf("an unknown backend gave %v", err)
	}
}

// open skips the test where the backend cannot be had. In CI, one that is built in must open.
func open(t testing.TB, kind canvas.Kind) *canvas.Canvas {
	t.Helper()
	c, err := canvas.Open(kind)
	if err != nil && (os.Getenv("CI") == "" || !slices.Contains(canvas.Built(), kind)) {
		t.Skip(err)
	}
	sharedtest.Must(t, err)
	t.Cleanup(c.Close)
	return c
}

// onBoth runs a test once for each backend.
func onBoth(t *testing.T, test func(*testing.T, *canvas.Canvas)) {
	t.Helper()
	for _, kind := range []canvas.Kind{canvas.Software, canvas.GL} {
		t.Run(string(kind), func(t *testing.T) { test(t, open(t, kind)) })
	}
}

// page is an uploaded texture.
type page struct {
	id   runtime.TextureID
	size image.Point
}

func upload(t testing.TB, c runtime.Canvas, pixels *image.RGBA, premultiplied bool) page {
	t.Helper()
	return uploadAs(t, c, runtime.TextureSource{Premultiplied: premultiplied}, pixels)
}

func uploadAs(t testing.TB, c runtime.Canvas, source runtime.TextureSource, images ...*image.RGBA) page {
	t.Helper()
	size := images[0].Rect.Size()
	source.Name, source.Width, source.Height, source.Levels = "page.png", size.X, size.Y, levels(images...)
	id, err := c.Upload(source)
	sharedtest.Must(t, err)
	return page{id, size}
}

func levels(images ...*image.RGBA) func() ([]*image.RGBA, error) {
	return func() ([]*image.RGBA, error) { return images, nil }
}

var white = color.RGBA{255, 255, 255, 255}

// sprite returns the batch that draws a frame at its own size, with its bottom left at (x, y).
func (p page) sprite(frame image.Rectangle, x, y float32) runtime.Batch {
	b := runtime.Batch{Texture: p.id, Indices: []uint16{0, 1, 2, 3, 2, 1}}
	for _, texel := range []image.Point{frame.Min, {frame.Min.X, frame.Max.Y}, {frame.Max.X, frame.Min.Y}, frame.Max} {
		b.Vertices = append(b.Vertices, runtime.Vertex{
			X: x + float32(texel.X-frame.Min.X), Y: y + float32(frame.Max.Y-texel.Y),
			U: float32(texel.X) / float32(p.size.X), V: float32(texel.Y) / float32(p.size.Y),
			Color: white,
		})
	}
	return b
}

func tint(b runtime.Batch, c color.RGBA) {
	for i := range b.Vertices {
		b.Vertices[i].Color = c
	}
}

func draw(t testing.TB, c runtime.Canvas, target runtime.Target, batches ...runtime.Batch) *image.RGBA {
	t.Helper()
	sharedtest.Must(t, c.Begin(target))
	for _, b := range batches {
		sharedtest.Must(t, c.Draw(b))
	}
	picture, err := c.Picture()
	sharedtest.Must(t, err)
	return picture
}

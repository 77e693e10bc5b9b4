//go:build cgo && (linux || darwin || windows)

package gl

import (
	"bytes"
	"errors"
	"fmt"
	"image"
	"image/color"
	"image/png"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/go-gl/gl/v3.3-core/gl"

	"github.com/atlas/atlas/internal/pixeltest"
	"github.com/atlas/atlas/internal/sharedtest"
	"github.com/atlas/atlas/runtime"
)

// What this backend draws is tested beside the software one, in package canvas.

func openOrSkip(t testing.TB) *canvas {
	t.Helper()
	c, err := open()
	if err != nil && os.Getenv("CI") == "" {
		t.Skip(err)
	}
	sharedtest.Must(t, err)
	t.Cleanup(c.Close)
	return c.(*canvas)
}

func TestWhatTheDriverCannotHoldIsRefused(t *testing.T) {
	c := openOrSkip(t)
	tooLarge := func(err error, want string) {
		t.Helper()
		if !errors.Is(err, ErrTooLarge) || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want ErrTooLarge with %q", err, want)
		}
	}
	side := c.device.maxSide
	_, err := c.Upload(runtime.TextureSource{Name: "wide.png", Width: side + 1, Height: 1}) // before it is decoded
	tooLarge(err, fmt.Sprintf("wide.png is %dx1", side+1))

	id, err := c.Upload(runtime.TextureSource{Name: "strip.png", Width: side, Height: 1, Levels: func() ([]*image.RGBA, error) {
		return []*image.RGBA{image.NewRGBA(image.Rect(0, 0, side, 1))}, nil
	}})
	sharedtest.Must(t, err)
	sharedtest.Must(t, c.Begin(runtime.Target{Width: 8, Height: 8}))
	tooLarge(c.Draw(runtime.Batch{
		Texture: id, Blur: runtime.Blur{Radius: 2},
		Vertices: []runtime.Vertex{{}, {X: 8, U: 1}, {Y: 8, V: 1}}, Indices: []uint16{0, 1, 2},
	}), fmt.Sprintf("a blurred sprite of strip.png is %dx5", side+4))

	c.device.maxSide = 2048 // as on an old phone's driver
	tooLarge(c.Begin(runtime.Target{Width: 8, Height: 2049}), "the picture is 8x2049")
}

func TestCanvasesDoNotShareState(t *testing.T) {
	canvases := []*canvas{openOrSkip(t), openOrSkip(t), openOrSkip(t)}
	for i, c := range canvases {
		sharedtest.Must(t, c.Begin(runtime.Target{Width: 1, Height: 1, Background: color.RGBA{R: uint8(i)}}))
	}
	canvases[0].Close()
	for i := 1; i < len(canvases); i++ {
		picture, err := canvases[i].Picture()
		sharedtest.Must(t, err)
		if got := picture.RGBAAt(0, 0).R; int(got) != i {
			t.Errorf("canvas %d has the picture of canvas %d", i, got)
		}
	}
}

// fullBuffer returns an engine whose 16,384 sprites, each side pixels wide, just
// fill the vertex buffer, and the target that shows them all.
func fullBuffer(t testing.TB, c *canvas, side float32) (*runtime.Director, runtime.Target) {
	const columns, texels, spacing = 128, 32, 4
	var file bytes.Buffer
	path := filepath.Join(t.TempDir(), "sprite.png")
	sharedtest.Must(t, png.Encode(&file, pixeltest.Noise(image.Rect(0, 0, texels, texels), 1)))
	sharedtest.Must(t, os.WriteFile(path, file.Bytes(), 0o644))

	engine := runtime.New(runtime.Config{Backend: c})
	for i := range columns * columns {
		sprite := engine.NewNode("")
		sharedtest.Must(t, sprite.SetImage(path))
		sharedtest.Must(t, sprite.Set(runtime.Props{
			Position: &runtime.Vec{float32(i%columns*spacing + spacing/2), float32(i/columns*spacing + spacing/2)},
			Scale:    &runtime.Vec{side / texels, side / texels},
		}))
		sharedtest.Must(t, engine.Scene().AddChild(sprite))
	}
	return engine, runtime.Target{Width: columns * spacing, Height: columns * spacing}
}

func TestABatchIsOneDrawCall(t *testing.T) {
	c := openOrSkip(t)
	engine, target := fullBuffer(t, c, 4)
	_, err := engine.Step(target)
	sharedtest.Must(t, err)
	if calls := c.stream.calls; len(calls) != 1 || calls[0].indices != 98304 {
		t.Errorf("the stream holds %+v, want one call of 98,304 indices", calls)
	}
}

// BenchmarkFrameOnGL visits, batches, uploads and draws 16,384 sprites. Its
// baseline only clears and draws the same vertices, which are in the buffer already.
func BenchmarkFrameOnGL(b *testing.B) {
	for _, side := range []float32{4, 16} {
		b.Run(fmt.Sprintf("%gpx", side), func(b *testing.B) {
			c := openOrSkip(b)
			engine, target := fullBuffer(b, c, side)
			frame := func() time.Duration {
				start := time.Now()
				_, err := engine.Step(target)
				sharedtest.Must(b, err)
				c.flush()
				c.thread.do(gl.Finish)
				return time.Since(start)
			}
			readyMade := func() (took time.Duration) {
				c.thread.do(func() {
					start := time.Now()
					gl.Clear(gl.COLOR_BUFFER_BIT)
					gl.DrawElementsWithOffset(gl.TRIANGLES, streamIndices, gl.UNSIGNED_SHORT, 0)
					gl.Finish()
					took = time.Since(start)
				})
				return took
			}
			frame() // compiles the shader
			var whole, baseline time.Duration
			for b.Loop() {
				whole, baseline = whole+frame(), baseline+readyMade()
			}
			sharedtest.Must(b, c.failure)
			b.ReportMetric(float64(whole)/float64(b.N), "ns/op")
			b.ReportMetric(float64(whole)/float64(baseline), "x-ready-made-buffer")
		})
	}
}

package atlas

import (
	"image"
	"image/color"
	"image/draw"
	"testing"

	"github.com/atlas/atlas/plistfmt"
	"github.com/atlas/atlas/texture"
)

func TestUnframedPixels(t *testing.T) {
	red, blue := color.NRGBA{200, 0, 0, 255}, color.NRGBA{0, 0, 200, 255}
	frames := []plistfmt.Frame{{Rect: plistfmt.Rect{X: 60, Y: 10, W: 10, H: 20}, Rotated: true}}
	for _, c := range []struct {
		about  string
		format texture.PixelFormat
		area   image.Rectangle
		colour color.NRGBA
		want   int
	}{
		{"an extruded border", texture.RGBA8888, image.Rect(56, 6, 84, 24), red, 0},
		{"other art around the frame", texture.RGBA8888, image.Rect(56, 6, 84, 24), blue, 28*18 - 22*12},
		{"art elsewhere", texture.RGBA8888, image.Rect(0, 0, 10, 10), red, 100},
		{"a line", texture.RGBA8888, image.Rect(0, 39, 100, 40), red, 100},
		{"a weak line", texture.RGBA8888, image.Rect(0, 39, 100, 40), color.NRGBA{200, 0, 0, 60}, 0},
		{"a weak glow", texture.RGBA8888, image.Rect(0, 0, 10, 10), color.NRGBA{200, 0, 0, 60}, 100},
		{"a speck", texture.RGBA8888, image.Rect(0, 0, 3, 3), red, 0},
		{"hidden colour", texture.RGBA8888, image.Rect(0, 0, 100, 40), color.NRGBA{255, 255, 255, 0}, 0},
		{"a white page without alpha", texture.RGB888, image.Rect(0, 0, 100, 40), color.NRGBA{255, 255, 255, 255}, 0},
	} {
		page := &texture.Image{Pixels: image.NewNRGBA(image.Rect(0, 0, 100, 40))}
		page.Format = c.format
		for y := c.area.Min.Y; y < c.area.Max.Y; y++ {
			for x := c.area.Min.X; x < c.area.Max.X; x++ {
				page.Pixels.SetNRGBA(x, y, c.colour)
			}
		}
		draw.Draw(page.Pixels, image.Rect(60, 10, 80, 20), image.NewUniform(red), image.Point{}, draw.Src)
		if got := UnframedPixels(page, frames); got != c.want {
			t.Errorf("%s: got %d, want %d", c.about, got, c.want)
		}
	}
}

// Package palette reduces an image to a few colours.
//
// It measures error on colour times alpha, which is what reaches the screen. All
// arithmetic is on whole numbers, so the result is the same on every machine.
package palette

import (
	"image"
	"image/color"

	"github.com/atlas/atlas/internal/raster"
)

// MaxColors is the most that a palette holds.
const MaxColors = 256

// Options say how to reduce an image.
type Options struct {
	Colors int // from 2 to [MaxColors]
	Dither bool
	// Quick spends no time on refining the colours.
	Quick bool
}

// Reduce returns img with a palette, whose first colour is for clear pixels. Opaque
// pixels stay opaque, and all stay as they are if their colours are few enough.
func Reduce(img *image.NRGBA, opts Options) *image.Paletted {
	img = cleared(img)
	if exact := raster.Index(img, color.NRGBA{}); exact != nil && len(exact.Palette) <= opts.Colors {
		return exact
	}
	samples := histogram(img)
	t := choose(samples, opts.Colors)
	if !opts.Quick {
		t = t.refine(samples)
	}
	return t.remap(img, opts.Dither)
}

func cleared(img *image.NRGBA) *image.NRGBA {
	out := raster.Crop(img, img.Rect)
	raster.ClearHidden(out)
	out.Rect = img.Rect
	return out
}

// A point is a premultiplied colour, in steps of 1/unit of a level.
type point [4]int32

const (
	unit   = 16
	alpha  = 3
	opaque = 255 * unit
)

func pointOf(c color.NRGBA) point {
	a := int32(c.A) * unit
	return point{(int32(c.R)*a + 127) / 255, (int32(c.G)*a + 127) / 255, (int32(c.B)*a + 127) / 255, a}
}

// color is the nearest that a palette can hold.
func (p point) color() color.NRGBA {
	a := (p[alpha] + unit/2) / unit
	if a == 0 {
		return color.NRGBA{}
	}
	level := func(c int32) uint8 { return uint8(min((c*255+a*unit/2)/(a*unit), 255)) }
	return color.NRGBA{level(p[0]), level(p[1]), level(p[2]), uint8(a)}
}

// distance is the squared error.
func distance(p, q *point) int32 {
	r, g, b, a := p[0]-q[0], p[1]-q[1], p[2]-q[2], p[3]-q[3]
	return r*r + g*g + b*b + a*a
}

func pixel(row []byte, x int) color.NRGBA {
	p := row[4*x:][:4]
	return color.NRGBA{p[0], p[1], p[2], p[3]}
}

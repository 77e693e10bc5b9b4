package lint

import (
	"image"
	"iter"

	"github.com/atlas/atlas/texture"
)

// A pixel is red, green, blue and alpha.
type pixel [4]uint8

func (p pixel) brightest() int { return int(max(p[0], p[1], p[2])) }

func (p pixel) premultiplied() pixel {
	scale := func(c uint8) uint8 { return uint8(int(c) * int(p[3]) / 255) }
	return pixel{scale(p[0]), scale(p[1]), scale(p[2]), p[3]}
}

// shown is what a texel adds to the screen.
func shown(page *texture.Image, at image.Point) pixel {
	p := pixel(page.Pixels.Pix[page.Pixels.PixOffset(at.X, at.Y):])
	if page.Premultiplied {
		return p
	}
	return p.premultiplied()
}

// contrast is the largest difference between two pixels' channels.
func contrast(a, b pixel) (levels int) {
	for c := range a {
		levels = max(levels, int(a[c])-int(b[c]), int(b[c])-int(a[c]))
	}
	return levels
}

func pointsIn(r image.Rectangle) iter.Seq[image.Point] {
	return func(yield func(image.Point) bool) {
		for y := r.Min.Y; y < r.Max.Y; y++ {
			for x := r.Min.X; x < r.Max.X; x++ {
				if !yield(image.Pt(x, y)) {
					return
				}
			}
		}
	}
}

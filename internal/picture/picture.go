// Package picture draws what surrounds sprites in the pictures that atlas
// makes (labels, outlines, checkerboards), compares pictures, and writes them
// as PNG, animated PNG and GIF. All pictures have straight alpha.
package picture

import (
	"image"
	"image/color"

	"github.com/atlas/atlas/internal/raster"
)

// Colour is a straight-alpha colour that can be a constant: 0xrrggbbaa.
type Colour uint32

// The colours that all annotated pictures share.
const (
	Paper  Colour = 0x1e2128ff // behind everything
	Ink    Colour = 0xe3e6ecff // labels
	Faint  Colour = 0x8d95a5ff // labels of less importance
	Plate  Colour = 0x14161bc8 // behind a label that lies on art
	Accent Colour = 0x4fd2ffff
	Warm   Colour = 0xffb340ff
	Fresh  Colour = 0x7dff8aff
	Alarm  Colour = 0xff3d71ff

	// Mid greys, on which both black and white art can be seen.
	checkerDark  Colour = 0x6c717bff
	checkerLight Colour = 0x7c818bff
)

// NRGBA unpacks c.
func (c Colour) NRGBA() color.NRGBA {
	return color.NRGBA{R: uint8(c >> 24), G: uint8(c >> 16), B: uint8(c >> 8), A: uint8(c)}
}

// RGBA implements color.Color.
func (c Colour) RGBA() (r, g, b, a uint32) { return c.NRGBA().RGBA() }

// WithAlpha returns c with another opacity.
func (c Colour) WithAlpha(alpha uint8) Colour { return c&^0xff | Colour(alpha) }

// New returns a picture of one colour.
func New(size image.Point, c Colour) *image.NRGBA {
	img := image.NewNRGBA(image.Rectangle{Max: size})
	Fill(img, img.Rect, c)
	return img
}

// Fill paints c over a rectangle.
func Fill(dst *image.NRGBA, r image.Rectangle, c Colour) {
	paint := c.NRGBA()
	eachPixel(dst, r, func(pixel []byte, _, _ int) { set(pixel, over(paint, get(pixel))) })
}

// Underlay puts c behind what a rectangle already holds.
func Underlay(dst *image.NRGBA, r image.Rectangle, c Colour) {
	paint := c.NRGBA()
	eachPixel(dst, r, func(pixel []byte, _, _ int) { set(pixel, over(get(pixel), paint)) })
}

// Checkerboard puts a checkerboard behind what a rectangle already holds.
func Checkerboard(dst *image.NRGBA, r image.Rectangle) {
	const square = 8
	squares := [2]color.NRGBA{checkerDark.NRGBA(), checkerLight.NRGBA()}
	eachPixel(dst, r, func(pixel []byte, x, y int) {
		set(pixel, over(get(pixel), squares[((x-r.Min.X)/square+(y-r.Min.Y)/square)%2]))
	})
}

// Outline draws the outermost pixels of a rectangle.
func Outline(dst *image.NRGBA, r image.Rectangle, c Colour) {
	inner := r.Inset(1)
	if inner.Empty() {
		Fill(dst, r, c)
		return
	}
	Fill(dst, image.Rect(r.Min.X, r.Min.Y, r.Max.X, inner.Min.Y), c)
	Fill(dst, image.Rect(r.Min.X, inner.Max.Y, r.Max.X, r.Max.Y), c)
	Fill(dst, image.Rect(r.Min.X, inner.Min.Y, inner.Min.X, inner.Max.Y), c)
	Fill(dst, image.Rect(inner.Max.X, inner.Min.Y, r.Max.X, inner.Max.Y), c)
}

// Line draws a smooth line one pixel wide. Its cost is bounded by the
// picture's size, however far outside the ends lie.
func Line(dst *image.NRGBA, from, to image.Point, c Colour) {
	bounds, orient := dst.Rect, func(p image.Point) image.Point { return p }
	if d := to.Sub(from); abs(d.Y) > abs(d.X) {
		orient = func(p image.Point) image.Point { return image.Pt(p.Y, p.X) }
	}
	from, to = orient(from), orient(to)
	if from.X > to.X {
		from, to = to, from
	}
	dot := func(x, y, weight int) {
		p := orient(image.Pt(x, y))
		Fill(dst, image.Rect(p.X, p.Y, p.X+1, p.Y+1), c.WithAlpha(uint8(int(c.NRGBA().A)*weight>>8)))
	}
	for x := max(from.X, orient(bounds.Min).X); x <= min(to.X, orient(bounds.Max).X); x++ {
		y := from.Y<<8 + (x-from.X)*(to.Y-from.Y)<<8/max(to.X-from.X, 1) // in 256ths
		dot(x, y>>8, 256-y&0xff)
		dot(x, y>>8+1, y&0xff)
	}
}

func eachPixel(img *image.NRGBA, r image.Rectangle, visit func(pixel []byte, x, y int)) {
	r = r.Intersect(img.Rect)
	for y := r.Min.Y; y < r.Max.Y; y++ {
		pixels := raster.Row(img, r, y)
		for x := r.Min.X; x < r.Max.X; x++ {
			visit(pixels[:4], x, y)
			pixels = pixels[4:]
		}
	}
}

func get(p []byte) color.NRGBA { return color.NRGBA{R: p[0], G: p[1], B: p[2], A: p[3]} }

func set(p []byte, c color.NRGBA) { p[0], p[1], p[2], p[3] = c.R, c.G, c.B, c.A }

// over composites without a trip through premultiplied bytes, which would
// spoil the colour of faint pixels.
func over(top, bottom color.NRGBA) color.NRGBA {
	switch {
	case top.A == 0:
		return bottom
	case top.A == 0xff || bottom.A == 0:
		return top
	}
	above, below := uint32(top.A)*0xff, uint32(bottom.A)*uint32(0xff-top.A)
	sum := above + below
	mix := func(a, b uint8) uint8 { return uint8((uint32(a)*above + uint32(b)*below + sum/2) / sum) }
	return color.NRGBA{R: mix(top.R, bottom.R), G: mix(top.G, bottom.G), B: mix(top.B, bottom.B), A: uint8((sum + 0x7f) / 0xff)}
}

func abs(n int) int { return max(n, -n) }

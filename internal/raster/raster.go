// Package raster does plain pixel work: cropping, turning, borders,
// colour bleeding and scaling. It moves bytes and never converts them, so an
// image may hold straight or premultiplied colour unless a function says otherwise.
package raster

import (
	"image"
	"image/color"
)

// Row returns the bytes of row y between the sides of r.
func Row(img *image.NRGBA, r image.Rectangle, y int) []byte {
	start := img.PixOffset(r.Min.X, y)
	return img.Pix[start : start+4*r.Dx()]
}

// Crop returns a copy of the area r, with its origin at zero. What lies outside img is transparent.
func Crop(img *image.NRGBA, r image.Rectangle) *image.NRGBA {
	out := image.NewNRGBA(image.Rectangle{Max: r.Size()})
	Paste(out, img.Rect.Min.Sub(r.Min), img)
	return out
}

// Paste copies src into dst with its top left corner at the given point, as far as it fits.
func Paste(dst *image.NRGBA, at image.Point, src *image.NRGBA) {
	shift := at.Sub(src.Rect.Min)
	to := src.Rect.Add(shift).Intersect(dst.Rect)
	from := to.Sub(shift)
	for y := to.Min.Y; y < to.Max.Y; y++ {
		copy(Row(dst, to, y), Row(src, from, y-shift.Y))
	}
}

// Turn returns img turned 90 degrees clockwise, as a rotated frame lies on its page.
func Turn(img *image.NRGBA) *image.NRGBA {
	w, h := img.Rect.Dx(), img.Rect.Dy()
	out := image.NewNRGBA(image.Rect(0, 0, h, w))
	for y := range h {
		from, to := Row(img, img.Rect, img.Rect.Min.Y+y), 4*(h-1-y)
		for x := range w {
			*(*[4]byte)(out.Pix[to+x*out.Stride:]) = [4]byte(from[4*x:])
		}
	}
	return out
}

// ClearHidden zeroes the colour of wholly transparent pixels in a straight-alpha image.
func ClearHidden(img *image.NRGBA) {
	for y := img.Rect.Min.Y; y < img.Rect.Max.Y; y++ {
		for p := Row(img, img.Rect, y); len(p) >= 4; p = p[4:] {
			if p[3] == 0 {
				p[0], p[1], p[2] = 0, 0, 0
			}
		}
	}
}

// LooksPremultiplied reports whether no colour of img is brighter than its alpha.
func LooksPremultiplied(img *image.NRGBA) bool {
	for y := img.Rect.Min.Y; y < img.Rect.Max.Y; y++ {
		for p := Row(img, img.Rect, y); len(p) >= 4; p = p[4:] {
			if max(p[0], p[1], p[2]) > p[3] {
				return false
			}
		}
	}
	return true
}

// Area counts the pixels of a size.
func Area(size image.Point) int64 { return int64(size.X) * int64(size.Y) }

// Bounds is the box around some corners of pixels. There is at least one.
func Bounds(corners []image.Point) image.Rectangle {
	box := image.Rectangle{Min: corners[0], Max: corners[0]}
	for _, p := range corners[1:] {
		box.Min = image.Pt(min(box.Min.X, p.X), min(box.Min.Y, p.Y))
		box.Max = image.Pt(max(box.Max.X, p.X), max(box.Max.Y, p.Y))
	}
	return box
}

// Weigh multiplies a level by an alpha, to the nearest level.
func Weigh(level, alpha uint32) uint32 { return (level*alpha + 127) / 255 }

// Premultiplied weighs a straight colour by its alpha.
func Premultiplied(c color.NRGBA) color.RGBA {
	weigh := func(level uint8) uint8 { return uint8(Weigh(uint32(level), uint32(c.A))) }
	return color.RGBA{R: weigh(c.R), G: weigh(c.G), B: weigh(c.B), A: c.A}
}

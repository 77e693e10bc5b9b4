package raster

import "image"

// HasMarkers reports whether the outermost pixels of img are those of a nine-patch:
// transparent at the corners, and elsewhere transparent or black.
func HasMarkers(img *image.NRGBA) bool {
	r := img.Rect
	if r.Dx() < 3 || r.Dy() < 3 {
		return false
	}
	for y := r.Min.Y; y < r.Max.Y; y++ {
		endRow, step := y == r.Min.Y || y == r.Max.Y-1, r.Dx()-1
		if endRow {
			step = 1
		}
		for x := r.Min.X; x < r.Max.X; x += step {
			corner := endRow && (x == r.Min.X || x == r.Max.X-1)
			if c := img.NRGBAAt(x, y); c.A != 0 && (corner || c.R|c.G|c.B != 0) {
				return false
			}
		}
	}
	return true
}

// ScaleNinePatch resamples the inside of a nine-patch to the given size and draws its
// one-pixel border of markers anew, so that they stay sharp and none is lost.
func ScaleNinePatch(img *image.NRGBA, inside image.Point, premultiplied bool) *image.NRGBA {
	src := Crop(img, img.Rect)
	from := src.Rect.Inset(1).Size()
	out := image.NewNRGBA(image.Rect(0, 0, inside.X+2, inside.Y+2))
	Paste(out, image.Pt(1, 1), Scale(Crop(src, src.Rect.Inset(1)), from, inside, premultiplied))
	mark := func(x, y, srcX, srcY int) {
		if c := src.NRGBAAt(srcX, srcY); c.A > out.NRGBAAt(x, y).A {
			out.SetNRGBA(x, y, c)
		}
	}
	_, columns := coverage(0, from.X, from.X, inside.X)
	for x, taps := range columns {
		for _, t := range taps {
			mark(x+1, 0, t.at+1, 0)
			mark(x+1, inside.Y+1, t.at+1, from.Y+1)
		}
	}
	_, rows := coverage(0, from.Y, from.Y, inside.Y)
	for y, taps := range rows {
		for _, t := range taps {
			mark(0, y+1, 0, t.at+1)
			mark(inside.X+1, y+1, from.X+1, t.at+1)
		}
	}
	return out
}

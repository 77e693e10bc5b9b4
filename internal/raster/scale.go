package raster

import "image"

// Scale resamples a canvas from one size to another. The bounds of img say where it lies on
// the canvas, which is transparent elsewhere; the bounds of the result say the same.
//
// Each new pixel is the mean of the area that it covers, and straight colour is weighted by
// alpha, so that what is hidden does not show. The sums are integers: every machine gets the
// same bytes.
func Scale(img *image.NRGBA, from, to image.Point, premultiplied bool) *image.NRGBA {
	if img.Rect.Empty() {
		return &image.NRGBA{}
	}
	left, columns := coverage(img.Rect.Min.X, img.Rect.Max.X, from.X, to.X)
	top, rows := coverage(img.Rect.Min.Y, img.Rect.Max.Y, from.Y, to.Y)
	out := image.NewNRGBA(image.Rect(left, top, left+len(columns), top+len(rows)))
	area := uint64(from.X) * uint64(from.Y)
	for y, ys := range rows {
		for x, xs := range columns {
			var sum [4]uint64
			for _, sy := range ys {
				for _, sx := range xs {
					p := img.Pix[img.PixOffset(sx.at, sy.at):][:4]
					share := sx.share * sy.share
					sum[3] += share * uint64(p[3])
					if !premultiplied {
						share *= uint64(p[3])
					}
					sum[0] += share * uint64(p[0])
					sum[1] += share * uint64(p[1])
					sum[2] += share * uint64(p[2])
				}
			}
			alpha, total := (sum[3]+area/2)/area, area
			if !premultiplied {
				if alpha == 0 {
					continue
				}
				total = sum[3]
			}
			p := out.Pix[y*out.Stride+4*x:][:4]
			for c := range 3 {
				p[c] = uint8((sum[c] + total/2) / total)
			}
			p[3] = uint8(alpha)
		}
	}
	return out
}

// A tap is one source pixel's share of a new pixel, along one axis.
type tap struct {
	at    int
	share uint64
}

// coverage lists the taps of each new pixel that the source pixels lo to hi touch, and the
// first such pixel. It counts in units of which a source pixel has to and a new one from.
func coverage(lo, hi, from, to int) (first int, taps [][]tap) {
	first = lo * to / from
	for i := first; i*from < hi*to; i++ {
		var covered []tap
		for at := max(lo, i*from/to); at < hi && at*to < (i+1)*from; at++ {
			covered = append(covered, tap{at, uint64(min((at+1)*to, (i+1)*from) - max(at*to, i*from))})
		}
		taps = append(taps, covered)
	}
	return first, taps
}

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

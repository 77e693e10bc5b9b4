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

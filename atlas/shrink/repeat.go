package shrink

import (
	"encoding/binary"
	"image"
)

// favourRepeats makes rounded pixels cheaper to deflate. It gives a pixel the colour that goes on with
// a match, if that adds at most slack to its squared error. It changes only busy cells, where this does
// not show and where the bytes are. It leaves alpha as it is.
func favourRepeats(source *cells, rounded, exact *image.NRGBA, slack int) {
	const window = 32 << 10 / 2 // of deflate, in pixels of 16 bits
	width, count := rounded.Rect.Dx(), len(rounded.Pix)/4
	at := func(i int) uint32 { return binary.LittleEndian.Uint32(rounded.Pix[4*i:]) }
	errorOf := func(i int, colour uint32) (sum int) {
		for c, level := range exact.Pix[4*i:][:3] {
			d := int(level) - int(byte(colour>>(8*c)))
			sum += d * d
		}
		return sum
	}
	var (
		seen     [1 << 12][4]int32 // the last places of a colour, by its hash
		distance = 1               // of the match that is going on
	)
	slot := func(colour uint32) *[4]int32 { return &seen[colour*2654435761>>20] }
	// match returns the distance of the best match for a pixel, or 0.
	match := func(i int, before *[4]int32) (best int) {
		bestError := errorOf(i, at(i)) + slack + 1
		for rank, d := range [...]int{distance, 1, width, i - 1 - int(before[0]), i - 1 - int(before[1]), i - 1 - int(before[2]), i - 1 - int(before[3])} {
			if d < 1 || d > min(i, window) || at(i-d)>>24 != at(i)>>24 {
				continue
			}
			// A new match must cover the pixel before too, since one pixel is too short for deflate.
			if rank > 0 && (d == i || at(i-1-d) != at(i-1)) {
				continue
			}
			if e := errorOf(i, at(i-d)); e < bestError {
				if best, bestError = d, e; rank == 0 {
					break
				}
			}
		}
		return best
	}
	for i := 1; i < count; i++ {
		before := slot(at(i - 1))
		if at(i) != 0 && !source.at(image.Pt(i%width, i/width).Div(cellSide)).smooth {
			if best := match(i, before); best > 0 {
				distance = best
				binary.LittleEndian.PutUint32(rounded.Pix[4*i:], at(i-best))
			}
		}
		*before = [4]int32{int32(i - 1), before[0], before[1], before[2]}
	}
}

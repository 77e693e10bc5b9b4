package texture

import (
	"image"

	"github.com/atlas/atlas/internal/parallel"
	"github.com/atlas/atlas/internal/raster"
	"github.com/atlas/atlas/texture/internal/packed"
)

// Premultiply multiplies the colours of img by alpha, in place, to the nearest level.
func Premultiply(img *image.NRGBA) { scaleByAlpha(img, raster.Weigh) }

// Unpremultiply divides the colours of img by alpha, in place. Premultiply
// then gives back every pixel whose colours did not exceed its alpha.
func Unpremultiply(img *image.NRGBA) {
	scaleByAlpha(img, func(c, a uint32) uint32 {
		if a == 0 {
			return 0
		}
		return min((c*255+a/2)/a, 255)
	})
}

// scaleByAlpha replaces each colour of each pixel that is not opaque.
func scaleByAlpha(img *image.NRGBA, scale func(c, a uint32) uint32) {
	eachRow(img, func(_ int, row []byte) {
		for ; len(row) >= 4; row = row[4:] {
			if a := uint32(row[3]); a != 255 && row[0]|row[1]|row[2] != 0 {
				for c := range 3 {
					row[c] = uint8(scale(uint32(row[c]), a))
				}
			}
		}
	})
}

// Quantize moves each pixel of img to the nearest that an uncompressed format
// can hold, in place, so that Encode loses nothing more.
//
// Dithering is ordered: a pixel depends on its place and not on its neighbours,
// so nothing leaks between sprites, and empty or opaque pixels stay so.
func Quantize(img *image.NRGBA, format PixelFormat, dither bool) {
	layout := format.row().layout
	if layout == nil || format == RGBA8888 || format == BGRA8888 {
		return
	}
	// Thresholds in 32nds: the 4x4 Bayer matrix, or always a half.
	bayer := [4][4]uint32{{1, 17, 5, 21}, {25, 9, 29, 13}, {7, 23, 3, 19}, {31, 15, 27, 11}}
	const half = 16
	var levels [4][4][4][256]uint8 // by y, x, channel and value
	for cell := range 16 {
		for c, field := range layout {
			threshold := uint32(half)
			if dither && field.Bits > 1 { // a cut-out edge should not fray
				threshold = bayer[cell/4][cell%4]
			}
			levels[cell/4][cell%4][c] = nearestLevels(field, threshold, c == 3)
		}
	}
	grey := layout.Grey()
	eachRow(img, func(y int, row []byte) {
		for x := 0; len(row) >= 4; x, row = x+1, row[4:] {
			if grey {
				luma := packed.Luma(row[0], row[1], row[2])
				row[0], row[1], row[2] = luma, luma, luma
			}
			cell := &levels[y%4][x%4]
			for c := range cell {
				row[c] = cell[c][row[c]]
			}
		}
	})
}

// nearestLevels maps each value to the field's level below it, or to the one
// above if it is past the threshold on its way there.
func nearestLevels(field packed.Field, threshold uint32, isAlpha bool) (table [256]uint8) {
	var level uint32
	for v := range uint32(256) {
		if level < field.Max() && uint32(field.Widen(level+1)) == v {
			level++
		}
		below, above := field.Widen(level), field.Widen(min(level+1, field.Max()))
		switch {
		case field.Bits == 0 && isAlpha:
			table[v] = 255
		case 32*(v-uint32(below)) > threshold*uint32(above-below):
			table[v] = above
		default:
			table[v] = below
		}
	}
	return table
}

// eachRow calls do with the bytes of each row, on all cores.
func eachRow(img *image.NRGBA, do func(y int, row []byte)) {
	const bandRows = 128
	width, height := img.Rect.Dx(), img.Rect.Dy()
	parallel.Each(ceilDiv(height, bandRows), func(band int) {
		for y := band * bandRows; y < min((band+1)*bandRows, height); y++ {
			do(y, img.Pix[y*img.Stride:][:4*width])
		}
	})
}

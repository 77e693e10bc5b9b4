package etc

import (
	"encoding/binary"
	"image"
	"slices"

	"github.com/atlas/atlas/internal/raster"
	"github.com/atlas/atlas/texture/internal/blocks"
)

// source is all that a block's code depends on, so equal sources give equal blocks.
type source struct {
	colours [16]blocks.Colour // without alpha
	alpha   [16]uint8
	// fringe is, for a clear texel, the highest alpha next to it. Its colour is then that of its neighbours.
	fringe [16]uint8
	// black marks the texels that must decode to black: the clear ones of a premultiplied image.
	black texelSet
}

// A texelSet has a bit for each texel of a block.
type texelSet uint16

const everyTexel texelSet = 0xffff

func (s *source) translucent() bool {
	return slices.ContainsFunc(s.alpha[:], func(a uint8) bool { return a != 0 && a != 255 })
}

// read takes the block at a pixel. Past the image's edge it repeats the last pixel, as a sampler does.
func (e *encoder) read(left, top int) {
	img, lastX, lastY := e.img, e.img.Rect.Dx()-1, e.img.Rect.Dy()-1
	var ignored blocks.Colour
	if !e.hasAlpha() {
		ignored = 0xff << 24
	}
	var clearTexels texelSet
	for y := range 4 {
		row := img.Pix[min(top+y, lastY)*img.Stride:]
		for x := range 4 {
			pixel := blocks.Colour(binary.LittleEndian.Uint32(row[4*min(left+x, lastX):])) | ignored
			if pixel>>24 == 0 && (!e.Premultiplied || pixel == 0) { // premultiplied colour without alpha is a glow
				pixel, clearTexels = 0, clearTexels|1<<(4*x+y)
			}
			e.colours[4*x+y], e.alpha[4*x+y] = pixel&0xffffff, uint8(pixel>>24)
		}
	}
	e.fringe, e.black = [16]uint8{}, 0
	switch {
	case e.Premultiplied:
		e.black = clearTexels
	case clearTexels == everyTexel && !anyVisible(img, image.Rect(left-1, top-1, left+5, top+5)):
	case clearTexels != 0:
		e.readFringe(left, top)
	}
}

func anyVisible(img *image.NRGBA, r image.Rectangle) bool {
	r = r.Intersect(img.Rect)
	var alpha byte
	for y := r.Min.Y; y < r.Max.Y; y++ {
		row := raster.Row(img, r, y)
		for i := 3; i < len(row); i += 4 {
			alpha |= row[i]
		}
	}
	return alpha != 0
}

// readFringe gives each clear texel the colour of its most opaque neighbour.
// The GPU filters straight colours before it multiplies them, so any other would show as an outline.
func (e *encoder) readFringe(left, top int) {
	var around [6][6]blocks.Colour // by x and y, with a border of one pixel
	r := image.Rect(left-1, top-1, left+5, top+5).Intersect(e.img.Rect)
	for y := r.Min.Y; y < r.Max.Y; y++ {
		row := raster.Row(e.img, r, y)
		for x := r.Min.X; x < r.Max.X; x++ {
			around[x-left+1][y-top+1] = blocks.Colour(binary.LittleEndian.Uint32(row[4*(x-r.Min.X):]))
		}
	}
	for i, a := range e.alpha {
		if a != 0 {
			continue
		}
		var strongest blocks.Colour // alpha is the highest byte
		for _, column := range around[i>>2:][:3] {
			strongest = max(strongest, column[i&3], column[i&3+1], column[i&3+2])
		}
		if strongest>>24 != 0 {
			e.colours[i], e.fringe[i] = strongest&0xffffff, uint8(strongest>>24)
		}
	}
}

// fullWeight is the weight of an opaque texel.
const fullWeight = 255

// aim sets the colour that each texel should decode to, and how much a miss shows, given its decoded alpha.
func (e *encoder) aim(decoded *[16]uint8) {
	for i := range e.texels {
		colour, want, got := rgbOf(e.colours[i]), int(e.alpha[i]), int(decoded[i])
		weight := (got*got + fullWeight - 1) / fullWeight
		switch {
		case e.Premultiplied:
			weight = fullWeight
		case got == 0:
			// It shows only where the GPU filters, and faintly.
			beside := max(int(e.fringe[i]), want)
			weight = (beside*beside + 64*fullWeight - 1) / (64 * fullWeight)
		case got != want:
			scale := func(c int) int { return min((c*want+got/2)/got, 255) }
			colour = rgb{scale(colour.r), scale(colour.g), scale(colour.b)}
		}
		e.texels[i] = newTexel(colour, weight)
	}
}

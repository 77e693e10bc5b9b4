// Package blocks holds what the decoders of compressed pixel formats share:
// the walk over an image's blocks, and arithmetic on whole colours.
package blocks

import (
	"encoding/binary"
	"image"

	"github.com/atlas/atlas/internal/parallel"
)

// Shape is a block's size in texels and in bytes.
type Shape struct{ Width, Height, Bytes int }

// Decoder fills dst, which starts at (0, 0). src holds all of its blocks.
type Decoder func(dst *image.NRGBA, src []byte, shape Shape) error

// Each makes a Decoder for blocks that stand alone, stored row by row.
// decode fills in one block's texels, row by row, and is called on all cores.
func Each(decode func(texels []Colour, block []byte)) Decoder {
	return func(dst *image.NRGBA, src []byte, shape Shape) error {
		width, height := dst.Rect.Dx(), dst.Rect.Dy()
		columns := (width + shape.Width - 1) / shape.Width
		parallel.Each((height+shape.Height-1)/shape.Height, func(row int) {
			texels := make([]Colour, shape.Width*shape.Height)
			top := row * shape.Height
			for column := range columns {
				decode(texels, src[(row*columns+column)*shape.Bytes:][:shape.Bytes])
				left := column * shape.Width
				shown := min(shape.Width, width-left)
				for y := range min(shape.Height, height-top) {
					Store(dst.Pix[(top+y)*dst.Stride+4*left:], texels[y*shape.Width:][:shown])
				}
			}
		})
		return nil
	}
}

// Store writes texels as the bytes of an NRGBA image.
func Store(pix []byte, texels []Colour) {
	for i, texel := range texels {
		binary.LittleEndian.PutUint32(pix[4*i:], uint32(texel))
	}
}

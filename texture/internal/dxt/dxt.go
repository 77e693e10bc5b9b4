// Package dxt decodes blocks of S3TC (DXT1, DXT3 and DXT5), as the Khronos Data
// Format Specification defines them, and of ATC, which has the same layout.
package dxt

import (
	"encoding/binary"

	"github.com/atlas/atlas/texture/internal/blocks"
)

type rgb struct{ r, g, b int }

func rgb565(v uint16) rgb {
	return rgb{blocks.Widen(int(v>>11), 5), blocks.Widen(int(v>>5&63), 6), blocks.Widen(int(v&31), 5)}
}

func (c rgb) opaque() blocks.Colour { return blocks.RGBA(c.r, c.g, c.b, 255) }

// sixths is the colour that many sixths of the way from c to d.
func (c rgb) sixths(n int, d rgb) blocks.Colour {
	mix := func(from, to int) int { return (from*(6-n) + to*n + 3) / 6 }
	return blocks.RGBA(mix(c.r, d.r), mix(c.g, d.g), mix(c.b, d.b), 255)
}

// DXT1 decodes a block that may have texels cut out.
func DXT1(texels []blocks.Colour, block []byte) {
	first, second := binary.LittleEndian.Uint16(block), binary.LittleEndian.Uint16(block[2:])
	if first > second {
		fourColours(texels, block)
		return
	}
	from, to := rgb565(first), rgb565(second)
	paint(texels, block, [4]blocks.Colour{from.opaque(), to.opaque(), from.sixths(3, to), 0})
}

// DXT3 decodes a block with four bits of alpha a texel.
func DXT3(texels []blocks.Colour, block []byte) {
	fourColours(texels, block[8:])
	explicitAlpha(texels, block)
}

// DXT5 decodes a block with eight levels of alpha.
func DXT5(texels []blocks.Colour, block []byte) {
	fourColours(texels, block[8:])
	interpolatedAlpha(texels, block)
}

func fourColours(texels []blocks.Colour, block []byte) {
	from, to := rgb565(binary.LittleEndian.Uint16(block)), rgb565(binary.LittleEndian.Uint16(block[2:]))
	paint(texels, block, [4]blocks.Colour{from.opaque(), to.opaque(), from.sixths(2, to), from.sixths(4, to)})
}

func paint(texels []blocks.Colour, block []byte, palette [4]blocks.Colour) {
	indices := binary.LittleEndian.Uint32(block[4:])
	for i := range texels[:16] {
		texels[i] = palette[indices>>(2*i)&3]
	}
}

func explicitAlpha(texels []blocks.Colour, block []byte) {
	alphas := binary.LittleEndian.Uint64(block)
	for i := range texels[:16] {
		texels[i] = texels[i].WithAlpha(uint8(alphas>>(4*i)&15) * 17)
	}
}

func interpolatedAlpha(texels []blocks.Colour, block []byte) {
	from, to := int(block[0]), int(block[1])
	levels := [8]uint8{block[0], block[1], 7: 255}
	if from > to {
		for i := 1; i < 7; i++ {
			levels[i+1] = uint8((from*(7-i) + to*i + 3) / 7)
		}
	} else {
		for i := 1; i < 5; i++ {
			levels[i+1] = uint8((from*(5-i) + to*i + 2) / 5)
		}
	}
	indices := binary.LittleEndian.Uint64(block) >> 16
	for i := range texels[:16] {
		texels[i] = texels[i].WithAlpha(levels[indices>>(3*i)&7])
	}
}

// Package etc decodes and encodes ETC1 and ETC2 blocks, as the Khronos Data Format
// Specification defines them. ETC2 gives a meaning to the blocks that ETC1
// forbids and changes no other, so one decoder serves both.
//
// The encoder lowers the squared error of what reaches the screen, which is
// colour times alpha. It encodes alpha first, and then aims each colour so that
// the product comes out right. It computes in integers and takes each block on
// its own, so its bytes are the same on every machine.
package etc

import (
	"encoding/binary"

	"github.com/atlas/atlas/texture/internal/blocks"
)

// word is a block's 64 bits, numbered as in the specification.
type word uint64

func (w word) bits(lowest, count uint) int { return blocks.Field(uint64(w), lowest, count) }

// index is the two bits that choose a texel's colour. They are stored column by column.
func (w word) index(x, y int) int {
	at := w >> (4*x + y)
	return int(at>>15&2 | at&1)
}

type rgb struct{ r, g, b int }

func (c rgb) widen(bits uint) rgb {
	return rgb{blocks.Widen(c.r, bits), blocks.Widen(c.g, bits), blocks.Widen(c.b, bits)}
}

func (c rgb) plus(d int) blocks.Colour { return blocks.RGBA(c.r+d, c.g+d, c.b+d, 255) }

// RGB decodes a block of ETC1 or ETC2 RGB.
func RGB(texels []blocks.Colour, block []byte) { word(binary.BigEndian.Uint64(block)).decode(texels) }

func (w word) decode(texels []blocks.Colour) {
	if differential := w.bits(33, 1) == 1; !differential {
		w.halves(texels, rgb{w.bits(60, 4), w.bits(52, 4), w.bits(44, 4)}.widen(4), rgb{w.bits(56, 4), w.bits(48, 4), w.bits(40, 4)}.widen(4))
		return
	}
	delta := func(lowest uint) int { return w.bits(lowest, 3) ^ 4 - 4 }
	first := rgb{w.bits(59, 5), w.bits(51, 5), w.bits(43, 5)}
	second := rgb{first.r + delta(56), first.g + delta(48), first.b + delta(40)}
	// The channel that leaves its five bits chooses one of ETC2's own modes.
	switch {
	case second.r&^31 != 0:
		w.modeT(texels)
	case second.g&^31 != 0:
		w.modeH(texels)
	case second.b&^31 != 0:
		w.planar(texels)
	default:
		w.halves(texels, first.widen(5), second.widen(5))
	}
}

var modifiers = [8][2]int{{2, 8}, {5, 17}, {9, 29}, {13, 42}, {18, 60}, {24, 80}, {33, 106}, {47, 183}}

// halves is ETC1's two modes: each half of the block has four shades of one colour.
func (w word) halves(texels []blocks.Colour, first, second rgb) {
	shades := func(c rgb, table int) [4]blocks.Colour {
		small, large := modifiers[table][0], modifiers[table][1]
		return [4]blocks.Colour{c.plus(small), c.plus(large), c.plus(-small), c.plus(-large)}
	}
	palettes := [2][4]blocks.Colour{shades(first, w.bits(37, 3)), shades(second, w.bits(34, 3))}
	// The second half is on the right, where bit 1 of a texel's number is set, or below.
	halfBit := 1 + 2*w.bits(32, 1)
	for i := range texels[:16] {
		texels[i] = palettes[i>>halfBit&1][w.index(i&3, i>>2)]
	}
}

var distances = [8]int{3, 6, 11, 16, 23, 32, 41, 64}

func (w word) modeT(texels []blocks.Colour) {
	first := rgb{w.bits(59, 2)<<2 | w.bits(56, 2), w.bits(52, 4), w.bits(48, 4)}.widen(4)
	second := rgb{w.bits(44, 4), w.bits(40, 4), w.bits(36, 4)}.widen(4)
	d := distances[w.bits(34, 2)<<1|w.bits(32, 1)]
	w.paint(texels, [4]blocks.Colour{first.plus(0), second.plus(d), second.plus(0), second.plus(-d)})
}

func (w word) modeH(texels []blocks.Colour) {
	first := rgb{w.bits(59, 4), w.bits(56, 3)<<1 | w.bits(52, 1), w.bits(51, 1)<<3 | w.bits(47, 3)}.widen(4)
	second := rgb{w.bits(43, 4), w.bits(39, 4), w.bits(35, 4)}.widen(4)
	which := w.bits(34, 1)<<2 | w.bits(32, 1)<<1
	if first.r<<16|first.g<<8|first.b >= second.r<<16|second.g<<8|second.b {
		which++ // the order of the two colours stores one more bit
	}
	d := distances[which]
	w.paint(texels, [4]blocks.Colour{first.plus(d), first.plus(-d), second.plus(d), second.plus(-d)})
}

func (w word) paint(texels []blocks.Colour, palette [4]blocks.Colour) {
	for i := range texels[:16] {
		texels[i] = palette[w.index(i&3, i>>2)]
	}
}

// planar is a gradient through the colours at the origin, at x = 4 and at y = 4.
func (w word) planar(texels []blocks.Colour) {
	colour := func(r, g, b int) rgb { return rgb{blocks.Widen(r, 6), blocks.Widen(g, 7), blocks.Widen(b, 6)} }
	o := colour(w.bits(57, 6), w.bits(56, 1)<<6|w.bits(49, 6), w.bits(48, 1)<<5|w.bits(43, 2)<<3|w.bits(39, 3))
	h := colour(w.bits(34, 5)<<1|w.bits(32, 1), w.bits(25, 7), w.bits(19, 6))
	v := colour(w.bits(13, 6), w.bits(6, 7), w.bits(0, 6))
	for i := range texels[:16] {
		x, y := i&3, i>>2
		at := func(o, h, v int) int { return (x*(h-o) + y*(v-o) + 4*o + 2) >> 2 }
		texels[i] = blocks.RGBA(at(o.r, h.r, v.r), at(o.g, h.g, v.g), at(o.b, h.b, v.b), 255)
	}
}

// alphaModifiers has the first half of each table. The second is -1 minus the first.
var alphaModifiers = [16][4]int{
	{-3, -6, -9, -15}, {-3, -7, -10, -13}, {-2, -5, -8, -13}, {-2, -4, -6, -13},
	{-3, -6, -8, -12}, {-3, -7, -9, -11}, {-4, -7, -8, -11}, {-3, -5, -8, -11},
	{-2, -6, -8, -10}, {-2, -5, -8, -10}, {-2, -4, -8, -10}, {-2, -5, -7, -10},
	{-3, -4, -7, -10}, {-1, -2, -3, -10}, {-4, -6, -8, -9}, {-3, -5, -7, -9},
}

// RGBA decodes a block of ETC2 RGBA: EAC alpha, then an RGB block.
func RGBA(texels []blocks.Colour, block []byte) {
	RGB(texels, block[8:])
	w := word(binary.BigEndian.Uint64(block))
	levels := w.alphaLevels()
	for i := range texels[:16] {
		x, y := uint(i&3), uint(i>>2)
		texels[i] = texels[i].WithAlpha(levels[w.bits(45-3*(4*x+y), 3)])
	}
}

func (w word) alphaLevels() (levels [8]uint8) {
	base, multiplier := w.bits(56, 8), w.bits(52, 4)
	for i, m := range alphaModifiers[w.bits(48, 4)] {
		levels[i], levels[i+4] = blocks.Clamp(base+m*multiplier), blocks.Clamp(base+(-1-m)*multiplier)
	}
	return levels
}

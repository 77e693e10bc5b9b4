package dxt

import (
	"encoding/binary"

	"github.com/atlas/atlas/texture/internal/blocks"
)

// ATC decodes an opaque block.
//
// ATC has no public specification, so the colours follow the engine's own
// decoder (atitc.cpp), which every GPU but an Adreno shows. It has red in
// the low bits, pads red and blue with zeros, and takes 21/64 for a third.
func ATC(texels []blocks.Colour, block []byte) {
	first, second := int(binary.LittleEndian.Uint16(block)), int(binary.LittleEndian.Uint16(block[2:]))
	from := rgb{first & 31 << 3, blocks.Widen(first>>4&63, 6), first >> 10 & 31 << 3}
	to := rgb{second & 31 << 3, blocks.Widen(second>>5&63, 6), second >> 11 << 3}
	if withBlack := first>>15 == 1; withBlack {
		darker := rgb{from.r - to.r/4, from.g - (to.g+3)/4, from.b - to.b/4}
		paint(texels, block, [4]blocks.Colour{rgb{}.opaque(), darker.opaque(), from.opaque(), to.opaque()})
		return
	}
	third := func(near, far rgb) blocks.Colour {
		return blocks.RGBA((2*near.r+far.r)*21>>6, (2*near.g+far.g)*21>>6, (2*near.b+far.b)*21>>6, 255)
	}
	paint(texels, block, [4]blocks.Colour{from.opaque(), third(from, to), third(to, from), to.opaque()})
}

// ATCExplicit decodes a block with the alpha of DXT3.
func ATCExplicit(texels []blocks.Colour, block []byte) {
	ATC(texels, block[8:])
	explicitAlpha(texels, block)
}

// ATCInterpolated decodes a block with the alpha of DXT5.
func ATCInterpolated(texels []blocks.Colour, block []byte) {
	ATC(texels, block[8:])
	interpolatedAlpha(texels, block)
}

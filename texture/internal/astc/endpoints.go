package astc

import "github.com/atlas/atlas/texture/internal/blocks"

// endpoints is the two colours of a partition.
type endpoints struct {
	from, to blocks.Lanes
	hdr      bool // and so not decoded
}

// mix is the colour at a weight from 0 to 64.
func (e *endpoints) mix(weight uint8) blocks.Colour {
	sum := e.from*blocks.Lanes(64-weight) + e.to*blocks.Lanes(weight)
	// The specification widens both to 16 bits first: (257*sum + 32) >> 14.
	return ((sum + (sum+32*blocks.Ones)>>8&(0xff*blocks.Ones)) >> 6).Colour()
}

// The LDR colour endpoint modes.
const (
	luminanceDirect      = 0
	luminanceOffset      = 1
	luminanceAlphaDirect = 4
	luminanceAlphaOffset = 5
	rgbScale             = 6
	rgbDirect            = 8
	rgbOffset            = 9
	rgbScaleAlpha        = 10
	rgbaDirect           = 12
	rgbaOffset           = 13
)

// valuesOf is how many values an endpoint mode reads.
func valuesOf(mode int) int { return 2 * (mode/4 + 1) }

type rgba struct{ r, g, b, a int }

func (c rgba) clamped() blocks.Colour { return blocks.RGBA(c.r, c.g, c.b, c.a) }

// contracted pulls red and green towards blue, which gives greys one more bit.
func (c rgba) contracted() blocks.Colour {
	return blocks.RGBA((c.r+c.b)>>1, (c.g+c.b)>>1, c.b, c.a)
}

func decodeEndpoints(mode int, values *[8]uint8) (from, to blocks.Colour, ldr bool) {
	var v [8]int
	for i, value := range values {
		v[i] = int(value)
	}
	if mode == luminanceAlphaOffset || mode == rgbOffset || mode == rgbaOffset {
		for i := 0; i < len(v); i += 2 {
			v[i], v[i+1] = baseAndOffset(v[i], v[i+1])
		}
	}
	grey := func(l, a int) blocks.Colour { return blocks.RGBA(l, l, l, a) }
	switch mode {
	case luminanceDirect:
		return grey(v[0], 255), grey(v[1], 255), true
	case luminanceOffset:
		base := v[0]>>2 | v[1]&0xc0
		return grey(base, 255), grey(base+v[1]&0x3f, 255), true
	case luminanceAlphaDirect, luminanceAlphaOffset:
		return grey(v[0], v[2]), grey(v[1], v[3]), true
	case rgbScale:
		v[4], v[5] = 255, 255
		fallthrough
	case rgbScaleAlpha:
		return blocks.RGBA(v[0]*v[3]>>8, v[1]*v[3]>>8, v[2]*v[3]>>8, v[4]), blocks.RGBA(v[0], v[1], v[2], v[5]), true
	case rgbDirect, rgbOffset:
		v[6], v[7] = 255, 255
		fallthrough
	case rgbaDirect, rgbaOffset:
		first, second := rgba{v[0], v[2], v[4], v[6]}, rgba{v[1], v[3], v[5], v[7]}
		if second.r+second.g+second.b < first.r+first.g+first.b {
			return second.contracted(), first.contracted(), true
		}
		return first.clamped(), second.clamped(), true
	}
	return 0, 0, false
}

// baseAndOffset turns a base, and a signed offset that carries the base's top
// bit, into the two values that they stand for.
func baseAndOffset(base, offset int) (first, second int) {
	first = base>>1 | offset&0x80
	return first, first + (offset>>1&0x3f ^ 0x20) - 0x20
}

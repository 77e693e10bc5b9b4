package software

import (
	"encoding/binary"
	"image/color"
)

// rgba is a colour with each channel in a 16-bit lane, so that one multiplication
// serves all four. From the low end, the lanes hold red, blue, green and alpha.
type rgba uint64

const (
	ones  rgba = 0x0001_0001_0001_0001
	white rgba = 255 * ones
)

func fromColor(c color.RGBA) rgba {
	return rgba(c.R) | rgba(c.B)<<16 | rgba(c.G)<<32 | rgba(c.A)<<48
}

func load(pixel []uint8) rgba {
	c := rgba(binary.LittleEndian.Uint32(pixel))
	return (c | c<<24) & white
}

func (c rgba) store(pixel []uint8) { binary.LittleEndian.PutUint32(pixel, uint32(c|c>>24)) }

func (c rgba) alpha() uint64 { return uint64(c >> 48) }

func (c rgba) withAlpha(alpha uint64) rgba { return c&^(255<<48) | rgba(alpha)<<48 }

// mix moves share 256ths of the way from c to other.
func (c rgba) mix(other rgba, share uint64) rgba {
	return (c*rgba(256-share) + other*rgba(share) + 128*ones) >> 8 & white
}

// scale multiplies all channels by factor/255.
func (c rgba) scale(factor uint64) rgba { return (c * rgba(factor)).over255() }

// premultiply multiplies the colour by the alpha.
func (c rgba) premultiply() rgba { return (c | 255<<48).scale(c.alpha()) }

// modulate multiplies each channel by that of tint over 255.
func (c rgba) modulate(tint rgba) rgba {
	lane := func(shift uint) rgba { return c & (255 << shift) * (tint >> shift & 255) }
	return (lane(0) | lane(16) | lane(32) | lane(48)).over255()
}

// over255 divides each lane by 255, rounding to the nearest.
func (c rgba) over255() rgba {
	c += 128 * ones
	return (c + c>>8&white) >> 8 & white
}

// add sums the channels, which stop at 255.
func (c rgba) add(other rgba) rgba {
	c += other
	return (c | (c>>8&ones)*255) & white
}

package texture_test

import (
	"encoding/binary"
	"fmt"
	"image"
	"image/color"
	"testing"
)

// slowPVRTC is the specification's formulas, a texel at a time. With the
// engine's faults it gives the engine's recordings exactly.
type slowPVRTC struct {
	data                      []byte
	width, height, blockWidth int
	opaque, engineFaults      bool
}

func (s slowPVRTC) decode() *image.NRGBA {
	img := image.NewNRGBA(image.Rect(0, 0, s.width, s.height))
	for y := range s.height {
		for x := range s.width {
			a, b := s.upscaled(x, y, false), s.upscaled(x, y, true)
			weight, cutOut := s.weight(x, y)
			mix := func(c int) uint8 { return uint8((a[c]*(8-weight) + b[c]*weight) / 8) }
			texel := color.NRGBA{mix(0), mix(1), mix(2), mix(3)}
			if cutOut {
				texel.A = 0
			}
			if s.opaque {
				texel.A = 255
			}
			img.SetNRGBA(x, y, texel)
		}
	}
	return img
}

// word is the block that holds a texel, and the texel's place in it.
func (s slowPVRTC) word(x, y int) (word uint64, inX, inY int) {
	columns, rows := max(s.width/s.blockWidth, 2), max(s.height/4, 2)
	x, y = (x+columns*s.blockWidth)%(columns*s.blockWidth), (y+rows*4)%(rows*4)
	column, row, offset, shift := x/s.blockWidth, y/4, 0, 0
	for ; 1<<shift < min(columns, rows); shift++ {
		offset |= row>>shift&1<<(2*shift) | column>>shift&1<<(2*shift+1)
	}
	offset |= (column | row) >> shift << (2 * shift)
	return binary.LittleEndian.Uint64(s.data[8*offset:]), x % s.blockWidth, y % 4
}

func (s slowPVRTC) colour(x, y int, second bool) (c [4]int) {
	word, _, _ := s.word(x, y)
	v := int(word >> 32 & 0xfffe)
	if second {
		v = int(word >> 48)
	}
	from4 := func(n int) int { return n&15<<1 | n&15>>3 }
	switch opaque := v>>15 == 1; {
	case opaque && second:
		return [4]int{v >> 10 & 31, v >> 5 & 31, v & 31, 15}
	case opaque:
		c = [4]int{v >> 10 & 31, v >> 5 & 31, from4(v >> 1), 15}
	case second && s.engineFaults: // it repeats A's top bit of blue in place of B's
		c = [4]int{from4(v >> 8), from4(v >> 4), v & 15 << 1, v >> 12 << 1}
	case second:
		c = [4]int{from4(v >> 8), from4(v >> 4), from4(v), v >> 12 << 1}
	default:
		c = [4]int{from4(v >> 8), from4(v >> 4), v&14<<1 | v&14>>2, v >> 12 << 1}
	}
	if s.engineFaults && !second && word>>63 == 0 {
		c[2] |= c[2] >> 4
	}
	return c
}

func (s slowPVRTC) upscaled(x, y int, second bool) (c [4]int) {
	w := s.blockWidth
	x, y = x-w/2, y-2
	across, down := (x+w)%w, (y+4)%4
	p, q, r, t := s.colour(x, y, second), s.colour(x+w, y, second), s.colour(x, y+4, second), s.colour(x+w, y+4, second)
	for i := range c {
		sum := p[i]*(w-across)*(4-down) + q[i]*across*(4-down) + r[i]*(w-across)*down + t[i]*across*down
		if c[i] = sum/(w/2) + sum/(w*16); i == 3 {
			c[i] = sum/(w/4) + sum/(w*4)
		}
	}
	return c
}

func (s slowPVRTC) weight(x, y int) (weight int, cutOut bool) {
	word, inX, inY := s.word(x, y)
	flag := word>>32&1 == 1
	if s.blockWidth == 4 {
		code := word >> (2 * (4*inY + inX)) & 3
		if flag {
			return [4]int{0, 4, 4, 8}[code], code == 2
		}
		return [4]int{0, 3, 5, 8}[code], false
	}
	at := func(dx, dy int) int {
		weight, _ := s.weight(x+dx, y+dy)
		return weight
	}
	oneAxis := word&1 == 1 && !s.engineFaults // it knows no mode but the first
	switch code := word >> (2 * (4*inY + inX/2)) & 3; {
	case !flag:
		return 8 * int(word>>(8*inY+inX)&1), false
	case !s.engineFaults && (inX == 0 && inY == 0 || oneAxis && inX == 4 && inY == 2):
		return 8 * int(code>>1), false
	case (inX+inY)%2 == 0:
		return [4]int{0, 3, 5, 8}[code], false
	case !oneAxis:
		return (at(-1, 0) + at(1, 0) + at(0, -1) + at(0, 1) + 2) / 4, false
	case word>>20&1 == 1:
		return (at(0, -1) + at(0, 1) + 1) / 2, false
	}
	return (at(-1, 0) + at(1, 0) + 1) / 2, false
}

func TestPVRTCAgreesWithItsSlowTwin(t *testing.T) {
	for code, blockWidth := range []int{8, 8, 4, 4} {
		for _, size := range []image.Point{{1, 1}, {8, 4}, {16, 16}, {128, 8}, {16, 256}, {64, 64}} {
			t.Run(fmt.Sprint(code, size), func(t *testing.T) {
				data := noise(8*max(size.X/blockWidth, 2)*max(size.Y/4, 2), byte(code))
				slow := slowPVRTC{data: data, width: size.X, height: size.Y, blockWidth: blockWidth, opaque: code%2 == 0}
				near(t, decodeBytes(t, pvr3(code, size.X, size.Y, data)).Pixels, slow.decode(), 0)
			})
		}
	}
}

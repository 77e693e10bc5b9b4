// Package pvrtc decodes PVRTC at 2 and 4 bits a pixel, as the Khronos Data
// Format Specification defines it (there, PVRTC1).
//
// The format holds two small images, A and B, with one colour of each in every
// block. They are scaled up smoothly, and each texel has a weight between them.
package pvrtc

import (
	"encoding/binary"
	"errors"
	"image"
	"math/bits"

	"github.com/atlas/atlas/internal/parallel"
	"github.com/atlas/atlas/texture/internal/blocks"
)

const blockHeight = 4

// word is one block, unpacked.
type word struct {
	a, b       blocks.Lanes // five bits a channel
	modulation uint32
	// alternate is the modulation flag: punch-through at 4 bits a pixel, and a
	// checkerboard of weights at 2.
	alternate bool
}

// grid is an image's blocks. Both of its sides are powers of two, and it wraps round.
type grid struct {
	data          []byte
	columns, rows int
	blockWidth    int
}

// Decode is a blocks.Decoder.
func Decode(dst *image.NRGBA, src []byte, shape blocks.Shape) error {
	width, height := dst.Rect.Dx(), dst.Rect.Dy()
	if bits.OnesCount(uint(width)) != 1 || bits.OnesCount(uint(height)) != 1 {
		return errors.New("the sides of a PVRTC texture must be powers of two")
	}
	g := grid{data: src, columns: max(width/shape.Width, 2), rows: max(height/blockHeight, 2), blockWidth: shape.Width}
	const bandRows = 16
	parallel.Each((g.rows+bandRows-1)/bandRows, func(band int) {
		first := band * bandRows
		s := strip{blockWidth: g.blockWidth, rows: [3][]word{make([]word, g.columns), g.row(nil, first-1), g.row(nil, first)}}
		texels := make([]blocks.Colour, g.columns*g.blockWidth)
		for y := first * blockHeight; y < min((first+bandRows)*blockHeight, height); y++ {
			if y%blockHeight == 0 {
				s.rows = [3][]word{s.rows[1], s.rows[2], g.row(s.rows[0][:0], y/blockHeight+1)}
			}
			s.line(texels, y%blockHeight)
			blocks.Store(dst.Pix[y*dst.Stride:], texels[:width])
		}
	})
	return nil
}

// row appends a row of blocks to words.
func (g grid) row(words []word, y int) []word {
	y &= g.rows - 1
	// Blocks are in Morton order within squares, and the squares one after another.
	side := min(g.columns, g.rows)
	for x := range g.columns {
		at := (x|y)&^(side-1)*side | spread(x&(side-1))<<1 | spread(y&(side-1))
		words = append(words, unpack(g.data[8*at:]))
	}
	return words
}

// spread puts a zero above each of the 16 low bits of v.
func spread(v int) int {
	v = (v | v<<8) & 0x00ff00ff
	v = (v | v<<4) & 0x0f0f0f0f
	v = (v | v<<2) & 0x33333333
	return (v | v<<1) & 0x55555555
}

func unpack(block []byte) word {
	a, b := int(binary.LittleEndian.Uint16(block[4:])), int(binary.LittleEndian.Uint16(block[6:]))
	return word{a: colour(a, 1), b: colour(b, 0), modulation: binary.LittleEndian.Uint32(block), alternate: a&1 == 1}
}

// colour reads 16 bits whose lowest, in colour A, is taken by the modulation flag.
// Alpha, of four bits, is doubled.
func colour(v int, taken uint) blocks.Lanes {
	five := func(lowest, count uint) int {
		c := blocks.Field(uint64(v), lowest, count) << (5 - count)
		return c | c>>count
	}
	if opaque := v>>15 == 1; opaque {
		return blocks.RGBA(five(10, 5), five(5, 5), five(taken, 5-taken), 30).Lanes()
	}
	return blocks.RGBA(five(8, 4), five(4, 4), five(taken, 4-taken), v>>12<<2).Lanes()
}

// strip is a row of blocks between its two neighbours.
type strip struct {
	rows       [3][]word
	blockWidth int
}

// line decodes line y of the middle row.
func (s *strip) line(texels []blocks.Colour, y int) {
	// A block's colours lie at its centre.
	upper, lower, down := s.rows[(y+2)/4], s.rows[(y+2)/4+1], blocks.Lanes((y+2)%4)
	column := func(i int) (a, b blocks.Lanes) {
		i &= len(upper) - 1
		return upper[i].a*(4-down) + lower[i].a*down, upper[i].b*(4-down) + lower[i].b*down
	}
	step := blocks.Lanes(8 / s.blockWidth)
	rightA, rightB := column(0)
	for i := range upper {
		leftA, leftB := rightA, rightB
		rightA, rightB = column(i + 1)
		x := i*s.blockWidth + s.blockWidth/2
		for across := blocks.Lanes(0); across < 8; across, x = across+step, x+1 {
			x &= len(texels) - 1
			a, b := toBytes(leftA*(8-across)+rightA*across), toBytes(leftB*(8-across)+rightB*across)
			weight, cutOut := s.weight(x, y)
			texels[x] = ((a*(8-weight) + b*weight) >> 3).Colour()
			if cutOut {
				texels[x] = texels[x].WithAlpha(0)
			}
		}
	}
}

// toBytes scales channels of five bits and five of fraction to eight bits.
func toBytes(c blocks.Lanes) blocks.Lanes {
	const alpha = 0xffff << 48
	return c>>2&(0xff*blocks.Ones) + c>>7&(7*blocks.Ones&^alpha) + c>>6&alpha
}

// Weights are in eighths of image B.
var (
	weights             = [4]blocks.Lanes{0, 3, 5, 8}
	punchThroughWeights = [4]blocks.Lanes{0, 4, 4, 8}
)

func (s *strip) weight(x, y int) (weight blocks.Lanes, cutOut bool) {
	if s.blockWidth == 8 {
		return s.sparseWeight(x, y), false
	}
	w := &s.rows[1][x>>2]
	code := w.modulation >> (8*y + 2*(x&3)) & 3
	if w.alternate {
		return punchThroughWeights[code], code == 2
	}
	return weights[code], false
}

// At 2 bits a pixel, these bits of a checkerboard's modulation say how its gaps are filled.
const (
	oneAxisBit  = 1 << 0
	verticalBit = 1 << 20
)

func (s *strip) sparseWeight(x, y int) blocks.Lanes {
	switch w := &s.rows[1][x>>3]; {
	case !w.alternate || (x^y)&1 == 0:
		return s.stored(x, y)
	case w.modulation&oneAxisBit == 0:
		return (s.stored(x-1, y) + s.stored(x+1, y) + s.stored(x, y-1) + s.stored(x, y+1) + 2) / 4
	case w.modulation&verticalBit != 0:
		return (s.stored(x, y-1) + s.stored(x, y+1) + 1) / 2
	default:
		return (s.stored(x-1, y) + s.stored(x+1, y) + 1) / 2
	}
}

// stored is the weight of a texel that has one of its own. y may lie in a neighbouring row.
func (s *strip) stored(x, y int) blocks.Lanes {
	row := s.rows[1+y>>2]
	w := &row[x>>3&(len(row)-1)]
	at := uint(8*(y&3) + x&7)
	switch pair := at &^ 1; {
	case !w.alternate:
		return blocks.Lanes(w.modulation >> at & 1 * 8)
	case 1<<pair == oneAxisBit, 1<<pair == verticalBit && w.modulation&oneAxisBit != 0:
		return blocks.Lanes(w.modulation >> (pair + 1) & 1 * 8) // its low bit is the flag
	default:
		return weights[w.modulation>>pair&3]
	}
}

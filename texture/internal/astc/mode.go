package astc

import (
	"image"

	"github.com/atlas/atlas/texture/internal/blocks"
)

// mode is what a block's first eleven bits say of its weights.
type mode struct {
	weights    *sequence // nil in an illegal mode
	weightBits int
	grid       image.Point
	planes     int
	// infill has a tap for each texel. It is nil if the grid has a weight for each.
	infill []tap
}

// modeTable is every mode, for one block size.
type modeTable [1 << 11]mode

func newModeTable(shape blocks.Shape) *modeTable {
	var table modeTable
	block := image.Pt(shape.Width, shape.Height)
	infills := map[image.Point][]tap{block: nil}
	for code := range table {
		m := parseMode(code)
		count := m.grid.X * m.grid.Y * m.planes
		if m.weights == nil || m.grid.X > block.X || m.grid.Y > block.Y || count > maxWeights {
			continue
		}
		if m.weightBits = m.weights.length(count); m.weightBits < 24 || m.weightBits > 96 {
			continue
		}
		if _, known := infills[m.grid]; !known {
			infills[m.grid] = newInfill(m.grid, block)
		}
		m.infill = infills[m.grid]
		table[code] = m
	}
	return &table
}

// parseMode follows the specification's table "2D block mode layout".
func parseMode(code int) (m mode) {
	bits := func(lowest, count uint) int { return blocks.Field(uint64(code), lowest, count) }
	a, b := bits(5, 2), bits(7, 2)
	precise, dual, rangeCode := bits(9, 1), bits(10, 1), bits(2, 2)<<1|bits(4, 1)
	switch {
	case bits(0, 2) != 0:
		rangeCode = bits(0, 2)<<1 | bits(4, 1)
		m.grid = [...]image.Point{{b + 4, a + 2}, {b + 8, a + 2}, {a + 2, b + 8}, {a + 2, b + 6}}[bits(2, 2)]
		if bits(2, 2) == 3 && b >= 2 {
			m.grid = image.Pt(b, a+2)
		}
	case rangeCode < 2, b == 3 && a >= 2: // reserved
		return mode{}
	case b == 2:
		m.grid, precise, dual = image.Pt(a+6, bits(9, 2)+6), 0, 0
	case b == 3:
		m.grid = [...]image.Point{{6, 10}, {10, 6}}[a]
	default:
		m.grid = [...]image.Point{{12, a + 2}, {a + 2, 12}}[b]
	}
	m.weights, m.planes = &weightSequences[6*precise+rangeCode-2], 1+dual
	return m
}

// tap is where a texel lies in the grid of weights.
type tap struct {
	topLeft uint8
	shares  [4]uint8 // in sixteenths, of the four weights round it
}

func newInfill(grid, block image.Point) []tap {
	place := func(texel, texels, weights int) (whole, sixteenths int) {
		at := ((1024+texels/2)/(texels-1)*texel*(weights-1) + 32) >> 6
		return at >> 4, at & 15
	}
	taps := make([]tap, 0, block.X*block.Y)
	for y := range block.Y {
		row, down := place(y, block.Y, grid.Y)
		for x := range block.X {
			column, across := place(x, block.X, grid.X)
			both := (across*down + 8) >> 4
			taps = append(taps, tap{
				topLeft: uint8(row*grid.X + column),
				shares:  [4]uint8{uint8(16 - across - down + both), uint8(across - both), uint8(down - both), uint8(both)},
			})
		}
	}
	return taps
}

// readWeights gives each texel its weight in each plane.
func (m *mode) readWeights(weights *[2][maxTexels]uint8, bits stream) {
	// A tap on the grid's edge reaches past it, with a share of zero. At 256, any uint8 is an index.
	var stored [256]uint8
	count := m.grid.X * m.grid.Y
	m.weights.read(stored[:], bits.reversed(), count*m.planes)
	right, below := uint8(m.planes), uint8(m.planes*m.grid.X)
	for plane := range m.planes {
		if m.infill == nil {
			for i := range count {
				weights[plane][i] = stored[uint8(i*m.planes+plane)]
			}
		}
		for i, t := range m.infill {
			at := t.topLeft*right + uint8(plane)
			sum := int(stored[at])*int(t.shares[0]) + int(stored[at+right])*int(t.shares[1]) +
				int(stored[at+below])*int(t.shares[2]) + int(stored[at+below+right])*int(t.shares[3])
			weights[plane][i] = uint8((sum + 8) >> 4)
		}
	}
}

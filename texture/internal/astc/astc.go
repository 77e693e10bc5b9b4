// Package astc decodes 2D ASTC in the LDR profile, as the Khronos Data Format
// Specification defines it, with its decode_unorm8 rounding.
package astc

import (
	"encoding/binary"
	"errors"
	"image"
	"slices"
	"sync/atomic"

	"github.com/atlas/atlas/texture/internal/blocks"
)

// ErrHDR is an image that only the HDR profile decodes. No header says so.
var ErrHDR = errors.New("ASTC with HDR blocks")

// errorColour is the magenta of an illegal block.
const errorColour blocks.Colour = 0xffff00ff

const (
	maxTexels      = 12 * 12
	maxWeights     = 64
	maxPartitions  = 4
	maxColourCount = 18
)

// decoder decodes the blocks of one image.
type decoder struct {
	shape  blocks.Shape
	modes  *modeTable
	sawHDR atomic.Bool
}

// Decode is a blocks.Decoder.
func Decode(dst *image.NRGBA, src []byte, shape blocks.Shape) error {
	d := decoder{shape: shape, modes: newModeTable(shape)}
	err := blocks.Each(d.block)(dst, src, shape)
	if d.sawHDR.Load() {
		return ErrHDR
	}
	return err
}

func (d *decoder) block(texels []blocks.Colour, block []byte) {
	const voidExtent = 0x1fc
	bits := stream{binary.LittleEndian.Uint64(block), binary.LittleEndian.Uint64(block[8:])}
	if bits.at(0, 9) == voidExtent {
		fill(texels, d.constant(bits))
		return
	}
	mode := &d.modes[bits.at(0, 11)]
	var c config
	if !c.read(bits, mode) {
		fill(texels, errorColour)
		return
	}
	var ends [maxPartitions]endpoints
	c.readEndpoints(&ends, bits)
	var weights [2][maxTexels]uint8
	mode.readWeights(&weights, bits)
	var partition [maxTexels]uint8
	if c.partitions > 1 {
		partitionTexels(partition[:], d.shape, c.partitions, bits.at(13, 10))
	}
	for p := range uint8(c.partitions) {
		if ends[p].hdr && slices.Contains(partition[:len(texels)], p) {
			d.sawHDR.Store(true)
		}
	}
	for i := range texels {
		texels[i] = ends[partition[i]].mix(weights[0][i])
	}
	if mode.planes == 2 {
		channel := blocks.Colour(0xff) << (8 * c.secondPlane)
		for i := range texels {
			texels[i] = texels[i]&^channel | ends[partition[i]].mix(weights[1][i])&channel
		}
	}
}

// constant is the one colour of a void-extent block.
func (d *decoder) constant(bits stream) blocks.Colour {
	const noExtent = 1<<52 - 1
	extent := bits.at(12, 13) < bits.at(25, 13) && bits.at(38, 13) < bits.at(51, 13)
	if bits.at(10, 2) != 3 || !extent && bits.low>>12 != noExtent {
		return errorColour
	}
	if bits.at(9, 1) == 1 {
		d.sawHDR.Store(true)
	}
	return blocks.RGBA(bits.at(72, 8), bits.at(88, 8), bits.at(104, 8), bits.at(120, 8))
}

func fill(texels []blocks.Colour, colour blocks.Colour) {
	for i := range texels {
		texels[i] = colour
	}
}

// config is what a block says of its colours.
type config struct {
	partitions    int
	endpointModes [maxPartitions]int
	secondPlane   int // the channel that has weights of its own

	colourStart, colourCount int
	colours                  *sequence
}

// read reports whether the block is legal.
func (c *config) read(bits stream, mode *mode) bool {
	c.partitions = bits.at(11, 2) + 1
	if mode.weights == nil || mode.planes == 2 && c.partitions == 4 {
		return false
	}
	// What does not fit in the low bits lies just below the weights.
	end := 128 - mode.weightBits
	switch class := bits.at(23, 2); {
	case c.partitions == 1:
		c.endpointModes[0], c.colourStart = bits.at(13, 4), 17
	case class == 0:
		shared := bits.at(25, 4)
		c.endpointModes, c.colourStart = [maxPartitions]int{shared, shared, shared, shared}, 29
	default:
		extra := 3*c.partitions - 4
		end -= extra
		field := bits.at(25, 4) | bits.at(end, extra)<<4
		for p := range c.partitions {
			c.endpointModes[p] = (class-1+field>>p&1)<<2 | field>>(c.partitions+2*p)&3
		}
		c.colourStart = 29
	}
	if mode.planes == 2 {
		end -= 2
		c.secondPlane = bits.at(end, 2)
	}
	for _, m := range c.endpointModes[:c.partitions] {
		c.colourCount += valuesOf(m)
	}
	if c.colourCount > maxColourCount || end < c.colourStart {
		return false
	}
	c.colours = finestColours[c.colourCount/2][end-c.colourStart]
	return c.colours != nil
}

func (c *config) readEndpoints(ends *[maxPartitions]endpoints, bits stream) {
	var values [maxColourCount + 8]uint8
	c.colours.read(values[:], bits.from(c.colourStart), c.colourCount)
	rest := values[:]
	for p, mode := range c.endpointModes[:c.partitions] {
		from, to, ldr := decodeEndpoints(mode, (*[8]uint8)(rest))
		ends[p], rest = endpoints{from.Lanes(), to.Lanes(), !ldr}, rest[valuesOf(mode):]
	}
}

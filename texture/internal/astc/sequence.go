package astc

import (
	"math/bits"

	"github.com/atlas/atlas/texture/internal/blocks"
)

// stream is up to 128 bits, read from the lowest.
type stream struct{ low, high uint64 }

// from drops the n lowest bits.
func (s stream) from(n int) stream {
	if n >= 64 {
		return stream{s.high >> (n - 64), 0}
	}
	return stream{s.low>>n | s.high<<(64-n), s.high >> n}
}

// first clears all but the n lowest bits.
func (s stream) first(n int) stream {
	if n >= 64 {
		return stream{s.low, s.high & (1<<(n-64) - 1)}
	}
	return stream{s.low & (1<<n - 1), 0}
}

func (s stream) at(lowest, count int) int { return int(s.from(lowest).low & (1<<count - 1)) }

func (s stream) reversed() stream { return stream{bits.Reverse64(s.high), bits.Reverse64(s.low)} }

// packing is how the top digits of a group of values share their bits.
type packing struct {
	base int
	// pieces is how many of the shared bits follow each value's own.
	pieces []uint8
	bits   int
	digits *[256][5]uint8
}

var (
	noDigit = &packing{base: 1, pieces: []uint8{0, 0, 0, 0, 0}, digits: new([256][5]uint8)}
	trit    = &packing{base: 3, pieces: []uint8{2, 2, 1, 2, 1}, bits: 8, digits: tabulate(trits)}
	quint   = &packing{base: 5, pieces: []uint8{3, 2, 2}, bits: 7, digits: tabulate(quints)}
)

func tabulate(unpack func(shared uint8) [5]uint8) *[256][5]uint8 {
	var table [256][5]uint8
	for shared := range table {
		table[shared] = unpack(uint8(shared))
	}
	return &table
}

func trits(t uint8) (d [5]uint8) {
	c := t & 31
	switch {
	case t>>2&7 == 7:
		c, d[3], d[4] = t>>5<<2|t&3, 2, 2
	case t>>5&3 == 3:
		d[3], d[4] = t>>7, 2
	default:
		d[3], d[4] = t>>5&3, t>>7
	}
	switch {
	case c&3 == 3:
		d[0], d[1], d[2] = min(c>>2&3, 2), c>>4, 2
	case c>>2&3 == 3:
		d[0], d[1], d[2] = c&3, 2, 2
	default:
		d[0], d[1], d[2] = c&3, c>>2&3, c>>4
	}
	return d
}

func quints(q uint8) [5]uint8 {
	c, last := q&31, q>>5&3
	switch {
	case q>>1&3 == 3 && last == 0 && q&1 == 1:
		return [5]uint8{4, 4, 4}
	case q>>1&3 == 3 && last == 0:
		return [5]uint8{4, 4, q >> 3 & 3}
	case q>>1&3 == 3:
		c, last = q&0b11001|(3-last)<<1, 4
	}
	if c&7 == 5 {
		return [5]uint8{c >> 3, 4, last}
	}
	return [5]uint8{c & 7, c >> 3, last}
}

// sequence is an integer sequence encoding: each value has some bits of its
// own, and may have a trit or a quint above them.
type sequence struct {
	*packing
	ownBits int
	// levels is each value, unquantized.
	levels [256]uint8
}

// length is the number of bits that count values take.
func (s *sequence) length(count int) int {
	return count*s.ownBits + (count*s.bits+len(s.pieces)-1)/len(s.pieces)
}

// read unpacks count values. It may write four more than that.
func (s *sequence) read(values []uint8, bits stream, count int) {
	bits = bits.first(s.length(count))
	own := uint(s.ownBits) & 63
	groupBits := s.length(len(s.pieces))
	for ; count > 0; count, values = count-len(s.pieces), values[len(s.pieces):] {
		group := bits.low
		var shared, filled uint8
		for i, piece := range s.pieces {
			values[i] = uint8(group & (1<<own - 1))
			group >>= own
			shared |= uint8(group) & (1<<(piece&7) - 1) << (filled & 7)
			group >>= piece & 7
			filled += piece
		}
		for i, digit := range s.digits[shared][:len(s.pieces)] {
			values[i] = s.levels[digit<<own|values[i]]
		}
		bits = bits.from(groupBits)
	}
}

// quantization is a row of the specification's unquantization tables.
type quantization struct {
	*packing
	ownBits int
	// pattern is the table's B, in which b to f are a value's bits 1 to 5. step is its C.
	pattern string
	step    int
}

// level scales a value up to a number of that many bits.
func (q quantization) level(value int, width uint) int {
	digit := value >> q.ownBits
	switch {
	case q.packing == noDigit:
		repeated, filled := 0, uint(0)
		for ; filled < width; filled += uint(q.ownBits) {
			repeated = repeated<<q.ownBits | value
		}
		return repeated >> (filled - width)
	case q.ownBits == 0:
		return (digit*(1<<width-1) + (q.base-1)/2) / (q.base - 1)
	}
	scattered := 0
	for _, letter := range q.pattern {
		scattered <<= 1
		if letter != '0' {
			scattered |= blocks.Field(uint64(value), uint(letter-'a'), 1)
		}
	}
	mirror := value & 1 * (1<<(width+1) - 1)
	return mirror&(1<<(width-1)) | (digit*q.step+scattered^mirror)>>2
}

func sequences(rows []quantization, level func(q quantization, value int) int) []sequence {
	list := make([]sequence, len(rows))
	for i, q := range rows {
		list[i] = sequence{packing: q.packing, ownBits: q.ownBits}
		for value := range q.base << q.ownBits {
			list[i].levels[value] = uint8(level(q, value))
		}
	}
	return list
}

// weightSequences go from 2 levels to 32. A weight runs from 0 to 64.
var weightSequences = sequences([]quantization{
	{noDigit, 1, "", 0}, {trit, 0, "", 0}, {noDigit, 2, "", 0}, {quint, 0, "", 0}, {trit, 1, "", 50}, {noDigit, 3, "", 0},
	{quint, 1, "", 28}, {trit, 2, "b000b0b", 23}, {noDigit, 4, "", 0},
	{quint, 2, "b0000b0", 13}, {trit, 3, "cb000cb", 11}, {noDigit, 5, "", 0},
}, func(q quantization, value int) int {
	weight := q.level(value, 6)
	if weight > 32 {
		weight++
	}
	return weight
})

// colourSequences go from 6 levels to 256.
var colourSequences = sequences([]quantization{
	{trit, 1, "", 204}, {noDigit, 3, "", 0},
	{quint, 1, "", 113}, {trit, 2, "b000b0bb0", 93}, {noDigit, 4, "", 0},
	{quint, 2, "b0000bb00", 54}, {trit, 3, "cb000cbcb", 44}, {noDigit, 5, "", 0},
	{quint, 3, "cb0000cbc", 26}, {trit, 4, "dcb000dcb", 22}, {noDigit, 6, "", 0},
	{quint, 4, "dcb0000dc", 13}, {trit, 5, "edcb000ed", 11}, {noDigit, 7, "", 0},
	{quint, 5, "edcb0000e", 6}, {trit, 6, "fedcb000f", 5}, {noDigit, 8, "", 0},
}, func(q quantization, value int) int { return q.level(value, 8) })

// finestColours is, for a number of pairs of values and of bits, the finest sequence that fits, or nil.
var finestColours = func() (table [maxColourCount/2 + 1][128]*sequence) {
	for pairs := range table {
		for i := range colourSequences {
			for room := colourSequences[i].length(2 * pairs); room < len(table[pairs]); room++ {
				table[pairs][room] = &colourSequences[i]
			}
		}
	}
	return table
}()

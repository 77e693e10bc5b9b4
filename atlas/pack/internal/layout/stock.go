package layout

import (
	"math"
	"math/bits"
)

// A stock is a list of pieces, largest first, indexed for the beam search.
// Piece i has the shapes 2i and 2i+1. Searches share it and do not change it.
type stock struct {
	pieces []piece
	area   int64
	shapes []shape
	facts  []facts // by piece

	// Of interchangeable pieces only the first that is left is on offer, so
	// that the search does not try them in each other's places.
	offered bitset
	// narrow[w] holds the shapes that are no wider than w.
	narrow []bitset
	// across and up hold the lengths that pieces in a row or a column add up to.
	across, up bitset
}

type facts struct {
	area   int64
	weight int64  // how much the piece is in the way when left until late; all add up to weightScale
	key    uint64 // the keys of a set of pieces add up to its hash
	twin   bool   // the next piece is interchangeable with this one
}

const weightScale = 1 << 24

func newStock(pieces []piece, room shape) *stock {
	n := len(pieces)
	s := &stock{
		pieces: pieces, area: totalArea(pieces),
		shapes: make([]shape, 2*n), facts: make([]facts, n), offered: newBitset(2 * n),
		across: newSums(room.w), up: newSums(room.h),
	}
	var weights float64
	for i, p := range pieces {
		outline := p.outline()
		copy(s.shapes[2*i:], outline[:])
		s.facts[i] = facts{area: p.area(), key: mix(uint64(i)), twin: i+1 < n && pieces[i+1].outline() == outline}
		if i == 0 || !s.facts[i-1].twin {
			s.offer(s.offered, i)
		}
		s.across.addEither(outline[0].w, outline[1].w)
		s.up.addEither(outline[0].h, outline[1].h)
		weights += weight(p)
	}
	for i, p := range pieces {
		s.facts[i].weight = int64(weight(p) / weights * weightScale)
	}
	s.indexWidths()
	return s
}

func weight(p piece) float64 {
	o := p.outline()[0]
	return math.Pow(float64(p.area()), P[0]) * math.Pow(float64(max(o.w, o.h))/float64(min(o.w, o.h)), P[1])
}

func (s *stock) indexWidths() {
	var widest int32
	for _, sh := range s.shapes {
		widest = max(widest, sh.w)
	}
	byWidth := make([][]int, widest+1)
	for i, sh := range s.shapes {
		byWidth[sh.w] = append(byWidth[sh.w], i)
	}
	s.narrow = make([]bitset, widest+1)
	s.narrow[0] = newBitset(len(s.shapes))
	for w := 1; w < len(s.narrow); w++ {
		s.narrow[w] = s.narrow[w-1]
		if len(byWidth[w]) > 0 {
			s.narrow[w] = append(bitset(nil), s.narrow[w]...)
		}
		for _, i := range byWidth[w] {
			s.narrow[w].set(i)
		}
	}
}

// within returns the shapes that are no wider than w.
func (s *stock) within(w int32) bitset { return s.narrow[min(int(w), len(s.narrow)-1)] }

func (s *stock) offer(offered bitset, piece int) {
	offered.set(2 * piece)
	if s.shapes[2*piece+1].w > 0 {
		offered.set(2*piece + 1)
	}
}

// take removes a piece from those on offer, and offers its twin.
func (s *stock) take(offered bitset, piece int) {
	offered[piece/32] &^= 3 << (2 * piece % 64)
	if s.facts[piece].twin {
		s.offer(offered, piece+1)
	}
}

// mix is the output function of SplitMix64: a fixed, well-spread hash.
func mix(x uint64) uint64 {
	x += 0x9e3779b97f4a7c15
	x = (x ^ x>>30) * 0xbf58476d1ce4e5b9
	x = (x ^ x>>27) * 0x94d049bb133111eb
	return x ^ x>>31
}

type bitset []uint64

func newBitset(n int) bitset { return make(bitset, (n+63)/64) }

func (b bitset) set(i int) { b[i/64] |= 1 << (i % 64) }

// first returns the least member, or -1.
func (b bitset) first() int {
	for i, word := range b {
		if word != 0 {
			return i*64 + bits.TrailingZeros64(word)
		}
	}
	return -1
}

// newSums returns the set {0}, with room for sums up to limit.
func newSums(limit int32) bitset {
	b := newBitset(int(limit) + 1)
	b.set(0)
	return b
}

// addEither adds to a set of sums each of its members plus x, and plus y.
func (b bitset) addEither(x, y int32) {
	for i := len(b) - 1; i >= 0; i-- {
		b[i] |= b.shifted(i, x) | b.shifted(i, y)
	}
}

// shifted returns word i of the set moved up by n.
func (b bitset) shifted(i int, n int32) (word uint64) {
	i -= int(n >> 6)
	if i >= 0 {
		word = b[i] << (n & 63)
	}
	if i > 0 {
		word |= b[i-1] >> 1 >> (63 - n&63)
	}
	return word
}

// floor returns the greatest member of a set of sums that is at most n.
func (b bitset) floor(n int32) int32 {
	for {
		if word := b[n>>6] << (63 - n&63); word != 0 {
			return n - int32(bits.LeadingZeros64(word))
		}
		n = n&^63 - 1
	}
}

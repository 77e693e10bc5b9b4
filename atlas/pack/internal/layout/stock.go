package layout

import (
	"iter"
	"math/bits"
	"slices"
)

// A stock is a list of pieces, urgent and large ones first, indexed for the beam search.
// Piece i has the shapes 2i and 2i+1. Searches share it and do not change it.
type stock struct {
	pieces []piece
	area   int64
	shapes []shape
	twin   []bool // by piece: the next one is interchangeable with it

	// Of interchangeable pieces only the first that is left is on offer, so
	// that the search does not try them in each other's places.
	offered bitset
	// narrow[w] holds the shapes that are no wider than w.
	narrow     []bitset
	across, up sums
}

func newStock(pieces []piece, room shape) *stock {
	n := len(pieces)
	s := &stock{
		pieces: pieces, area: totalArea(pieces),
		shapes: make([]shape, 2*n), twin: make([]bool, n), offered: newBitset(2 * n),
		across: sums{}.reset(room.w), up: sums{}.reset(room.h),
	}
	for i, p := range pieces {
		outline := p.outline()
		copy(s.shapes[2*i:], outline[:])
		s.twin[i] = i+1 < n && pieces[i+1].outline() == outline && pieces[i+1].urgent == p.urgent
		if i == 0 || !s.twin[i-1] {
			s.offer(s.offered, i)
		}
		s.across.add(outline[0].w, outline[1].w)
		s.up.add(outline[0].h, outline[1].h)
	}
	s.indexWidths()
	return s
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
			s.narrow[w] = slices.Clone(s.narrow[w])
		}
		for _, i := range byWidth[w] {
			s.narrow[w].set(i)
		}
	}
}

// within returns the shapes that are no wider than w.
func (s *stock) within(w int32) bitset { return s.narrow[min(int(max(w, 0)), len(s.narrow)-1)] }

func (s *stock) offer(offered bitset, piece int) {
	offered.set(2 * piece)
	if s.shapes[2*piece+1].w > 0 {
		offered.set(2*piece + 1)
	}
}

// take removes a piece from those on offer, and offers its twin.
func (s *stock) take(offered bitset, piece int) {
	offered[piece/32] &^= 3 << (2 * piece % 64)
	if s.twin[piece] {
		s.offer(offered, piece+1)
	}
}

// left yields the shapes of each piece on offer, and of the twins that wait behind it.
func (s *stock) left(offered bitset) iter.Seq2[shape, shape] {
	const firstShapes = 0x5555555555555555
	return func(yield func(shape, shape) bool) {
		for i, word := range offered {
			for word &= firstShapes; word != 0; word &= word - 1 {
				for p, more := (i*64+bits.TrailingZeros64(word))/2, true; more; p, more = p+1, s.twin[p] {
					if !yield(s.shapes[2*p], s.shapes[2*p+1]) {
						return
					}
				}
			}
		}
	}
}

// mayFit reports whether a box has the area for all pieces, and the sides for the largest.
func (s *stock) mayFit(box shape) bool {
	const largest = 64
	return box.area() >= s.area && !slices.ContainsFunc(s.pieces[:min(len(s.pieces), largest)], func(p piece) bool {
		return !p.shapes[0].fits(box) && !p.shapes[1].fits(box)
	})
}

package layout

import (
	"cmp"
	"iter"
	"math/bits"
	"slices"
)

// A pieceIndex is a list of pieces, urgent and bulky ones first, indexed for the beam search.
// Piece i has the shapes 2i and 2i+1. Searches share it and do not change it.
type pieceIndex struct {
	pieces     []piece
	area       int64
	shapes     []shape
	sameAsNext []bool // by piece: the next one is interchangeable with it

	// Of interchangeable pieces only the first that is left is on offer, so
	// that the search does not try them in each other's places.
	offered bitset

	widths, heights bySide
	across, up      sums
}

func newPieceIndex(pieces []piece, room shape) *pieceIndex {
	pieces = slices.Clone(pieces)
	slices.SortStableFunc(pieces, func(a, b piece) int {
		return cmp.Or(compareBool(b.urgent, a.urgent), cmp.Compare(b.bulk(), a.bulk()))
	})
	n := len(pieces)
	s := &pieceIndex{
		pieces: pieces, area: totalArea(pieces),
		shapes: make([]shape, 2*n), sameAsNext: make([]bool, n), offered: newBitset(2 * n),
		across: sums{}.reset(room.w), up: sums{}.reset(room.h),
	}
	for i, p := range pieces {
		outline := p.outline()
		copy(s.shapes[2*i:], outline[:])
		s.sameAsNext[i] = i+1 < n && pieces[i+1].outline() == outline && pieces[i+1].urgent == p.urgent
		if i == 0 || !s.sameAsNext[i-1] {
			s.offer(s.offered, i)
		}
		s.across.add(outline[0].w, outline[1].w)
		s.up.add(outline[0].h, outline[1].h)
	}
	s.widths = newBySide(s.shapes, func(sh shape) int32 { return sh.w })
	s.heights = newBySide(s.shapes, func(sh shape) int32 { return sh.h })
	return s
}

// bySide holds, for each length, the shapes of which one side is no longer.
type bySide []bitset

func newBySide(shapes []shape, side func(shape) int32) bySide {
	var longest int32
	for _, sh := range shapes {
		longest = max(longest, side(sh))
	}
	byLength := make([][]int, longest+1)
	for i, sh := range shapes {
		byLength[side(sh)] = append(byLength[side(sh)], i)
	}
	l := make(bySide, longest+1)
	l[0] = newBitset(len(shapes))
	for n := 1; n < len(l); n++ {
		if l[n] = l[n-1]; len(byLength[n]) > 0 {
			l[n] = slices.Clone(l[n])
		}
		for _, i := range byLength[n] {
			l[n].set(i)
		}
	}
	return l
}

func (l bySide) upTo(length int32) bitset { return l[min(int(max(length, 0)), len(l)-1)] }

func (s *pieceIndex) offer(offered bitset, piece int) {
	offered.set(2 * piece)
	if s.shapes[2*piece+1].w > 0 {
		offered.set(2*piece + 1)
	}
}

// take removes a piece from those on offer, and offers the next that is the same.
func (s *pieceIndex) take(offered bitset, piece int) {
	offered[piece/32] &^= 3 << (2 * piece % 64)
	if s.sameAsNext[piece] {
		s.offer(offered, piece+1)
	}
}

// left yields the shapes of each piece on offer, and of the same pieces after it.
func (s *pieceIndex) left(offered bitset) iter.Seq2[shape, shape] {
	const firstShapes = 0x5555555555555555
	return func(yield func(shape, shape) bool) {
		for i, word := range offered {
			for word &= firstShapes; word != 0; word &= word - 1 {
				for p, more := (i*64+bits.TrailingZeros64(word))/2, true; more; p, more = p+1, s.sameAsNext[p] {
					if !yield(s.shapes[2*p], s.shapes[2*p+1]) {
						return
					}
				}
			}
		}
	}
}

// mayFit reports whether a box has the area for all pieces, and the sides for the largest.
func (s *pieceIndex) mayFit(box shape) bool {
	const largest = 64
	return box.area() >= s.area && !slices.ContainsFunc(s.pieces[:min(len(s.pieces), largest)], func(p piece) bool {
		return !p.shapes[0].fits(box) && !p.shapes[1].fits(box)
	})
}

package layout

import "cmp"

// A shape is the size of a cell. The zero shape is one that is not allowed.
type shape struct{ w, h int32 }

func (s shape) area() int64 { return int64(s.w) * int64(s.h) }

func (s shape) transposed() shape { return shape{s.h, s.w} }

func (s shape) fits(box shape) bool { return s.w > 0 && s.w <= box.w && s.h <= box.h }

// A piece is an item as the search sees it.
type piece struct {
	item   int // index into the items
	rank   int // place among all pieces, largest first; the items' order does not matter to it
	group  string
	shapes [2]shape // upright and turned
	urgent bool     // it goes on the page before the others do
}

func byRank(a, b piece) int { return a.rank - b.rank }

// area returns the least area that the piece takes. Its shapes differ in area
// only where blocks are not square.
func (p piece) area() int64 {
	a, b := p.shapes[0].area(), p.shapes[1].area()
	if a == 0 || b == 0 {
		return a + b
	}
	return min(a, b)
}

// slender is the ratio of sides past which a piece's length matters more than its area.
const slender = 6

// bulk measures how hard a piece is to place late: its area, as if it were no thinner than slender allows.
func (p piece) bulk() int64 {
	sh := p.outline()[0]
	long := int64(max(sh.w, sh.h))
	return max(p.area(), long*long/slender)
}

// outline returns the piece's shapes, the wider first. Pieces of one outline
// are interchangeable.
func (p piece) outline() [2]shape {
	a, b := p.shapes[0], p.shapes[1]
	if cmp.Or(a.w-b.w, a.h-b.h) < 0 {
		return [2]shape{b, a}
	}
	return p.shapes
}

// compare puts large pieces first, and interchangeable ones side by side.
func (p piece) compare(q piece) int {
	a, b := p.outline(), q.outline()
	return cmp.Or(cmp.Compare(q.area(), p.area()), int(cmp.Or(b[0].w-a[0].w, b[0].h-a[0].h, b[1].w-a[1].w, b[1].h-a[1].h)))
}

func (p piece) transposed() piece {
	for i, s := range p.shapes {
		p.shapes[i] = s.transposed()
	}
	return p
}

func totalArea(pieces []piece) (sum int64) {
	for _, p := range pieces {
		sum += p.area()
	}
	return sum
}

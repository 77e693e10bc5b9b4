package layout

import (
	"image"
	"iter"
	"math"
	"slices"
)

// A view is one page's problem as given, or mirrored in the page's diagonal.
// The search does best on a narrow, tall box, so it mirrors a wide page.
type view struct {
	format   format
	index    *pieceIndex
	mirrored bool
	before   []int64 // by piece: the area of those before it
}

// newViews leaves out a mirror that would show the same problem.
func newViews(pieces []piece, f format) []*view {
	mirror := make([]piece, len(pieces))
	symmetric := slices.Equal(f.x.sides, f.y.sides) && f.x.block == f.y.block
	for i, p := range pieces {
		mirror[i] = p.transposed()
		symmetric = symmetric && mirror[i].outline() == p.outline()
	}
	if symmetric {
		return []*view{newView(pieces, f, false)}
	}
	return []*view{newView(pieces, f, false), newView(mirror, f.transposed(), true)}
}

func newView(pieces []piece, f format, mirrored bool) *view {
	v := &view{format: f, index: newPieceIndex(pieces, f.largestRoom()), mirrored: mirrored}
	var sum int64
	for _, p := range v.index.pieces {
		v.before = append(v.before, sum)
		sum += p.area()
	}
	return v
}

// box returns the room on the tallest page of a width that is smaller than the
// best so far, and saves a share of its waste. It fails if that cannot hold the pieces.
func (v *view) box(width int, best image.Point, saving float64) (box shape, ok bool) {
	allowed := area(best) - int64(saving*float64(max(area(best)-v.index.area, 0)))
	page := image.Pt(width, v.format.y.sideUpTo(int(allowed/int64(width))))
	if v.format.square {
		page.Y = width
	} else if !smaller(page, best) {
		page.Y = v.format.y.sideUpTo(page.Y - 1)
	}
	if page.Y == 0 || !smaller(page, best) {
		return shape{}, false
	}
	box = v.format.room(page)
	box = shape{box.w - v.index.across.slack(box.w), box.h - v.index.up.slack(box.h)}
	return box, v.index.mayFit(box)
}

// widths yields the widths that some row of pieces needs, from that of a square page down.
func (v *view) widths(best image.Point) iter.Seq[int] {
	x := v.format.x
	return func(yield func(int) bool) {
		for width := x.sideUpTo(root(area(best))); width > 0; width = x.sideUpTo(width - 1) {
			room := int32(x.room(width))
			needed := v.format.square || x.side(int(room-v.index.across.slack(room))) == width
			if needed && !yield(width) {
				return
			}
		}
	}
}

// randomWidth returns the width of a page that a random row of pieces fills
// exactly. It is at most a little wider than tall, and more often narrow.
func (v *view) randomWidth(r *random, best image.Point) int {
	x := v.format.x
	least, most := int(v.index.area/int64(v.format.largestRoom().h)), root(area(best))*11/10
	if v.format.square {
		least, most = root(v.index.area), best.X
	}
	span := int64(max(most-least, 0) + 1)
	target := least + int(min(r.below(span), r.below(span), r.below(span)))
	row := 0
	for last := 0; row == 0 || row < least || row+last/2 < target; row += last {
		last = int(v.randomShape(r).w)
	}
	return x.side(min(row, x.longest()))
}

// randomShape favours pieces by their area, since a page that does not suit the
// largest is lost whatever the small ones do. It may return the zero shape.
func (v *view) randomShape(r *random) shape {
	after, _ := slices.BinarySearch(v.before, 1+r.below(v.index.area))
	return v.index.shapes[2*(after-1)+int(r.below(2))]
}

func root(area int64) int { return int(math.Sqrt(float64(area))) }

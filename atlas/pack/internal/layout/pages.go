package layout

import (
	"context"
	"slices"

	"github.com/atlas/atlas/internal/parallel"
)

// paginate deals the pieces onto few pages, and then makes each page small.
func paginate(ctx context.Context, pieces []piece, f format, effort Effort) []plan {
	steps := effort.steps(len(pieces))
	hands := []hand{{pieces, shelve(pieces, f)}}
	if hands[0].plan == nil {
		d := dealer{search: search{ctx: ctx, steps: steps}, room: f.largestRoom()}
		hands = d.keepGroups(pieces, d.fewestPages(pieces))
	}
	return parallel.Map(hands, func(h hand) plan {
		return shrink(ctx, h, f, steps*int64(len(h.pieces))/int64(len(pieces)))
	})
}

// A hand is the pieces of one page, largest first, and a way to place them.
type hand struct {
	pieces []piece
	plan   plan
}

// A dealer fills pages of the largest size, one after another.
type dealer struct {
	search
	room shape
	zeal int // the breadth of all the trials for one page together
}

// fewestPages deals ever more carefully while that might save a page.
func (d *dealer) fewestPages(pieces []piece) []hand {
	d.zeal = 1
	best := d.deal(nil, pieces, len(pieces))
	for least := d.leastPages(pieces); len(best) > least && !d.over(); {
		d.zeal = min(2*d.zeal, lanes*maxBreadth)
		if hands := d.deal(nil, pieces, len(best)-1); hands != nil {
			best = hands
		}
	}
	return best
}

// leastPages is a lower bound: by area, and by the pieces that must cover the centre of a page.
func (d *dealer) leastPages(pieces []piece) int {
	central := func(sh shape) bool { return sh.w == 0 || 2*sh.w > d.room.w && 2*sh.h > d.room.h }
	count := 0
	for _, p := range pieces {
		if central(p.shapes[0]) && central(p.shapes[1]) {
			count++
		}
	}
	return max(count, int((totalArea(pieces)+d.room.area()-1)/d.room.area()))
}

// deal gives each page as many whole bundles as it takes, and fills it up with loose
// pieces. It returns nil as soon as what is left cannot fit on so many pages.
func (d *dealer) deal(bundles []bundle, loose []piece, pages int) (hands []hand) {
	loose = slices.Clone(loose)
	left := totalArea(loose) + totalArea(unbundle(bundles))
	for left > 0 {
		if left > int64(pages-len(hands))*d.room.area() || d.ctx.Err() != nil {
			return nil
		}
		var h hand
		h, bundles = d.fillWithBundles(bundles, d.selection(loose))
		hands = append(hands, h)
		loose, left = without(loose, h.pieces), left-totalArea(h.pieces)
	}
	return hands
}

// selection limits the choice for one page to a few pages' worth, so that the
// time grows in step with the pieces: the largest, and some of every size.
func (d *dealer) selection(pieces []piece) (chosen []piece) {
	const pagesWorth = 3
	stride := 1 + int(totalArea(pieces)/(pagesWorth*d.room.area()))
	var area int64
	for i, p := range pieces {
		if area < d.room.area() || i%stride == 0 {
			chosen, area = append(chosen, p), area+p.area()
		}
	}
	return chosen
}

// fill places as much as it can on one page.
func (d *dealer) fill(pieces []piece) hand {
	s := newStock(pieces, d.room)
	trials := make([]trial, min(d.zeal, lanes))
	for i := range trials {
		// A trial that must place everything can give up on hopeless layouts early.
		trials[i] = trial{stock: s, box: d.room, breadth: d.zeal / len(trials), partial: i%2 == 0 || !s.mayFit(d.room)}
	}
	var best outcome
	for _, o := range d.run(trials) {
		if o.plan != nil && o.placed > best.placed {
			best = o
		}
	}
	h := hand{plan: best.plan}
	for _, placed := range best.plan {
		placed.piece.urgent = false
		h.pieces = append(h.pieces, placed.piece)
	}
	slices.SortFunc(h.pieces, byRank)
	return h
}

// without removes from pieces, in place, those that are among others. Both are in order of rank.
func without(pieces, others []piece) []piece {
	return slices.DeleteFunc(pieces, func(p piece) bool {
		for len(others) > 0 && others[0].rank < p.rank {
			others = others[1:]
		}
		return len(others) > 0 && others[0].rank == p.rank
	})
}

package layout

import (
	"context"
	"slices"

	"github.com/atlas/atlas/internal/parallel"
)

// paginate puts the pieces on few pages, and then makes each page small.
func paginate(ctx context.Context, pieces []piece, f format, effort Effort) []plan {
	steps := effort.steps(len(pieces))
	filled := []filledPage{{pieces, inRows(pieces, f)}}
	if filled[0].plan == nil {
		pg := paginator{search: search{ctx: ctx, steps: steps}, room: f.largestRoom()}
		filled = pg.keepGroups(pieces, pg.fewestPages(pieces))
	}
	return parallel.Map(filled, func(page filledPage) plan {
		return shrink(ctx, page, f, steps*int64(len(page.pieces))/int64(len(pieces)))
	})
}

// A filledPage is the pieces of one page, largest first, and a way to place them.
type filledPage struct {
	pieces []piece
	plan   plan
}

// A paginator fills pages of the largest size, one after another.
type paginator struct {
	search
	room    shape
	breadth int // the breadth of all the trials for one page together
}

// fewestPages searches ever more broadly while that might save a page.
func (pg *paginator) fewestPages(pieces []piece) []filledPage {
	pg.breadth = 1
	best := pg.distribute(nil, pieces, len(pieces))
	for least := pg.leastPages(pieces); len(best) > least && !pg.over(); {
		pg.breadth = min(2*pg.breadth, parallelTrials*maxBreadth)
		if filled := pg.distribute(nil, pieces, len(best)-1); filled != nil {
			best = filled
		}
	}
	return best
}

// leastPages is a lower bound: by area, and by the pieces that must cover the centre of a page.
func (pg *paginator) leastPages(pieces []piece) int {
	central := func(sh shape) bool { return sh.w == 0 || 2*sh.w > pg.room.w && 2*sh.h > pg.room.h }
	count := 0
	for _, p := range pieces {
		if central(p.shapes[0]) && central(p.shapes[1]) {
			count++
		}
	}
	return max(count, int((totalArea(pieces)+pg.room.area()-1)/pg.room.area()))
}

// distribute gives each page as many whole bundles as it takes, and fills it up with loose
// pieces. It returns nil as soon as what is left cannot fit on so many pages.
func (pg *paginator) distribute(bundles []bundle, loose []piece, pages int) (filled []filledPage) {
	loose = slices.Clone(loose)
	left := totalArea(loose) + totalArea(unbundle(bundles))
	for left > 0 {
		if left > int64(pages-len(filled))*pg.room.area() || pg.ctx.Err() != nil {
			return nil
		}
		var page filledPage
		page, bundles = pg.fillWithBundles(bundles, pg.selection(loose))
		filled = append(filled, page)
		loose, left = without(loose, page.pieces), left-totalArea(page.pieces)
	}
	return filled
}

// selection limits the choice for one page to a few pages' base, so that the
// time grows in step with the pieces: the largest, and some of every size.
func (pg *paginator) selection(pieces []piece) (chosen []piece) {
	const pagesWorth = 3
	stride := 1 + int(totalArea(pieces)/(pagesWorth*pg.room.area()))
	var area int64
	for i, p := range pieces {
		if area < pg.room.area() || i%stride == 0 {
			chosen, area = append(chosen, p), area+p.area()
		}
	}
	return chosen
}

// fill places as much as it can on one page.
func (pg *paginator) fill(pieces []piece) filledPage {
	s := newPieceIndex(pieces, pg.room)
	trials := make([]trial, min(pg.breadth, parallelTrials))
	for i := range trials {
		// A trial that must place everything can give up on hopeless layouts early.
		trials[i] = trial{index: s, box: pg.room, breadth: pg.breadth / len(trials), partial: i%2 == 0 || !s.mayFit(pg.room)}
	}
	var best outcome
	for _, o := range pg.run(trials) {
		if o.plan != nil && o.placed > best.placed {
			best = o
		}
	}
	page := filledPage{plan: best.plan}
	for _, placed := range best.plan {
		placed.piece.urgent = false
		page.pieces = append(page.pieces, placed.piece)
	}
	slices.SortFunc(page.pieces, byRank)
	return page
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

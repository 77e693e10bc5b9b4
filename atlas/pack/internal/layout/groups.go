package layout

import (
	"cmp"
	"slices"
)

// A bundle is pieces, in order of rank, that go on one page together.
type bundle struct {
	pieces []piece
	area   int64
}

func newBundle(pieces []piece) bundle { return bundle{pieces, totalArea(pieces)} }

// keepGroups distributes the pieces again, onto no more pages, with as many groups whole as it
// can. While that takes a page more, it gives up more of the smallest groups,
// whose pieces then fill the gaps between the others.
func (pg *paginator) keepGroups(pieces []piece, mixed []filledPage) []filledPage {
	split := countSplits(mixed)
	if split == 0 {
		return mixed
	}
	groups := findGroups(pieces)
	pg.breadth = min(pg.breadth, parallelTrials)
	if len(pieces) <= fewPieces {
		pg.breadth = 8 * parallelTrials
	}
	for kept := len(groups); kept > len(groups)/32; kept -= max(min(len(groups)-kept, kept/2), len(groups)/32, 1) {
		bundles, loose := pg.bundle(pieces, groups[:kept])
		if filled := pg.distribute(bundles, loose, len(mixed)); filled != nil && countSplits(filled) < split {
			return filled
		}
	}
	return mixed
}

// fewPieces get a broader search: it is cheap, and they need it, since each is a large part of a page.
const fewPieces = 400

// countSplits counts, for each group, the pages that it is on after the first.
func countSplits(filled []filledPage) (splits int) {
	lastPage := map[string]int{}
	for page, h := range filled {
		for _, p := range h.pieces {
			if last, seen := lastPage[p.group]; seen && last != page && p.group != "" {
				splits++
			}
			lastPage[p.group] = page
		}
	}
	return splits
}

// findGroups returns the groups of more than one piece, largest first.
func findGroups(pieces []piece) (groups []bundle) {
	members := map[string][]piece{}
	for _, p := range pieces {
		members[p.group] = append(members[p.group], p)
	}
	for name, group := range members {
		if name != "" && len(group) > 1 {
			groups = append(groups, newBundle(group))
		}
	}
	slices.SortFunc(groups, largestFirst)
	return groups
}

func largestFirst(a, b bundle) int {
	return cmp.Or(cmp.Compare(b.area, a.area), byRank(a.pieces[0], b.pieces[0]))
}

// bundle divides the pieces so that some groups stay whole. A bulky
// piece is a bundle of one, since it would find no gap as a loose piece.
func (pg *paginator) bundle(pieces []piece, groups []bundle) (bundles []bundle, loose []piece) {
	bundles = slices.Clone(groups)
	for _, p := range without(slices.Clone(pieces), unbundle(groups)) {
		if pg.bulky(p) {
			bundles = append(bundles, newBundle([]piece{p}))
		} else {
			loose = append(loose, p)
		}
	}
	slices.SortFunc(bundles, largestFirst)
	return bundles, loose
}

func (pg *paginator) bulky(p piece) bool { return p.area() > pg.room.area()/10 }

func unbundle(bundles []bundle) (pieces []piece) {
	for _, b := range bundles {
		pieces = append(pieces, b.pieces...)
	}
	slices.SortFunc(pieces, byRank)
	return pieces
}

// fillWithBundles fills one page, and returns the bundles that are left. It
// picks bundles by their area, and after each failure a little less of it. The
// first is always picked, and is split only if it overflows a page by itself.
func (pg *paginator) fillWithBundles(bundles []bundle, loose []piece) (filledPage, []bundle) {
	capacity, bulkiest := pg.room.area(), pg.room.area()
	for decrease := max(capacity/256, 1); ; decrease *= 2 {
		picked, rest := pick(bundles, capacity, bulkiest)
		wanted := unbundle(picked)
		for i := range wanted {
			wanted[i].urgent = true
		}
		h := pg.fill(slices.Concat(wanted, loose))
		area := totalArea(wanted)
		switch missing := without(wanted, h.pieces); {
		case len(missing) == 0:
			return h, rest
		case len(picked) == 1:
			return h, slices.Insert(rest, 0, newBundle(missing))
		case pg.bulky(missing[0]) && missing[0].area() <= bulkiest: // a matter of shape, not of area
			bulkiest = missing[0].area() - 1
		default:
			capacity = min(capacity, area)
		}
		capacity -= decrease
	}
}

// pick takes each bundle that still fits the capacity, and has no piece larger than bulkiest.
func pick(bundles []bundle, capacity, bulkiest int64) (picked, rest []bundle) {
	for i, b := range bundles {
		if i == 0 || b.area <= capacity && b.pieces[0].area() <= bulkiest {
			picked, capacity = append(picked, b), capacity-b.area
		} else {
			rest = append(rest, b)
		}
	}
	return picked, rest
}

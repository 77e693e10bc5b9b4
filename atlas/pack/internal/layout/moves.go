package layout

import "math/bits"

const (
	largestTried = 12 // shapes at one site
	snugTried    = 6  // further ones that nearly fill its width,
	exactTried   = 3  // that fill it exactly,
	levelTried   = 3  // and that come level with a wall
	lastPieces   = 8  // from here on, each node works out its own sums
)

// A site is where a node can take its next piece: a valley of its skyline,
// after giving up none or some of the valleys that would come first.
type site struct {
	node   *node
	sky    skyline
	valley int
	waste  int64
}

// A move puts a shape at one end of a site's valley.
type move struct {
	score   int64
	site    int32
	shape   int32
	atRight bool
}

// expand shows the shortlist the moves of one node.
func (b *beam) expand(n *node) {
	b.updateSums(n)
	bestReward := b.weights.rewards[n.offered.first()]
	at := site{node: n, sky: n.sky, waste: n.waste}
	for {
		if at.valley = at.sky.valley(b.box.h); at.valley < 0 {
			return
		}
		b.steps += int64(10 + 2*len(at.sky))
		if at.sky[at.valley].w >= n.narrowest {
			unreachable, roughness := b.survey(at.sky)
			if at.waste+unreachable > b.spare {
				return
			}
			b.sites = append(b.sites, at)
			b.propose(&at, wasteCost*(at.waste+unreachable)+roughness-n.rewarded)
		}

		filler := at.sky.filler(at.valley, b.box.h)
		at.waste += filler.area()
		if at.waste > b.spare || wasteCost*at.waste-n.rewarded-bestReward > b.shortlist.cutoff {
			return
		}
		start := len(b.siteLedges)
		b.siteLedges = at.sky.appendRaised(b.siteLedges, at.valley, filler, false)
		at.sky = b.siteLedges[start:]
	}
}

// updateSums notes what lengths a node can still fill. Until the last few
// pieces, the sums of all pieces are nearly as tight a bound, and free.
func (b *beam) updateSums(n *node) {
	for !n.offered.meets(b.index.widths.upTo(n.narrowest)) {
		n.narrowest++
	}
	if b.left > lastPieces {
		b.across, b.up = b.index.across, b.index.up
		return
	}
	b.across, b.up = b.lastSums[0].reset(b.box.w), b.lastSums[1].reset(b.box.h-n.sky.floor())
	b.lastSums = [2]sums{b.across, b.up}
	for one, other := range b.index.left(n.offered) {
		b.across.add(one.w, other.w)
		b.up.add(one.h, other.h)
	}
	b.steps += int64(b.left * (len(b.across) + len(b.up) + 2) / 2)
}

// survey returns the area above a skyline that no column of pieces can reach, and the cost of its steps.
func (b *beam) survey(sky skyline) (unreachable, roughness int64) {
	previous := sky[0].y
	for _, l := range sky {
		unreachable += int64(b.up.slack(b.box.h-l.y)) * int64(l.w)
		roughness += b.weights.step(l.y - previous)
		previous = l.y
	}
	return unreachable, roughness
}

// propose scores the largest shapes that fit the newest site, and then a few
// smaller ones that suit it: by nearly or exactly filling its width, or by
// coming level with a wall.
func (b *beam) propose(at *site, base int64) {
	g := b.newGap(at, base)
	rest := b.proposeLargest(&g, 0, largestTried, shape{1, 1}, g.shape)
	if rest == len(b.index.shapes) {
		return
	}
	afterSnug := b.proposeLargest(&g, rest, snugTried, shape{g.w - b.weights.snug + 1, 1}, g.shape)
	b.proposeLargest(&g, afterSnug, exactTried, shape{g.w, 1}, g.shape)
	for _, w := range [2]wall{g.left, g.right} {
		if w.cost > 0 {
			b.proposeLargest(&g, rest, levelTried, shape{1, w.height}, shape{g.w, w.height})
		}
	}
}

// proposeLargest scores up to n shapes whose sides lie between those of least
// and most. It starts at the shape from, and returns where it stopped.
func (b *beam) proposeLargest(g *gap, from, n int, least, most shape) int {
	s := b.index
	tooNarrow, narrow := s.widths.upTo(least.w-1), s.widths.upTo(most.w)
	tooLow, low := s.heights.upTo(least.h-1), s.heights.upTo(most.h)
	b.steps += int64(2 + len(narrow)/8)
	for w, skip := from/64, uint(from%64); w < len(narrow); w, skip = w+1, 0 {
		word := g.offered[w] & narrow[w] & low[w] &^ (tooNarrow[w] | tooLow[w]) >> skip << skip
		for ; word != 0; word &= word - 1 {
			i := w*64 + bits.TrailingZeros64(word)
			if n--; n < 0 {
				return i
			}
			b.steps++
			sh, score := s.shapes[i], g.base-b.weights.rewards[i]
			if score+b.leastCost(g, sh) >= b.shortlist.cutoff {
				continue
			}
			if cost, atRight := b.cost(g, sh); score+cost < b.shortlist.cutoff {
				b.steps += 3
				b.shortlist.add(move{score + cost, int32(len(b.sites) - 1), int32(i), atRight})
			}
		}
	}
	return len(s.shapes)
}

// A gap is the room above a valley.
type gap struct {
	shape
	left, right wall
	slack       int32 // of its height
	narrowest   int32
	offered     bitset
	base        int64 // the score before a shape goes in
}

// A wall is one side of a valley.
type wall struct {
	height int32
	cost   int64 // of the step up to it, or 0 at the side of the box
}

func (b *beam) newGap(at *site, base int64) gap {
	floor := at.sky[at.valley]
	left, right := at.sky.walls(at.valley, b.box.h)
	g := gap{shape: shape{floor.w, b.box.h - floor.y}, narrowest: at.node.narrowest, offered: at.node.offered, base: base}
	g.left.height, g.right.height, g.slack = left-floor.y, right-floor.y, b.up.slack(g.h)
	if at.valley > 0 {
		g.left.cost = b.weights.step(g.left.height)
	}
	if at.valley+1 < len(at.sky) {
		g.right.cost = b.weights.step(g.right.height)
	}
	return g
}

// wallChange returns how the cost of the step up to a wall changes with a shape against it.
func (ws *weights) wallChange(w wall, height int32) int64 {
	if w.cost == 0 {
		return 0
	}
	return ws.step(w.height-height) - w.cost
}

// leastCost is a quick lower bound on cost, which most shapes cannot get past.
func (b *beam) leastCost(g *gap, sh shape) int64 {
	cost := -wasteCost * int64(g.slack) * int64(sh.w)
	if sh.w == g.w {
		return cost - g.left.cost - g.right.cost
	}
	return cost + b.weights.step(sh.h) - max(g.left.cost, g.right.cost)
}

// cost returns what a shape adds to the score, at the better end of a gap.
func (b *beam) cost(g *gap, sh shape) (cost int64, atRight bool) {
	t := &b.weights
	cost = wasteCost * int64(b.up.slack(g.h-sh.h)-g.slack) * int64(sh.w)
	left, right := t.wallChange(g.left, sh.h), t.wallChange(g.right, sh.h)
	rest := g.w - sh.w
	if rest == 0 {
		return cost + left + right, false
	}
	empty := rest
	if rest >= g.narrowest {
		empty = b.across.slack(rest)
		cost += t.gap(rest)
	}
	left += wasteCost * int64(empty) * int64(min(sh.h, g.right.height))
	right += wasteCost * int64(empty) * int64(min(sh.h, g.left.height))
	return cost + t.step(sh.h) + min(left, right), right < left || right == left && g.right.height > g.left.height
}

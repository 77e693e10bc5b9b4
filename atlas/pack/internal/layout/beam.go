package layout

import (
	"image"
	"math"
	"math/bits"
	"slices"
)

var P = [24]float64{0: 1, 3: 1, 4: 0.5, 5: 0.15, 6: 12, 7: 2, 8: 0.2, 9: 1, 10: 48, 11: 1}

// A trial is one attempt to fill a box.
type trial struct {
	stock   *stock
	box     shape
	breadth int    // how many partial layouts are followed at once
	seed    uint64 // varies the pieces' prices
	partial bool   // place as much as fits, rather than give up
}

// An outcome is how far a trial came.
type outcome struct {
	plan   plan // nil if the trial gave up
	placed int64
	steps  int64
}

// A node is a partial layout.
type node struct {
	sky     skyline
	offered bitset
	waste   int64
	placed  int64
	earned  int64
	hash    uint64
	last    int32 // index into the trail
}

// A site is a node's skyline after giving up none or some of its valleys.
type site struct {
	node   int32
	valley int32
	sky    skyline
	waste  int64
}

// A move puts a shape into a site's valley.
type move struct {
	score   int64
	site    int32
	shape   int32
	atRight bool
}

type footstep struct {
	previous, shape, x, y int32
}

// A beam holds the memory of a search, for use by one trial after another.
type beam struct {
	trial
	spare      int64
	prices     []int64
	stepSlope  int64
	stepCost   int64
	across, up bitset
	sums       [2]bitset

	nodes, next [1]generation
	sites       []site
	siteLedges  skyline
	moves       []move
	cutoff      int64
	keep        int
	trail       []footstep
	seen        []seenSlot
	stamp       uint32
	steps       int64
	left        int
}

type seenSlot struct {
	hash  uint64
	stamp uint32
}

type generation struct {
	nodes  []node
	ledges skyline
	words  bitset
}

func (g *generation) reset() { g.nodes, g.ledges, g.words = g.nodes[:0], g.ledges[:0], g.words[:0] }

func (b *beam) run(t trial) outcome {
	b.start(t)
	cur, next := &b.nodes[0], &b.next[0]
	cur.reset()
	cur.nodes = append(cur.nodes, node{sky: skyline{{w: t.box.w}}, offered: t.stock.offered, last: -1})
	best := cur.nodes[0]
	for b.left = len(t.stock.pieces); b.left > 0 && len(cur.nodes) > 0; b.left-- {
		b.sites, b.siteLedges, b.moves, b.cutoff = b.sites[:0], b.siteLedges[:0], b.moves[:0], math.MaxInt64
		for i := range cur.nodes {
			b.expand(int32(i), &cur.nodes[i])
		}
		b.advance(cur, next)
		cur, next = next, cur
		for i := range cur.nodes {
			if n := &cur.nodes[i]; n.placed > best.placed || n.placed == t.stock.area && n.sky.peak() < best.sky.peak() {
				best = *n
			}
		}
	}
	out := outcome{placed: best.placed, steps: b.steps}
	if t.partial || best.placed == t.stock.area {
		out.plan = b.plan(best.last)
	}
	return out
}

func (s skyline) peak() (y int32) {
	for _, l := range s {
		y = max(y, l.y)
	}
	return y
}

func (b *beam) start(t trial) {
	s := t.stock
	b.trial, b.trail, b.steps = t, b.trail[:0], 0
	b.spare = t.box.area() - s.area
	scale := float64(min(max(b.spare, s.area/200), s.area/25))
	if t.partial {
		b.spare = math.MaxInt64
		scale = float64(s.area / 50)
	}
	n := float64(len(s.pieces))
	r := func(k uint64) float64 { return float64(mix(t.seed*977+k)>>40)/(1<<23) - 1 }
	b.prices = b.prices[:0]
	k := scale * P[3] * math.Exp(r(1)*P[12]) / weightScale * 16
	for i, f := range s.facts {
		b.prices = append(b.prices, int64(float64(f.weight)*k*(1+P[8]*r(uint64(i+5)))))
	}
	b.stepCost = int64(16 * scale / n * P[4] * math.Exp(r(2)*P[13]))
	b.stepSlope = int64(16 * math.Sqrt(float64(s.area)/n) * P[5])
	b.keep = int(float64(t.breadth)*P[7]) + 2
	if size := 1 << bits.Len(uint(4*b.keep)); len(b.seen) < size {
		b.seen = make([]seenSlot, size)
	}
}

func (b *beam) step(d int32) int64 {
	return min(int64(max(d, -d))*b.stepSlope, b.stepCost)
}

func (b *beam) measure(n *node) {
	s := b.stock
	b.across, b.up = s.across, s.up
	if b.left > int(P[6]) {
		return
	}
	across := append(b.sums[0][:0], s.across[:b.box.w/64+1]...)
	clear(across)
	across[0] = 1
	up := append(b.sums[1][:0], s.up[:b.box.h/64+1]...)
	clear(up)
	up[0] = 1
	b.sums = [2]bitset{across, up}
	low := b.box.h
	for _, l := range n.sky {
		low = min(low, l.y)
	}
	up = up[:(b.box.h-low)/64+1]
	for wi, word := range n.offered {
		for word &= 0x5555555555555555; word != 0; word &= word - 1 {
			for p := (wi*64 + bits.TrailingZeros64(word)) / 2; ; p++ {
				x, y := s.shapes[2*p], s.shapes[2*p+1]
				across.addEither(x.w, y.w)
				up.addEither(x.h, y.h)
				b.steps += int64(len(across)+len(up)) / 2
				if !s.facts[p].twin {
					break
				}
			}
		}
	}
	b.across, b.up = across, up
}

func (b *beam) expand(index int32, n *node) {
	b.measure(n)
	top := b.box.h
	sky, waste := n.sky, n.waste
	for waste <= b.spare {
		v := sky.valley(top)
		if v < 0 {
			return
		}
		b.steps += int64(10 + 2*len(sky))
		var lost, rough int64
		for i, l := range sky {
			lost += int64(top-l.y-b.up.floor(top-l.y)) * int64(l.w)
			if i > 0 {
				rough += b.step(l.y - sky[i-1].y)
			}
		}
		if waste+lost > b.spare {
			return
		}
		b.sites = append(b.sites, site{node: index, valley: int32(v), sky: sky, waste: waste})
		b.propose(n, sky, v, 16*(waste+lost)+rough-n.earned)

		left, right := sky.walls(v, top)
		fill := shape{sky[v].w, min(left, right) - sky[v].y}
		waste += fill.area()
		if 16*waste-n.earned-b.prices[max(n.offered.first(), 0)/2] > b.cutoff {
			return
		}
		start := len(b.siteLedges)
		b.siteLedges = sky.appendRaised(b.siteLedges, v, fill, false)
		sky = b.siteLedges[start:]
	}
}

func (b *beam) propose(n *node, sky skyline, v int, base int64) {
	s, top := b.stock, b.box.h
	gap, y := sky[v].w, sky[v].y
	left, right := sky.walls(v, top)
	left, right = left-y, right-y
	var leftOn, rightOn int64
	if v > 0 {
		leftOn = 1
	}
	if v+1 < len(sky) {
		rightOn = 1
	}
	leftStep, rightStep := leftOn*b.step(left), rightOn*b.step(right)
	room := top - y
	slack := room - b.up.floor(room)
	site := int32(len(b.sites) - 1)
	fitting, narrower := s.within(gap), s.within(gap-1)
	quota := int(P[10])
	for wi, word := range n.offered {
		word &= fitting[wi]
		if quota <= 0 {
			word &^= narrower[wi]
			if quota < -8 {
				break
			}
		}
		for ; word != 0; word &= word - 1 {
			i := wi*64 + bits.TrailingZeros64(word)
			sh := s.shapes[i]
			b.steps++
			if sh.h > room {
				continue
			}
			quota--
			above := room - sh.h
			score := base - b.prices[i/2] + 16*int64(above-b.up.floor(above)-slack)*int64(sh.w)
			l := leftOn*b.step(left-sh.h) - leftStep
			r := rightOn*b.step(right-sh.h) - rightStep
			atRight := false
			if rest := gap - sh.w; rest == 0 {
				score += l + r
			} else {
				lost := 16 * int64(rest-b.across.floor(rest))
				l += lost * int64(min(sh.h, right))
				r += lost * int64(min(sh.h, left))
				atRight = r < l || r == l && right > left
				score += b.step(sh.h) + min(l, r)
			}
			if score < b.cutoff {
				b.push(move{score, site, int32(i), atRight})
			}
		}
	}
}

func (b *beam) push(m move) {
	b.moves = append(b.moves, m)
	if len(b.moves) >= 2*b.keep {
		b.trim()
	}
}

func (b *beam) trim() {
	b.steps += int64(4 * len(b.moves))
	if len(b.moves) <= b.keep {
		return
	}
	m := b.moves
	k := b.keep - 1
	for lo, hi := 0, len(m)-1; lo < hi; {
		pivot := m[k].score
		i, j := lo, hi
		for i <= j {
			for m[i].score < pivot {
				i++
			}
			for pivot < m[j].score {
				j--
			}
			if i <= j {
				m[i], m[j] = m[j], m[i]
				i, j = i+1, j-1
			}
		}
		if j < k {
			lo = i
		}
		if k < i {
			hi = j
		}
	}
	b.moves, b.cutoff = m[:b.keep], m[k].score
}

func (b *beam) advance(cur, next *generation) {
	s := b.stock
	b.trim()
	slices.SortFunc(b.moves, func(x, y move) int {
		if x.score != y.score {
			return int(x.score - y.score)
		}
		if x.site != y.site {
			return int(x.site - y.site)
		}
		return int(x.shape - y.shape)
	})
	next.reset()
	b.stamp++
	for _, m := range b.moves {
		if len(next.nodes) == b.breadth {
			break
		}
		st := &b.sites[m.site]
		parent := &cur.nodes[st.node]
		p, sh, v := int(m.shape/2), s.shapes[m.shape], int(st.valley)
		n := node{
			waste: st.waste + sh.area() - s.facts[p].area, placed: parent.placed + s.facts[p].area,
			earned: parent.earned + b.prices[p], hash: parent.hash + s.facts[p].key,
		}
		b.steps += int64(20 + len(st.sky) + len(parent.offered)/4)
		l0, w0 := len(next.ledges), len(next.words)
		next.ledges = st.sky.appendRaised(next.ledges, v, sh, m.atRight)
		n.sky = next.ledges[l0:]
		h := n.hash
		switch P[9] {
		case 1:
			for _, l := range n.sky {
				h += mix(uint64(l.w)<<32 | uint64(l.y))
			}
		case 2:
			h += mix(uint64(m.score))
		}
		if b.repeats(h) {
			next.ledges = next.ledges[:l0]
			continue
		}
		next.words = append(next.words, parent.offered...)
		n.offered = next.words[w0:]
		s.take(n.offered, p)
		if first := n.offered.first(); first >= 0 && !b.partial && !n.sky.admits(s.shapes[first], b.box.h) && !n.sky.admits(s.shapes[first+1], b.box.h) {
			next.ledges, next.words = next.ledges[:l0], next.words[:w0]
			continue
		}
		x := st.sky.x(v)
		if m.atRight {
			x += st.sky[v].w - sh.w
		}
		n.last = int32(len(b.trail))
		b.trail = append(b.trail, footstep{parent.last, m.shape, x, st.sky[v].y})
		next.nodes = append(next.nodes, n)
	}
}

func (b *beam) repeats(hash uint64) bool {
	mask := uint64(len(b.seen) - 1)
	for i := hash & mask; ; i = (i + 1) & mask {
		slot := &b.seen[i]
		if slot.stamp != b.stamp {
			*slot = seenSlot{hash, b.stamp}
			return false
		}
		if slot.hash == hash {
			return true
		}
	}
}

func (b *beam) plan(last int32) plan {
	p := plan{}
	for ; last >= 0; last = b.trail[last].previous {
		f := b.trail[last]
		piece, sh := b.stock.pieces[f.shape/2], b.stock.shapes[f.shape]
		p = append(p, spot{item: piece.item, cell: image.Rect(int(f.x), int(f.y), int(f.x+sh.w), int(f.y+sh.h)), turned: sh != piece.shapes[0]})
	}
	return p
}

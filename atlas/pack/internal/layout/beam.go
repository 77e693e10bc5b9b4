package layout

import (
	"context"
	"image"
	"math"
	"math/bits"
)

// A trial is one attempt to fill a box.
type trial struct {
	index   *pieceIndex
	box     shape
	breadth int  // how many partial layouts are followed at once
	partial bool // place as much as fits, rather than give up
}

// An outcome is how far a trial came.
type outcome struct {
	plan   plan  // nil if the trial gave up
	placed int64 // area
	steps  int64
}

// A beam runs trials. It grows many partial layouts side by side, a piece at a
// time, and lets only the best go on. Its memory serves one trial after another.
type beam struct {
	trial
	weights weights
	spare   int64 // the most that a layout may waste
	left    int   // pieces that each node has still to place
	steps   int64

	now, next generation
	history   []placement

	// What is known about the moves from now to next.
	shortlist  shortlist
	sites      []site
	siteLedges skyline
	across, up sums // of the pieces that the current node has left
	lastSums   [2]sums
}

// A node is a partial layout.
type node struct {
	sky       skyline
	offered   bitset
	placed    int64 // area
	waste     int64
	rewarded  int64 // the rewards of its pieces
	narrowest int32 // no shape on offer is narrower
	last      int32 // index into the history
}

// A generation is nodes with equally many pieces, and the memory that they point into.
type generation struct {
	nodes  []node
	ledges skyline
	words  bitset
}

func (g *generation) reset() { g.nodes, g.ledges, g.words = g.nodes[:0], g.ledges[:0], g.words[:0] }

// A placement records one piece of a node, and leads back to the earlier ones.
type placement struct{ previous, shape, x, y int32 }

func (b *beam) run(ctx context.Context, t trial, r random) outcome {
	b.start(t, r)
	best := b.now.nodes[0]
	for ; b.left > 0 && len(b.now.nodes) > 0 && ctx.Err() == nil; b.left-- {
		width := b.width()
		b.shortlist.reset(width + width/2 + 1) // some moves will prove hopeless
		b.sites, b.siteLedges = b.sites[:0], b.siteLedges[:0]
		for i := range b.now.nodes {
			b.expand(&b.now.nodes[i])
		}
		b.advance(width)
		for _, n := range b.now.nodes {
			if n.placed > best.placed || n.placed == t.index.area && n.sky.peak() < best.sky.peak() {
				best = n
			}
		}
	}
	out := outcome{placed: best.placed, steps: b.steps}
	if t.partial || best.placed == t.index.area {
		out.plan = b.retrace(best.last)
	}
	return out
}

func (b *beam) start(t trial, r random) {
	b.trial, b.history = t, b.history[:0]
	b.left, b.steps = len(t.index.pieces), int64(2*len(t.index.pieces))
	b.spare = t.box.area() - t.index.area
	if t.partial {
		b.spare = math.MaxInt64
	}
	b.weights.randomize(t.index, b.spare, r)
	b.now.reset()
	b.now.nodes = append(b.now.nodes, node{sky: skyline{{w: t.box.w}}, offered: t.index.offered, last: -1})
}

// width is how many nodes go on. It grows towards the end, when few pieces are
// left to choose from and most layouts fail.
func (b *beam) width() int {
	return b.breadth + 3*b.breadth*len(b.index.pieces)/(10*(b.left+10))
}

// trialSteps estimates the steps of a trial for each unit of its breadth.
func trialSteps(pieces int) int64 { return int64(pieces * (75 + 19*bits.Len(uint(pieces/10+1)))) }

// advance makes the best moves, and so the next generation.
func (b *beam) advance(width int) {
	b.next.reset()
	for _, m := range b.shortlist.moves {
		if len(b.next.nodes) == width {
			break
		}
		at := &b.sites[m.site]
		if n := b.child(at, m); b.partial || b.admitsLargest(&n) {
			x := at.sky.x(at.valley)
			if m.atRight {
				x += at.sky[at.valley].w - b.index.shapes[m.shape].w
			}
			b.history = append(b.history, placement{at.node.last, m.shape, x, at.sky[at.valley].y})
			b.next.nodes = append(b.next.nodes, n)
		}
	}
	b.now, b.next = b.next, b.now
}

func (b *beam) child(at *site, m move) node {
	parent, piece, sh := at.node, int(m.shape/2), b.index.shapes[m.shape]
	b.steps += int64(20 + len(at.sky) + len(parent.offered)/4)
	ledges, words := len(b.next.ledges), len(b.next.words)
	b.next.ledges = at.sky.appendRaised(b.next.ledges, at.valley, sh, m.atRight)
	b.next.words = append(b.next.words, parent.offered...)
	b.index.take(b.next.words[words:], piece)
	area := b.index.pieces[piece].area()
	return node{
		sky:       b.next.ledges[ledges:],
		offered:   b.next.words[words:],
		placed:    parent.placed + area,
		waste:     at.waste + sh.area() - area,
		rewarded:  parent.rewarded + b.weights.rewards[m.shape],
		narrowest: parent.narrowest,
		last:      int32(len(b.history)),
	}
}

// admitsLargest reports whether the bulkiest piece that is left still has a place.
func (b *beam) admitsLargest(n *node) bool {
	i := n.offered.first()
	return i < 0 || n.sky.admits(b.index.shapes[i], b.box.h) || n.sky.admits(b.index.shapes[i+1], b.box.h)
}

func (b *beam) retrace(last int32) plan {
	p := make(plan, 0, len(b.index.pieces)-b.left)
	for ; last >= 0; last = b.history[last].previous {
		f := b.history[last]
		p = append(p, spot{b.index.pieces[f.shape/2], image.Pt(int(f.x), int(f.y)), b.index.shapes[f.shape]})
	}
	return p
}

package runtime

import (
	"cmp"
	"slices"
)

// Stats counts what a frame drew, as the engine's renderer does.
type Stats struct {
	DrawCalls int
	Vertices  int // really indices: six for a quad
	Sprites   int // visible ones, the culled among them
	Culled    int
	Custom    int // visible nodes that draw in a way of their own, which the other counts leave out
}

// renderer keeps its slices from frame to frame, so a steady frame allocates nothing.
type renderer struct {
	// The render queue's groups, by the sign of the global z.
	behind, level, ahead []*Node
	siblings             []*Node // scratch space for sorting
	batcher              batcher
	stats                Stats
}

func (d *Director) render(target Target) (Stats, error) {
	for a := range d.animations.all { // steps that only a picture shows are never due
		a.showAt(d.frame)
	}
	r := &d.renderer
	r.behind, r.level, r.ahead, r.stats = r.behind[:0], r.level[:0], r.ahead[:0], Stats{}
	r.visit(d.Scene())
	byGlobalZ := func(a, b *Node) int { return cmp.Compare(a.globalZ, b.globalZ) }
	slices.SortStableFunc(r.behind, byGlobalZ)
	slices.SortStableFunc(r.ahead, byGlobalZ)

	if backend := d.config.Backend; backend != nil {
		if err := backend.Begin(target); err != nil {
			return Stats{}, err
		}
	}
	d.bindLastTwin(r.behind, r.level, r.ahead)
	err := r.batcher.draw(d, &r.stats, r.behind, r.level, r.ahead)
	return r.stats, err
}

// visit is Node::visit: children below z 0, the node, and the other children.
func (r *renderer) visit(n *Node) {
	if !n.visited {
		return
	}
	if n.unsorted {
		r.sortChildren(n)
	}
	child := n.first
	for ; child != nil && child.z < 0; child = child.next {
		r.visit(child)
	}
	if n.custom {
		r.stats.Custom++
	} else if n.texture != nil {
		r.enqueue(n)
	}
	for ; child != nil; child = child.next {
		r.visit(child)
	}
}

func (r *renderer) enqueue(n *Node) {
	r.stats.Sprites++
	switch {
	case n.showing == nil:
		r.stats.Culled++
	case n.globalZ < 0:
		r.behind = append(r.behind, n)
	case n.globalZ > 0:
		r.ahead = append(r.ahead, n)
	default:
		r.level = append(r.level, n)
	}
}

func (r *renderer) sortChildren(n *Node) {
	r.siblings = r.siblings[:0]
	for child := n.first; child != nil; child = child.next {
		r.siblings = append(r.siblings, child)
	}
	slices.SortStableFunc(r.siblings, func(a, b *Node) int { return cmp.Compare(a.z, b.z) })
	n.first, n.last, n.unsorted = nil, nil, false
	for _, child := range r.siblings {
		n.link(child)
	}
}

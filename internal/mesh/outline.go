package mesh

import (
	"image"
	"slices"
)

// An outline is rings that cover a region, and that neither cross nor touch.
// Its areas are doubled, which keeps them whole.
type outline struct {
	Options
	region   *region
	vertices []*vertex
	area     int
}

// A vertex has the covered side on the right hand of the way to the next.
type vertex struct {
	image.Point
	prev, next *vertex
	ring       *ring

	cheapest edit // that removes it
	priced   bool // cheapest is up to date
}

type ring struct{ vertices, area int } // a hole's area is negative

// An edit replaces the vertices from first to last by one at a point. If
// that is the place of the vertex after them, it only removes them.
type edit struct {
	first, last *vertex
	to          image.Point
	growth      int
}

func newOutline(r *region, rings [][]image.Point, opts Options) *outline {
	o := &outline{Options: opts, region: r}
	for _, points := range rings {
		n, vertices := len(points), make([]vertex, len(points))
		ring := &ring{vertices: n}
		for i, p := range points {
			vertices[i] = vertex{Point: p, prev: &vertices[(i+n-1)%n], next: &vertices[(i+1)%n], ring: ring}
			o.vertices = append(o.vertices, &vertices[i])
			ring.area += cross(p, points[(i+1)%n])
		}
		o.area += ring.area
	}
	return o
}

func (o *outline) cost() int { return o.area + 2*o.VertexPixels*len(o.vertices) }

func newEdit(first, last *vertex, to image.Point) edit {
	e := edit{first: first, last: last, to: to}
	for from, next := range e.edges {
		e.growth -= turn(to, from, next)
	}
	return e
}

// edges are those that the edit replaces. Each makes a triangle with the new
// vertex, which the outline loses if it runs clockwise and gains if not.
func (e edit) edges(yield func(from, to image.Point) bool) {
	for v := e.first; yield(v.prev.Point, v.Point); v = v.next {
		if v == e.last {
			yield(v.Point, v.next.Point)
			return
		}
	}
}

func (e edit) replaces(v *vertex) bool { return v == e.first || v == e.last }

func (e edit) onlyRemoves() bool { return e.to == e.last.next.Point }

func (e edit) removed() (n int) {
	if e.first != e.last {
		n++
	}
	if e.onlyRemoves() {
		n++
	}
	return n
}

// keepsCover reports whether the outline would still cover the region, and lie within the image.
func (o *outline) keepsCover(e edit) bool {
	if !o.region.holds(e.to) {
		return false
	}
	for from, to := range e.edges {
		if turn(e.to, from, to) > 0 && o.region.overlaps(e.to, from, to) {
			return false
		}
	}
	return true
}

// keepsRings reports whether each ring would still be apart from the others, and on the same side of them.
func (o *outline) keepsRings(e edit) bool {
	before, after, ring := e.first.prev, e.last.next, e.first.ring
	if area := ring.area + e.growth; area == 0 || (area < 0) != (ring.area < 0) || ring.vertices-e.removed() < 3 || e.to == before.Point {
		return false
	}
	for _, v := range o.vertices {
		if e.replaces(v) || v == before {
			continue
		}
		if meet(before.Point, e.to, v.Point, v.next.Point) || meet(e.to, after.Point, v.Point, v.next.Point) || v != after && v.Point == e.to {
			return false
		}
		if v.ring != ring && e.sweeps(v.Point) {
			return false
		}
	}
	return true
}

func (e edit) sweeps(p image.Point) bool {
	for from, to := range e.edges {
		if within(e.to, from, to, p) {
			return true
		}
	}
	return false
}

// apply returns the vertex that is now at the edit's point.
func (o *outline) apply(e edit) *vertex {
	before, v := e.first.prev, e.last
	if e.onlyRemoves() {
		v = v.next
	}
	if e.removed() > 0 {
		o.vertices = slices.DeleteFunc(o.vertices, func(other *vertex) bool { return other != v && e.replaces(other) })
	}
	v.ring.vertices -= e.removed()
	v.ring.area += e.growth
	o.area += e.growth
	v.Point, v.prev, before.next = e.to, before, v
	for _, near := range [...]*vertex{before.prev, before, v, v.next} {
		near.priced = false
	}
	return v
}

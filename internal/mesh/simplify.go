package mesh

import (
	"cmp"
	"image"
	"math"
	"slices"
)

var impossible = edit{growth: math.MaxInt}

// simplify reports whether it brought the outline within the limit of vertices.
func (o *outline) simplify() bool {
	islands := map[*ring]bool{}
	for _, v := range o.vertices {
		if v.ring.area > 0 {
			islands[v.ring] = true
		}
	}
	if len(islands) == 0 || 3*len(islands) > o.MaxVertices {
		return false
	}
	o.settle(o.tighten)
	return len(o.vertices) <= o.MaxVertices
}

// settle removes vertices and moves the others, in turn, for as long as that helps.
func (o *outline) settle(move func(*vertex)) {
	for cost := math.MaxInt; o.cost() < cost; {
		for o.removeVertex() {
		}
		if cost = o.cost(); len(o.vertices) > 2*o.MaxVertices {
			return
		}
		for _, v := range o.vertices {
			move(v)
			v.priced = false // what was in its way may have moved
		}
	}
}

// removeVertex makes the cheapest edit, unless the outline is within the limit and better without it.
func (o *outline) removeVertex() bool {
	for {
		for _, v := range o.vertices {
			if !v.priced {
				v.cheapest, v.priced = o.cheapestRemoval(v), true
			}
		}
		v := slices.MinFunc(o.vertices, func(a, b *vertex) int { return cmp.Compare(a.cheapest.growth, b.cheapest.growth) })
		switch e := v.cheapest; {
		case e == impossible, len(o.vertices) <= o.MaxVertices && e.growth > 2*o.VertexPixels:
			return false
		case e.first == nil:
			o.closeHole(v)
			return true
		case !o.keepsRings(e):
			v.cheapest = impossible
		default:
			// While there are many, the vertices are too close together to have anywhere to go.
			if v = o.apply(e); len(o.vertices) <= 2*o.MaxVertices {
				o.tighten(v)
				o.tighten(v.prev)
				o.tighten(v.next)
			}
			return true
		}
	}
}

// cheapestRemoval drops v, or merges it with the next vertex near where the edges beside
// the two would meet. For a hole that is a triangle, it gives only a third of its area.
func (o *outline) cheapestRemoval(v *vertex) edit {
	best := impossible
	if v.ring.vertices == 3 {
		if v.ring.area < 0 {
			best.growth = -v.ring.area / 3
		}
		return best
	}
	consider := func(e edit) {
		if e.growth < best.growth && o.keepsCover(e) {
			best = e
		}
	}
	consider(newEdit(v, v, v.next.Point))
	w := v.next
	in, out := v.Sub(v.prev.Point), w.next.Sub(w.Point)
	if bend := cross(in, out); bend != 0 && best.growth > 0 {
		far := cross(w.Sub(v.Point), out)
		corner := v.Add(image.Pt(floorDiv(in.X*far, bend), floorDiv(in.Y*far, bend)))
		for i := range 16 {
			if p := corner.Add(image.Pt(i%4-1, i/4-1)); p != w.next.Point && p != v.prev.Point {
				consider(newEdit(v, w, p))
			}
		}
	}
	return best
}

// closeHole removes the triangle of v, with all that lies in it.
func (o *outline) closeHole(v *vertex) {
	o.vertices = slices.DeleteFunc(o.vertices, func(w *vertex) bool {
		inside := within(v.prev.Point, v.Point, v.next.Point, w.Point)
		if inside {
			o.area -= cross(w.Point, w.next.Point)
		}
		return inside
	})
}

var neighbours = [...]image.Point{{1, 0}, {0, 1}, {-1, 0}, {0, -1}, {1, 1}, {-1, 1}, {-1, -1}, {1, -1}}

// tighten moves a vertex for as long as that makes the outline smaller.
func (o *outline) tighten(v *vertex) {
	for distance := 1; distance > 0; {
		best := edit{}
		for _, along := range [...]image.Point{{}, v.prev.Sub(v.Point), v.next.Sub(v.Point)} {
			from := v.Add(withLength(along, distance))
			for _, step := range neighbours {
				if along == (image.Point{}) {
					step = step.Mul(distance)
				}
				if e := newEdit(v, v, from.Add(step)); e.growth < best.growth && o.mayMove(e) {
					best = e
				}
			}
		}
		if best.first == nil {
			distance /= 2
		} else {
			o.apply(best)
			distance *= 2
		}
	}
}

// tilt turns the edges of v about the pixels that they touch, which moving one vertex alone cannot do:
// it moves v outwards, and keeps that if its neighbours then win more than it lost.
func (o *outline) tilt(v *vertex) {
	o.tighten(v)
	for _, pair := range [...][2]*vertex{{v.prev, v.next}, {v.next, v.prev}} {
		behind, partner := pair[0], pair[1]
		for distance := 1; distance <= max(o.region.size.X, o.region.size.Y)/8+1; distance *= 3 {
			outwards := withLength(v.Sub(behind.Point), distance)
			if turn(v.prev.Point, v.Point, v.next.Point) < 0 {
				outwards = outwards.Mul(-1)
			}
			area, was, partnerWas := o.area, v.Point, partner.Point
			e := newEdit(v, v, v.Add(outwards))
			if !o.mayMove(e) {
				break
			}
			o.apply(e)
			if o.tighten(partner); partner.Point != partnerWas {
				o.tighten(v)
			}
			if o.area >= area {
				v.ring.area -= o.area - area
				o.area, v.Point, partner.Point = area, was, partnerWas
			}
		}
	}
}

func (o *outline) mayMove(e edit) bool { return !e.onlyRemoves() && o.keepsCover(e) && o.keepsRings(e) }

// withLength scales v so that its longer side has that length.
func withLength(v image.Point, length int) image.Point {
	longer := max(v.X, -v.X, v.Y, -v.Y, 1)
	return image.Pt(floorDiv(2*v.X*length+longer, 2*longer), floorDiv(2*v.Y*length+longer, 2*longer))
}

package mesh

import (
	"cmp"
	"slices"
)

// triangulate adds the shortest diagonals that fit. That avoids slivers, which
// a GPU draws slowly, and needs no special case for holes or islands.
func triangulate(vertices []*vertex) (m Mesh) {
	type edge [2]*vertex
	var edges, diagonals []edge
	for i, v := range vertices {
		m.Vertices, edges = append(m.Vertices, v.Point), append(edges, edge{v, v.next})
		for _, w := range vertices[:i] {
			if v.looksAt(w) && w.looksAt(v) {
				diagonals = append(diagonals, edge{v, w})
			}
		}
	}
	length := func(e edge) int { return dot(e[0].Sub(e[1].Point), e[0].Sub(e[1].Point)) }
	slices.SortStableFunc(diagonals, func(a, b edge) int { return cmp.Compare(length(a), length(b)) })
	for _, d := range diagonals {
		if !slices.ContainsFunc(edges, func(e edge) bool { return meet(d[0].Point, d[1].Point, e[0].Point, e[1].Point) }) {
			edges = append(edges, d, edge{d[1], d[0]})
		}
	}

	// Each edge has one triangle on its right: the smallest that other edges complete.
	leadsTo := make([][]int, len(vertices))
	for _, e := range edges {
		from := slices.Index(vertices, e[0])
		leadsTo[from] = append(leadsTo[from], slices.Index(vertices, e[1]))
	}
	for a := range leadsTo {
		for _, b := range leadsTo[a] {
			third, least := -1, 0
			for _, c := range leadsTo[b] {
				if area := turn(m.Vertices[a], m.Vertices[b], m.Vertices[c]); area > 0 && (third < 0 || area < least) && slices.Contains(leadsTo[c], a) {
					third, least = c, area
				}
			}
			if a < b && a < third {
				m.Triangles = append(m.Triangles, uint16(a), uint16(b), uint16(third))
			}
		}
	}
	return m
}

// looksAt reports whether the way from v to w starts into the covered side.
func (v *vertex) looksAt(w *vertex) bool {
	rightOfIn, rightOfOut := turn(v.prev.Point, v.Point, w.Point) > 0, turn(v.Point, v.next.Point, w.Point) > 0
	if turn(v.prev.Point, v.Point, v.next.Point) > 0 {
		return rightOfIn && rightOfOut
	}
	return rightOfIn || rightOfOut
}

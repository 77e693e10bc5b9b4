package mesh

import (
	"cmp"
	"image"
	"slices"
)

// A region is what a mesh must cover. Linear filtering mixes the four pixels round the nearest
// corner, so it is the unit squares that are centred on the corners of visible pixels.
type region struct {
	size image.Point // of the image; the corners run from zero to size
	rows [][]run     // of those corners, from left to right
	hits [3]int      // the rows in which overlaps last found something
}

// A run is the columns from first to last.
type run struct{ first, last int }

func newRegion(size image.Point, visible func(x, y int) bool) *region {
	r := &region{size: size, rows: make([][]run, size.Y+1)}
	above := make([]bool, size.X)
	for y := range r.rows {
		for x := range above {
			below := y < size.Y && visible(x, y)
			if last := len(r.rows[y]) - 1; below || above[x] {
				if last >= 0 && r.rows[y][last].last >= x-1 {
					r.rows[y][last].last = x + 1
				} else {
					r.rows[y] = append(r.rows[y], run{x, x + 1})
				}
			}
			above[x] = below
		}
	}
	return r
}

func (r *region) holds(p image.Point) bool {
	return p.X >= 0 && p.Y >= 0 && p.X <= r.size.X && p.Y <= r.size.Y
}

// overlaps reports whether a clockwise triangle has any area in common with the region.
func (r *region) overlaps(a, b, c image.Point) bool {
	top, bottom := min(a.Y, b.Y, c.Y), max(a.Y, b.Y, c.Y)
	// The search tries much the same triangle again and again, and the same few pixels are in its way.
	for _, y := range [...]int{a.Y, r.hits[0], r.hits[1], r.hits[2]} {
		if y >= top && y <= bottom && r.overlapsRow(a, b, c, y) {
			return true
		}
	}
	for y := top; y <= bottom; y++ {
		if r.overlapsRow(a, b, c, y) {
			r.hits = [...]int{y, r.hits[0], r.hits[1]}
			return true
		}
	}
	return false
}

// overlapsRow looks for a square that reaches into the triangle's bounds, and past each of its edges.
func (r *region) overlapsRow(a, b, c image.Point, y int) bool {
	row, left, right := r.rows[y], min(a.X, b.X, c.X), max(a.X, b.X, c.X)
	i := 0
	if len(row) > 4 {
		i, _ = slices.BinarySearchFunc(row, left, func(r run, x int) int { return cmp.Compare(r.last, x) })
	}
	for ; i < len(row) && row[i].first <= right; i++ {
		part := run{max(row[i].first, left), min(row[i].last, right)}
		if part.first <= part.last && part.reachesPast(a, b, y) && part.reachesPast(b, c, y) && part.reachesPast(c, a, y) {
			return true
		}
	}
	return false
}

// reachesPast reports whether some of the run's squares in row y lie on the right hand of an edge.
func (r run) reachesPast(from, to image.Point, y int) bool {
	d := to.Sub(from)
	furthest := d.X*(y-from.Y) - min(d.Y*(r.first-from.X), d.Y*(r.last-from.X))
	return 2*furthest+max(d.X, -d.X)+max(d.Y, -d.Y) > 0
}

// A grid tells which square cells hold some of a region.
type grid struct {
	region *region
	cell   int
	size   image.Point
	filled []bool
}

func (r *region) grid(cell int) grid {
	g := grid{region: r, cell: cell, size: r.size.Add(image.Pt(cell-1, cell-1)).Div(cell)}
	g.filled = make([]bool, g.size.X*g.size.Y)
	for y, row := range r.rows {
		for _, run := range row {
			for x := max(run.first-1, 0) / cell; x <= min(run.last, r.size.X-1)/cell; x++ {
				g.fill(x, max(y-1, 0)/cell)
				g.fill(x, min(y, r.size.Y-1)/cell)
			}
		}
	}
	g.joinDiagonals()
	return g
}

func (g grid) fill(x, y int) { g.filled[y*g.size.X+x] = true }

func (g grid) at(x, y int) bool {
	return x >= 0 && y >= 0 && x < g.size.X && y < g.size.Y && g.filled[y*g.size.X+x]
}

// joinDiagonals widens each place where two cells touch only by their corners, so that no rings touch.
func (g grid) joinDiagonals() {
	for joined := true; joined; {
		joined = false
		for y := 1; y < g.size.Y; y++ {
			for x := 1; x < g.size.X; x++ {
				if here := g.at(x, y); here != g.at(x-1, y) && here != g.at(x, y-1) && here == g.at(x-1, y-1) {
					g.fill(x, y)
					g.fill(x-1, y)
					joined = true
				}
			}
		}
	}
}

// rings returns the borders of the filled cells, in pixels. An island's runs clockwise, and a hole's the other way.
func (g grid) rings() (rings [][]image.Point) {
	walked := make([]bool, len(g.filled)) // along the top of the cell
	for i := range g.filled {
		start := image.Pt(i%g.size.X, i/g.size.X)
		if !g.filled[i] || walked[i] || g.at(start.X, start.Y-1) {
			continue
		}
		var ring []image.Point
		for p, step := start, g.step(start); len(ring) == 0 || p != start; {
			if step.X == 1 {
				walked[p.Y*g.size.X+p.X] = true
			}
			p = p.Add(step)
			if next := g.step(p); next != step {
				ring, step = append(ring, image.Pt(min(p.X*g.cell, g.region.size.X), min(p.Y*g.cell, g.region.size.Y))), next
			}
		}
		rings = append(rings, ring)
	}
	return rings
}

// step is the way on from a corner of the border that keeps the filled cells on the right hand.
func (g grid) step(p image.Point) image.Point {
	switch x, y := p.X, p.Y; {
	case g.at(x, y) && !g.at(x, y-1):
		return image.Pt(1, 0)
	case g.at(x-1, y) && !g.at(x, y):
		return image.Pt(0, 1)
	case g.at(x-1, y-1) && !g.at(x-1, y):
		return image.Pt(-1, 0)
	}
	return image.Pt(0, -1)
}

package atlas

import (
	"cmp"
	"image"
	"slices"

	"github.com/atlas/atlas/plistfmt"
)

// Occupancy is the share of the texture, from 0 to 1, that lies under some frame.
func (a *Atlas) Occupancy() float64 {
	page := image.Pt(a.Texture.Width, a.Texture.Height)
	if page.X <= 0 || page.Y <= 0 {
		return 0
	}
	return float64(CoveredArea(a.Sheet.Frames, page)) / (float64(page.X) * float64(page.Y))
}

// CoveredArea counts the pixels of a page that lie in some frame's footprint.
// Where frames share or overlap, a pixel counts once.
func CoveredArea(frames []plistfmt.Frame, page image.Point) (area int64) {
	type edge struct{ y, from, to, change int }
	edges, columns := make([]edge, 0, 2*len(frames)), make([]int, 0, 2*len(frames))
	for i := range frames {
		if r := frames[i].Footprint().Intersect(image.Rectangle{Max: page}); !r.Empty() {
			edges = append(edges, edge{r.Min.Y, r.Min.X, r.Max.X, +1}, edge{r.Max.Y, r.Min.X, r.Max.X, -1})
			columns = append(columns, r.Min.X, r.Max.X)
		}
	}
	slices.SortFunc(edges, func(a, b edge) int { return cmp.Compare(a.y, b.y) })
	slices.Sort(columns)
	columns = slices.Compact(columns)

	// Sweep a line down the page, keeping how much of it is covered.
	line, y := make(coverTree, 4*len(columns)), 0
	for _, e := range edges {
		area += int64(line[1].covered) * int64(e.y-y)
		y = e.y
		line.add(1, columns, span{e.from, e.to}, e.change)
	}
	return area
}

// coverTree is a segment tree over the gaps between columns. Node n has the children 2n and 2n+1.
type coverTree []struct{ layers, covered int }

func (t coverTree) add(node int, columns []int, s span, change int) {
	from, to := columns[0], columns[len(columns)-1]
	switch middle := len(columns) / 2; {
	case s.to <= from || to <= s.from:
		return
	case s.from <= from && to <= s.to:
		t[node].layers += change
	default:
		t.add(2*node, columns[:middle+1], s, change)
		t.add(2*node+1, columns[middle:], s, change)
	}
	switch {
	case t[node].layers > 0:
		t[node].covered = to - from
	case len(columns) == 2:
		t[node].covered = 0
	default:
		t[node].covered = t[2*node].covered + t[2*node+1].covered
	}
}

package atlas

import (
	"cmp"
	"image"
	"math"
	"slices"

	"github.com/atlas/atlas/plistfmt"
)

// span is the columns from one up to, but not including, another.
type span struct{ from, to int }

// coveredSpans appends the parts of a texture's row, within bounds, whose pixel
// centres the mesh covers, in order and without overlap. No mesh covers all.
func coveredSpans(spans []span, mesh *plistfmt.Polygon, y int, bounds span) []span {
	if mesh == nil {
		return append(spans, bounds)
	}
	for corners := range slices.Chunk(mesh.Triangles, 3) {
		s := triangleSpan([3]image.Point{mesh.UVs[corners[0]], mesh.UVs[corners[1]], mesh.UVs[corners[2]]}, y)
		if s = (span{max(s.from, bounds.from), min(s.to, bounds.to)}); s.from < s.to {
			spans = append(spans, s)
		}
	}
	slices.SortFunc(spans, func(a, b span) int { return cmp.Compare(a.from, b.from) })
	merged := spans[:0]
	for _, s := range spans {
		if last := len(merged) - 1; last >= 0 && s.from <= merged[last].to {
			merged[last].to = max(merged[last].to, s.to)
		} else {
			merged = append(merged, s)
		}
	}
	return merged
}

// triangleSpan counts a centre on an edge as inside, so that the answer is the
// same however the triangle is turned.
func triangleSpan(corners [3]image.Point, y int) span {
	left, right := math.Inf(1), math.Inf(-1)
	for i, a := range corners {
		if b := corners[(i+1)%3]; (a.Y <= y) != (b.Y <= y) {
			// Where the edge crosses the row's centre line, less half a pixel. One
			// division of whole numbers keeps a crossing exactly on a centre exact.
			rise := int64(b.Y - a.Y)
			x := float64(a.X) + float64(int64(b.X-a.X)*int64(2*(y-a.Y)+1)-rise)/float64(2*rise)
			left, right = min(left, x), max(right, x)
		}
	}
	if left > right {
		return span{}
	}
	return span{int(math.Ceil(left)), int(math.Floor(right)) + 1}
}

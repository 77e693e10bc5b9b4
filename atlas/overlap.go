package atlas

import (
	"image"
	"math"

	"github.com/atlas/atlas/internal/raster"
	"github.com/atlas/atlas/plistfmt"
)

// mostPieces bounds the work for one pair of meshes. Packers stay far below it.
const mostPieces = 256

// Overlap reports whether two frames draw some of the same texels.
func Overlap(a, b plistfmt.Frame) bool {
	shared := Sampled(a).Intersect(Sampled(b))
	if shared.Empty() || Mesh(a) == nil && Mesh(b) == nil {
		return !shared.Empty()
	}
	theirs := piecesIn(b, shared)
	for _, mine := range piecesIn(a, shared) {
		for _, other := range theirs {
			if !separates(mine, other) && !separates(other, mine) {
				return true
			}
		}
	}
	return false
}

// piecesIn returns the convex pieces of a frame that may reach into area.
func piecesIn(f plistfmt.Frame, area image.Rectangle) [][]image.Point {
	if Mesh(f) == nil {
		return [][]image.Point{{area.Min, {area.Max.X, area.Min.Y}, area.Max, {area.Min.X, area.Max.Y}}}
	}
	var pieces [][]image.Point
	uv := f.Polygon.UVs
	for t := f.Polygon.Triangles; len(t) >= 3 && len(pieces) < mostPieces; t = t[3:] {
		if piece := [3]image.Point{uv[t[0]], uv[t[1]], uv[t[2]]}; raster.Bounds(piece[:]).Overlaps(area) {
			pieces = append(pieces, []image.Point{piece[0], piece[1], piece[2]})
		}
	}
	return pieces
}

// separates reports whether a line along some edge of a divides it from b.
// Packers round vertices to whole pixels, so the two may cross it by one.
func separates(a, b []image.Point) bool {
	for i, from := range a {
		edge := a[(i+1)%len(a)].Sub(from)
		lowA, highA := across(edge, a)
		lowB, highB := across(edge, b)
		if float64(min(highA-lowB, highB-lowA)) <= math.Hypot(float64(edge.X), float64(edge.Y)) {
			return true
		}
	}
	return false
}

// across returns the extent of points across a direction, times that direction's length.
func across(direction image.Point, points []image.Point) (low, high int) {
	low, high = math.MaxInt, math.MinInt
	for _, p := range points {
		distance := p.X*direction.Y - p.Y*direction.X
		low, high = min(low, distance), max(high, distance)
	}
	return low, high
}

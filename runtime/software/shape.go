package software

import (
	"github.com/atlas/atlas/runtime"
	"github.com/atlas/atlas/runtime/internal/paint"
)

// shape is the pixels that a triangle covers: those with their centre inside it,
// or on its left or low edge. Triangles that share an edge so share no pixel and
// leave no gap.
type shape struct{ low, middle, high point }

type point struct{ x, y float64 }

func newShape(corners [3]runtime.Vertex) shape {
	snap := func(v runtime.Vertex) point { return point{float64(paint.Snap(v.X)), float64(paint.Snap(v.Y))} }
	a, b, c := snap(corners[0]), snap(corners[1]), snap(corners[2])
	if a.y > b.y {
		a, b = b, a
	}
	if b.y > c.y {
		b, c = c, b
	}
	if a.y > b.y {
		a, b = b, a
	}
	return shape{a, b, c}
}

// rows returns the covered ones among height rows, end excluded.
func (s *shape) rows(height int) (first, end int) {
	return paint.FirstCentre(s.low.y, height), paint.FirstCentre(s.high.y, height)
}

// span returns the covered ones among width pixels of a covered row, right excluded.
func (s *shape) span(row, width int) (left, right int) {
	y := float64(row) + 0.5
	from, to := s.low, s.middle
	if y >= s.middle.y {
		from, to = s.middle, s.high
	}
	a := paint.FirstCentre(crossing(s.low, s.high, y), width)
	b := paint.FirstCentre(crossing(from, to, y), width)
	return min(a, b), max(a, b)
}

// crossing returns where an edge meets the height y. Dividing last keeps the
// result exact where it falls on a pixel's centre.
func crossing(from, to point, y float64) float64 {
	return from.x + (y-from.y)*(to.x-from.x)/(to.y-from.y)
}

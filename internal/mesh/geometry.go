package mesh

import (
	"cmp"
	"image"
)

// turn is twice the area of a triangle. It is positive if the corners run clockwise, with y down.
func turn(a, b, c image.Point) int { return cross(b.Sub(a), c.Sub(a)) }

func cross(a, b image.Point) int { return a.X*b.Y - a.Y*b.X }

func dot(a, b image.Point) int { return a.X*b.X + a.Y*b.Y }

func side(a, b, p image.Point) int { return cmp.Compare(turn(a, b, p), 0) }

// between reports whether p lies on the segment ab, and is neither of its ends.
func between(a, b, p image.Point) bool { return turn(a, b, p) == 0 && dot(a.Sub(p), b.Sub(p)) < 0 }

// meet reports whether two segments have more in common than an end.
func meet(a, b, c, d image.Point) bool {
	if max(a.X, b.X) < min(c.X, d.X) || max(c.X, d.X) < min(a.X, b.X) || max(a.Y, b.Y) < min(c.Y, d.Y) || max(c.Y, d.Y) < min(a.Y, b.Y) {
		return false
	}
	return side(a, b, c)*side(a, b, d) < 0 && side(c, d, a)*side(c, d, b) < 0 ||
		between(a, b, c) || between(a, b, d) || between(c, d, a) || between(c, d, b)
}

// within reports whether p lies in a triangle or on its edge. A flat triangle holds nothing.
func within(a, b, c, p image.Point) bool {
	s := side(a, b, c)
	return s != 0 && side(a, b, p) != -s && side(b, c, p) != -s && side(c, a, p) != -s
}

// floorDiv rounds down. Its divisor is not zero.
func floorDiv(a, b int) int {
	if q := a / b; q*b == a || (a < 0) == (b < 0) {
		return q
	}
	return a/b - 1
}

package layout

import "slices"

// A skyline is the upper outline of what has been placed, from left to right.
// All below it is either filled or given up. Neighbours differ in height.
type skyline []ledge

type ledge struct{ w, y int32 }

// walls returns the heights on both sides of ledge i. The box's sides reach to top.
func (s skyline) walls(i int, top int32) (left, right int32) {
	left, right = top, top
	if i > 0 {
		left = s[i-1].y
	}
	if i+1 < len(s) {
		right = s[i+1].y
	}
	return left, right
}

// valley returns a ledge that lies below both its walls, or -1 if the box is
// full. It prefers a low one, and a narrow one: that has the fewest ways to be
// filled, so a bad skyline shows soonest there.
func (s skyline) valley(top int32) int {
	best := -1
	for i, l := range s {
		if best >= 0 && l.w+l.y >= s[best].w+s[best].y {
			continue
		}
		if left, right := s.walls(i, top); l.y < left && l.y < right {
			best = i
		}
	}
	return best
}

// filler returns the shape that fills valley i up to its lower wall.
func (s skyline) filler(i int, top int32) shape {
	left, right := s.walls(i, top)
	return shape{s[i].w, min(left, right) - s[i].y}
}

func (s skyline) floor() int32 { return slices.MinFunc(s, byHeight).y }

func (s skyline) peak() int32 { return slices.MaxFunc(s, byHeight).y }

func byHeight(a, b ledge) int { return int(a.y - b.y) }

// x returns where ledge i starts.
func (s skyline) x(i int) (x int32) {
	for _, l := range s[:i] {
		x += l.w
	}
	return x
}

// appendRaised appends to dst the skyline with a shape at one end of ledge i.
func (s skyline) appendRaised(dst skyline, i int, sh shape, atRight bool) skyline {
	start := len(dst)
	dst = append(dst, s[:i]...)
	raised, rest := ledge{sh.w, s[i].y + sh.h}, ledge{s[i].w - sh.w, s[i].y}
	if atRight && rest.w > 0 {
		dst = append(dst, rest)
	}
	if len(dst) > start && dst[len(dst)-1].y == raised.y {
		dst[len(dst)-1].w += raised.w
	} else {
		dst = append(dst, raised)
	}
	if !atRight && rest.w > 0 {
		dst = append(dst, rest)
	}
	after := s[i+1:]
	if len(after) > 0 && after[0].y == dst[len(dst)-1].y {
		dst[len(dst)-1].w += after[0].w
		after = after[1:]
	}
	return append(dst, after...)
}

// admits reports whether a shape fits anywhere between the skyline and top.
func (s skyline) admits(sh shape, top int32) bool {
	var run int32
	return sh.w > 0 && slices.ContainsFunc(s, func(l ledge) bool {
		if l.y+sh.h > top {
			run = 0
			return false
		}
		run += l.w
		return run >= sh.w
	})
}

package raster

import "image"

// Sides is a set of the sides of a rectangle.
type Sides uint8

// The sides, clockwise.
const (
	Left Sides = 1 << iota
	Top
	Right
	Bottom
	AllSides = Left | Top | Right | Bottom
)

// Turned returns where the sides lie after a [Turn].
func (s Sides) Turned() Sides {
	return (s<<1 | s>>3) & AllSides
}

// Extrude repeats the given sides of the area r outwards, up to the edges of cell.
// A corner is filled when both of its sides are.
func Extrude(img *image.NRGBA, r, cell image.Rectangle, sides Sides) {
	if r.Empty() {
		return
	}
	cell = cell.Intersect(img.Rect)
	wide := r
	if sides&Left != 0 {
		wide.Min.X = cell.Min.X
	}
	if sides&Right != 0 {
		wide.Max.X = cell.Max.X
	}
	first, last := 4*(r.Min.X-wide.Min.X), 4*(r.Max.X-1-wide.Min.X)
	for y := r.Min.Y; y < r.Max.Y; y++ {
		p := Row(img, wide, y)
		for i := 0; i < first; i += 4 {
			copy(p[i:i+4], p[first:])
		}
		for i := last + 4; i < len(p); i += 4 {
			copy(p[i:i+4], p[last:])
		}
	}
	for y := cell.Min.Y; y < r.Min.Y && sides&Top != 0; y++ {
		copy(Row(img, wide, y), Row(img, wide, r.Min.Y))
	}
	for y := r.Max.Y; y < cell.Max.Y && sides&Bottom != 0; y++ {
		copy(Row(img, wide, y), Row(img, wide, r.Max.Y-1))
	}
}

// Bleed gives the transparent pixels of the area r that lie within reach of a visible one
// the colour of their most opaque neighbour. Filtering a straight-alpha texture mixes that
// colour in, and black would show as a dark fringe. Alpha stays as it is.
//
// A neighbour at a corner counts only where there is none at a side: filtering takes less
// from it, and a PNG's filters do not predict from it.
func Bleed(img *image.NRGBA, r image.Rectangle, reach int) {
	r = r.Intersect(img.Rect)
	// weight says how much a pixel's colour is worth copying. It has a margin of one pixel.
	stride := r.Dx() + 2
	weight := make([]uint8, stride*(r.Dy()+2))
	for y := range r.Dy() {
		p, w := Row(img, r, r.Min.Y+y), weight[(y+1)*stride+1:]
		for x := range r.Dx() {
			w[x] = p[4*x+3]
		}
	}
	sides, corners := [4]image.Point{{-1, 0}, {0, -1}, {1, 0}, {0, 1}}, [4]image.Point{{-1, -1}, {1, -1}, {-1, 1}, {1, 1}}
	var ring []int
	for range reach {
		ring = ring[:0]
		for y := range r.Dy() {
			start := (y + 1) * stride
			above, level, below := weight[start-stride:start], weight[start:start+stride], weight[start+stride:start+2*stride]
			for x := range r.Dx() {
				if level[x+1] != 0 || above[x]|above[x+1]|above[x+2]|level[x]|level[x+2]|below[x]|below[x+1]|below[x+2] == 0 {
					continue
				}
				i, neighbours := start+x+1, &sides
				if level[x]|above[x+1]|level[x+2]|below[x+1] == 0 {
					neighbours = &corners
				}
				var best image.Point
				for _, n := range neighbours {
					if weight[i+n.Y*stride+n.X] > weight[i+best.Y*stride+best.X] {
						best = n
					}
				}
				to := img.PixOffset(r.Min.X+x, r.Min.Y+y)
				copy(img.Pix[to:to+3], img.Pix[to+best.Y*img.Stride+4*best.X:])
				ring = append(ring, i)
			}
		}
		for _, i := range ring {
			weight[i] = 1
		}
	}
}

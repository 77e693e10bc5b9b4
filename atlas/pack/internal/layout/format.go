package layout

import (
	"fmt"
	"image"
	"math/bits"
	"slices"
)

// A format holds the page sizes that the options allow. It turns padding and
// blocks into larger rectangles, cells, so that the search knows of neither.
type format struct {
	x, y    axis
	square  bool
	padding int
}

// An axis holds what is allowed in one direction.
type axis struct {
	sides    []int // ascending
	block    int
	overhang int // how far the padding of the last cell may pass the page's edge
}

func newFormat(o Options) (format, error) {
	if o.Padding < 0 {
		return format{}, fmt.Errorf("a padding of %d is negative", o.Padding)
	}
	f := format{x: newAxis(o, o.MaxSize.X, o.Fixed.X, o.Block.X), y: newAxis(o, o.MaxSize.Y, o.Fixed.Y, o.Block.Y), square: o.Square, padding: o.Padding}
	if o.Square {
		f.x.sides = slices.DeleteFunc(f.x.sides, func(side int) bool {
			_, found := slices.BinarySearch(f.y.sides, side)
			return !found
		})
		f.y.sides = f.x.sides
	}
	if len(f.x.sides) == 0 || len(f.y.sides) == 0 {
		return format{}, fmt.Errorf("no page of at most %dx%d meets the constraints on its size", o.MaxSize.X, o.MaxSize.Y)
	}
	return f, nil
}

func newAxis(o Options, longest, fixed, block int) axis {
	block = max(block, 1)
	step := max(o.Multiple, 1)
	a := axis{sides: make([]int, 0, max(longest/step, 0)), block: block, overhang: o.Padding / block * block}
	if fixed > 0 {
		a.sides = append(a.sides, fixed)
		return a
	}
	for side := step; side <= longest; side += step {
		// No power of two is a whole number of 5- or 6-texel blocks.
		if o.PowerOfTwo && bits.OnesCount(uint(side)) == 1 || !o.PowerOfTwo && side%block == 0 {
			a.sides = append(a.sides, side)
		}
	}
	return a
}

func (a axis) longest() int { return a.sides[len(a.sides)-1] }

// room returns the length that cells may take up along a side.
func (a axis) room(side int) int { return side/a.block*a.block + a.overhang }

// holds reports whether an item of length n fits along the longest side.
func (a axis) holds(n int) bool { return n <= a.room(a.longest())-a.overhang }

// side returns the shortest side with room for cells that reach to extent.
func (a axis) side(extent int) int {
	i, _ := slices.BinarySearch(a.sides, extent-a.overhang)
	return a.sides[i]
}

// sideUpTo returns the longest side of at most n, or 0.
func (a axis) sideUpTo(n int) int {
	i, _ := slices.BinarySearch(a.sides, n+1)
	if i == 0 {
		return 0
	}
	return a.sides[i-1]
}

// cell returns the length of the cell for an item of length n. A cell that
// spans the page has no neighbour, so it may do without its padding.
func (a axis) cell(n, padding int) int32 {
	blocks := (n + padding + a.block - 1) / a.block
	return int32(min(blocks*a.block, a.room(a.longest())))
}

func (f format) largestPage() image.Point { return image.Pt(f.x.longest(), f.y.longest()) }

// room returns the box that cells may take up on a page.
func (f format) room(page image.Point) shape {
	return shape{int32(f.x.room(page.X)), int32(f.y.room(page.Y))}
}

func (f format) largestRoom() shape { return f.room(f.largestPage()) }

// page returns the smallest page with room for cells that reach to extent.
func (f format) page(extent image.Point) image.Point {
	w, h := f.x.side(extent.X), f.y.side(extent.Y)
	if f.square {
		return image.Pt(max(w, h), max(w, h))
	}
	return image.Pt(w, h)
}

// allowsTransposed reports whether a page's layout would also be valid on its side.
func (f format) allowsTransposed(page image.Point) bool {
	return f.x.block == f.y.block && slices.Contains(f.x.sides, page.Y) && slices.Contains(f.y.sides, page.X)
}

func (f format) transposed() format {
	f.x, f.y = f.y, f.x
	return f
}

// piece returns the cells in which an item may lie.
func (f format) piece(index int, item Item) piece {
	p := piece{item: index, group: item.Group}
	for turn, size := range [2]image.Point{item.Size, transpose(item.Size)} {
		if f.x.holds(size.X) && f.y.holds(size.Y) {
			p.shapes[turn] = shape{f.x.cell(size.X, f.padding), f.y.cell(size.Y, f.padding)}
		}
	}
	if item.Upright || p.shapes[0] == p.shapes[1] {
		p.shapes[1] = shape{}
	}
	return p
}

// smaller orders pages by area and, of equal areas, puts the squarer first.
func smaller(a, b image.Point) bool {
	if area(a) != area(b) {
		return area(a) < area(b)
	}
	return max(a.X, a.Y) < max(b.X, b.Y)
}

func area(p image.Point) int64 { return int64(p.X) * int64(p.Y) }

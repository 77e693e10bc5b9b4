// Package mesh covers the visible pixels of an image with few triangles.
//
// It outlines them on a grid, takes vertices away where that adds the least area, and
// moves the others inwards as far as they can go. A coarser grid joins islands and closes
// holes, so it does this on several, and keeps the best. All arithmetic is on whole numbers.
package mesh

import (
	"image"
	"slices"
)

// A Mesh is triangles that do not overlap.
type Mesh struct {
	Vertices  []image.Point // on corners of pixels
	Triangles []uint16      // three indices for each
}

// QuadVertices is the size of the mesh that fits every image.
const QuadVertices = 4

// Options trade vertices for area.
type Options struct {
	// MaxVertices is at least [QuadVertices].
	MaxVertices int
	// VertexPixels is the area that a vertex must save to be kept.
	VertexPixels int
}

// Trace returns a mesh within an image of the given size. It covers each visible pixel, and
// the half pixel round it that linear filtering tints.
func Trace(size image.Point, visible func(x, y int) bool, opts Options) Mesh {
	// Finer than this, a grid only adds time: the vertices leave it anyway.
	cells := min(max(3*opts.MaxVertices, 96), 256)
	tinted, longest := newRegion(size, visible), max(size.X, size.Y)
	var best *outline
	for cell := longest/cells + 1; cell < 2*longest; cell *= 2 {
		if o := newOutline(tinted, tinted.grid(cell).rings(), opts); o.simplify() && (best == nil || o.cost() < best.cost()) {
			best = o
		}
	}
	if best == nil { // nothing is visible
		return quad(size)
	}
	best.settle(best.tilt)
	return triangulate(best.vertices)
}

func quad(size image.Point) Mesh {
	return Mesh{[]image.Point{{}, {X: size.X}, size, {Y: size.Y}}, []uint16{0, 1, 2, 0, 2, 3}}
}

// Area is how many pixels the triangles cover, rounded up.
func (m Mesh) Area() int {
	twice := 0
	for t := range slices.Chunk(m.Triangles, 3) {
		area := turn(m.Vertices[t[0]], m.Vertices[t[1]], m.Vertices[t[2]])
		twice += max(area, -area)
	}
	return (twice + 1) / 2
}

package pack

import (
	"image"
	"slices"

	"github.com/atlas/atlas/atlas"
	"github.com/atlas/atlas/plistfmt"
)

// meshBounds is the box around the UVs of a mesh that can be drawn.
func meshBounds(mesh *plistfmt.Polygon) image.Rectangle {
	return atlas.Sampled(plistfmt.Frame{Polygon: mesh})
}

// widenMeshThatClips replaces a mesh that would hide some of the sprite's pixels. The sprite stays
// a polygon, since a node that has shown one goes on drawing that mesh when it is given a quad.
func (s *sprite) widenMeshThatClips() (widened bool) {
	if s.Frame.Polygon == nil {
		return false
	}
	s.crop(s.Pixels.Rect.Union(meshBounds(s.Frame.Polygon)))
	if clipped, err := cut(s.Drawing, s.Frame); err == nil && atlas.Mesh(s.Frame) != nil && atlas.Compare(s.Drawing, clipped).Pixels == 0 {
		return false
	}
	mesh, origin := &plistfmt.Polygon{UVs: s.octagon()}, s.Frame.Trim().Min
	for i, uv := range mesh.UVs {
		if mesh.Vertices = append(mesh.Vertices, uv.Add(origin)); i >= 2 {
			mesh.Triangles = append(mesh.Triangles, 0, uint16(i-1), uint16(i))
		}
	}
	s.Frame.Polygon = mesh
	s.Frame.SetTrimOrigin(plistfmt.Point{X: float32(origin.X), Y: float32(origin.Y)})
	return true
}

// octagon is the box around the visible pixels, with each corner cut off as far as none is touched.
func (s *sprite) octagon() []image.Point {
	box := s.visible()
	if box.Empty() {
		box = image.Rect(0, 0, 1, 1)
	}
	most := min(box.Dx(), box.Dy()) / 2
	cuts := [4]int{most, most, most, most} // clockwise from the top left
	for y := box.Min.Y; y < box.Max.Y; y++ {
		for x := box.Min.X; x < box.Max.X; x++ {
			if s.shows(x, y) {
				left, top, right, bottom := x-box.Min.X, y-box.Min.Y, box.Max.X-1-x, box.Max.Y-1-y
				cuts = [4]int{min(cuts[0], left+top), min(cuts[1], right+top), min(cuts[2], right+bottom), min(cuts[3], left+bottom)}
			}
		}
	}
	corners := slices.Compact([]image.Point{
		{box.Min.X, box.Min.Y + cuts[0]}, {box.Min.X + cuts[0], box.Min.Y}, {box.Max.X - cuts[1], box.Min.Y}, {box.Max.X, box.Min.Y + cuts[1]},
		{box.Max.X, box.Max.Y - cuts[2]}, {box.Max.X - cuts[2], box.Max.Y}, {box.Min.X + cuts[3], box.Max.Y}, {box.Min.X, box.Max.Y - cuts[3]},
	})
	if last := len(corners) - 1; corners[last] == corners[0] {
		return corners[:last]
	}
	return corners
}

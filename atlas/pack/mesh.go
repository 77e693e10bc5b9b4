package pack

import (
	"image"

	"github.com/atlas/atlas/atlas"
	"github.com/atlas/atlas/plistfmt"
)

// meshBounds is the box around the UVs of a mesh that can be drawn.
func meshBounds(mesh *plistfmt.Polygon) image.Rectangle {
	return atlas.Sampled(plistfmt.Frame{Polygon: mesh})
}

// dropMeshThatClips makes a quad of a sprite whose mesh would hide some of its pixels.
func (s *sprite) dropMeshThatClips() (dropped bool) {
	if s.Frame.Polygon == nil {
		return false
	}
	clipped := s.Drawing
	var err error
	clipped.Pixels, err = atlas.Cut(s.Pixels, s.Frame)
	if err == nil && atlas.Compare(s.Drawing, clipped).Pixels == 0 {
		return false
	}
	s.Frame.Polygon = nil
	return true
}

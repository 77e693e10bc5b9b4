package pack

import (
	"image"

	"github.com/atlas/atlas/atlas"
	"github.com/atlas/atlas/internal/raster"
	"github.com/atlas/atlas/plistfmt"
)

// mapUVs returns a copy of a mesh with its UVs moved. No mesh stays none.
func mapUVs(mesh *plistfmt.Polygon, move func(image.Point) image.Point) *plistfmt.Polygon {
	if mesh == nil {
		return nil
	}
	moved := *mesh
	moved.UVs = make([]image.Point, len(mesh.UVs))
	for i, uv := range mesh.UVs {
		moved.UVs[i] = move(uv)
	}
	return &moved
}

// meshBounds is the box around the UVs of a mesh that can be drawn.
func meshBounds(mesh *plistfmt.Polygon) image.Rectangle {
	if mesh == nil || !mesh.Valid() || len(mesh.UVs) == 0 {
		return image.Rectangle{}
	}
	return raster.Bounds(mesh.UVs)
}

// placed moves a sprite's frame, with its mesh, onto a page.
func placed(frame plistfmt.Frame, at image.Point, rotated bool) plistfmt.Frame {
	frame.Rect.X, frame.Rect.Y, frame.Rotated = float32(at.X), float32(at.Y), rotated
	frame.Polygon = mapUVs(frame.Polygon, func(uv image.Point) image.Point {
		if rotated {
			uv = image.Pt(int(frame.Rect.H)-uv.Y, uv.X)
		}
		return uv.Add(at)
	})
	return frame
}

// lifted is the inverse of placed.
func lifted(frame plistfmt.Frame) plistfmt.Frame {
	at := frame.Footprint().Min
	frame.Polygon = mapUVs(frame.Polygon, func(uv image.Point) image.Point {
		if uv = uv.Sub(at); frame.Rotated {
			uv = image.Pt(uv.Y, int(frame.Rect.H)-uv.X)
		}
		return uv
	})
	frame.Rect.X, frame.Rect.Y, frame.Rotated = 0, 0, false
	return frame
}

// aroundMesh widens a frame on a page to all that its mesh samples: the engine
// draws a polygon whatever its rectangle says.
func aroundMesh(frame plistfmt.Frame) plistfmt.Frame {
	footprint := frame.Footprint().Union(meshBounds(frame.Polygon))
	if footprint == frame.Footprint() {
		return frame
	}
	frame = reframed(frame, image.Rectangle{Max: frame.Size().Pixels()}.Union(meshBounds(lifted(frame).Polygon)))
	frame.Rect.X, frame.Rect.Y = float32(footprint.Min.X), float32(footprint.Min.Y)
	return frame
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

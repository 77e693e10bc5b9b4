package atlas

import (
	"image"

	"github.com/atlas/atlas/internal/raster"
	"github.com/atlas/atlas/plistfmt"
)

// Mesh returns the mesh that is drawn in place of a frame's quad. It is nil if
// the frame has none, or one whose lists do not agree.
func Mesh(frame plistfmt.Frame) *plistfmt.Polygon {
	if mesh := frame.Polygon; mesh != nil && len(mesh.Vertices) > 0 && mesh.Valid() {
		return mesh
	}
	return nil
}

// Sampled is the box around the part of the texture that a frame draws.
func Sampled(frame plistfmt.Frame) image.Rectangle {
	if mesh := Mesh(frame); mesh != nil {
		return raster.Bounds(mesh.UVs)
	}
	return frame.Footprint()
}

// AsDrawn returns a frame whose rectangle and offset tell what the engine draws. A
// quad's already do. The engine draws a polygon from its UVs and places it by its
// vertices alone, and some packers write something else into its other keys.
func AsDrawn(frame plistfmt.Frame) plistfmt.Frame {
	if box := frame.Footprint().Union(Sampled(frame)); Mesh(frame) != nil && box != frame.Footprint() {
		frame.Rect = plistfmt.Rect{X: float32(box.Min.X), Y: float32(box.Min.Y), W: float32(box.Dx()), H: float32(box.Dy())}
		if frame.Rotated {
			frame.Rect.W, frame.Rect.H = frame.Rect.H, frame.Rect.W
		}
	}
	return placedByVertices(frame)
}

func placedByVertices(frame plistfmt.Frame) plistfmt.Frame {
	if mesh := Mesh(frame); mesh != nil {
		origin := raster.Bounds(mesh.Vertices).Min.Sub(Sampled(OffPage(frame)).Min)
		frame.SetTrimOrigin(plistfmt.Point{X: float32(origin.X), Y: float32(origin.Y)})
	}
	return frame
}

// OffPage returns a frame, with its mesh, as it lies on its own [Cut]: upright, at the origin.
func OffPage(frame plistfmt.Frame) plistfmt.Frame {
	at := frame.Footprint().Min
	frame.Polygon = MoveUVs(frame.Polygon, func(uv image.Point) image.Point {
		if uv = uv.Sub(at); frame.Rotated {
			uv = image.Pt(uv.Y, frame.Size().Pixels().Y-uv.X)
		}
		return uv
	})
	frame.Rect.X, frame.Rect.Y, frame.Rotated = 0, 0, false
	return frame
}

// OnPage is the inverse of [OffPage].
func OnPage(frame plistfmt.Frame, at image.Point, rotated bool) plistfmt.Frame {
	frame.Rect.X, frame.Rect.Y, frame.Rotated = float32(at.X), float32(at.Y), rotated
	frame.Polygon = MoveUVs(frame.Polygon, func(uv image.Point) image.Point {
		if rotated {
			uv = image.Pt(frame.Size().Pixels().Y-uv.Y, uv.X)
		}
		return uv.Add(at)
	})
	return frame
}

// MoveUVs returns a copy of a mesh with each UV moved, or nil for nil.
func MoveUVs(mesh *plistfmt.Polygon, move func(image.Point) image.Point) *plistfmt.Polygon {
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

//go:build cgo && (linux || darwin || windows)

package gl

import (
	"image"

	"github.com/atlas/atlas/runtime"
	"github.com/atlas/atlas/runtime/internal/paint"
)

// The stream is sent when it would outgrow the engine's own buffer (CCRenderer.h).
const (
	streamVertices = 65536
	streamIndices  = streamVertices * 6 / 4
)

// stream is the next contents of the vertex buffer, with the calls that draw it.
type stream struct {
	vertices []runtime.Vertex
	indices  []uint16
	calls    []call
}

// call is one GL draw call.
type call struct {
	shader        shader
	texture, twin uint32
	blur          runtime.Blur
	factors       paint.Factors

	view image.Rectangle // the vertex coordinates that span what is drawn into
	// A step of a clean blur replaces a surface with an image of some size. All else blends into the frame.
	into *surface
	size image.Point

	firstVertex, vertices int32
	firstIndex, indices   int32 // without indices, the vertices are drawn in order
}

func (s *stream) hasRoom(b runtime.Batch) bool {
	return len(s.vertices)+len(b.Vertices) <= streamVertices && len(s.indices)+len(b.Indices) <= streamIndices
}

func (s *stream) add(c call, vertices []runtime.Vertex, indices []uint16) {
	c.firstVertex, c.vertices = int32(len(s.vertices)), int32(len(vertices))
	c.firstIndex, c.indices = int32(len(s.indices)), int32(len(indices))
	s.vertices, s.indices = append(s.vertices, vertices...), append(s.indices, indices...)
	s.calls = append(s.calls, c)
}

func (s *stream) reset() { s.vertices, s.indices, s.calls = s.vertices[:0], s.indices[:0], s.calls[:0] }

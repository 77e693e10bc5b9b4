package runtime

import (
	"image"
	"image/color"

	"github.com/atlas/atlas/texture"
)

// Backend is what the engine draws with. A frame is one call of Begin and then
// one call of Draw for each batch. A Backend is used by one goroutine at a time.
type Backend interface {
	// Upload makes a texture that batches may bind until it is freed.
	Upload(TextureSource) (TextureID, error)
	Free(TextureID)
	// Begin starts a frame by clearing the target.
	Begin(Target) error
	// Draw is one draw call. It keeps none of the batch's slices.
	Draw(Batch) error
}

// Canvas is a Backend that makes pictures.
type Canvas interface {
	Backend
	// Picture returns a copy of the framebuffer's bytes, top row first.
	Picture() (*image.RGBA, error)
	// Renderer names what draws, such as the GL driver.
	Renderer() string
	// Close frees the canvas with all its textures.
	Close()
}

// TextureID names an uploaded texture. It is never zero.
type TextureID uint32

// TextureSource is a texture to upload.
type TextureSource struct {
	Name          string       // for messages
	File          texture.Info // for messages too; zero unless it is read from a file
	Width, Height int
	Premultiplied bool // the engine's mark
	// HasTwin says that the alpha channel stands for ETC1's alpha twin. The colours
	// are straight, and a shader that reads no twin sees them as opaque.
	HasTwin bool
	// Levels returns the texture's bytes and then those of its mip levels, if it
	// has any. The backend may keep them but never changes them. A backend that
	// only counts does not call it.
	Levels func() ([]*image.RGBA, error)
}

// Target is the framebuffer that a frame is drawn into.
type Target struct {
	Width, Height int
	Background    color.RGBA // stored as it is, without premultiplying
	// Overdraw replaces the picture by a count: each pixel's red channel holds
	// how many triangles cover it, up to 255, transparent texels included.
	Overdraw bool
}

// Vertex is a corner of a triangle, already transformed.
type Vertex struct {
	X, Y  float32    // pixels from the target's bottom left
	U, V  float32    // 0 to 1 from the texture's top left
	Color color.RGBA // multiplies the texel; the same at all corners of a triangle
}

// Blend is a pair of blend factors. They apply to alpha as well as to colour.
type Blend uint8

// The blend functions that sprites use.
const (
	BlendPremultiplied Blend = iota // ONE, ONE_MINUS_SRC_ALPHA
	BlendStraight                   // SRC_ALPHA, ONE_MINUS_SRC_ALPHA
	BlendAdditive                   // SRC_ALPHA, ONE
)

// Blur chooses a batch's shader. The zero value is the plain one.
type Blur struct {
	Radius float32 // in texels
	// Samples is the sample count of the engine's example blur, which is off
	// at 1. Zero chooses the clean blur.
	Samples int
}

// IsClean reports whether b is the clean blur, whose halo reaches Radius
// texels past the sprite on every side.
func (b Blur) IsClean() bool { return b.Radius > 0 && b.Samples == 0 }

// IsExample reports whether b is the engine's example blur, faults included.
func (b Blur) IsExample() bool { return b.Radius > 0 && b.Samples > 1 }

// Batch is the triangles of one draw call and the state they are drawn with.
//
// A batch with the clean blur holds one sprite, with its ordinary quad or mesh.
// The backend takes the texels under those triangles as the sprite's own, and
// grows the quad itself. It uses the texture's own twin.
type Batch struct {
	Texture TextureID
	Blend   Blend
	Blur    Blur
	// ReadsTwin chooses the shader that multiplies the filtered colours by the alpha
	// of Twin, which need not be Texture. Without a Twin, that alpha is zero.
	ReadsTwin bool
	Twin      TextureID
	Vertices  []Vertex
	Indices   []uint16 // three for each triangle, into Vertices
}

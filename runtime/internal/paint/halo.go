package paint

import (
	"image"
	"image/color"
	"math"
	"slices"

	"github.com/atlas/atlas/blur"
	"github.com/atlas/atlas/internal/raster"
	"github.com/atlas/atlas/runtime"
)

// Cutout is what a clean blur reads: two equal cutouts blur to the same image. A backend copies
// its texels, premultiplied, into an image with a transparent margin, blurs that along its rows
// and then its columns, and draws the result in place of the sprite.
type Cutout struct {
	Texture runtime.TextureID
	Radius  float32
	// Texels bounds the sprite's own texels in the texture.
	Texels image.Rectangle
	// Mask holds three corners for each triangle, with X and Y in texels of the
	// texture. A texel is the sprite's own if its centre is covered.
	Mask []runtime.Vertex
}

// Equal reports whether c and other blur to the same image.
func (c Cutout) Equal(other Cutout) bool {
	return c.Texture == other.Texture && c.Radius == other.Radius && slices.Equal(c.Mask, other.Mask)
}

// Blurred returns the bounds of the blurred image, in texels of the texture.
func (c Cutout) Blurred() image.Rectangle { return c.Texels.Inset(-blur.Reach(c.Radius)) }

// Halo is the plan for a sprite with the clean blur: cut it out, premultiplied,
// blur that, and draw the result on a larger quad.
type Halo struct {
	Cutout
	// Quad holds two triangles that place the blurred image on the target.
	Quad    [6]runtime.Vertex
	Factors Factors
}

// QuadIndices returns the indices that go with a Halo's Quad.
func QuadIndices() []uint16 { return []uint16{0, 1, 2, 3, 4, 5} }

// NewHalo plans a batch with the clean blur. It reports false if the sprite has no texels.
func NewHalo(b runtime.Batch, texture runtime.TextureSource) (Halo, bool) {
	size := image.Pt(texture.Width, texture.Height)
	h := Halo{
		Cutout:  Cutout{Texture: b.Texture, Radius: b.Blur.Radius, Mask: make([]runtime.Vertex, len(b.Indices))},
		Factors: FactorsOf(b.Blend),
	}
	for i, index := range b.Indices {
		v := b.Vertices[index]
		h.Mask[i] = runtime.Vertex{X: Snap(v.U * float32(size.X)), Y: Snap(v.V * float32(size.Y))}
	}
	largest, found := largestTriangle(h.Mask)
	if !found {
		return Halo{}, false
	}
	if h.Texels = bounds(h.Mask, size); h.Texels.Empty() {
		return Halo{}, false
	}

	// A sprite is flat, so one triangle tells where every texel lands.
	texels := [3]runtime.Vertex(h.Mask[largest:])
	a, c, d := b.Vertices[b.Indices[largest]], b.Vertices[b.Indices[largest+1]], b.Vertices[b.Indices[largest+2]]
	toX := NewPlane(texels, float64(a.X), float64(c.X), float64(d.X))
	toY := NewPlane(texels, float64(a.Y), float64(c.Y), float64(d.Y))
	tint := a.Color
	if !texture.Premultiplied {
		// The blurred image is weighed by alpha already; blending must not do it again.
		tint, h.Factors.Weigh = raster.Premultiplied(color.NRGBA(tint)), false
	}
	grown := h.Blurred()
	for i, corner := range [6]image.Point{{0, 0}, {0, 1}, {1, 0}, {1, 1}, {1, 0}, {0, 1}} {
		x, y := float64(grown.Min.X+corner.X*grown.Dx()), float64(grown.Min.Y+corner.Y*grown.Dy())
		h.Quad[i] = runtime.Vertex{
			X: float32(toX.At(x, y)), Y: float32(toY.At(x, y)),
			U: float32(corner.X), V: float32(corner.Y),
			Color: tint,
		}
	}
	return h, true
}

// largestTriangle returns where the largest triangle starts in corners. It
// reports false if none has an area, or if a corner is not a finite number.
func largestTriangle(corners []runtime.Vertex) (start int, found bool) {
	var largest float64
	for i := 0; i < len(corners); i += 3 {
		area := math.Abs(Area([3]runtime.Vertex(corners[i:])))
		if !(area <= math.MaxFloat64) {
			return 0, false
		}
		if area > largest {
			start, largest = i, area
		}
	}
	return start, largest > 0
}

// bounds returns the texels that corners enclose in a texture of the given size.
func bounds(corners []runtime.Vertex, size image.Point) image.Rectangle {
	low, high := corners[0], corners[0]
	for _, c := range corners {
		low.X, low.Y = min(low.X, c.X), min(low.Y, c.Y)
		high.X, high.Y = max(high.X, c.X), max(high.Y, c.Y)
	}
	return image.Rect(
		FirstCentre(float64(low.X), size.X), FirstCentre(float64(low.Y), size.Y),
		FirstCentre(float64(high.X), size.X), FirstCentre(float64(high.Y), size.Y))
}

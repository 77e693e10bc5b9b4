//go:build cgo && (linux || darwin || windows)

package gl

import (
	"image"

	"github.com/atlas/atlas/blur"
	"github.com/atlas/atlas/runtime"
	"github.com/atlas/atlas/runtime/internal/paint"
)

// cleanBlur queues the calls that leave a halo's image in device.blurred, unless
// it is there already or the frame only counts, and fits the quad to that image.
func (c *canvas) cleanBlur(halo *paint.Halo, tex texture) error {
	// The passes skip texels, so the image may reach a little past the halo.
	bounds, stride := halo.Blurred(), blur.Stride(halo.Radius)
	size := bounds.Size().Add(image.Pt(stride-1, stride-1)).Div(stride)
	whole := image.Rectangle{Max: size.Mul(stride)}.Add(bounds.Min)
	for i, corner := range halo.Quad {
		halo.Quad[i].U = corner.U * float32(bounds.Dx()) / float32(whole.Dx())
		halo.Quad[i].V = corner.V * float32(bounds.Dy()) / float32(whole.Dy())
	}
	if c.target.Overdraw || halo.Equal(c.cutout) {
		return nil
	}
	if err := c.checkSize("a blurred sprite of "+tex.Name, bounds.Size()); err != nil {
		return err
	}
	c.cutout = halo.Cutout

	// Taps are clamped to an image's edge, so a margin of one texel stands for any.
	own := halo.Texels.Inset(-1)
	last := call{shader: shader{texel: cutTexel}, texture: tex.name, into: &c.device.cut, view: own, size: own.Size()}
	if paint.IsStraight(tex.TextureSource) {
		last.shader.alpha = multiplied
	}
	c.stream.add(last, halo.Mask, nil)
	pass := func(t texel, into *surface, view image.Rectangle, size image.Point) {
		next := call{shader: shader{texel: t}, blur: runtime.Blur{Radius: halo.Radius}, texture: last.into.texture, into: into, view: view, size: size}
		c.stream.add(next, cover(view, last.view), nil)
		last = next
	}
	pass(acrossTexel, &c.device.across, image.Rect(whole.Min.X, own.Min.Y, whole.Max.X, own.Max.Y), image.Pt(size.X, own.Dy()))
	pass(downTexel, &c.device.blurred, whole, size)
	return nil
}

// cover returns a triangle that fills view from a texture that spans source. Two
// would shade the pixels along their seam twice.
func cover(view, source image.Rectangle) []runtime.Vertex {
	corner := func(x, y int) runtime.Vertex {
		return runtime.Vertex{
			X: float32(x), Y: float32(y),
			U: float32(x-source.Min.X) / float32(source.Dx()), V: float32(y-source.Min.Y) / float32(source.Dy()),
		}
	}
	low, far := view.Min, view.Max.Add(view.Size())
	return []runtime.Vertex{corner(low.X, low.Y), corner(low.X, far.Y), corner(far.X, low.Y)}
}

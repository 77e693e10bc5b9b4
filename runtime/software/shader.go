package software

import (
	"image"
	"math"

	"github.com/atlas/atlas/blur"
	"github.com/atlas/atlas/runtime"
	"github.com/atlas/atlas/runtime/internal/paint"
)

// drawState is the state that a batch's triangles are drawn with.
type drawState struct {
	levels  []*image.RGBA
	twin    *image.RGBA // whose alpha replaces that of the texels, and multiplies them
	opaque  bool        // the texels' alpha is a twin that the shader does not read
	factors paint.Factors
	blur    runtime.Blur // the example blur, or none
	count   bool         // count the triangle in place of drawing it
}

// shader colours the spans of one band.
type shader struct {
	sampler *blur.Sampler
	// What sampler was made for.
	state   *drawState
	texture *image.RGBA
}

// exampleBlur returns the sampler for a triangle with the engine's blur.
func (s *shader) exampleBlur(t *triangle) *blur.Sampler {
	if b := t.state; s.state != b || s.texture != t.texture {
		radius := b.blur.Radius * float32(t.texture.Rect.Dx()) / float32(b.levels[0].Rect.Dx())
		s.sampler, s.state, s.texture = blur.NewSampler(t.texture, radius, b.blur.Samples), b, t.texture
	}
	return s.sampler
}

// fixed is a texture coordinate in texels, with 32 bits after the point.
type fixed int64

const texel fixed = 1 << 32

// toFixed clamps v to a range that the widest span cannot step out of.
func toFixed(v float64) fixed {
	const largest = 1 << 16
	if math.IsNaN(v) {
		return 0
	}
	return fixed(min(max(v, -largest), largest) * float64(texel))
}

// drawSpan draws t into dst, whose first pixel has its centre at (x, y).
func (s *shader) drawSpan(dst []uint8, t *triangle, x, y float64) {
	b := t.state
	if b.count {
		for i := 0; i < len(dst); i += 4 {
			dst[i] = min(dst[i], 254) + 1
		}
		return
	}
	var blurred *blur.Sampler
	if b.blur.IsExample() {
		blurred = s.exampleBlur(t)
	}
	u, du := toFixed(t.u.At(x, y)), toFixed(t.u.PerX)
	v, dv := toFixed(t.v.At(x, y)), toFixed(t.v.PerX)
	for ; len(dst) >= 4; dst, u, v = dst[4:], u+du, v+dv {
		var src rgba
		if blurred != nil {
			src = fromColor(blurred.At(float64(u)/float64(texel), float64(v)/float64(texel)))
		} else {
			src = filter(t.texture, u, v)
		}
		switch {
		case b.opaque:
			src = src.withAlpha(255)
		case b.twin == t.texture:
			src = src.premultiply()
		case b.twin != nil:
			src = src.withAlpha(alphaAt(b.twin, t.texture, u, v)).premultiply()
		}
		if src == 0 {
			continue
		}
		if t.tint != white {
			src = src.modulate(t.tint)
		}
		alpha := src.alpha()
		if alpha == 255 && b.factors.Cover {
			src.store(dst)
			continue
		}
		under := load(dst)
		if b.factors.Weigh {
			src = src.scale(alpha)
		}
		if b.factors.Cover {
			under = under.scale(255 - alpha)
		}
		src.add(under).store(dst)
	}
}

// alphaAt reads a twin at the place that u and v are on another texture.
func alphaAt(twin, texture *image.RGBA, u, v fixed) uint64 {
	rescale := func(at fixed, to, from int) fixed { return at / fixed(from) * fixed(to) }
	return filter(twin, rescale(u, twin.Rect.Dx(), texture.Rect.Dx()), rescale(v, twin.Rect.Dy(), texture.Rect.Dy())).alpha()
}

// filter reads a texture linearly, clamped to its edges, in 256ths of a texel.
func filter(texture *image.RGBA, u, v fixed) rgba {
	const toCentre = texel/2 - texel/512 // and half a step, to round
	u, v = (u-toCentre)>>24, (v-toCentre)>>24
	x, y, nextX, nextY := int(u>>8), int(v>>8), uint64(u&255), uint64(v&255)
	lastX, lastY := texture.Rect.Dx()-1, texture.Rect.Dy()-1

	left, top := 4*min(max(x, 0), lastX), texture.Stride*min(max(y, 0), lastY)
	topLeft := load(texture.Pix[top+left:])
	if nextX|nextY == 0 {
		return topLeft
	}
	right, bottom := 4*min(max(x+1, 0), lastX), texture.Stride*min(max(y+1, 0), lastY)
	above := topLeft.mix(load(texture.Pix[top+right:]), nextX)
	below := load(texture.Pix[bottom+left:]).mix(load(texture.Pix[bottom+right:]), nextX)
	return above.mix(below, nextY)
}

// Package paint holds what the GL and software backends must agree on: which
// calls they refuse, and how a batch becomes triangles and blend factors.
package paint

import (
	"fmt"
	"image"
	"image/color"

	"github.com/atlas/atlas/diag"
	"github.com/atlas/atlas/internal/limit"
	"github.com/atlas/atlas/runtime"
)

// ErrNoFrame reports drawing or reading before the first Begin.
var ErrNoFrame = diag.Errorf("", 0, "no frame has begun").WithFix("call Begin first")

// CheckTarget refuses a target that no backend draws into.
func CheckTarget(t runtime.Target) error {
	if min(t.Width, t.Height) < 1 || max(t.Width, t.Height) > limit.ImageSide {
		return diag.Errorf("", 0, "cannot draw a picture of %dx%d", t.Width, t.Height).
			WithFix("each side must be from 1 to %d", limit.ImageSide)
	}
	return nil
}

// ClearColor returns what a frame starts as.
func ClearColor(t runtime.Target) color.RGBA {
	if t.Overdraw {
		return color.RGBA{A: 255}
	}
	return t.Background
}

// Levels decodes a texture and checks that it is what it was said to be.
func Levels(src runtime.TextureSource) ([]*image.RGBA, error) {
	levels, err := src.Levels()
	if err != nil {
		return nil, err
	}
	if len(levels) == 0 {
		return nil, fmt.Errorf("%s: has no pixels", src.Name)
	}
	for i, level := range levels {
		if size, due := level.Rect.Size(), image.Pt(max(src.Width>>i, 1), max(src.Height>>i, 1)); size != due {
			return nil, fmt.Errorf("%s: has %dx%d pixels in level %d, where %dx%d are due", src.Name, size.X, size.Y, i, due.X, due.Y)
		}
	}
	return levels, nil
}

// IsStraight reports whether a texture's bytes are yet to be multiplied by alpha.
func IsStraight(src runtime.TextureSource) bool { return !src.Premultiplied || src.HasTwin }

// UnknownTexture reports a batch whose texture is not on the canvas.
func UnknownTexture(id runtime.TextureID) error {
	return fmt.Errorf("texture %d was freed or never uploaded", id)
}

// CheckBatch refuses a batch that would read outside its vertices, or whose blur
// is past the limits.
func CheckBatch(b runtime.Batch) error {
	if r := b.Blur.Radius; !(r <= limit.BlurRadius) {
		return diag.Errorf("", 0, "blur radius %g is past the limit of %d texels", r, limit.BlurRadius).WithFix("use a smaller one")
	}
	if n := b.Blur.Samples; n > limit.BlurSamples {
		return diag.Errorf("", 0, "%d blur samples are past the limit of %d", n, limit.BlurSamples).
			WithFix("use fewer, or none for the clean blur")
	}
	if len(b.Indices)%3 != 0 {
		return fmt.Errorf("a batch has %d indices, which are not whole triangles", len(b.Indices))
	}
	for _, i := range b.Indices {
		if int(i) >= len(b.Vertices) {
			return fmt.Errorf("a batch names vertex %d but has only %d", i, len(b.Vertices))
		}
	}
	return nil
}

// Factors is a blend function. The zero value is ONE, ONE.
type Factors struct {
	Weigh bool // the source factor is SRC_ALPHA
	Cover bool // the destination factor is ONE_MINUS_SRC_ALPHA
}

// FactorsOf returns the factors that b names.
func FactorsOf(b runtime.Blend) Factors {
	return Factors{Weigh: b != runtime.BlendPremultiplied, Cover: b != runtime.BlendAdditive}
}

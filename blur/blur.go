// Package blur holds two blurs, each as GLSL and as Go for the CPU.
//
// Both weigh a texel at offset (x, y) by (r - |x|)(r - |y|), a tent of radius r.
// The example blur is the one in cocos2d-x's example_Blur.fsh, faults included:
// see [Sampler] and [ExampleGLSL]. The clean blur reads a sprite's own texels
// only and keeps its whole halo: see [Clean] and [CleanGLSL].
//
// The Go versions compute in integers, so their results are the same on every machine.
package blur

import "math"

// unit is the number of steps in a texel, which is what GL's filters resolve.
const (
	unitBits = 8
	unit     = 1 << unitBits
)

// Reach returns how many texels [Clean] adds on each side of an image. The
// outermost of them are transparent, so a linear filter fades out inside it.
func Reach(radius float32) int {
	if radius > 0 {
		return int(math.Ceil(float64(radius)))
	}
	return 0
}

// toUnits converts texels to steps.
func toUnits(texels float64) int64 { return int64(math.Round(texels * unit)) }

// Package ycc turns luma and chroma into RGB as libjpeg and libwebp do. They
// interpolate chroma that has half the resolution, where package image repeats
// it, which shifts colours at edges by tens of levels.
package ycc

import (
	"image"

	"github.com/atlas/atlas/internal/parallel"
)

// Matrix converts one pixel.
type Matrix func(y, cb, cr uint8) (r, g, b uint8)

// Full is JPEG's matrix, whose samples run from 0 to 255, in libjpeg's fixed point.
func Full(y, cb, cr uint8) (r, g, b uint8) {
	luma, blue, red := int(y)<<16+1<<15, int(cb)-128, int(cr)-128
	level := func(v int) uint8 { return uint8(min(max(v>>16, 0), 255)) }
	return level(luma + 91881*red), level(luma - 22554*blue - 46802*red), level(luma + 116130*blue)
}

// Video is BT.601 with luma from 16 to 235, in libwebp's fixed point.
func Video(y, cb, cr uint8) (r, g, b uint8) {
	scale := func(v uint8, by int) int { return int(v) * by >> 8 }
	level := func(v int) uint8 { return uint8(min(max(v>>6, 0), 255)) }
	luma := scale(y, 19077)
	return level(luma + scale(cr, 26149) - 14234),
		level(luma - scale(cb, 6419) - scale(cr, 13320) + 8708),
		level(luma + scale(cb, 33050) - 17685)
}

// ToNRGBA converts an image that starts at (0, 0).
func ToNRGBA(src *image.YCbCr, matrix Matrix) *image.NRGBA {
	dst := image.NewNRGBA(src.Rect)
	width, height := src.Rect.Dx(), src.Rect.Dy()
	across, down := subsampling(src.SubsampleRatio)
	smooth := across <= 2 // libjpeg repeats chroma that is any coarser, down as well as across
	columns := make([][2]int, width)
	for x := range columns {
		columns[x][0], columns[x][1] = neighbours(x, width, across, smooth)
	}
	parallel.Each(height, func(y int) {
		near, far := neighbours(y, height, down, smooth)
		near, far = near*src.CStride, far*src.CStride
		chroma := func(plane []uint8, c [2]int) uint8 {
			return uint8((9*int(plane[near+c[0]]) + 3*int(plane[near+c[1]]) + 3*int(plane[far+c[0]]) + int(plane[far+c[1]]) + 8) >> 4)
		}
		luma, row := src.Y[y*src.YStride:], dst.Pix[y*dst.Stride:]
		for x, c := range columns {
			pixel := row[4*x:][:4]
			pixel[0], pixel[1], pixel[2] = matrix(luma[x], chroma(src.Cb, c), chroma(src.Cr, c))
			pixel[3] = 255
		}
	})
	return dst
}

func subsampling(ratio image.YCbCrSubsampleRatio) (across, down int) {
	factors := map[image.YCbCrSubsampleRatio][2]int{
		image.YCbCrSubsampleRatio444: {1, 1}, image.YCbCrSubsampleRatio422: {2, 1}, image.YCbCrSubsampleRatio420: {2, 2},
		image.YCbCrSubsampleRatio440: {1, 2}, image.YCbCrSubsampleRatio411: {4, 1}, image.YCbCrSubsampleRatio410: {4, 2},
	}[ratio]
	return factors[0], factors[1]
}

// neighbours is the chroma sample that covers a pixel, and the next nearest.
func neighbours(pixel, pixels, factor int, smooth bool) (near, far int) {
	near = pixel / factor
	if factor == 1 || !smooth {
		return near, near
	}
	return near, min(max(near+2*(pixel&1)-1, 0), (pixels-1)/2)
}

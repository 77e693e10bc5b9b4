package texture

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"fmt"
	"image"
	"image/color"

	"github.com/HugoSmits86/nativewebp"
	"golang.org/x/image/webp"

	"github.com/atlas/atlas/internal/raster"
	"github.com/atlas/atlas/texture/internal/ycc"
)

func probeWebP(src *source) (h header, err error) {
	head, err := src.Peek(25)
	if err != nil {
		return h, err
	}
	const animated, losslessAlpha = 0x02, 0x10
	chunk, flags, lossless := string(head[12:16]), head[20], head[24]
	if chunk == "VP8X" && flags&animated != 0 {
		return h, unsupported("animated WebP")
	}
	h.leastSize = 8 + int64(binary.LittleEndian.Uint32(head[4:]))
	firstPartition := uint24(head[20:]).int() >> 5
	config, err := webp.DecodeConfig(src)
	h.Width, h.Height, h.Format = config.Width, config.Height, RGB888
	if config.ColorModel == color.NYCbCrAModel || chunk == "VP8L" && lossless&losslessAlpha != 0 {
		h.Format = RGBA8888
	}
	// A lossy frame's first partition spends over a bit on each 16x16 block.
	if chunk == "VP8 " && 8*firstPartition < h.Width*h.Height/256 {
		return h, fmt.Errorf("%w: it is too short for %dx%d", errTruncated, h.Width, h.Height)
	}
	return h, err
}

func decodeWebP(data []byte, _ Info) (*image.NRGBA, error) {
	img, err := webp.Decode(bytes.NewReader(data))
	if err != nil {
		return nil, err
	}
	// Package image would read a lossy WebP's samples with JPEG's range.
	switch img := img.(type) {
	case *image.YCbCr:
		return ycc.ToNRGBA(img, ycc.Video), nil
	case *image.NYCbCrA:
		pixels := ycc.ToNRGBA(&img.YCbCr, ycc.Video)
		eachRow(pixels, func(y int, row []byte) {
			for x, alpha := range img.A[y*img.AStride:][:len(row)/4] {
				row[4*x+3] = alpha
			}
		})
		return pixels, nil
	}
	return storedPixels(img), nil
}

// encodeWebP is lossless. It writes a palette if there can be one, which makes a far smaller file.
func encodeWebP(img *image.NRGBA, _ Encoding) ([]byte, error) {
	var file bytes.Buffer
	var picture image.Image = img
	if indexed := raster.Index(img, color.NRGBA{}); indexed != nil {
		for i, c := range indexed.Palette {
			indexed.Palette[i] = premultipliedExactly(c.(color.NRGBA))
		}
		picture = indexed
	}
	err := nativewebp.Encode(&file, picture, nil)
	return file.Bytes(), err
}

// premultipliedExactly rounds so that package draw, with which the encoder reads a palette, gets c back.
func premultipliedExactly(c color.NRGBA) color.RGBA64 {
	weight := uint32(cmp.Or(c.A, 0xff)) // it does not divide by an alpha of zero
	level := func(v uint8) uint16 { return uint16((uint32(v)<<8*weight + 0xfe) / 0xff) }
	return color.RGBA64{R: level(c.R), G: level(c.G), B: level(c.B), A: uint16(c.A) * 0x101}
}

// premultiplyWebP is what libwebp does for MODE_rgbA.
func premultiplyWebP(c, a uint32) uint32 { return c * a / 255 }

package texture_test

import (
	"bytes"
	"fmt"
	"image"
	"image/png"
	"path/filepath"
	"testing"
	"time"

	"github.com/disintegration/imaging"

	"github.com/atlas/atlas/internal/sharedtest"
	"github.com/atlas/atlas/texture"
)

const (
	benchSide = 2048
	tileSide  = 480 // every block size divides it
)

// BenchmarkBlocks reports the time to decode a page over the time that image/png
// takes for the same picture: x-png. ASTC and ETC1 pages are real encodings of
// sprites. No encoder of the other formats is packaged, so their blocks are
// random; x-png-sprites sets each against a PNG of the sprites too.
func BenchmarkBlocks(b *testing.B) {
	dir := b.TempDir()
	demo := readPNG(b, sharedtest.Root(b, "testdata", "demo", "res", "hero.png"))
	tile := imaging.Resize(imaging.Crop(demo, image.Rect(0, 0, 400, 300)), tileSide, tileSide, imaging.Lanczos)
	source := writeFile(b, dir, "tile.png", standardPNG(b, tile))
	sprites := standardPNG(b, &image.NRGBA{Pix: tiled(tile.Pix, texture.RGBA8888), Stride: 4 * benchSide, Rect: image.Rect(0, 0, benchSide, benchSide)})

	run := func(format texture.PixelFormat, glCode int, texels func(b *testing.B) []byte) {
		b.Run(format.String(), func(b *testing.B) {
			file := ktx(glCode, benchSide, benchSide, texels(b))
			same := standardPNG(b, decodeBytes(b, file).Pixels)
			var ours, ofSame, ofSprites time.Duration
			for b.Loop() {
				ours += timed(func() { decodeBytes(b, file) })
				ofSame += timed(func() { _, _ = png.Decode(bytes.NewReader(same)) })
				ofSprites += timed(func() { _, _ = png.Decode(bytes.NewReader(sprites)) })
			}
			b.ReportMetric(float64(ours)/float64(b.N), "ns/op")
			b.ReportMetric(float64(ours)/float64(ofSame), "x-png")
			b.ReportMetric(float64(ours)/float64(ofSprites), "x-png-sprites")
		})
	}
	const headerBytes = 16 // of both PKM and ASTC
	encoded := filepath.Join(dir, "tile.astc")
	run(texture.ETC1, 0x8d64, func(b *testing.B) []byte {
		runTool(b, "etc1tool", source, "--encode", "-o", encoded)
		return tiled(readFile(b, encoded)[headerBytes:], texture.ETC1)
	})
	for _, c := range []struct {
		format texture.PixelFormat
		glCode int
	}{
		{texture.ETC2RGB, 0x9274}, {texture.ETC2RGBA, 0x9278}, {texture.PVRTC2A, 0x8c03}, {texture.PVRTC4A, 0x8c02},
		{texture.DXT1, 0x83f1}, {texture.DXT3, 0x83f2}, {texture.DXT5, 0x83f3},
		{texture.ATCRGB, 0x8c92}, {texture.ATCExplicitAlpha, 0x8c93}, {texture.ATCInterpolatedAlpha, 0x87ee},
	} {
		run(c.format, c.glCode, func(*testing.B) []byte { return noise(int(c.format.Bytes(benchSide, benchSide, 1)), 0) })
	}
	for format := texture.ASTC4x4; format <= texture.ASTC12x12; format++ {
		run(format, 0x93b0+int(format-texture.ASTC4x4), func(b *testing.B) []byte {
			runTool(b, "astcenc", "-cl", source, encoded, fmt.Sprintf("%dx%d", format.Block().X, format.Block().Y), "-medium")
			return tiled(readFile(b, encoded)[headerBytes:], format)
		})
	}
}

// tiled fills a page with a tile's blocks. Each copy is moved down, since a
// row that repeats itself would compress as no real page does.
func tiled(tile []byte, format texture.PixelFormat) (page []byte) {
	block, size := format.Block(), int(format.Bytes(1, 1, 1))
	columns, rows := tileSide/block.X, tileSide/block.Y
	for y := 0; y*block.Y < benchSide; y++ {
		for x := 0; x*block.X < benchSide; x++ {
			row := (y + x/columns*rows/5) % rows
			page = append(page, tile[(row*columns+x%columns)*size:][:size]...)
		}
	}
	return page
}

func standardPNG(b *testing.B, img image.Image) []byte {
	var file bytes.Buffer
	if err := png.Encode(&file, img); err != nil {
		b.Fatal(err)
	}
	return file.Bytes()
}

func timed(do func()) time.Duration {
	start := time.Now()
	do()
	return time.Since(start)
}

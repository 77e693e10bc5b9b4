package picture

import (
	"bytes"
	"encoding/binary"
	"hash/crc32"
	"image"
	"io"
	"time"

	"github.com/klauspost/compress/zlib"
)

// WritePNG writes 8-bit RGBA with exactly the picture's bytes.
func WritePNG(w io.Writer, img *image.NRGBA) error {
	out := newPNGWriter(w, img.Rect.Size())
	out.chunk("IDAT", out.deflate(img, img.Rect))
	return out.end()
}

// WriteAPNG writes an animated PNG (PNG specification, third edition, 11.3.6).
// Each frame after the first holds only the rectangle that changed.
func WriteAPNG(w io.Writer, film Film) error {
	var (
		out      *pngWriter
		previous *image.NRGBA
		sequence uint32
	)
	next := func() uint32 { sequence++; return sequence - 1 }
	for i, delay := range film.ticks(time.Millisecond, 1) {
		frame, err := film.Frame(i)
		if err != nil {
			return err
		}
		area := frame.Rect
		if previous == nil {
			out = newPNGWriter(w, area.Size())
			out.chunk("acTL", animationControl{Frames: uint32(len(film.Delays))})
		} else {
			area = changed(previous, frame)
		}
		corner := area.Min.Sub(frame.Rect.Min)
		out.chunk("fcTL", frameControl{
			Sequence: next(), Width: uint32(area.Dx()), Height: uint32(area.Dy()),
			X: uint32(corner.X), Y: uint32(corner.Y), Delay: uint16(delay), PerSecond: 1000,
		})
		if previous == nil {
			out.chunk("IDAT", out.deflate(frame, area))
		} else {
			out.chunk("fdAT", next(), out.deflate(frame, area))
		}
		previous = frame
	}
	return out.end()
}

type imageHeader struct {
	Width, Height                                     uint32
	Depth, ColourType, Compression, Filter, Interlace uint8
}

type animationControl struct {
	Frames uint32
	Plays  uint32 // zero is for ever
}

type frameControl struct {
	Sequence, Width, Height, X, Y uint32
	Delay, PerSecond              uint16
	Dispose, Blend                uint8 // zero keeps the canvas, and replaces the rectangle
}

// pngWriter exists because image/png picks a colour type for each image, while
// the frames of an animation must share one. It keeps its first error for end.
type pngWriter struct {
	w        io.Writer
	err      error
	deflater *zlib.Writer
}

func newPNGWriter(w io.Writer, size image.Point) *pngWriter {
	const truecolourWithAlpha = 6
	p := &pngWriter{w: w, deflater: zlib.NewWriter(nil)}
	_, p.err = io.WriteString(w, "\x89PNG\r\n\x1a\n")
	p.chunk("IHDR", imageHeader{Width: uint32(size.X), Height: uint32(size.Y), Depth: 8, ColourType: truecolourWithAlpha})
	return p
}

func (p *pngWriter) chunk(name string, fields ...any) {
	data := append(make([]byte, 4), name...)
	for _, field := range fields {
		if p.err == nil {
			data, p.err = binary.Append(data, binary.BigEndian, field)
		}
	}
	if p.err == nil {
		binary.BigEndian.PutUint32(data, uint32(len(data)-8))
		_, p.err = p.w.Write(binary.BigEndian.AppendUint32(data, crc32.ChecksumIEEE(data[4:])))
	}
}

func (p *pngWriter) end() error {
	p.chunk("IEND")
	return p.err
}

// deflate compresses a rectangle of img, each byte as its difference from the
// pixel to its left.
func (p *pngWriter) deflate(img *image.NRGBA, area image.Rectangle) []byte {
	const filterSub = 1
	var data bytes.Buffer
	p.deflater.Reset(&data)
	line := append([]byte{filterSub}, make([]byte, 4*area.Dx())...)
	for y := area.Min.Y; y < area.Max.Y; y++ {
		pixels := row(img, area, y)
		copy(line[1:], pixels[:4])
		for i := 4; i < len(pixels); i++ {
			line[1+i] = pixels[i] - pixels[i-4]
		}
		_, _ = p.deflater.Write(line) // a bytes.Buffer cannot fail
	}
	_ = p.deflater.Close()
	return data.Bytes()
}

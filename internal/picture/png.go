package picture

import (
	"bytes"
	"encoding/binary"
	"image"
	"io"
	"time"

	"github.com/atlas/atlas/internal/files"
	"github.com/atlas/atlas/internal/pngfile"
	"github.com/atlas/atlas/internal/raster"
)

// WritePNG writes 8-bit RGBA with exactly the picture's bytes.
func WritePNG(w io.Writer, img *image.NRGBA) error {
	const quick = 4
	rows := pngfile.Picture{Pix: raster.Crop(img, img.Rect).Pix, Width: img.Rect.Dx(), Height: img.Rect.Dy(), Channels: 4}
	_, err := w.Write(pngfile.Encode(rows, pngfile.Options{Level: quick}))
	return err
}

// SavePNG is WritePNG to a file.
func SavePNG(path string, img *image.NRGBA) error {
	return files.Write(path, func(w io.Writer) error { return WritePNG(w, img) })
}

// WriteAPNG writes an animated PNG, as the third edition of the PNG specification
// has it. Each frame after the first holds only the rectangle that changed.
func WriteAPNG(w io.Writer, film Film) error {
	out := apngWriter{w: w, frames: uint32(len(film.Delays))}
	_, out.err = io.WriteString(w, pngfile.Magic)
	var previous *image.NRGBA
	for i, milliseconds := range film.ticks(time.Millisecond, 1) {
		frame, err := film.Frame(i)
		if err != nil {
			return err
		}
		area := frame.Rect
		if previous != nil {
			area = changed(previous, frame)
		}
		var still bytes.Buffer
		if err := WritePNG(&still, frame.SubImage(area).(*image.NRGBA)); err != nil {
			return err
		}
		out.frame(still.Bytes(), area.Sub(frame.Rect.Min), milliseconds)
		previous = frame
	}
	out.chunk("IEND")
	return out.err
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

// apngWriter splices still PNGs into an animation. It keeps its first error.
type apngWriter struct {
	w                io.Writer
	frames, sequence uint32
	err              error
}

func (a *apngWriter) frame(still []byte, area image.Rectangle, milliseconds int) {
	first := a.sequence == 0
	for name, chunk := range pngfile.Chunks(still) {
		switch data := pngfile.Body(chunk); {
		case name == "IHDR":
			if first {
				a.chunk(name, data)
				a.chunk("acTL", animationControl{Frames: a.frames})
			}
			a.chunk("fcTL", frameControl{
				Sequence: a.next(), Width: uint32(area.Dx()), Height: uint32(area.Dy()),
				X: uint32(area.Min.X), Y: uint32(area.Min.Y), Delay: uint16(milliseconds), PerSecond: 1000,
			})
		case name == "IDAT" && first:
			a.chunk(name, data)
		case name == "IDAT":
			a.chunk("fdAT", a.next(), data)
		}
	}
}

func (a *apngWriter) next() uint32 {
	a.sequence++
	return a.sequence - 1
}

func (a *apngWriter) chunk(name string, fields ...any) {
	var data []byte
	for _, field := range fields {
		if a.err == nil {
			data, a.err = binary.Append(data, binary.BigEndian, field)
		}
	}
	if a.err == nil {
		_, a.err = a.w.Write(pngfile.AppendChunk(nil, name, data))
	}
}

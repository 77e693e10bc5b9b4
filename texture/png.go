package texture

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"errors"
	"image"
	"image/color"
	"image/png"
	"io"
	"slices"

	"github.com/klauspost/compress/flate"
	"github.com/klauspost/compress/zlib"

	"github.com/atlas/atlas/internal/pngfile"
	"github.com/atlas/atlas/internal/raster"
)

// probePNG reads the chunks before the pixels, since tRNS adds alpha.
func probePNG(src *source) (h header, err error) {
	if _, err := src.Discard(len(pngfile.Magic)); err != nil {
		return h, err
	}
	var (
		ihdr    pngfile.Header
		colours int
	)
	for {
		name, length, err := nextChunk(src)
		if err != nil {
			return h, err
		}
		switch name {
		case "CgBI":
			h.CgBI, h.Premultiplied = true, true
		case "IHDR":
			body, err := src.Peek(pngfile.HeaderBytes)
			if err != nil {
				return h, err
			}
			ihdr = pngfile.ParseHeader(body)
			h.Width, h.Height, h.Format = ihdr.Width, ihdr.Height, pngFormat(ihdr.ColourType)
			h.leastSize = ihdr.RowBytes() / deflateRatio
			h.Indexed = ihdr.ColourType&pngfile.Palette != 0
		case "PLTE":
			colours = length / 3
		case "tRNS":
			// Of a wrong checksum libpng warns, and drops the chunk.
			if rest, _ := src.Peek(min(length+4, src.Size())); ihdr.TakesTransparency(length, colours) && pngfile.Intact(name, rest) {
				h.Format = pngFormat(ihdr.ColourType | pngfile.Alpha)
			}
		case "eXIf":
			exif, _ := src.Peek(min(length, src.Size())) // Discard notices a short one
			h.Orientation = exifOrientation(exif)
		case "IEND":
			return h, errors.New("it has no pixels")
		case "IDAT":
			if src.whole == nil || src.endsWith(pngfile.End) {
				return h, nil
			}
			return h, skipToEnd(src, length)
		}
		if _, err := src.Discard(length + 4); err != nil {
			return h, err
		}
	}
}

func pngFormat(colourType byte) PixelFormat {
	return [...]PixelFormat{I8, RGB888, AI88, RGBA8888}[colourType>>1&3]
}

func nextChunk(src *source) (name string, length int, err error) {
	var head [8]byte
	_, err = io.ReadFull(src, head[:])
	return string(head[4:]), int(binary.BigEndian.Uint32(head[:])), err
}

// skipToEnd tells a PNG with bytes after its end from one that is cut short.
func skipToEnd(src *source, length int) error {
	for name := ""; name != "IEND"; {
		_, err := src.Discard(length + 4)
		if err != nil {
			return err
		}
		if name, length, err = nextChunk(src); err != nil {
			return err
		}
	}
	return nil
}

// decodePNG reads what libpng reads. That only warns of a chunk which is damaged or out
// of place, and of data after the last row, where image/png gives up; so it is shown neither.
func decodePNG(data []byte, info Info) (*image.NRGBA, error) {
	var (
		ihdr       pngfile.Header
		head, idat [][]byte
		colours    int
		keyed      bool
	)
	for name, chunk := range pngfile.Chunks(data) {
		switch {
		case name == "IDAT":
			idat = append(idat, chunk)
		case idat != nil:
		case name == "IHDR" && (head != nil || len(pngfile.Body(chunk)) != pngfile.HeaderBytes):
			return nil, errors.New("its IHDR is repeated, or of the wrong length")
		case name == "IHDR":
			ihdr, head = pngfile.ParseHeader(pngfile.Body(chunk)), append(head, chunk)
		case name == "PLTE" && ihdr.ColourType&pngfile.Palette != 0:
			head, colours = append(head, chunk), len(pngfile.Body(chunk))/3
		case name == "tRNS" && !keyed && ihdr.TakesTransparency(len(pngfile.Body(chunk)), colours) && pngfile.Intact(name, chunk[8:]):
			head, keyed = append(head, chunk), true
		}
	}
	if !info.CgBI {
		if pixels, err := decodeChunks(head, idat); !errors.Is(err, png.FormatError("too much pixel data")) {
			return pixels, err
		}
	}
	rows, err := standardIDAT(idat, ihdr, info.CgBI)
	if err != nil {
		return nil, err
	}
	pixels, err := decodeChunks(head, [][]byte{rows})
	if err == nil && info.CgBI {
		for p := pixels.Pix; len(p) >= 4; p = p[4:] {
			p[0], p[2] = p[2], p[0]
		}
	}
	return pixels, err
}

func decodeChunks(head, idat [][]byte) (*image.NRGBA, error) {
	var parts []io.Reader
	for _, part := range slices.Concat([][]byte{[]byte(pngfile.Magic)}, head, idat, [][]byte{[]byte(pngfile.End)}) {
		parts = append(parts, bytes.NewReader(part))
	}
	img, err := png.Decode(io.MultiReader(parts...))
	if err != nil {
		return nil, err
	}
	return storedPixels(img), nil
}

// standardIDAT holds the rows and no more, in the zlib frame that CgBI leaves out.
func standardIDAT(idat [][]byte, ihdr pngfile.Header, bare bool) ([]byte, error) {
	var deflated, framed bytes.Buffer
	for _, chunk := range idat {
		deflated.Write(pngfile.Body(chunk))
	}
	if !bare {
		deflated.Next(2)
	}
	w, err := zlib.NewWriterLevel(&framed, zlib.BestSpeed)
	if err != nil {
		return nil, err
	}
	if _, err := io.CopyN(w, flate.NewReader(&deflated), ihdr.RowBytes()); err != nil {
		return nil, err
	}
	if err := w.Close(); err != nil {
		return nil, err
	}
	return pngfile.AppendChunk(nil, "IDAT", framed.Bytes()), nil
}

// premultiplyPNG is CC_RGB_PREMULTIPLY_ALPHA (CCImage.h).
func premultiplyPNG(c, a uint32) uint32 { return c * (a + 1) >> 8 }

// Palette returns img as the encoding would index it, or nil if it has no palette or the colours are too many.
func (e Encoding) Palette(img *image.NRGBA) *image.Paletted {
	if !e.Indexed {
		return nil
	}
	// The engine's loader gives a palette alpha if any entry has some.
	background := color.NRGBA{}
	if !cmp.Or(e.Format, RGBA8888).HasAlpha() {
		background.A = 255
	}
	return raster.Index(img, background)
}

func encodePNG(img *image.NRGBA, e Encoding) ([]byte, error) {
	if indexed := e.Palette(img); indexed != nil {
		var file bytes.Buffer
		err := (&png.Encoder{CompressionLevel: png.BestCompression}).Encode(&file, indexed)
		return file.Bytes(), err
	}
	e.Indexed = false
	stored := e.storedFormat()
	picture := pngfile.Picture{
		Pix: packedSamples(img, stored), Width: img.Rect.Dx(), Height: img.Rect.Dy(), Channels: stored.row().block.bytes,
	}
	return pngfile.Encode(picture, pngfile.Options{Level: e.deflateLevel(), Thorough: e.Effort == Best}), nil
}

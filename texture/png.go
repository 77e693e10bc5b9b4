package texture

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"image"
	"image/png"
	"io"

	"github.com/klauspost/compress/flate"
	"github.com/klauspost/compress/zlib"

	"github.com/atlas/atlas/texture/internal/pngfile"
)

const pngMagic = pngfile.Magic

// The bits of a PNG's colour type.
const (
	pngPalette = 1 << iota
	pngColour
	pngAlpha
)

// probePNG reads the chunks before the pixels, since tRNS adds alpha.
func probePNG(src *source) (h header, err error) {
	if _, err := src.Discard(len(pngMagic)); err != nil {
		return h, err
	}
	var colourType byte
	for name := ""; name != "IDAT"; {
		var length int
		if name, length, err = nextChunk(src); err != nil {
			return h, err
		}
		switch name {
		case "CgBI":
			h.CgBI, h.Premultiplied = true, true
		case "IHDR":
			ihdr, err := src.Peek(13)
			if err != nil {
				return h, err
			}
			h.Width, h.Height = int(binary.BigEndian.Uint32(ihdr)), int(binary.BigEndian.Uint32(ihdr[4:]))
			colourType = ihdr[9]
			h.leastSize = int64(h.Width) * int64(h.Height) * pngBits(ihdr[8], colourType) / 8 / deflateRatio
		case "tRNS":
			colourType |= pngAlpha
		case "IEND":
			return h, errors.New("it has no pixels")
		case "IDAT":
			if src.whole == nil || src.endsWith(pngfile.End) {
				continue
			}
			return h.withPNGFormat(colourType), skipToEnd(src, length)
		}
		if _, err := src.Discard(length + 4); err != nil {
			return h, err
		}
	}
	return h.withPNGFormat(colourType), nil
}

func (h header) withPNGFormat(colourType byte) header {
	h.Format = [...]PixelFormat{I8, RGB888, AI88, RGBA8888}[colourType>>1&3]
	return h
}

func pngBits(depth, colourType byte) int64 {
	channels := int64(1)
	if colourType&(pngColour|pngPalette) == pngColour {
		channels = 3
	}
	if colourType&pngAlpha != 0 {
		channels++
	}
	return channels * int64(depth)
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

func decodePNG(data []byte, info Info) (*image.NRGBA, error) {
	// libpng only warns of a damaged chunk that the pixels do not need, where
	// image/png gives up; so it is shown none of those.
	parts := []io.Reader{bytes.NewReader(data[:len(pngMagic)])}
	var deflated []io.Reader
	for name, chunk := range pngfile.Chunks(data) {
		switch {
		case name == "IDAT" && info.CgBI:
			deflated = append(deflated, bytes.NewReader(chunk[8:len(chunk)-4]))
		case name == "IHDR", name == "PLTE", name == "tRNS", name == "IDAT":
			parts = append(parts, bytes.NewReader(chunk))
		}
	}
	if info.CgBI {
		idat, err := standardIDAT(io.MultiReader(deflated...), info)
		if err != nil {
			return nil, err
		}
		parts = append(parts, bytes.NewReader(idat))
	}
	img, err := png.Decode(io.MultiReader(append(parts, bytes.NewReader([]byte(pngfile.End)))...))
	if err != nil {
		return nil, err
	}
	pixels := storedPixels(img)
	if info.CgBI {
		for p := pixels.Pix; len(p) >= 4; p = p[4:] {
			p[0], p[2] = p[2], p[0]
		}
	}
	return pixels, nil
}

// standardIDAT gives a CgBI file's bare deflate stream the zlib frame that PNG asks for.
func standardIDAT(deflated io.Reader, info Info) ([]byte, error) {
	var framed bytes.Buffer
	w, err := zlib.NewWriterLevel(&framed, zlib.NoCompression)
	if err != nil {
		return nil, err
	}
	// Xcode writes 8 bits a channel; interlacing can double the rows' filter bytes.
	most := int64(info.Height+8) * int64(4*info.Width+2)
	if _, err := io.Copy(w, io.LimitReader(flate.NewReader(deflated), most)); err != nil {
		return nil, fmt.Errorf("CgBI pixels: %w", err)
	}
	if err := w.Close(); err != nil {
		return nil, err
	}
	return pngfile.AppendChunk(nil, "IDAT", framed.Bytes()), nil
}

// premultiplyPNG is CC_RGB_PREMULTIPLY_ALPHA (CCImage.h).
func premultiplyPNG(c, a uint32) uint32 { return c * (a + 1) >> 8 }

func encodePNG(img *image.NRGBA, e Encoding) ([]byte, error) {
	stored := e.Format
	if stored != RGB888 && stored != AI88 && stored != I8 {
		stored = RGBA8888
	}
	picture := pngfile.Picture{
		Pix: packedSamples(img, stored), Width: img.Rect.Dx(), Height: img.Rect.Dy(), Channels: stored.row().block.bytes,
	}
	return pngfile.Encode(picture, pngfile.Options{Level: e.Effort.deflateLevel(), Thorough: e.Effort == Best}), nil
}

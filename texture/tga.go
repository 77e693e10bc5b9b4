package texture

import (
	"encoding/binary"
	"image"
)

// TGA has no signature. These are the image types that the engine takes, without a palette.
var tgaSignatures = []signature{{1, "\x00\x02\x00\x00\x00\x00"}, {1, "\x00\x03\x00\x00\x00\x00"}, {1, "\x00\x0a\x00\x00\x00\x00"}}

type tgaHeader struct {
	_             [2]byte
	Type          uint8
	_             [9]byte
	Width, Height uint16
	Depth, _      uint8
}

var tgaFormats = map[uint8]PixelFormat{8: I8, 16: RGB5A1, 24: RGB888, 32: RGBA8888}

// probeTGA lets a TGA be priced, so that no total leaves one out.
func probeTGA(src *source) (h header, err error) {
	var file tgaHeader
	if err := binary.Read(src, binary.LittleEndian, &file); err != nil {
		return h, err
	}
	if h.Format = tgaFormats[file.Depth]; h.Format == 0 {
		return h, unsupported("TGA of %d bits a pixel", file.Depth)
	}
	h.Width, h.Height = int(file.Width), int(file.Height)
	const runLength, longestRun = 10, 128
	texelBytes := h.Format.Bytes(h.Width, h.Height, 1)
	if file.Type == runLength {
		texelBytes /= longestRun
	}
	h.leastSize = int64(binary.Size(file)) + texelBytes
	return h, nil
}

func refuseTGA([]byte, Info) (*image.NRGBA, error) { return nil, undecodable("TGA image") }

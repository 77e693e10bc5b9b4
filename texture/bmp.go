package texture

import (
	"bytes"
	"encoding/binary"
	"errors"
	"image"

	"golang.org/x/image/bmp"
)

type bmpHeader struct {
	_           [10]byte
	Start       uint32
	InfoSize    uint32
	_, Height   int32 // negative if the top row comes first
	_, Bits     uint16
	Compression uint32
}

// bmpPlainInfo is the size of the header that has no channel masks.
const bmpPlainInfo = 40

func probeBMP(src *source) (h header, err error) {
	var file bmpHeader
	head, _ := src.Peek(binary.Size(file)) // Decode notices a short one
	if _, err := binary.Decode(head, binary.LittleEndian, &file); err != nil {
		return h, errTruncated
	}
	if file.InfoSize < bmpPlainInfo {
		return h, undecodable("OS/2 BMP")
	}
	config, err := bmp.DecodeConfig(src)
	if errors.Is(err, bmp.ErrUnsupported) {
		return h, undecodable("kind of BMP (%d bits a pixel, compression %d)", file.Bits, file.Compression)
	}
	h.Width, h.Height, h.Format = config.Width, config.Height, RGBA8888 // axmol asks stb_image for four channels
	h.leastSize = int64(file.Start) + int64(h.Height)*int64(ceilDiv(h.Width*int(file.Bits), 32))*4
	return h, err
}

func decodeBMP(data []byte, _ Info) (*image.NRGBA, error) {
	img, err := bmp.Decode(bytes.NewReader(data))
	if err != nil {
		return nil, err
	}
	pixels := storedPixels(img)
	var file bmpHeader
	if _, err := binary.Decode(data, binary.LittleEndian, &file); err != nil || file.Bits != 32 || file.InfoSize != bmpPlainInfo {
		return pixels, err
	}
	// x/image takes the fourth byte for padding. stb_image takes it for alpha, unless it is zero throughout.
	var seen byte
	for y := range pixels.Rect.Dy() {
		stored := y
		if file.Height > 0 {
			stored = pixels.Rect.Dy() - 1 - y
		}
		from, to := data[int(file.Start)+stored*pixels.Stride:], pixels.Pix[y*pixels.Stride:]
		for i := 3; i < pixels.Stride; i += 4 {
			to[i], seen = from[i], seen|from[i]
		}
	}
	if seen == 0 {
		eachRow(pixels, makeOpaque)
	}
	return pixels, nil
}

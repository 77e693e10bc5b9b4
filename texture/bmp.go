package texture

import (
	"encoding/binary"
	"errors"

	"golang.org/x/image/bmp"
)

func probeBMP(src *source) (h header, err error) {
	head, err := src.Peek(34)
	if err != nil {
		return h, err
	}
	start := int64(binary.LittleEndian.Uint32(head[10:]))
	bits, compression := int(binary.LittleEndian.Uint16(head[28:])), binary.LittleEndian.Uint32(head[30:])
	config, err := bmp.DecodeConfig(src)
	if errors.Is(err, bmp.ErrUnsupported) {
		return h, unsupported("kind of BMP (%d bits a pixel, compression %d)", bits, compression)
	}
	h.Width, h.Height, h.Format = config.Width, config.Height, RGBA8888 // axmol asks stb_image for four channels
	h.leastSize = start + int64(h.Height)*int64(ceilDiv(h.Width*bits, 32))*4
	return h, err
}

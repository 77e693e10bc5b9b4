package texture

import (
	"encoding/binary"
	"fmt"
	"image"
)

const astcMagic = "\x13\xab\xa1\x5c"

type astcHeader struct {
	Magic                [4]byte
	Block                [3]byte
	Width, Height, Depth uint24
}

type uint24 [3]byte

func (v uint24) int() int { return int(v[0]) | int(v[1])<<8 | int(v[2])<<16 }

func probeASTC(src *source) (h header, err error) {
	var file astcHeader
	if err := binary.Read(src, binary.LittleEndian, &file); err != nil {
		return h, err
	}
	if err := checkFlat(uint32(max(file.Depth.int(), int(file.Block[2]))), 1, 1); err != nil {
		return h, err
	}
	if h.Format, err = ParsePixelFormat(astcRow(int(file.Block[0]), int(file.Block[1])).name); err != nil {
		return h, fmt.Errorf("ASTC has no blocks of %dx%d", file.Block[0], file.Block[1])
	}
	h.Width, h.Height = file.Width.int(), file.Height.int()
	h.offset = int64(binary.Size(file))
	return h, nil
}

func headerASTC(size image.Point, e Encoding) []byte {
	block := e.Format.Block()
	return headerBytes(binary.LittleEndian, astcHeader{
		Magic: [4]byte([]byte(astcMagic)), Block: [3]byte{byte(block.X), byte(block.Y), 1},
		Width: uint24{byte(size.X), byte(size.X >> 8)}, Height: uint24{byte(size.Y), byte(size.Y >> 8)}, Depth: uint24{1},
	})
}

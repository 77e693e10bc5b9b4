package texture

import (
	"encoding/binary"
	"image"
)

const (
	pvr2Magic = "PVR!"

	pvr2FormatMask = 0xff
	pvr2HasAlpha   = 0x8000
	pvr2Flipped    = 0x10000
)

type pvr2Header struct {
	Length, Height, Width uint32
	ExtraLevels           uint32 // the engine does not read it
	Flags, DataLength     uint32
	BitsPerPixel          uint32
	Masks                 [4]uint32
	Magic                 [4]byte
	Surfaces              uint32
}

var pvr2Formats = map[uint32]PixelFormat{
	0x10: RGBA4444, 0x11: RGB5A1, 0x12: RGBA8888, 0x13: RGB565, 0x14: RGB555, 0x15: RGB888,
	0x16: I8, 0x17: AI88, 0x18: PVRTC2A, 0x19: PVRTC4A, 0x1a: BGRA8888, 0x1b: A8,
	0x20: DXT1, 0x22: DXT3, 0x24: DXT5, 0x36: ETC1,
}

func probePVR2(src *source) (h header, err error) {
	var file pvr2Header
	if err := binary.Read(src, binary.LittleEndian, &file); err != nil {
		return h, err
	}
	code := file.Flags & pvr2FormatMask
	if h.Format = pvr2Formats[code]; h.Format == 0 {
		return h, unsupported("PVR v2 pixel format 0x%02x", code)
	}
	h.Width, h.Height = int(file.Width), int(file.Height)
	h.Flipped = file.Flags&pvr2Flipped != 0
	h.offset = int64(binary.Size(file))
	if err := checkSize(h.Width, h.Height); err != nil {
		return h, err
	}
	h.Levels = pvr2Levels(h.Info, int64(file.DataLength))
	return h, nil
}

// pvr2Levels counts levels as the engine does: until the data is used up, with
// no level under 2x2 blocks in any format. So it can miss the last one.
func pvr2Levels(info Info, dataLength int64) (levels int) {
	b := info.Format.row().block
	for ; dataLength > 0 && levels < fullChain(info.Width, info.Height); levels++ {
		columns := max(ceilDiv(info.Width>>levels, b.width), 2)
		rows := max(ceilDiv(info.Height>>levels, b.height), 2)
		dataLength -= int64(columns * rows * b.bytes)
	}
	return levels
}

func headerPVR2(size image.Point, e Encoding) []byte {
	file := pvr2Header{
		Length: uint32(binary.Size(pvr2Header{})), Height: uint32(size.Y), Width: uint32(size.X),
		Flags: codeOf(pvr2Formats, e.Format), DataLength: uint32(e.Format.Bytes(size.X, size.Y, 1)),
		BitsPerPixel: uint32(e.Format.BitsPerPixel()), Magic: [4]byte([]byte(pvr2Magic)), Surfaces: 1,
	}
	if e.Format.HasAlpha() {
		file.Flags |= pvr2HasAlpha
	}
	for c, field := range e.Format.row().layout {
		file.Masks[c] = field.Mask()
	}
	return headerBytes(binary.LittleEndian, file)
}

package texture

import (
	"encoding/binary"
	"fmt"
	"image"
	"strings"
)

const (
	pvr3Magic           = "PVR\x03"
	pvr3Premultiplied   = 0x02
	pvr3NormalisedShort = 4
)

type pvr3Header struct {
	Magic                    [4]byte
	Flags                    uint32
	Format                   [8]byte // a number, or channel letters and their widths
	ColourSpace, ChannelType uint32
	Height, Width, Depth     uint32
	Surfaces, Faces, Levels  uint32
	MetadataLength           uint32
}

var pvr3Compressed = map[uint64]PixelFormat{
	0: PVRTC2, 1: PVRTC2A, 2: PVRTC4, 3: PVRTC4A, 4: PVRTCII2, 5: PVRTCII4, 6: ETC1,
	7: DXT1, 9: DXT3, 11: DXT5, 12: BC4, 13: BC5, 14: BC6H, 15: BC7,
	22: ETC2RGB, 23: ETC2RGBA, 24: ETC2RGBA1, 25: EACR11, 26: EACRG11,
	27: ASTC4x4, 28: ASTC5x4, 29: ASTC5x5, 30: ASTC6x5, 31: ASTC6x6, 32: ASTC8x5, 33: ASTC8x6,
	34: ASTC8x8, 35: ASTC10x5, 36: ASTC10x6, 37: ASTC10x8, 38: ASTC10x10, 39: ASTC12x10, 40: ASTC12x12,
}

// pvr3Channels is a format's channel letters and their widths.
type pvr3Channels struct {
	letters string
	widths  [4]byte
}

func (c pvr3Channels) String() string {
	return fmt.Sprintf("%q %v", c.letters, c.widths[:len(c.letters)])
}

var pvr3Uncompressed = map[pvr3Channels]PixelFormat{
	{"rgba", [4]byte{8, 8, 8, 8}}:     RGBA8888,
	{"bgra", [4]byte{8, 8, 8, 8}}:     BGRA8888,
	{"rgba", [4]byte{4, 4, 4, 4}}:     RGBA4444,
	{"rgba", [4]byte{5, 5, 5, 1}}:     RGB5A1,
	{"rgb", [4]byte{8, 8, 8}}:         RGB888,
	{"rgb", [4]byte{5, 6, 5}}:         RGB565,
	{"la", [4]byte{8, 8}}:             AI88,
	{"a", [4]byte{8}}:                 A8,
	{"l", [4]byte{8}}:                 I8,
	{"rgb", [4]byte{16, 16, 16}}:      RGB16F,
	{"rgba", [4]byte{16, 16, 16, 16}}: RGBA16F,
	{"rgb", [4]byte{32, 32, 32}}:      RGB32F,
	{"rgba", [4]byte{32, 32, 32, 32}}: RGBA32F,
}

func probePVR3(src *source) (h header, err error) {
	var file pvr3Header
	if err := binary.Read(src, binary.LittleEndian, &file); err != nil {
		return h, err
	}
	if h.Format, err = file.pixelFormat(); err != nil {
		return h, err
	}
	h.Width, h.Height, h.Levels = int(file.Width), int(file.Height), int(file.Levels)
	h.Premultiplied = file.Flags&pvr3Premultiplied != 0
	h.offset = int64(binary.Size(file)) + int64(file.MetadataLength)
	h.Flipped = pvr3Flipped(src, int(file.MetadataLength))
	return h, checkFlat(file.Depth, file.Surfaces, file.Faces)
}

func (file *pvr3Header) pixelFormat() (PixelFormat, error) {
	if code := binary.LittleEndian.Uint64(file.Format[:]); code>>32 == 0 {
		if format, ok := pvr3Compressed[code]; ok {
			return format, nil
		}
		return 0, unsupported("PVR v3 pixel format %d", code)
	}
	channels := pvr3Channels{strings.TrimRight(string(file.Format[:4]), "\x00"), [4]byte(file.Format[4:])}
	if format, ok := pvr3Uncompressed[channels]; ok {
		return format, nil
	}
	return 0, unsupported("PVR v3 channels %s", channels)
}

// pvr3Flipped looks among the first metadata for an orientation whose y runs upwards.
func pvr3Flipped(src *source, length int) bool {
	const orientationKey, entryHead = 3, 12
	entries, _ := src.Peek(min(length, src.Size())) // a short file is caught by its size
	for len(entries) >= entryHead {
		key, size := binary.LittleEndian.Uint32(entries[4:]), int(binary.LittleEndian.Uint32(entries[8:]))
		body := entries[entryHead:]
		if size > len(body) {
			break
		}
		if string(entries[:4]) == pvr3Magic && key == orientationKey && size >= 2 {
			return body[1] != 0
		}
		entries = body[size:]
	}
	return false
}

func headerPVR3(size image.Point, e Encoding) []byte {
	file := pvr3Header{
		Magic: [4]byte([]byte(pvr3Magic)), Height: uint32(size.Y), Width: uint32(size.X),
		Depth: 1, Surfaces: 1, Faces: 1, Levels: 1,
	}
	if e.Format.Compressed() {
		binary.LittleEndian.PutUint64(file.Format[:], codeOf(pvr3Compressed, e.Format))
	} else {
		channels := codeOf(pvr3Uncompressed, e.Format)
		copy(file.Format[:], channels.letters)
		copy(file.Format[4:], channels.widths[:])
		if channels.widths[0] < 8 {
			file.ChannelType = pvr3NormalisedShort
		}
	}
	if e.Premultiplied {
		file.Flags = pvr3Premultiplied
	}
	return headerBytes(binary.LittleEndian, file)
}

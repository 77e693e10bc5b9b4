package texture

import "encoding/binary"

type ddsHeader struct {
	Magic         [4]byte
	Size, Flags   uint32
	Height, Width uint32
	Pitch, Depth  uint32
	Levels        uint32
	_             [12]uint32
	FormatFlags   uint32
	FourCC        [4]byte
	BitsPerPixel  uint32
	Masks         [4]uint32
	_, Caps2      uint32
	_             [3]uint32
}

// ddsExtension follows a header whose FourCC is DX10.
type ddsExtension struct{ Format, Dimension, Flags, Layers, _ uint32 }

const (
	ddsHasFourCC = 0x4
	ddsCube      = 0x200
	ddsVolume    = 0x200000
)

var ddsFourCCs = map[string]PixelFormat{
	"DXT1": DXT1, "DXT3": DXT3, "DXT5": DXT5,
	"ATC ": ATCRGB, "ATCA": ATCExplicitAlpha, "ATCI": ATCInterpolatedAlpha, "ETC1": ETC1, "ETC ": ETC1,
	"ATI1": BC4, "BC4U": BC4, "ATI2": BC5, "BC5U": BC5, "q\x00\x00\x00": RGBA16F, "t\x00\x00\x00": RGBA32F,
}

var dxgiFormats = map[uint32]PixelFormat{
	2: RGBA32F, 6: RGB32F, 10: RGBA16F, 28: RGBA8888, 29: RGBA8888, 65: A8, 85: RGB565, 87: BGRA8888, 91: BGRA8888,
	71: DXT1, 72: DXT1, 74: DXT3, 75: DXT3, 77: DXT5, 78: DXT5, 80: BC4, 83: BC5, 95: BC6H, 96: BC6H, 98: BC7, 99: BC7,
}

// ddsMasks goes by the bits of a pixel, and the masks of red, green, blue and alpha.
var ddsMasks = map[[5]uint32]PixelFormat{
	{32, 0xff, 0xff00, 0xff0000, 0xff000000}: RGBA8888, {32, 0xff, 0xff00, 0xff0000, 0}: RGBA8888,
	{32, 0xff0000, 0xff00, 0xff, 0xff000000}: BGRA8888, {32, 0xff0000, 0xff00, 0xff, 0}: BGRA8888,
	{16, 0xf800, 0x7e0, 0x1f, 0}: RGB565, {16, 0xff, 0, 0, 0xff00}: AI88, {8, 0xff, 0, 0, 0}: I8, {8, 0, 0, 0, 0xff}: A8,
}

func probeDDS(src *source) (h header, err error) {
	var file ddsHeader
	if err := binary.Read(src, binary.LittleEndian, &file); err != nil {
		return h, err
	}
	h.Width, h.Height, h.Levels = int(file.Width), int(file.Height), int(file.Levels)
	h.offset = int64(binary.Size(file))
	switch fourCC := string(file.FourCC[:]); {
	case file.Caps2&ddsCube != 0:
		return h, unsupported("cube map")
	case file.Caps2&ddsVolume != 0:
		return h, unsupported("3D texture")
	case fourCC == "DX10":
		return probeDX10(src, h)
	case ddsFourCCs[fourCC] != 0, file.FormatFlags&ddsHasFourCC != 0: // the engine does not look at the flag
		if h.Format = ddsFourCCs[fourCC]; h.Format == 0 {
			return h, unsupported("DDS pixel format %q", fourCC)
		}
	default:
		m := file.Masks
		if h.Format = ddsMasks[[5]uint32{file.BitsPerPixel, m[0], m[1], m[2], m[3]}]; h.Format == 0 {
			return h, unsupported("DDS of %d-bit pixels with the channel masks %x", file.BitsPerPixel, m)
		}
		h.opaque = m[3] == 0
	}
	return h, nil
}

func probeDX10(src *source, h header) (header, error) {
	var extension ddsExtension
	if err := binary.Read(src, binary.LittleEndian, &extension); err != nil {
		return h, err
	}
	if h.Format = dxgiFormats[extension.Format]; h.Format == 0 {
		return h, unsupported("DDS pixel format DXGI %d", extension.Format)
	}
	h.Variant = "a DX10 header"
	h.offset += int64(binary.Size(extension))
	return h, checkFlat(1, extension.Layers, 1)
}

package texture

import (
	"cmp"
	"encoding/binary"
)

const ktxMagic = "\xabKTX 11\xbb\r\n\x1a\n"

type ktxHeader struct {
	Magic                      [len(ktxMagic)]byte
	Endianness                 uint32
	Type, TypeSize, Format     uint32
	InternalFormat, BaseFormat uint32
	Width, Height, Depth       uint32
	Layers, Faces, Levels      uint32
	MetadataLength             uint32
}

// GL's names for compressed formats.
const (
	glOpaqueDXT1 = 0x83f0
	glASTC       = 0x93b0 // 4x4, and the other sizes after it
	glSRGBASTC   = 0x93d0
)

var ktxCompressed = map[uint32]PixelFormat{
	0x8c92: ATCRGB, 0x8c93: ATCExplicitAlpha, 0x87ee: ATCInterpolatedAlpha,
	0x8d64: ETC1, 0x9270: EACR11, 0x9272: EACRG11, 0x9274: ETC2RGB, 0x9276: ETC2RGBA1, 0x9278: ETC2RGBA,
	0x8c00: PVRTC4, 0x8c01: PVRTC2, 0x8c02: PVRTC4A, 0x8c03: PVRTC2A, 0x9137: PVRTCII2, 0x9138: PVRTCII4,
	glOpaqueDXT1: DXT1, 0x83f1: DXT1, 0x83f2: DXT3, 0x83f3: DXT5, 0x8dbb: BC4, 0x8dbd: BC5, 0x8e8c: BC7, 0x8e8e: BC6H, 0x8e8f: BC6H,
}

// ktxSRGB holds the same bits as the plain formats, under names that the engine does not know.
var ktxSRGB = map[uint32]PixelFormat{
	0x9275: ETC2RGB, 0x9277: ETC2RGBA1, 0x9279: ETC2RGBA, 0x8c4d: DXT1, 0x8c4e: DXT3, 0x8c4f: DXT5, 0x8e8d: BC7,
}

// ktxUncompressed goes by GL's format and type.
var ktxUncompressed = map[[2]uint32]PixelFormat{
	{0x1908, 0x1401}: RGBA8888, {0x80e1, 0x1401}: BGRA8888, {0x1907, 0x1401}: RGB888,
	{0x1908, 0x8033}: RGBA4444, {0x1908, 0x8034}: RGB5A1, {0x1907, 0x8363}: RGB565,
	{0x190a, 0x1401}: AI88, {0x1906, 0x1401}: A8, {0x1909, 0x1401}: I8,
	{0x1907, 0x140b}: RGB16F, {0x1908, 0x140b}: RGBA16F, {0x1907, 0x1406}: RGB32F, {0x1908, 0x1406}: RGBA32F,
}

func probeKTX(src *source) (h header, err error) {
	var file ktxHeader
	if err := binary.Read(src, binary.LittleEndian, &file); err != nil {
		return h, err
	}
	if file.Endianness == 0x01020304 {
		return h, unsupported("big-endian KTX")
	}
	if h.Format = file.pixelFormat(); h.Format == 0 {
		return h, unsupported("KTX pixel format 0x%04x", file.InternalFormat)
	}
	if ktxSRGB[file.InternalFormat] != 0 {
		h.Variant = "an sRGB format"
	}
	h.Width, h.Height, h.Levels = int(file.Width), int(file.Height), int(file.Levels)
	const levelPrefix = 4 // each level begins with its size
	h.offset = int64(binary.Size(file)) + int64(file.MetadataLength) + levelPrefix
	h.rowAlign, h.opaque = 4, file.InternalFormat == glOpaqueDXT1
	if h.Format.row().family&(etc1Family|etc2Family) != 0 {
		h.Levels = 1 // axmol leaves the others
	}
	return h, checkFlat(file.Depth, file.Layers, file.Faces)
}

func (file *ktxHeader) pixelFormat() PixelFormat {
	code := file.InternalFormat
	for _, first := range []uint32{glASTC, glSRGBASTC} {
		if code-first <= uint32(ASTC12x12-ASTC4x4) {
			return ASTC4x4 + PixelFormat(code-first)
		}
	}
	return cmp.Or(ktxCompressed[code], ktxSRGB[code], ktxUncompressed[[2]uint32{file.Format, file.Type}])
}

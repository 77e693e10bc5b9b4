package texture

import (
	"bytes"
	"image"
	"path/filepath"
	"slices"
	"strings"

	"github.com/atlas/atlas/diag"
	"github.com/atlas/atlas/internal/pngfile"
	"github.com/atlas/atlas/internal/raster"
)

// Container is a kind of image file. The zero value is none.
type Container uint8

// The containers, in the order in which the engine tries them.
const (
	PNG Container = iota + 1
	JPEG
	TIFF
	WebP
	PVR2
	PVR3
	PKM
	DDS
	KTX
	ASTC
	BMP
	TGA // priced, but not decoded
)

type containerRow struct {
	name       string
	extensions []string
	signatures []signature

	probe func(*source) (header, error)
	// decode may change data. It is nil where the texels lie at header.offset, as the GPU takes them.
	decode func(data []byte, info Info) (*image.NRGBA, error)

	// writes is the formats that can be written, the default first. The file is
	// either what encode makes, or a header and then the texels.
	writes []PixelFormat
	// alsoWrites is left out of Formats: a conversion to this container must not keep such a format unasked.
	alsoWrites family
	encode     func(img *image.NRGBA, e Encoding) ([]byte, error)
	header     func(size image.Point, e Encoding) []byte

	// premultiply is how the engine's loader multiplies an RGBA image, if it does.
	premultiply func(c, a uint32) uint32
}

// containers is the one description of each kind of file.
var containers = [...]containerRow{
	PNG: {
		name: "PNG", extensions: []string{".png"}, signatures: []signature{{0, pngfile.Magic}},
		probe: probePNG, decode: decodePNG, premultiply: premultiplyPNG,
		writes: UploadFormats(), encode: encodePNG,
	},
	JPEG: {
		name: "JPEG", extensions: []string{".jpg", ".jpeg"}, signatures: []signature{{0, "\xff\xd8"}},
		probe: probeJPEG, decode: decodeJPEG,
		writes: []PixelFormat{RGB888, RGB565, I8}, encode: encodeJPEG,
	},
	TIFF: {
		name: "TIFF", extensions: []string{".tif", ".tiff"}, signatures: []signature{{0, "II*\x00"}, {0, "MM\x00*"}},
		probe: probeTIFF, decode: decodeTIFF, premultiply: raster.Weigh,
	},
	WebP: {
		name: "WebP", extensions: []string{".webp"}, signatures: []signature{{8, "WEBPVP8"}},
		probe: probeWebP, decode: decodeWebP, premultiply: premultiplyWebP,
		writes: []PixelFormat{RGBA8888, RGB888, RGBA4444, RGB5A1, RGB565}, encode: encodeWebP,
	},
	PVR2: {
		name: "PVR v2", extensions: []string{".pvr"}, signatures: []signature{{44, pvr2Magic}},
		probe:  probePVR2,
		writes: UncompressedFormats(), header: headerPVR2,
	},
	PVR3: {
		name: "PVR v3", extensions: []string{".pvr"}, signatures: []signature{{0, pvr3Magic}},
		probe:  probePVR3,
		writes: UncompressedFormats(), alsoWrites: etc1Family | etc2Family, header: headerPVR3,
	},
	PKM: {
		name: "PKM", extensions: []string{".pkm"}, signatures: []signature{{0, "PKM 10"}, {0, "PKM 20"}},
		probe:  probePKM,
		writes: (etc1Family | etc2Family).formats(), header: headerPKM,
	},
	DDS: {
		name: "DDS", extensions: []string{".dds"}, signatures: []signature{{0, "DDS "}},
		probe: probeDDS,
	},
	KTX: {
		name: "KTX", extensions: []string{".ktx"}, signatures: []signature{{0, ktxMagic}},
		probe: probeKTX,
	},
	ASTC: {
		name: "ASTC", extensions: []string{".astc"}, signatures: []signature{{0, astcMagic}},
		probe:  probeASTC,
		writes: astcFamily.formats(), header: headerASTC,
	},
	BMP: {
		name: "BMP", extensions: []string{".bmp"}, signatures: []signature{{0, "BM"}},
		probe: probeBMP, decode: decodeBMP,
	},
	TGA: {
		name: "TGA", extensions: []string{".tga"}, signatures: tgaSignatures,
		probe: probeTGA, decode: refuseTGA,
	},
}

func (c Container) row() *containerRow {
	if int(c) >= len(containers) {
		c = 0
	}
	return &containers[c]
}

func (c Container) String() string { return c.row().name }

// Formats lists the pixel formats that the container can be written in, the
// default first. It is nil for a container that is only read. A PVR v3 also takes ETC1 and ETC2,
// without a twin, so that they can be marked premultiplied.
func (c Container) Formats() []PixelFormat { return slices.Clone(c.row().writes) }

// signature is the bytes that a kind of file has at an offset.
type signature struct {
	offset int
	magic  string
}

func (s signature) in(head []byte) bool {
	return len(head) >= s.offset && bytes.HasPrefix(head[s.offset:], []byte(s.magic))
}

// foreignImages are images that people put where a texture belongs.
var foreignImages = []struct {
	name string
	signature
}{
	{"GIF", signature{0, "GIF8"}},
	{"Photoshop", signature{0, "8BPS"}},
	{"KTX 2", signature{0, "\xabKTX 20"}},
	{"OpenEXR (HDR)", signature{0, "v/1\x01"}},
	{"Radiance (HDR)", signature{0, "#?RADIANCE"}},
	{"AVIF", signature{4, "ftypavif"}},
	{"HEIC", signature{4, "ftypheic"}},
	{"big-endian PVR", signature{0, "\x03RVP"}},
	{"BigTIFF", signature{0, "II+\x00"}},
}

// signatureBytes is enough of a file to tell what it is.
const signatureBytes = 52

// detect goes by content alone, as the engine does.
func detect(head []byte) (Container, error) {
	for c := range containers {
		if slices.ContainsFunc(containers[c].signatures, func(s signature) bool { return s.in(head) }) {
			return Container(c), nil
		}
	}
	for _, s := range foreignImages {
		if s.in(head) {
			return 0, unsupported("%s image", s.name)
		}
	}
	switch {
	case len(head) == 0:
		return 0, diag.Errorf("", 0, "%w", ErrEmpty).WithFix(exportAgain)
	case signature{0, "version https://git-lfs"}.in(head):
		return 0, diag.Errorf("", 0, "%w", ErrLFSPointer).WithFix("run git lfs pull")
	}
	return 0, diag.Errorf("", 0, "%w (it begins %q): it is damaged, or the game encrypts it in its own way", ErrNotTexture, head[:min(len(head), 8)])
}

// HasExtension reports whether a file is named like a texture, in any case:
// a.png, a.pvr.ccz, a.pvr.gz, a.pkm@alpha. It suits choosing files in a folder.
func HasExtension(path string) bool {
	path = strings.TrimSuffix(strings.TrimSuffix(strings.ToLower(path), TwinSuffix), ".gz")
	ext := filepath.Ext(path)
	return ext == ".ccz" || slices.ContainsFunc(containers[:], func(r containerRow) bool {
		return slices.Contains(r.extensions, ext)
	})
}

package texture

import (
	"context"
	"fmt"
	"image"
	"slices"
	"strings"

	"github.com/atlas/atlas/diag"
	"github.com/atlas/atlas/texture/internal/astc"
	"github.com/atlas/atlas/texture/internal/blocks"
	"github.com/atlas/atlas/texture/internal/dxt"
	"github.com/atlas/atlas/texture/internal/etc"
	"github.com/atlas/atlas/texture/internal/packed"
	"github.com/atlas/atlas/texture/internal/pvrtc"
)

// PixelFormat is a way of storing texels. The zero value is no format.
// Programs should store its name, never its number.
type PixelFormat uint8

// The pixel formats. Those from PVRTCII2 on are probed and priced, but neither
// loaded by the engine nor decoded here.
const (
	// Auto, as the engine's default format, keeps what the loader produced.
	Auto PixelFormat = iota + 1

	RGBA8888
	BGRA8888
	RGB888
	RGBA4444
	RGB5A1
	RGB565
	AI88
	A8
	I8

	PVRTC2
	PVRTC2A
	PVRTC4
	PVRTC4A
	ETC1
	ETC2RGB
	ETC2RGBA
	DXT1
	DXT3
	DXT5
	ATCRGB
	ATCExplicitAlpha
	ATCInterpolatedAlpha

	ASTC4x4
	ASTC5x4
	ASTC5x5
	ASTC6x5
	ASTC6x6
	ASTC8x5
	ASTC8x6
	ASTC8x8
	ASTC10x5
	ASTC10x6
	ASTC10x8
	ASTC10x10
	ASTC12x10
	ASTC12x12

	PVRTCII2
	PVRTCII4
	RGB555
	ETC2RGBA1
	EACR11
	EACRG11
	BC4
	BC5
	BC6H
	BC7
	RGB16F
	RGBA16F
	RGB32F
	RGBA32F
)

// family is a set of formats that a GPU or a loader has all or none of.
// Families combine as bits.
type family uint16

const (
	plainFamily family = 1 << iota
	bgraFamily
	pvrtcFamily
	etc1Family
	etc2Family
	s3tcFamily
	atcFamily
	astcFamily
)

type formatRow struct {
	name    string   // as the engine spells it
	aliases []string // as packers and specs do

	family family
	block  block
	alpha  bool

	// An uncompressed format has a layout. A compressed one has a decoder, and may have an encoder.
	layout *packed.Layout
	decode blocks.Decoder
	encode encoder
}

// An encoder returns an image's blocks, and those of its alpha twin if one is wanted and the format has one.
type encoder func(ctx context.Context, img *image.NRGBA, e Encoding, block image.Point) (texels, twin []byte, err error)

// block is the unit of storage: one texel in an uncompressed format.
type block struct{ width, height, bytes int }

// formats is the one description of each pixel format.
var formats = [...]formatRow{
	Auto: {name: "AUTO"},

	RGBA8888: plainRow("RGBA8888", "r8g8b8a8"),
	BGRA8888: plainRow("BGRA8888", "b8g8r8a8").in(bgraFamily),
	RGB888:   plainRow("RGB888", "r8g8b8"),
	RGBA4444: plainRow("RGBA4444", "a4b4g4r4"),
	RGB5A1:   plainRow("RGB5A1", "a1b5g5r5", "RGBA5551"),
	RGB565:   plainRow("RGB565", "b5g6r5"),
	AI88:     plainRow("AI88", "l8a8", "ALPHA_INTENSITY"),
	A8:       plainRow("A8", "a8", "ALPHA"),
	I8:       plainRow("I8", "l8"),

	PVRTC2:               {name: "PVRTC2", family: pvrtcFamily, block: block{8, 4, 8}, decode: pvrtc.Decode},
	PVRTC2A:              {name: "PVRTC2A", family: pvrtcFamily, block: block{8, 4, 8}, alpha: true, decode: pvrtc.Decode},
	PVRTC4:               {name: "PVRTC4", family: pvrtcFamily, block: block{4, 4, 8}, decode: pvrtc.Decode},
	PVRTC4A:              {name: "PVRTC4A", family: pvrtcFamily, block: block{4, 4, 8}, alpha: true, decode: pvrtc.Decode},
	ETC1:                 {name: "ETC", aliases: []string{"ETC1"}, family: etc1Family, block: block{4, 4, 8}, decode: blocks.Each(etc.RGB), encode: etcEncoder(etc.ETC1)},
	ETC2RGB:              {name: "ETC2_RGB", family: etc2Family, block: block{4, 4, 8}, decode: blocks.Each(etc.RGB), encode: etcEncoder(etc.ETC2RGB)},
	ETC2RGBA:             {name: "ETC2_RGBA", family: etc2Family, block: block{4, 4, 16}, alpha: true, decode: blocks.Each(etc.RGBA), encode: etcEncoder(etc.ETC2RGBA)},
	DXT1:                 {name: "S3TC_DXT1", aliases: []string{"DXT1"}, family: s3tcFamily, block: block{4, 4, 8}, alpha: true, decode: blocks.Each(dxt.DXT1)},
	DXT3:                 {name: "S3TC_DXT3", aliases: []string{"DXT3"}, family: s3tcFamily, block: block{4, 4, 16}, alpha: true, decode: blocks.Each(dxt.DXT3)},
	DXT5:                 {name: "S3TC_DXT5", aliases: []string{"DXT5"}, family: s3tcFamily, block: block{4, 4, 16}, alpha: true, decode: blocks.Each(dxt.DXT5)},
	ATCRGB:               {name: "ATC_RGB", family: atcFamily, block: block{4, 4, 8}, decode: blocks.Each(dxt.ATC)},
	ATCExplicitAlpha:     {name: "ATC_EXPLICIT_ALPHA", family: atcFamily, block: block{4, 4, 16}, alpha: true, decode: blocks.Each(dxt.ATCExplicit)},
	ATCInterpolatedAlpha: {name: "ATC_INTERPOLATED_ALPHA", family: atcFamily, block: block{4, 4, 16}, alpha: true, decode: blocks.Each(dxt.ATCInterpolated)},

	ASTC4x4: astcRow(4, 4), ASTC5x4: astcRow(5, 4), ASTC5x5: astcRow(5, 5),
	ASTC6x5: astcRow(6, 5), ASTC6x6: astcRow(6, 6),
	ASTC8x5: astcRow(8, 5), ASTC8x6: astcRow(8, 6), ASTC8x8: astcRow(8, 8),
	ASTC10x5: astcRow(10, 5), ASTC10x6: astcRow(10, 6), ASTC10x8: astcRow(10, 8), ASTC10x10: astcRow(10, 10),
	ASTC12x10: astcRow(12, 10), ASTC12x12: astcRow(12, 12),

	PVRTCII2:  {name: "PVRTC-II_2BPP", block: block{8, 4, 8}, alpha: true},
	PVRTCII4:  {name: "PVRTC-II_4BPP", block: block{4, 4, 8}, alpha: true},
	RGB555:    {name: "RGB555", block: block{1, 1, 2}},
	ETC2RGBA1: {name: "ETC2_RGB_A1", block: block{4, 4, 8}, alpha: true},
	EACR11:    {name: "EAC_R11", block: block{4, 4, 8}},
	EACRG11:   {name: "EAC_RG11", block: block{4, 4, 16}},
	BC4:       {name: "BC4", block: block{4, 4, 8}},
	BC5:       {name: "BC5", block: block{4, 4, 16}},
	BC6H:      {name: "BC6H_HDR", block: block{4, 4, 16}},
	BC7:       {name: "BC7", block: block{4, 4, 16}, alpha: true},
	RGB16F:    {name: "RGB16F_HDR", block: block{1, 1, 6}},
	RGBA16F:   {name: "RGBA16F_HDR", block: block{1, 1, 8}, alpha: true},
	RGB32F:    {name: "RGB32F_HDR", block: block{1, 1, 12}},
	RGBA32F:   {name: "RGBA32F_HDR", block: block{1, 1, 16}, alpha: true},
}

func plainRow(name, channels string, aliases ...string) formatRow {
	layout := packed.NewLayout(channels)
	return formatRow{
		name: name, aliases: aliases, family: plainFamily,
		block: block{1, 1, layout.Bytes()}, alpha: layout[3].Bits > 0, layout: layout,
	}
}

func (r formatRow) in(f family) formatRow {
	r.family = f
	return r
}

func astcRow(width, height int) formatRow {
	return formatRow{
		name: fmt.Sprintf("ASTC%dx%d", width, height), family: astcFamily,
		block: block{width, height, 16}, alpha: true, decode: astc.Decode, encode: encodeASTC,
	}
}

func (f PixelFormat) row() *formatRow {
	if int(f) >= len(formats) {
		f = 0
	}
	return &formats[f]
}

// formatsWhere lists, in the table's order, the formats that match.
func formatsWhere(match func(PixelFormat) bool) []PixelFormat {
	var list []PixelFormat
	for f := Auto; int(f) < len(formats); f++ {
		if match(f) {
			list = append(list, f)
		}
	}
	return list
}

func (set family) formats() []PixelFormat {
	return formatsWhere(func(f PixelFormat) bool { return f.row().family&set != 0 })
}

// UploadFormats lists the formats that the engine can convert an image to.
func UploadFormats() []PixelFormat { return plainFamily.formats() }

// ParsePixelFormat finds a format by any of its names, in any case.
func ParsePixelFormat(name string) (PixelFormat, error) {
	same := func(s string) bool { return strings.EqualFold(s, name) }
	found := formatsWhere(func(f PixelFormat) bool { return same(f.String()) || slices.ContainsFunc(f.row().aliases, same) })
	if len(found) == 0 {
		return 0, fmt.Errorf("unknown pixel format %q", name)
	}
	return found[0], nil
}

// String is the engine's name for the format.
func (f PixelFormat) String() string { return f.row().name }

// MarshalText writes the format's name.
func (f PixelFormat) MarshalText() ([]byte, error) { return []byte(f.String()), nil }

// UnmarshalText reads a name as ParsePixelFormat does, and none as zero.
func (f *PixelFormat) UnmarshalText(text []byte) (err error) {
	if *f = 0; len(text) > 0 {
		*f, err = ParsePixelFormat(string(text))
	}
	return err
}

// HasAlpha reports whether the format can hold transparency.
func (f PixelFormat) HasAlpha() bool { return f.row().alpha }

// Compressed reports whether texels are stored in blocks.
func (f PixelFormat) Compressed() bool { return f.row().block.width > 1 }

// Block is the size in texels of the format's unit of storage.
func (f PixelFormat) Block() image.Point { return image.Pt(f.row().block.width, f.row().block.height) }

// BitsPerPixel is the figure in the engine's report. For ASTC it is rounded up.
func (f PixelFormat) BitsPerPixel() int {
	b := f.row().block
	return ceilDiv(8*b.bytes, max(b.width*b.height, 1))
}

// Bytes is the size of an image with that many mip levels, the base included,
// and its padding to whole blocks.
func (f PixelFormat) Bytes(width, height, levels int) int64 {
	row := f.row()
	if row.block.bytes == 0 {
		return 0
	}
	leastBlocks := 1
	if row.family == pvrtcFamily {
		leastBlocks = 2 // a texel is blended from 2x2 blocks
	}
	var total int64
	for level := range max(levels, 1) {
		columns := max(ceilDiv(width>>level, row.block.width), leastBlocks)
		rows := max(ceilDiv(height>>level, row.block.height), leastBlocks)
		total += int64(columns) * int64(rows) * int64(row.block.bytes)
	}
	return total
}

func names[T fmt.Stringer](values []T) []string {
	list := make([]string, len(values))
	for i, value := range values {
		list[i] = value.String()
	}
	return list
}

// parseName finds one of a few values by its name, in any case.
func parseName[T fmt.Stringer](kind, name string, values []T) (found T, err error) {
	i := slices.IndexFunc(values, func(value T) bool { return strings.EqualFold(value.String(), name) })
	if i < 0 {
		return found, diag.Errorf("", 0, "unknown %s %q", kind, name).WithFix("choose one of %s", strings.Join(names(values), ", "))
	}
	return values[i], nil
}

func ceilDiv(a, b int) int { return (a + b - 1) / b }

package texture

import (
	"cmp"
	"context"
	"encoding/binary"
	"fmt"
	"image"
	"slices"

	"github.com/disintegration/imaging"

	"github.com/atlas/atlas/diag"
	"github.com/atlas/atlas/internal/deflate"
	"github.com/atlas/atlas/internal/palette"
	"github.com/atlas/atlas/internal/plain"
	"github.com/atlas/atlas/internal/raster"
)

// Effort is how hard an encoder works: for a small file where no pixel changes,
// and for quality in a compressed pixel format.
type Effort uint8

// The levels of effort.
const (
	Normal Effort = iota
	Fast
	Best
)

func (e Encoding) deflateLevel() int {
	if e.Smaller && e.Effort != Best {
		return 8
	}
	return [...]int{Normal: 6, Fast: 4, Best: 9}[e.Effort]
}

// Encoding says what file to write.
type Encoding struct {
	// Container is one that has Formats. Zero is PNG.
	Container Container
	Wrapper   Wrapper
	Key       Key // for EncryptedCCZ
	// Format is one that the container can be written in. Zero is the first of
	// its Formats. A PNG stores RGB888, AI88 and I8 as such, and a JPEG I8; other
	// formats are stored as colour, for the plist's pixelFormat to ask for.
	Format PixelFormat
	// Premultiplied sets the flag of a PVR v3. The pixels are not changed.
	Premultiplied bool
	// Twin writes the alpha of ETC1 as a second file.
	Twin bool
	// Indexed gives a PNG a palette, if its colours are few enough.
	Indexed bool
	// Colors has Reduce leave a PNG or a WebP at most so many colours, from 2 to 256. It implies Indexed.
	Colors int
	// Quality is a JPEG's, from 1 to 100. Zero is 90.
	Quality int
	Effort  Effort
	// Smaller compresses a file nearly as well as the best effort does, in a fraction of its time.
	Smaller bool
}

// Encoded is a texture file, and its alpha twin if it has one.
type Encoded struct{ File, Twin []byte }

// WritableFormats lists the pixel formats that some container can be written in.
func WritableFormats() []PixelFormat {
	return formatsWhere(func(f PixelFormat) bool {
		return slices.ContainsFunc(containers[:], func(r containerRow) bool { return slices.Contains(r.writes, f) })
	})
}

// UncompressedFormats lists the formats that both kinds of PVR can be written in.
func UncompressedFormats() []PixelFormat {
	return (plainFamily | bgraFamily).formats()
}

func (e Encoding) withDefaults() Encoding {
	e.Container, e.Indexed = cmp.Or(e.Container, PNG), e.Indexed || e.Colors != 0
	if formats := e.Container.Formats(); e.Format == 0 && formats != nil {
		e.Format = formats[0]
	}
	return e
}

// Extension is how such a file's name ends, such as ".pvr.ccz".
func (e Encoding) Extension() string {
	return e.withDefaults().Container.row().extensions[0] + e.Wrapper.extension()
}

// KeepsAlpha reports whether the file, or its twin, can hold transparency.
func (e Encoding) KeepsAlpha() bool {
	e = e.withDefaults()
	return e.Format.HasAlpha() || e.writesTwin()
}

// Lossy reports whether the file gives back other samples than it was given.
func (e Encoding) Lossy() bool {
	e = e.withDefaults()
	return e.Container == JPEG || e.Format.Compressed()
}

// Info is what Probe would say of an image of that size, once written to path,
// but for the sizes of its files. With it a candidate is priced and judged undrawn.
func (e Encoding) Info(path string, size image.Point) Info {
	e = e.withDefaults()
	info := Info{
		Path: path, Width: size.X, Height: size.Y, Levels: 1, Container: e.Container, Wrapper: e.Wrapper, Format: e.storedFormat(),
		Premultiplied: e.writesPremultiplied(), Indexed: e.Indexed && e.Container == PNG,
	}
	if e.writesTwin() {
		info.setTwin(path+TwinSuffix, info)
	}
	return info
}

// storedFormat is the format that the loader finds in the file.
func (e Encoding) storedFormat() PixelFormat {
	switch {
	case e.Container == JPEG && e.Format != I8, (e.Container == WebP || e.Container == PNG && e.Indexed) && !e.Format.HasAlpha():
		return RGB888
	case e.Container == WebP, e.Container == PNG && (e.Indexed || e.Format != RGB888 && e.Format != AI88 && e.Format != I8):
		return RGBA8888
	}
	return e.Format
}

func (e Encoding) writesPremultiplied() bool { return e.Premultiplied && e.Container == PVR3 }

func (e Encoding) writesTwin() bool { return e.Twin && e.Container == PKM && e.Format == ETC1 }

// Check reports what would keep any image from being written so.
func (e Encoding) Check() error {
	e = e.withDefaults()
	switch formats := e.Container.Formats(); {
	case formats == nil:
		return diag.Errorf("", 0, "%s files cannot be written", e.Container).WithFix("choose another kind of file")
	case !slices.Contains(formats, e.Format) && e.Container.row().alsoWrites&e.Format.row().family == 0:
		return diag.Errorf("", 0, "a %s file cannot hold %s pixels, only %s", e.Container, e.Format, plain.List(names(formats), "or")).
			WithFix("choose another pixel format or kind of file")
	case e.Colors != 0 && (e.Colors < 2 || e.Colors > palette.MaxColors):
		return diag.Errorf("", 0, "the number of colours cannot be %d", e.Colors).WithFix("choose from 2 to %d", palette.MaxColors)
	case e.Colors != 0 && e.Container != PNG && e.Container != WebP:
		return diag.Errorf("", 0, "a %s file has no palette", e.Container).WithFix("leave the number of colours open, or write a PNG").WithOption("texture-format png")
	case e.Colors != 0 && e.Format != RGBA8888 && e.Format != RGB888:
		return diag.Errorf("", 0, "a palette's colours would be rounded again for %s", e.Format).WithFix("choose a number of colours or that pixel format, not both")
	case e.Wrapper == EncryptedCCZ && slices.Contains(e.Key[:], 0):
		return diag.Errorf("", 0, "an encrypted CCZ needs a key none of whose four words is zero")
	case e.Container == ASTC:
		_, err := findAstcenc()
		return err
	}
	return nil
}

// Reduce returns img in the colours that the pixel format or the palette has. It is img itself
// if those are all, or if the encoder chooses them.
func (e Encoding) Reduce(img *image.NRGBA, dither bool) *image.NRGBA {
	e = e.withDefaults()
	if e.Colors != 0 {
		return e.reduceToPalette(img, dither)
	}
	if e.Format == RGBA8888 || e.Format == BGRA8888 || e.Format.Compressed() && (e.Format.HasAlpha() || e.Format == ETC1 && e.Container == PKM) {
		return img
	}
	img = raster.Crop(img, img.Rect)
	if !e.KeepsAlpha() && !e.Premultiplied {
		Premultiply(img) // on black, as the engine does with a PNG
	}
	if !e.Lossy() {
		Quantize(img, e.Format, dither)
	}
	return img
}

func (e Encoding) reduceToPalette(img *image.NRGBA, dither bool) *image.NRGBA {
	opts := palette.Options{Colors: e.Colors, Dither: dither, Quick: e.Effort == Fast}
	e.Colors = 0
	return imaging.Clone(palette.Reduce(e.Reduce(img, false), opts))
}

// Encode stores the samples of img as they are. Where an uncompressed format has
// fewer bits it drops the low ones, so call Reduce first for the nearest colours.
// ETC keeps clear pixels clear and opaque ones opaque, and needs no colour bled under clear ones.
// The bytes do not depend on the machine or its number of cores, except that
// ASTC's depend on the version of astcenc.
func (e Encoding) Encode(ctx context.Context, img *image.NRGBA) (Encoded, error) {
	e = e.withDefaults()
	if err := e.Check(); err != nil {
		return Encoded{}, err
	}
	if err := checkSize(img.Rect.Dx(), img.Rect.Dy()); err != nil {
		return Encoded{}, fmt.Errorf("the image cannot be written: %w", err)
	}
	img = storedPixels(img)
	container := e.Container.row()
	if container.encode != nil {
		file, err := container.encode(img, e)
		return Encoded{File: wrap(file, e)}, err
	}
	texels, twinTexels, err := e.encodeTexels(ctx, img)
	if err != nil {
		return Encoded{}, err
	}
	head := container.header(img.Rect.Size(), e)
	out := Encoded{File: wrap(slices.Concat(head, texels), e)}
	if twinTexels != nil {
		out.Twin = wrap(slices.Concat(head, twinTexels), e)
	}
	return out, nil
}

func (e Encoding) encodeTexels(ctx context.Context, img *image.NRGBA) (texels, twin []byte, err error) {
	if encode := e.Format.row().encode; encode != nil {
		return encode(ctx, img, e, e.Format.Block())
	}
	return packedSamples(img, e.Format), nil, nil
}

// Decode reads the files back.
func (e Encoded) Decode(key Key) (*Image, error) {
	img, err := DecodeBytes(e.File, key)
	if err != nil || e.Twin == nil {
		return img, err
	}
	twin, err := DecodeBytes(e.Twin, key)
	if err != nil {
		return nil, err
	}
	img.setTwin(TwinSuffix, twin.Info)
	img.mergeTwin(twin)
	return img, nil
}

// headerBytes lays out one of the containers' header structs.
func headerBytes(order binary.ByteOrder, header any) []byte {
	head, _ := binary.Append(nil, order, header) // it fails only for a type without a fixed size
	return head
}

// packedSamples is img in a format's layout. For RGBA8888 it is img's own memory.
func packedSamples(img *image.NRGBA, format PixelFormat) []byte {
	if format == RGBA8888 {
		return img.Pix[:img.Stride*img.Rect.Dy()]
	}
	samples := make([]byte, 0, format.Bytes(img.Rect.Dx(), img.Rect.Dy(), 1))
	return format.row().layout.Pack(samples, packedSamples(img, RGBA8888))
}

func wrap(data []byte, e Encoding) []byte {
	switch e.Wrapper {
	case Bare:
		return data
	case Gzip:
		return deflate.Gzip(data, e.deflateLevel())
	default:
	}
	file := make([]byte, cczBody)
	file = binary.BigEndian.AppendUint32(file, uint32(len(data)))
	file = append(file, deflate.Zlib(data, e.deflateLevel())...)
	copy(file, cczMagic)
	if body := file[cczBody:]; e.Wrapper == EncryptedCCZ {
		copy(file, encryptedMagic)
		binary.BigEndian.PutUint32(file[8:], cczChecksum(body))
		e.Key.stream().apply(body, 0, int64(len(body)))
	}
	return file
}

// codeOf finds a format in one of the containers' tables.
func codeOf[Code comparable](table map[Code]PixelFormat, format PixelFormat) Code {
	for code, f := range table {
		if f == format {
			return code
		}
	}
	panic("texture: no code for " + format.String())
}

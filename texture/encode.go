package texture

import (
	"cmp"
	"encoding/binary"
	"errors"
	"fmt"
	"image"
	"io"
	"maps"
	"slices"

	"github.com/atlas/atlas/internal/deflate"
)

// Effort is how hard Encode works for a small file. It never changes the pixels.
type Effort uint8

// The levels of effort.
const (
	Normal Effort = iota
	Fast
	Best
)

func (e Effort) deflateLevel() int { return [...]int{Normal: 6, Fast: 4, Best: 9}[e] }

// Encoding says what file Encode writes.
type Encoding struct {
	// Container is PNG, JPEG, PVR2 or PVR3. Zero is PNG.
	Container Container
	Wrapper   Wrapper
	Key       Key // for EncryptedCCZ
	// Format is one of UncompressedFormats. Zero is RGBA8888. A PNG stores
	// RGB888, AI88 and I8 as such, and a JPEG I8; other formats are stored as
	// colour, for the plist's pixelFormat to ask for.
	Format PixelFormat
	// Premultiplied sets the flag of a PVR v3. The pixels are not changed.
	Premultiplied bool
	// Quality is a JPEG's, from 1 to 100. Zero is 90.
	Quality int
	Effort  Effort
}

// UncompressedFormats lists the formats that Encode can store: those that both kinds of PVR have a code for.
func UncompressedFormats() []PixelFormat {
	inPVR2, inPVR3 := slices.Collect(maps.Values(pvr2Formats)), slices.Collect(maps.Values(pvr3Uncompressed))
	return slices.DeleteFunc(formatsWhere(func(r *formatRow) bool { return r.layout != nil }), func(f PixelFormat) bool {
		return !slices.Contains(inPVR2, f) || !slices.Contains(inPVR3, f)
	})
}

// Encode writes the samples of img as they are. Where the format has fewer
// bits it drops the low ones, so call Quantize first for the nearest colours.
// The bytes do not depend on the machine or its number of cores.
func Encode(w io.Writer, img *image.NRGBA, e Encoding) error {
	e.Container, e.Format = cmp.Or(e.Container, PNG), cmp.Or(e.Format, RGBA8888)
	encode := e.Container.row().encode
	switch {
	case encode == nil:
		return fmt.Errorf("%s files cannot be written; choose PNG, JPEG or PVR", e.Container)
	case !slices.Contains(UncompressedFormats(), e.Format):
		return fmt.Errorf("%s pixels cannot be written; choose an uncompressed format", e.Format)
	case e.Wrapper == EncryptedCCZ && slices.Contains(e.Key[:], 0):
		return errors.New("an encrypted CCZ needs a key none of whose four words is zero")
	}
	if err := checkSize(img.Rect.Dx(), img.Rect.Dy()); err != nil {
		return fmt.Errorf("the image cannot be written: %w", err)
	}
	data, err := encode(storedPixels(img), e)
	if err != nil {
		return err
	}
	_, err = w.Write(wrap(data, e))
	return err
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
		return deflate.Gzip(data, e.Effort.deflateLevel())
	default:
	}
	file := make([]byte, cczBody)
	file = binary.BigEndian.AppendUint32(file, uint32(len(data)))
	file = append(file, deflate.Zlib(data, e.Effort.deflateLevel())...)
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

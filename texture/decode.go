package texture

import (
	"bytes"
	"cmp"
	"errors"
	"image"
	"image/color"
	"io"

	"github.com/disintegration/imaging"

	"github.com/atlas/atlas/internal/limit"
	"github.com/atlas/atlas/texture/internal/astc"
	"github.com/atlas/atlas/texture/internal/blocks"
	"github.com/atlas/atlas/texture/internal/ycc"
)

// Image is a decoded texture.
type Image struct {
	Info
	// Pixels is the base level as the file stores it, widened to 8 bits a
	// channel, with a twin's alpha merged in. It starts at (0, 0) and has no
	// gaps between rows. Info.Premultiplied says how to read its colours.
	Pixels *image.NRGBA
}

// Decode reads a texture's base level, and its alpha twin if it has one.
func Decode(path string, key Key) (*Image, error) {
	img, err := decodeFile(path, key)
	if err != nil {
		return nil, err
	}
	img.Path = path
	if img.Info, err = img.withTwin(path, key); err != nil {
		return nil, err
	}
	if !img.hasAlphaFile() {
		return img, nil
	}
	twin, err := decodeFile(cmp.Or(img.Twin, img.MaliAlpha), key)
	if err != nil {
		return nil, err
	}
	img.mergeTwin(twin)
	return img, nil
}

// DecodeBytes is Decode for a file in memory, which can have no twin.
func DecodeBytes(data []byte, key Key) (*Image, error) { return decode(section(data), key) }

func decodeFile(path string, key Key) (*Image, error) {
	return withFile(path, func(file *io.SectionReader) (*Image, error) { return decode(file, key) })
}

func section(data []byte) *io.SectionReader {
	return io.NewSectionReader(bytes.NewReader(data), 0, int64(len(data)))
}

func decode(file *io.SectionReader, key Key) (*Image, error) {
	h, w, err := probe(file, key)
	if err != nil {
		return nil, err
	}
	if row := h.Format.row(); row.layout == nil && row.decode == nil {
		return nil, undecodable("pixel format %s", h.Format)
	}
	data, err := readContainer(file, w, h)
	if err != nil {
		return nil, err
	}
	var pixels *image.NRGBA
	if decodeContainer := h.Container.row().decode; decodeContainer != nil {
		pixels, err = decodeContainer(data, h.Info)
	} else {
		pixels, err = decodeTexels(data[h.offset:], h)
	}
	switch {
	case errors.Is(err, astc.ErrHDR):
		return nil, undecodable("%v", err)
	case err != nil:
		return nil, malformed(h.Container, err)
	case pixels.Rect.Size() != image.Pt(h.Width, h.Height):
		return nil, malformed(h.Container, errors.New("its headers disagree about its size"))
	}
	return &Image{Info: h.Info, Pixels: pixels}, nil
}

// readContainer returns as much of the container as its base level needs.
func readContainer(file *io.SectionReader, w *wrapped, h header) ([]byte, error) {
	keep, plain := int64(limit.TextureBytes), h.Container.row().decode == nil
	if plain {
		keep = h.baseEnd()
	}
	if w == nil {
		return readHead(file, keep)
	}
	// Only once it is inflated is the true length known.
	data, size, err := w.inflate(keep)
	if err != nil {
		return nil, err
	}
	if !plain {
		_, err = bareSource(section(data)).probe()
	} else if err = h.check(size); err != nil {
		err = malformed(h.Container, err)
	}
	return data, err
}

func decodeTexels(data []byte, h header) (*image.NRGBA, error) {
	dst := image.NewNRGBA(image.Rect(0, 0, h.Width, h.Height))
	row := h.Format.row()
	var err error
	if row.layout == nil {
		err = row.decode(dst, data, blocks.Shape{Width: row.block.width, Height: row.block.height, Bytes: row.block.bytes})
	} else {
		stride := h.stride()
		eachRow(dst, func(y int, pixels []byte) { row.layout.Unpack(pixels, data[y*stride:]) })
	}
	if h.opaque || !row.alpha {
		eachRow(dst, makeOpaque)
	}
	return dst, err
}

func makeOpaque(_ int, row []byte) {
	for i := 3; i < len(row); i += 4 {
		row[i] = 255
	}
}

// storedPixels takes a library's image as it is, without dividing by alpha.
func storedPixels(img image.Image) *image.NRGBA {
	switch img := img.(type) {
	case *image.RGBA:
		return storedPixels((*image.NRGBA)(img))
	case *image.RGBA64:
		return imaging.Clone((*image.NRGBA64)(img))
	case *image.YCbCr:
		return ycc.ToNRGBA(img, ycc.Full)
	case *image.Paletted:
		for len(img.Palette) < 256 { // imaging panics on an index past the palette
			img.Palette = append(img.Palette, color.Black)
		}
	case *image.NRGBA:
		if img.Rect.Min == (image.Point{}) && img.Stride == 4*img.Rect.Dx() {
			return img
		}
	}
	return imaging.Clone(img)
}

// Straight returns the picture with straight alpha, as an editor shows it.
// It is Pixels itself unless those are premultiplied.
func (m *Image) Straight() *image.NRGBA {
	if !m.Premultiplied {
		return m.Pixels
	}
	out := imaging.Clone(m.Pixels)
	Unpremultiply(out)
	return out
}

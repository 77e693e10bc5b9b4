package texture

import (
	"image"
	"io"
)

// DecodeUpload returns what the GPU filters once a texture is uploaded: the
// base level as [Image.Sampled] has it, but see [Upload.ShaderMultiplies], and
// then each mip level. A chain that stops before 1x1 gives one level of opaque
// black, as GL does.
func DecodeUpload(path string, key Key, up Upload) ([]*image.RGBA, error) {
	base, err := Decode(path, key)
	if err != nil {
		return nil, err
	}
	if base.LacksLevels() {
		clear(base.Pixels.Pix)
		eachRow(base.Pixels, makeOpaque)
		return []*image.RGBA{(*image.RGBA)(base.Pixels)}, nil
	}
	levels := []*image.RGBA{base.uploaded(up)}
	if base.Levels == 1 {
		return levels, nil
	}
	mipmaps, err := withFile(path, func(file *io.SectionReader) ([]*Image, error) { return decodeMipmaps(file, key) })
	for _, mipmap := range mipmaps {
		levels = append(levels, mipmap.uploaded(up))
	}
	return levels, err
}

func decodeMipmaps(file *io.SectionReader, key Key) (mipmaps []*Image, err error) {
	h, w, err := probe(file, key)
	if err != nil {
		return nil, err
	}
	last := h
	for last.hasNextLevel() {
		last = last.nextLevel()
	}
	data, err := readContainer(file, w, last)
	if err != nil {
		return nil, err
	}
	if int64(len(data)) < last.baseEnd() {
		return nil, malformed(h.Container, errTruncated)
	}
	for h.hasNextLevel() {
		h = h.nextLevel()
		pixels, err := decodeTexels(data[h.offset:], h)
		if err != nil {
			return nil, malformed(h.Container, err)
		}
		mipmaps = append(mipmaps, &Image{Info: h.Info, Pixels: pixels})
	}
	return mipmaps, nil
}

func (h header) hasNextLevel() bool { return h.Levels > 1 && max(h.Width, h.Height) > 1 }

// nextLevel describes the rest of the chain as a texture of its own.
func (h header) nextLevel() header {
	if h.offset = h.baseEnd(); h.Container == KTX {
		h.offset += 4 // each level begins with its size
	}
	h.Width, h.Height, h.Levels = max(h.Width/2, 1), max(h.Height/2, 1), h.Levels-1
	return h
}

package texture

import (
	"encoding/binary"
	"errors"
	"image"
	"image/color"
	"io"

	"golang.org/x/image/tiff"
)

func probeTIFF(src *source) (h header, err error) {
	// A TIFF's directory may lie anywhere, and is usually last.
	file, err := src.anywhere()
	if err != nil {
		return h, err
	}
	config, err := tiff.DecodeConfig(file)
	if err != nil {
		return h, tiffError(err)
	}
	h.Width, h.Height, h.Format = config.Width, config.Height, RGBA8888
	// libtiff's RGBA reader gives every image associated alpha.
	h.Premultiplied = config.ColorModel != color.NRGBAModel && config.ColorModel != color.NRGBA64Model
	end, err := tiffEnd(file)
	h.leastSize = max(end, int64(h.Width)*int64(h.Height)/8/tiffRatio)
	return h, err
}

// tiffRatio is more than deflate or LZW can shrink anything.
const tiffRatio = 4096

// tiffEnd is where the last strip or tile ends.
func tiffEnd(file *io.SectionReader) (end int64, err error) {
	var order binary.ByteOrder = binary.LittleEndian
	read := func(at int64, size int) uint32 {
		var field [4]byte
		if _, readErr := file.ReadAt(field[:size], at); readErr != nil {
			err = readErr
		}
		if size == 2 {
			return uint32(order.Uint16(field[:]))
		}
		return order.Uint32(field[:])
	}
	if read(0, 2) == 'M'<<8|'M' {
		order = binary.BigEndian
	}
	const stripOffsets, stripByteCounts, tileOffsets, tileByteCounts, shortType = 273, 279, 324, 325, 3
	directory := int64(read(4, 4))
	for i := range int64(read(directory, 2)) {
		entry := directory + 2 + 12*i
		switch read(entry, 2) {
		case stripOffsets, stripByteCounts, tileOffsets, tileByteCounts:
			size, count, values := 4, int64(read(entry+4, 4)), entry+8
			if read(entry+2, 2) == shortType {
				size = 2
			}
			if count*int64(size) > 4 {
				values = int64(read(values, 4))
			}
			end += int64(read(values+max(count-1, 0)*int64(size), size))
		}
	}
	return end, err
}

func decodeTIFF(data []byte, _ Info) (*image.NRGBA, error) {
	pixels, err := decodeWith(tiff.Decode)(data, Info{})
	return pixels, tiffError(err)
}

func tiffError(err error) error {
	if feature, ok := errors.AsType[tiff.UnsupportedError](err); ok {
		return unsupported("TIFF feature: %s", string(feature))
	}
	return err
}

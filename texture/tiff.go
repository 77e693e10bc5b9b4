package texture

import (
	"bytes"
	"encoding/binary"
	"errors"
	"image"
	"io"

	"golang.org/x/image/tiff"
)

// The tags that are read here, and their values.
const (
	tiffWidth, tiffHeight                 = 256, 257
	tiffOrientation                       = 274
	tiffStripOffsets, tiffStripByteCounts = 273, 279
	tiffTileOffsets, tiffTileByteCounts   = 324, 325
	tiffPlanes, tiffSeparate              = 284, 2
	tiffExtraSample                       = 338

	tiffUnnamed, tiffAssociated, tiffStraight = 0, 1, 2
)

// tiffRatio is more than deflate or LZW can shrink anything.
const tiffRatio = 4096

func probeTIFF(src *source) (h header, err error) {
	// A TIFF's directory may lie anywhere, and is usually last.
	file, err := src.anywhere()
	if err != nil {
		return h, err
	}
	tags, err := readTIFFTags(file)
	if err != nil {
		return h, err
	}
	h.Width, h.Height, h.Format = int(tags[tiffWidth].last), int(tags[tiffHeight].last), RGBA8888
	h.Premultiplied = tags[tiffExtraSample].last != tiffStraight // libtiff's RGBA reader multiplies those itself
	h.leastSize = max(tags[tiffStripOffsets].last+tags[tiffStripByteCounts].last, tags[tiffTileOffsets].last+tags[tiffTileByteCounts].last,
		int64(h.Width)*int64(h.Height)/8/tiffRatio)
	return h, nil
}

// exifOrientation reads the start of an EXIF block, which is laid out as a TIFF. Upright is zero.
func exifOrientation(exif []byte) int {
	tags, _ := readTIFFTags(bytes.NewReader(exif)) // the tag comes early, and damage after it does no harm
	if orientation := tags[tiffOrientation].last; 2 <= orientation && orientation <= 8 {
		return int(orientation)
	}
	return 0
}

// tiffTag is a tag's last value, and where its lowest byte lies.
type tiffTag struct{ last, lowByte int64 }

func readTIFFTags(file io.ReaderAt) (tags map[int64]tiffTag, err error) {
	bigEndian := false
	read := func(at, size int64) int64 {
		var field [4]byte
		if _, readErr := file.ReadAt(field[:size], at); readErr != nil {
			err = readErr
		}
		if bigEndian {
			return int64(binary.BigEndian.Uint32(field[:]) >> (32 - 8*size))
		}
		return int64(binary.LittleEndian.Uint32(field[:]))
	}
	bigEndian = read(0, 1) == 'M'
	const shortType, longType = 3, 4
	directory, tags := read(4, 4), map[int64]tiffTag{}
	for i := range read(directory, 2) {
		entry := directory + 2 + 12*i
		kind, count, values := read(entry+2, 2), read(entry+4, 4), entry+8
		if err != nil {
			break
		} else if count == 0 || kind != shortType && kind != longType {
			continue
		}
		size := 2 * (kind - shortType + 1)
		if count*size > 4 {
			values = read(values, 4)
		}
		at := values + (count-1)*size
		tag := tiffTag{read(at, size), at}
		if bigEndian {
			tag.lowByte += size - 1
		}
		tags[read(entry, 2)] = tag
	}
	return tags, err
}

func decodeTIFF(data []byte, _ Info) (*image.NRGBA, error) {
	tags, err := readTIFFTags(bytes.NewReader(data))
	if err != nil {
		return nil, err
	}
	if tags[tiffPlanes].last == tiffSeparate {
		return nil, undecodable("TIFF feature: a plane for each channel")
	}
	// Photoshop does not say what its fourth channel is. libtiff takes it for alpha, and x/image for damage.
	if extra, ok := tags[tiffExtraSample]; ok && extra.last == tiffUnnamed {
		data[extra.lowByte] = tiffAssociated
	}
	img, err := tiff.Decode(bytes.NewReader(data))
	if feature, ok := errors.AsType[tiff.UnsupportedError](err); ok {
		return nil, undecodable("TIFF feature: %s", string(feature))
	} else if err != nil {
		return nil, err
	}
	return storedPixels(img), nil
}

package texture

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"errors"
	"image"
	"image/color"
	"image/jpeg"
	"io"
)

func probeJPEG(src *source) (h header, err error) {
	config, err := jpeg.DecodeConfig(src)
	if feature, ok := errors.AsType[jpeg.UnsupportedError](err); ok {
		if feature == "unknown marker" { // of a frame
			feature = "arithmetic or lossless coding"
		}
		return h, undecodable("JPEG feature: %s", string(feature))
	} else if err != nil {
		return h, err
	}
	h.Width, h.Height, h.Format = config.Width, config.Height, RGB888
	switch config.ColorModel {
	case color.GrayModel:
		h.Format = I8
	case color.CMYKModel: // the engine asks libjpeg for RGB, which it cannot make of these
		h.Variant = "CMYK colours"
	}
	h.leastSize = int64(h.Width) * int64(h.Height) / 64 / 8 // a bit for each 8x8 block
	if src.whole != nil && !src.endsWith("\xff\xd9") {
		err = findJPEGEnd(bareSource(io.NewSectionReader(src.whole, 0, src.size)))
	}
	return h, err
}

// findJPEGEnd tells a JPEG with bytes after its end from one that is cut short.
func findJPEGEnd(src *source) error {
	const endOfImage, firstRestart = 0xd9, 0xd0
	for previous := byte(0); ; {
		b, err := src.ReadByte()
		if err != nil {
			return err
		}
		marker := previous == 0xff && b != 0 && b != 0xff
		previous = b
		if marker && b == endOfImage {
			return nil
		}
		// A segment is skipped whole, since it may hold a thumbnail with an end of its own.
		if marker && (b < firstRestart || b > endOfImage) {
			length, err := src.Peek(2)
			if err != nil {
				return err
			}
			if _, err := src.Discard(int(length[0])<<8 | int(length[1])); err != nil {
				return err
			}
		}
	}
}

func decodeJPEG(data []byte, _ Info) (*image.NRGBA, error) {
	if miscountsRestarts(data) {
		return nil, undecodable("JPEG feature: restart markers in a progressive, subsampled image")
	}
	img, err := jpeg.Decode(bytes.NewReader(data))
	if err != nil {
		return nil, err
	}
	return storedPixels(img), nil
}

// miscountsRestarts finds the sound files that image/jpeg gets wrong: in a scan
// of luma alone, it expects a restart after so many groups of blocks, not blocks.
func miscountsRestarts(data []byte) bool {
	const progressiveFrame, restartInterval, startOfScan, oneByOne = 0xc2, 0xdd, 0xda, 0x11
	var subsampled, restarts bool
	for at := 2; at+12 <= len(data) && data[at] == 0xff && data[at+1] != startOfScan; {
		switch body := data[at+4:]; data[at+1] {
		case progressiveFrame:
			subsampled = body[5] > 1 && body[7] != oneByOne
		case restartInterval:
			restarts = body[0]|body[1] != 0
		}
		at += 2 + int(binary.BigEndian.Uint16(data[at+2:]))
	}
	return subsampled && restarts
}

// encodeJPEG drops alpha, and keeps the colours under it.
func encodeJPEG(img *image.NRGBA, e Encoding) ([]byte, error) {
	var picture image.Image = (*image.RGBA)(img)
	if e.Format == I8 {
		picture = &image.Gray{Pix: packedSamples(img, I8), Stride: img.Rect.Dx(), Rect: img.Rect}
	}
	var file bytes.Buffer
	err := jpeg.Encode(&file, picture, &jpeg.Options{Quality: cmp.Or(e.Quality, 90)})
	return file.Bytes(), err
}

package texture

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"errors"
	"image"
	"image/jpeg"
	"io"
)

// The markers of a JPEG's segments (ITU-T T.81, table B.1).
const (
	jpegBaseline, jpegExtended, jpegProgressive = 0xc0, 0xc1, 0xc2
	jpegArithmetic, jpegArithmeticProgressive   = 0xc9, 0xca
	jpegHuffmanTables, jpegArithmeticTables     = 0xc4, 0xcc
	jpegFirstRestart, jpegEnd, jpegScan         = 0xd0, 0xd9, 0xda
	jpegRestartInterval, jpegEXIF               = 0xdd, 0xe1
)

type jpegFrame struct {
	Length        uint16
	Precision     uint8
	Height, Width uint16
	Components    uint8
}

// probeJPEG reads the frame's header itself, since image/jpeg refuses some that libjpeg takes.
func probeJPEG(src *source) (h header, err error) {
	marker, err := skipToJPEGFrame(src, &h.Info)
	if err != nil {
		return h, err
	}
	var frame jpegFrame
	if err := binary.Read(src, binary.BigEndian, &frame); err != nil {
		return h, err
	}
	h.Width, h.Height, h.Format = int(frame.Width), int(frame.Height), RGB888
	arithmetic := marker == jpegArithmetic || marker == jpegArithmeticProgressive
	switch {
	case marker > jpegProgressive && !arithmetic:
		return h, unsupported("lossless or hierarchical JPEG")
	case frame.Precision != 8:
		return h, unsupported("JPEG of %d bits a sample", frame.Precision)
	case frame.Components == 1:
		h.Format = I8
	case frame.Components == 4: // the engine asks libjpeg for RGB, which it cannot make of these
		h.Variant = "CMYK colours"
	case frame.Components != 3:
		return h, unsupported("JPEG of %d channels", frame.Components)
	}
	if !arithmetic {
		h.leastSize = int64(h.Width) * int64(h.Height) / 64 / 8 // a bit for each 8x8 block
	}
	if src.whole != nil && !src.endsWith("\xff\xd9") {
		err = findJPEGEnd(bareSource(io.NewSectionReader(src.whole, 0, src.size)))
	}
	return h, err
}

// skipToJPEGFrame returns the frame's marker, and notes an orientation on the way.
func skipToJPEGFrame(src *source, info *Info) (byte, error) {
	for {
		marker, length, err := nextJPEGSegment(src)
		switch {
		case err != nil:
			return 0, err
		case marker == jpegEnd, marker == jpegScan:
			return 0, errors.New("it has no frame header")
		case marker&0xf0 == jpegBaseline && marker != jpegHuffmanTables && marker != jpegArithmeticTables:
			return marker, nil
		case marker == jpegEXIF:
			segment, _ := src.Peek(min(length, src.Size())) // Discard notices a short one
			if exif, ok := bytes.CutPrefix(segment[min(2, len(segment)):], []byte("Exif\x00\x00")); ok {
				info.Orientation = exifOrientation(exif)
			}
		}
		if _, err := src.Discard(length); err != nil {
			return 0, err
		}
	}
}

// nextJPEGSegment stops before the length of the next segment, or after the end of the image.
func nextJPEGSegment(src *source) (marker byte, length int, err error) {
	for previous := byte(0); ; previous = marker {
		if marker, err = src.ReadByte(); err != nil {
			return 0, 0, err
		}
		switch {
		case previous != 0xff, marker == 0, marker == 0xff:
		case marker == jpegEnd:
			return marker, 0, nil
		case marker < jpegFirstRestart || marker > jpegEnd:
			field, err := src.Peek(2)
			if err != nil {
				return 0, 0, err
			}
			return marker, int(binary.BigEndian.Uint16(field)), nil
		}
	}
}

// findJPEGEnd tells a JPEG with bytes after its end from one that is cut short.
// A segment is skipped whole, since it may hold a thumbnail with an end of its own.
func findJPEGEnd(src *source) error {
	for {
		marker, length, err := nextJPEGSegment(src)
		if err != nil || marker == jpegEnd {
			return err
		}
		if _, err := src.Discard(length); err != nil {
			return err
		}
	}
}

func decodeJPEG(data []byte, _ Info) (*image.NRGBA, error) {
	if miscountsRestarts(data) {
		return nil, undecodable("JPEG feature: restart markers in a progressive, subsampled image")
	}
	img, err := jpeg.Decode(bytes.NewReader(data))
	if feature, ok := errors.AsType[jpeg.UnsupportedError](err); ok {
		if feature == "unknown marker" { // of a frame
			feature = "arithmetic coding"
		}
		return nil, undecodable("JPEG feature: %s", string(feature))
	} else if err != nil {
		return nil, err
	}
	return storedPixels(img), nil
}

// miscountsRestarts finds the sound files that image/jpeg gets wrong: in a scan
// of luma alone, it expects a restart after so many groups of blocks, not blocks.
func miscountsRestarts(data []byte) bool {
	const oneByOne = 0x11
	var subsampled, restarts bool
	for at := 2; at+12 <= len(data) && data[at] == 0xff && data[at+1] != jpegScan; {
		switch body := data[at+4:]; data[at+1] {
		case jpegProgressive:
			subsampled = body[5] > 1 && body[7] != oneByOne
		case jpegRestartInterval:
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

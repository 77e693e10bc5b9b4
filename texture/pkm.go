package texture

import (
	"encoding/binary"
	"fmt"
	"image"
)

type pkmHeader struct {
	Magic                     [6]byte
	Format                    uint16
	PaddedWidth, PaddedHeight uint16
	Width, Height             uint16
}

// pkmFormats has the codes of Ericsson's etcpack.
var pkmFormats = map[uint16]PixelFormat{0: ETC1, 1: ETC2RGB, 3: ETC2RGBA, 4: ETC2RGBA1, 5: EACR11, 6: EACRG11}

func probePKM(src *source) (h header, err error) {
	var file pkmHeader
	if err := binary.Read(src, binary.BigEndian, &file); err != nil {
		return h, err
	}
	if h.Format = pkmFormats[file.Format]; h.Format == 0 {
		return h, unsupported("PKM pixel format %d", file.Format)
	}
	h.Width, h.Height = int(file.Width), int(file.Height)
	h.offset = int64(binary.Size(file))
	if file.PaddedWidth-file.Width > 3 || file.PaddedHeight-file.Height > 3 {
		return h, fmt.Errorf("it says that %dx%d is padded to %dx%d", file.Width, file.Height, file.PaddedWidth, file.PaddedHeight)
	}
	return h, nil
}

func headerPKM(size image.Point, e Encoding) []byte {
	magic := "PKM 20"
	if e.Format == ETC1 {
		magic = "PKM 10"
	}
	return headerBytes(binary.BigEndian, pkmHeader{
		Magic: [6]byte([]byte(magic)), Format: codeOf(pkmFormats, e.Format),
		PaddedWidth: uint16(size.X+3) &^ 3, PaddedHeight: uint16(size.Y+3) &^ 3, Width: uint16(size.X), Height: uint16(size.Y),
	})
}

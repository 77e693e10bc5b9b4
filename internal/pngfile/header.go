package pngfile

import "encoding/binary"

// The bits of a colour type.
const (
	Palette = 1 << iota
	Colour
	Alpha
)

// HeaderBytes is the length of the body of IHDR.
const HeaderBytes = 13

// Header is the body of IHDR.
type Header struct {
	Width, Height     int
	Depth, ColourType byte
	Interlaced        bool
}

// ParseHeader reads the first HeaderBytes of body.
func ParseHeader(body []byte) Header {
	return Header{int(binary.BigEndian.Uint32(body)), int(binary.BigEndian.Uint32(body[4:])), body[8], body[9], body[12] != 0}
}

// RowBytes is the length of all rows once inflated, each with its filter byte.
func (h Header) RowBytes() (total int64) {
	bits := int64(h.Depth)
	if h.ColourType&(Colour|Palette) == Colour {
		bits *= 3
	}
	if h.ColourType&Alpha != 0 {
		bits += int64(h.Depth)
	}
	type pass struct{ x, y, across, down int }
	passes := []pass{{0, 0, 1, 1}}
	if h.Interlaced {
		passes = []pass{{0, 0, 8, 8}, {4, 0, 8, 8}, {0, 4, 4, 8}, {2, 0, 4, 4}, {0, 2, 2, 4}, {1, 0, 2, 2}, {0, 1, 1, 2}}
	}
	for _, p := range passes {
		if columns, rows := (h.Width-p.x+p.across-1)/p.across, (h.Height-p.y+p.down-1)/p.down; columns > 0 {
			total += int64(rows) * (1 + (int64(columns)*bits+7)/8)
		}
	}
	return total
}

// TakesTransparency reports whether libpng uses a tRNS chunk of that length,
// after a palette of that many colours. Of any other it only warns.
func (h Header) TakesTransparency(length, colours int) bool {
	switch h.ColourType {
	case 0:
		return length == 2
	case Colour:
		return length == 6
	case Colour | Palette:
		return 0 < length && length <= colours
	}
	return false
}

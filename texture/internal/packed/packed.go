// Package packed converts between 8-bit RGBA and the uncompressed pixel
// formats, each of which packs its channels into one little-endian word.
package packed

import (
	"encoding/binary"
	"strings"
)

// Field is where a channel lies in a pixel's word. No bits means no channel.
type Field struct{ Shift, Bits uint8 }

// Layout holds the fields of red, green, blue and alpha. In a grey format the
// three colours share one field.
type Layout [4]Field

// NewLayout reads channel letters and their widths, lowest bits first, such as
// "b5g6r5". The letter l stands for grey.
func NewLayout(channels string) *Layout {
	var l Layout
	var shift uint8
	for ; channels != ""; channels = channels[2:] {
		f := Field{Shift: shift, Bits: channels[1] - '0'}
		if channels[0] == 'l' {
			l[0], l[1], l[2] = f, f, f
		} else {
			l[strings.IndexByte("rgba", channels[0])] = f
		}
		shift += f.Bits
	}
	return &l
}

// Max is the field's largest value.
func (f Field) Max() uint32 { return 1<<f.Bits - 1 }

// Mask is the field's bits within the word.
func (f Field) Mask() uint32 { return f.Max() << f.Shift }

// Widen scales a value of the field to 8 bits, by repeating its bits.
func (f Field) Widen(v uint32) uint8 {
	v <<= 8 - f.Bits
	for n := f.Bits; n < 8 && n > 0; n *= 2 {
		v |= v >> n
	}
	return uint8(v)
}

// Bytes is the size of a pixel.
func (l *Layout) Bytes() int {
	var top uint8
	for _, f := range l {
		top = max(top, f.Shift+f.Bits)
	}
	return (int(top) + 7) / 8
}

// Grey reports whether the three colours share a field.
func (l *Layout) Grey() bool { return l[0].Bits > 0 && l[0] == l[1] }

func (l *Layout) isRGBA() bool { return *l == Layout{{0, 8}, {8, 8}, {16, 8}, {24, 8}} }

// Luma is the engine's grey level of a colour (CCTexture2D.cpp).
func Luma(r, g, b uint8) uint8 {
	return uint8((299*uint32(r) + 587*uint32(g) + 114*uint32(b) + 500) / 1000)
}

// Unpack fills rgba with the pixels in src. As in GL, an absent colour is 0
// and an absent alpha 255.
func (l *Layout) Unpack(rgba, src []byte) {
	if l.isRGBA() {
		copy(rgba, src)
		return
	}
	var wide [4][256]uint8
	for c, f := range l {
		for v := range f.Max() + 1 {
			wide[c][v] = f.Widen(v)
		}
	}
	if l[3].Bits == 0 {
		wide[3][0] = 255
	}
	size := l.Bytes()
	for ; len(rgba) >= 4; rgba, src = rgba[4:], src[size:] {
		var word uint32
		for i, b := range src[:size] {
			word |= uint32(b) << (8 * i)
		}
		for c, f := range l {
			rgba[c] = wide[c][uint8(word>>f.Shift&f.Max())]
		}
	}
}

// Pack appends the pixels of rgba to dst. Like the engine, it drops low bits.
func (l *Layout) Pack(dst, rgba []byte) []byte {
	if l.isRGBA() {
		return append(dst, rgba...)
	}
	size, grey := l.Bytes(), l.Grey()
	for ; len(rgba) >= 4; rgba = rgba[4:] {
		pixel := [4]uint8(rgba)
		if grey {
			y := Luma(pixel[0], pixel[1], pixel[2])
			pixel = [4]uint8{y, y, y, pixel[3]}
		}
		var word uint32
		for c, f := range l {
			word |= uint32(pixel[c]) >> (8 - f.Bits) << f.Shift
		}
		var bytes [4]byte
		binary.LittleEndian.PutUint32(bytes[:], word)
		dst = append(dst, bytes[:size]...)
	}
	return dst
}

package plistfmt

import (
	"image"
	"math"
	"strconv"
	"strings"
)

// decoder converts values as the engine's Value class does (CCValue.cpp), and
// records each conversion that loses something. An absent value is zero.
type decoder struct {
	frame    string // the name of the frame being read
	oddities []Oddity
}

func (d *decoder) odd(kind OddityKind, v value, readAs string) {
	text := v.text()
	if !v.isScalar() {
		text = "<" + v[0].typ.String() + ">"
	}
	d.record(Oddity{Kind: kind, Line: v.line(), Key: shorten(v.key()), Text: shorten(text), ReadAs: readAs})
}

func (d *decoder) record(odd Oddity) {
	odd.Frame = d.frame
	d.oddities = appendOddity(d.oddities, odd)
}

// scalar reports whether v is there and can be converted.
func (d *decoder) scalar(v value) bool {
	if v != nil && !v.isScalar() {
		d.odd(WrongType, v, "")
	}
	return v.isScalar()
}

// container returns v if it has the type wanted.
func (d *decoder) container(v value, want valueType) value {
	if v != nil && !v.is(want) {
		d.odd(WrongType, v, "")
		return nil
	}
	return v
}

// string copies the text, so that a Sheet does not keep its whole file alive.
func (d *decoder) string(v value) string {
	d.scalar(v)
	return strings.Clone(v.text())
}

func (d *decoder) float(v value) (number float32) {
	if !d.scalar(v) {
		return 0
	}
	exact := true
	switch v[0].typ {
	case typeInteger:
		return float32(d.int(v))
	case typeReal:
		number, exact = parseFloat(v.text())
	case typeString:
		number, exact = parseCutFloat(v.text())
	default:
		number = float32(d.int(v))
	}
	if !exact {
		d.odd(Misread, v, formatNumber(number))
	}
	return number
}

func (d *decoder) int(v value) int {
	if !d.scalar(v) {
		return 0
	}
	number, _, _ := parseInt(v.text())
	written, isNumber := parseFloat(v.text())
	switch {
	case v.is(typeBool) && v.text() == "true":
		number = 1
	case v.is(typeReal):
		number = whole(math.Trunc(float64(written)))
	}
	if !isNumber || written != float32(number) {
		d.odd(Misread, v, strconv.Itoa(number))
	}
	return number
}

func (d *decoder) bool(v value) bool {
	switch {
	case !d.scalar(v):
		return false
	case v.is(typeInteger), v.is(typeReal):
		return d.float(v) != 0
	case v.text() == "0", v.text() == "false":
		return false
	}
	switch strings.ToLower(strings.TrimSpace(v.text())) {
	case "true", "yes", "1":
	default: // such as NO, False or nothing
		d.odd(Misread, v, "true")
	}
	return true
}

func (d *decoder) point(v value) Point {
	if !d.scalar(v) {
		return Point{}
	}
	x, y, exact := parsePair(v.text())
	if !exact {
		d.odd(Misread, v, formatPair(x, y))
	}
	return Point{x, y}
}

func (d *decoder) size(v value) Size {
	p := d.point(v)
	return Size{p.X, p.Y}
}

func (d *decoder) rect(v value) Rect {
	if !d.scalar(v) {
		return Rect{}
	}
	rect, exact := parseRect(v.text())
	if !exact {
		d.odd(Misread, v, rect.String())
	}
	return rect
}

func (d *decoder) strings(v value) (list []string) {
	for member := range d.container(v, typeArray).members() {
		if d.scalar(member) {
			list = append(list, d.string(member))
		}
	}
	return list
}

func (d *decoder) points(v value) []image.Point {
	numbers, exact := parseInts(d.string(v))
	if !exact || len(numbers)%2 != 0 {
		d.odd(Misread, v, "a list of "+strconv.Itoa(len(numbers)))
	}
	points := make([]image.Point, len(numbers)/2)
	for i := range points {
		points[i] = image.Pt(numbers[2*i], numbers[2*i+1])
	}
	return points
}

func (d *decoder) indices(v value) []uint16 {
	numbers, exact := parseInts(d.string(v))
	indices := make([]uint16, len(numbers))
	for i, number := range numbers {
		indices[i] = uint16(number)
		exact = exact && int(indices[i]) == number
	}
	if !exact {
		d.odd(Misread, v, "a list of "+strconv.Itoa(len(numbers))+", each cut to 16 bits")
	}
	return indices
}

package plistfmt

import (
	"fmt"
	"image"
	"strconv"
	"strings"
)

// frameKey is one key of a frame's dictionary.
type frameKey struct {
	name        string
	first, last int                           // the formats that have it
	layoutFree  bool                          // a new layout does not change it
	needed      func(*Frame) bool             // whether it is odd for it to be absent; nil is always
	read        func(*decoder, value, *Frame) // nil if the engine never reads it
	write       func(*Frame) value            // returns nil to leave it out
}

func (k *frameKey) in(format int) bool { return k.first <= format && format <= k.last }

// keptIn reports whether a format that lacks the key keeps it among a frame's other keys.
func (k *frameKey) keptIn(format int) bool { return k.layoutFree && !k.in(format) }

// frameKeys is every key that is read or written, in that order. It follows
// addSpriteFramesWithDictionary in CCSpriteFrameCache.cpp.
var frameKeys = [...]frameKey{
	numberKey("x", func(f *Frame) *float32 { return &f.Rect.X }),
	numberKey("y", func(f *Frame) *float32 { return &f.Rect.Y }),
	numberKey("width", func(f *Frame) *float32 { return &f.Rect.W }),
	numberKey("height", func(f *Frame) *float32 { return &f.Rect.H }),
	numberKey("offsetX", func(f *Frame) *float32 { return &f.Offset.X }),
	numberKey("offsetY", func(f *Frame) *float32 { return &f.Offset.Y }),
	originalSideKey("originalWidth", func(f *Frame) *float32 { return &f.SourceSize.W }),
	originalSideKey("originalHeight", func(f *Frame) *float32 { return &f.SourceSize.H }),

	{
		name: "frame", first: 1, last: 2,
		read:  func(d *decoder, v value, f *Frame) { f.Rect = d.rect(v) },
		write: func(f *Frame) value { return spelled(f.Rect) },
	},
	offsetKey("offset", 1, 2),
	rotatedKey("rotated", 2),
	{
		name: "sourceColorRect", first: 1, last: 2, // some other tools need it
		write: func(f *Frame) value {
			origin := f.TrimOrigin()
			return spelled(Rect{origin.X, origin.Y, f.Rect.W, f.Rect.H})
		},
	},
	sourceSizeKey("sourceSize", 1, 2),

	{
		name: "aliases", first: 3, last: 3, layoutFree: true,
		read: func(d *decoder, v value, f *Frame) { f.Aliases = d.strings(v) },
		write: func(f *Frame) value {
			list := value{{typ: typeArray}}
			for _, alias := range f.Aliases {
				list = list.with("", stringValue(alias))
			}
			return list
		},
	},
	{
		name: "anchor", first: 3, last: 3, layoutFree: true, needed: never,
		read: func(d *decoder, v value, f *Frame) { f.Anchor = new(d.point(v)) },
		write: func(f *Frame) value {
			if f.Anchor == nil {
				return nil
			}
			return spelled(f.Anchor)
		},
	},
	offsetKey("spriteOffset", 3, 3),
	{
		name: "spriteSize", first: 3, last: 3,
		read: func(d *decoder, v value, f *Frame) {
			size := d.size(v)
			f.Rect.W, f.Rect.H = size.W, size.H
		},
		write: func(f *Frame) value { return spelled(f.Size()) },
	},
	sourceSizeKey("spriteSourceSize", 3, 3),
	{
		// The engine ignores the size in here. Cocos Creator needs it upright.
		name: "textureRect", first: 3, last: 3,
		read: func(d *decoder, v value, f *Frame) {
			rect := d.rect(v)
			f.Rect.X, f.Rect.Y = rect.X, rect.Y
		},
		write: func(f *Frame) value { return spelled(f.Rect) },
	},
	rotatedKey("textureRotated", 3),
	{
		name: "vertices", first: 3, last: 3, needed: never, // this key alone makes a polygon, unless it is empty
		read: func(d *decoder, v value, f *Frame) {
			if vertices := d.points(v); len(vertices) > 0 {
				f.Polygon = &Polygon{Vertices: vertices}
			}
		},
		write: writePolygon(func(p *Polygon) string { return formatPoints(p.Vertices) }),
	},
	{
		name: "verticesUV", first: 3, last: 3, needed: isPolygon,
		read:  readPolygon(func(d *decoder, v value, p *Polygon) { p.UVs = d.points(v) }),
		write: writePolygon(func(p *Polygon) string { return formatPoints(p.UVs) }),
	},
	{
		name: "triangles", first: 3, last: 3, needed: isPolygon,
		read:  readPolygon(func(d *decoder, v value, p *Polygon) { p.Triangles = d.indices(v) }),
		write: writePolygon(func(p *Polygon) string { return strings.Trim(fmt.Sprint(p.Triangles), "[]") }),
	},
}

var frameKeyIndex = func() map[string]int {
	index := map[string]int{}
	for i := range frameKeys {
		index[frameKeys[i].name] = i
	}
	return index
}()

func never(*Frame) bool       { return false }
func isPolygon(f *Frame) bool { return f.Polygon != nil }

func numberKey(name string, field func(*Frame) *float32) frameKey {
	return frameKey{
		name: name,
		read: func(d *decoder, v value, f *Frame) { *field(f) = d.float(v) },
		write: func(f *Frame) value {
			if number := *field(f); number != float32(whole(float64(number))) {
				return value{{typ: typeReal, text: formatNumber(number)}}
			}
			return integerValue(int(*field(f)))
		},
	}
}

// originalSideKey is read as an integer and without its sign, which early versions of Zwoptex got wrong.
func originalSideKey(name string, field func(*Frame) *float32) frameKey {
	key := numberKey(name, field)
	key.read = func(d *decoder, v value, f *Frame) {
		side := d.int(v)
		*field(f) = float32(max(side, -side))
	}
	return key
}

func offsetKey(name string, first, last int) frameKey {
	return frameKey{
		name: name, first: first, last: last,
		read:  func(d *decoder, v value, f *Frame) { f.Offset = d.point(v) },
		write: func(f *Frame) value { return spelled(f.Offset) },
	}
}

func sourceSizeKey(name string, first, last int) frameKey {
	return frameKey{
		name: name, first: first, last: last,
		read:  func(d *decoder, v value, f *Frame) { f.SourceSize = d.size(v) },
		write: func(f *Frame) value { return spelled(f.SourceSize) },
	}
}

func rotatedKey(name string, format int) frameKey {
	return frameKey{
		name: name, first: format, last: format,
		read:  func(d *decoder, v value, f *Frame) { f.Rotated = d.bool(v) },
		write: func(f *Frame) value { return boolValue(f.Rotated) },
	}
}

func readPolygon(read func(*decoder, value, *Polygon)) func(*decoder, value, *Frame) {
	return func(d *decoder, v value, f *Frame) {
		if f.Polygon != nil {
			read(d, v, f.Polygon)
		}
	}
}

func writePolygon(format func(*Polygon) string) func(*Frame) value {
	return func(f *Frame) value {
		if f.Polygon == nil {
			return nil
		}
		return stringValue(format(f.Polygon))
	}
}

func spelled(geometry fmt.Stringer) value { return stringValue(geometry.String()) }

func formatPoints(points []image.Point) string {
	numbers := make([]string, 0, 2*len(points))
	for _, p := range points {
		numbers = append(numbers, strconv.Itoa(p.X), strconv.Itoa(p.Y))
	}
	return strings.Join(numbers, " ")
}

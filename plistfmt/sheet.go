// Package plistfmt reads and writes cocos2d-x sprite sheet plists: formats 0
// to 3, as XML or binary, through one model.
//
// It reads what cocos2d-x 3.17.2 reads. Where the engine would silently take
// a value as zero, so does this package, and it records the fact in
// [Sheet.Oddities]. It never touches pixels.
package plistfmt

import (
	"image"
	"math"
	"slices"
)

// MaxFormat is the highest plist format. The lowest is 0.
const MaxFormat = 3

// Sheet is the contents of one atlas plist.
type Sheet struct {
	Format   int
	Encoding Encoding
	Frames   []Frame // in file order, with distinct names
	Metadata Metadata
	Oddities []Oddity  // in line order
	Other    OtherKeys // beside frames and metadata
}

// Encoding is how a plist is stored.
type Encoding uint8

// The encodings. The engine reads the last two only on Apple's systems.
const (
	XML Encoding = iota // in UTF-8, or in 8-bit text that passes through unchanged
	UTF16XML
	Binary
)

func (e Encoding) String() string { return [...]string{"xml", "utf-16", "binary"}[e] }

// Metadata is a sheet's metadata dictionary. Absent keys are zero.
type Metadata struct {
	TextureFileName string // relative to the plist's folder
	PixelFormat     string // as written; the engine ignores names that it does not know
	Size            Size   // the engine uses it only to scale the UVs of polygons

	// Hints for tools, which the engine does not read.
	RealTextureFileName string
	PremultiplyAlpha    bool
	FirstPage           string // on a further page that atlas packed, the first page's plist
	Other               OtherKeys

	// Where the keys stand. A key that is absent has the dictionary's line.
	FormatLine, TextureLine, PixelFormatLine, SizeLine int
}

// Frame is one named picture in the texture. Lengths are in pixels.
type Frame struct {
	Name string
	Line int // of its key, from 1; 0 in a binary plist

	// Rect is the frame's position from the texture's top left, and its upright size.
	Rect Rect
	// Rotated means that the pixels lie turned 90 degrees clockwise.
	Rotated bool
	// Offset runs from the centre of the untrimmed picture to the centre of Rect, y up.
	Offset Point
	// SourceSize is the size of the untrimmed picture.
	SourceSize Size

	// Only format 3 holds these.
	Aliases []string
	Anchor  *Point // from 0 to 1, y up
	Polygon *Polygon

	Other OtherKeys
}

// Polygon is a mesh that is drawn in place of a frame's quad. Like the engine,
// the reader does not check that its lists agree; see [Polygon.Valid].
type Polygon struct {
	Vertices  []image.Point // on the untrimmed picture, y down
	UVs       []image.Point // on the texture, y down, with any rotation applied
	Triangles []uint16      // three indices for each
}

// Valid reports whether every triangle is whole and every corner has a position and a UV.
func (p *Polygon) Valid() bool {
	return len(p.Vertices) == len(p.UVs) && len(p.Triangles)%3 == 0 &&
		!slices.ContainsFunc(p.Triangles, func(i uint16) bool { return int(i) >= len(p.Vertices) })
}

// Point is a position or an offset, in the engine's precision.
type Point struct{ X, Y float32 }

// Size is a width and a height.
type Size struct{ W, H float32 }

// Rect is a position and a size.
type Rect struct{ X, Y, W, H float32 }

// Pixels rounds s to whole pixels. A negative side becomes zero.
func (s Size) Pixels() image.Point {
	return image.Pt(max(0, whole(float64(s.W)+0.5)), max(0, whole(float64(s.H)+0.5)))
}

// whole rounds down, and keeps absurd values small enough to multiply.
func whole(v float64) int { return int(math.Floor(min(max(v, -1<<29), 1<<29))) }

// Size is the upright size of the trimmed picture.
func (f Frame) Size() Size { return Size{f.Rect.W, f.Rect.H} }

// Footprint is the part of the texture that the frame covers, in whole pixels.
func (f Frame) Footprint() image.Rectangle {
	size := f.Size().Pixels()
	if f.Rotated {
		size.X, size.Y = size.Y, size.X
	}
	corner := image.Pt(whole(float64(f.Rect.X)+0.5), whole(float64(f.Rect.Y)+0.5))
	return image.Rectangle{Min: corner, Max: corner.Add(size)}
}

// TrimOrigin is where the trimmed picture's top left corner lies on the
// untrimmed one, y down. It may fall between pixels: the engine never rounds.
func (f Frame) TrimOrigin() Point {
	return Point{
		X: float32((f.SourceSize.W-f.Rect.W)/2) + f.Offset.X,
		Y: float32((f.SourceSize.H-f.Rect.H)/2) - f.Offset.Y,
	}
}

// SetTrimOrigin sets Offset so that [Frame.TrimOrigin] gives origin.
// Rect and SourceSize must be set first.
func (f *Frame) SetTrimOrigin(origin Point) {
	f.Offset = Point{
		X: origin.X - float32((f.SourceSize.W-f.Rect.W)/2),
		Y: float32((f.SourceSize.H-f.Rect.H)/2) - origin.Y,
	}
}

// Trim is the trimmed picture's place on the untrimmed one, in whole pixels.
// Half a pixel rounds up and to the left.
func (f Frame) Trim() image.Rectangle {
	origin := f.TrimOrigin()
	corner := image.Pt(-whole(0.5-float64(origin.X)), -whole(0.5-float64(origin.Y)))
	return image.Rectangle{Min: corner, Max: corner.Add(f.Size().Pixels())}
}

// Names maps every name that the sheet answers to onto an index into Frames.
// As in the engine, a frame's own name hides an alias. Of two claims to one
// alias the later wins; in the engine, either may.
func (s *Sheet) Names() map[string]int {
	names := make(map[string]int, len(s.Frames))
	for i, frame := range s.Frames {
		for _, alias := range frame.Aliases {
			names[alias] = i
		}
	}
	for i, frame := range s.Frames {
		names[frame.Name] = i
	}
	return names
}

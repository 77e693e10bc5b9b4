package pack

import (
	"encoding/json"
	"fmt"
	"image"
	"unicode/utf8"

	"github.com/atlas/atlas/internal/plain"
	"github.com/atlas/atlas/plistfmt"
)

// A record describes one image as a frame. Only File is required.
type record struct {
	File    string `json:"file"` // below the manifest's folder
	Name    name   `json:"name,omitempty"`
	AliasOf name   `json:"aliasOf,omitempty"`
	// SourceSize is there if it is not the size of the image.
	SourceSize *pair `json:"sourceSize,omitempty"`
	// Offset runs from the frame's centre to the image's, y up.
	Offset pair        `json:"offset,omitzero"`
	Anchor *pair       `json:"anchor,omitempty"`
	Mesh   *meshRecord `json:"mesh,omitempty"`
	// PixelFormat is the metadata.pixelFormat under which the game loaded the image.
	PixelFormat string `json:"pixelFormat,omitempty"`
}

type meshRecord struct {
	Vertices  [][2]int16 `json:"vertices"` // on the untrimmed frame, y down
	UVs       [][2]int16 `json:"uvs"`      // on the image, y down
	Triangles []uint16   `json:"triangles"`
}

// pair is an x and a y.
type pair [2]float32

func (p *pair) UnmarshalJSON(data []byte) error {
	numbers, ok := plain.JSONPair(data)
	if !ok {
		return &valueError{data, "two numbers, such as [0.5, 0]"}
	}
	*p = numbers
	return nil
}

type valueError struct {
	text []byte
	want string
}

func (e *valueError) Error() string { return fmt.Sprintf("%.40s is not %s", e.text, e.want) }

// name is a JSON string or, if it is not UTF-8, an object with its bytes in base64.
type name string

type nameBytes struct {
	Bytes []byte `json:"base64"`
}

func (n name) MarshalJSON() ([]byte, error) {
	if utf8.ValidString(string(n)) {
		return json.Marshal(string(n))
	}
	return json.Marshal(nameBytes{[]byte(n)})
}

func (n *name) UnmarshalJSON(data []byte) error {
	if data[0] != '{' {
		return json.Unmarshal(data, (*string)(n))
	}
	var raw nameBytes
	err := json.Unmarshal(data, &raw)
	*n = name(raw.Bytes)
	return err
}

// recordOf describes an untrimmed sprite.
func recordOf(s *sprite, file string) record {
	f := s.Frame
	r := record{File: file, Name: name(f.Name), AliasOf: name(s.aliasOf), Offset: pair{f.Offset.X, f.Offset.Y}}
	if f.SourceSize != f.Size() {
		r.SourceSize = &pair{f.SourceSize.W, f.SourceSize.H}
	}
	if f.Anchor != nil {
		r.Anchor = &pair{f.Anchor.X, f.Anchor.Y}
	}
	if f.Polygon != nil {
		r.Mesh = &meshRecord{toPairs(f.Polygon.Vertices), toPairs(f.Polygon.UVs), append([]uint16{}, f.Polygon.Triangles...)}
	}
	return r
}

// apply is the inverse of recordOf, for a sprite that was just read from the file.
func (r *record) apply(s *sprite) {
	f := &s.Frame
	if r.Name != "" {
		f.Name = string(r.Name)
	}
	s.aliasOf, f.Offset = string(r.AliasOf), plistfmt.Point{X: r.Offset[0], Y: r.Offset[1]}
	if r.SourceSize != nil {
		f.SourceSize = plistfmt.Size{W: r.SourceSize[0], H: r.SourceSize[1]}
	}
	if r.Anchor != nil {
		f.Anchor = &plistfmt.Point{X: r.Anchor[0], Y: r.Anchor[1]}
	}
	f.Polygon = r.Mesh.polygon()
}

func (m *meshRecord) polygon() *plistfmt.Polygon {
	if m == nil {
		return nil
	}
	return &plistfmt.Polygon{Vertices: toPoints(m.Vertices), UVs: toPoints(m.UVs), Triangles: m.Triangles}
}

func toPairs(points []image.Point) [][2]int16 {
	pairs := make([][2]int16, len(points))
	for i, p := range points {
		pairs[i] = [2]int16{int16(p.X), int16(p.Y)}
	}
	return pairs
}

func toPoints(pairs [][2]int16) []image.Point {
	points := make([]image.Point, len(pairs))
	for i, p := range pairs {
		points[i] = image.Pt(int(p[0]), int(p[1]))
	}
	return points
}

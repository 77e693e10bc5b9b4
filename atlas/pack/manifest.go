package pack

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"image"
	"io/fs"
	"path"
	"slices"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"github.com/atlas/atlas/internal/files"
	"github.com/atlas/atlas/internal/limit"
	"github.com/atlas/atlas/internal/plain"
	"github.com/atlas/atlas/plistfmt"
	"github.com/atlas/atlas/texture"
)

const (
	manifestName    = "atlas-manifest.json"
	manifestVersion = 1
)

// A manifest keeps what a folder of PNGs cannot say about its frames.
type manifest struct {
	Version int      `json:"version"`
	Frames  []record `json:"frames"`
}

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

// pair is an x and a y. As a plain array, it would take a longer or a shorter list in silence.
type pair [2]float32

func (p *pair) UnmarshalJSON(data []byte) error {
	var numbers []*float32 // or null would read as zero
	if json.Unmarshal(data, &numbers) != nil || len(numbers) != len(p) || slices.Contains(numbers, nil) {
		return &valueError{data, "two numbers, such as [0.5, 0]"}
	}
	*p = pair{*numbers[0], *numbers[1]}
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

// encode puts each frame on a line of its own, which suits editing and diffs.
func (m manifest) encode() ([]byte, error) {
	lines := make([]string, len(m.Frames))
	for i, r := range m.Frames {
		line, err := json.Marshal(r)
		if err != nil {
			return nil, fmt.Errorf("frame %q cannot be described: %w; check its numbers in the plist", r.Name, err)
		}
		lines[i] = "\n    " + string(line)
	}
	return fmt.Appendf(nil, "{\n  \"version\": %d,\n  \"frames\": [%s\n  ]\n}\n", manifestVersion, strings.Join(lines, ",")), nil
}

// readManifest reads the manifest of a folder. Where there is none, it is empty.
func readManifest(dir string) (manifest, error) {
	file := path.Join(dir, manifestName)
	data, err := files.Read(file, limit.DocumentBytes)
	if errors.Is(err, fs.ErrNotExist) {
		return manifest{}, nil
	}
	if err != nil {
		return manifest{}, err
	}
	return parseManifest(file, data)
}

func parseManifest(file string, data []byte) (m manifest, err error) {
	data = files.Text(data)
	fail := func(offset int, cause error) error {
		line := plain.LineAt(data, offset)
		return fmt.Errorf("%s:%d: %s; mend it, or unpack the atlas again", file, line, strings.TrimPrefix(cause.Error(), "json: "))
	}
	// A later version may have other keys, so the version is read first.
	var head struct{ Version int }
	err = json.Unmarshal(data, &head)
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		return m, fail(int(syntax.Offset), syntax)
	}
	if err == nil && head.Version != manifestVersion {
		return m, fmt.Errorf(`%s: its "version" is %d, and this atlas reads version %d; update atlas, or mend the file`, file, head.Version, manifestVersion)
	}
	decoder := json.NewDecoder(bytes.NewReader(data))
	decoder.DisallowUnknownFields()
	err = decoder.Decode(&m)
	if wrong, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		return m, fail(int(wrong.Offset), fmt.Errorf("%s must be %s, not this %s", cmp.Or(wrong.Field, "the manifest"), plain.JSONKind(wrong.Type), wrong.Value))
	}
	if bad, ok := errors.AsType[*valueError](err); ok {
		return m, fail(bytes.Index(data, bad.text), bad)
	}
	if err != nil {
		_, key, _ := strings.Cut(err.Error(), "unknown field ")
		return m, fail(bytes.Index(data, []byte(key)), err)
	}
	for _, r := range m.Frames {
		if r.PixelFormat != "" && texture.RequestedFormat(r.PixelFormat) == 0 {
			return manifest{}, fail(bytes.Index(data, []byte(r.PixelFormat)), fmt.Errorf("the engine knows no pixelFormat %q", r.PixelFormat))
		}
		if box := meshBounds(r.Mesh.polygon()); max(box.Dx(), box.Dy()) > limit.ImageSide {
			return manifest{}, fmt.Errorf("%s: the mesh of %q is past the limit of %d pixels a side; mend it", file, r.File, limit.ImageSide)
		}
	}
	return m, nil
}

// fileKey is the same for a file however a copy between systems respelled it.
func fileKey(file string) string {
	return norm.NFC.String(path.Clean(files.FromWindows(file)))
}

// manifests holds the records that have been read, by folder and by fileKey.
type manifests map[string]map[string]*record

// recordOf looks in the image's folder and in those above it, up to the one that was given.
func (known manifests) recordOf(file files.Found) (*record, error) {
	for dir := path.Dir(file.Path); ; dir = path.Dir(dir) {
		if known[dir] == nil {
			m, err := readManifest(dir)
			if err != nil {
				return nil, err
			}
			known[dir] = map[string]*record{}
			for i, r := range m.Frames {
				known[dir][fileKey(r.File)] = &m.Frames[i]
			}
		}
		if r := known[dir][fileKey(below(dir, file.Path))]; r != nil || dir == rootOf(file) || dir == path.Dir(dir) {
			return r, nil
		}
	}
}

package pack

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"strings"

	"golang.org/x/text/unicode/norm"

	"github.com/atlas/atlas/atlas/game"
	"github.com/atlas/atlas/diag"
	"github.com/atlas/atlas/internal/files"
	"github.com/atlas/atlas/internal/limit"
	"github.com/atlas/atlas/internal/plain"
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

// encode puts each frame on a line of its own, which suits editing and diffs.
func (m manifest) encode() ([]byte, error) {
	lines := make([]string, len(m.Frames))
	for i, r := range m.Frames {
		line, err := json.Marshal(r)
		if err != nil {
			return nil, diag.Errorf("", 0, "frame %q cannot be described: %w", r.Name, err).WithFix("check its numbers in the plist")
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
	lineOf := func(text string) int { return plain.LineAt(data, bytes.Index(data, []byte(text))) }
	fail := func(line int, err error) error {
		return diag.At(file, line, err).WithFix("mend it, or unpack the atlas again")
	}
	// A later version may have other keys, so the version is read first.
	var head struct {
		Version int `json:"version"`
	}
	if err := json.Unmarshal(data, &head); err != nil {
		return m, fail(0, diag.FromJSON(err, data, "the manifest"))
	}
	if head.Version != manifestVersion {
		return m, diag.Errorf(file, 0, `its "version" is %d, and this atlas reads version %d`, head.Version, manifestVersion).
			WithFix("update atlas, or mend the file")
	}
	decoder := json.NewDecoder(bytes.NewReader(data))
	decoder.DisallowUnknownFields()
	if err := decoder.Decode(&m); err != nil {
		if bad, ok := errors.AsType[*valueError](err); ok {
			return m, fail(lineOf(string(bad.text)), bad)
		}
		if key, ok := strings.CutPrefix(err.Error(), "json: unknown field "); ok { // package json has no type for this error
			return m, fail(lineOf(key), fmt.Errorf("unknown field %s", key))
		}
		return m, fail(0, diag.FromJSON(err, data, "the manifest"))
	}
	for _, r := range m.Frames {
		if r.PixelFormat != "" && texture.DefaultVersion.RequestedFormat(r.PixelFormat) == 0 {
			return manifest{}, fail(lineOf(r.PixelFormat), fmt.Errorf("the engine knows no pixelFormat %q", r.PixelFormat))
		}
		if box := meshBounds(r.Mesh.polygon()); max(box.Dx(), box.Dy()) > limit.ImageSide {
			return manifest{}, fail(0, fmt.Errorf("the mesh of %q is past the limit of %d pixels a side", r.File, limit.ImageSide))
		}
	}
	return m, nil
}

// fileKey is the same for a file however a copy between systems respelled it.
func fileKey(file string) string {
	return norm.NFC.String(path.Clean(files.FromWindows(file)))
}

// foldedKey also ignores case.
func foldedKey(file string) string { return strings.ToLower(fileKey(file)) }

// manifests holds the manifests that have been read, by folder.
type manifests map[string]*manifestIndex

type manifestIndex struct {
	records []record
	exact   map[string]*record
	folded  map[string][]*record
	matched map[*record]bool
	whole   bool // its folder was searched, so each record should have met its image
}

func (known manifests) in(dir string) (*manifestIndex, error) {
	if known[dir] == nil {
		m, err := readManifest(dir)
		if err != nil {
			return nil, err
		}
		x := &manifestIndex{records: m.Frames, exact: map[string]*record{}, folded: map[string][]*record{}, matched: map[*record]bool{}}
		for i, r := range x.records {
			x.exact[fileKey(r.File)] = &x.records[i]
			x.folded[foldedKey(r.File)] = append(x.folded[foldedKey(r.File)], &x.records[i])
		}
		known[dir] = x
	}
	return known[dir], nil
}

// recordOf looks in the image's folder and in those above it, up to the one that was given.
func (known manifests) recordOf(file game.File) (*record, error) {
	for dir := path.Dir(file.Path); ; dir = path.Dir(dir) {
		x, err := known.in(dir)
		if err != nil {
			return nil, err
		}
		r := x.find(dir, file.Path)
		x.matched[r], x.whole = true, x.whole || !file.Named
		if r != nil || dir == rootOf(file) || dir == path.Dir(dir) {
			return r, nil
		}
	}
}

// find takes a record that differs in case, as Windows would, unless that is another file's.
func (x *manifestIndex) find(dir, image string) *record {
	name := below(dir, image)
	if r := x.exact[fileKey(name)]; r != nil {
		return r
	}
	for _, r := range x.folded[foldedKey(name)] {
		if named := path.Join(dir, fileKey(r.File)); !files.Exists(named) || files.Same(named, image) {
			return r
		}
	}
	return nil
}

// reportUnmatched adds the records that describe no file.
func (known manifests) reportUnmatched(losses *notes) {
	for dir, x := range known {
		for i, r := range x.records {
			if x.whole && !x.matched[&x.records[i]] && !files.Exists(path.Join(dir, fileKey(r.File))) {
				losses.add(diag.Warningf(path.Join(dir, manifestName), 0, "the entry for %q matches no file, so its frame would be left out", r.File).
					WithFix("put the image back or remove the entry"))
			}
		}
	}
}

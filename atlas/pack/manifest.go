package pack

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"strings"

	"golang.org/x/text/unicode/norm"

	"github.com/atlas/atlas/atlas/game"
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
		if r.PixelFormat != "" && texture.DefaultVersion.RequestedFormat(r.PixelFormat) == 0 {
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
func (known manifests) recordOf(file game.File) (*record, error) {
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

package pack

import (
	"context"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/atlas/atlas/atlas"
	"github.com/atlas/atlas/atlas/pack/internal/filename"
	"github.com/atlas/atlas/internal/files"
	"github.com/atlas/atlas/internal/parallel"
	"github.com/atlas/atlas/texture"
)

// Unpack gives each frame and alias of an atlas back as a PNG inside dir:
// upright, at its source size, with straight alpha. The last file is a manifest,
// from which [Files] restores the true names, aliases, anchors, meshes,
// fractions of a pixel and a PNG's metadata.pixelFormat. Colours are read as in [Repack].
func Unpack(ctx context.Context, a *atlas.Atlas, dir string) (*Result, error) {
	var n notes
	c, err := input{a}.open(&n)
	if err != nil {
		return nil, err
	}
	c.noteUnmarked(&n)
	dir = files.Slash(dir)
	var names []string
	first := make([]int, len(c.frames)) // of each frame's names
	for i, frame := range c.frames {
		first[i], names = len(names), append(append(names, frame.Name), frame.Aliases...)
	}
	paths := filename.Assign(names, manifestName)

	result := &Result{Files: make([]File, len(names)), inputs: c.files()}
	records, uploadAs := make([]record, len(names)), c.reducedOnLoad()
	err = parallel.Try(len(c.frames), func(i int) error {
		s, err := c.cut(c.frames[i])
		if err != nil {
			return err
		}
		png, err := s.export(ctx, &n)
		if err != nil {
			return err
		}
		for k, named := range s.withAliases(c.frames[i].Aliases) {
			at := first[i] + k
			result.Files[at], records[at] = File{path.Join(dir, paths[at]), png}, recordOf(&named, paths[at])
			records[at].PixelFormat = uploadAs
		}
		return ctx.Err()
	})
	if err != nil {
		return nil, err
	}
	list, err := updatedManifest(dir, records)
	if err != nil {
		return nil, err
	}
	result.Files, result.Warnings = append(result.Files, File{path.Join(dir, manifestName), list}), n.sentences()
	return result, nil
}

// export untrims a sprite, and returns it as a PNG that has been read back with its record.
func (s *sprite) export(ctx context.Context, n *notes) ([]byte, error) {
	s.convertAlpha(false, n)
	s.verbatim = false // a PNG's hidden colour is no reason to outgrow the source size
	want := s.Drawing
	if err := s.untrim(); err != nil {
		return nil, err
	}
	if size := s.Frame.SourceSize.Pixels(); size != s.Pixels.Rect.Size() && !want.Pixels.Rect.Empty() {
		n.add("the picture does not fit its source size, so its PNG is larger, and the manifest has the true size", s.Frame.Name)
	}
	png, err := texture.Encoding{}.Encode(ctx, s.Pixels)
	if err != nil {
		return nil, err
	}
	decoded, err := png.Decode(texture.Key{})
	if err != nil {
		return nil, err
	}
	got, r := newSprite("", decoded.Pixels), recordOf(s, "")
	if r.apply(&got); atlas.Compare(want, got.Drawing) != (atlas.Difference{}) {
		return nil, errorIn(s, "differs from its source when it is read back, so nothing is written")
	}
	return png.File, nil
}

// updatedManifest keeps the records of images that an earlier run left in dir.
func updatedManifest(dir string, records []record) ([]byte, error) {
	earlier, _ := readManifest(dir) // unpacking again is how a damaged one is mended
	written := map[string]bool{}
	for _, r := range records {
		written[fileKey(r.File)] = true
	}
	for _, r := range earlier.Frames {
		if !written[fileKey(r.File)] && files.Exists(path.Join(dir, r.File)) {
			records = append(records, r)
		}
	}
	slices.SortFunc(records, func(a, b record) int { return strings.Compare(a.File, b.File) })
	data, err := manifest{Frames: records}.encode()
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path.Join(dir, manifestName), err)
	}
	return data, nil
}

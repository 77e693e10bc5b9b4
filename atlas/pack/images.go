package pack

import (
	"context"
	"fmt"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"github.com/atlas/atlas/atlas/game"
	"github.com/atlas/atlas/internal/files"
	"github.com/atlas/atlas/internal/limit"
	"github.com/atlas/atlas/internal/parallel"
	"github.com/atlas/atlas/texture"
)

// Files packs the images that paths lead to, which may be files, folders and
// globs, as the atlas whose first plist is to be at out.
//
// A frame is named by its path below the folder given, or by its file's name,
// unless a manifest from [Unpack] says otherwise.
func Files(ctx context.Context, paths []string, out string, opts Options) (*Result, error) {
	j, err := newJob(out, opts, nil)
	if err != nil {
		return nil, err
	}
	found, err := findImages(paths, out)
	if err != nil {
		return nil, err
	}
	records, known := make([]*record, len(found)), manifests{}
	for i, file := range found {
		if records[i], err = known.recordOf(file); err != nil {
			return nil, err
		}
		j.inputs = append(j.inputs, file.Path)
	}
	j.inheritPixelFormat(records)
	sprites, errs := make([]sprite, len(found)), make([]error, len(found))
	parallel.Each(len(found), func(i int) {
		if ctx.Err() == nil {
			sprites[i], errs[i] = j.load(found[i], records[i])
		}
	})
	if err := firstFew(append(errs, ctx.Err())); err != nil {
		return nil, err
	}
	return j.run(ctx, sprites)
}

// inheritPixelFormat has the engine load unpacked images as it did before, unless a format is chosen.
func (j *job) inheritPixelFormat(records []*record) {
	if j.PixelFormat != 0 || j.target.Container != texture.PNG {
		return
	}
	var formats []string
	for _, r := range records {
		if r != nil && !slices.Contains(formats, r.PixelFormat) {
			formats = append(formats, r.PixelFormat)
		}
	}
	if len(formats) == 1 {
		j.target.uploadAs = formats[0]
	} else if len(formats) > 1 {
		j.note("the manifests give different pixel formats, so the output is RGBA8888; choose another with --pixel-format")
	}
}

// findImages passes over the textures of an earlier run, which may lie among its sources.
func findImages(paths []string, out string) ([]game.File, error) {
	earlier := fileSet{}
	for _, page := range listFolder(filepath.Dir(out)).pagesOf(out) {
		earlier.add(page.texture)
	}
	selected := new(game.Game).Select(paths, func(path string) bool {
		return texture.HasExtension(path) && !strings.HasSuffix(path, texture.TwinSuffix) && !earlier.has(path)
	})
	found, problems := selected.Files, selected.Problems
	unpacked := func(dir string) bool { return files.Exists(filepath.Join(dir, manifestName)) }
	switch {
	case len(problems) > 0:
		return nil, firstFew(problems)
	case len(found) > limit.Frames:
		return nil, tooManyFrames(len(found))
	case len(found) == 0 && !slices.ContainsFunc(paths, unpacked):
		return nil, fmt.Errorf("found no image in %s; name some, or a folder that holds some", strings.Join(paths, ", "))
	}
	return found, nil
}

func (j *job) load(file game.File, r *record) (sprite, error) {
	defer j.advance()
	if files.HasExt(file.Path, ".plist") {
		return sprite{}, fmt.Errorf("%s: is a plist, and pack takes images; use atlas repack", file.Path)
	}
	img, err := texture.Decode(file.Path, j.Key)
	if err != nil {
		return sprite{}, err
	}
	// macOS may spell an accent as two characters, and a game's source code has one.
	s := newSprite(norm.NFC.String(below(rootOf(file), file.Path)), img.Pixels)
	s.source, s.Premultiplied = file.Path, img.Premultiplied
	if r != nil {
		r.apply(&s)
	}
	if s.dropMeshThatClips() {
		j.add("the picture reaches past the mesh in its manifest, so it becomes a quad", s.Frame.Name)
	}
	j.tidy(&s)
	return s, nil
}

func rootOf(file game.File) string {
	if file.Root == "" {
		return path.Dir(file.Path)
	}
	return file.Root
}

// below is the path of file from dir, which it starts with.
func below(dir, file string) string {
	rel, err := filepath.Rel(dir, file)
	if err != nil {
		return path.Base(file)
	}
	return filepath.ToSlash(rel)
}

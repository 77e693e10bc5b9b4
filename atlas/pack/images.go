package pack

import (
	"cmp"
	"context"
	"maps"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"github.com/atlas/atlas/atlas/game"
	"github.com/atlas/atlas/diag"
	"github.com/atlas/atlas/internal/files"
	"github.com/atlas/atlas/internal/limit"
	"github.com/atlas/atlas/internal/parallel"
	"github.com/atlas/atlas/texture"
)

// PlanFiles lays out the images that paths lead to, which may be files, folders and
// globs, as the atlas whose first plist is to be at out.
//
// A frame is named by its path below the folder given, or by its file's name,
// unless a manifest from [Unpack] says otherwise.
func PlanFiles(ctx context.Context, paths []string, out string, opts Options) (*Plan, error) {
	j, err := newJob(out, opts, nil)
	if err != nil {
		return nil, err
	}
	if err := j.Game.Mend(j.out); err != nil {
		return nil, err
	}
	found, err := j.findImages(paths)
	if err != nil {
		return nil, err
	}
	records, known := make([]*record, len(found)), manifests{}
	for i, file := range found {
		if records[i], err = known.recordOf(file); err != nil {
			return nil, err
		}
		j.willRead(file.Path)
	}
	for _, dir := range slices.DeleteFunc(slices.Clone(paths), func(path string) bool { return !files.IsFolder(path) }) {
		x, err := known.in(files.Slash(dir)) // which may have lost all its images
		if err != nil {
			return nil, err
		}
		x.whole = true
	}
	known.reportUnmatched(&j.losses)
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
	return j.plan(ctx, sprites)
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
		j.notes.add(warning("the manifests give different pixel formats, so the output is RGBA8888").WithFix("or choose one").WithOption("pixel-format"))
	}
}

// unreadImages are the extensions of finished images that neither the engine nor this package
// reads. An editor's own files, such as .psd, often lie beside their exports, and are not among them.
var unreadImages = []string{".gif", ".apng", ".avif", ".heic", ".jxl", ".jp2"}

func (o ArtOptions) takes(path string) bool {
	isImage := files.HasExt(path, unreadImages...) || texture.HasExtension(path) && !strings.HasSuffix(path, texture.TwinSuffix)
	return isImage && (o.Skip == nil || !o.Skip(path))
}

// Inputs lists the images and the manifests that [PlanFiles] would read, and opens none of them.
// It also lists the textures of an earlier run, unless the options skip them.
func Inputs(paths []string, opts Options) (inputs []game.File, err error) {
	selected := cmp.Or(opts.Game, &game.Game{}).Select(paths, opts.takes)
	inputs, seen := selected.Files, map[string]bool{}
	for _, file := range selected.Files {
		for dir := path.Dir(file.Path); !seen[dir]; dir = path.Dir(dir) {
			if seen[dir] = true; files.Exists(path.Join(dir, manifestName)) {
				inputs = append(inputs, game.File{Path: path.Join(dir, manifestName)})
			}
			if dir == rootOf(file) {
				break
			}
		}
	}
	return inputs, firstFew(selected.Problems)
}

// findImages passes over the textures of an earlier run, which may lie among its sources.
func (j *job) findImages(paths []string) ([]game.File, error) {
	earlier := pathSet{}
	for _, page := range pagesOf(j.Game, j.pattern) {
		maps.Copy(earlier, newPathSet(page.TexturePath))
	}
	selected := j.Game.Select(paths, func(path string) bool { return j.takes(path) && (len(earlier) == 0 || !earlier.has(path)) })
	found, problems := slices.DeleteFunc(selected.Files, func(file game.File) bool {
		unread := files.HasExt(file.Path, unreadImages...)
		if unread {
			j.losses.add(diag.Warningf(file.Path, 0, "atlas does not read this kind of image, so it would be left out").WithFix("save it as a PNG"))
		}
		return unread
	}), selected.Problems
	unpacked := func(dir string) bool { return files.Exists(filepath.Join(dir, manifestName)) }
	switch {
	case len(problems) > 0:
		return nil, firstFew(problems)
	case len(found) > limit.Frames:
		return nil, tooManyFrames(len(found))
	case len(found) == 0 && !slices.ContainsFunc(paths, unpacked):
		if _, err := allow(j.Force, j.losses.list(j.out)...); err != nil {
			return nil, err
		}
		return nil, selected.Empty("image")
	}
	return found, nil
}

func (j *job) load(file game.File, r *record) (sprite, error) {
	defer j.advance()
	if files.HasExt(file.Path, ".plist") {
		return sprite{}, diag.Errorf(file.Path, 0, "is a plist, and pack takes images").WithFix("use atlas repack")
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
	j.describe(&s, file.Root)
	if img.Orientation != 0 {
		j.notes.add(diag.Warningf(file.Path, 0, "its EXIF data has a viewer turn or mirror it, and it is packed as it is stored, as the engine would draw it").
			WithFix("save it upright"))
	}
	if s.widenMeshThatClips() {
		j.notes.add(warning("the picture reaches past the mesh in its manifest, so it gets a wider mesh"), s.Frame.Name)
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

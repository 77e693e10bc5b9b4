// Package gallery gathers all of a game's art for a web page: each atlas, frame and
// loose image with its memory, users and findings, and pictures that a browser can show.
package gallery

import (
	"cmp"
	"io"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/atlas/atlas/atlas"
	"github.com/atlas/atlas/atlas/game"
	"github.com/atlas/atlas/atlas/lint"
	"github.com/atlas/atlas/diag"
	"github.com/atlas/atlas/internal/files"
	"github.com/atlas/atlas/internal/parallel"
	"github.com/atlas/atlas/internal/pick"
	"github.com/atlas/atlas/internal/plain"
	"github.com/atlas/atlas/plistfmt"
	"github.com/atlas/atlas/texture"
)

// Options say which game to show, and where.
type Options struct {
	Game   *game.Game // may be nil
	Policy lint.Policy
	// Page is the file to write. Its pictures go into a folder beside it, NAME-pictures.
	Page string
	// Render writes the page itself.
	Render func(io.Writer, *Gallery) error
}

// Write makes the gallery of the files, folders and globs that paths name, and writes the page
// and its pictures, all or none. It holds one texture for each core. It replaces only a page
// and pictures of its own.
func Write(paths []string, o Options) (*Gallery, error) {
	g := cmp.Or(o.Game, &game.Game{})
	selected := g.Select(paths, func(file string) bool {
		return (game.IsPlist(file) || texture.HasExtension(file)) && !isPicture(file)
	})
	if len(selected.Files) == 0 {
		return nil, selected.Empty("atlas or image")
	}
	out, err := openOutput(o.Page, selected.Paths())
	if err != nil {
		return nil, err
	}
	defer out.batch.Discard()

	b := &builder{game: g, index: selected.Scan(), base: selected.Base(), out: out}
	checked := lint.Checker{Game: g, Policy: o.Policy, Index: b.index, Visit: b.addAtlas}.
		Check(slices.DeleteFunc(slices.Clone(paths), texture.HasExtension))
	if len(checked.Checked) > 0 {
		selected.Problems = checked.Problems
	}
	if b.addImages(selected.Paths()); len(b.files) == 0 {
		return nil, selected.Empty("atlas or image")
	}
	slices.SortFunc(b.files, func(a, b *File) int { return cmp.Or(pick.Compare(a.Path, b.Path), cmp.Compare(a.source, b.source)) })

	gallery := &Gallery{
		Name: plain.Text(filepath.Base(b.base)), Engine: g.Engine, PictureFolder: filepath.Base(out.folder),
		Files: b.files, Problems: selected.Problems,
	}
	gallery.Bytes, gallery.Uses, gallery.Findings = b.price(), b.linkUses(), b.linkFindings(checked.Findings)
	for _, doubt := range b.index.Doubts() {
		gallery.Doubts = append(gallery.Doubts, b.portable(doubt))
	}
	b.markUnused(selected.Paths())
	b.markCopies()
	if _, inside := files.Below(g.Root(b.base), out.folder); inside && !g.Matches(g.Ignore, out.folder) {
		gallery.Warnings = append(gallery.Warnings, diag.Warningf(out.folder, 0, "these pictures lie among the game's files, so they count as its art and may ship with it").
			WithFix("write the page elsewhere, or list the folder under ignore in atlas.toml"))
	}
	if err := out.commit(func(w io.Writer) error { return o.Render(w, gallery) }); err != nil {
		return nil, err
	}
	return gallery, nil
}

// A builder gathers the files of a gallery.
type builder struct {
	game  *game.Game
	index *game.Index
	base  string // the folder that the gallery's paths start from
	out   *output

	mu    sync.Mutex
	files []*File
}

func (b *builder) add(f *File) {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.files = append(b.files, f)
}

// relative spells a path for a reader who has the game in another place.
func (b *builder) relative(path string) string {
	if path == "" {
		return ""
	}
	if rel, err := filepath.Rel(b.base, files.Abs(path)); err == nil {
		path = rel
	}
	return plain.Text(files.Slash(path))
}

// portable is relative for a diagnostic, whose text has whole paths if the game was named by one.
func (b *builder) portable(d diag.Diagnostic) diag.Diagnostic {
	if prefix := files.Slash(b.base) + "/"; filepath.Dir(b.base) != b.base {
		d.Message, d.Fix = strings.ReplaceAll(d.Message, prefix, ""), strings.ReplaceAll(d.Fix, prefix, "")
	}
	d.Path, d.Frame, d.Message, d.Fix = b.relative(d.Path), plain.Text(d.Frame), plain.Text(d.Message), plain.Text(d.Fix)
	return d
}

func (b *builder) addAtlas(a *atlas.Atlas, pixels *texture.Image) {
	frames := slices.SortedFunc(slices.Values(a.Sheet.Frames), func(a, b plistfmt.Frame) int { return pick.Compare(a.Name, b.Name) })
	f := &File{Path: b.relative(a.Path), Atlas: true, source: a.Path, Frames: make([]Frame, len(frames))}
	for i, frame := range frames {
		f.Frames[i] = newFrame(frame)
	}
	f.Texture.Path, f.Texture.source, f.fault = b.relative(a.TexturePath), a.TexturePath, a.TextureErr
	if f.fault == nil {
		f.Texture.describe(a.Texture, a.Upload(b.game.Engine))
		f.Occupancy = a.Occupancy()
		if page := b.drawTexture(f, pixels); page != nil {
			b.drawFrames(f.Frames, frames, page)
		}
	}
	b.add(f)
}

// addImages adds the images among some files that no atlas has as its texture.
func (b *builder) addImages(paths []string) {
	taken := map[string]bool{}
	for _, f := range b.files {
		taken[b.game.CacheKey(f.Texture.source)] = true
	}
	loose := slices.DeleteFunc(slices.Clone(paths), func(path string) bool {
		return !texture.HasExtension(path) || taken[b.game.CacheKey(path)] || b.isTwin(path)
	})
	progress := b.game.Start("drawing", len(loose))
	defer progress.Done()
	parallel.Each(len(loose), func(i int) {
		defer progress.Add(1)
		f := &File{Path: b.relative(loose[i]), source: loose[i]}
		f.Texture.Path, f.Texture.source = f.Path, f.source
		var info texture.Info
		if info, f.fault = texture.Probe(f.source, b.game.Key); f.fault == nil {
			f.Texture.describe(info, b.game.Engine.Upload(info, ""))
			if page := b.drawTexture(f, nil); page != nil {
				f.hash = hashVisible(page)
			}
		}
		b.add(f)
	})
}

func (b *builder) isTwin(path string) bool {
	if !files.HasExt(path, texture.TwinSuffix) {
		return false
	}
	colour, err := texture.Probe(path[:len(path)-len(texture.TwinSuffix)], b.game.Key)
	return err == nil && colour.Twin != ""
}

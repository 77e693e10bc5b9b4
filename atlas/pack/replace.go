package pack

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"github.com/atlas/atlas/atlas"
	"github.com/atlas/atlas/atlas/game"
	"github.com/atlas/atlas/diag"
	"github.com/atlas/atlas/internal/files"
	"github.com/atlas/atlas/internal/plain"
	"github.com/atlas/atlas/plistfmt"
	"github.com/atlas/atlas/texture"
)

// A destination is what lies where a result is to be written.
type destination struct {
	*Writer
	result  *Result
	own     pathSet        // the result's inputs
	earlier []*atlas.Atlas // the pages that the result replaces
}

func (w *Writer) newDestination(r *Result) *destination {
	d := &destination{Writer: w, result: r, own: newPathSet(r.inputs...)}
	if r.out != "" {
		d.earlier = pagesOf(w.Game, cmp.Or(r.pattern, r.out))
	}
	if r.checked || d.own.has(r.out) { // repacking one page of an atlas leaves the others their frames
		d.earlier = slices.DeleteFunc(d.earlier, func(a *atlas.Atlas) bool { return a.Path != r.out && !d.own.has(a.Path) && d.page(a.Path) == nil })
	}
	return d
}

// pagesOf opens the atlas at out, if there is one, and the pages that name it as their first.
// Where the output has a pattern for the page's number, another packer's pages count too.
func pagesOf(g *game.Game, pattern string) (pages []*atlas.Atlas) {
	out := PagePath(pattern, 0)
	first := filepath.Base(out)
	prefix, names := pageNames(pattern)
	plists := []string{out}
	for _, name := range g.NamesIn(filepath.Dir(out), prefix) {
		if name != first && game.IsPlist(name) && names.MatchString(files.TrimExt(name)) {
			plists = append(plists, files.Slash(filepath.Join(filepath.Dir(out), name)))
		}
	}
	for _, plist := range plists {
		if a, err := g.Open(plist); err == nil && (plist == out || a.Sheet.Metadata.FirstPage == first || a.Sheet.Metadata.FirstPage == "" && pattern != out) {
			pages = append(pages, a)
		}
	}
	return pages
}

// page returns the result's page that has a file.
func (d *destination) page(path string) *Page {
	for i, page := range d.result.Pages {
		if path == page.Plist || path == page.Texture {
			return &d.result.Pages[i]
		}
	}
	return nil
}

// replaced returns the earlier page that has a file.
func (d *destination) replaced(path string) *atlas.Atlas {
	for _, a := range d.earlier {
		if files.Same(a.Path, path) || files.Same(a.TexturePath, strings.TrimSuffix(path, texture.TwinSuffix)) {
			return a
		}
	}
	return nil
}

// checkInput refuses what no force allows: to overwrite an input by mistake.
func (d *destination) checkInput(path string) error {
	switch own := d.own.has(path); {
	case own && !d.InPlace && d.own.has(d.result.out):
		return diag.Errorf(d.result.out, 0, "is an input, and would be overwritten").WithFix("choose another output, or replace the inputs").WithOption("in-place")
	case own && !d.InPlace:
		return files.WouldOverwrite(path)
	case !own && d.spared.has(path):
		return diag.Errorf(path, 0, "belongs to another input, and would be overwritten").WithFix("choose another output")
	}
	return nil
}

// holdsSamePicture reports whether an unpacked image is already there, though saved by another program.
func (d *destination) holdsSamePicture(file File) bool {
	if d.result.out != "" || !texture.HasExtension(file.Path) {
		return false
	}
	old, err := texture.Decode(file.Path, texture.Key{})
	if err != nil {
		return false
	}
	now, err := texture.DecodeBytes(file.Data, texture.Key{})
	return err == nil && atlas.Compare(newSprite("", old.Straight()).Drawing, newSprite("", now.Pixels).Drawing) == atlas.Difference{}
}

// lostByReplacing says what writing a file would lose.
func (d *destination) lostByReplacing(file File) []diag.Diagnostic {
	lost := func(format string, args ...any) []diag.Diagnostic {
		return []diag.Diagnostic{diag.Warningf(file.Path, 0, format, args...).WithFix("move it or choose another output")}
	}
	old, page := d.replaced(file.Path), d.page(file.Path)
	switch {
	case !files.Exists(file.Path), filepath.Base(file.Path) == manifestName, d.Owns != nil && d.Owns(file.Path):
		return nil
	case d.result.out == "":
		return lost("this image differs from its frame, perhaps by an artist's edits, and would be overwritten")
	case old == nil && page != nil && page.Plist != d.result.out && !d.own.has(file.Path):
		return lost("a further page of %s would overwrite this file, which is not one", d.result.out)
	case game.IsPlist(file.Path) && old != nil:
		return d.lostWith(old, file)
	case game.IsPlist(file.Path) && page == nil:
		if !generatedAnimations(file.Path) {
			return lost("is not a list of animations as atlas writes one, and would be overwritten")
		}
		return nil
	case game.IsPlist(file.Path):
		_, err := plistfmt.ReadFile(file.Path)
		if kind, ok := plistfmt.OtherKind(err); ok {
			return lost("is %s, not an atlas, and would be overwritten", kind)
		} else if err != nil {
			return lost("cannot be read as an atlas, and would be overwritten")
		}
		return nil
	case d.result.checked && (d.own.has(file.Path) || len(d.result.Pages) == 0 && len(d.earlier) > 0):
		return nil
	}
	if use, ok := d.addresser(file.Path); ok {
		return lost("%s, which replacing it would break", addressedBy(use))
	}
	if old == nil && !d.own.has(file.Path) {
		return lost("this image is not the texture of %s, and would be overwritten", d.result.out)
	}
	return nil
}

// lostWith says what is lost with an atlas whose plist is replaced.
func (d *destination) lostWith(old *atlas.Atlas, plist File) (losses []diag.Diagnostic) {
	page := d.page(plist.Path)
	if page == nil {
		return nil
	}
	if old.TextureErr == nil && !files.Same(old.TexturePath, page.Texture) {
		if uses := d.namers(old.TexturePath); len(uses) > 0 {
			losses = append(losses, diag.Warningf(plist.Path, 0, "its texture would become %s, while %s still names %s",
				page.Texture, plain.Place(uses[0].From, uses[0].Line), old.TexturePath).WithFix("keep the texture's format or change that name first"))
		} else {
			d.result.Warnings = append(d.result.Warnings, diag.Warningf(plist.Path, 0, "its texture is now %s", page.Texture).
				WithFix("if the game's code loads the plist with %s, change that, and delete the old file", old.TexturePath))
		}
	}
	if !d.own.has(plist.Path) {
		losses = append(losses, d.strandedTextures(old)...)
	}
	sheet, err := plistfmt.Parse(plist.Path, plist.Data)
	if err != nil || slices.ContainsFunc(d.result.inputs, game.IsPlist) {
		return losses // a repack has already said what it drops
	}
	var dropped notes
	if slices.ContainsFunc(d.result.Files, func(file File) bool { return file.Path == page.Texture+texture.TwinSuffix }) {
		if ignored, ok := twinIgnored(d.index(), old.TexturePath, d.Game.Engine.Version); ok {
			dropped.add(ignored)
		}
	}
	if keys := gameKeys(old.Sheet.Other); len(keys) > 0 {
		dropped.add(warning("the atlas that is there has %s, which the game may read, and the new one has not", plain.List(keys, "and")).WithFix("keep a copy of it"))
	}
	names := sheet.Names()
	for _, was := range old.Sheet.Frames {
		i, ok := names[was.Name]
		if ok && was.Anchor != nil && *was.Anchor != (plistfmt.Point{X: 0.5, Y: 0.5}) && sheet.Frames[i].Anchor == nil {
			dropped.add(warning("the atlas that is there has an anchor, and the new one has none").WithFix("pack with the manifest that unpack gives"), was.Name)
		}
		if keys := gameKeys(was.Other); ok && len(keys) > 0 {
			dropped.add(warning("the atlas that is there has %s, which the game may read, and the new one has not", plain.List(keys, "and")).WithFix("keep a copy of it"), was.Name)
		}
		if ok && atlas.Mesh(was) != nil && sheet.Frames[i].Polygon == nil && page.Polygons == nil {
			dropped.add(warning("the atlas that is there has a mesh, and the new one has none").WithFix("ask for polygons, or pack with the manifest that unpack gives"), was.Name)
		}
	}
	return append(losses, dropped.list(plist.Path)...)
}

// strandedTextures says which second textures of an atlas keep its old layout. That is a loss if the game is seen to pass one.
func (d *destination) strandedTextures(old *atlas.Atlas) (losses []diag.Diagnostic) {
	if old.TextureErr != nil {
		return nil
	}
	passed, _ := d.index().Passed(old.Path)
	for _, other := range d.index().OtherTextures(old) {
		switch {
		case d.page(other) != nil, d.own.has(other):
		case slices.Contains(passed, other):
			losses = append(losses, diag.Warningf(old.Path, 0, "the game loads it with %s, which would keep the old layout", other).
				WithFix("have the game load the plist with its own texture"))
		default:
			d.result.Warnings = append(d.result.Warnings, diag.Warningf(old.Path, 0, "%s keeps the old layout", other).
				WithFix("if the game loads the plist with it, export it again, and if not, delete it"))
		}
	}
	return losses
}

// gameKeys lists the keys that the engine ignores, but for those in which packers note what they wrote.
func gameKeys(other plistfmt.OtherKeys) []string {
	return slices.DeleteFunc(other.Names(), func(key string) bool { return slices.Contains(packersKeys, key) })
}

var packersKeys = []string{"smartupdate", "texture", "spriteTrimmed", "spriteColorRect", "spriteSourceColorRect", "sourceColorRect"}

func (d *destination) index() *game.Index {
	if d.Index != nil {
		return d.Index
	}
	root := d.Game.Root(filepath.Dir(d.result.out))
	if d.indexes[root] == nil {
		d.indexes[root] = d.Game.Scan(root)
	}
	return d.indexes[root]
}

// foreign reports whether a use comes from a file that this run does not rewrite.
func (d *destination) foreign(use game.Use) bool {
	_, rewritten := d.claimed[pathKey(use.From)]
	return !rewritten && d.replaced(use.From) == nil
}

// namers returns the uses that name a texture, other than the plists that are replaced.
func (d *destination) namers(texture string) game.Uses { return d.index().Of(texture).Where(d.foreign) }

// addresser returns a use that depends on the layout of a texture, other than the plists that are replaced.
func (d *destination) addresser(texture string) (game.Use, bool) {
	for _, use := range d.namers(texture) {
		if use.Needs&game.NeedsLayout != 0 || use.As == game.AsAtlas && d.index().Sheet(use.From) != nil {
			return use, true
		}
	}
	return game.Use{}, false
}

// leftOver lists the files of earlier pages that the result has no use for, and that nothing else names.
func (d *destination) leftOver() (paths []string) {
	add := func(path string) {
		_, written := d.claimed[pathKey(path)]
		if own := d.own.has(path); !written && files.Exists(path) && (own && d.InPlace || !own && !d.spared.has(path)) && !slices.Contains(paths, path) {
			paths = append(paths, path)
		}
	}
	for _, page := range d.result.Pages {
		add(page.Texture + texture.TwinSuffix) // the engine would still load an old one
	}
	for _, a := range d.earlier {
		if a.Path == d.result.out {
			continue
		}
		if a.Sheet.Metadata.FirstPage == "" && !d.own.has(a.Path) { // another packer's
			if _, written := d.claimed[pathKey(a.Path)]; !written {
				d.result.Warnings = append(d.result.Warnings, diag.Warningf(a.Path, 0, "this page is no longer needed, and atlas did not write it").
					WithFix("delete it and its texture, and have the game stop loading it"))
			}
			continue
		}
		add(a.Path)
		name, ours := strings.CutPrefix(a.TexturePath, files.TrimExt(a.Path)+".")
		if ours && !strings.Contains(name, "/") && d.page(a.TexturePath) == nil && len(d.namers(a.TexturePath)) == 0 {
			add(a.TexturePath)
			add(a.TexturePath + texture.TwinSuffix)
		}
	}
	return paths
}

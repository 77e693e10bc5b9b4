package gallery

import (
	"cmp"
	"slices"

	"github.com/atlas/atlas/atlas/game"
	"github.com/atlas/atlas/diag"
	"github.com/atlas/atlas/internal/plain"
)

// mostUses keeps a page small although every screen of a game uses one button.
const mostUses = 50

func (b *builder) price() int64 {
	costs := b.game.NewCosts()
	for _, f := range b.files {
		f.Bytes = costs.Add(f.Texture.source, f.Texture.upload)
	}
	return costs.Total()
}

// linkUses gives each file and frame its uses, and returns them all, once each.
func (b *builder) linkUses() []Use {
	all, indices := []Use{}, map[game.Use]int{}
	link := func(art *Art, uses game.Uses) {
		slices.SortStableFunc(uses, func(a, b game.Use) int { return cmp.Compare(a.Certainty, b.Certainty) })
		art.MoreUses = max(0, len(uses)-mostUses)
		for _, use := range uses[:len(uses)-art.MoreUses] {
			i, known := indices[use]
			if !known {
				i, indices[use] = len(all), len(all)
				all = append(all, Use{b.relative(use.From), use.Line, plain.Text(use.Name), use.As.String(), use.Certainty.String()})
			}
			art.Uses = append(art.Uses, i)
		}
	}
	for _, f := range b.files {
		uses := b.index.Of(f.source)
		if f.Atlas && f.Texture.source != "" {
			uses = append(uses, b.index.Of(f.Texture.source).Where(func(use game.Use) bool { return use.As != game.AsAtlas })...)
		}
		link(&f.Art, uses)
		for i := range f.Frames {
			link(&f.Frames[i].Art, b.index.OfFrame(f.Frames[i].name))
		}
	}
	return all
}

// A place is a frame, or without a name its file.
type place struct{ file, frame string }

// finder returns a look-up of art by its path and name. A name that the file lacks gives the file.
func (b *builder) finder() func(path, frame string) *Art {
	places := map[place]*Art{}
	for _, f := range b.files {
		key := b.game.CacheKey(f.source)
		for i := range f.Frames {
			places[place{key, f.Frames[i].name}] = &f.Frames[i].Art
		}
		places[place{file: key}] = &f.Art
	}
	return func(path, frame string) *Art {
		key := b.game.CacheKey(path)
		return cmp.Or(places[place{key, frame}], places[place{file: key}])
	}
}

// linkFindings gives each file and frame its findings, and returns them all. The
// rules pass over images that nothing uses, so it adds what is wrong with those.
func (b *builder) linkFindings(found []diag.Diagnostic) []diag.Diagnostic {
	all, find, explained := []diag.Diagnostic{}, b.finder(), map[*Art]bool{}
	link := func(art *Art, d diag.Diagnostic) {
		if art != nil {
			art.Findings, explained[art] = append(art.Findings, len(all)), explained[art] || d.Severity > diag.Note
		}
		all = append(all, b.portable(d))
	}
	for _, d := range found {
		link(find(d.Path, d.Frame), d)
	}
	for _, f := range b.files {
		fault := cmp.Or(f.Texture.upload.Refusal, f.Texture.upload.Misdrawn)
		if f.fault != nil {
			unseen := diag.From(f.fault)
			fault = &unseen
		}
		if fault != nil && !explained[&f.Art] {
			link(&f.Art, diag.Warningf(f.source, 0, "%s", fault.Message).WithFix("%s", fault.Fix).WithOption(fault.Option))
		}
	}
	return all
}

func (b *builder) markUnused(paths []string) {
	find := b.finder()
	for _, unused := range b.index.Unused(paths) {
		frame := ""
		if unused.Kind == game.KindFrame {
			frame = unused.Name
		}
		if art := find(unused.Path, frame); art != nil {
			art.Unused = true
		}
	}
}

// markCopies numbers the pictures that are stored twice. Frames on one rectangle
// are stored once, and variants, such as two languages, are never loaded together.
func (b *builder) markCopies() {
	type storage struct {
		texture string
		rect    Box
	}
	type holder struct {
		art     *Art
		variant game.Variant
		storage
	}
	paths := make([]string, len(b.files))
	for i, f := range b.files {
		paths[i] = f.source
	}
	var hashes []uint64
	holders := map[uint64][]holder{}
	for i, variant := range b.game.Variants(paths) {
		f := b.files[i]
		texture := b.game.CacheKey(f.Texture.source)
		add := func(art *Art, rect Box) {
			if art.hash == 0 {
				return
			}
			if holders[art.hash] == nil {
				hashes = append(hashes, art.hash)
			}
			holders[art.hash] = append(holders[art.hash], holder{art, variant, storage{texture, rect}})
		}
		add(&f.Art, Box{})
		for i := range f.Frames {
			add(&f.Frames[i].Art, f.Frames[i].Rect)
		}
	}
	for i, hash := range hashes {
		for _, h := range holders[hash] {
			if slices.ContainsFunc(holders[hash], func(other holder) bool { return other.storage != h.storage && other.variant.Meets(h.variant) }) {
				h.art.Copies = i + 1
			}
		}
	}
}

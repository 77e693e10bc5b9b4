package memory

import (
	"io/fs"
	"slices"

	"github.com/atlas/atlas/atlas"
	"github.com/atlas/atlas/atlas/game"
	"github.com/atlas/atlas/diag"
	"github.com/atlas/atlas/internal/files"
	"github.com/atlas/atlas/internal/parallel"
	"github.com/atlas/atlas/plistfmt"
)

// A pairing is a texture with the plist that it is loaded for, if there is one.
type pairing struct{ texture, plist string }

// probeScreens reads the header of each texture that some files have the engine load: a UI
// file, a font, a map, a script and the like. It follows them into the files that they name.
func (p *pricer) probeScreens(screens []string) []*load {
	index := p.game.Scan(screens...)
	var uses game.Uses
	for _, screen := range screens {
		loads := index.Loads(screen)
		if uses = append(uses, loads...); len(loads) == 0 && game.IsTable(screen) {
			p.problems = append(p.problems, unknownKind(screen)) // such as a log that lacks its dump
		}
	}
	opened := slices.Clone(screens)
	for _, use := range uses {
		opened = append(opened, use.Found)
	}
	slices.Sort(opened)
	opened = slices.Compact(opened)
	uses = append(uses, p.particleTextures(index, opened)...)
	for _, unread := range index.Unread {
		if slices.ContainsFunc(opened, func(path string) bool { return files.Same(path, unread.Path) }) {
			p.problems = append(p.problems, unread)
		}
	}
	for _, screen := range screens {
		if slices.ContainsFunc(index.In(screen), func(use game.Use) bool { return use.Certainty != game.Certain && use.As != game.AsParticles }) {
			p.warnings = append(p.warnings, diag.Warningf(screen, 0, "it may load more, by names that are known only as the game runs"))
		}
	}
	p.reportMissing(uses)
	return parallel.Map(pairings(index, uses), p.probePairing)
}

// particleTextures finds what the effects among some files load if they hold a copy of their image.
// The index is not certain of those, since the engine falls back on the copy where the file is absent.
func (p *pricer) particleTextures(index *game.Index, paths []string) (uses game.Uses) {
	for _, path := range paths {
		if !game.IsPlist(path) {
			continue
		}
		named := index.In(path).Where(func(use game.Use) bool { return use.As == game.AsParticles })
		if len(named) > 0 {
			uses = append(uses, named[0])
		} else if _, err := plistfmt.ReadFile(path); isKind(err, plistfmt.KindParticles) {
			p.warnings = append(p.warnings, diag.Warningf(path, 0, "the image that it holds is not priced"))
		}
	}
	return uses
}

// isKind reports whether a plist is no atlas because it is of one of those kinds.
func isKind(err error, kinds ...plistfmt.Kind) bool {
	kind, other := plistfmt.OtherKind(err)
	return other && slices.Contains(kinds, kind)
}

// reportMissing names each thing that is missing once, however many uses it has.
func (p *pricer) reportMissing(uses game.Uses) {
	reported := map[string]bool{}
	for _, use := range uses {
		name := use.Name
		switch {
		case use.Found == "":
		case use.Kind == game.KindPlist && use.With != "" && use.WithFound == "":
			name = use.With
		default:
			continue
		}
		if reported[name] {
			continue
		}
		reported[name] = true
		if use.Kind == game.KindFrame {
			p.warnings = append(p.warnings, diag.Warningf(use.From, use.Line, "no atlas has the frame %q", name))
			continue
		}
		p.fail(use.From, diag.Errorf(use.From, use.Line, "%s is missing", name).Because(fs.ErrNotExist).
			WithFix("put it there, or add its folder to the search paths").WithOption("search-path"))
	}
}

// pairings lists the textures that the uses load. A plist that is passed a texture does not load its own.
func pairings(index *game.Index, uses game.Uses) (all []pairing) {
	seen, passed := map[pairing]bool{}, map[string]bool{}
	add := func(texture, plist string) {
		if pair := (pairing{texture, plist}); texture != "" && !seen[pair] {
			seen[pair], all = true, append(all, pair)
		}
	}
	for _, use := range uses {
		if use.Kind == game.KindPlist && use.With != "" {
			passed[use.Found] = true
			add(use.WithFound, use.Found)
		}
	}
	for _, use := range uses {
		switch {
		case use.Kind != game.KindTexture, passed[use.From]:
		case index.Sheet(use.From) != nil:
			add(use.Found, use.From)
		default:
			add(use.Found, "")
		}
	}
	return all
}

func (p *pricer) probePairing(pair pairing) *load {
	if pair.plist == "" {
		return p.probeTexture(pair.texture)
	}
	sheet, err := plistfmt.ReadFile(pair.plist)
	if err != nil {
		return &load{path: pair.texture, plists: []string{pair.plist}, err: err}
	}
	return p.loadOf(atlas.Loader{Key: p.game.Key}.Attach(pair.plist, sheet, pair.texture))
}

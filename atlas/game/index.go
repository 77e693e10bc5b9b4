package game

import (
	"image"
	"slices"
	"sync"

	"github.com/atlas/atlas/diag"
	"github.com/atlas/atlas/internal/files"
)

// An Index says who uses what in a game. It may be used concurrently. Its
// methods take a file's path in any spelling, and through any link.
type Index struct {
	Game   *Game
	Files  []string // all that the scan met, by path, with those that Options.Ignore lists
	Sheets []*Sheet // by path
	Uses   Uses
	// Unread has an error for each file that may name art, and could not be read to its end.
	Unread []diag.Diagnostic

	tops, foreign []string
	hasCode       bool            // some code names art
	legible       map[string]bool // the unread files that hide no name
	names         names
	animations    [][]string            // the frames of each
	answers       sync.Map              // by query
	sheets        map[string]*Sheet     // by identity, as are the next two
	from          map[string][]Uses     // for each link to the file, since its names start at that link's folder
	ofFile        map[string][]*[]int32 // lists of indices into Uses
	ofFrame       map[string][]*[]int32 // by name
	// What [Index.Unused] needs besides: each string of code and data, and the patterns that are too vague to be uses.
	words, vague map[string]bool
}

// A Sheet is the little that an index keeps of an atlas.
type Sheet struct {
	Path   string
	Frames []Frame

	pixelFormat string
}

// A Frame is a sprite frame of a sheet.
type Frame struct {
	Name    string
	Aliases []string
	Line    int
	Size    image.Point // on the texture, upright
	HasMesh bool
}

// identity is the same for all the paths that lead to one file.
func (g *Game) identity(path string) string { return g.identities.get(g.CacheKey(path), files.Real) }

// In returns the uses that a file makes.
func (x *Index) In(path string) Uses {
	byLink := x.from[x.Game.identity(path)]
	if len(byLink) == 0 {
		return nil
	}
	return byLink[max(0, slices.IndexFunc(byLink, func(uses Uses) bool { return x.Game.CacheKey(uses[0].From) == x.Game.CacheKey(path) }))]
}

// Of returns the uses that name a file. A texture's include the plists that name
// it, and the uses that pass it along with a plist: all of these are [AsAtlas].
func (x *Index) Of(path string) Uses {
	id := x.Game.identity(path)
	uses := x.pick(x.ofFile[id])
	for i, use := range uses {
		if use.Certainty == Certain && !use.beside && x.Game.identity(use.Found) != id {
			uses[i].Certainty = Possible // the name fits this file too, under other search paths
		}
	}
	return uses
}

// OfFrame returns the uses of a frame, under its name or an alias.
func (x *Index) OfFrame(name string) Uses { return x.pick(x.ofFrame[name]) }

// OfTexture returns all that draws from a texture: the uses of the
// file, and then of the frames of each plist that may be loaded with it.
func (x *Index) OfTexture(path string) Uses {
	var lists []*[]int32
	for _, plist := range x.Plists(path) {
		for _, frame := range x.Sheet(plist).Frames {
			lists = append(lists, x.ofFrame[frame.Name]...)
		}
	}
	return append(x.Of(path), x.pick(lists)...)
}

func (x *Index) pick(lists []*[]int32) Uses {
	var indices []int32
	seen := map[*[]int32]bool{}
	for _, list := range lists {
		if !seen[list] {
			seen[list], indices = true, append(indices, *list...)
		}
	}
	slices.Sort(indices)
	uses := make(Uses, len(indices))
	for i, index := range indices {
		uses[i] = x.Uses[index]
	}
	return uses
}

// Sheet returns the atlas at path, or nil if the file is not one.
func (x *Index) Sheet(path string) *Sheet { return x.sheets[x.Game.identity(path)] }

// Holders returns the plists that have a frame or an alias of that name.
func (x *Index) Holders(frame string) (plists []string) {
	for _, t := range x.names.frames[frame] {
		plists = append(plists, t.path)
	}
	return slices.Compact(plists)
}

// Textures returns each texture that the game may load with a plist. Those that code or an armature
// passes come first, then the plist's own as each search path has it, then those that a table pairs it with.
func (x *Index) Textures(plist string) (textures []string) {
	add := func(texture string) {
		if texture != "" && !slices.ContainsFunc(textures, func(t string) bool { return x.Game.CacheKey(t) == x.Game.CacheKey(texture) }) {
			textures = append(textures, texture)
		}
	}
	if x.Sheet(plist) == nil {
		return nil
	}
	loads := x.Of(plist)
	for _, use := range loads {
		if use.Certainty != Possible {
			add(x.passed(use, plist))
		}
	}
	for _, use := range slices.Concat(x.In(plist), slices.Concat(x.from[x.Game.identity(plist)]...)) {
		for _, texture := range x.Targets(use) {
			add(texture)
		}
	}
	for _, use := range loads {
		add(x.passed(use, plist))
	}
	return textures
}

// passed returns the texture that a use passes along with a plist, if it passes one.
func (x *Index) passed(use Use, plist string) string {
	if use.Kind == KindPlist && x.Game.identity(use.Found) == x.Game.identity(plist) {
		return use.WithFound
	}
	return ""
}

// Plists returns the atlases that may be loaded with a texture.
func (x *Index) Plists(texture string) (plists []string) {
	for _, use := range x.Of(texture) {
		plist := use.From
		if use.With != "" {
			plist = use.WithFound
		}
		if sheet := x.Sheet(plist); use.As == AsAtlas && sheet != nil {
			plists = append(plists, sheet.Path)
		}
	}
	slices.Sort(plists)
	return slices.Compact(plists)
}

// Loads returns the certain uses in a file and, once each, in the files that it has the
// engine load. A plist that is given a texture is not followed to the one that it names.
func (x *Index) Loads(path string) (uses Uses) {
	seen := map[string]bool{x.Game.identity(path): true}
	for queue := []string{path}; len(queue) > 0; queue = queue[1:] {
		for _, use := range x.In(queue[0]) {
			if use.Certainty != Certain {
				continue
			}
			uses = append(uses, use)
			if use.Found == "" || use.Kind == KindPlist && use.With != "" {
				continue
			}
			if id := x.Game.identity(use.Found); !seen[id] {
				seen[id], queue = true, append(queue, use.Found)
			}
		}
	}
	return uses
}

// Missing returns the certain uses of what does not exist, but for those in files that Options.Ignore lists.
func (x *Index) Missing() Uses {
	return x.Uses.Where(func(use Use) bool { return use.Found == "" && !x.Game.Matches(x.Game.Ignore, use.From) })
}

// Passed returns the textures that code or an armature passes along with a plist. It also
// reports whether the game loads the plist alone, and so with the texture that it names.
func (x *Index) Passed(plist string) (textures []string, alone bool) {
	for _, use := range x.Of(plist) {
		if texture := x.passed(use, plist); texture != "" && use.Certainty != Possible && !slices.Contains(textures, texture) {
			textures = append(textures, texture)
		}
		alone = alone || use.Kind == KindPlist && use.With == "" && use.Certainty == Certain
	}
	return textures, alone
}

package game

import (
	"cmp"
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/atlas/atlas/internal/files"
)

// A query is all of a use that decides where it leads.
type query struct {
	kind      Kind
	name      string
	certainty Certainty
	dir       string // where a name that is not looked for on the search paths starts
}

// An answer is where a query leads. All the uses that ask the same share one,
// so that a name which fits many files costs no more than one that fits few.
type answer struct {
	things [kindAny][]*thing // by kind
	uses   [kindAny][]int32  // into Index.Uses
}

func (x *Index) ask(use Use) *answer {
	q := query{kind: use.Kind, name: use.Name, certainty: use.Certainty}
	switch {
	case use.beside:
		q.dir = path.Dir(use.From)
	case q.kind == kindAny && q.certainty == Possible && len(x.names.byWord[fold(path.Base(files.FromWindows(q.name)))]) == 0:
		return &noAnswer // as for most strings
	}
	known, ok := x.answers.Load(q)
	if !ok {
		q.name = strings.Clone(q.name)
		known, _ = x.answers.LoadOrStore(q, sync.OnceValue(func() *answer {
			a, seen := &answer{}, map[thing]bool{}
			for _, t := range x.search(q) {
				kind := cmp.Or(q.kind, KindFrame)
				if q.kind == kindAny || q.certainty == Built {
					kind = t.kind
				}
				if key := (thing{path: t.path, key: t.key}); !seen[key] {
					seen[key], a.things[kind] = true, append(a.things[kind], t)
				}
			}
			for _, things := range a.things {
				if len(things) > manyThings {
					slices.SortStableFunc(things, func(a, b *thing) int { return cmp.Compare(a.path, b.path) })
				}
			}
			return a
		}))
	}
	return known.(func() *answer)()
}

var noAnswer answer

// manyThings is the length past which an answer is sorted by path, and is searched by folder. A game's skins may all have the same names.
const manyThings = 64

func (x *Index) search(q query) []*thing {
	switch {
	case q.dir != "":
		return x.candidates(q.dir, q.name)
	case q.certainty == Built:
		if q.kind == kindAny && strings.HasSuffix(q.name, "/") {
			q.name += "*"
		}
		return slices.DeleteFunc(x.names.matching(q.name, nil), func(t *thing) bool {
			return q.kind != kindAny && (q.kind == KindFrame) != (t.kind == KindFrame)
		})
	case q.kind == kindAny && q.certainty == Possible:
		return x.names.loosely(q.name)
	case q.kind == KindFrame, q.kind == kindAny && x.names.frames[q.name] != nil:
		return x.names.frames[q.name]
	}
	found := x.names.exactly(q.name)
	for _, top := range x.tops { // a linked folder is listed under one of its names only, and a hidden one not at all
		if len(found) == 0 && q.certainty == Certain {
			found = x.candidates(top, q.name)
		}
	}
	return found
}

func (x *Index) candidates(dir, name string) (found []*thing) {
	for file := range x.Game.Candidates(dir, name) {
		if !files.IsFolder(file.Path) {
			t := &thing{kind: kindOfFile(file.Path), path: file.Path, key: x.Game.identity(file.Path)}
			if !file.Misspelt {
				t.name = name
			}
			found = append(found, t)
		}
	}
	return found
}

// misspelt reports whether a name finds a file only on some file systems.
func (t *thing) misspelt(use Use) bool {
	return t.kind != KindFrame && use.Certainty == Certain && t.name != use.Name &&
		(strings.Contains(use.Name, `\`) || !hasTail(t.name, tidy(use.Name)))
}

// fits reports whether a thing is spelled as a use asks, and lies in the plist that it expects.
func (t *thing) fits(use Use) bool {
	return !t.misspelt(use) && (use.Kind != KindFrame || use.WithFound == "" || t.path == use.WithFound)
}

// nearest narrows sorted things to the closest folder above a use that has one which fits.
func nearest(use Use, things []*thing) []*thing {
	place := func(text string) int {
		i, _ := slices.BinarySearchFunc(things, text, func(t *thing, text string) int { return cmp.Compare(t.path, text) })
		return i
	}
	for dir := use.From; strings.Contains(dir, "/"); {
		dir = dir[:strings.LastIndexByte(dir, '/')]
		below := things[place(dir+"/"):place(dir+"0")] // 0 follows the slash
		if slices.ContainsFunc(below, func(t *thing) bool { return t.fits(use) }) {
			return below
		}
	}
	return things
}

// likeliest picks what a use leads to: a file of that very spelling, then the first that
// the search order has, then the nearest to the file that names it, then the least deep.
func (x *Index) likeliest(use Use, things []*thing) *thing {
	rank := func(t *thing) (rank [4]int) {
		if !t.fits(use) {
			rank[0] = 1
		}
		if !use.beside {
			rank[1] = len(x.Game.SearchOrder)
			if i := slices.IndexFunc(x.Game.SearchOrder, func(dir string) bool { return strings.HasPrefix(t.path, dir+"/") }); i >= 0 {
				rank[1] = i
			}
			rank[2], rank[3] = -sharedFolders(use.From, t.path), strings.Count(t.path, "/")
		}
		return rank
	}
	if len(things) == 1 {
		return things[0]
	}
	if len(things) > manyThings && len(x.Game.SearchOrder) == 0 {
		things = nearest(use, things)
	}
	best, bestRank := things[0], rank(things[0])
	for _, t := range things[1:] {
		if r := rank(t); slices.Compare(r[:], bestRank[:]) < 0 {
			best, bestRank = t, r
		}
	}
	return best
}

func sharedFolders(a, b string) (n int) {
	for i := 0; i < min(len(a), len(b)) && a[i] == b[i]; i++ {
		if a[i] == '/' {
			n++
		}
	}
	return n
}

// A resolver finds where the uses of one file lead.
type resolver struct {
	*Index
	uses    []Use
	answers []*answer // of each use
	seen    map[Use]bool
	words   []string // the strings that may fill a vague pattern
	vague   []string
}

func (r *resolver) resolve(use Use) {
	switch {
	case use.Certainty == Built && isVague(use):
		r.vague = append(r.vague, use.Name, use.With)
		return
	case use.Kind == kindAny && use.Certainty == Possible:
		r.words = append(r.words, use.Name)
	case use.Kind == KindPlist && use.With != "":
		r.pair(use)
		return
	case use.Kind == KindFrame && use.With != "":
		plist := Use{From: use.From, Kind: KindPlist, Name: use.With}
		if found := r.ask(plist).things[KindPlist]; found != nil {
			use.WithFound = r.likeliest(plist, found).path
		}
	case use.As == AsAtlas && use.Kind == KindTexture && r.Game.Namesakes:
		if namesakes := r.Game.NamesakesOf(use.From); namesakes != nil {
			use.Name = path.Base(namesakes[0])
		}
	}
	a := r.ask(use)
	found := false
	for kind, things := range a.things {
		if things != nil {
			found = true
			each := use
			each.Kind = Kind(kind)
			r.keep(each, r.likeliest(each, things), a)
		}
	}
	if !found && use.Certainty == Certain {
		r.keep(use, nil, nil)
	}
}

func (r *resolver) keep(use Use, found *thing, a *answer) {
	switch {
	case found != nil:
		use.Found, use.Misspelt = found.path, found.misspelt(use)
	case use.Kind == kindAny:
		use.Kind = KindTexture
		fallthrough
	default: // what it names in another case or folder was meant, and must not be called unused
		r.vague = append(r.vague, path.Base(files.FromWindows(use.Name)))
	}
	if use.Kind == KindFrame && use.As != AsCode {
		use.Needs &^= NeedsLayout
	}
	once := use
	if use.Certainty == Possible && use.As == AsCode && !IsArt(use.Name) {
		once.Line = 0 // a table may repeat a word on every line
	}
	if !r.seen[once] {
		use.Name, use.With = strings.Clone(use.Name), strings.Clone(use.With) // lets go of the file's text
		r.seen[once], r.uses, r.answers = true, append(r.uses, use), append(r.answers, a)
	}
}

// pair records a plist that is loaded with a texture, as a use of each. Where
// the names fit several files, each plist goes with the texture nearest to it.
func (r *resolver) pair(plist Use) {
	image := plist
	image.Kind, image.Name, image.With, image.As = KindTexture, plist.With, plist.Name, AsAtlas
	if plist.Certainty != Certain {
		image.Certainty = Possible
		if strings.ContainsAny(image.Name, "*#") {
			image.Certainty = Built
		}
	}
	plists, images := r.ask(plist).things[KindPlist], r.ask(image).things[KindTexture]
	if plists == nil {
		image.With = ""
		if plist.Certainty == Certain {
			r.keep(plist, nil, nil)
		}
		if images != nil {
			r.keep(image, r.likeliest(image, images), r.ask(image))
		}
		return
	}
	likeliest := r.likeliest(plist, plists)
	for _, t := range plists {
		plist, image := plist, image
		if t != likeliest && plist.Certainty == Certain {
			plist.Certainty, image.Certainty = Possible, Possible
		}
		image.WithFound = t.path
		switch page := r.pageFor(t, image, images); {
		case r.sheets[t.key] == nil: // an armature lists its particles among its atlases
			plist.With = ""
		case page != nil:
			plist.WithFound = page.path
			r.keep(image, page, &answer{things: [kindAny][]*thing{KindTexture: {page}}})
		case image.Certainty == Certain:
			r.keep(image, nil, nil)
		}
		r.keep(plist, t, &answer{things: [kindAny][]*thing{KindPlist: {t}}})
	}
}

func (r *resolver) pageFor(plist *thing, image Use, images []*thing) *thing {
	if image.Certainty == Built { // the same value fills both patterns, as a rule
		images = r.candidates(path.Dir(plist.path), files.TrimExt(path.Base(plist.path))+image.Name[len(TrimImageExt(image.Name)):])
	}
	if images == nil {
		return nil
	}
	image.From = plist.path
	return r.likeliest(image, images)
}

// Targets returns each file that a use may lead to, the likeliest first. For a frame, these are the plists that hold it.
func (x *Index) Targets(use Use) []string {
	if use.Found == "" {
		return nil
	}
	things := x.ask(use).things[use.Kind]
	if things == nil {
		things = x.names.loosely(use.Name)
	}
	paths := []string{use.Found}
	seen := map[string]bool{use.Found: true}
	for _, t := range things {
		if !seen[t.path] && (t.kind == KindFrame) == (use.Kind == KindFrame) {
			seen[t.path], paths = true, append(paths, t.path)
		}
	}
	return paths
}

package game

import (
	"cmp"
	"errors"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/atlas/atlas/diag"
	"github.com/atlas/atlas/internal/files"
	"github.com/atlas/atlas/internal/parallel"
)

// Scan is [Game.Scan] for the game around a selection. Name the files that are to be replaced: a
// link or a texture's path can lead out of that game, and then the folders there are read too.
func (s *Selection) Scan(replaced ...string) *Index {
	var paths, tops []string
	for _, file := range s.Files {
		paths = append(paths, cmp.Or(file.Root, file.Path))
	}
	paths = slices.Compact(paths)
	for _, top := range s.Game.tops(paths) {
		tops = append(tops, files.Real(top))
	}
	for _, file := range replaced {
		for _, dir := range []string{filepath.Dir(file), filepath.Dir(files.Real(file))} {
			root := s.Game.Root(dir)
			if realRoot := files.Real(root); !slices.ContainsFunc(tops, func(top string) bool { return isBelow(top, realRoot) }) {
				paths, tops = append(paths, root), append(tops, realRoot)
			}
		}
	}
	return s.Game.Scan(paths...)
}

func isBelow(dir, path string) bool {
	_, below := files.Below(dir, path)
	return below
}

// Scan reads the game around some files and folders: all that lies below the [Game.Root]
// of each and on the search paths, and the game's code. It decodes no texture.
func (g *Game) Scan(paths ...string) *Index { return g.ScanWith(nil, paths...) }

// ScanWith is [Game.Scan] for the game as it will be once a planned atlas is written.
func (g *Game) ScanWith(planned *Sheet, paths ...string) *Index {
	x := &Index{
		Game: g, tops: g.tops(paths), sheets: map[string]*Sheet{}, from: map[string][]Uses{},
		ofFile: map[string][]*[]int32{}, ofFrame: map[string][]*[]int32{}, words: map[string]bool{}, vague: map[string]bool{}, legible: map[string]bool{},
	}
	plists, others := x.list(paths)
	progress := g.Start("finding uses", len(plists)+len(others))
	defer progress.Done()

	// Plists come first, so that the many strings which name no frame can be dropped file by file.
	readings := parallel.Map(plists, func(file string) *reading {
		defer progress.Add(1)
		return read(file)
	})
	if planned != nil {
		readings = slices.DeleteFunc(readings, func(r *reading) bool { return g.identity(r.path) == g.identity(planned.Path) })
		readings = append(readings, &reading{path: planned.Path, sheet: planned})
	}
	for _, r := range readings {
		if x.animations = append(x.animations, r.animations...); r.sheet != nil {
			x.Sheets, x.sheets[g.identity(r.path)] = append(x.Sheets, r.sheet), r.sheet
		}
	}
	x.listNames()
	var mu sync.Mutex
	settle := func(r *reading, uses []Use) *reading {
		res := resolver{Index: x, seen: map[Use]bool{}}
		for _, use := range uses {
			res.resolve(use)
		}
		r.uses, r.answers = append(r.uses, res.uses...), append(r.answers, res.answers...)
		mu.Lock()
		defer mu.Unlock()
		remember(x.words, res.words)
		remember(x.vague, res.vague)
		return r
	}
	resolve := func(r *reading) *reading {
		uses := r.uses
		r.uses = nil
		return settle(r, uses)
	}
	readings = append(parallel.Map(readings, resolve), parallel.Map(others, func(file string) *reading {
		defer progress.Add(1)
		return resolve(read(file))
	})...)
	slices.SortFunc(readings, func(a, b *reading) int { return cmp.Compare(a.path, b.path) })

	all := labelled{}
	for _, r := range readings {
		all.add(r)
	}
	x.join(parallel.Map(readings, func(r *reading) *reading { return settle(r, all.follow(r)) }))
	return x
}

func remember(set map[string]bool, texts []string) {
	for _, text := range texts {
		if text = fold(text); text != "" && !set[text] {
			set[strings.Clone(text)] = true
		}
	}
}

// tops returns the folders that the game's paths may start from.
func (g *Game) tops(paths []string) (tops []string) {
	seen := map[string]bool{}
	for _, dir := range paths {
		if !files.IsFolder(dir) {
			dir = filepath.Dir(dir)
		}
		if !seen[dir] {
			seen[dir], tops = true, append(tops, g.Root(dir))
		}
	}
	slices.Sort(tops)
	return slices.Concat(g.SearchOrder, slices.Compact(tops), g.SearchPaths)
}

// Inputs returns all the files that [Game.Scan] would meet, and those of them that it would read.
// While neither changes, nor does the index.
func (g *Game) Inputs(paths ...string) (met, read []string) {
	x := &Index{Game: g, tops: g.tops(paths)}
	plists, others := x.list(paths)
	return x.Files, append(plists, others...)
}

// list walks the game, and returns the files to read.
func (x *Index) list(paths []string) (plists, others []string) {
	places := slices.Clone(x.tops)
	for _, top := range x.tops {
		places = append(places, x.Game.sources(top)...)
		if res := path.Join(top, "res"); files.IsFolder(res) {
			x.tops = append(x.tops, res)
		}
	}
	// A file that was asked about is read even if it is hidden.
	places = append(places, slices.DeleteFunc(slices.Clone(paths), func(p string) bool { return !files.Exists(p) })...)
	slices.Sort(places)
	walked := x.Game.walk(slices.Compact(places), func(string) bool { return true })
	found, problems := walked.found, walked.problems
	for _, err := range problems {
		x.Unread = append(x.Unread, diag.From(err))
	}
	for _, file := range found {
		x.Files = append(x.Files, file.Path)
	}
	x.foreign = foreignFolders(x.Files)
	for _, file := range x.Files {
		switch class := readerOf(file).class; {
		case IsPlist(file):
			plists = append(plists, file)
		case class == asset, (class != 0 || isSystemImage(file) || isScriptArchive(file)) && !x.isForeign(file):
			others = append(others, file)
		}
	}
	return plists, others
}

// join files what each reader found.
func (x *Index) join(readings []*reading) {
	total, readable := 0, map[string]bool{}
	for _, r := range readings {
		if total += len(r.uses); r.err == nil && readerOf(r.path).class == code {
			readable[sourceName(r.path)] = true
			x.hasCode = x.hasCode || slices.ContainsFunc(r.uses, func(use Use) bool { return IsArt(use.Name) || use.Certainty != Possible })
		}
	}
	x.Uses = make(Uses, 0, total)
	for _, r := range readings {
		// Compiled scripts hide nothing if their source is there too.
		hasSource := errors.Is(r.err, errCompiled) && (readable[sourceName(r.path)] || isScriptArchive(r.path) && x.hasCode)
		if r.err != nil && !hasSource {
			x.Unread, x.legible[r.path] = append(x.Unread, diag.At(r.path, 0, r.err)), r.legible
		}
		order := make([]int, len(r.uses))
		for i := range order {
			order[i] = i
		}
		slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(r.uses[a].Line, r.uses[b].Line) })
		for _, i := range order {
			x.file(r.uses[i], r.answers[i])
		}
		if len(r.uses) > 0 {
			id := x.Game.identity(r.path)
			x.from[id] = append(x.from[id], slices.Clip(x.Uses[len(x.Uses)-len(r.uses):]))
		}
	}
}

// file adds a use to the list of its answer, and that list to each thing that the answer has.
func (x *Index) file(use Use, a *answer) {
	if a != nil {
		list, index := &a.uses[use.Kind], x.ofFile
		if use.Kind == KindFrame {
			index = x.ofFrame
		}
		if len(*list) == 0 {
			for _, t := range a.things[use.Kind] {
				if lists := index[t.key]; len(lists) == 0 || lists[len(lists)-1] != list {
					index[t.key] = append(lists, list)
				}
			}
		}
		*list = append(*list, int32(len(x.Uses)))
	}
	x.Uses = append(x.Uses, use)
}

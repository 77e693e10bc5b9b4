package game

import (
	"cmp"
	"path/filepath"
	"slices"

	"github.com/atlas/atlas/diag"
	"github.com/atlas/atlas/internal/files"
	"github.com/atlas/atlas/internal/parallel"
)

// Scan is [Game.Scan] for the game around a selection.
func (s *Selection) Scan() *Index {
	var paths []string
	for _, file := range s.Files {
		paths = append(paths, cmp.Or(file.Root, file.Path))
	}
	return s.Game.Scan(slices.Compact(paths)...)
}

// Scan reads the game around some files and folders: all that lies below the
// [Game.Root] of each, and on the search paths. It decodes no texture.
func (g *Game) Scan(paths ...string) *Index {
	x := &Index{Game: g, sheets: map[string]*Sheet{}, from: map[string]Uses{}, ofFile: map[string][]int32{}, ofFrame: map[string][]int32{}}
	roots := g.roots(paths)
	found, problems := g.walk(roots, func(string) bool { return true })
	for _, err := range problems {
		x.Unread = append(x.Unread, diag.From(err))
	}
	var plists, others []string
	for _, file := range found {
		x.Files = append(x.Files, file.Path)
		if IsPlist(file.Path) {
			plists = append(plists, file.Path)
		} else if readers[extension(file.Path)] != nil {
			others = append(others, file.Path)
		}
	}
	progress := g.Start("finding uses", len(plists)+len(others))
	defer progress.Done()

	// Plists come first, so that the many literals which name no frame can be dropped file by file.
	readings := parallel.Map(plists, func(file string) *reading {
		defer progress.Add(1)
		return read(file)
	})
	for _, r := range readings {
		if r.sheet != nil {
			x.Sheets, x.sheets[g.identity(r.path)] = append(x.Sheets, r.sheet), r.sheet
		}
	}
	x.names = newNames(roots, x.Files, x.Sheets)
	links := parallel.Map(readings, x.resolve)
	links = append(links, parallel.Map(others, func(file string) resolved {
		defer progress.Add(1)
		return x.resolve(read(file))
	})...)
	x.join(links)
	return x
}

// roots returns the folders to read, and any of the files that a search of those would pass over.
func (g *Game) roots(paths []string) (roots []string) {
	tops := map[string]bool{}
	for _, dir := range paths {
		if !files.IsFolder(dir) {
			dir = filepath.Dir(dir)
		}
		if !tops[dir] {
			tops[dir], roots = true, append(roots, g.Root(dir))
		}
	}
	roots = slices.Concat(roots, g.SearchOrder, g.SearchPaths, slices.DeleteFunc(slices.Clone(paths), func(p string) bool { return !files.Exists(p) }))
	slices.Sort(roots)
	return slices.Compact(roots)
}

// join files what each reader found, in the order of the paths.
func (x *Index) join(all []resolved) {
	slices.SortFunc(all, func(a, b resolved) int { return cmp.Compare(a.path, b.path) })
	total := 0
	for _, r := range all {
		total += len(r.uses)
	}
	x.Uses = make(Uses, 0, total)
	for _, r := range all {
		if r.err != nil {
			x.Unread = append(x.Unread, diag.At(r.path, 0, r.err))
		}
		for i, use := range r.uses {
			index := x.ofFile
			if use.Kind == KindFrame {
				index = x.ofFrame
			}
			for _, key := range r.keys[i] {
				index[key] = append(index[key], int32(len(x.Uses)))
			}
			x.Uses = append(x.Uses, use)
		}
		x.from[x.Game.identity(r.path)] = slices.Clip(x.Uses[len(x.Uses)-len(r.uses):])
	}
}

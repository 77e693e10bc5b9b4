package game

import (
	"iter"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/atlas/atlas/internal/files"
)

// A Location is where the search for a file ended.
type Location struct {
	// Path is the file as the disk spells it, or where it was expected if it is missing.
	Path    string
	Missing bool
	// Misspelt means that the name differs from the file's in case, slashes or
	// Unicode form, so that only some file systems find it.
	Misspelt bool
}

// Find looks for a file that is named from a folder, as a plist names its
// texture. It prefers a file of that very name to one that is spelled otherwise.
func (g *Game) Find(dir, name string) Location {
	found := Location{Path: files.Slash(filepath.Join(dir, name)), Missing: true}
	for candidate := range g.Candidates(dir, name) {
		if !candidate.Misspelt {
			return candidate
		}
		if found.Missing {
			found = candidate
		}
	}
	return found
}

// Locate is Find for a whole path, such as a trace gives.
func (g *Game) Locate(file string) Location {
	dir, name := filepath.Dir(file), filepath.Base(file)
	for !files.Exists(dir) && dir != filepath.Dir(dir) {
		dir, name = filepath.Dir(dir), filepath.Base(dir)+"/"+name
	}
	return g.Find(dir, name)
}

// Candidates yields every file that a name can lead to from a folder, in the order of
// the search. The later ones are what other platforms or resolutions would load.
func (g *Game) Candidates(dir, name string) iter.Seq[Location] {
	return func(yield func(Location) bool) {
		var seen []string
		for dir, name := range g.attempts(dir, name) {
			spelled := g.respell(dir, name)
			file := files.Slash(filepath.Join(dir, spelled))
			if !files.Exists(file) || len(seen) > 0 && slices.Contains(seen, g.CacheKey(file)) {
				continue
			}
			if !yield(Location{Path: file, Misspelt: spelled != name}) {
				return
			}
			seen = append(seen, g.CacheKey(file))
		}
	}
}

// attempts yields the folders and names to try. The engine tries each resolution
// folder within one search path before it goes on to the next (CCFileUtils.cpp).
func (g *Game) attempts(dir, name string) iter.Seq2[string, string] {
	return func(yield func(dir, name string) bool) {
		dir := g.withoutResolution(dir)
		folder, base := path.Split(name)
		for _, dir := range slices.Concat(g.inSearchOrder(dir), g.onSearchPaths(dir)) {
			for _, resolution := range g.Resolutions {
				if !yield(dir, folder+files.Slash(resolution)+"/"+base) {
					return
				}
			}
			if !yield(dir, name) {
				return
			}
		}
	}
}

// withoutResolution gives a file's folder as the game spells it: ui, for ui/hd/menu.plist.
func (g *Game) withoutResolution(dir string) string {
	for _, resolution := range g.Resolutions {
		if resolution = files.Slash(resolution); strings.HasSuffix("/"+files.Slash(dir), "/"+resolution) {
			return filepath.Join(dir, strings.Repeat("../", 1+strings.Count(resolution, "/")))
		}
	}
	return dir
}

// inSearchOrder returns the same folder below each root, or dir alone if it lies below none.
func (g *Game) inSearchOrder(dir string) []string {
	var within string
	for _, root := range g.SearchOrder {
		// Where one root holds another, the inner one is meant.
		if rel, ok := files.Below(root, dir); ok && (within == "" || rel == "." || len(rel) < len(within)) {
			within = rel
		}
	}
	if within == "" {
		return []string{dir}
	}
	dirs := make([]string, len(g.SearchOrder))
	for i, root := range g.SearchOrder {
		dirs[i] = filepath.Join(root, within)
	}
	return dirs
}

// onSearchPaths joins each search path to every tail of dir, since any of them
// can be the path that the game wrote.
func (g *Game) onSearchPaths(dir string) (dirs []string) {
	if len(g.SearchPaths) == 0 {
		return nil
	}
	dir = files.Abs(dir)
	parts := strings.Split(strings.Trim(filepath.ToSlash(dir[len(filepath.VolumeName(dir)):]), "/"), "/")
	for _, root := range g.SearchPaths {
		for i := range len(parts) + 1 {
			if joined := filepath.Join(root, filepath.Join(parts[i:]...)); files.Exists(joined) {
				dirs = append(dirs, joined)
			}
		}
	}
	return dirs
}

// replaced reports whether the search order leads from a file's own name to another file.
func (g *Game) replaced(file string) bool {
	if len(g.SearchOrder)+len(g.Resolutions) == 0 {
		return false
	}
	found := g.Find(filepath.Dir(file), filepath.Base(file))
	return !found.Missing && g.CacheKey(found.Path) != g.CacheKey(file)
}

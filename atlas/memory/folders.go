package memory

import (
	"cmp"
	"maps"
	"path"
	"slices"
	"strings"
)

// A Subtree is a folder with the folders below it, but for those that are subtrees themselves.
type Subtree struct {
	Folder
	Nested  bool // it has textures from folders below
	Partial bool // another subtree lies below it
}

// Subtrees sums up the folders in at most n parts, largest first, which add up to the
// total. A folder with too small a share of the memory counts toward the one above it.
func (r *Report) Subtrees(n int) []Subtree {
	if len(r.Folders) <= n {
		return r.subtreesOver(-1)
	}
	// No more than n-1 folders can be over this size. Most games leave room for a lower one.
	least := r.TotalBytes / int64(max(n-1, 1))
	for least > 0 && len(r.subtreesOver(least*3/4)) <= n {
		least = least * 3 / 4
	}
	return r.subtreesOver(least)
}

func (r *Report) subtreesOver(least int64) []Subtree {
	parts := map[string]*Subtree{}
	for _, f := range r.Folders {
		parts[f.Path] = &Subtree{Folder: f}
	}
	r.foldSmall(parts, least)
	var list []Subtree
	for _, part := range parts {
		if part.Textures > 0 {
			list = append(list, *part)
		}
	}
	largestFirst(list, func(s Subtree) (int64, string) { return s.Bytes, s.Path })
	return list
}

func (r *Report) foldSmall(parts map[string]*Subtree, least int64) {
	parentOf := func(dir string) (string, bool) {
		up := path.Dir(dir)
		return up, dir != r.Root && up != dir && path.Base(dir) != ".."
	}
	for _, f := range r.Folders {
		for up, ok := parentOf(f.Path); ok && parts[up] == nil; up, ok = parentOf(up) {
			parts[up] = &Subtree{Folder: Folder{Path: up}}
		}
	}
	length := func(dir string) int { return len(strings.TrimPrefix(dir, ".")) }
	childrenFirst := func(a, b string) int { return cmp.Compare(length(b), length(a)) }
	for _, dir := range slices.SortedFunc(maps.Keys(parts), childrenFirst) {
		up, ok := parentOf(dir)
		if !ok {
			continue
		}
		part, parent := parts[dir], parts[up]
		parent.Partial = parent.Partial || part.Partial || part.Bytes > least
		if part.Bytes <= least {
			parent.Nested = parent.Nested || part.Textures > 0
			parent.Textures, parent.Bytes, parent.EngineBytes = parent.Textures+part.Textures, parent.Bytes+part.Bytes, parent.EngineBytes+part.EngineBytes
			delete(parts, dir)
		}
	}
}

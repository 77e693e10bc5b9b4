package pack

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"github.com/atlas/atlas/atlas"
	"github.com/atlas/atlas/diag"
	"github.com/atlas/atlas/internal/files"
	"github.com/atlas/atlas/internal/limit"
	"github.com/atlas/atlas/internal/plain"
)

// merge leaves one sprite for each name, in the order of the names.
func merge(sprites []sprite, prefer []string) ([]sprite, error) {
	rank := ranks(sprites, prefer)
	slices.SortFunc(sprites, func(a, b sprite) int {
		if a.Frame.Name != b.Frame.Name {
			return strings.Compare(a.Frame.Name, b.Frame.Name)
		}
		return cmp.Or(rank[a.source]-rank[b.source], strings.Compare(a.aliasOf, b.aliasOf), strings.Compare(a.source, b.source))
	})
	var conflicts []error
	kept := sprites[:0]
	for _, s := range sprites {
		if len(kept) == 0 || kept[len(kept)-1].Frame.Name != s.Frame.Name {
			kept = append(kept, s)
		} else if winner := &kept[len(kept)-1]; rank[winner.source] == rank[s.source] && !sameDrawing(winner, &s) {
			conflicts = append(conflicts, errorIn(&s, "has another picture in %s", winner.source).WithFix("rename one, or name the winner").WithOption("prefer"))
		}
	}
	if len(kept) > limit.Frames {
		return nil, tooManyFrames(len(kept))
	}
	return kept, firstFew(conflicts)
}

func tooManyFrames(n int) error {
	return diag.Errorf("", 0, "%s are past the limit of %s in one atlas", plain.Count(n, "frame"), plain.Number(limit.Frames)).WithFix("pack them in parts")
}

// ranks gives each source the place in prefer of the first path that it is, or lies below.
func ranks(sprites []sprite, prefer []string) map[string]int {
	rank := map[string]int{}
	for _, s := range sprites {
		if _, known := rank[s.source]; known {
			continue
		}
		rank[s.source] = slices.IndexFunc(prefer, func(root string) bool { return liesIn(s.source, root) })
		if rank[s.source] < 0 {
			rank[s.source] = len(prefer)
		}
	}
	return rank
}

func liesIn(path, root string) bool {
	for !files.Same(path, root) {
		if filepath.Dir(path) == path {
			return false
		}
		path = filepath.Dir(path)
	}
	return true
}

func sameDrawing(a, b *sprite) bool { return atlas.Compare(a.Drawing, b.Drawing) == atlas.Difference{} }

// foldAliases makes each alias a mere name of its frame again. One whose frame
// is gone, or draws something else by now, stays a frame of its own.
func foldAliases(sprites []sprite) []sprite {
	folded := make([]bool, len(sprites))
	for i := range sprites {
		alias := &sprites[i]
		if alias.aliasOf == "" {
			continue
		}
		at, found := slices.BinarySearchFunc(sprites, alias.aliasOf, func(s sprite, name string) int { return strings.Compare(s.Frame.Name, name) })
		if found && sprites[at].aliasOf == "" && sameDrawing(&sprites[at], alias) && sprites[at].Frame.Other.Equal(alias.Frame.Other) {
			sprites[at].Frame.Aliases = append(sprites[at].Frame.Aliases, alias.Frame.Name)
			folded[i] = true
		}
	}
	kept := sprites[:0]
	for i, s := range sprites {
		if !folded[i] {
			kept = append(kept, s)
		}
	}
	return kept
}

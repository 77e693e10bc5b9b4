package lint

import (
	"cmp"
	"iter"
	"slices"
	"sync"

	"github.com/atlas/atlas/atlas/game"

	"github.com/atlas/atlas/diag"
)

// A tree is all the files of a run, as the rules see them.
type tree struct {
	*run
	rule       Rule      // the one that is running
	plists     []*digest // by path
	variants   func() []game.Variant
	byFileName map[string]string // made when it is needed
	findings   []diag.Diagnostic
}

func newTree(r *run, plists []*digest) *tree {
	return &tree{run: r, plists: plists, variants: sync.OnceValue(func() []game.Variant {
		paths := make([]string, len(plists))
		for i, d := range plists {
			paths[i] = d.path
		}
		return r.Game.Variants(paths)
	})}
}

func (t *tree) check() []diag.Diagnostic {
	for _, t.rule = range rules {
		if t.rule.checkTree != nil && (!t.rule.Pixels || !t.NoPixels) {
			t.rule.checkTree(t)
		}
	}
	return t.findings
}

func (t *tree) add(path string, place at, f diag.Diagnostic) {
	f.Path, f.Line, f.Frame = path, place.line, place.frame
	t.findings = t.record(t.findings, t.Game, t.rule, f)
}

// A ref is an entry of one of the plists.
type ref struct{ plist, entry int32 }

func (t *tree) entry(r ref) *entry { return &t.plists[r.plist].entries[r.entry] }

func (t *tree) report(r ref, f diag.Diagnostic) {
	e := t.entry(r)
	t.add(t.plists[r.plist].path, at{int(e.line), e.name}, f)
}

// A pair is an entry and an earlier one.
type pair struct{ later, earlier ref }

// mostRivals bounds the work for a name or a picture that thousands of variants share.
const mostRivals = 32

// pairs gives each entry the first earlier one that has the same key, can be
// loaded with it, and matches. Entries whose key is zero are left out.
func (t *tree) pairs(key func(*entry) uint64, matches func(pair) bool) []pair {
	var found []pair
	for group := range t.groups(key) {
		variants := t.variants()
		firstOf := map[game.Variant]ref{}
		for i, later := range group {
			mine := variants[later.plist]
			rivals := group[:min(i, mostRivals)]
			if first, ok := firstOf[mine]; !ok {
				firstOf[mine] = later
			} else if i > mostRivals {
				rivals = append(slices.Clip(rivals), first)
			}
			for _, earlier := range rivals {
				if p := (pair{later, earlier}); matches(p) && mine.Meets(variants[earlier.plist]) {
					found = append(found, p)
					break
				}
			}
		}
	}
	slices.SortFunc(found, func(a, b pair) int { return a.later.compare(b.later) })
	return found
}

// groups yields each set of two or more entries with one key, in order. Each is valid until the next.
func (t *tree) groups(key func(*entry) uint64) iter.Seq[[]ref] {
	type keyed struct {
		key uint64
		ref
	}
	total := 0
	for _, d := range t.plists {
		total += len(d.entries)
	}
	all := make([]keyed, 0, total)
	for i, d := range t.plists {
		for j := range d.entries {
			if k := key(&d.entries[j]); k != 0 {
				all = append(all, keyed{k, ref{int32(i), int32(j)}})
			}
		}
	}
	slices.SortFunc(all, func(a, b keyed) int {
		if a.key != b.key {
			return cmp.Compare(a.key, b.key)
		}
		return a.compare(b.ref)
	})
	return func(yield func([]ref) bool) {
		var group []ref
		for i, k := range all {
			if group = append(group, k.ref); i+1 < len(all) && all[i+1].key == k.key {
				continue
			}
			if len(group) > 1 && !yield(group) {
				return
			}
			group = group[:0]
		}
	}
}

func (r ref) compare(other ref) int { return int(cmp.Or(r.plist-other.plist, r.entry-other.entry)) }

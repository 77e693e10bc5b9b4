package diff

import (
	"cmp"
	"path"
	"slices"

	"github.com/atlas/atlas/internal/pick"
)

// A pair is two versions of a frame. One that was added or removed lacks a side.
type pair struct{ before, after *frame }

func (p pair) latest() *frame { return cmp.Or(p.after, p.before) }

// A likeness is what two frames must share to be taken for versions of each other.
type likeness struct {
	place, name string
	look        uint64
}

func samePlist(f *frame) likeness       { return likeness{place: f.plist.key, name: f.name} }
func movedIntact(f *frame) likeness     { return likeness{name: f.name, look: f.look} }
func movedInFolder(f *frame) likeness   { return likeness{place: path.Dir(f.plist.key), name: f.name} }
func movedAnywhere(f *frame) likeness   { return likeness{name: f.name} }
func renamedInPlist(f *frame) likeness  { return likeness{place: f.plist.key, look: f.look} }
func renamedAndMoved(f *frame) likeness { return likeness{look: f.look} }

// match pairs up the frames of two trees, surest first. Names alone will not
// do, since a game may hold each name once for each resolution.
func match(before, after []*snapshot) []pair {
	m := matcher{before: framesOf(before), after: framesOf(after)}
	m.pairBy(samePlist)
	m.pairCopies(m.pairBy(movedIntact))
	m.pairBy(movedInFolder)
	m.pairBy(movedAnywhere)
	m.pairBy(renamedInPlist)
	m.pairBy(renamedAndMoved)
	for _, f := range m.before {
		m.pairs = append(m.pairs, pair{before: f})
	}
	for _, f := range m.after {
		m.pairs = append(m.pairs, pair{after: f})
	}
	slices.SortStableFunc(m.pairs, func(a, b pair) int {
		x, y := a.latest(), b.latest()
		if x.plist.key != y.plist.key {
			return pick.Compare(x.plist.key, y.plist.key)
		}
		return pick.Compare(x.name, y.name)
	})
	return m.pairs
}

func framesOf(tree []*snapshot) (frames []*frame) {
	for _, s := range tree {
		frames = append(frames, s.frames...)
	}
	return frames
}

type matcher struct {
	before, after []*frame // not yet paired
	pairs         []pair
}

// pairBy pairs frames that are alike, in order, and returns the new pairs.
func (m *matcher) pairBy(like func(*frame) likeness) []pair {
	waiting := make(map[likeness][]*frame, len(m.after))
	for _, f := range m.after {
		waiting[like(f)] = append(waiting[like(f)], f)
	}
	first, taken := len(m.pairs), map[*frame]bool{}
	m.before = slices.DeleteFunc(m.before, func(f *frame) bool {
		queue := waiting[like(f)]
		if len(queue) > 0 {
			m.pairs = append(m.pairs, pair{f, queue[0]})
			waiting[like(f)], taken[queue[0]] = queue[1:], true
		}
		return len(queue) > 0
	})
	m.after = slices.DeleteFunc(m.after, func(f *frame) bool { return taken[f] })
	return m.pairs[first:]
}

// pairCopies lets the copies of a moved frame follow it, as they do when atlases are merged.
func (m *matcher) pairCopies(moves []pair) {
	destination := map[likeness]*frame{}
	for _, p := range moves {
		destination[movedIntact(p.after)] = p.after
	}
	m.before = slices.DeleteFunc(m.before, func(f *frame) bool {
		to, ok := destination[movedIntact(f)]
		if ok {
			m.pairs = append(m.pairs, pair{f, to})
		}
		return ok
	})
}

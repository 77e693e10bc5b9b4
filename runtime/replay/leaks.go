package replay

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/atlas/atlas/diag"
	"github.com/atlas/atlas/internal/plain"
	"github.com/atlas/atlas/runtime"
	"github.com/atlas/atlas/runtime/trace"
)

// A leak is the trees of nodes, with roots of one kind, that are in no scene and keep undrawn textures in memory.
type leak struct {
	kind    string
	frame   int64
	changes int // of scene, that its first texture was held across

	root     string // the oldest that holds its first texture
	roots    int
	textures []*life // largest first
	chain    []runtime.Holder

	alone, shared int64    // the bytes that only it holds, and those that other leaks hold too
	others        []string // their kinds
}

// nodeKind is a node's name without the number that tells it from others of its class.
func nodeKind(name string) string { return cmp.Or(strings.TrimRight(name, "0123456789#_- "), name) }

// noteLeaks looks at a scene change, or at the end of the trace. It lets a pool
// sit out one scene, as long as its textures are drawn again.
func (h *history) noteLeaks(atEnd bool) {
	holders := h.director.HeldOutsideScenes()
	maps.DeleteFunc(holders, func(_ *runtime.Texture, nodes []*runtime.Node) bool {
		return slices.ContainsFunc(nodes, func(n *runtime.Node) bool { _, invented := trace.StandIn(n.Root().Name()); return invented })
	})
	var leaked []*life
	for t, l := range h.lives {
		if holders[t] == nil {
			l.outsideChanges = 0
		} else if !atEnd {
			l.outsideChanges++
		}
		if l.outsideChanges >= 2 || l.outsideChanges == 1 && atEnd {
			leaked = append(leaked, l)
		}
	}
	slices.SortFunc(leaked, largestFirst)
	for kind, found := range h.groupLeaks(leaked, holders) {
		if worst := h.leaks[kind]; worst == nil || cmp.Or(cmp.Compare(found.alone+found.shared, worst.alone+worst.shared), cmp.Compare(found.roots, worst.roots)) >= 0 {
			h.leaks[kind] = found
		}
	}
}

func (h *history) groupLeaks(leaked []*life, holders map[*runtime.Texture][]*runtime.Node) map[string]*leak {
	leaks, counted := map[string]*leak{}, map[*runtime.Node]bool{}
	for _, l := range leaked {
		var holding []*leak
		for _, n := range holders[l.texture] {
			root := n.Root()
			kind := nodeKind(root.Name())
			found := leaks[kind]
			if found == nil {
				found = &leak{kind: kind, frame: h.director.Frame(), changes: l.outsideChanges, root: root.Name()}
				found.chain = slices.MaxFunc(n.Chains(l.texture), func(a, b []runtime.Holder) int { return len(a) - len(b) }) // it reaches the root
				leaks[kind] = found
			}
			if !counted[root] {
				counted[root] = true
				found.roots++
			}
			if last := len(found.textures) - 1; last < 0 || found.textures[last] != l {
				found.textures, holding = append(found.textures, l), append(holding, found)
			}
		}
		for _, found := range holding {
			found.add(l.share.Bytes, holding)
		}
	}
	return leaks
}

func (l *leak) add(bytes int64, holding []*leak) {
	if len(holding) == 1 {
		l.alone += bytes
		return
	}
	l.shared += bytes
	const mostOthers = 4
	for _, other := range holding[:min(len(holding), mostOthers+1)] {
		if other != l && len(l.others) < mostOthers && !slices.Contains(l.others, other.kind) {
			l.others = append(l.others, other.kind)
		}
	}
}

func checkLeaks(h *history, n *findingList) {
	for _, l := range slices.SortedFunc(maps.Values(h.leaks), func(a, b *leak) int { return cmp.Or(b.roots-a.roots, cmp.Compare(a.kind, b.kind)) }) {
		holder := l.chain[len(l.chain)-1]
		f := diag.Diagnostic{Bytes: l.alone + l.shared, Fix: "release such a node when its scene ends, or empty the pool that keeps it"}
		switch holder.Kind {
		case runtime.HolderAnimation:
			f.Fix = "stop the animation, or remove the node with cleanup"
		case runtime.HolderPool:
			f.Fix = "pop the nested autorelease pool, so that the one below it drains"
		default:
		}
		subject := fmt.Sprintf("node %q is in no scene, and holds", l.root)
		if l.roots > 1 {
			subject = fmt.Sprintf("%s nodes like %q are in no scene, and hold", plain.Number(l.roots), l.root)
		}
		lastUsed := slices.MaxFunc(l.textures, func(a, b *life) int { return cmp.Compare(a.lastUsed, b.lastUsed) }).lastUsed
		n.addHeld(moment{min(lastUsed+1, l.frame, h.result.LastFrame), holder.Line}, f, chainText(withoutStandIns(l.chain)), "%s %s%s across %s, last used at frame %d; %s", subject,
			l.textures[0].share.Texture, plain.AndMore(len(l.textures)-1), plain.Count(l.changes, "scene change"), lastUsed, l.gain())
	}
}

// gain says what mending the leak would let a purge or a collector free.
func (l *leak) gain() string {
	var others []string
	for _, kind := range l.others {
		others = append(others, fmt.Sprintf("%q", kind))
	}
	switch together := "together with the leak of " + plain.List(others, "and"); {
	case l.shared == 0:
		return fmt.Sprintf("mending this lets %v go", size(l.alone))
	case l.alone == 0:
		return fmt.Sprintf("mending this lets %v go, but only %s", size(l.shared), together)
	default:
		return fmt.Sprintf("mending this lets %v go, and %v more %s", size(l.alone), size(l.shared), together)
	}
}

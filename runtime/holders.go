package runtime

import (
	"iter"
	"maps"
	"slices"

	"github.com/atlas/atlas/internal/plain"
)

// HolderKind is what a Holder is.
type HolderKind string

// The kinds of holder.
const (
	HolderFrame     HolderKind = "frame"
	HolderNode      HolderKind = "node"
	HolderAnimation HolderKind = "animation"
	HolderParent    HolderKind = "parent"
	HolderScene     HolderKind = "scene"
	HolderRetain    HolderKind = "retain" // one that no release has matched
	HolderPool      HolderKind = "pool"
	HolderPreload   HolderKind = "preload"
	HolderProtect   HolderKind = "protect"
)

// Holder is one link of a chain. The first of a chain holds the texture, and
// each of the others holds the one before it.
type Holder struct {
	Kind HolderKind `json:"kind"`
	Name string     `json:"name"` // of the frame, the node or the file
	Line int        `json:"line"` // of the trace, where it took hold; 0 if that is unknown
	Note string     `json:"note"` // for people, such as "hidden"
}

// Chains returns all that holds the texture, besides the caches. Chains through
// nodes that are in no scene, the likely leaks, come first.
func (t *Texture) Chains() [][]Holder {
	var outside, inScenes [][]Holder
	for _, n := range t.director.nodes {
		if chains := n.Chains(t); chains != nil && n.isOutsideScenes() {
			outside = append(outside, chains...)
		} else {
			inScenes = append(inScenes, chains...)
		}
	}
	return slices.Concat(outside, t.directChains(), inScenes)
}

// directChains are those with no node in them.
func (t *Texture) directChains() (chains [][]Holder) {
	add := func(kind HolderKind, name string, line int) {
		chains = append(chains, []Holder{{Kind: kind, Name: name, Line: line}})
	}
	addPins := func(path string, p pins) {
		if p.preloaded {
			add(HolderPreload, path, p.preloadLine)
		}
		if p.protected {
			add(HolderProtect, path, p.protectLine)
		}
	}
	for _, p := range t.plists {
		addPins(p.path, p.pins)
	}
	if t.file != nil {
		addPins(t.file.path, t.file.pins)
	}
	for _, pool := range t.director.pools {
		for _, object := range pool {
			if f, ok := object.(*spriteFrame); ok && f.texture == t {
				add(HolderPool, f.plist.path, f.plist.line)
				break
			}
		}
	}
	return chains
}

// HeldOutsideScenes returns the undrawn textures that only nodes outside all scenes hold,
// each with those nodes, oldest first.
func (d *Director) HeldOutsideScenes() map[*Texture][]*Node {
	holders, inScenes := map[*Texture][]*Node{}, map[*Texture]bool{}
	note := func(t *Texture, n *Node) {
		switch {
		case t == nil || t.state != StateHeld || t.pinned():
		case !n.isOutsideScenes():
			inScenes[t] = true
		case holders[t] == nil || holders[t][len(holders[t])-1] != n:
			holders[t] = append(holders[t], n)
		}
	}
	for _, n := range d.nodes {
		if note(n.texture, n); n.whole && n.frame != nil {
			note(n.frame.texture, n)
		}
		if n.animation != nil {
			for _, f := range n.animation.frames {
				note(f.texture, n)
			}
		}
	}
	maps.DeleteFunc(holders, func(t *Texture, _ []*Node) bool { return inScenes[t] })
	return holders
}

// Root returns the topmost of the node's ancestors, or the node itself.
func (n *Node) Root() *Node {
	for n.parent != nil {
		n = n.parent
	}
	return n
}

func (n *Node) isOutsideScenes() bool { return !n.Root().isScene }

// Chains returns those of a texture's chains that begin with this node's hold on it.
func (n *Node) Chains(t *Texture) (chains [][]Holder) {
	self, a := n.asHolder(HolderNode, n.pictureLine), n.animation
	animated := a != nil && slices.Contains(a.frames, n.frame) // then the animation's chain says it all
	if f := n.frame; f != nil && f.texture == t && !animated {
		link := f.asHolder()
		if n.whole {
			link.Note = "no longer shown, but a sprite keeps its last frame"
		}
		chains = n.appendChains(chains, link, self)
	}
	if n.whole && n.texture == t {
		chains = n.appendChains(chains, self)
	}
	if a == nil {
		return chains
	}
	if i := slices.IndexFunc(a.frames, func(f *spriteFrame) bool { return f.texture == t }); i >= 0 {
		chains = n.appendChains(chains, a.frames[i].asHolder(), a.asHolder(), n.asHolder(HolderNode, a.line))
	}
	return chains
}

// appendChains continues a chain from the node to each thing that keeps it alive.
func (n *Node) appendChains(chains [][]Holder, links ...Holder) [][]Holder {
	end := func(last Holder) { chains = append(chains, slices.Concat(links, []Holder{last})) }
	for outside := n.isOutsideScenes(); ; n = n.parent {
		if len(n.retains) > 0 {
			last := Holder{Kind: HolderRetain, Line: n.retains[0], Note: "no release matches it"}
			if more := len(n.retains) - 1; more > 0 {
				last.Note += ", nor " + plain.Number(more) + " more"
			}
			end(last)
		}
		if n.animation != nil && outside {
			end(n.animation.asHolder())
		}
		switch {
		case n.parent == nil:
			if n.refs > len(n.retains) && n.animation == nil {
				end(Holder{Kind: HolderPool, Line: n.line, Note: "it has not drained yet"})
			}
			return chains
		case n.parent == n.director.Scene():
			end(Holder{Kind: HolderScene, Line: n.addedLine, Note: "running"})
			return chains
		case n.parent.isScene:
			end(Holder{Kind: HolderScene, Line: n.addedLine, Note: "covered by another"})
			return chains
		}
		links = append(links, n.parent.asHolder(HolderParent, n.addedLine))
	}
}

func (n *Node) asHolder(kind HolderKind, line int) Holder {
	h := Holder{Kind: kind, Name: n.name, Line: line}
	switch {
	case !n.visible:
		h.Note = "hidden"
	case kind == HolderNode && n.visited && n.showing == nil:
		h.Note = "off the screen"
	}
	return h
}

func (f *spriteFrame) asHolder() Holder {
	h := Holder{Kind: HolderFrame, Name: f.def.Name, Line: f.plist.line}
	if !f.cached {
		h.Note = "no longer in the cache"
	}
	return h
}

func (a *animation) asHolder() Holder {
	h := Holder{Kind: HolderAnimation, Name: a.node.name, Line: a.line}
	if !a.node.inScene {
		h.Note = "paused, and it keeps its node alive until it is stopped"
	}
	return h
}

// TexturePaths yields every plist path, texture path, frame name and alias that
// has been loaded, each with the Path of the texture that it led to last.
func (d *Director) TexturePaths() iter.Seq2[string, string] {
	return func(yield func(name, texture string) bool) {
		for path, p := range d.frames.byPath {
			if p.texture != nil && !yield(path, p.texture.Path()) {
				return
			}
		}
		for _, file := range d.textures.byLocation {
			if file.everLoaded && !yield(file.path, file.path) {
				return
			}
		}
		for name, found := range d.frames.entries {
			if file := found.resolve().lastFile; file != nil && !yield(name, file.path) {
				return
			}
		}
	}
}

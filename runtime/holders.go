package runtime

import (
	"fmt"
	"iter"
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

// Holder is one link of a Chain.
type Holder struct {
	Kind HolderKind `json:"kind"`
	Name string     `json:"name"` // of the frame, the node or the file
	Line int        `json:"line"` // of the trace, where it took hold; 0 if that is unknown
	Note string     `json:"note"` // for people, such as "hidden"
}

// Chain is one reason why a texture is held. The first holder holds the
// texture, and each of the others holds the one before it.
type Chain struct {
	Texture *Texture
	Holders []Holder
	// Stray says that it runs through a node that is in no scene.
	Stray bool
}

// Chains returns all that holds the wanted textures, besides the caches.
func (e *Engine) Chains(wanted func(*Texture) bool) []Chain {
	var chains []Chain
	for _, t := range e.textures.live {
		if wanted(t) {
			chains = t.appendChains(chains)
		}
	}
	for _, n := range e.nodes {
		for t, start := range n.holds(wanted) {
			chains = n.appendChains(chains, t, start)
		}
	}
	return chains
}

// appendChains adds the chains that have no node in them.
func (t *Texture) appendChains(chains []Chain) []Chain {
	add := func(kind HolderKind, name string, line int) {
		chains = append(chains, Chain{Texture: t, Holders: []Holder{{Kind: kind, Name: name, Line: line}}})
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
	for _, pool := range t.engine.pools {
		if i := slices.IndexFunc(pool, t.ownsFrame); i >= 0 {
			p := pool[i].(*spriteFrame).plist
			add(HolderPool, p.path, p.line)
		}
	}
	return chains
}

func (t *Texture) ownsFrame(object autoreleased) bool {
	f, ok := object.(*spriteFrame)
	return ok && f.texture == t
}

// holds yields each wanted texture that the node holds, with the links up to the node.
func (n *Node) holds(wanted func(*Texture) bool) iter.Seq2[*Texture, []Holder] {
	return func(yield func(*Texture, []Holder) bool) {
		self := n.asHolder(HolderNode, n.pictureLine)
		animated := n.animation != nil && slices.Contains(n.animation.frames, n.frame) // then the animation's chain says it all
		if f := n.frame; f != nil && !animated && wanted(f.texture) {
			link := f.asHolder()
			if n.whole {
				link.Note = "no longer shown, but a sprite keeps its last frame"
			}
			if !yield(f.texture, []Holder{link, self}) {
				return
			}
		}
		if n.whole && wanted(n.texture) && !yield(n.texture, []Holder{self}) {
			return
		}
		if n.animation == nil {
			return
		}
		var seen []*Texture
		for _, f := range n.animation.frames {
			if wanted(f.texture) && !slices.Contains(seen, f.texture) {
				seen = append(seen, f.texture)
				if !yield(f.texture, []Holder{f.asHolder(), n.animation.asHolder(), n.asHolder(HolderNode, n.animation.line)}) {
					return
				}
			}
		}
	}
}

// appendChains continues a chain from the node to each thing that keeps it alive.
func (n *Node) appendChains(chains []Chain, t *Texture, links []Holder) []Chain {
	root := n
	for root.parent != nil {
		root = root.parent
	}
	end := func(last Holder) {
		chains = append(chains, Chain{Texture: t, Holders: append(slices.Clip(links), last), Stray: !root.isScene})
	}
	for ; ; n = n.parent {
		if len(n.retains) > 0 {
			last := Holder{Kind: HolderRetain, Line: n.retains[0], Note: "no release matches it"}
			if more := len(n.retains) - 1; more > 0 {
				last.Note = fmt.Sprintf("no release matches it, nor %s more", plain.Number(more))
			}
			end(last)
		}
		if n.animation != nil && !root.isScene {
			end(n.animation.asHolder())
		}
		switch {
		case n.parent == nil:
			if n.refs > len(n.retains) && n.animation == nil {
				end(Holder{Kind: HolderPool, Line: n.line, Note: "it has not drained yet"})
			}
			return chains
		case n.parent == n.engine.Scene():
			end(Holder{Kind: HolderScene, Line: n.addedLine, Note: "running"})
			return chains
		case n.parent.isScene:
			end(Holder{Kind: HolderScene, Line: n.addedLine, Note: "covered by another"})
			return chains
		}
		links = append(slices.Clip(links), n.parent.asHolder(HolderParent, n.addedLine))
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
func (e *Engine) TexturePaths() iter.Seq2[string, string] {
	return func(yield func(name, texture string) bool) {
		for path, p := range e.frames.byPath {
			if p.texture != nil && !yield(path, p.texture.Path()) {
				return
			}
		}
		for _, file := range e.textures.byLocation {
			if file.everLoaded && !yield(file.path, file.path) {
				return
			}
		}
		for name, found := range e.frames.entries {
			if file := found.resolve().lastFile; file != nil && !yield(name, file.path) {
				return
			}
		}
	}
}

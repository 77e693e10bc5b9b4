package runtime

import (
	"cmp"
	"slices"
	"strconv"
)

// Census is the state of both caches, with the keys of the engine's recordings.
type Census struct {
	Nodes        map[string]int  `json:"nodes"`
	FramesInUse  []FrameCensus   `json:"frames_in_use"`
	CachedFrames int             `json:"cached_frames"`
	UnusedFrames map[string]int  `json:"unused_frames_by_refs"`
	Textures     []TextureCensus `json:"textures"`
	LiveBytes    int64           `json:"live_bytes"`
	CachedBytes  int64           `json:"cached_bytes"`
	PlistsLoaded []string        `json:"plists_loaded"`
}

type FrameCensus struct {
	Name    string
	Refs    int
	Cached  bool
	Texture string
	Copy    int `json:"texture_copy"`
}

type TextureCensus struct {
	Texture    string
	Copy, Refs int
	Cached     bool
	Bytes      int64
}

// TakeCensus leaves out destroyed nodes. copies numbers the textures of each file.
func (d *Director) TakeCensus(copies map[*Texture]int) Census {
	c := Census{Nodes: map[string]int{}, UnusedFrames: map[string]int{}, CachedFrames: d.frames.cached, LiveBytes: d.Bytes()}
	shown := map[*spriteFrame]bool{}
	for _, n := range d.nodes {
		if !n.isScene && n.refs > 0 {
			c.Nodes[n.name], shown[n.frame] = n.RefCount(), true
		}
	}
	for _, t := range d.textures.live {
		c.Textures = append(c.Textures, TextureCensus{t.Path(), copies[t], t.refCount(), t.cached, t.Bytes()})
		if t.cached {
			c.CachedBytes += t.Bytes()
		}
		for _, f := range t.frames {
			refs := int(f.holders)
			if f.cached {
				refs++
			}
			if shown[f] {
				c.FramesInUse = append(c.FramesInUse, FrameCensus{f.def.Name, refs, f.cached, t.Path(), copies[t]})
			} else if f.cached {
				c.UnusedFrames[strconv.Itoa(refs)]++
			}
		}
	}
	for _, p := range d.frames.byLocation {
		if p.complete && p.indexed { // as isSpriteFramesWithFileLoaded answers
			c.PlistsLoaded = append(c.PlistsLoaded, p.path)
		}
	}
	return c.Sorted()
}

func (c Census) Sorted() Census {
	slices.SortFunc(c.FramesInUse, func(a, b FrameCensus) int { return cmp.Or(cmp.Compare(a.Name, b.Name), a.Copy-b.Copy) })
	slices.SortFunc(c.Textures, func(a, b TextureCensus) int { return cmp.Or(cmp.Compare(a.Texture, b.Texture), a.Copy-b.Copy) })
	slices.Sort(c.PlistsLoaded)
	return c
}

package diff

import (
	"maps"
	"slices"

	"github.com/atlas/atlas/atlas"
	"github.com/atlas/atlas/internal/pick"
	"github.com/atlas/atlas/plistfmt"
	"github.com/atlas/atlas/texture"
)

// A Report is what differs between two trees.
type Report struct {
	Differs bool     `json:"differs"` // moves and memory do not count, nor Trimmed and Turned unless the options are strict
	Added   []Frame  `json:"added"`
	Removed []Frame  `json:"removed"`
	Renamed []Rename `json:"renamed"`
	Changed []Change `json:"changed"`
	Moved   []Move   `json:"moved"`
	// Trimmed and Turned have frames that a sprite draws as before. A bar, a timer, a
	// nine-slice or code that crops the frame may not.
	Trimmed []Trim `json:"trimmed"`
	Turned  []Turn `json:"turned"`
	Same    int    `json:"same"` // frames that draw as before, moved or not
	// Unreadable counts the plists, of both trees, whose frames are missing from the comparison.
	Unreadable int `json:"unreadable"`

	Atlases []Atlas `json:"atlases"`
	Memory  Memory  `json:"memory"`

	// Problems are the inputs that could not be read. Differs says nothing of those.
	Problems []error `json:"-"`

	comparer comparer
}

// Frame names a frame as it last was.
type Frame struct {
	Name  string `json:"name"`
	Atlas string `json:"atlas"`

	pair pair
}

// Rename is a frame that draws the same under another name.
type Rename struct {
	Frame
	From string `json:"from"`
}

// Move is a frame that is now in another plist.
type Move struct {
	Frame
	FromAtlas string `json:"fromAtlas"`
}

// Trim is a frame that keeps another part of its untrimmed picture: x, y, width and height, from the top left.
type Trim struct {
	Frame
	Before [4]float32 `json:"before"`
	After  [4]float32 `json:"after"`
}

// Turn is a frame that lay upright in its texture and is now rotated, or the reverse.
type Turn struct {
	Frame
	Rotated bool `json:"rotated"` // as it is now
}

// Change is a frame that draws otherwise. It holds only what differs.
type Change struct {
	Frame
	Pixels     int         `json:"differentPixels"`   // how many
	Largest    int         `json:"largestDifference"` // of those, in levels of 255
	Shift      *Vector     `json:"shift,omitempty"`
	SourceSize *Transition `json:"sourceSize,omitempty"`
	Anchor     *Transition `json:"anchor,omitempty"`
	Mesh       bool        `json:"mesh,omitempty"`
}

// Vector is x and y, or a width and a height.
type Vector [2]float32

// Transition is a value before and after. It is null where there was none.
type Transition struct {
	Before *Vector `json:"before"`
	After  *Vector `json:"after"`
}

// Atlas is one plist's texture before and after. It is null in a tree that lacks the plist.
type Atlas struct {
	Name   string   `json:"name"`
	Before *Texture `json:"before"`
	After  *Texture `json:"after"`
}

// Texture is a page as the GPU holds it.
type Texture struct {
	Path        string              `json:"path"`
	Width       int                 `json:"width"`
	Height      int                 `json:"height"`
	PixelFormat texture.PixelFormat `json:"pixelFormat"`
	Bytes       int64               `json:"bytes"`
}

// Memory is the cost of all textures. One that several plists share counts once.
type Memory struct {
	Engine      texture.Version `json:"engine"`
	BeforeBytes int64           `json:"beforeBytes"`
	AfterBytes  int64           `json:"afterBytes"`
}

func (r *Report) compare(before, after []*snapshot) error {
	c := r.comparer
	r.Added, r.Removed, r.Renamed, r.Moved = []Frame{}, []Frame{}, []Rename{}, []Move{}
	r.Atlases, r.Memory = listAtlases(before, after), Memory{c.game.Engine.Version, c.cost(before), c.cost(after)}
	var suspects []pair
	pairs := match(before, after)
	for _, p := range pairs {
		switch f := newFrame(p); {
		case p.before == nil:
			r.Added = append(r.Added, f)
		case p.after == nil:
			r.Removed = append(r.Removed, f)
		case p.before.name != p.after.name:
			r.Renamed = append(r.Renamed, Rename{f, p.before.name})
		default:
			r.Same++
			if p.before.plist.key != p.after.plist.key {
				r.Moved = append(r.Moved, Move{f, p.before.plist.key})
			}
			if p.before.exact != p.after.exact {
				suspects = append(suspects, p)
			}
		}
	}
	changes := make([]Change, len(suspects))
	err := c.redraw("comparing", suspects, func(i int, before, after *atlas.Drawing) { changes[i] = c.change(suspects[i], before, after) })
	if err != nil {
		return err
	}
	r.Changed = slices.DeleteFunc(changes, func(change Change) bool { return change == Change{Frame: change.Frame} })
	r.Same -= len(r.Changed)
	r.Differs = len(r.Added)+len(r.Removed)+len(r.Renamed)+len(r.Changed) > 0
	r.findReshaped(pairs)
	r.Differs = r.Differs || c.Strict && len(r.Trimmed)+len(r.Turned) > 0
	return nil
}

// findReshaped passes over changed frames, whose new art explains their new shape.
func (r *Report) findReshaped(pairs []pair) {
	changed := map[pair]bool{}
	for _, change := range r.Changed {
		changed[change.pair] = true
	}
	r.Trimmed, r.Turned = []Trim{}, []Turn{}
	for _, p := range pairs {
		if p.before == nil || p.after == nil || changed[p] {
			continue
		}
		if p.before.trim != p.after.trim {
			r.Trimmed = append(r.Trimmed, Trim{newFrame(p), p.before.trim, p.after.trim})
		}
		if p.before.rotated != p.after.rotated {
			r.Turned = append(r.Turned, Turn{newFrame(p), p.after.rotated})
		}
	}
}

func newFrame(p pair) Frame {
	return Frame{Name: p.latest().name, Atlas: p.latest().plist.key, pair: p}
}

func (c *comparer) change(p pair, before, after *atlas.Drawing) Change {
	d := atlas.Compare(*before, *after)
	change := Change{Frame: newFrame(p), Mesh: d.Mesh}
	if d.Largest > c.Tolerance {
		change.Pixels, change.Largest = d.Pixels, d.Largest
	}
	if d.Shift != (plistfmt.Point{}) {
		change.Shift = point(&d.Shift)
	}
	if d.Size {
		change.SourceSize = &Transition{size(before.Frame.SourceSize), size(after.Frame.SourceSize)}
	}
	if d.Anchor {
		change.Anchor = &Transition{point(before.Frame.Anchor), point(after.Frame.Anchor)}
	}
	return change
}

func size(s plistfmt.Size) *Vector { return &Vector{s.W, s.H} }

// point adds zero to turn the -0 that Zwoptex writes into 0.
func point(p *plistfmt.Point) *Vector {
	if p == nil {
		return nil
	}
	return &Vector{p.X + 0, p.Y + 0}
}

func listAtlases(before, after []*snapshot) []Atlas {
	byKey := map[string]Atlas{}
	for _, s := range before {
		byKey[s.key] = Atlas{Name: s.key, Before: &s.texture}
	}
	for _, s := range after {
		byKey[s.key] = Atlas{Name: s.key, Before: byKey[s.key].Before, After: &s.texture}
	}
	atlases := slices.AppendSeq([]Atlas{}, maps.Values(byKey))
	slices.SortFunc(atlases, func(a, b Atlas) int { return pick.Compare(a.Name, b.Name) })
	return atlases
}

func (c *comparer) cost(tree []*snapshot) int64 {
	costs := c.game.NewCosts()
	for _, s := range tree {
		costs.Add(s.texture.Path, s.upload)
	}
	return costs.Total()
}

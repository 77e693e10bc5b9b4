package runtime

import (
	"slices"
	"strings"

	"github.com/atlas/atlas/texture"
)

// State is how a live texture stood at the end of a frame.
type State uint8

// The states. Only an idle texture can be evicted.
const (
	StateDrawn State = iota + 1 // a batch bound it
	StateHeld                   // undrawn, but a node, an animation, a preload or a protect holds it
	StateIdle                   // only the caches hold it
)

var stateNames = [...]string{"new", StateDrawn: "drawn", StateHeld: "held", StateIdle: "idle"}

func (s State) String() string { return stateNames[s] }

// Texture is one texture object in GPU memory. Two may come from one file.
type Texture struct {
	director *Director
	file     *textureFile // nil if a node made it for itself
	source   TextureSource
	upload   texture.Upload
	id       TextureID // zero until a batch binds it

	// Its reference count is one for the cache, plus liveFrames, plus sprites.
	cached     bool
	liveFrames int
	sprites    int

	busyFrames   int // live frames with a holder besides the cache
	wholeSprites int // sprites that show it without a frame
	shownBy      int // sprites that the next frame draws
	frames       []*spriteFrame
	plists       []*plist

	removal    Removal // from the cache
	lastUsed   int64
	unloadedAt int64
	everDrawn  bool
	state      State
	soleFrame  *spriteFrame
	touched    bool
}

// Path returns the file's path as the game first spelled it, or the name of
// the node that the texture belongs to.
func (t *Texture) Path() string { return t.source.Name }

// FromFile reports whether the texture was loaded, and not made by a node for itself.
func (t *Texture) FromFile() bool { return t.file != nil }

// Absent reports whether the texture's file is missing, and the size that the game gave stands in for it.
func (t *Texture) Absent() bool { return t.file != nil && t.file.absent }

// IsBuiltIn reports whether a path is the key of a texture that the engine makes for itself.
func IsBuiltIn(path string) bool {
	return strings.HasPrefix(path, "/cc_") || strings.HasPrefix(path, "/__")
}

// Cached reports whether the texture is in the texture cache.
func (t *Texture) Cached() bool { return t.cached }

// Bytes returns the texture's cost in GPU memory.
func (t *Texture) Bytes() int64 { return t.upload.Bytes }

// Upload returns what loading the texture did on the device.
func (t *Texture) Upload() texture.Upload { return t.upload }

// State returns how the texture stood when the last frame ended, or zero if it is newer.
func (t *Texture) State() State { return t.state }

// EverDrawn reports whether a frame that has ended drew the texture.
func (t *Texture) EverDrawn() bool { return t.everDrawn }

// LastUsed returns the last frame that loaded or drew the texture.
func (t *Texture) LastUsed() int64 {
	if t.state == StateDrawn {
		return max(t.lastUsed, t.director.frame-1)
	}
	return t.lastUsed
}

// Removal returns the call that took the texture from the cache, if one did.
func (t *Texture) Removal() Removal { return t.removal }

// Plists returns the paths of the plists that are loaded on the texture, sorted.
func (t *Texture) Plists() []string {
	paths := make([]string, len(t.plists))
	for i, p := range t.plists {
		paths[i] = p.path
	}
	slices.Sort(paths)
	return paths
}

// SoleFrame returns the one frame that kept the texture in use when the last
// frame ended, and the share of the texture that it covers. The name is empty
// unless there was exactly one.
func (t *Texture) SoleFrame() (name string, share float64) {
	if t.soleFrame == nil {
		return "", 0
	}
	size := t.soleFrame.def.Footprint().Size()
	return t.soleFrame.def.Name, float64(size.X) * float64(size.Y) / (float64(t.source.Width) * float64(t.source.Height))
}

func (t *Texture) refCount() int {
	if t.cached {
		return 1 + t.liveFrames + t.sprites
	}
	return t.liveFrames + t.sprites
}

// count changes one of the texture's counters, and frees it with its last reference.
func (t *Texture) count(counter *int, delta int) {
	*counter += delta
	t.touch()
	if t.refCount() == 0 {
		t.director.free(t)
	}
}

// touch has the texture's state worked out again when the frame ends.
func (t *Texture) touch() {
	if !t.touched {
		t.touched = true
		t.director.textures.touched = append(t.director.textures.touched, t)
	}
}

func (d *Director) settleTextures() {
	for _, t := range d.textures.touched {
		t.touched = false
		if t.refCount() > 0 {
			t.settle()
		}
	}
	clear(d.textures.touched)
	d.textures.touched = d.textures.touched[:0]
}

func (t *Texture) settle() {
	d, before, soleBefore := t.director, t.state, t.soleFrame
	t.lastUsed = t.LastUsed() // frames that were skipped would have bound it too
	switch {
	case t.shownBy > 0:
		t.state, t.everDrawn = StateDrawn, true
		if t.source.HasTwin && before != StateDrawn {
			d.boundTwin = t // a skipped frame has no order, so the latest to appear stands for the last
		}
	case t.busyFrames > 0 || t.sprites > 0 || t.pinned():
		t.state = StateHeld
	default:
		t.state = StateIdle
	}
	if t.state == StateIdle && before != StateIdle {
		d.textures.idle = append(d.textures.idle, t)
	} else if t.state != StateIdle && before == StateIdle {
		d.textures.idle = without(d.textures.idle, t)
	}

	if t.busyFrames != 1 || t.wholeSprites > 0 {
		t.soleFrame = nil
	} else if t.soleFrame == nil || !t.soleFrame.busy() {
		t.soleFrame = t.frames[slices.IndexFunc(t.frames, (*spriteFrame).busy)]
	}
	if hook := d.config.Hooks.Change; hook != nil && (t.state != before || t.soleFrame != soleBefore) {
		hook(t)
	}
}

// without removes an item, looking from the end, where the short-lived are.
func without[T comparable](list []T, item T) []T {
	for i, candidate := range slices.Backward(list) {
		if candidate == item {
			return slices.Delete(list, i, i+1)
		}
	}
	return list
}

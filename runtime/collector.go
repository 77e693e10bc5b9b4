package runtime

import (
	"cmp"
	"slices"

	"github.com/atlas/atlas/internal/limit"
)

// Collector is the settings of the texture collector. At the end of a frame it
// evicts idle textures, each with every plist that is loaded on it.
type Collector struct {
	Idle     int64 // how many frames a texture may go unused
	Interval int64 // frames between looks for such textures; 0 is 1
	Budget   int64 // the ceiling in bytes until SetBudget; 0 is none
	// KeepUndrawn spares a texture that was never drawn from being evicted as idle.
	KeepUndrawn bool
	// NoReload makes the lookup of an evicted frame a miss.
	NoReload bool
	// Protect lists the plists and textures that are never evicted, as the game spells their paths.
	Protect []string
}

// Purge is what a game without a collector removes as each scene enters. Zero is nothing.
type Purge uint8

// The purges.
const (
	PurgeTextures          Purge = iota + 1 // removeUnusedTextures
	PurgeFramesAndTextures                  // removeUnusedSpriteFrames first, as Director::purgeCachedData does
)

// Reason says why a texture was evicted.
type Reason string

// The reasons. The first that fits is given.
const (
	ReasonUnload Reason = "unload" // the preload that brought it in was undone
	ReasonIdle   Reason = "idle"   // it went unused for too long
	ReasonBudget Reason = "budget" // memory was over budget, and it was the least recently used
)

// pins are the game's wishes for a plist or a texture file.
type pins struct {
	preloaded, protected     bool
	preloadLine, protectLine int
	brought                  *Texture // what the preload loaded, if it was not there before
}

func (p *pins) hold() bool { return p.preloaded || p.protected }

func (t *Texture) pinned() bool {
	return t.file != nil && t.file.hold() || slices.ContainsFunc(t.plists, func(p *plist) bool { return p.hold() })
}

// repin returns an asset's pins, for the caller to change.
func (d *Director) repin(asset Asset) *pins {
	for _, t := range d.textures.live {
		t.touch()
	}
	if asset.Plist != "" {
		return &d.plist(asset.Plist).pins
	}
	return &d.textureFile(asset.Texture).pins
}

// EverLoaded reports whether an asset has been loaded, under any spelling of its path.
func (d *Director) EverLoaded(asset Asset) bool {
	if asset.Plist != "" {
		return d.plist(asset.Plist).texture != nil
	}
	return d.textureFile(asset.Texture).everLoaded
}

// Preload loads an asset and holds it until Unload. Preloads are not counted.
func (d *Director) Preload(asset Asset) error {
	before := len(d.textures.live)
	if err := d.Load(asset); err != nil {
		return err
	}
	p := d.repin(asset)
	if !p.preloaded {
		p.preloaded, p.preloadLine = true, d.line
	}
	if len(d.textures.live) > before {
		p.brought = d.textures.live[before]
	}
	return nil
}

// Unload lets go of a preloaded asset.
func (d *Director) Unload(asset Asset) {
	p := d.repin(asset)
	if p.brought != nil {
		p.brought.unloadedAt, d.lastUnload = d.frame, d.frame
	}
	p.preloaded, p.brought = false, nil
}

// Protect keeps the collector from an asset, loaded yet or not, until Unprotect.
func (d *Director) Protect(asset Asset) {
	if p := d.repin(asset); !p.protected {
		p.protected, p.protectLine = true, d.line
	}
}

// Unprotect undoes Protect.
func (d *Director) Unprotect(asset Asset) { d.repin(asset).protected = false }

// SetBudget sets the collector's memory ceiling; 0 is none.
func (d *Director) SetBudget(bytes int64) { d.budget = bytes }

// Budget returns the collector's memory ceiling.
func (d *Director) Budget() int64 { return d.budget }

func (d *Director) overBudget() bool { return d.budget > 0 && d.textures.bytes > d.budget }

// Expiry returns the frame in which the collector evicts the texture if it is
// idle from now on. There is none without a collector, or if that spares it.
func (t *Texture) Expiry() (frame int64, ok bool) {
	c := t.director.config.Collector
	if c == nil || c.KeepUndrawn && !t.everDrawn {
		return never, false
	}
	interval := min(max(1, c.Interval), 2*limit.FrameNumber)
	frame = max(t.LastUsed()+min(c.Idle, 2*limit.FrameNumber), t.director.frame)
	return frame + (interval-frame%interval)%interval, true
}

func (d *Director) collect() {
	c := d.config.Collector
	if c == nil {
		return
	}
	if d.lastUnload == d.frame {
		d.evictWhere(ReasonUnload, func(t *Texture) bool { return t.unloadedAt == d.frame })
	}
	if d.frame%max(1, c.Interval) == 0 {
		d.evictWhere(ReasonIdle, func(t *Texture) bool { frame, _ := t.Expiry(); return frame == d.frame })
	}
	if d.overBudget() {
		d.evictWhere(ReasonBudget, func(t *Texture) bool { return d.overBudget() && t.lastUsed < d.frame })
	}
	if d.overBudget() && d.config.Hooks.OverBudget != nil {
		d.config.Hooks.OverBudget()
	}
}

// evictWhere evicts idle textures, least recently used first, while they are due.
func (d *Director) evictWhere(reason Reason, due func(*Texture) bool) {
	var candidates []*Texture
	for _, t := range d.textures.idle {
		if due(t) {
			candidates = append(candidates, t)
		}
	}
	slices.SortStableFunc(candidates, func(a, b *Texture) int {
		if a.lastUsed != b.lastUsed {
			return cmp.Compare(a.lastUsed, b.lastUsed)
		}
		return cmp.Compare(a.Path(), b.Path())
	})
	for _, t := range candidates {
		if due(t) {
			d.evict(t, reason)
		}
	}
}

// nextCollection returns the first frame from now on in which the collector
// evicts something, if nothing else happens.
func (d *Director) nextCollection() int64 {
	if d.config.Collector == nil || len(d.textures.idle) == 0 {
		return never
	}
	if d.overBudget() {
		return d.frame
	}
	first := int64(never)
	for _, t := range d.textures.idle {
		frame, _ := t.Expiry()
		first = min(first, frame)
	}
	return first
}

func (d *Director) evict(t *Texture, reason Reason) {
	if hook := d.config.Hooks.Evict; hook != nil {
		hook(t, reason)
	}
	t.file.evicted = t.cached || t.file.cached == nil // unless another copy takes its place
	for _, p := range t.plists {
		p.complete = p.complete && p.texture != t
	}
	removal := &Removal{Call: ByCollector, Frame: d.frame}
	for _, f := range t.frames {
		if f.cached {
			d.uncacheFrame(f.entry, removal)
			f.entry.evictedFrom, f.plist.remembered = f.plist, true
		}
	}
	d.uncacheTexture(t, *removal)
}

// purge counts what it frees as evicted, so that its reloads can be compared with the collector's.
func (d *Director) purge() {
	if d.config.Purge == PurgeFramesAndTextures {
		d.RemoveUnusedFrames()
	}
	for _, t := range d.textures.live {
		if t.cached && t.refCount() == 1 {
			t.file.evicted = true
		}
	}
	d.RemoveUnusedTextures()
}

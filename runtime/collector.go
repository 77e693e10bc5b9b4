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
}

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
func (e *Engine) repin(asset Asset) *pins {
	for _, t := range e.textures.live {
		t.touch()
	}
	if asset.Plist != "" {
		return &e.plist(asset.Plist).pins
	}
	return &e.textureFile(asset.Texture).pins
}

// EverLoaded reports whether an asset has been loaded, under any spelling of its path.
func (e *Engine) EverLoaded(asset Asset) bool {
	if asset.Plist != "" {
		return e.plist(asset.Plist).texture != nil
	}
	return e.textureFile(asset.Texture).everLoaded
}

// Preload loads an asset and holds it until Unload. Preloads are not counted.
func (e *Engine) Preload(asset Asset) error {
	before := len(e.textures.live)
	if err := e.Load(asset); err != nil {
		return err
	}
	p := e.repin(asset)
	if !p.preloaded {
		p.preloaded, p.preloadLine = true, e.line
	}
	if len(e.textures.live) > before {
		p.brought = e.textures.live[before]
	}
	return nil
}

// Unload lets go of a preloaded asset.
func (e *Engine) Unload(asset Asset) {
	p := e.repin(asset)
	if p.brought != nil {
		p.brought.unloadedAt, e.lastUnload = e.frame, e.frame
	}
	p.preloaded, p.brought = false, nil
}

// Protect keeps the collector from an asset, loaded yet or not, until Unprotect.
func (e *Engine) Protect(asset Asset) {
	if p := e.repin(asset); !p.protected {
		p.protected, p.protectLine = true, e.line
	}
}

// Unprotect undoes Protect.
func (e *Engine) Unprotect(asset Asset) { e.repin(asset).protected = false }

// SetBudget sets the collector's memory ceiling; 0 is none.
func (e *Engine) SetBudget(bytes int64) { e.budget = bytes }

// Budget returns the collector's memory ceiling.
func (e *Engine) Budget() int64 { return e.budget }

func (e *Engine) overBudget() bool { return e.budget > 0 && e.textures.bytes > e.budget }

// Expiry returns the frame in which the collector evicts the texture if it is
// idle from now on. There is none without a collector, or if that spares it.
func (t *Texture) Expiry() (frame int64, ok bool) {
	c := t.engine.config.Collector
	if c == nil || c.KeepUndrawn && !t.everDrawn {
		return never, false
	}
	interval := min(max(1, c.Interval), 2*limit.FrameNumber)
	frame = max(t.LastUsed()+min(c.Idle, 2*limit.FrameNumber), t.engine.frame)
	return frame + (interval-frame%interval)%interval, true
}

func (e *Engine) collect() {
	c := e.config.Collector
	if c == nil {
		return
	}
	if e.lastUnload == e.frame {
		e.evictWhere(ReasonUnload, func(t *Texture) bool { return t.unloadedAt == e.frame })
	}
	if e.frame%max(1, c.Interval) == 0 {
		e.evictWhere(ReasonIdle, func(t *Texture) bool { frame, _ := t.Expiry(); return frame == e.frame })
	}
	if e.overBudget() {
		e.evictWhere(ReasonBudget, func(t *Texture) bool { return e.overBudget() && t.lastUsed < e.frame })
	}
	if e.overBudget() && e.config.Hooks.OverBudget != nil {
		e.config.Hooks.OverBudget()
	}
}

// evictWhere evicts idle textures, least recently used first, while they are due.
func (e *Engine) evictWhere(reason Reason, due func(*Texture) bool) {
	var candidates []*Texture
	for _, t := range e.textures.idle {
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
			e.evict(t, reason)
		}
	}
}

// nextCollection returns the first frame from now on in which the collector
// evicts something, if nothing else happens.
func (e *Engine) nextCollection() int64 {
	if e.config.Collector == nil || len(e.textures.idle) == 0 {
		return never
	}
	if e.overBudget() {
		return e.frame
	}
	first := int64(never)
	for _, t := range e.textures.idle {
		frame, _ := t.Expiry()
		first = min(first, frame)
	}
	return first
}

func (e *Engine) evict(t *Texture, reason Reason) {
	if hook := e.config.Hooks.Evict; hook != nil {
		hook(t, reason)
	}
	t.file.evicted = t.cached || t.file.cached == nil // unless another copy takes its place
	for _, p := range t.plists {
		p.complete = p.complete && p.texture != t
	}
	removal := &Removal{Call: ByCollector, Frame: e.frame}
	for _, f := range t.frames {
		if f.cached {
			e.uncacheFrame(f.entry, removal)
			f.entry.evictedFrom, f.plist.remembered = f.plist, true
		}
	}
	e.uncacheTexture(t, *removal)
}

// purge is Director::purgeCachedData. What it frees counts as evicted, so that
// its reloads can be compared with the collector's.
func (e *Engine) purge() {
	e.RemoveUnusedFrames()
	for _, t := range e.textures.live {
		if t.cached && t.refCount() == 1 {
			t.file.evicted = true
		}
	}
	e.RemoveUnusedTextures()
}

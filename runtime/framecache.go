package runtime

import (
	"slices"
)

// frameCache is SpriteFrameCache, from CCSpriteFrameCache.cpp.
type frameCache struct {
	entries            map[string]*entry
	byPath, byLocation map[string]*plist
	cached             int
}

func newFrameCache() frameCache {
	return frameCache{entries: map[string]*entry{}, byPath: map[string]*plist{}, byLocation: map[string]*plist{}}
}

// entry is all that is known of one name. Names are global.
type entry struct {
	frame       *spriteFrame // cached under this name
	aliasOf     *entry
	removal     *Removal // of the last frame that was
	evictedFrom *plist
	lastFile    *textureFile // of the last frame that was cached
}

// plist is what the director knows of one plist, loaded or not.
type plist struct {
	path     string // as the game first spelled it
	location string
	sheet    *sheet
	entries  []*entry // one for each of the sheet's frames
	file     *textureFile
	texture  *Texture // of the last load
	line     int      // of the last load

	complete   bool // loading it again does nothing
	indexed    bool // the cache has an index of the frames that it added
	remembered bool // some entry may be evictedFrom it
	pins
}

func (d *Director) plist(path string) *plist {
	p := d.frames.byPath[path]
	if p == nil {
		location := d.config.Assets.locate(path)
		if p = d.frames.byLocation[location]; p == nil {
			p = &plist{path: path, location: location}
			d.frames.byLocation[location] = p
		}
		d.frames.byPath[path] = p
	}
	return p
}

func (c *frameCache) entry(name string) *entry {
	found := c.entries[name]
	if found == nil {
		found = &entry{}
		c.entries[name] = found
	}
	return found
}

func (d *Director) read(p *plist) (err error) {
	if p.sheet != nil {
		return nil
	}
	if p.sheet, err = d.config.Assets.sheet(p.location); err != nil {
		return loadFailure(p.path, err)
	}
	p.entries = make([]*entry, len(p.sheet.Frames))
	for i := range p.sheet.Frames {
		p.entries[i] = d.frames.entry(p.sheet.Frames[i].Name)
	}
	p.file = d.textureFileAt(p.sheet.texturePath(p.path), p.sheet.atlas.TexturePath)
	return nil
}

// LoadPlist adds a plist's frames to the cache, but for names that it has already.
func (d *Director) LoadPlist(path string) error { return d.Load(Asset{Plist: path}) }

func (d *Director) loadPlist(p *plist, asset Asset) error {
	if p.complete && asset.Texture == "" {
		p.texture.lastUsed = d.frame
		return nil
	}
	if err := d.read(p); err != nil {
		return err
	}
	if asset.Texture != "" {
		p.file = d.textureFile(asset.Texture)
	}
	p.file.observe(asset)
	t, err := d.addImage(p.file, p.sheet.Metadata.PixelFormat)
	if err != nil {
		return err
	}
	if !slices.Contains(t.plists, p) {
		t.plists = append(t.plists, p)
		t.touch()
	}
	p.texture, p.line, p.complete = t, d.line, true
	d.addFrames(p, t)
	return nil
}

func (d *Director) addFrames(p *plist, t *Texture) {
	missing := 0
	for _, name := range p.entries {
		if name.frame == nil {
			missing++
		}
	}
	added := make([]spriteFrame, 0, missing)
	t.frames = slices.Grow(slices.DeleteFunc(t.frames, (*spriteFrame).dead), missing)
	for i, name := range p.entries {
		if name.frame != nil {
			continue // the first plist wins, and the loser's aliases are skipped too
		}
		added = append(added, spriteFrame{def: &p.sheet.Frames[i], texture: t, plist: p, entry: name, cached: true})
		f := &added[len(added)-1]
		for _, alias := range f.def.Aliases {
			d.frames.entry(alias).aliasOf = name
		}
		*name = entry{frame: f, aliasOf: name.aliasOf, lastFile: t.file}
		t.frames = append(t.frames, f)
		t.liveFrames++
		d.frames.cached++
		p.indexed = true
		f.retain()
		d.autorelease(f)
	}
}

// uncacheFrame is PlistFramesCache::eraseFrame. It also makes the collector
// forget the name, so that what the game removed stays removed.
func (d *Director) uncacheFrame(name *entry, removal *Removal) {
	f := name.frame
	if f == nil && name.evictedFrom == nil {
		return
	}
	name.frame, name.removal, name.evictedFrom = nil, removal, nil
	if f == nil {
		return
	}
	f.cached, f.plist.complete = false, false
	if d.frames.cached--; d.frames.cached == 0 {
		f.plist.indexed = false
	}
	f.destroyIfDead()
}

// uncacheWhere removes the cached frames that match, and the evicted names of
// the plists that do.
func (d *Director) uncacheWhere(call string, cached func(*spriteFrame) bool, evicted func(*plist) bool) {
	removal := d.removalBy(call)
	for _, t := range d.textures.loaded() {
		for _, f := range t.frames {
			if f.cached && cached(f) {
				d.uncacheFrame(f.entry, removal)
			}
		}
	}
	if evicted == nil {
		return
	}
	for _, p := range d.frames.byLocation {
		if !p.remembered || !evicted(p) {
			continue
		}
		p.remembered = false
		for _, name := range p.entries {
			if name.evictedFrom == p {
				d.uncacheFrame(name, removal)
			}
		}
	}
}

func every[T any](T) bool { return true }

// RemovePlist drops every name that a plist lists, even one that another added.
func (d *Director) RemovePlist(path string) error {
	p := d.plist(path)
	if err := d.read(p); err != nil {
		return err
	}
	removal := d.removalBy("removeSpriteFramesFromFile")
	for _, name := range p.entries {
		d.uncacheFrame(name, removal)
	}
	// A plist that never added a frame has no index to erase, and so stays complete.
	if p.indexed {
		p.indexed, p.complete = false, false
	}
	for _, t := range d.textures.live {
		if slices.Contains(t.plists, p) {
			t.plists = without(t.plists, p)
			t.touch()
		}
	}
	return nil
}

// RemoveFrame drops one frame. Given an alias, it drops nothing.
func (d *Director) RemoveFrame(name string) {
	if found := d.frames.entries[name]; found != nil {
		d.uncacheFrame(found, d.removalBy("removeSpriteFrameByName"))
	}
}

// RemoveUnusedFrames drops each frame that only the cache holds. Those loaded
// since the last drain are spared, because their pool holds them too. The
// call names no frame, so the collector still remembers those that it evicted.
func (d *Director) RemoveUnusedFrames() {
	d.uncacheWhere("removeUnusedSpriteFrames", func(f *spriteFrame) bool { return !f.busy() }, nil)
}

// RemoveTextureFrames drops the frames on a cached texture.
func (d *Director) RemoveTextureFrames(path string) {
	file := d.textureFile(path)
	d.uncacheWhere("removeSpriteFramesFromTexture",
		func(f *spriteFrame) bool { return f.texture == file.cached },
		func(p *plist) bool { return p.file == file })
}

// RemoveAllFrames drops every frame and alias.
func (d *Director) RemoveAllFrames() {
	d.uncacheWhere("removeSpriteFrames", every, every)
	for _, name := range d.frames.entries {
		if name.frame == nil && name.aliasOf != nil {
			name.removal = name.aliasOf.removal
		}
		name.aliasOf = nil
	}
	for _, p := range d.frames.byLocation {
		p.complete, p.indexed = false, false
	}
}

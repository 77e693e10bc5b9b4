package runtime

import (
	"cmp"
	"errors"
	"io/fs"
	"slices"

	"github.com/atlas/atlas/diag"
	"github.com/atlas/atlas/internal/files"
	"github.com/atlas/atlas/texture"
)

// Asset names a plist or a texture file, as the game spells its path.
type Asset struct {
	Plist string `json:"plist,omitempty"`
	// Texture beside Plist replaces the texture that the plist names.
	Texture string `json:"texture,omitempty"`
	// PixelFormat is the default format at the time of a load, if the game
	// changed it. Later loads of the same texture keep it.
	PixelFormat texture.PixelFormat `json:"pixelFormat,omitzero"`
	// Width and Height stand in for a texture file that is not there, such as a download.
	Width  int `json:"width,omitempty"`
	Height int `json:"height,omitempty"`
}

// AssetAt names a plist or a texture by its path's extension.
func AssetAt(path string) Asset {
	if files.HasExt(path, ".plist") {
		return Asset{Plist: path}
	}
	return Asset{Texture: path}
}

// LoadError is the cause of the diagnostic for a plist or a texture that could not be read.
type LoadError struct {
	Path string // as the game spells it
	Err  error  // names the file as this machine does
}

func (e *LoadError) Error() string { return e.Err.Error() }

func (e *LoadError) Unwrap() error { return e.Err }

func loadFailure(path string, err error) error { return diag.From(err).Because(&LoadError{path, err}) }

// Removal says what took a frame or a texture from its cache. It is zero if nothing did.
type Removal struct {
	Call  string // the engine's function, or ByCollector
	Frame int64
	Line  int
}

// ByCollector is the Call of a Removal by the collector.
const ByCollector = "the collector"

func (d *Director) removalBy(call string) *Removal {
	return &Removal{Call: call, Frame: d.frame, Line: d.line}
}

// textureFile is what the director knows of one file, loaded or not.
type textureFile struct {
	path       string // as the game first spelled it
	location   string // on this machine
	observed   Asset  // what the game has said of it
	cached     *Texture
	evicted    bool // the next load is a reload
	everLoaded bool
	absent     bool // its observed size stands in for it
	pins
}

type textureCache struct {
	byPath, byLocation map[string]*textureFile

	live    []*Texture // those from files, cached or not, oldest first
	idle    []*Texture
	touched []*Texture
	bytes   int64
}

func newTextureCache() textureCache {
	return textureCache{byPath: map[string]*textureFile{}, byLocation: map[string]*textureFile{}}
}

func (d *Director) textureFile(path string) *textureFile {
	file := d.textures.byPath[path]
	if file == nil {
		file = d.textureFileAt(path, d.config.Assets.locate(path))
		d.textures.byPath[path] = file
	}
	return file
}

// textureFileAt makes all spellings of a path one file, as the engine does by
// keying its cache with the resolved path.
func (d *Director) textureFileAt(path, location string) *textureFile {
	file := d.textures.byLocation[location]
	if file == nil {
		file = &textureFile{path: path, location: location}
		d.textures.byLocation[location] = file
	}
	return file
}

func (f *textureFile) observe(asset Asset) {
	f.observed.PixelFormat = cmp.Or(asset.PixelFormat, f.observed.PixelFormat)
	if asset.Width != 0 || asset.Height != 0 {
		f.observed.Width, f.observed.Height = asset.Width, asset.Height
	}
}

// Bytes returns the memory of all live textures, cached or not.
func (d *Director) Bytes() int64 { return d.textures.bytes }

// Textures returns the live textures: those from files, oldest first, and then the nodes' own.
func (d *Director) Textures() []*Texture {
	textures := d.textures.loaded()
	for _, n := range d.nodes {
		if n.texture != nil && n.texture.file == nil {
			textures = append(textures, n.texture)
		}
	}
	return textures
}

// loaded is a copy of live, for a loop that may free some.
func (c *textureCache) loaded() []*Texture { return slices.Clone(c.live) }

// Load is addSpriteFramesWithFile for a plist, and addImage for a texture.
func (d *Director) Load(asset Asset) error {
	if asset.Plist != "" {
		return d.loadPlist(d.plist(asset.Plist), asset)
	}
	file := d.textureFile(asset.Texture)
	file.observe(asset)
	_, err := d.addImage(file, "")
	return err
}

// addImage returns a file's cached texture, loading it if there is none.
// requested is the metadata.pixelFormat of the plist that asks.
func (d *Director) addImage(file *textureFile, requested string) (*Texture, error) {
	if t := file.cached; t != nil {
		t.lastUsed = d.frame
		return t, nil
	}
	source, upload, err := d.config.Assets.texture(file.location, file.observed.PixelFormat, requested)
	if seen := file.observed; errors.Is(err, fs.ErrNotExist) && seen.Width != 0 {
		source, upload, err = blankTexture(seen.Width, seen.Height, seen.PixelFormat)
		file.absent = true
	}
	if err != nil {
		return nil, loadFailure(file.path, err)
	}
	source.Name = file.path
	return d.newTexture(file, source, upload), nil
}

// newTexture makes a texture, which the cache holds if it has a file.
func (d *Director) newTexture(file *textureFile, source TextureSource, upload texture.Upload) *Texture {
	t := &Texture{director: d, file: file, source: source, upload: upload, lastUsed: d.frame, unloadedAt: -1}
	d.textures.bytes += upload.Bytes
	t.touch()
	reload := false
	if file != nil {
		reload, d.textures.live = file.evicted, append(d.textures.live, t)
		t.cached, file.cached, file.evicted, file.everLoaded = true, t, false, true
	}
	if hook := d.config.Hooks.Load; hook != nil {
		hook(t, reload)
	}
	return t
}

func (d *Director) free(t *Texture) {
	if t.file != nil {
		d.textures.live = without(d.textures.live, t)
	}
	if t.state == StateIdle {
		d.textures.idle = without(d.textures.idle, t)
	}
	d.textures.bytes -= t.Bytes()
	d.unbind(t)
	if d.boundTwin == t {
		d.boundTwin = nil
	}
	if hook := d.config.Hooks.Free; hook != nil {
		hook(t)
	}
	t.frames = nil
}

func (d *Director) uncacheTexture(t *Texture, removal Removal) {
	if t == nil || !t.cached {
		return
	}
	t.cached, t.file.cached, t.removal = false, nil, removal
	if t.refCount() == 0 {
		d.free(t)
	}
}

// RemoveTexture gives up the cache's reference to a texture. If something else
// holds it, it stays in memory, and loading its file makes a second copy.
func (d *Director) RemoveTexture(path string) {
	d.uncacheTexture(d.textureFile(path).cached, *d.removalBy("removeTextureForKey"))
}

// RemoveUnusedTextures frees the textures that only the cache holds.
func (d *Director) RemoveUnusedTextures() {
	for _, t := range d.textures.loaded() {
		if t.refCount() == 1 {
			d.uncacheTexture(t, *d.removalBy("removeUnusedTextures"))
		}
	}
}

// RemoveAllTextures is RemoveTexture for every cached texture.
func (d *Director) RemoveAllTextures() {
	for _, t := range d.textures.loaded() {
		d.uncacheTexture(t, *d.removalBy("removeAllTextures"))
	}
}

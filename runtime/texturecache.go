package runtime

import (
	"cmp"
	"errors"
	"io/fs"
	"slices"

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

// LoadError is a plist or a texture that could not be read.
type LoadError struct {
	Path string // as the game spells it
	Err  error  // names the file as this machine does
}

func (e *LoadError) Error() string { return e.Err.Error() }

func (e *LoadError) Unwrap() error { return e.Err }

// Removal says what took a frame or a texture from its cache. It is zero if nothing did.
type Removal struct {
	Call  string // the engine's function, or ByCollector
	Frame int64
	Line  int
}

// ByCollector is the Call of a Removal by the collector.
const ByCollector = "the collector"

func (e *Engine) removalBy(call string) *Removal {
	return &Removal{Call: call, Frame: e.frame, Line: e.line}
}

// textureFile is what the engine knows of one file, loaded or not.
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

func (e *Engine) textureFile(path string) *textureFile {
	file := e.textures.byPath[path]
	if file == nil {
		file = e.textureFileAt(path, e.config.Assets.locate(path))
		e.textures.byPath[path] = file
	}
	return file
}

// textureFileAt makes all spellings of a path one file, as the engine does by
// keying its cache with the resolved path.
func (e *Engine) textureFileAt(path, location string) *textureFile {
	file := e.textures.byLocation[location]
	if file == nil {
		file = &textureFile{path: path, location: location}
		e.textures.byLocation[location] = file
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
func (e *Engine) Bytes() int64 { return e.textures.bytes }

// Textures returns the live textures: those from files, oldest first, and then the nodes' own.
func (e *Engine) Textures() []*Texture {
	textures := e.textures.loaded()
	for _, n := range e.nodes {
		if n.texture != nil && n.texture.file == nil {
			textures = append(textures, n.texture)
		}
	}
	return textures
}

// loaded is a copy of live, for a loop that may free some.
func (c *textureCache) loaded() []*Texture { return slices.Clone(c.live) }

// Load is addSpriteFramesWithFile for a plist, and addImage for a texture.
func (e *Engine) Load(asset Asset) error {
	if asset.Plist != "" {
		return e.loadPlist(e.plist(asset.Plist), asset)
	}
	file := e.textureFile(asset.Texture)
	file.observe(asset)
	_, err := e.addImage(file, "")
	return err
}

// addImage returns a file's cached texture, loading it if there is none.
// requested is the metadata.pixelFormat of the plist that asks.
func (e *Engine) addImage(file *textureFile, requested string) (*Texture, error) {
	if t := file.cached; t != nil {
		t.lastUsed = e.frame
		return t, nil
	}
	source, upload, err := e.config.Assets.texture(file.location, file.observed.PixelFormat, requested)
	if seen := file.observed; errors.Is(err, fs.ErrNotExist) && seen.Width != 0 {
		source, upload, err = blankTexture(seen.Width, seen.Height, seen.PixelFormat)
		file.absent = true
	}
	if err != nil {
		return nil, &LoadError{file.path, err}
	}
	source.Name = file.path
	return e.newTexture(file, source, upload), nil
}

// newTexture makes a texture, which the cache holds if it has a file.
func (e *Engine) newTexture(file *textureFile, source TextureSource, upload texture.Upload) *Texture {
	t := &Texture{engine: e, file: file, source: source, upload: upload, lastUsed: e.frame, unloadedAt: -1}
	e.textures.bytes += upload.Bytes
	t.touch()
	reload := false
	if file != nil {
		reload, e.textures.live = file.evicted, append(e.textures.live, t)
		t.cached, file.cached, file.evicted, file.everLoaded = true, t, false, true
	}
	if hook := e.config.Hooks.Load; hook != nil {
		hook(t, reload)
	}
	return t
}

func (e *Engine) free(t *Texture) {
	if t.file != nil {
		e.textures.live = without(e.textures.live, t)
	}
	if t.state == StateIdle {
		e.textures.idle = without(e.textures.idle, t)
	}
	e.textures.bytes -= t.Bytes()
	e.unbind(t)
	if hook := e.config.Hooks.Free; hook != nil {
		hook(t)
	}
	t.frames = nil
}

func (e *Engine) uncacheTexture(t *Texture, removal Removal) {
	if t == nil || !t.cached {
		return
	}
	t.cached, t.file.cached, t.removal = false, nil, removal
	if t.refCount() == 0 {
		e.free(t)
	}
}

// RemoveTexture gives up the cache's reference to a texture. If something else
// holds it, it stays in memory, and loading its file makes a second copy.
func (e *Engine) RemoveTexture(path string) {
	e.uncacheTexture(e.textureFile(path).cached, *e.removalBy("removeTextureForKey"))
}

// RemoveUnusedTextures frees the textures that only the cache holds.
func (e *Engine) RemoveUnusedTextures() {
	for _, t := range e.textures.loaded() {
		if t.refCount() == 1 {
			e.uncacheTexture(t, *e.removalBy("removeUnusedTextures"))
		}
	}
}

// RemoveAllTextures is RemoveTexture for every cached texture.
func (e *Engine) RemoveAllTextures() {
	for _, t := range e.textures.loaded() {
		e.uncacheTexture(t, *e.removalBy("removeAllTextures"))
	}
}

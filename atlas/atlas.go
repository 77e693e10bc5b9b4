// Package atlas joins a sprite sheet to its texture: it finds the texture as
// the engine does, cuts sprites out of it, and compares atlases.
package atlas

import (
	"sync"

	"github.com/atlas/atlas/plistfmt"
	"github.com/atlas/atlas/texture"
)

// Atlas is a plist with the header of its texture.
type Atlas struct {
	Path  string
	Sheet *plistfmt.Sheet

	// TexturePath is the texture's file as the disk spells it, or where the
	// engine looks for it if it is missing.
	TexturePath string
	// Misspelt means that the plist spells the texture's name otherwise, in case,
	// slashes or Unicode form, so that only some file systems find it.
	Misspelt bool
	// Texture is valid if TextureErr is nil.
	Texture texture.Info
	// TextureErr is a [*MissingTextureError] or a [*texture.Error].
	TextureErr error

	key texture.Key
}

// Loader opens atlases. The zero value is ready. It may be used concurrently,
// and must not be copied after that.
type Loader struct {
	// SearchPaths are the folders to try, in order, for a texture that is not beside its plist.
	SearchPaths []string
	// Key opens encrypted CCZ textures.
	Key texture.Key

	listings sync.Map // from a folder to its func() listing
}

// Open reads the plist at path, and the header of its texture. It fails only
// if the plist does: see [Atlas.TextureErr].
func (l *Loader) Open(path string) (*Atlas, error) {
	sheet, err := plistfmt.ReadFile(path)
	if err != nil {
		return nil, err
	}
	return l.Attach(path, sheet), nil
}

// Attach is Open for a sheet that has already been read from path.
func (l *Loader) Attach(path string, sheet *plistfmt.Sheet) *Atlas {
	a := &Atlas{Path: path, Sheet: sheet, key: l.Key}
	if a.TexturePath, a.Misspelt, a.TextureErr = l.find(path, sheet); a.TextureErr == nil {
		a.Texture, a.TextureErr = texture.Probe(a.TexturePath, l.Key)
	}
	return a
}

// Decode reads the texture's pixels. They are not kept.
func (a *Atlas) Decode() (*texture.Image, error) {
	if a.TextureErr != nil {
		return nil, a.TextureErr
	}
	return texture.Decode(a.TexturePath, a.key)
}

// Upload says what loading this atlas puts on the GPU.
func (a *Atlas) Upload(engine texture.Engine) texture.Upload {
	return engine.Upload(a.Texture, a.Sheet.Metadata.PixelFormat)
}

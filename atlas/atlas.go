// Package atlas joins a sprite sheet to its texture, cuts sprites out of it, and compares them.
package atlas

import (
	"path/filepath"

	"github.com/atlas/atlas/diag"
	"github.com/atlas/atlas/internal/files"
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
	// TextureErr matches [io/fs.ErrNotExist] if the texture is missing.
	TextureErr error

	key texture.Key
}

// Loader opens lone atlases. The zero value is ready. Package game opens those of a
// game, whose textures may lie on search paths.
type Loader struct {
	// Key opens encrypted CCZ textures.
	Key texture.Key
}

// Open reads the plist at path, and the header of the texture that it names. It
// fails only if the plist does: see [Atlas.TextureErr].
func (l Loader) Open(path string) (*Atlas, error) {
	sheet, err := plistfmt.ReadFile(path)
	if err != nil {
		return nil, err
	}
	return l.Attach(path, sheet, files.Slash(filepath.Join(filepath.Dir(path), TextureName(path, sheet)))), nil
}

// Attach joins a sheet that was read from path to a texture, whose header it reads.
func (l Loader) Attach(path string, sheet *plistfmt.Sheet, texturePath string) *Atlas {
	a := &Atlas{Path: path, Sheet: sheet, TexturePath: texturePath, key: l.Key}
	a.Texture, a.TextureErr = texture.Probe(texturePath, l.Key)
	return a
}

// TextureName is the name under which the engine looks for a sheet's texture,
// relative to the plist's folder. It tries no other extension.
func TextureName(plistPath string, sheet *plistfmt.Sheet) string {
	if name := sheet.Metadata.TextureFileName; name != "" {
		return name
	}
	return files.TrimExt(filepath.Base(plistPath)) + ".png"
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

// Misspelling is the warning for an atlas that is Misspelt.
func (a *Atlas) Misspelling() diag.Diagnostic {
	return diag.Warningf(a.Path, 0, "asks for %q, but the file is %s, which Android, iOS and Linux will not find",
		TextureName(a.Path, a.Sheet), a.TexturePath).WithFix("rename one of them")
}

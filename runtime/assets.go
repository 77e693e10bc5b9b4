package runtime

import (
	"cmp"
	"image"
	"strings"
	"sync"

	"github.com/atlas/atlas/atlas"
	"github.com/atlas/atlas/atlas/game"
	"github.com/atlas/atlas/diag"
	"github.com/atlas/atlas/internal/limit"
	"github.com/atlas/atlas/plistfmt"
	"github.com/atlas/atlas/texture"
)

// Assets reads a game's files, each once. The zero value reads from the working
// folder. Many directors may share one, even concurrently.
type Assets struct {
	// Game finds the files, and says what a texture costs. It may be nil.
	Game *game.Game
	// Locate turns a path as the game spells it into one on this machine. A file
	// that is not there is looked for as [game.Game.Locate] does.
	Locate func(path string) string

	plainGame       game.Game
	sheets, headers sync.Map // from a location to a function that reads it once
}

func (a *Assets) game() *game.Game { return cmp.Or(a.Game, &a.plainGame) }

func (a *Assets) locate(path string) string {
	if a.Locate != nil {
		path = a.Locate(path)
	}
	return a.game().Locate(path).Path
}

// Files returns the locations of the plists and textures that have been asked for, in no order.
func (a *Assets) Files() (locations []string) {
	for _, cache := range []*sync.Map{&a.sheets, &a.headers} {
		for location := range cache.Range {
			locations = append(locations, location.(string))
		}
	}
	return locations
}

func readOnce[T any](cache *sync.Map, location string, read func() (T, error)) (T, error) {
	once, ok := cache.Load(location)
	if !ok {
		once, _ = cache.LoadOrStore(location, sync.OnceValues(read))
	}
	return once.(func() (T, error))()
}

// sheet is a plist's contents. Directors share it, so it never changes.
type sheet struct {
	*plistfmt.Sheet
	textureLocation string
}

func (a *Assets) sheet(location string) (*sheet, error) {
	return readOnce(&a.sheets, location, func() (*sheet, error) {
		opened, err := a.game().Open(location)
		if err != nil {
			return nil, err
		}
		for i := range opened.Sheet.Frames {
			// The engine would read past its arrays; we draw the quad.
			f := &opened.Sheet.Frames[i]
			if mesh := f.Polygon; mesh != nil && (!mesh.Valid() || len(mesh.Vertices) > bufferVertices) {
				f.Polygon = nil
			}
		}
		// If the texture is missing, this error says more than a probe's would.
		_, _ = readOnce(&a.headers, opened.TexturePath, func() (texture.Info, error) { return opened.Texture, opened.TextureErr })
		return &sheet{Sheet: opened.Sheet, textureLocation: opened.TexturePath}, nil
	})
}

// texturePath spells the texture's path as the game would: the plist's folder, and the name.
func (s *sheet) texturePath(plistPath string) string {
	cut := strings.LastIndexAny(plistPath, `/\`) + 1
	return plistPath[:cut] + atlas.TextureName(plistPath[cut:], s.Sheet)
}

// meshScale is what a mesh's texture coordinates are divided by. Without a
// metadata.size the engine divides by zero; we take the texture's.
func (s *sheet) meshScale(source TextureSource) plistfmt.Size {
	if size := s.Metadata.Size; size.W != 0 && size.H != 0 {
		return size
	}
	return plistfmt.Size{W: float32(source.Width), H: float32(source.Height)}
}

// texture prices a file from its header. defaultFormat replaces the game's unless it is zero.
func (a *Assets) texture(location string, defaultFormat texture.PixelFormat, requested string) (TextureSource, texture.Upload, error) {
	key := a.game().Key
	info, err := readOnce(&a.headers, location, func() (texture.Info, error) { return texture.Probe(location, key) })
	if err != nil {
		return TextureSource{}, texture.Upload{}, err
	}
	uploads := a.game().Engine
	uploads.DefaultFormat = cmp.Or(defaultFormat, uploads.DefaultFormat)
	upload := uploads.Upload(info, requested)
	return TextureSource{
		File: info, Width: info.Width, Height: info.Height,
		Premultiplied: upload.Premultiplied, ShaderMultiplies: upload.ShaderMultiplies,
		Levels: func() ([]*image.RGBA, error) { return texture.DecodeUpload(location, key, upload) },
	}, upload, nil
}

// blankTexture is a texture of which only the size and the format are known.
func blankTexture(width, height int, format texture.PixelFormat) (TextureSource, texture.Upload, error) {
	if min(width, height) < 1 || max(width, height) > limit.ImageSide {
		return TextureSource{}, texture.Upload{}, diag.Errorf("", 0, "a texture cannot be %dx%d", width, height).
			WithFix("each side is from 1 to %d", limit.ImageSide)
	}
	if format == 0 || format == texture.Auto {
		format = texture.RGBA8888
	}
	levels := func() ([]*image.RGBA, error) {
		return []*image.RGBA{image.NewRGBA(image.Rect(0, 0, width, height))}, nil
	}
	source := TextureSource{Width: width, Height: height, Premultiplied: true, Levels: levels}
	return source, texture.Upload{Format: format, Bytes: format.Bytes(width, height, 1)}, nil
}

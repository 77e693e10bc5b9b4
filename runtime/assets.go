package runtime

import (
	"cmp"
	"image"
	"slices"
	"strings"
	"sync"

	"github.com/atlas/atlas/atlas"
	"github.com/atlas/atlas/atlas/game"
	"github.com/atlas/atlas/diag"
	"github.com/atlas/atlas/internal/limit"
	"github.com/atlas/atlas/internal/plain"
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

	plainGame               game.Game
	sheets, headers, pixels sync.Map // from a location to a function that reads it once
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

// sheet is a plist as the engine reads it. Directors share it, so it never changes.
type sheet struct {
	*plistfmt.Sheet
	atlas  *atlas.Atlas
	losses []diag.Diagnostic
}

// Atlas returns the atlas at path, with its frames as the game's engine reads them. Do not change it.
func (a *Assets) Atlas(path string) (*atlas.Atlas, error) {
	s, err := a.sheet(a.locate(path))
	if err != nil {
		return nil, err
	}
	return s.atlas, nil
}

func (a *Assets) sheet(location string) (*sheet, error) {
	return readOnce(&a.sheets, location, func() (*sheet, error) {
		opened, err := a.game().Open(location)
		if err != nil {
			return nil, err
		}
		// If the texture is missing, this error says more than a probe's would.
		_, _ = readOnce(&a.headers, opened.TexturePath, func() (texture.Info, error) { return opened.Texture, opened.TextureErr })
		return &sheet{opened.Sheet, opened, readAs(a.game().Engine.Version, opened)}, nil
	})
}

// readAs changes an atlas's frames into what a version makes of them, and says what that loses.
func readAs(version texture.Version, a *atlas.Atlas) (losses []diag.Diagnostic) {
	rules, frames := version.Plists(), a.Sheet.Frames
	var meshes, anchors, aliases int
	for i := range frames {
		f, last := &frames[i], &frames[len(frames)-1]
		if f.Polygon != nil && !rules.Polygons {
			f.Polygon, meshes = nil, meshes+1
		}
		// With a broken mesh the engine would read past its arrays; we draw the quad.
		if mesh := f.Polygon; mesh != nil && (!mesh.Valid() || len(mesh.Vertices) > bufferVertices) {
			f.Polygon = nil
		}
		if f.Anchor != nil && !rules.Anchor {
			if *f.Anchor != (plistfmt.Point{X: 0.5, Y: 0.5}) {
				anchors++
			}
			f.Anchor = nil
		}
		// The engine reads frames in the order of a hash table. The file's last stands for its last.
		if rules.MisdirectsAliases && f != last {
			last.Aliases, f.Aliases, aliases = append(last.Aliases, f.Aliases...), nil, aliases+len(f.Aliases)
		}
	}
	lose := func(count int, noun, format string) {
		if count > 0 {
			losses = append(losses, diag.Warningf(a.Path, 0, format, version.Title(), plain.Count(count, noun)).WithFix("atlas validate says what to do"))
		}
	}
	lose(meshes, "frame", "%s reads no polygons, so it draws the whole rectangle of %s")
	lose(anchors, "frame", "%s ignores the anchor of %s")
	lose(aliases, "alias", "%s sends %s to whichever frame it reads last, which here is the file's last")
	return losses
}

// Warnings says what the game's engine ignores or misreads in the plists that have been read.
func (a *Assets) Warnings() (warnings []diag.Diagnostic) {
	for _, location := range slices.Sorted(slices.Values(a.Files())) {
		if read, ok := a.sheets.Load(location); ok {
			if s, err := read.(func() (*sheet, error))(); err == nil {
				warnings = append(warnings, s.losses...)
			}
		}
	}
	return warnings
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
		Premultiplied: upload.Premultiplied, HasTwin: upload.ShaderMultiplies,
		Levels: func() ([]*image.RGBA, error) { return texture.DecodeUpload(location, key, upload) },
	}, upload, nil
}

// decode returns the pixels of a texture's file.
func (a *Assets) decode(location string) (*texture.Image, error) {
	return readOnce(&a.pixels, location, func() (*texture.Image, error) { return texture.Decode(location, a.game().Key) })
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

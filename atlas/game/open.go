package game

import (
	"io/fs"
	"path/filepath"
	"slices"
	"strings"

	"github.com/atlas/atlas/atlas"
	"github.com/atlas/atlas/diag"
	"github.com/atlas/atlas/internal/files"
	"github.com/atlas/atlas/plistfmt"
	"github.com/atlas/atlas/texture"
)

// Open reads the plist at path, and the header of the texture that the engine
// finds for it. It fails only if the plist does: see [atlas.Atlas.TextureErr].
func (g *Game) Open(path string) (*atlas.Atlas, error) {
	sheet, err := plistfmt.ReadFile(path)
	if err != nil {
		return nil, err
	}
	return g.Attach(path, sheet), nil
}

// Attach is Open for a sheet that has already been read from path.
func (g *Game) Attach(path string, sheet *plistfmt.Sheet) *atlas.Atlas {
	found := g.Find(filepath.Dir(path), atlas.TextureName(path, sheet))
	if g.Namesakes {
		if namesakes := g.NamesakesOf(path); len(namesakes) > 0 {
			found = Location{Path: namesakes[0]}
		}
	}
	if found.Missing {
		return &atlas.Atlas{Path: path, Sheet: sheet, TexturePath: found.Path, TextureErr: g.missingTexture(path, sheet, found.Path)}
	}
	opened := atlas.Loader{Key: g.Key}.Attach(path, sheet, found.Path)
	opened.Misspelt = found.Misspelt
	return opened
}

// NamesakesOf finds the images that have a plist's name but for the extension. A PNG comes first.
func (g *Game) NamesakesOf(plist string) (images []string) {
	dir, name := filepath.Dir(plist), files.TrimExt(filepath.Base(plist))
	for _, image := range slices.Concat([]string{name + ".png"}, g.list(dir).images()[stem(name)]) {
		if fold(TrimImageExt(image)) != fold(name) {
			continue
		}
		if found := g.Find(dir, image); !found.Missing && !slices.Contains(images, found.Path) {
			images = append(images, found.Path)
		}
	}
	return images
}

// TrimImageExt drops an image's extension, with that of a CCZ or gzip around it. An alpha twin keeps its name.
func TrimImageExt(file string) string {
	if files.HasExt(file, ".ccz", ".gz") && texture.HasExtension(files.TrimExt(file)) {
		file = files.TrimExt(file)
	}
	if strings.Contains(filepath.Ext(file), "@") {
		return file
	}
	return files.TrimExt(file)
}

func (g *Game) missingTexture(plist string, sheet *plistfmt.Sheet, texture string) diag.Diagnostic {
	missing := diag.Errorf(plist, 0, "its texture %s is missing", texture).Because(fs.ErrNotExist)
	if sheet.Metadata.TextureFileName != "" {
		missing.Line = sheet.Metadata.TextureLine
	}
	images := g.list(filepath.Dir(plist)).images()
	for _, name := range []string{texture, plist} {
		if similar := images[stem(name)]; len(similar) > 0 {
			return missing.WithFix("if %q is meant, set metadata.textureFileName to that", similar[0])
		}
	}
	return missing.WithFix("put it there, or add its folder to the search paths").WithOption("search-path")
}

package game

import (
	"image"
	"io/fs"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/atlas/atlas/atlas"
	"github.com/atlas/atlas/internal/files"
	"github.com/atlas/atlas/texture"
)

// OtherTextures returns the images that the game might load with an atlas in place of its
// texture. They are those of [Index.Textures], and those that code which the index cannot see may pass.
// Such an image has the texture's name or the plist's, and no plist of its own. It lies beside
// them and has room for the frames, or lies anywhere and has the texture's size.
func (x *Index) OtherTextures(a *atlas.Atlas) (others []string) {
	g := x.Game
	add := func(file string) {
		if !files.Same(file, a.TexturePath) && !slices.Contains(others, file) {
			others = append(others, file)
		}
	}
	for _, file := range x.Textures(a.Path) {
		add(file)
	}
	var framed image.Rectangle
	for _, frame := range a.Sheet.Frames {
		framed = framed.Union(atlas.Sampled(frame))
	}
	least := framed.Intersect(image.Rect(0, 0, a.Texture.Width, a.Texture.Height)).Max
	for _, file := range slices.Concat(g.NamesakesOf(a.Path), g.NamesakesOf(TrimImageExt(a.TexturePath)+".plist"), g.onOtherPlatforms(a)) {
		if len(x.Plists(file)) > 0 {
			continue
		}
		if info, err := texture.Probe(file, g.Key); err != nil || info.Width >= least.X && info.Height >= least.Y {
			add(file)
		}
	}
	for _, t := range slices.Concat(x.names.namesakes(a.TexturePath), x.names.namesakes(a.Path)) {
		if len(x.Plists(t.path)) > 0 {
			continue
		}
		if info, err := texture.Probe(t.path, g.Key); err == nil && info.Width == a.Texture.Width && info.Height == a.Texture.Height {
			add(t.path)
		}
	}
	return others
}

// onOtherPlatforms finds a texture's namesakes in the folders beside its search
// path. Another platform's build has one of those in place of this one.
func (g *Game) onOtherPlatforms(a *atlas.Atlas) (images []string) {
	for _, root := range slices.Concat(g.SearchPaths, g.SearchOrder) {
		rel, ok := files.Below(root, a.TexturePath)
		if _, withPlist := files.Below(root, a.Path); !ok || withPlist {
			continue
		}
		// The platform may be named one or two folders up: ios/ui.png, or Resources_ios/res/ui.png.
		dirs := g.foldersIn(filepath.Join(root, ".."))
		for _, above := range g.foldersIn(filepath.Join(root, "..", "..")) {
			dirs = append(dirs, g.foldersIn(above)...)
		}
		for _, dir := range dirs {
			dir = filepath.Join(dir, path.Dir(rel))
			for _, name := range g.list(dir).images()[stem(rel)] {
				if fold(TrimImageExt(name)) == fold(TrimImageExt(path.Base(rel))) {
					images = append(images, files.Slash(filepath.Join(dir, name)))
				}
			}
		}
	}
	return images
}

func (g *Game) foldersIn(dir string) (folders []string) {
	for _, entry := range g.list(dir).entries {
		if !entry.Type().IsRegular() { // a link may lead to a folder
			folders = append(folders, filepath.Join(dir, entry.Name()))
		}
	}
	return folders
}

// NamesIn lists the names in a folder that start with a prefix, in order.
func (g *Game) NamesIn(dir, prefix string) (names []string) {
	entries := g.list(dir).entries
	i, _ := slices.BinarySearchFunc(entries, prefix, func(entry fs.DirEntry, prefix string) int { return strings.Compare(entry.Name(), prefix) })
	for ; i < len(entries) && strings.HasPrefix(entries[i].Name(), prefix); i++ {
		names = append(names, entries[i].Name())
	}
	return names
}

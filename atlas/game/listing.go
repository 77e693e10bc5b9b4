package game

import (
	"os"
	"path"
	"path/filepath"
	"strings"

	"golang.org/x/text/unicode/norm"

	"github.com/atlas/atlas/internal/files"
	"github.com/atlas/atlas/texture"
)

// A listing is the names in one folder.
type listing struct {
	exact  map[string]bool
	folded map[string]string
	images map[string][]string // by stem
}

// list reads a folder once, so that thousands of atlases in it do not each pay for that.
func (g *Game) list(dir string) listing {
	return g.listings.get(dir, func(dir string) listing {
		entries, _ := os.ReadDir(dir) // a folder that cannot be listed offers no other spellings
		names := listing{map[string]bool{}, map[string]string{}, map[string][]string{}}
		for _, entry := range entries {
			name := entry.Name()
			names.exact[name], names.folded[fold(name)] = true, name
			if texture.HasExtension(name) {
				names.images[stem(name)] = append(names.images[stem(name)], name)
			}
		}
		return names
	})
}

// respell returns name as the disk spells it. Asking the file system would
// give another answer on Windows and macOS than on Linux and Android.
func (g *Game) respell(dir, name string) string {
	parts := strings.Split(files.FromWindows(name), "/")
	for i, part := range parts {
		if entries := g.list(dir); !entries.exact[part] {
			if other, ok := entries.folded[fold(part)]; ok {
				parts[i] = other
			}
		}
		dir = filepath.Join(dir, parts[i])
	}
	return strings.Join(parts, "/")
}

// CacheKey is the same for the paths that the engine loads as one texture. It resolves
// links among a file's folders, but not a link that is the file itself: to the engine,
// that is a second texture. [files.Real] tells which paths hold the same bytes.
func (g *Game) CacheKey(path string) string {
	return filepath.Join(g.realDirs.get(filepath.Dir(path), files.Real), filepath.Base(path))
}

// fold is the same for names that some file system takes for one.
func fold(name string) string { return strings.ToLower(norm.NFC.String(name)) }

// stem is a file's folded name up to its first dot.
func stem(name string) string {
	base, _, _ := strings.Cut(path.Base(files.FromWindows(name)), ".")
	return fold(base)
}

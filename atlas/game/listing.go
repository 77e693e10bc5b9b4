package game

import (
	"cmp"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"golang.org/x/text/unicode/norm"

	"github.com/atlas/atlas/internal/files"
	"github.com/atlas/atlas/texture"
)

// A listing is the names in one folder.
type listing struct {
	entries []fs.DirEntry // by name
	// Few folders are asked for these, so they are made when needed.
	folded func() map[string]string
	images func() map[string][]string // by stem
}

func newListing(entries []fs.DirEntry) listing {
	return listing{
		entries: entries,
		folded: sync.OnceValue(func() map[string]string {
			folded := map[string]string{}
			for _, entry := range entries {
				folded[fold(entry.Name())] = entry.Name()
			}
			return folded
		}),
		images: sync.OnceValue(func() map[string][]string {
			images := map[string][]string{}
			for _, entry := range entries {
				if name := entry.Name(); texture.HasExtension(name) {
					images[stem(name)] = append(images[stem(name)], name)
				}
			}
			return images
		}),
	}
}

func (l listing) has(name string) bool {
	_, found := slices.BinarySearchFunc(l.entries, name, func(e fs.DirEntry, name string) int { return strings.Compare(e.Name(), name) })
	return found
}

// list reads a folder once, so that thousands of atlases in it do not each pay for that.
func (g *Game) list(dir string) listing {
	return g.listings.get(filepath.Clean(dir), func(dir string) listing {
		entries, _ := os.ReadDir(dir) // a folder that cannot be listed offers no other spellings
		return newListing(entries)
	})
}

// respell returns name as the disk spells it. Asking the file system would
// give another answer on Windows and macOS than on Linux and Android.
func (g *Game) respell(dir, name string) string {
	parts := strings.Split(files.FromWindows(name), "/")
	for i, part := range parts {
		if names := g.list(dir); !names.has(part) {
			parts[i] = cmp.Or(names.folded()[fold(part)], part)
		}
		dir = filepath.Join(dir, parts[i])
	}
	return strings.Join(parts, "/")
}

// Spelling returns a misspelt name as the disk spells it. It is empty if the search finds no such
// file, or if the name could mean several, as Hero.png could mean hero.png and HERO.png.
func (g *Game) Spelling(dir, name string) string {
	found := g.Find(dir, name)
	folder, base := path.Split(found.Path)
	alike := slices.DeleteFunc(slices.Clone(g.list(folder).entries), func(e fs.DirEntry) bool { return fold(e.Name()) != fold(base) })
	for start, tried := range g.attempts(dir, name) {
		// A resolution folder is the search's to add.
		if spelled := g.respell(start, tried); len(alike) == 1 && files.Slash(filepath.Join(start, spelled)) == found.Path {
			parts, depth := strings.Split(spelled, "/"), strings.Count(files.FromWindows(name), "/")
			return strings.Join(append(parts[:depth], base), "/")
		}
	}
	return ""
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

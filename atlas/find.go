package atlas

import (
	"cmp"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"
	"sync"

	"golang.org/x/text/unicode/norm"

	"github.com/atlas/atlas/internal/files"
	"github.com/atlas/atlas/internal/plain"
	"github.com/atlas/atlas/plistfmt"
	"github.com/atlas/atlas/texture"
)

// MissingTextureError is a plist whose texture is nowhere that the engine would look.
// It matches [fs.ErrNotExist].
type MissingTextureError struct {
	Plist   string
	Line    int    // where the plist names the texture; 0 if it leaves that to its own name
	Texture string // the file that the engine asks for
	Similar string // an image beside the plist that may be the one meant, if there is one
}

func (e *MissingTextureError) Error() string {
	fix := "put it there, or give its folder with --search-path"
	if e.Similar != "" {
		fix = fmt.Sprintf("if %q is meant, set metadata.textureFileName to that", e.Similar)
	}
	return fmt.Sprintf("%s: its texture %s is missing; %s", plain.Place(e.Plist, e.Line), e.Texture, fix)
}

func (*MissingTextureError) Unwrap() error { return fs.ErrNotExist }

// TextureName is the name under which the engine looks for a sheet's texture,
// relative to the plist's folder. It tries no other extension.
func TextureName(plistPath string, sheet *plistfmt.Sheet) string {
	if name := sheet.Metadata.TextureFileName; name != "" {
		return name
	}
	return files.TrimExt(filepath.Base(plistPath)) + ".png"
}

func (l *Loader) find(plistPath string, sheet *plistfmt.Sheet) (found string, misspelt bool, err error) {
	name, home := TextureName(plistPath, sheet), filepath.Dir(plistPath)
	if found, misspelt = l.search(home, name); found != "" {
		return found, misspelt, nil
	}
	missing := &MissingTextureError{Plist: plistPath, Texture: files.Slash(filepath.Join(home, name))}
	if sheet.Metadata.TextureFileName != "" {
		missing.Line = sheet.Metadata.TextureLine
	}
	images := l.list(home).images
	if missing.Similar = images[stem(name)]; missing.Similar == "" {
		missing.Similar = images[stem(plistPath)]
	}
	return missing.Texture, false, missing
}

// Find looks for a file that a game names, as for a plist's texture: in the
// search paths too, and under the disk's spelling. It returns path if there is none.
func (l *Loader) Find(path string) string {
	home, name := filepath.Dir(path), filepath.Base(path)
	for !files.Exists(home) && home != filepath.Dir(home) {
		home, name = filepath.Dir(home), filepath.Base(home)+"/"+name
	}
	found, _ := l.search(home, name)
	return cmp.Or(found, path)
}

// search prefers a file of that very name to one that is spelled otherwise.
func (l *Loader) search(home, name string) (found string, misspelt bool) {
	for _, dir := range l.folders(home) {
		spelled := l.respell(dir, name)
		switch {
		case spelled == name && files.Exists(filepath.Join(dir, name)):
			return files.Slash(filepath.Join(dir, name)), false
		case spelled != name && found == "" && files.Exists(filepath.Join(dir, spelled)):
			found = files.Slash(filepath.Join(dir, spelled))
		}
	}
	return found, found != ""
}

// folders lists where to look. The engine joins each search path to the plist's
// path as the game wrote it, which can be any tail of the path that we were given.
func (l *Loader) folders(home string) []string {
	dirs := []string{home}
	if len(l.SearchPaths) == 0 {
		return dirs
	}
	home = files.Abs(home)
	home = home[len(filepath.VolumeName(home)):]
	parts := strings.Split(strings.Trim(filepath.ToSlash(home), "/"), "/")
	for _, root := range l.SearchPaths {
		for i := range len(parts) + 1 {
			if dir := filepath.Join(root, filepath.Join(parts[i:]...)); files.Exists(dir) {
				dirs = append(dirs, dir)
			}
		}
	}
	return dirs
}

// respell returns name as the disk spells it. Asking the file system would
// give another answer on Windows and macOS than on Linux and Android.
func (l *Loader) respell(dir, name string) string {
	parts := strings.Split(files.FromWindows(name), "/")
	for i, part := range parts {
		entries := l.list(dir)
		if other, ok := entries.folded[fold(part)]; ok && !entries.exact[part] {
			parts[i] = other
		}
		dir = filepath.Join(dir, parts[i])
	}
	return strings.Join(parts, "/")
}

// listing is the names in one folder.
type listing struct {
	exact  map[string]bool
	folded map[string]string
	images map[string]string // by stem
}

// list reads a folder once, so that thousands of atlases in it do not each pay for that.
func (l *Loader) list(dir string) listing {
	read, _ := l.listings.LoadOrStore(dir, sync.OnceValue(func() listing {
		entries, _ := os.ReadDir(dir) // a folder that cannot be listed offers no other spellings
		names := listing{map[string]bool{}, map[string]string{}, map[string]string{}}
		for _, entry := range entries {
			name := entry.Name()
			names.exact[name], names.folded[fold(name)] = true, name
			if _, taken := names.images[stem(name)]; !taken && texture.HasExtension(name) {
				names.images[stem(name)] = name
			}
		}
		return names
	}))
	return read.(func() listing)()
}

func fold(name string) string { return strings.ToLower(norm.NFC.String(name)) }

func stem(name string) string {
	base, _, _ := strings.Cut(path.Base(filepath.ToSlash(name)), ".")
	return fold(base)
}

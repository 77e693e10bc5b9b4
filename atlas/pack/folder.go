package pack

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/atlas/atlas/atlas"
	"github.com/atlas/atlas/internal/files"
	"github.com/atlas/atlas/plistfmt"
)

// A folder is the plists that lay in it when it was listed.
type folder struct {
	path   string
	plists []string  // their names, sorted
	users  fileIndex // their paths, by the texture that they name; nil until it is needed
}

func listFolder(path string) *folder {
	f := &folder{path: path}
	entries, _ := os.ReadDir(path) // a folder that cannot be listed shows no earlier run
	for _, entry := range entries {
		if files.HasExt(entry.Name(), ".plist") {
			f.plists = append(f.plists, entry.Name())
		}
	}
	return f
}

// A storedPage is an atlas on the disk.
type storedPage struct{ plist, texture, firstPage string }

func (f *folder) read(name string) (page storedPage, ok bool) {
	plist := filepath.Join(f.path, name)
	sheet, err := plistfmt.ReadFile(plist)
	if err != nil {
		return page, false
	}
	texture := filepath.Join(f.path, atlas.TextureName(plist, sheet))
	return storedPage{files.Slash(plist), files.Slash(texture), sheet.Metadata.FirstPage}, true
}

// pagesOf lists out, if it is there, and the pages that name it as their first.
func (f *folder) pagesOf(out string) (pages []storedPage) {
	first := filepath.Base(out)
	start, _ := slices.BinarySearch(f.plists, files.TrimExt(first))
	for _, name := range f.plists[start:] {
		suffix, ok := strings.CutPrefix(name, files.TrimExt(first))
		if !ok {
			break
		}
		if !pageSuffix.MatchString(files.TrimExt(suffix)) {
			continue
		}
		if page, ok := f.read(name); ok && (name == first || page.firstPage == first) {
			pages = append(pages, page)
		}
	}
	return pages
}

// usersOf lists the folder's plists that name a texture.
func (f *folder) usersOf(texture string) []string {
	if f.users == nil {
		f.users = fileIndex{}
		for _, name := range f.plists {
			if page, ok := f.read(name); ok {
				f.users.add(page.texture, page.plist)
			}
		}
	}
	return f.users.of(texture)
}

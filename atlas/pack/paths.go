package pack

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/atlas/atlas/atlas"
	"github.com/atlas/atlas/internal/files"
	"github.com/atlas/atlas/plistfmt"
)

func checkOutputName(out string) error {
	if !files.HasExt(out, ".plist") {
		return fmt.Errorf("the output %s is not a plist; name one, such as %s", out, files.Slash(filepath.Join(out, "sheet.plist")))
	}
	return nil
}

func withoutExtension(path string) string { return strings.TrimSuffix(path, filepath.Ext(path)) }

// plistPath names a page: hero.plist, hero-2.plist, hero@0.5x.plist, hero@0.5x-2.plist.
func (j *job) plistPath(scale float64, page int) string {
	stem := withoutExtension(j.out)
	if len(j.Scales) > 1 && scale != 1 {
		stem += fmt.Sprintf("@%gx", scale)
	}
	if page > 0 {
		stem += fmt.Sprintf("-%d", page+1)
	}
	return stem + filepath.Ext(j.out)
}

// pageSuffix matches all that plistPath adds.
var pageSuffix = regexp.MustCompile(`^(@[\d.e-]+x)?(-\d+)?$`)

// A folder is the plists that lay in it when it was listed.
type folder struct {
	path   string
	plists []string            // their names, sorted
	users  map[string][]string // their paths, by the pathKey of the texture that they name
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
	start, _ := slices.BinarySearch(f.plists, withoutExtension(first))
	for _, name := range f.plists[start:] {
		suffix, ok := strings.CutPrefix(name, withoutExtension(first))
		if !ok {
			break
		}
		if !pageSuffix.MatchString(withoutExtension(suffix)) {
			continue
		}
		if page, ok := f.read(name); ok && (name == first || page.firstPage == first) {
			pages = append(pages, page)
		}
	}
	return pages
}

// usersOf lists the plists that name a texture.
func (f *folder) usersOf(texture string) []string {
	if f.users == nil {
		f.users = map[string][]string{}
		for _, name := range f.plists {
			if page, ok := f.read(name); ok {
				f.users[pathKey(page.texture)] = append(f.users[pathKey(page.texture)], page.plist)
			}
		}
	}
	return f.users[pathKey(texture)]
}

// pathKey is the same for paths that some file system takes for one.
func pathKey(path string) string { return strings.ToLower(fileKey(path)) }

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

// A fileSet knows files under any of their names. Nil is the empty set.
type fileSet map[fileStamp][]os.FileInfo

// A fileStamp narrows the search, since os.SameFile offers no key.
type fileStamp struct{ size, modified int64 }

func stampOf(info os.FileInfo) fileStamp { return fileStamp{info.Size(), info.ModTime().UnixNano()} }

func (s fileSet) add(paths ...string) {
	for _, path := range paths {
		if info, err := os.Stat(path); err == nil {
			s[stampOf(info)] = append(s[stampOf(info)], info)
		}
	}
}

func (s fileSet) has(path string) bool {
	if len(s) == 0 {
		return false
	}
	info, err := os.Stat(path)
	return err == nil && slices.ContainsFunc(s[stampOf(info)], func(other os.FileInfo) bool { return os.SameFile(info, other) })
}

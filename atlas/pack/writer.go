package pack

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/atlas/atlas/atlas"
	"github.com/atlas/atlas/internal/files"
	"github.com/atlas/atlas/plistfmt"
)

// Writer puts results on the disk. It refuses to replace an input, or a file of
// a result that it was given before. The zero value is ready.
type Writer struct {
	// InPlace lets a result replace the files that it was made from.
	InPlace bool

	spared  fileSet
	claimed map[string]bool     // by pathKey
	users   map[string][]string // the plists that name each texture, by pathKey
	scanned map[string]bool     // the folders whose plists are in users
}

// Spare protects the files of an atlas from all results but those made from it.
func (w *Writer) Spare(a *atlas.Atlas) { w.spared.add(input{a}.files()...) }

// Write puts all the files in place, or none. It leaves alone those that are up
// to date, and removes the pages of an earlier run that this one has no use for.
// It returns the paths of those.
func (w *Writer) Write(r *Result) (removed []string, err error) {
	changed, removed, err := w.plan(r)
	if err != nil {
		return nil, err
	}
	var batch files.Batch
	defer batch.Discard()
	for _, file := range changed {
		if _, err := batch.Add(file.Path, files.Bytes(file.Data)); err != nil {
			return nil, err
		}
	}
	for _, path := range removed {
		batch.Remove(path)
	}
	return removed, batch.Commit()
}

// Stale lists the files that Write would make, change or remove.
func (w *Writer) Stale(r *Result) ([]string, error) {
	changed, stale, err := w.plan(r)
	for _, file := range changed {
		stale = append(stale, file.Path)
	}
	slices.Sort(stale)
	return stale, err
}

func (w *Writer) plan(r *Result) (changed []File, leftOver []string, err error) {
	var own fileSet
	own.add(r.inputs...)
	earlier := earlierPages(r.out)
	if own.has(r.out) { // repacking one page of an atlas leaves the others their frames
		earlier = slices.DeleteFunc(earlier, func(p earlierPage) bool { return !own.has(p.plist) })
	}
	written := map[string]bool{}
	for _, file := range r.Files {
		if w.claimed[pathKey(file.Path)] {
			return nil, nil, fmt.Errorf("%s: two atlases would be written there; give each a folder of its own", file.Path)
		}
		written[pathKey(file.Path)] = true
		if upToDate(file) && (w.InPlace || !own.has(file.Path)) {
			continue
		}
		if err := w.checkReplace(file.Path, r, own, earlier); err != nil {
			return nil, nil, err
		}
		changed = append(changed, file)
	}
	for _, path := range leftovers(r, earlier) {
		protected := w.spared.has(path) || own.has(path)
		if exists(path) && !written[pathKey(path)] && !w.claimed[pathKey(path)] && (!protected || w.InPlace && own.has(path)) {
			leftOver, written[pathKey(path)] = append(leftOver, path), true
		}
	}
	if w.claimed == nil {
		w.claimed = map[string]bool{}
	}
	for _, file := range r.Files {
		w.claimed[pathKey(file.Path)] = true
	}
	return changed, leftOver, nil
}

// leftovers lists the files that an earlier run may have written besides out and its texture.
func leftovers(r *Result, earlier []earlierPage) (paths []string) {
	for _, page := range r.Pages {
		paths = append(paths, page.Texture+twinSuffix) // the engine would still load an old one
	}
	for _, page := range earlier {
		if page.plist == r.out {
			continue
		}
		paths = append(paths, page.plist)
		if name, ok := strings.CutPrefix(page.texture, withoutExtension(page.plist)+"."); ok && !strings.ContainsAny(name, `/\`) {
			paths = append(paths, page.texture, page.texture+twinSuffix)
		}
	}
	return paths
}

func upToDate(file File) bool {
	old, err := files.Read(file.Path, 2*int64(len(file.Data)))
	if files.HasExt(file.Path, ".plist", ".json") { // git may have checked it out for Windows
		old = bytes.ReplaceAll(old, []byte("\r\n"), []byte("\n"))
	}
	return err == nil && bytes.Equal(old, file.Data)
}

func (w *Writer) checkReplace(path string, r *Result, own fileSet, earlier []earlierPage) error {
	switch {
	case own.has(path) && !w.InPlace && own.has(r.out):
		return fmt.Errorf("%s: is an input, and would be overwritten; choose another output, or add --in-place", r.out)
	case own.has(path) && !w.InPlace:
		return fmt.Errorf("%s: is an input, and would be overwritten; choose another output", path)
	case own.has(path):
		if i := slices.IndexFunc(w.usersOf(path), func(plist string) bool { return !own.has(plist) }); i >= 0 {
			return fmt.Errorf("%s: is also the texture of %s, which replacing it would break; merge the two, or choose another output", path, w.usersOf(path)[i])
		}
	case w.spared.has(path):
		return fmt.Errorf("%s: belongs to another input, and would be overwritten; choose another output", path)
	case path != r.out && files.HasExt(path, ".plist") && exists(path) &&
		!slices.ContainsFunc(earlier, func(p earlierPage) bool { return p.plist == path }):
		return fmt.Errorf("%s: a further page of %s would overwrite this plist, which is not one; move it, or choose another output", path, r.out)
	}
	return nil
}

// usersOf lists the plists beside a texture that name it.
func (w *Writer) usersOf(texture string) []string {
	if w.scanned == nil {
		w.scanned, w.users = map[string]bool{}, map[string][]string{}
	}
	if dir := filepath.Dir(texture); !w.scanned[dir] {
		w.scanned[dir] = true
		entries, _ := os.ReadDir(dir) // a folder that cannot be listed shows no other users
		for _, entry := range entries {
			plist := files.Slash(filepath.Join(dir, entry.Name()))
			if !files.HasExt(plist, ".plist") {
				continue
			}
			if sheet, err := plistfmt.ReadFile(plist); err == nil {
				key := pathKey(filepath.Join(dir, atlas.TextureName(plist, sheet)))
				w.users[key] = append(w.users[key], plist)
			}
		}
	}
	return w.users[pathKey(texture)]
}

// pathKey is the same for paths that some file system takes for one.
func pathKey(path string) string { return strings.ToLower(fileKey(path)) }

// A fileSet knows files under any of their names. The zero value is empty.
type fileSet struct{ bySize map[int64][]os.FileInfo }

func (s *fileSet) add(paths ...string) {
	if s.bySize == nil {
		s.bySize = map[int64][]os.FileInfo{}
	}
	for _, path := range paths {
		if info, err := os.Stat(path); err == nil {
			s.bySize[info.Size()] = append(s.bySize[info.Size()], info)
		}
	}
}

func (s *fileSet) has(path string) bool {
	if len(s.bySize) == 0 {
		return false
	}
	info, err := os.Stat(path)
	return err == nil && slices.ContainsFunc(s.bySize[info.Size()], func(other os.FileInfo) bool { return os.SameFile(info, other) })
}

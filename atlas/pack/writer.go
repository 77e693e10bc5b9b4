package pack

import (
	"bytes"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/atlas/atlas/atlas"
	"github.com/atlas/atlas/internal/files"
	"github.com/atlas/atlas/texture"
)

// Writer puts results on the disk. It refuses to replace an input, the texture
// of another atlas, or a file of a result that it was given before. The zero
// value is ready.
type Writer struct {
	// InPlace lets a result replace the files that it was made from.
	InPlace bool

	spared  fileSet
	users   fileIndex       // the spared plists, by their textures
	claimed map[string]bool // by pathKey
	folders map[string]*folder
}

func (w *Writer) init() {
	if w.spared == nil {
		w.spared, w.users, w.claimed, w.folders = fileSet{}, fileIndex{}, map[string]bool{}, map[string]*folder{}
	}
}

// folderOf lists a folder once, so that thousands of results in it do not each pay for that.
func (w *Writer) folderOf(path string) *folder {
	dir := filepath.Dir(path)
	if w.folders[dir] == nil {
		w.folders[dir] = listFolder(dir)
	}
	return w.folders[dir]
}

// Spare protects the files of an atlas from all results but those made from it.
func (w *Writer) Spare(a *atlas.Atlas) {
	w.init()
	w.spared.add(input{a}.files()...)
	w.users.add(a.TexturePath, a.Path)
}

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
	w.init()
	own := fileSet{}
	own.add(r.inputs...)
	var earlier []storedPage
	if r.out != "" {
		earlier = w.folderOf(r.out).pagesOf(r.out)
	}
	if own.has(r.out) { // repacking one page of an atlas leaves the others their frames
		earlier = slices.DeleteFunc(earlier, func(p storedPage) bool { return !own.has(p.plist) })
	}
	written := map[string]bool{}
	for _, file := range r.Files {
		if w.claimed[pathKey(file.Path)] {
			return nil, nil, fmt.Errorf("%s: two atlases would be written there; give each a folder of its own", file.Path)
		}
		written[pathKey(file.Path)] = true
		if !upToDate(file) || !w.InPlace && own.has(file.Path) {
			changed = append(changed, file)
		}
	}
	for _, file := range slices.Backward(changed) { // a plist in the way says more than its texture
		if err := w.checkReplace(file.Path, r, own, earlier); err != nil {
			return nil, nil, err
		}
	}
	for _, path := range leftovers(r, earlier) {
		if !files.Exists(path) || written[pathKey(path)] || w.claimed[pathKey(path)] {
			continue
		}
		protected := w.spared.has(path) || own.has(path)
		if (!protected || w.InPlace && own.has(path)) && w.otherUser(path, own, earlier) == "" {
			leftOver, written[pathKey(path)] = append(leftOver, path), true
		}
	}
	for _, file := range r.Files {
		w.claimed[pathKey(file.Path)] = true
	}
	return changed, leftOver, nil
}

// leftovers lists the files that an earlier run may have written besides out and its texture.
func leftovers(r *Result, earlier []storedPage) (paths []string) {
	for _, page := range r.Pages {
		paths = append(paths, page.Texture+texture.TwinSuffix) // the engine would still load an old one
	}
	for _, page := range earlier {
		if page.plist == r.out {
			continue
		}
		paths = append(paths, page.plist)
		if name, ok := strings.CutPrefix(page.texture, files.TrimExt(page.plist)+"."); ok && !strings.ContainsAny(name, `/\`) {
			paths = append(paths, page.texture, page.texture+texture.TwinSuffix)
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

func (w *Writer) checkReplace(path string, r *Result, own fileSet, earlier []storedPage) error {
	switch {
	case !files.Exists(path):
		return nil
	case own.has(path) && !w.InPlace && own.has(r.out):
		return fmt.Errorf("%w, or add --in-place", files.WouldOverwrite(r.out))
	case own.has(path) && !w.InPlace:
		return files.WouldOverwrite(path)
	case w.spared.has(path) && !own.has(path):
		return fmt.Errorf("%s: belongs to another input, and would be overwritten; choose another output", path)
	}
	if user := w.otherUser(path, own, earlier); user != "" {
		return fmt.Errorf("%s: is the texture of %s, which replacing it would break; repack the two together, or choose another output", path, user)
	}
	// The user named the first page, but may not expect the others.
	for _, page := range r.Pages {
		if page.Plist != r.out && (path == page.Plist || path == page.Texture) && !own.has(path) && !lists(earlier, page.Plist) {
			return fmt.Errorf("%s: a further page of %s would overwrite this file, which is not one; move it, or choose another output", path, r.out)
		}
	}
	return nil
}

// otherUser returns a plist that would still name a texture once a result is written, if there is one.
func (w *Writer) otherUser(texture string, own fileSet, earlier []storedPage) string {
	if files.HasExt(texture, ".plist") {
		return ""
	}
	for _, plist := range slices.Concat(w.users.of(texture), w.folderOf(texture).usersOf(texture)) {
		if !own.has(plist) && !lists(earlier, plist) && !w.claimed[pathKey(plist)] {
			return plist
		}
	}
	return ""
}

func lists(pages []storedPage, plist string) bool {
	return slices.ContainsFunc(pages, func(p storedPage) bool { return files.Same(p.plist, plist) })
}

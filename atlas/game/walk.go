package game

import (
	"errors"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/atlas/atlas/diag"
	"github.com/atlas/atlas/internal/files"
	"github.com/atlas/atlas/internal/plain"
)

// walk turns files, folders and globs into a list of files, sorted by path.
// Links are followed, a folder is entered once however many lead to it, and
// hidden entries are passed over. A bad argument does not stop the others.
func (g *Game) walk(args []string, keep func(path string) bool) *walker {
	w := &walker{game: g, keep: keep, entered: map[string]bool{}, mended: map[string]bool{}, index: map[string]int{}}
	for _, arg := range slices.Sorted(slices.Values(args)) {
		w.argument(arg)
	}
	// Linked folders come last, so that a file is listed under its real path if it can be.
	for len(w.links) > 0 {
		link := w.links[0]
		w.links = w.links[1:]
		w.root = link.Root
		w.folder(link.Path, files.Real(link.Path))
	}
	slices.SortFunc(w.found, func(a, b File) int { return strings.Compare(a.Path, b.Path) })
	return w
}

// Folders lists the real paths of the folders that a search of args enters.
func (g *Game) Folders(args []string) []string {
	return slices.Sorted(maps.Keys(g.walk(args, func(string) bool { return false }).entered))
}

// Mend undoes what a killed run left in the folders of some outputs. Call it before looking at them.
func (g *Game) Mend(outputs ...string) error {
	w := &walker{game: g, mended: map[string]bool{}}
	for _, output := range outputs {
		w.mend(filepath.Dir(output))
	}
	return errors.Join(w.problems...)
}

type walker struct {
	game     *Game
	keep     func(path string) bool
	entered  map[string]bool // folders, by real path
	mended   map[string]bool
	index    map[string]int // into found, by real folder and name
	root     string         // of the argument being searched
	links    []File         // linked folders still to enter
	found    []File
	problems []error
}

func (w *walker) argument(arg string) {
	if arg == "" {
		w.problems = append(w.problems, diag.Errorf("", 0, "a path is empty, as it would be from a variable that is not set").WithFix("name a file or a folder"))
		return
	}
	if dir := filepath.Dir(files.FromWindows(arg)); !files.IsFolder(arg) {
		w.mend(dir)
	}
	info, err := os.Stat(arg)
	if err != nil && strings.Contains(arg, `\`) { // a script written on Windows
		arg = files.FromWindows(arg)
		info, err = os.Stat(arg)
	}
	switch {
	case err != nil && strings.ContainsAny(arg, "*?[{"):
		w.glob(arg)
	case err != nil:
		w.problems = append(w.problems, files.Failure(arg, err))
	case info.IsDir():
		w.root = files.Slash(arg)
		w.folder(arg, files.Real(arg))
	default:
		w.root = ""
		w.add(arg, files.Real(filepath.Dir(arg)), true)
	}
}

func (w *walker) glob(pattern string) {
	matches, err := doublestar.FilepathGlob(pattern, doublestar.WithNoFollow(), doublestar.WithCaseInsensitive())
	if err == nil && len(matches) == 0 {
		err = errors.New("the pattern matches nothing")
	}
	if err != nil {
		w.problems = append(w.problems, files.Failure(pattern, err))
	}
	base, _ := doublestar.SplitPattern(filepath.ToSlash(pattern))
	w.root = files.Slash(base)
	slices.Sort(matches)
	for _, match := range matches {
		w.mend(filepath.Dir(match))
		if info, err := os.Lstat(match); err == nil {
			w.entry(match, files.Real(filepath.Dir(match)), info.Mode().Type())
		}
	}
}

func (w *walker) folder(dir, realDir string) {
	if w.entered[realDir] {
		return
	}
	w.entered[realDir] = true
	w.game.realDirs.get(filepath.Clean(dir), func(string) string { return realDir })
	entries, err := os.ReadDir(dir)
	if slices.ContainsFunc(entries, func(e fs.DirEntry) bool { return files.NeedsMending(e.Name()) }) {
		w.mend(dir)
		entries, err = os.ReadDir(dir)
	}
	if err != nil {
		w.problems = append(w.problems, files.Failure(files.Slash(dir), err))
	}
	w.game.listings.get(filepath.Clean(dir), func(string) listing { return newListing(entries) })
	for _, entry := range entries {
		if !entry.IsDir() || !hasEntry(entries, ShrinkState(entry.Name())) {
			w.entry(filepath.Join(dir, entry.Name()), realDir, entry.Type())
		}
	}
}

// ShrinkState is the file that marks dir as a shrunk copy of a game. It lies beside dir, so that it is
// not shipped. A search of the folder above passes over the copy, which is no part of the game.
func ShrinkState(dir string) string {
	return filepath.Join(filepath.Dir(dir), "."+filepath.Base(dir)+".atlas-shrink")
}

func hasEntry(sorted []fs.DirEntry, name string) bool {
	_, found := slices.BinarySearchFunc(sorted, name, func(entry fs.DirEntry, name string) int { return strings.Compare(entry.Name(), name) })
	return found
}

// mend comes before any reading, since a killed run can leave a plist beside another layout's texture.
func (w *walker) mend(dir string) {
	if w.mended[dir] {
		return
	}
	w.mended[dir] = true
	restored, err := files.Mend(dir)
	if err != nil {
		w.problems = append(w.problems, diag.Errorf(files.Slash(dir), 0, "an interrupted write could not be undone: %w", err))
	}
	if len(restored) > 0 && w.game.Warn != nil {
		w.game.Warn(diag.Warningf(files.Slash(dir), 0, "an earlier run was killed as it wrote, so %s%s had to be put back as before",
			filepath.Base(restored[0]), plain.AndMore(len(restored)-1)).WithFix("run that command again"))
	}
}

func (w *walker) entry(path, realDir string, kind fs.FileMode) {
	// Besides .git and its like, this covers the ._name files that macOS leaves in archives.
	if strings.HasPrefix(filepath.Base(path), ".") {
		return
	}
	if kind&(fs.ModeSymlink|fs.ModeIrregular) != 0 { // a Windows junction is irregular
		info, err := os.Stat(path)
		switch {
		case err != nil:
			kind = 0 // a broken link is listed, and reading it says what is wrong
		case info.IsDir():
			w.links = append(w.links, File{Path: path, Root: w.root})
			return
		default:
			kind = info.Mode().Type()
		}
	}
	switch {
	case kind.IsDir():
		w.folder(path, filepath.Join(realDir, filepath.Base(path)))
	case kind.IsRegular() && w.keep(files.Slash(path)):
		w.add(path, realDir, false)
	}
}

func (w *walker) add(path, realDir string, named bool) {
	key := filepath.Join(realDir, filepath.Base(path))
	if i, ok := w.index[key]; ok {
		w.found[i].Named = w.found[i].Named || named
		return
	}
	w.index[key] = len(w.found)
	w.found = append(w.found, File{Path: files.Slash(path), Root: w.root, Named: named})
}

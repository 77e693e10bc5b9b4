package files

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
)

// Found is a file that an argument led to.
type Found struct {
	Path  string // with forward slashes
	Root  string // the folder argument, or the fixed start of the glob, that Path lies below; empty if it was only named
	Named bool   // given outright, and not found through a folder or a glob
}

// Expand turns files, folders and globs into a list of files, sorted by path.
// Of the files in folders and globs it takes those whose path keep accepts.
// Links are followed, a folder is entered once however many lead to it, and
// hidden entries are passed over. A bad argument does not stop the others.
func Expand(args []string, keep func(path string) bool) (found []Found, problems []error) {
	s := search{keep: keep, entered: map[string]bool{}, index: map[string]int{}}
	for _, arg := range slices.Sorted(slices.Values(args)) {
		s.argument(arg)
	}
	// Linked folders come last, so that a file is listed under its real path if it can be.
	for len(s.links) > 0 {
		link := s.links[0]
		s.links = s.links[1:]
		s.root = link.Root
		s.folder(link.Path)
	}
	slices.SortFunc(s.found, func(a, b Found) int { return strings.Compare(a.Path, b.Path) })
	return s.found, s.problems
}

type search struct {
	keep     func(path string) bool
	entered  map[string]bool // folders, by real path
	index    map[string]int  // into found, by real folder and name
	root     string          // of the argument being searched
	links    []Found         // linked folders still to enter
	found    []Found
	problems []error
}

func (s *search) argument(arg string) {
	info, err := os.Stat(arg)
	if err != nil && strings.Contains(arg, `\`) { // a script written on Windows
		arg = FromWindows(arg)
		info, err = os.Stat(arg)
	}
	switch {
	case err != nil && strings.ContainsAny(arg, "*?[{"):
		s.glob(arg)
	case err != nil:
		s.problems = append(s.problems, failure(arg, err))
	case info.IsDir():
		s.root = Slash(arg)
		s.folder(arg)
	default:
		s.root = ""
		s.add(arg, Real(filepath.Dir(arg)), true)
	}
}

func (s *search) glob(pattern string) {
	matches, err := doublestar.FilepathGlob(pattern, doublestar.WithNoFollow(), doublestar.WithCaseInsensitive())
	if err == nil && len(matches) == 0 {
		err = errors.New("the pattern matches nothing")
	}
	if err != nil {
		s.problems = append(s.problems, failure(pattern, err))
	}
	base, _ := doublestar.SplitPattern(filepath.ToSlash(pattern))
	s.root = Slash(base)
	slices.Sort(matches)
	for _, match := range matches {
		if info, err := os.Lstat(match); err == nil {
			s.entry(match, Real(filepath.Dir(match)), info.Mode().Type())
		}
	}
}

func (s *search) folder(dir string) {
	realDir := Real(dir)
	if s.entered[realDir] {
		return
	}
	s.entered[realDir] = true
	entries, err := os.ReadDir(dir)
	if err != nil {
		s.problems = append(s.problems, failure(Slash(dir), err))
	}
	for _, entry := range entries {
		s.entry(filepath.Join(dir, entry.Name()), realDir, entry.Type())
	}
}

func (s *search) entry(path, realDir string, kind fs.FileMode) {
	// Besides .git and its like, this covers the ._name twins that macOS leaves in archives.
	if strings.HasPrefix(filepath.Base(path), ".") {
		return
	}
	if kind&(fs.ModeSymlink|fs.ModeIrregular) != 0 { // a Windows junction is irregular
		info, err := os.Stat(path)
		switch {
		case err != nil:
			kind = 0 // a broken link is listed, and reading it says what is wrong
		case info.IsDir():
			s.links = append(s.links, Found{Path: path, Root: s.root})
			return
		default:
			kind = info.Mode().Type()
		}
	}
	switch {
	case kind.IsDir():
		s.folder(path)
	case kind.IsRegular() && s.keep(Slash(path)):
		s.add(path, realDir, false)
	}
}

func (s *search) add(path, realDir string, named bool) {
	key := filepath.Join(realDir, filepath.Base(path))
	if i, ok := s.index[key]; ok {
		s.found[i].Named = s.found[i].Named || named
		return
	}
	s.index[key] = len(s.found)
	s.found = append(s.found, Found{Path: Slash(path), Root: s.root, Named: named})
}

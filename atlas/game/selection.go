package game

import (
	"errors"
	"path/filepath"
	"strings"

	"github.com/atlas/atlas/atlas"
	"github.com/atlas/atlas/diag"
	"github.com/atlas/atlas/internal/files"
	"github.com/atlas/atlas/internal/parallel"
	"github.com/atlas/atlas/internal/plain"
	"github.com/atlas/atlas/plistfmt"
)

// A File is one that an argument led to.
type File struct {
	Path  string // with forward slashes
	Root  string // the folder argument, or the fixed start of the glob, that Path lies below; empty if it was only named
	Named bool   // given outright, and not found through a folder or a glob
}

// A Selection is the part of a game that a user asked about.
type Selection struct {
	Game  *Game
	Args  []string
	Files []File // by path

	Ignored     []string // what Options.Ignore left out
	Replaced    []string // what the engine never loads, since it finds another file under that name first
	OtherPlists int      // how many plists EachAtlas passed over, since they are not atlases
	// Problems are the arguments that lead nowhere, and the files that could not be read.
	Problems []error
}

// IsPlist goes by a file's name.
func IsPlist(path string) bool { return files.HasExt(path, ".plist") }

// Select lists the files that args name: files, folders and globs. Of the files
// in folders and globs it takes those whose path keep accepts.
func (g *Game) Select(args []string, keep func(path string) bool) *Selection {
	w := g.walk(args, keep)
	s := &Selection{Game: g, Args: args, Problems: w.problems}
	for _, file := range w.found {
		switch {
		case file.Named:
			s.Files = append(s.Files, file)
		case g.Matches(g.Ignore, file.Path) && !g.Matches(g.Ignore, file.Root): // a folder that was named is wanted
			s.Ignored = append(s.Ignored, file.Path)
		case g.replaced(file.Path):
			s.Replaced = append(s.Replaced, file.Path)
		default:
			s.Files = append(s.Files, file)
		}
	}
	return s
}

// Paths lists the paths of the files.
func (s *Selection) Paths() []string {
	paths := make([]string, len(s.Files))
	for i, file := range s.Files {
		paths[i] = file.Path
	}
	return paths
}

// EachAtlas opens the atlases among some of a selection's files on all cores, and
// returns what work makes of each, in order. Only those results stay in memory.
func EachAtlas[R any](s *Selection, plists []File, work func(*atlas.Atlas) R) (results []R) {
	type outcome struct {
		result R
		err    error
	}
	progress := s.Game.Start("reading", len(plists))
	defer progress.Done()
	outcomes := parallel.Map(plists, func(file File) outcome {
		defer progress.Add(1)
		opened, err := s.Game.Open(file.Path)
		if err != nil {
			return outcome{err: err}
		}
		return outcome{result: work(opened)}
	})
	for i, o := range outcomes {
		_, otherKind := plistfmt.OtherKind(o.err)
		switch {
		case o.err == nil:
			results = append(results, o.result)
		case otherKind && !plists[i].Named:
			s.OtherPlists++
		default:
			s.Problems = append(s.Problems, o.err)
		}
	}
	return results
}

// Empty is the error for a selection that holds nothing to work on: its problems, if they explain that.
func (s *Selection) Empty(wanted string) error {
	if len(s.Problems) > 0 {
		return errors.Join(s.Problems...)
	}
	others := ""
	if s.OtherPlists > 0 {
		others = ", only " + plain.Count(s.OtherPlists, "plist") + " of another kind"
	}
	if len(s.Ignored) > 0 {
		others += " (the config ignores " + plain.Count(len(s.Ignored), "file") + ")"
	}
	return diag.Errorf("", 0, "found no %s in %s%s", wanted, strings.Join(s.Args, ", "), others).WithFix("name a file, or a folder that holds some")
}

// Base is the deepest folder that holds all the arguments, as an absolute path. Paths
// from there keep the files apart, in a copy elsewhere or in a stored report.
func (s *Selection) Base() (base string) {
	for i, file := range s.Files {
		dir := file.Root
		if dir == "" {
			dir = filepath.Dir(file.Path)
		}
		if i == 0 {
			base = files.Abs(dir)
		}
		for _, ok := files.Below(base, dir); !ok && base != filepath.Dir(base); _, ok = files.Below(base, dir) {
			base = filepath.Dir(base)
		}
	}
	return base
}

// Relative maps the path of each file onto its path from [Selection.Base].
func (s *Selection) Relative() map[string]string {
	base, relative := s.Base(), make(map[string]string, len(s.Files))
	for _, file := range s.Files {
		rel, ok := files.Below(base, file.Path)
		if !ok { // on another drive
			rel = filepath.Base(file.Path)
		}
		relative[file.Path] = rel
	}
	return relative
}

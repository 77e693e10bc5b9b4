// Package uses answers who uses what in a game: where a frame is, what names it, what is missing and what nothing names.
package uses

import (
	"iter"
	"maps"
	"slices"
	"strings"

	"github.com/atlas/atlas/atlas/game"
	"github.com/atlas/atlas/diag"
	"github.com/atlas/atlas/internal/files"
	"github.com/atlas/atlas/internal/pick"
	"github.com/atlas/atlas/internal/suggest"
	"github.com/atlas/atlas/texture"
)

// A Survey is the part of a game that was asked about, with the index of all of it.
type Survey struct {
	Index *game.Index
	// Problems are the arguments that lead nowhere.
	Problems []error

	selected *game.Selection
	within   map[string]bool // by cache key; nil for the whole game
}

// Open reads the game around the files, folders and globs of args.
func Open(g *game.Game, args []string) (*Survey, error) {
	selected := g.Select(args, func(file string) bool { return game.NamesArt(file) || texture.HasExtension(file) })
	if len(selected.Files) == 0 {
		return nil, selected.Empty("image, plist, UI file or script")
	}
	s := &Survey{Index: selected.Scan(), Problems: selected.Problems, selected: selected}
	if slices.ContainsFunc(args, func(arg string) bool { return !files.Same(arg, g.Root(arg)) || !files.IsFolder(arg) }) {
		s.within = map[string]bool{}
		for _, file := range selected.Files {
			s.within[g.CacheKey(file.Path)] = true
		}
	}
	return s, nil
}

func (s *Survey) holds(file string) bool {
	g := s.Index.Game
	if s.within == nil {
		return !g.Matches(g.Ignore, file)
	}
	return file != "" && s.within[g.CacheKey(file)]
}

// Files returns the files that were asked about. The top folder of a game stands for its code too.
func (s *Survey) Files() []string {
	return slices.DeleteFunc(slices.Clone(s.Index.Files), func(file string) bool { return !s.holds(file) })
}

// Uses returns the uses that those files make, and those that lead to them.
func (s *Survey) Uses() game.Uses {
	return s.Index.Uses.Where(func(use game.Use) bool { return s.holds(use.From) || s.within != nil && s.holds(use.Found) })
}

// Missing returns the certain uses that those files make of what does not exist.
func (s *Survey) Missing() game.Uses {
	return s.Index.Uses.Where(func(use game.Use) bool { return use.Found == "" && s.holds(use.From) })
}

// Unread returns those of the files that could not be read.
func (s *Survey) Unread() []diag.Diagnostic {
	return slices.DeleteFunc(slices.Clone(s.Index.Unread), func(d diag.Diagnostic) bool { return !s.holds(d.Path) })
}

// Unused is the art that nothing names.
type Unused struct {
	// Art is empty if there are doubts. Unsure then has what the readable files do not name.
	Art, Unsure []game.Unused
	Doubts      []diag.Diagnostic
}

// Unused returns the frames, atlases and loose images among those files that nothing in the game names.
func (s *Survey) Unused() Unused {
	art := s.Index.Unused(s.selected.Paths())
	if doubts := s.Index.Doubts(); doubts != nil {
		return Unused{Unsure: art, Doubts: doubts}
	}
	return Unused{Art: art}
}

// A Match is a frame or a file with its uses.
type Match struct {
	Name    string // of the frame, or the file's path
	IsFrame bool
	Holders []string // the plists that hold the frame, or that are loaded with the texture
	Uses    game.Uses
	Missing bool // only uses have that name
}

// Of returns the frames and files that have a name, or that it matches as a glob, with their uses
// in the whole game. A file answers to its path from any of its folders. It fails if nothing matches.
func (s *Survey) Of(name string) (matches []Match, err error) {
	x := s.Index
	frames, paths := map[string]string{}, map[string][]string{} // what each name stands for
	for _, sheet := range x.Sheets {
		for _, frame := range sheet.Frames {
			for _, name := range append([]string{frame.Name}, frame.Aliases...) {
				frames[name] = frame.Name
			}
		}
	}
	for _, file := range x.Files {
		if game.IsArt(file) {
			for tail := range tails(file) {
				paths[tail] = append(paths[tail], file)
			}
		}
	}
	missing := map[string]game.Uses{}
	for _, use := range x.Missing() {
		missing[use.Name] = append(missing[use.Name], use)
	}
	if name = strings.TrimPrefix(name, "#"); files.Exists(name) && !files.IsFolder(name) && paths[name] == nil {
		paths[name] = []string{files.Slash(name)}
	} else if frames[name] == "" && missing[name] == nil {
		name = files.FromWindows(name)
	}
	known := slices.Concat(slices.Collect(maps.Keys(frames)), slices.Collect(maps.Keys(paths)), slices.Collect(maps.Keys(missing)))
	names, err := pick.From(slices.Values(known)).Match(name)
	if err != nil {
		return nil, diag.Errorf("", 0, "no frame or file matches %q", name).WithFix("%s", suggest.Fix(name, slices.Values(known)))
	}
	seenFrames, seenFiles := map[string]bool{}, map[string]bool{}
	for _, name := range names {
		if frame, ok := frames[name]; ok && !seenFrames[frame] {
			seenFrames[frame] = true
			matches = append(matches, Match{Name: frame, IsFrame: true, Holders: x.Holders(frame), Uses: x.OfFrame(frame)})
		}
		for _, file := range paths[name] {
			if !seenFiles[file] {
				seenFiles[file] = true
				matches = append(matches, Match{Name: file, Holders: x.Plists(file), Uses: x.Of(file)})
			}
		}
		if uses := missing[name]; uses != nil {
			matches = append(matches, Match{Name: name, IsFrame: uses[0].Kind == game.KindFrame, Uses: uses, Missing: true})
		}
	}
	return matches, nil
}

// tails yields a path, and what is left of it after each slash.
func tails(file string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for more := true; more && yield(file); {
			_, file, more = strings.Cut(file, "/")
		}
	}
}

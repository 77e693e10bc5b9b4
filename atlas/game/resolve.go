package game

import (
	"path"
	"slices"
	"strings"

	"github.com/atlas/atlas/internal/files"
)

// names finds frames and files by what a game calls them.
type names struct {
	frames map[string][]held   // by name and by alias
	files  map[string][]string // by folded base name
}

type held struct {
	sheet *Sheet
	frame *Frame
}

func newNames(_, paths []string, sheets []*Sheet) names {
	n := names{frames: map[string][]held{}, files: map[string][]string{}}
	for _, file := range paths {
		base := fold(path.Base(file))
		n.files[base] = append(n.files[base], file)
	}
	for _, sheet := range sheets {
		for i := range sheet.Frames {
			frame := &sheet.Frames[i]
			for _, name := range append([]string{frame.Name}, frame.Aliases...) {
				n.frames[name] = append(n.frames[name], held{sheet, frame})
			}
		}
	}
	return n
}

// resolved is a file's uses, each with the identities of the files or the names of the frames that it leads to.
type resolved struct {
	path string
	uses []Use
	keys [][]string
	err  error
}

func (x *Index) resolve(r *reading) resolved {
	out := resolved{path: r.path, err: r.err}
	seen := map[Use]bool{}
	add := func(use Use) {
		var keys []string
		if use.Kind == KindFrame {
			for _, held := range x.names.frames[use.Name] {
				keys = append(keys, held.frame.Name)
			}
			if holders := x.Holders(use.Name); len(holders) > 0 {
				use.Found = holders[0]
			}
		}
		for i, target := range x.locate(use) {
			if keys = append(keys, x.Game.identity(target.Path)); i == 0 {
				use.Found, use.Misspelt = target.Path, target.Misspelt
			}
		}
		if !seen[use] && (use.Found != "" || use.Certainty == Certain) {
			slices.Sort(keys)
			seen[use], out.uses, out.keys = true, append(out.uses, use), append(out.keys, slices.Compact(keys))
		}
	}
	for _, use := range r.uses {
		if use.Kind != KindPlist || use.With == "" {
			add(use)
			continue
		}
		texture := use
		texture.Kind, texture.Name, texture.With, texture.As = KindTexture, use.With, use.Name, AsAtlas
		if found := x.locate(texture); len(found) > 0 {
			use.WithFound = found[0].Path
		}
		if found := x.locate(use); len(found) > 0 {
			texture.WithFound = found[0].Path
		}
		add(use)
		add(texture)
	}
	return out
}

// Targets returns each file that a use may lead to, the likeliest first. For a frame, these are the plists that hold it.
func (x *Index) Targets(use Use) (paths []string) {
	if use.Kind == KindFrame {
		return x.Holders(use.Name)
	}
	for _, found := range x.locate(use) {
		paths = append(paths, found.Path)
	}
	return paths
}

func (x *Index) locate(use Use) (found []Location) {
	switch {
	case use.Kind == KindFrame:
	case use.beside:
		found = slices.Collect(x.Game.Candidates(path.Dir(use.From), use.Name))
		if x.Game.Namesakes && use.As == AsAtlas && use.With == "" {
			if namesakes := x.Game.NamesakesOf(use.From); len(namesakes) > 0 {
				return []Location{{Path: namesakes[0]}}
			}
		}
	default:
		tail := "/" + fold(files.FromWindows(use.Name))
		for _, file := range x.names.files[path.Base(tail)] {
			if strings.HasSuffix("/"+fold(file), tail) {
				found = append(found, Location{Path: file, Misspelt: !strings.HasSuffix("/"+file, "/"+use.Name)})
			}
		}
	}
	right := slices.DeleteFunc(slices.Clone(found), func(l Location) bool { return l.Misspelt })
	return append(right, slices.DeleteFunc(found, func(l Location) bool { return !l.Misspelt })...)
}

package game

import (
	"slices"

	"github.com/atlas/atlas/internal/files"
)

// IsAsset reports whether one of the engine's loaders reads a file that names art, by its name.
func IsAsset(file string) bool { return readerOf(file).class == asset }

// IsCode reports whether a file is source code or a script, by its name.
func IsCode(file string) bool { return readerOf(file).class == code }

// Code returns the game's code if the selection holds a whole resource folder, since
// a question about all of a game's art is also one about the code that asks for it.
func (s *Selection) Code(x *Index) []string {
	g := s.Game
	if !slices.ContainsFunc(s.Args, func(dir string) bool {
		same := func(other string) bool { return files.Same(dir, other) }
		return files.IsFolder(dir) && (isResourceFolder(dir) || same(g.Root(dir)) || slices.ContainsFunc(g.SearchOrder, same))
	}) {
		return nil
	}
	return slices.DeleteFunc(slices.Clone(x.Files), func(file string) bool { return !IsCode(file) || g.Matches(g.Ignore, file) || g.replaced(file) })
}

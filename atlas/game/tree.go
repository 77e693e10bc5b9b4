package game

import (
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"

	"github.com/atlas/atlas/internal/files"
)

// A TreeFile is a file as a copy of its folder would have it.
type TreeFile struct {
	Name string // from the folder, with forward slashes
	Real string // absolute, with links resolved
}

// versionControl are the names that belong to a checkout, and not to the game.
var versionControl = []string{".git", ".hg", ".svn"}

// Tree lists all that a copy of a folder needs. Unlike [Game.Select], it
// has hidden and ignored files, and a file under each name that leads to it.
func (g *Game) Tree(dir string) (tree []TreeFile, problems []error) {
	var visit func(name string, above []string)
	visit = func(name string, above []string) {
		folder := above[len(above)-1]
		entries, err := os.ReadDir(folder)
		if err != nil {
			problems = append(problems, files.Failure(path.Join(dir, name), err))
		}
		for _, entry := range entries {
			file, kind := TreeFile{path.Join(name, entry.Name()), filepath.Join(folder, entry.Name())}, entry.Type()
			if kind&(fs.ModeSymlink|fs.ModeIrregular) != 0 {
				if file.Real = files.Real(file.Real); files.IsFolder(file.Real) {
					kind = fs.ModeDir
				}
			}
			switch {
			case slices.Contains(versionControl, entry.Name()):
			case !kind.IsDir():
				tree = append(tree, file)
			case !slices.Contains(above, file.Real): // a link back up has no end
				visit(file.Name, append(slices.Clip(above), file.Real))
			}
		}
	}
	visit("", []string{files.Real(dir)})
	return tree, problems
}

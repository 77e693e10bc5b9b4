package files

import (
	"path/filepath"
)

// Relative maps the path of each file onto its path below the deepest folder
// that holds all the arguments, so that a copy elsewhere keeps the files apart.
func Relative(found []Found) map[string]string {
	var top string
	for i, file := range found {
		dir := Abs(file.Root)
		if file.Root == "" {
			dir = Abs(filepath.Dir(file.Path))
		}
		if i == 0 {
			top = dir
		}
		for _, ok := below(top, dir); !ok && top != filepath.Dir(top); _, ok = below(top, dir) {
			top = filepath.Dir(top)
		}
	}
	relative := make(map[string]string, len(found))
	for _, file := range found {
		rel, ok := below(top, Abs(file.Path))
		if !ok { // on another drive
			rel = filepath.Base(file.Path)
		}
		relative[file.Path] = Slash(rel)
	}
	return relative
}

func below(dir, path string) (rel string, ok bool) {
	rel, err := filepath.Rel(dir, path)
	return rel, err == nil && filepath.IsLocal(rel)
}

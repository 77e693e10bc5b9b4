package pack

import (
	"os"
	"strings"

	"github.com/atlas/atlas/internal/files"
)

// pathKey is the same for paths that some file system takes for one.
func pathKey(path string) string { return strings.ToLower(fileKey(path)) }

// A fileIndex holds notes on files, and finds them under any of a file's names.
// The stamp narrows the search, since os.SameFile offers no key.
type fileIndex map[files.Stamp][]fileNote

type fileNote struct {
	file os.FileInfo
	text string
}

func (x fileIndex) add(path, note string) {
	if info, err := os.Stat(path); err == nil {
		x[files.StampOf(info)] = append(x[files.StampOf(info)], fileNote{info, note})
	}
}

func (x fileIndex) of(path string) (notes []string) {
	info, err := os.Stat(path)
	if err != nil {
		return nil
	}
	for _, note := range x[files.StampOf(info)] {
		if os.SameFile(info, note.file) {
			notes = append(notes, note.text)
		}
	}
	return notes
}

// A fileSet knows files under any of their names.
type fileSet fileIndex

func (s fileSet) add(paths ...string) {
	for _, path := range paths {
		fileIndex(s).add(path, "")
	}
}

func (s fileSet) has(path string) bool { return len(s) > 0 && fileIndex(s).of(path) != nil }

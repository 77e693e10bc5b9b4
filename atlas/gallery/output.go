package gallery

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"sync"

	"github.com/cespare/xxhash/v2"

	"github.com/atlas/atlas/diag"
	"github.com/atlas/atlas/internal/files"
)

// A picture is named by its content, so that copies share a file, and a later run writes only what changed.
var pictureName = regexp.MustCompile(`^atlas-[0-9a-f]{16}\.(png|jpg)$`)

func isPicture(path string) bool { return pictureName.MatchString(filepath.Base(path)) }

// The note marks a picture folder, and the page beside it, as ours.
const (
	noteName = "atlas-pictures.txt"
	noteText = "atlas wrote these pictures for the page beside this folder. Keep the two together.\n"
)

// An output is a page and its folder of pictures, while they are written.
type output struct {
	page, folder string
	earlier      map[string]int64 // the size of each picture that an earlier run left
	batch        files.Batch

	mu    sync.Mutex
	saved map[string]bool
	err   error
}

func openOutput(page string, inputs []string) (*output, error) {
	o := &output{page: page, folder: files.TrimExt(page) + "-pictures", earlier: map[string]int64{}, saved: map[string]bool{}}
	if err := files.CheckOutput(page, inputs...); err != nil {
		return nil, err
	}
	if files.IsFolder(o.folder) {
		if _, err := files.Mend(o.folder); err != nil {
			return nil, err
		}
	}
	entries, err := os.ReadDir(o.folder)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, files.Failure(o.folder, err)
	}
	for _, entry := range entries {
		name := entry.Name()
		if info, err := entry.Info(); err == nil && isPicture(name) {
			o.earlier[name] = info.Size()
		} else if name != noteName && name != "Thumbs.db" && !strings.HasPrefix(name, ".") { // file managers leave those
			return nil, diag.Errorf(o.folder, 0, "the page's pictures would go here, but it holds %q, which atlas did not write", name).
				WithFix("give the page another name or folder")
		}
	}
	if files.Exists(page) && !files.Exists(filepath.Join(o.folder, noteName)) {
		return nil, diag.Errorf(page, 0, "this file exists, and is not an earlier page of art with its pictures beside it").
			WithFix("delete it, or give the page another name or folder")
	}
	return o, nil
}

// save adds a picture, and returns its name. A failure is kept for commit.
func (o *output) save(data []byte, ext string) string {
	name := fmt.Sprintf("atlas-%016x%s", xxhash.Sum64(data), ext)
	o.mu.Lock()
	skip := o.saved[name] || o.earlier[name] == int64(len(data)) || o.err != nil
	o.saved[name] = true
	o.mu.Unlock()
	if skip {
		return name
	}
	_, err := o.batch.Add(filepath.Join(o.folder, name), files.Bytes(data))
	o.mu.Lock()
	defer o.mu.Unlock()
	o.err = cmp.Or(o.err, err)
	return name
}

// commit puts the page and its pictures in place, and removes the pictures that it no longer shows.
func (o *output) commit(writePage func(io.Writer) error) error {
	if o.err != nil {
		return o.err
	}
	if _, err := o.batch.Add(filepath.Join(o.folder, noteName), files.Bytes([]byte(noteText))); err != nil {
		return err
	}
	if _, err := o.batch.Add(o.page, writePage); err != nil {
		return err
	}
	for name := range o.earlier {
		if !o.saved[name] {
			o.batch.Remove(filepath.Join(o.folder, name))
		}
	}
	return o.batch.Commit()
}

// Package files finds and reads inputs, and writes outputs whole or not at all.
package files

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/atlas/atlas/internal/bytesize"
)

// Error is a failure of the file system, worded as "path: cause".
type Error struct {
	Path string
	Err  error
}

func (e *Error) Error() string {
	if errors.Is(e.Err, fs.ErrNotExist) {
		return e.Path + ": no such file or folder"
	}
	return e.Path + ": " + e.Err.Error()
}

func (e *Error) Unwrap() error { return e.Err }

// failure drops the system call and the temporary name from an error of package os.
func failure(path string, err error) error {
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		err = pathErr.Err
	} else if linkErr, ok := errors.AsType[*os.LinkError](err); ok {
		err = linkErr.Err
	}
	return &Error{Path: path, Err: err}
}

// Open opens a regular file and returns its size. It refuses anything else,
// since opening a named pipe would wait for ever.
func Open(path string) (*os.File, int64, error) {
	info, err := os.Stat(path)
	if err == nil {
		err = requireRegular(info)
	}
	if err != nil {
		return nil, 0, failure(path, err)
	}
	file, err := os.Open(path)
	if err != nil {
		return nil, 0, failure(path, err)
	}
	return file, info.Size(), nil
}

func requireRegular(info fs.FileInfo) error {
	switch {
	case info.IsDir():
		return errors.New("is a folder; name a file")
	case !info.Mode().IsRegular():
		return errors.New("is a pipe, socket or device; name an ordinary file")
	}
	return nil
}

// Read returns the contents of a regular file of at most limit bytes.
func Read(path string, limit int64) ([]byte, error) {
	file, size, err := Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	if size > limit {
		return nil, failure(path, fmt.Errorf("is %v, past the limit of %v for such a file; check that it is the right one",
			bytesize.Size(size), bytesize.Size(limit)))
	}
	data := make([]byte, size)
	if _, err := io.ReadFull(file, data); err != nil {
		return nil, failure(path, err)
	}
	return data, nil
}

// TextReader drops a byte order mark, and turns marked UTF-16 into UTF-8.
// Unmarked bytes pass unchanged.
func TextReader(r io.Reader) io.Reader {
	return transform.NewReader(r, unicode.BOMOverride(transform.Nop))
}

// Text is TextReader for text that is in memory.
func Text(data []byte) []byte {
	text, _, _ := transform.Bytes(unicode.BOMOverride(transform.Nop), data) // bad UTF-16 becomes U+FFFD, never an error
	return text
}

// A Stamp changes when its file does.
type Stamp struct{ size, modified int64 }

// StampOf returns a file's stamp.
func StampOf(info fs.FileInfo) Stamp { return Stamp{info.Size(), info.ModTime().UnixNano()} }

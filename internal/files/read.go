// Package files reads inputs, and writes outputs whole or not at all.
package files

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"strings"
	"syscall"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/atlas/atlas/internal/bytesize"
)

// Error is a failure of the file system.
type Error struct {
	Path string
	Err  error
	Fix  string // may be empty
}

func (e *Error) Error() string {
	return strings.TrimSuffix(e.Path+": "+e.Cause()+"; "+e.Fix, "; ")
}

// Cause words Err.
func (e *Error) Cause() string {
	if errors.Is(e.Err, fs.ErrNotExist) {
		return "no such file or folder"
	}
	return e.Err.Error()
}

func (e *Error) Unwrap() error { return e.Err }

// Failure drops the system call and the temporary name from an error of package os.
func Failure(path string, err error) *Error {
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
	if err != nil {
		return nil, 0, Failure(path, err)
	}
	if err := requireRegular(path, info); err != nil {
		return nil, 0, err
	}
	// The flag changes nothing for a regular file, but saves package os four system calls.
	file, err := os.OpenFile(path, os.O_RDONLY|syscall.O_NONBLOCK, 0)
	if err != nil {
		return nil, 0, Failure(path, err)
	}
	return file, info.Size(), nil
}

func requireRegular(path string, info fs.FileInfo) error {
	switch {
	case info.IsDir():
		return &Error{Path: path, Err: errors.New("is a folder"), Fix: "name a file"}
	case !info.Mode().IsRegular():
		return &Error{Path: path, Err: errors.New("is a pipe, socket or device"), Fix: "name an ordinary file"}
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
		err := fmt.Errorf("is %v, past the limit of %v for such a file", bytesize.Size(size), bytesize.Size(limit))
		return nil, &Error{Path: path, Err: err, Fix: "check that it is the right one"}
	}
	data := make([]byte, size)
	if _, err := io.ReadFull(file, data); err != nil {
		return nil, Failure(path, err)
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

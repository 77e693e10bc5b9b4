package texture

import (
	"errors"
	"fmt"
	"io"
	"io/fs"

	"github.com/atlas/atlas/internal/files"
)

// The causes of an Error, to be told apart with errors.Is. A file that cannot
// be opened has the system's cause instead, such as fs.ErrNotExist.
var (
	ErrEmpty       = errors.New("the file is empty; export the texture again")
	ErrLFSPointer  = errors.New("this is a Git LFS pointer, not the image; run git lfs pull")
	ErrNotTexture  = errors.New("not an image of a known kind")
	ErrMissingKey  = errors.New("encrypted CCZ, and no key was given; pass the game's key with --ccz-key")
	ErrWrongKey    = errors.New("wrong key for this encrypted CCZ; check --ccz-key against the game's setPvrEncryptionKey call")
	ErrUnsupported = errors.New("unsupported")
	ErrMalformed   = errors.New("damaged")
	ErrTooLarge    = errors.New("too large")
)

// Error is a failure to read the texture at Path.
type Error struct {
	Path string
	Err  error
}

func (e *Error) Error() string { return (&files.Error{Path: e.Path, Err: e.Err}).Error() }

func (e *Error) Unwrap() error { return e.Err }

// errorAt names the path once, whether or not the system's error has it.
func errorAt(path string, err error) error {
	if own, ok := errors.AsType[*files.Error](err); ok {
		err = own.Err
	} else if system, ok := errors.AsType[*fs.PathError](err); ok {
		err = system.Err
	}
	return &Error{Path: path, Err: err}
}

var errTruncated = errors.New("the file is truncated")

func unsupported(format string, args ...any) error {
	return fmt.Errorf("%w %s; export it as PNG or in another format", ErrUnsupported, fmt.Sprintf(format, args...))
}

// malformed blames the file for what went wrong while reading it as kind,
// unless err already has a cause.
func malformed(kind fmt.Stringer, err error) error {
	for _, cause := range []error{ErrUnsupported, ErrMalformed, ErrTooLarge} {
		if errors.Is(err, cause) {
			return err
		}
	}
	if _, ok := errors.AsType[*fs.PathError](err); ok {
		return err
	}
	if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
		err = errTruncated
	}
	return fmt.Errorf("%w %s: %w; export the texture again", ErrMalformed, kind, err)
}

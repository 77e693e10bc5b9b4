package texture

import (
	"errors"
	"fmt"
	"io"
	"io/fs"

	"github.com/atlas/atlas/diag"
	"github.com/atlas/atlas/internal/files"
)

// The causes of a failure to read a texture, to be told apart with errors.Is. The
// error is a [diag.Diagnostic] that names the texture or its twin. A file that
// cannot be opened has the system's cause instead, such as fs.ErrNotExist.
var (
	ErrEmpty      = errors.New("the file is empty")
	ErrLFSPointer = errors.New("this is a Git LFS pointer, not the image")
	ErrNotTexture = errors.New("not an image of a known kind")
	ErrMissingKey = errors.New("encrypted CCZ, and no key was given")
	ErrWrongKey   = errors.New("wrong key for this encrypted CCZ")
	ErrMalformed  = errors.New("damaged")
	ErrTooLarge   = errors.New("too large")
	// ErrUnsupported is a kind of file that no engine loads.
	ErrUnsupported = errors.New("unsupported")
	// ErrUndecodable is a file that shows no damage and that the engine may load, but that this package cannot read.
	ErrUndecodable = errors.New("atlas cannot decode this")
)

var errTruncated = errors.New("the file is truncated")

const (
	exportAgain     = "export the texture again"
	exportOtherwise = "export it as PNG or in another format"
)

func unsupported(format string, args ...any) error {
	return diag.Errorf("", 0, "%w %s", ErrUnsupported, fmt.Sprintf(format, args...)).WithFix(exportOtherwise)
}

func undecodable(format string, args ...any) error {
	return diag.Errorf("", 0, "%w %s", ErrUndecodable, fmt.Sprintf(format, args...)).WithFix(exportOtherwise)
}

// malformed blames the file for what went wrong while reading it as kind,
// unless err already has a cause.
func malformed(kind fmt.Stringer, err error) error {
	for _, cause := range []error{ErrUnsupported, ErrUndecodable, ErrMalformed, ErrTooLarge} {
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
	cause := fmt.Errorf("%w %s: %w", ErrMalformed, kind, err)
	return diag.Errorf("", 0, "%w", cause).WithFix(exportAgain)
}

// errorAt names the path once, whether or not the system's error has it.
func errorAt(path string, err error) error {
	if system, ok := err.(*fs.PathError); ok { //nolint:errorlint // one that is wrapped has been worded already
		err = files.Failure(path, system)
	}
	return diag.At(path, 0, err)
}

package plistfmt

import (
	"bytes"
	"errors"
	"regexp"

	"github.com/atlas/atlas/diag"
	"github.com/atlas/atlas/internal/plain"
)

// The causes of this package's diagnostics, for [errors.Is].
var (
	// ErrSyntax is a file that is not a well-formed plist, or is past a limit.
	ErrSyntax = errors.New("malformed plist")
	// ErrFormat is an atlas whose format is outside 0 to 3. The engine crashes on it.
	ErrFormat = errors.New("unknown plist format")
	// ErrCannotHold is a frame with a feature that the format asked for lacks.
	ErrCannotHold = errors.New("the plist format lacks a feature")
)

// WrongKind is the error for a sound plist of another kind than the one asked for.
func WrongKind(path string, kind, want Kind) diag.Diagnostic {
	key := "frames"
	if want == KindAnimations {
		key = "animations"
	}
	return diag.Errorf(path, 0, "is %s, not %s", kind, want).WithFix("name a plist that has a dictionary of %s", key).Because(kindError{kind})
}

// OtherKind reports whether an error is that of [WrongKind], and what the plist is instead.
func OtherKind(err error) (Kind, bool) {
	other, ok := errors.AsType[kindError](err)
	return other.kind, ok
}

type kindError struct{ kind Kind }

func (e kindError) Error() string { return e.kind.String() }

func malformed(line int, cause, fix string) *diag.Diagnostic {
	return &diag.Diagnostic{Severity: diag.Error, Line: line, Message: cause, Fix: fix, Err: ErrSyntax}
}

const (
	fixExport = "export it again, or restore it from version control"
	fixLimit  = "no real atlas comes near that, so check that it is the right file"
)

var conflictMarker = regexp.MustCompile(`(?m)^<<<<<<<( |\r?$)`)

// diagnose replaces a parser's complaint by the accident behind it, if it is a common one.
func diagnose(err *diag.Diagnostic, text []byte) {
	if err.Fix == fixLimit {
		return
	}
	start := bytes.TrimSpace(text)
	starts := func(prefix string) bool { return bytes.HasPrefix(start, []byte(prefix)) }
	explain := func(cause, fix string) { err.Line, err.Message, err.Fix = 0, cause, fix }
	switch {
	case len(start) == 0:
		explain("the file is empty", fixExport)
	case starts("version https://git-lfs"):
		explain("the file is a Git LFS pointer, not the plist itself", "run git lfs pull")
	case starts("{"), starts("["), starts("("):
		explain("the file is JSON or an old-style text plist, which the engine does not read as an atlas",
			"export it as a cocos2d-x XML plist")
	case starts("<\x00"), starts("\x00<"):
		explain("the file is UTF-16 without a byte order mark", "save it as UTF-8")
	case !starts("<") && bytes.IndexByte(start, 0) >= 0:
		explain("the file holds binary data that is not a plist",
			"name the atlas's .plist file; if the game encrypts it, decrypt it first")
	case bytes.Contains(text, []byte("<<<<<<<")):
		if at := conflictMarker.FindIndex(text); at != nil {
			explain("the file has an unresolved merge conflict", "take one side's plist and texture together, or export the atlas again")
			err.Line = plain.LineAt(text, at[0])
		}
	}
}

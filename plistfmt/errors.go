package plistfmt

import (
	"bytes"
	"fmt"
	"regexp"

	"github.com/atlas/atlas/internal/plain"
)

// SyntaxError is a file that is not a well-formed plist, or is past a limit.
type SyntaxError struct {
	Path  string
	Line  int // 0 if the fault has no line
	Cause string
	Fix   string
}

func (e *SyntaxError) Error() string {
	return fmt.Sprintf("%s: %s; %s", plain.Place(e.Path, e.Line), e.Cause, e.Fix)
}

// FormatError is an atlas whose format is outside 0 to 3. The engine crashes on it.
type FormatError struct {
	Path   string
	Line   int
	Format int
}

func (e *FormatError) Error() string {
	return fmt.Sprintf("%s: format %d is not one that the engine knows, and would crash it; export as format 0, 1, 2 or 3",
		plain.Place(e.Path, e.Line), e.Format)
}

// KindError is a sound plist of another kind than the one asked for.
type KindError struct {
	Path       string
	Kind, Want Kind
}

func (e *KindError) Error() string {
	key := "frames"
	if e.Want == KindAnimations {
		key = "animations"
	}
	return fmt.Sprintf("%s: is %s, not %s; name a plist that has a dictionary of %s", e.Path, e.Kind, e.Want, key)
}

const (
	fixExport = "export it again, or restore it from version control"
	fixLimit  = "no real atlas comes near that, so check that it is the right file"
)

var conflictMarker = regexp.MustCompile(`(?m)^<<<<<<<( |\r?$)`)

// diagnose replaces a parser's complaint by the accident behind it, if it is a common one.
func diagnose(err *SyntaxError, text []byte) {
	if err.Fix == fixLimit {
		return
	}
	start := bytes.TrimSpace(text)
	starts := func(prefix string) bool { return bytes.HasPrefix(start, []byte(prefix)) }
	explain := func(cause, fix string) { err.Line, err.Cause, err.Fix = 0, cause, fix }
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

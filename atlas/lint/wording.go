package lint

import (
	"fmt"
	"image"
	"strconv"

	"github.com/atlas/atlas/diag"
	"github.com/atlas/atlas/internal/plain"
	"github.com/atlas/atlas/plistfmt"
	"github.com/atlas/atlas/texture"
)

// The commonest fixes.
const (
	exportAgain    = "export the atlas again"
	exportTogether = "export the plist and its texture together"
)

func dimensions(size image.Point) string { return fmt.Sprintf("%dx%d", size.X, size.Y) }

// orEngine adds to a fix the engines that would not have the fault, if there are any.
func orEngine(f diag.Diagnostic, sound func(texture.Version) bool) diag.Diagnostic {
	versions := texture.VersionsWhere(sound)
	if len(versions) == 0 {
		return f
	}
	choice := versions[len(versions)-1]
	if sound(texture.DefaultVersion) {
		choice = texture.DefaultVersion
	}
	return f.WithFix("%s, or name the engine if it is %s", f.Fix, texture.Titles(versions)).WithOption("engine " + choice.String())
}

// as gives a finding another severity than its rule's. One that the project has set still wins.
func as(severity diag.Severity, f diag.Diagnostic) diag.Diagnostic {
	f.Severity = severity
	return f
}

// some names the first of several frames, and counts the rest.
func some(frames []*plistfmt.Frame) string {
	if len(frames) == 1 {
		return strconv.Quote(frames[0].Name)
	}
	return strconv.Quote(frames[0].Name) + " and " + plain.Count(len(frames)-1, "more frame")
}

// keyOf names an oddity's key, and the frame that holds it.
func keyOf(odd plistfmt.Oddity) string {
	if odd.Frame == "" || odd.Frame == odd.Key {
		return strconv.Quote(odd.Key)
	}
	return fmt.Sprintf("%q of %q", odd.Key, odd.Frame)
}

func firstAt(odd plistfmt.Oddity) string {
	if odd.FirstLine == 0 {
		return ""
	}
	return fmt.Sprintf(" (first at line %d)", odd.FirstLine)
}

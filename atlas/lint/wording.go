package lint

import (
	"fmt"
	"image"
	"strconv"

	"github.com/atlas/atlas/internal/plain"
	"github.com/atlas/atlas/plistfmt"
)

// The commonest fixes.
const (
	exportAgain    = "export the atlas again"
	exportTogether = "export the plist and its texture together"
)

func dimensions(size image.Point) string { return fmt.Sprintf("%dx%d", size.X, size.Y) }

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

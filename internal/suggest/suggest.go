// Package suggest finds the name that a user probably meant.
package suggest

import (
	"fmt"
	"iter"
	"path"
	"strings"
	"unicode/utf8"

	"github.com/agnivade/levenshtein"
)

// longestName bounds the cost of one comparison, which is quadratic.
const longestName = 256

// Nearest returns the known name that is closest to name, if one is close.
// The order of known does not matter.
func Nearest(name string, known iter.Seq[string]) (nearest string, ok bool) {
	if len(name) > longestName {
		return "", false
	}
	typed := strings.ToLower(name)
	best := max(2, utf8.RuneCountInString(stem(typed))/2)
	for candidate := range known {
		if len(candidate) > longestName {
			continue
		}
		d := distance(typed, strings.ToLower(candidate))
		if d < best || d == best && (!ok || candidate < nearest) {
			nearest, best, ok = candidate, d, true
		}
	}
	return nearest, ok
}

// IsSlip reports whether two names differ by a quarter at most. Among thousands of names, the nearest is often no nearer by chance.
func IsSlip(typed, meant string) bool {
	typed = strings.ToLower(typed)
	return distance(typed, strings.ToLower(meant)) <= max(1, (utf8.RuneCountInString(stem(typed))+2)/4)
}

// distance counts a forgotten folder or extension as one slip.
func distance(typed, candidate string) int {
	return min(levenshtein.ComputeDistance(typed, candidate),
		1+levenshtein.ComputeDistance(stem(typed), stem(candidate)))
}

func stem(name string) string {
	name = name[strings.LastIndexAny(name, `/\`)+1:]
	return strings.TrimSuffix(name, path.Ext(name))
}

// Fix returns `did you mean "x"?`, or nothing if no name is close.
func Fix(name string, known iter.Seq[string]) string {
	if nearest, ok := Nearest(name, known); ok {
		return fmt.Sprintf("did you mean %q?", nearest)
	}
	return ""
}

// Hint is Fix for the end of a message.
func Hint(name string, known iter.Seq[string]) string {
	if fix := Fix(name, known); fix != "" {
		return "; " + fix
	}
	return ""
}

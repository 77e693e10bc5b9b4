// Package pick chooses sprite frames by name or by glob.
package pick

import (
	"fmt"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
	"github.com/maruel/natural"

	"github.com/atlas/atlas/internal/suggest"
)

// Names is what can be chosen from.
type Names struct {
	frames, aliases []string
	known           map[string]bool
}

// From prepares to choose among frames and their aliases, given in any order.
func From(frames, aliases []string) *Names {
	n := &Names{frames: Sorted(frames), aliases: Sorted(aliases), known: map[string]bool{}}
	for _, name := range slices.Concat(frames, aliases) {
		n.known[name] = true
	}
	return n
}

// Sorted returns names in natural order, which has run_2 before run_10.
func Sorted(names []string) []string {
	return slices.SortedFunc(slices.Values(names), func(a, b string) int {
		switch {
		case natural.Less(a, b):
			return -1
		case natural.Less(b, a):
			return 1
		}
		return strings.Compare(a, b)
	})
}

// Match returns the name that pattern is, or else the frames that it matches as
// a glob, in natural order. Aliases are tried only if no frame matches, since
// they would show a frame twice. A name is not a path: * matches slashes too.
func (n *Names) Match(pattern string) ([]string, error) {
	if n.known[pattern] {
		return []string{pattern}, nil
	}
	flat := strings.NewReplacer("/", "\x00", `\`, "\x00")
	glob := flat.Replace(pattern)
	for _, names := range [][]string{n.frames, n.aliases} {
		var matched []string
		for _, name := range names {
			if ok, _ := doublestar.Match(glob, flat.Replace(name)); ok { // a bad glob matches nothing
				matched = append(matched, name)
			}
		}
		if len(matched) > 0 {
			return matched, nil
		}
	}
	problem := "no frame is named"
	if strings.ContainsAny(pattern, "*?[{") {
		problem = "no frame matches"
	}
	hint := suggest.Hint(pattern, slices.Values(slices.Concat(n.frames, n.aliases)))
	if hint == "" && len(n.frames) > 0 {
		hint = fmt.Sprintf("; names here look like %q", n.frames[0])
	}
	return nil, fmt.Errorf("%s %q%s", problem, pattern, hint)
}

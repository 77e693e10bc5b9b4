// Package pick chooses sprite frames by name or by glob.
package pick

import (
	"fmt"
	"iter"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
	"github.com/maruel/natural"

	"github.com/atlas/atlas/internal/limit"
	"github.com/atlas/atlas/internal/plain"
	"github.com/atlas/atlas/internal/suggest"
)

// Compare is natural order, which has run_2 before run_10.
func Compare(a, b string) int {
	switch {
	case natural.Less(a, b):
		return -1
	case natural.Less(b, a):
		return 1
	}
	return strings.Compare(a, b)
}

// Names is what can be chosen from, in natural order.
type Names []string

// From prepares to choose among names.
func From(names iter.Seq[string]) Names { return slices.Compact(slices.SortedFunc(names, Compare)) }

// Match returns the name that pattern is, or else those that it matches as a
// glob. A name is not a path: * matches slashes too.
func (n Names) Match(pattern string) (matched []string, err error) {
	if _, found := slices.BinarySearchFunc(n, pattern, Compare); found {
		return []string{pattern}, nil
	}
	flat := strings.NewReplacer("/", "\x00", `\`, "\x00")
	glob := flat.Replace(pattern)
	for _, name := range n {
		// The name itself is tested again, as natural order is not total on numbers past 64 bits.
		if ok, _ := doublestar.Match(glob, flat.Replace(name)); ok || name == pattern { // a bad glob matches nothing
			matched = append(matched, name)
		}
	}
	if len(matched) > 0 {
		return matched, nil
	}
	problem := "no frame is named"
	if strings.ContainsAny(pattern, "*?[{") {
		problem = "no frame matches"
	}
	hint := suggest.Hint(pattern, slices.Values(n))
	if hint == "" && len(n) > 0 {
		hint = fmt.Sprintf("; names here look like %q", n[0])
	}
	return nil, fmt.Errorf("%s %q%s", problem, pattern, hint)
}

// MatchAll joins the matches of each pattern, in the order of the patterns.
func (n Names) MatchAll(patterns []string) (matched []string, err error) {
	for _, pattern := range patterns {
		names, err := n.Match(pattern)
		if err != nil {
			return nil, err
		}
		if matched = append(matched, names...); len(matched) > limit.Frames {
			return nil, fmt.Errorf("the chosen frames are past the limit of %s; choose fewer", plain.Number(limit.Frames))
		}
	}
	return matched, nil
}

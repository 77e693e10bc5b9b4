package config

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/atlas/atlas/internal/files"
)

// A pattern matches files and folders much as a line of .gitignore does, but in any case.
type pattern struct{ glob string }

func (p *pattern) UnmarshalText(text []byte) error {
	glob := strings.ToLower(strings.TrimRight(files.FromWindows(string(text)), "/"))
	switch {
	case strings.HasPrefix(glob, "!"):
		return fmt.Errorf("the pattern %q starts with !, but patterns cannot be negated; list the paths that are meant", text)
	case glob == "" || !doublestar.ValidatePattern(glob):
		return fmt.Errorf("%q is not a pattern; write one like res/old or res/**/test_*.plist", text)
	case strings.Count(glob, "{") > mostAlternations || strings.Count(glob, "**") > mostAlternations:
		return fmt.Errorf("the pattern %q has more than %d of { or **; write it as several", text, mostAlternations)
	case !strings.Contains(glob, "/"):
		glob = "**/" + glob
	}
	p.glob = strings.TrimPrefix(path.Clean(glob), "/")
	return nil
}

// mostAlternations bounds the time of a match, which each one multiplies.
const mostAlternations = 4

// match returns the outermost of a file's folders that the pattern matches, or the file itself, or "".
func (p pattern) match(file string) string {
	file = strings.ToLower(file)
	for end := 1; end <= len(file) && p.glob != ""; end++ {
		if (end == len(file) || file[end] == '/') && doublestar.MatchUnvalidated(p.glob, file[:end]) {
			return file[:end]
		}
	}
	return ""
}

func matchesAny(patterns []pattern, file string) bool {
	return slices.ContainsFunc(patterns, func(p pattern) bool { return p.match(file) != "" })
}

package game

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/atlas/atlas/internal/files"
)

// A Pattern matches files and folders much as a line of .gitignore does, but in any case.
type Pattern struct{ glob string }

// UnmarshalText reads a pattern as atlas.toml spells it.
func (p *Pattern) UnmarshalText(text []byte) error {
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
func (p Pattern) match(file string) string {
	file = strings.ToLower(file)
	for end := 1; end <= len(file) && p.glob != ""; end++ {
		if (end == len(file) || file[end] == '/') && doublestar.MatchUnvalidated(p.glob, file[:end]) {
			return file[:end]
		}
	}
	return ""
}

// Matches reports whether any of the patterns matches a file, or a folder that holds it.
func (g *Game) Matches(patterns []Pattern, file string) bool {
	if len(patterns) == 0 {
		return false
	}
	file = g.fromDir(file)
	return slices.ContainsFunc(patterns, func(p Pattern) bool { return p.match(file) != "" })
}

// fromDir spells a path from the folder that patterns start at.
func (g *Game) fromDir(file string) string {
	rel, _ := files.Below(g.Dir, file)    // a pattern may start with ../
	return cmp.Or(rel, files.Slash(file)) // there is no such path across Windows drives
}

// globEscaper makes the characters of a glob stand for themselves. A backslash would be taken for a slash.
var globEscaper = strings.NewReplacer("*", "[*]", "?", "[?]", "[", "[[]", "{", "[{]", "}", "[}]")

// PatternFor spells a pattern that matches one file.
func (g *Game) PatternFor(file string) string {
	pattern := globEscaper.Replace(g.fromDir(file))
	if !strings.Contains(pattern, "/") || pattern[0] == '!' {
		return "/" + pattern
	}
	return pattern
}

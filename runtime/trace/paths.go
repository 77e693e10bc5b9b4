package trace

import (
	"os"
	"path"
	"path/filepath"
	"strings"
)

// Paths finds a game's files on this machine, from their paths on the device
// that made the trace.
type Paths struct {
	// Root is the folder that relative paths start from.
	Root string
	// Prefixes maps a path's leading folders, such as assets or /data/app/game,
	// to a folder here. That is relative to Root, and may be empty for Root itself.
	Prefixes map[string]string
}

// Locate is for [runtime.Assets]. Backslashes count as slashes, and the longest
// prefix that fits is replaced, whatever its case.
func (p Paths) Locate(spelled string) string {
	spelled = clean(spelled)
	dir, rest, chosen := "", spelled, ""
	for prefix, replacement := range p.Prefixes {
		lead := strings.TrimSuffix(clean(prefix), "/") + "/"
		if len(spelled) < len(lead) || !strings.EqualFold(spelled[:len(lead)], lead) {
			continue
		}
		if tail := spelled[len(lead):]; len(tail) < len(rest) || len(tail) == len(rest) && prefix < chosen {
			dir, rest, chosen = replacement, tail, prefix
		}
	}
	if here := filepath.Join(dir, rest); filepath.IsAbs(here) {
		return here
	}
	return filepath.Join(p.Root, dir, rest)
}

// Guess returns the prefix whose removal turns a path into that of a file below Root.
func (p Paths) Guess(spelled string) (prefix string, ok bool) {
	spelled = clean(spelled)
	for i := range len(spelled) {
		if spelled[i] != '/' {
			continue
		}
		if _, err := os.Stat(filepath.Join(p.Root, spelled[i+1:])); err == nil {
			return spelled[:i+1], true
		}
	}
	return "", false
}

func clean(spelled string) string { return path.Clean(strings.ReplaceAll(spelled, `\`, "/")) }

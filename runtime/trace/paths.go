package trace

import (
	"errors"
	"fmt"
	"io/fs"
	"path"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/atlas/atlas/diag"
	"github.com/atlas/atlas/internal/files"
	"github.com/atlas/atlas/runtime"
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
// prefix that fits is replaced, whatever its case. Failing that, an Apple app's bundle stands for the root.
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
	if chosen == "" && InBundle(rest) != rest && !files.Exists(rest) {
		rest = InBundle(rest)
	}
	if here := filepath.Join(dir, rest); filepath.IsAbs(here) {
		return here
	}
	return filepath.Join(p.Root, dir, rest)
}

var bundle = regexp.MustCompile(`^/.*?\.app/(Contents/Resources/)?`)

// InBundle returns a path without the Apple app's bundle that it lies in, whose
// place changes with each installation. Other paths stay as they are.
func InBundle(spelled string) string { return spelled[len(bundle.FindString(spelled)):] }

func clean(spelled string) string { return path.Clean(files.FromWindows(spelled)) }

// explain adds the way out to the error of a file that was not found.
func (p Paths) explain(err error) diag.Diagnostic {
	failed, isLoad := errors.AsType[*runtime.LoadError](err)
	if !isLoad {
		return diag.From(err)
	}
	d := diag.From(failed.Err).Because(err)
	if d.Fix != "" || !errors.Is(err, fs.ErrNotExist) {
		return d
	}
	if prefix := p.guessPrefix(failed.Path); prefix != "" {
		return d.WithFix("it is found without the device's prefix").WithOption(fmt.Sprintf("map-path %q", prefix))
	}
	return d.WithFix("give the folder of the game's files").WithOption("root")
}

// guessPrefix returns the prefix whose removal turns a path into that of a file below the root.
func (p Paths) guessPrefix(spelled string) (prefix string) {
	spelled = files.FromWindows(spelled)
	for part := range strings.SplitAfterSeq(spelled, "/") {
		if files.Exists(filepath.Join(p.Root, spelled[len(prefix):])) {
			return prefix
		}
		prefix += part
	}
	return ""
}

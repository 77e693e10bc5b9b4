// Package memory says what a game's textures cost on a device, and how that
// stands to a budget and to an earlier run. It reads only their headers.
package memory

import (
	"errors"
	"io"
	"slices"

	"github.com/atlas/atlas/atlas/game"
	"github.com/atlas/atlas/internal/files"
	"github.com/atlas/atlas/texture"
)

// Options are the settings of [Price]. The game has the engine and the device.
type Options struct {
	// Budget is the most that the total may be, in bytes, or nil.
	Budget *int64
	// Baseline is an earlier run to compare with, or nil.
	Baseline *Baseline
	// MaxGrowth is how far the total may exceed the baseline's.
	MaxGrowth Allowance

	// Accepts, if set, reports whether a texture may go unpriced, as one that is missing or
	// encrypted. The path is that of the file that names it, or its own if none does.
	Accepts func(path string, cause error) bool

	// Dump chooses among the dumps in a log, from 1. Zero is the last.
	Dump int
	// Stdin is the log that the path "-" stands for.
	Stdin io.Reader
}

// Price works out what it costs to load all that the paths lead to. Each is a plist, a
// texture, a folder, a glob, or a screen: a file that names art, such as a UI file. A lone
// path may instead be a log with the text of the engine's getCachedTextureInfo. Price
// fails only if it can price nothing: see [Report.Problems].
func Price(g *game.Game, paths []string, o Options) (*Report, error) {
	r, err := read(g, paths, o)
	if err != nil {
		return nil, err
	}
	r.Incomplete = len(r.Problems) > 0
	if r.Dump != nil {
		r.checkDump(o.Budget != nil || o.MaxGrowth.limited())
	}
	if o.Baseline != nil {
		r.compare(o.Baseline, o.MaxGrowth)
	}
	if o.Budget != nil {
		r.Budget = &Budget{Bytes: *o.Budget, Exceeded: r.TotalBytes > *o.Budget}
	}
	return r, nil
}

func read(g *game.Game, paths []string, o Options) (*Report, error) {
	if o.Stdin != nil && slices.Equal(paths, []string{"-"}) {
		return readDump(o.Stdin, "stdin", o.Dump)
	}
	selected := g.Select(paths, func(path string) bool { return game.IsPlist(path) || texture.HasExtension(path) })
	if len(selected.Files) == 1 && !isPlistOrTexture(selected.Files[0].Path) {
		path := selected.Files[0].Path
		r, err := readLog(path, o.Dump)
		if err == nil {
			r.Problems = selected.Problems
		}
		if !errors.Is(err, errNoLog) || !game.NamesArt(path) { // a log may be saved as JSON, and so may a screen
			return r, err
		}
	}
	return (&pricer{game: g, accepts: o.Accepts, told: map[string]bool{}}).price(selected)
}

func readLog(path string, dump int) (*Report, error) {
	log, _, err := files.Open(path)
	if err != nil {
		return nil, err
	}
	defer log.Close()
	return readDump(log, path, dump)
}

// isPlistOrTexture knows a texture by its content too, as the engine does.
func isPlistOrTexture(path string) bool {
	if game.IsPlist(path) || texture.HasExtension(path) {
		return true
	}
	if game.NamesArt(path) {
		return false
	}
	_, err := texture.Probe(path, texture.Key{})
	return !errors.Is(err, texture.ErrNotTexture) && !errors.Is(err, texture.ErrEmpty)
}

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

	// Dump chooses among the dumps in a log, from 1. Zero is the last.
	Dump int
	// Stdin is the log that the path "-" stands for.
	Stdin io.Reader
}

// Price works out what it costs to load all that the paths lead to. Each is a plist, a
// texture, a folder or a glob. A lone path may instead be a log with the text of the
// engine's getCachedTextureInfo. Price fails only if it can price nothing: see
// [Report.Problems].
func Price(g *game.Game, paths []string, o Options) (*Report, error) {
	r, err := read(g, paths, o)
	if err != nil {
		return nil, err
	}
	r.Incomplete = len(r.Problems) > 0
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
	if len(selected.Files) != 1 || !mayBeLog(selected.Files[0].Path) {
		return priceFiles(selected)
	}
	log, _, err := files.Open(selected.Files[0].Path)
	if err != nil {
		return nil, err
	}
	defer log.Close()
	r, err := readDump(log, selected.Files[0].Path, o.Dump)
	if err == nil {
		r.Problems = append(r.Problems, selected.Problems...)
	}
	return r, err
}

// mayBeLog knows a texture by its content too, as the engine does.
func mayBeLog(path string) bool {
	if game.IsPlist(path) || texture.HasExtension(path) {
		return false
	}
	_, err := texture.Probe(path, texture.Key{})
	return errors.Is(err, texture.ErrNotTexture) || errors.Is(err, texture.ErrEmpty)
}

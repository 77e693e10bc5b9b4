package main

import (
	"github.com/atlas/atlas/atlas"
	"github.com/atlas/atlas/atlas/game"
)

// selectAtlases opens the atlases that the PATH arguments lead to, and returns what work
// makes of each. It reports the inputs that it cannot read, and fails if none is left.
func selectAtlases[R any](a *app, args []string, work func(*atlas.Atlas) R) (*game.Selection, []R, error) {
	selected := a.game.Select(args, game.IsPlist)
	results := game.EachAtlas(selected, selected.Files, work)
	if len(results) == 0 {
		return selected, nil, selected.Empty("atlas")
	}
	a.problems(selected.Problems)
	return selected, results, nil
}

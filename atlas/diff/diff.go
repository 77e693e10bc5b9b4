// Package diff compares what a game would draw from two sets of atlases.
//
// It decodes every atlas once, to hash its frames, and pairs the frames up by
// name and hash. Only where the two of a pair differ does it go back to the pixels.
package diff

import (
	"errors"
	"path"
	"path/filepath"
	"slices"

	"github.com/atlas/atlas/atlas"
	"github.com/atlas/atlas/atlas/game"
	"github.com/atlas/atlas/internal/files"
)

// Options are the settings of [Compare]. The game has the engine and the device.
type Options struct {
	// Tolerance is how many levels of 255 a frame's pixels may be off by, and still be the same.
	Tolerance int
	// Strict counts a frame that is only trimmed or turned otherwise as a difference.
	Strict bool
	// Accepts, if set, reports whether a plist may go uncompared for want of its
	// texture, as one that is missing or encrypted.
	Accepts func(plist string, cause error) bool
}

type comparer struct {
	Options
	game *game.Game
}

// Compare finds what differs between two trees. Each is a plist, a folder or a glob.
// It goes on past an atlas that it cannot read: see [Report.Problems].
func Compare(g *game.Game, before, after string, o Options) (*Report, error) {
	trees := [2]*game.Selection{g.Select([]string{before}, game.IsPlist), g.Select([]string{after}, game.IsPlist)}
	if problems := slices.Concat(trees[0].Problems, trees[1].Problems); len(problems) > 0 && (len(trees[0].Files) == 0 || len(trees[1].Files) == 0) {
		return nil, errors.Join(problems...)
	}
	r := &Report{comparer: comparer{o, g}}
	snapshots := r.read(trees)
	r.Problems = slices.Concat(trees[0].Problems, trees[1].Problems)
	if len(snapshots[0])+len(snapshots[1]) == 0 && (len(r.Problems) > 0 || r.Unreadable == 0) {
		both := game.Selection{
			Args: []string{before, after}, Problems: r.Problems,
			Ignored: slices.Concat(trees[0].Ignored, trees[1].Ignored), OtherPlists: trees[0].OtherPlists + trees[1].OtherPlists,
		}
		return nil, both.Empty("atlas")
	}
	if err := r.compare(snapshots[0], snapshots[1]); err != nil {
		return nil, err
	}
	return r, nil
}

// read takes snapshots of both trees. An atlas that cannot be read on one side
// is left out of the other, where its frames would seem added or removed.
func (r *Report) read(trees [2]*game.Selection) (snapshots [2][]*snapshot) {
	unread := map[string]int{}
	for side, keys := range treeKeys(trees[0].Files, trees[1].Files) {
		tree := trees[side]
		for _, key := range keys {
			unread[key]++
		}
		for _, s := range game.EachAtlas(tree, tree.Files, func(a *atlas.Atlas) *snapshot { return r.comparer.snapshot(a, keys[a.Path]) }) {
			switch {
			case s.err == nil:
				snapshots[side] = append(snapshots[side], s)
				unread[s.key]--
			case !r.comparer.accepts(s, trees[1-side]):
				tree.Problems = append(tree.Problems, s.err)
			}
		}
		r.Unreadable += len(tree.Files) - tree.OtherPlists - len(snapshots[side])
	}
	for side := range snapshots {
		snapshots[side] = slices.DeleteFunc(snapshots[side], func(s *snapshot) bool { return r.Unreadable > 0 && unread[s.key] > 0 })
	}
	return snapshots
}

// accepts also asks about the same plist in the other tree, since a game's settings name the files of only one checkout.
func (c *comparer) accepts(s *snapshot, other *game.Selection) bool {
	if c.Accepts == nil {
		return false
	}
	return c.Accepts(s.path, s.err) || len(other.Files) > 0 && c.Accepts(files.Slash(filepath.Join(other.Base(), s.key)), s.err)
}

// treeKeys maps each plist to its path within its tree. Two lone plists are
// versions of each other, whatever their names.
func treeKeys(before, after []game.File) (keys [2]map[string]string) {
	for side, tree := range [][]game.File{before, after} {
		keys[side] = map[string]string{}
		for _, file := range tree {
			key, err := filepath.Rel(file.Root, file.Path)
			if file.Named || err != nil {
				key = path.Base(file.Path)
			}
			keys[side][file.Path] = files.Slash(key)
		}
	}
	if len(before) == 1 && len(after) == 1 && (before[0].Named || after[0].Named) {
		keys[0][before[0].Path] = keys[1][after[0].Path]
	}
	return keys
}

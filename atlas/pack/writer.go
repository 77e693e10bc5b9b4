package pack

import (
	"bytes"
	"crypto/sha256"
	"maps"
	"slices"
	"sync"

	"github.com/atlas/atlas/atlas/game"
	"github.com/atlas/atlas/diag"
	"github.com/atlas/atlas/internal/files"
)

// Writer puts results on the disk. It replaces an atlas and its texture, and refuses to
// lose anything else. The zero value is ready, and may be used concurrently.
type Writer struct {
	// Game is the game that the outputs belong to. Nil is one with no settings.
	Game *game.Game
	// Index says what else uses a texture that is to be replaced. If it is nil, the game around the output is read.
	Index *game.Index
	// InPlace lets a result replace the files that it was made from.
	InPlace bool
	// Force writes although something is lost, and adds that to the result's warnings.
	Force bool
	// DryRun changes nothing, and fills in [Result.Stale].
	DryRun bool
	// Owns, if set, tells which files the caller made itself. Replacing one loses nothing.
	Owns func(path string) bool

	mu      sync.Mutex
	spared  pathSet
	claimed map[string][sha256.Size]byte // the outputs so far, by pathKey
	indexes map[string]*game.Index       // by the game's root
}

// A pathSet knows files through any link.
type pathSet map[string]bool

func newPathSet(paths ...string) pathSet {
	s := pathSet{}
	for _, path := range paths {
		s[files.Real(path)] = true
	}
	return s
}

func (s pathSet) has(path string) bool { return s[files.Real(path)] }

// pathKey is the same for paths that some file system takes for one.
func pathKey(path string) string { return foldedKey(files.Real(path)) }

// Write puts the files of all the results in place, or none. It fails if an input has changed
// since it was read. It leaves alone the files that are up to date, and removes the pages of
// an earlier run that this one has no use for. It returns the paths of those.
func (w *Writer) Write(results ...*Result) (removed []string, err error) {
	var batch files.Batch
	defer batch.Discard()
	for _, r := range results {
		changed, leftOver, err := w.check(r, &batch)
		if err != nil {
			return nil, err
		}
		if w.DryRun {
			for _, file := range changed {
				leftOver = append(leftOver, file.Path)
			}
			r.Stale = slices.Sorted(slices.Values(leftOver))
			continue
		}
		for _, file := range changed {
			if _, err := batch.Add(file.Path, files.Bytes(file.Data)); err != nil {
				return nil, err
			}
		}
		for _, path := range leftOver {
			batch.Remove(path)
		}
		r.Removed, removed = leftOver, append(removed, leftOver...)
	}
	if w.DryRun {
		return nil, nil
	}
	return removed, batch.Commit()
}

// check returns the files to write and to remove, and has the batch require what it saw of them.
func (w *Writer) check(r *Result, batch *files.Batch) (changed []File, leftOver []string, err error) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.claimed == nil {
		w.claimed, w.indexes = map[string][sha256.Size]byte{}, map[string]*game.Index{}
	}
	if w.Game == nil {
		w.Game = &game.Game{}
	}
	batch.Require(r.versions...)
	there := w.newDestination(r)
	losses, sums := slices.Clone(r.losses), map[string][sha256.Size]byte{}
	for _, file := range r.Files {
		key, sum := pathKey(file.Path), sha256.Sum256(file.Data)
		earlier, claimed := w.claimed[key]
		switch sums[key] = sum; {
		case claimed && earlier != sum:
			return nil, nil, diag.Errorf(file.Path, 0, "two atlases would be written there").WithFix("give each a folder of its own")
		case claimed: // a texture that they share
			continue
		}
		if err := there.checkInput(file.Path); err != nil {
			return nil, nil, err
		}
		if version := files.VersionOf(file.Path); !upToDate(file) && !there.holdsSamePicture(file) {
			batch.Require(version)
			changed = append(changed, file)
		}
	}
	for _, file := range slices.Backward(changed) { // a plist in the way says more than its texture
		losses = append(losses, there.lostByReplacing(file)...)
	}
	forced, err := allow(w.Force, losses...)
	if err != nil {
		return nil, nil, err
	}
	r.Warnings = append(r.Warnings, forced...)
	maps.Copy(w.claimed, sums)
	return changed, there.leftOver(), nil
}

func upToDate(file File) bool {
	old, err := files.Read(file.Path, 2*int64(len(file.Data)))
	if files.HasExt(file.Path, ".plist", ".json") && !bytes.Equal(old, file.Data) { // git may have checked it out for Windows
		old = bytes.ReplaceAll(old, []byte("\r\n"), []byte("\n"))
	}
	return err == nil && bytes.Equal(old, file.Data)
}

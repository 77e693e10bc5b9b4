// Package game is the one model of a game's files: which there are, where the
// engine finds each, which paths are one file, and who uses what.
package game

import (
	"slices"
	"sync"

	"github.com/atlas/atlas/diag"
	"github.com/atlas/atlas/internal/files"
	"github.com/atlas/atlas/texture"
)

// Options say how a game is laid out, and what it runs on.
type Options struct {
	// Dir is the folder of atlas.toml, where patterns start. It is empty without one.
	Dir string
	// Ignore lists what a search of a folder passes over.
	Ignore []Pattern

	// SearchOrder lists the folders that the game's paths start from. The first
	// that has a file wins, so a hot update comes before its base.
	SearchOrder []string
	// Resolutions lists the folders, such as hd, that are tried for a file before its own.
	Resolutions []string
	// SearchPaths lists further folders, for a file that is not found otherwise.
	SearchPaths []string
	// Namesakes means that the game passes each plist's namesake as its texture, whatever the plist names.
	Namesakes bool
	// Sources lists the folders and files of the game's code. Without any, they are looked for beside the resources.
	Sources []string
	// Choices are the game's variants, beside resolution, platform and language.
	Choices []Choice

	// Key opens encrypted CCZ textures.
	Key texture.Key
	// Engine decides which textures load, and what they cost.
	Engine texture.Engine

	// Warn, if set, is told of files that were put back after an interrupted write.
	Warn func(diag.Diagnostic)
	// Progress, if set, is called as each long step starts. The total is -1 if it is unknown.
	Progress func(step string, total int) Progress
}

// Check refuses a folder to search that is not there, since the search would go on without it.
func (o Options) Check() error {
	for _, dir := range slices.Concat(o.SearchOrder, o.SearchPaths) {
		if !files.IsFolder(dir) {
			return diag.Errorf("", 0, "the search path %s is not a folder", dir).WithFix("check its spelling")
		}
	}
	return nil
}

// A Game answers for a game's files. The zero value is ready, and may be used
// concurrently. It lists each folder once, so make a new one to see later changes.
type Game struct {
	Options

	listings   memo[listing]
	realDirs   memo[string]
	identities memo[string]
}

// Progress follows one long step.
type Progress interface {
	Add(n int64) // from any goroutine
	Done()
}

// Start announces a long step.
func (g *Game) Start(step string, total int) Progress {
	if g.Progress == nil {
		return noProgress{}
	}
	return g.Progress(step, total)
}

type noProgress struct{}

func (noProgress) Add(int64) {}
func (noProgress) Done()     {}

// A memo works out a value once for each path.
type memo[V any] struct{ values sync.Map }

func (m *memo[V]) get(path string, compute func(path string) V) V {
	value, ok := m.values.Load(path)
	if !ok {
		value, _ = m.values.LoadOrStore(path, sync.OnceValue(func() V { return compute(path) }))
	}
	return value.(func() V)()
}

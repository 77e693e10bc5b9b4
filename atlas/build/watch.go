package build

import (
	"context"
	"errors"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/bmatcuk/doublestar/v4"
	"github.com/fsnotify/fsnotify"

	"github.com/atlas/atlas/atlas/game"
	"github.com/atlas/atlas/diag"
	"github.com/atlas/atlas/internal/files"
)

// quiet is how long the files must stay as they are before a build starts. An editor saves in several steps.
const quiet = 150 * time.Millisecond

// Watch builds a project now, and again whenever its art or its settings change, until ctx ends. It calls
// load before each build, and report after each that did something, failed, or followed a failure.
// It returns an error only if the first load fails, or the system cannot watch the files.
func Watch(ctx context.Context, load func() (*Project, error), opts Options, report func(*Result, error)) error {
	notifier, err := fsnotify.NewWatcher()
	if err != nil {
		return cannotWatch("", err)
	}
	defer notifier.Close()
	w := &watcher{Watcher: notifier, folders: map[string]bool{}, paths: map[string]bool{}}
	for first, failed := true, false; ; first = false {
		var result *Result
		project, err := load()
		if err == nil {
			if err := w.follow(project, &game.Game{Options: opts.Game}); err != nil { // before the build, so that no change is missed
				return err
			}
			result, err = Run(ctx, project, opts)
		} else if first {
			return err
		}
		if ctx.Err() == nil && (first || failed || err != nil || !result.Idle()) {
			report(result, err)
		}
		if failed = err != nil; !w.await(ctx) {
			return nil
		}
	}
}

func cannotWatch(path string, err error) error {
	return diag.Errorf(path, 0, "cannot watch for changes: %w", err).WithFix("on Linux, raise the limits in /proc/sys/fs/inotify")
}

// A watcher knows what matters to a build, by real paths.
type watcher struct {
	*fsnotify.Watcher
	folders map[string]bool // in which any change matters
	paths   map[string]bool
}

// follow adds what a project reads. What it read before stays, so that a broken .tps file hides nothing.
func (w *watcher) follow(p *Project, g *game.Game) error {
	atlases, _ := p.atlases(g) // the build reports that
	sources := slices.Clone(p.TPS)
	if p.File != "" {
		sources = append(sources, p.File)
	}
	for _, a := range atlases {
		sources = append(sources, a.Sources...)
	}
	for i, source := range sources {
		if !files.Exists(source) && strings.ContainsAny(source, "*?[{") {
			sources[i], _ = doublestar.SplitPattern(source)
		}
		// It may be replaced by a rename, or not be there yet, and only its folder tells of that.
		path := files.Abs(sources[i])
		for !files.IsFolder(filepath.Dir(path)) && path != filepath.Dir(path) {
			path = filepath.Dir(path)
		}
		for _, path := range []string{filepath.Join(files.Real(filepath.Dir(path)), filepath.Base(path)), files.Real(path)} {
			w.paths[path] = true
			if err := w.add(filepath.Dir(path)); err != nil {
				return err
			}
		}
	}
	// A folder may be made in a new one before that is watched.
	for more := true; more; {
		more = false
		for _, dir := range g.Folders(sources) {
			more, w.folders[dir] = more || !w.folders[dir], true
			if err := w.add(dir); err != nil {
				return err
			}
		}
	}
	return nil
}

func (w *watcher) add(dir string) error {
	w.paths[dir] = true // if it is renamed, all that is in it goes with no event of its own
	if err := w.Add(dir); err != nil && !errors.Is(err, fs.ErrNotExist) && !errors.Is(err, fs.ErrPermission) {
		return cannotWatch(dir, err)
	}
	return nil
}

// await returns true once something has changed and come to rest, and false when ctx ends.
func (w *watcher) await(ctx context.Context) bool {
	var rested <-chan time.Time
	for {
		select {
		case <-ctx.Done():
			return false
		case <-rested:
			return true
		case <-w.Errors: // events were lost
			rested = time.After(quiet)
		case event := <-w.Events:
			hidden := strings.HasPrefix(filepath.Base(event.Name), ".") // as drafts and the state are
			if w.paths[event.Name] || w.folders[filepath.Dir(event.Name)] && !hidden {
				rested = time.After(quiet)
			}
		}
	}
}

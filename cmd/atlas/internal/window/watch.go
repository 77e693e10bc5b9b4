package window

import (
	"maps"
	"os"

	"github.com/atlas/atlas/internal/files"
)

// watcher notices when files have changed and come to rest. It polls, which also
// works on network shares and when an editor replaces a file by renaming.
type watcher struct {
	loaded stamps // as the source read them
	seen   stamps // at the latest poll
}

type stamps map[string]files.Stamp

// stampOf gives the zero value for a file that is absent.
func stampOf(path string) files.Stamp {
	info, err := os.Stat(path)
	if err != nil {
		return files.Stamp{}
	}
	return files.StampOf(info)
}

// follow watches paths. One that was watched before keeps its stamp, so that a
// change in the middle of a load is not missed.
func (w *watcher) follow(paths []string) {
	loaded := stamps{}
	for _, path := range paths {
		known, ok := w.loaded[path]
		if !ok {
			known = stampOf(path)
		}
		loaded[path] = known
	}
	w.loaded, w.seen = loaded, loaded
}

// changed reports, once, that the files have changed and then stood still from
// one poll to the next.
func (w *watcher) changed() bool {
	now := stamps{}
	for path := range w.loaded {
		now[path] = stampOf(path)
	}
	atRest := maps.Equal(now, w.seen)
	w.seen = now
	if !atRest || maps.Equal(now, w.loaded) {
		return false
	}
	w.loaded = now
	return true
}

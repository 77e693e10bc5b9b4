package files

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
)

// hiddenPrefix starts the names of drafts, backups and journals.
const hiddenPrefix = ".atlas-"

// NeedsMending reports whether a name in a folder is a sign of a write that was never finished, or still runs.
func NeedsMending(name string) bool { return name == journalName || isAbandonedDraft(name) }

// Mend cleans up after a run that was killed as it wrote into a folder. If its
// commit was unfinished, Mend puts the old files back, in the commit's other
// folders too, and lists them. It waits for a commit that is still running.
func Mend(dir string) (restored []string, err error) {
	var ring []string
	for next := Real(dir); !slices.Contains(ring, next) && Exists(filepath.Join(next, journalName)); {
		one, err := lock([]string{next})
		if err != nil {
			return nil, err
		}
		one.release()
		ring, next = append(ring, next), Real(one[0].resolve(one[0].Next))
	}
	locked, err := lock(ring)
	if err != nil {
		return nil, err
	}
	for _, j := range locked {
		j.durable = j.pending
	}
	if restored, err = locked.undo(); err == nil {
		locked.clear()
	}
	locked.release()
	if err == nil {
		for _, dir := range append(ring, dir) {
			removeAbandonedDrafts(dir)
		}
	}
	return restored, err
}

func removeAbandonedDrafts(dir string) {
	entries, _ := os.ReadDir(dir) // a draft that stays does no harm
	for _, entry := range entries {
		// A journal may need a draft, to tell that its commit is unfinished.
		if isAbandonedDraft(entry.Name()) && !Exists(filepath.Join(dir, journalName)) {
			os.Remove(filepath.Join(dir, entry.Name()))
		}
	}
}

// isAbandonedDraft reports whether the process that a draft is named after has ended.
func isAbandonedDraft(name string) bool {
	var pid int
	if !strings.HasPrefix(name, hiddenPrefix) || !strings.HasSuffix(name, ".tmp") {
		return false
	}
	if _, err := fmt.Sscanf(name, hiddenPrefix+"%d-", &pid); err != nil || pid <= 0 {
		return false
	}
	process, err := os.FindProcess(pid)
	if err != nil {
		return true
	}
	defer process.Release() //nolint:errcheck // it only closes a handle
	return errors.Is(process.Signal(syscall.Signal(0)), os.ErrProcessDone)
}

package files

import (
	"errors"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
)

// ErrChanged is the cause when another program changed a file between the reading and the writing.
var ErrChanged = errors.New("it changed while atlas was working on it, so nothing was written")

// A Version is a file as it was at one moment, or the fact that there was none.
type Version struct {
	path string
	info fs.FileInfo
}

// VersionOf looks at a file. Call it before reading the file.
func VersionOf(path string) Version {
	info, _ := os.Stat(path)
	return Version{path, info}
}

// Check fails if the file has since been written, replaced, made or removed.
func (v Version) Check() error {
	was, is := v.info, VersionOf(v.path).info
	if was == nil && is == nil || was != nil && is != nil && os.SameFile(was, is) && StampOf(was) == StampOf(is) {
		return nil
	}
	return &Error{Path: v.path, Err: ErrChanged, Fix: "run the command again once the other program is done"}
}

// Require has Commit fail, with nothing changed, unless these files are still as they were.
func (b *Batch) Require(versions ...Version) {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.required = append(b.required, versions...)
}

// rename is a variable so that tests can make it fail.
var rename = os.Rename

// Commit puts all the drafts in place and removes the stale files, or changes
// nothing. If the process dies on the way, [Mend] puts the old files back.
func (b *Batch) Commit() error {
	unfinished.RLock()
	defer unfinished.RUnlock()
	changes := b.changes()
	if len(changes) == 1 && len(b.required) == 0 { // one rename is whole by itself
		return b.finish(changes[0].apply())
	}
	journals, err := lockJournals(changes)
	if err != nil {
		return err
	}
	defer journals.release()
	for _, version := range b.required {
		if err := version.Check(); err != nil {
			return err
		}
	}
	if len(changes) == 0 {
		return nil
	}
	if err = journals.write(changes); err == nil {
		err = applyAll(changes, journals)
	}
	if err != nil {
		if _, undoErr := journals.undo(); undoErr != nil {
			b.forget() // the drafts and the journals stay, for Mend to try again
			return errors.Join(err, undoErr)
		}
	}
	journals.clear()
	return b.finish(err)
}

func (b *Batch) finish(err error) error {
	if err == nil {
		b.forget()
	}
	return err
}

func (b *Batch) forget() {
	for _, d := range b.drafts {
		unfinished.temps.Delete(d.temp)
	}
	b.drafts, b.stale, b.required = nil, nil, nil
}

// changes lists the removals and then the drafts. The last of them completes the commit.
func (b *Batch) changes() (changes []draft) {
	for _, path := range b.stale {
		if _, err := os.Lstat(path); err == nil {
			changes = append(changes, draft{name: path, target: filepath.Join(Real(filepath.Dir(path)), filepath.Base(path))})
		}
	}
	return append(changes, b.drafts...)
}

func applyAll(changes []draft, journals journals) error {
	for i, change := range changes {
		if i == len(changes)-1 {
			journals.sync() // after a power cut, the last change must not be there without the others
		} else if err := change.backUp(); err != nil {
			return err
		}
		if err := change.apply(); err != nil {
			return err
		}
	}
	journals.sync()
	return nil
}

// backUp keeps the old file under a hidden name. A link leaves no moment without the file.
func (d draft) backUp() error {
	backup := backupOf(d.target)
	if os.Link(d.target, backup) == nil {
		return nil
	}
	if err := rename(d.target, backup); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return cannotWrite(d.name, err)
	}
	return nil
}

func (d draft) apply() error {
	if d.temp == "" {
		if err := os.Remove(d.target); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return cannotWrite(d.name, err)
		}
	} else if err := rename(d.temp, d.target); err != nil {
		return cannotWrite(d.name, err)
	}
	return nil
}

// lockJournals locks the folders of a commit, once any earlier commit there is finished or undone.
func lockJournals(changes []draft) (journals, error) {
	dirs := map[string]bool{}
	for _, change := range changes {
		dirs[filepath.Dir(change.target)] = true
	}
	for {
		locked, err := lock(slices.Collect(maps.Keys(dirs)))
		i := slices.IndexFunc(locked, func(j *journal) bool { return j.pending })
		if err != nil || i < 0 {
			return locked, err
		}
		locked.release()
		if _, err := Mend(locked[i].dir); err != nil {
			return nil, err
		}
	}
}

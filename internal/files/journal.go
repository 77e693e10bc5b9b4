package files

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/cespare/xxhash/v2"
	"github.com/rogpeppe/go-internal/lockedfile"
)

const (
	journalName    = hiddenPrefix + "journal"
	journalVersion = 1
)

// A journal lies in each folder of a commit while that runs. It is the folder's
// lock, and says how to undo the changes there.
type journal struct {
	record
	dir     string
	file    *lockedfile.File
	pending bool // the file holds a record, and must stay
	durable bool // an old file is at stake, so the order of writes must survive a power cut
}

// A record names files only in its own folder, so that one in a checkout cannot reach others.
type record struct {
	Version int `json:"version"`
	// Last is the file that the last change of the commit moves away. While it exists, the commit is unfinished.
	Last string `json:"last"`
	// Next is the next folder of the commit. The folders form a ring.
	Next    string  `json:"next"`
	Entries []entry `json:"entries"`
}

type entry struct {
	Name    string `json:"name"`
	Existed bool   `json:"existed"`
	Sum     uint64 `json:"sum"` // of the new contents
}

// journals are those of one commit, by folder.
type journals []*journal

// lock waits for other runs. It takes the folders in order, so that two runs cannot wait for each other.
func lock(dirs []string) (locked journals, err error) {
	for _, dir := range slices.Sorted(slices.Values(dirs)) {
		j := &journal{dir: dir}
		if err := j.open(); err != nil {
			locked.release()
			return nil, err
		}
		locked = append(locked, j)
	}
	return locked, nil
}

func (j *journal) open() (err error) {
	path := filepath.Join(j.dir, journalName)
	for {
		if info, err := os.Lstat(path); err == nil && !info.Mode().IsRegular() {
			return &Error{Path: path, Err: errors.New("is not an ordinary file"), Fix: "delete it"}
		}
		if j.file, err = lockedfile.OpenFile(path, os.O_RDWR|os.O_CREATE, 0o666); err != nil {
			return cannotWrite(j.dir, err)
		}
		// The run that we waited for has deleted its journal, and a third may have made a new one.
		locked, _ := j.file.Stat()
		if current, err := os.Lstat(path); err == nil && os.SameFile(locked, current) {
			break
		}
		j.file.Close()
	}
	// A record that is cut short was being written, so no file had changed yet.
	j.pending = json.NewDecoder(j.file).Decode(&j.record) == nil
	if j.pending && j.Version != journalVersion {
		j.file.Close()
		return &Error{Path: path, Err: fmt.Errorf("is a version %d record of an unfinished write", j.Version), Fix: "run the atlas that left it"}
	}
	return nil
}

func (js journals) release() {
	for _, j := range js {
		// Unix must delete before it unlocks. Windows cannot, but refuses while another run has the file open.
		gone := j.pending || os.Remove(j.file.Name()) == nil
		if j.file.Close(); !gone {
			os.Remove(j.file.Name())
		}
	}
}

func (js journals) write(changes []draft) error {
	last, byDir := changes[len(changes)-1], map[string]*journal{}
	for i, j := range js {
		byDir[j.dir] = j
		j.record = record{Version: journalVersion, Last: j.relative(last.moves()), Next: j.relative(js[(i+1)%len(js)].dir)}
	}
	durable := false
	for _, change := range changes {
		_, err := os.Lstat(change.target)
		j := byDir[filepath.Dir(change.target)]
		j.Entries = append(j.Entries, entry{filepath.Base(change.target), err == nil, change.sum})
		durable = durable || err == nil
	}
	for _, j := range js {
		data, _ := json.Marshal(j.record)
		j.pending, j.durable = true, durable
		if _, err := j.file.WriteAt(data, 0); err != nil {
			return cannotWrite(j.dir, err)
		}
		if durable {
			_ = j.file.Sync() // some file systems cannot
		}
	}
	js.sync()
	return nil
}

// relative lets a tree be moved or copied before it is mended.
func (j *journal) relative(path string) string {
	if rel, _ := Below(j.dir, path); rel != "" {
		return rel
	}
	return path // on another drive
}

func (j *journal) resolve(path string) string {
	if filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(j.dir, path)
}

// sync makes the renames so far survive a power cut.
func (js journals) sync() {
	for _, j := range js {
		if !j.durable {
			continue
		}
		if dir, err := os.Open(j.dir); err == nil {
			_ = dir.Sync() // Windows cannot, and keeps renames in order anyway
			dir.Close()
		}
	}
}

// undo puts back the files that an unfinished commit has changed, and lists them.
func (js journals) undo() (restored []string, err error) {
	for _, j := range js {
		if _, err := os.Lstat(j.resolve(j.Last)); err != nil || !j.pending {
			continue
		}
		for _, e := range j.Entries {
			target := filepath.Join(j.dir, filepath.Base(e.Name))
			if undone, err := e.undo(target); err != nil {
				return restored, cannotWrite(target, err)
			} else if undone {
				restored = append(restored, target)
			}
		}
	}
	js.sync()
	return restored, nil
}

// undo leaves a file that someone has written since: it is newer than both of our versions.
func (e entry) undo(target string) (undone bool, err error) {
	sum, err := sumOf(target)
	ours, absent := err == nil && sum == e.Sum, errors.Is(err, fs.ErrNotExist)
	if !e.Existed {
		if ours {
			return true, os.Remove(target)
		}
		return false, nil
	}
	if _, err := os.Lstat(backupOf(target)); err == nil && (ours || absent) {
		return true, rename(backupOf(target), target)
	}
	return false, nil
}

// clear ends a commit that is finished or undone.
func (js journals) clear() {
	for _, j := range js {
		for _, e := range j.Entries {
			os.Remove(backupOf(filepath.Join(j.dir, filepath.Base(e.Name))))
		}
		j.pending = false
		_ = j.file.Truncate(0) // for a run that waits with the file open
	}
}

// backupOf is short whatever the length of the file's name.
func backupOf(target string) string {
	return filepath.Join(filepath.Dir(target), fmt.Sprintf("%s%016x.old", hiddenPrefix, xxhash.Sum64String(filepath.Base(target))))
}

func sumOf(path string) (uint64, error) {
	file, _, err := Open(path)
	if err != nil {
		return 0, err
	}
	defer file.Close()
	sum := xxhash.New()
	_, err = io.Copy(sum, file)
	return sum.Sum64(), err
}

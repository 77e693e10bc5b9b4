package files

import (
	"bufio"
	"cmp"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"sync"

	"github.com/cespare/xxhash/v2"
)

// Write makes path, and its folder, with what write produces. The file appears
// whole, or an earlier one stays as it was.
func Write(path string, write func(io.Writer) error) error {
	var batch Batch
	defer batch.Discard()
	if _, err := batch.Add(path, write); err != nil {
		return err
	}
	return batch.Commit()
}

// Bytes is the write function for data that is in memory.
func Bytes(data []byte) func(io.Writer) error {
	return func(w io.Writer) error {
		_, err := w.Write(data)
		return err
	}
}

// Batch is outputs that belong together: none is put in place until all are
// written. The zero value is ready, and Add may be called concurrently.
type Batch struct {
	mu       sync.Mutex
	drafts   []draft
	stale    []string
	required []Version
}

// A draft is a file's new contents under a hidden name. Without temp, it stands for the file's removal.
type draft struct {
	name, temp, target string
	sum                uint64
}

// moves is the file that is gone once the draft has been applied.
func (d draft) moves() string { return cmp.Or(d.temp, d.target) }

// unfinished holds the drafts and scratch folders of the whole process, because a signal ends all of them.
var unfinished struct {
	sync.RWMutex
	temps sync.Map
}

// Add writes a draft of path under a hidden name beside it, and returns that
// name so that the draft can be read back.
func (b *Batch) Add(path string, write func(io.Writer) error) (temp string, err error) {
	target := Real(path) // a link to the output stays a link
	old, err := os.Stat(target)
	replaces := err == nil
	if replaces && old.Mode()&fs.ModeCharDevice != 0 {
		return path, writeDevice(path, write)
	}
	if replaces {
		if err := requireRegular(path, old); err != nil {
			return "", err
		}
	}
	file, err := create(target)
	if err != nil {
		return "", cannotWrite(path, err)
	}
	defer file.Close()
	sum := xxhash.New()
	defer func() { // also after a failure, for Discard to find
		b.mu.Lock()
		defer b.mu.Unlock()
		b.drafts = append(b.drafts, draft{path, file.Name(), target, sum.Sum64()})
	}()
	if err := fill(path, io.MultiWriter(file, sum), write); err != nil {
		return "", err
	}
	if replaces {
		_ = file.Chmod(old.Mode().Perm()) // some file systems have no modes
		// Without this, a power cut after the rename could lose both versions.
		if err := file.Sync(); err != nil {
			return "", cannotWrite(path, err)
		}
	}
	if err := file.Close(); err != nil {
		return "", cannotWrite(path, err)
	}
	return file.Name(), nil
}

func create(target string) (*os.File, error) {
	unfinished.RLock()
	defer unfinished.RUnlock()
	dir := filepath.Dir(target)
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return nil, err
	}
	// os.CreateTemp would ignore the umask and leave the output private.
	temp := filepath.Join(dir, fmt.Sprintf("%s%d-%s.tmp", hiddenPrefix, os.Getpid(), rand.Text()[:12]))
	file, err := os.OpenFile(temp, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if err != nil {
		return nil, err
	}
	unfinished.temps.Store(temp, nil)
	return file, nil
}

// writeDevice serves an output such as /dev/null, which a rename would destroy.
func writeDevice(path string, write func(io.Writer) error) error {
	file, err := os.OpenFile(path, os.O_WRONLY, 0)
	if err != nil {
		return cannotWrite(path, err)
	}
	defer file.Close()
	return fill(path, file, write)
}

func fill(path string, file io.Writer, write func(io.Writer) error) error {
	buffered := bufio.NewWriterSize(file, 64<<10)
	err := write(buffered)
	// The buffer keeps its first error, so this tells a full disk from a fault of write's own.
	if flushErr := buffered.Flush(); flushErr != nil {
		return cannotWrite(path, flushErr)
	}
	return err
}

func cannotWrite(path string, err error) error {
	cause := errors.New("cannot write: " + Failure(path, err).Err.Error())
	return &Error{Path: path, Err: cause, Fix: "check the folder's permissions and free space"}
}

// Remove has Commit delete an earlier output.
func (b *Batch) Remove(path string) {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.stale = append(b.stale, path)
}

// Discard removes the drafts that were not committed.
func (b *Batch) Discard() {
	for _, d := range b.drafts {
		os.Remove(d.temp)
	}
	b.forget()
}

// Scratch makes a temporary folder, which remove or a signal deletes.
func Scratch() (dir string, remove func(), err error) {
	unfinished.RLock()
	defer unfinished.RUnlock()
	if dir, err = os.MkdirTemp("", "atlas-"); err != nil {
		return "", nil, cannotWrite(os.TempDir(), err)
	}
	unfinished.temps.Store(dir, nil)
	return dir, func() {
		os.RemoveAll(dir)
		unfinished.temps.Delete(dir)
	}, nil
}

// Abandon is for a process that is about to exit on a signal. It lets a commit
// that has begun finish, removes all other drafts, and blocks further writing.
func Abandon() {
	unfinished.Lock()
	for temp := range unfinished.temps.Range {
		os.RemoveAll(temp.(string))
	}
}

// Package incremental lets a command redo only the jobs whose inputs have
// changed, and remove only the stale files that it wrote itself.
//
// A run opens the state, and asks [State.Current] about each job. It does the
// others, and notes each with [State.Record]. [State.Close] ends the run.
package incremental

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"sync"

	"github.com/atlas/atlas/internal/files"
	"github.com/atlas/atlas/internal/limit"
)

const version = 1

// A State remembers what each job made, and from what. R is what a job reports, and is
// stored as JSON. A State may be used concurrently.
type State[R any] struct {
	path, dir string

	mu      sync.Mutex
	jobs    map[string]job[R]
	met     map[string]bool   // the jobs of this run
	written map[string]string // the sum of each file that any run wrote and none removed
	sums    map[string]stamped
	changed bool
	log     *os.File
}

type job[R any] struct {
	Name    string            `json:"name"`
	Key     string            `json:"key"`
	Outputs map[string]string `json:"outputs,omitempty"` // sums, by path
	Result  R                 `json:"result"`
}

// The file is a head, and then a job a line. Each job is appended as it ends,
// so an interrupted run loses no work and forgets no output.
type head struct {
	Version int                `json:"version"`
	Written map[string]string  `json:"written,omitempty"`
	Sums    map[string]stamped `json:"sums,omitempty"`
}

// Open reads the state file at path, if there is one. It stores paths as seen from dir, so
// that the project can move. Nothing is written before Record or Close.
func Open[R any](path, dir string) (*State[R], error) {
	s := &State[R]{
		path: path, dir: files.Abs(dir),
		jobs: map[string]job[R]{}, met: map[string]bool{}, written: map[string]string{}, sums: map[string]stamped{},
	}
	data, err := files.Read(path, limit.StateBytes)
	if errors.Is(err, fs.ErrNotExist) {
		return s, nil
	} else if err != nil {
		return nil, err
	}
	lines := json.NewDecoder(bytes.NewReader(data))
	var h head
	if err := lines.Decode(&h); err != nil || h.Version != version {
		return nil, &files.Error{Path: path, Err: fmt.Errorf("is not a state file of version %d", version), Fix: "upgrade atlas, or delete the file"}
	}
	maps.Copy(s.written, h.Written)
	maps.Copy(s.sums, h.Sums)
	for {
		var j job[R]
		if lines.Decode(&j) != nil {
			return s, nil //nolint:nilerr // the end, or a line that a killed run cut off
		}
		s.jobs[j.Name] = j
		maps.Copy(s.written, j.Outputs)
	}
}

func (s *State[R]) stored(path string) string {
	if rel, _ := files.Below(s.dir, path); rel != "" {
		return rel
	}
	return files.Slash(files.Abs(path)) // on another drive
}

func (s *State[R]) located(stored string) string {
	if filepath.IsAbs(stored) {
		return stored
	}
	return filepath.Join(s.dir, stored)
}

// Current returns what a job reported, if it last ran with that key and its outputs are unchanged.
// Either way the job belongs to this run, so its outputs stay until Record replaces them.
func (s *State[R]) Current(name, key string) (result R, ok bool) {
	s.mu.Lock()
	j, known := s.jobs[name]
	s.met[name] = true
	s.mu.Unlock()
	if !known || j.Key != key {
		return result, false
	}
	for output, want := range j.Outputs {
		if sum, _ := s.Sum(s.located(output)); sum != want {
			return result, false
		}
	}
	return j.Result, true
}

// Wrote reports whether a run wrote the file at path, though it may have been changed since.
func (s *State[R]) Wrote(path string) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.written[s.stored(path)] != ""
}

// AnyIntact reports whether some file is still as a run wrote it.
func (s *State[R]) AnyIntact() bool {
	for output, want := range s.written {
		if sum, _ := s.Sum(s.located(output)); sum == want {
			return true
		}
	}
	return false
}

// Record notes that a job has put its outputs in place.
func (s *State[R]) Record(name, key string, result R, outputs ...string) error {
	j := job[R]{Name: name, Key: key, Result: result, Outputs: map[string]string{}}
	for _, output := range outputs {
		sum, err := s.Sum(output)
		if err != nil {
			return err
		}
		j.Outputs[s.stored(output)] = sum
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.jobs[name], s.met[name], s.changed = j, true, true
	maps.Copy(s.written, j.Outputs)
	if s.log != nil {
		return json.NewEncoder(s.log).Encode(j)
	}
	err := s.save() // which also drops a line that was cut off
	if err == nil {
		s.log, err = os.OpenFile(s.path, os.O_WRONLY|os.O_APPEND, 0)
	}
	return err
}

// Prune forgets the jobs that this run has not met. Call it only after a run of everything.
func (s *State[R]) Prune() { s.PruneAmong(func(string) bool { return true }) }

// PruneAmong is Prune after a run of some jobs, which covered tells by their names.
func (s *State[R]) PruneAmong(covered func(name string) bool) {
	for name := range s.jobs {
		if !s.met[name] && covered(name) {
			delete(s.jobs, name)
			s.changed = true
		}
	}
}

// Stale lists the files that a run wrote, that nobody has changed since, and that no job makes any more.
func (s *State[R]) Stale() (paths []string) {
	for _, output := range s.orphans() {
		if sum, _ := s.Sum(s.located(output)); sum == s.written[output] && !s.madeAs(output, sum) {
			paths = append(paths, s.located(output))
		}
	}
	return paths
}

// madeAs reports whether a job makes that file under another name, as in another case or through a link.
func (s *State[R]) madeAs(orphan, sum string) bool {
	for _, j := range s.jobs {
		for output, made := range j.Outputs {
			if made == sum && files.Same(s.located(output), s.located(orphan)) {
				return true
			}
		}
	}
	return false
}

func (s *State[R]) orphans() []string {
	orphans := maps.Clone(s.written)
	for _, j := range s.jobs {
		for output := range j.Outputs {
			delete(orphans, output)
		}
	}
	return slices.Sorted(maps.Keys(orphans))
}

// Close removes the stale files, and the folders below dir that this empties. Then it saves the state.
// The paths that it returns are absolute.
func (s *State[R]) Close() (removed []string, err error) {
	if s.log != nil {
		s.log.Close()
	}
	for _, path := range s.Stale() {
		if err := os.Remove(path); err != nil {
			return removed, files.Failure(path, err)
		}
		removed = append(removed, path)
		for dir := filepath.Dir(path); dir != s.dir; dir = filepath.Dir(dir) {
			if _, below := files.Below(s.dir, dir); !below || !isRealFolder(dir) || os.Remove(dir) != nil {
				break
			}
		}
	}
	for _, output := range s.orphans() {
		delete(s.written, output)
		s.changed = true
	}
	if !s.changed {
		return removed, nil
	}
	maps.DeleteFunc(s.sums, func(path string, known stamped) bool { return !known.used && !files.Exists(s.located(path)) })
	return removed, s.save()
}

func isRealFolder(path string) bool {
	info, err := os.Lstat(path)
	return err == nil && info.IsDir()
}

func (s *State[R]) save() error {
	h := head{Version: version, Written: map[string]string{}, Sums: s.sums}
	for _, output := range s.orphans() {
		h.Written[output] = s.written[output]
	}
	return files.Write(s.path, func(w io.Writer) error {
		lines := json.NewEncoder(w)
		errs := []error{lines.Encode(h)}
		for _, name := range slices.Sorted(maps.Keys(s.jobs)) {
			errs = append(errs, lines.Encode(s.jobs[name]))
		}
		return errors.Join(errs...)
	})
}

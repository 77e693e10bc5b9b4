package shrink

import (
	"bytes"
	"io"
	"os"
	"path/filepath"
	"slices"

	"github.com/atlas/atlas/atlas/game"
	"github.com/atlas/atlas/diag"
	"github.com/atlas/atlas/internal/files"
	"github.com/atlas/atlas/internal/incremental"
)

// A record is what the state keeps of a step: the needs of all textures, or the outcome of one.
type record struct {
	Needs   map[string]needs  `json:"needs,omitempty"`
	Doubts  []diag.Diagnostic `json:"doubts,omitempty"`
	Outcome *outcome          `json:"outcome,omitempty"`
}

// openOutput makes sure that writing harms neither the input nor another's folder.
func (r *run) openOutput() (err error) {
	refuse := func(format string, args ...any) diag.Diagnostic {
		return diag.Errorf(r.out, 0, format, args...).WithFix("choose a new folder beside the game's")
	}
	r.realOut = files.WillBe(r.out)
	switch {
	case files.Holds(r.dir, r.out):
		return refuse("is the input, or lies inside it")
	case files.Holds(r.out, r.dir):
		return refuse("holds the input")
	case files.Exists(r.out) && !files.IsFolder(r.out):
		return refuse("is a file")
	}
	for _, file := range r.tree {
		if file.Real != filepath.Join(r.realDir, file.Name) && files.Holds(r.realOut, file.Real) {
			return refuse("holds the file that %s links to", r.input(file.Name))
		}
	}
	if r.state, err = incremental.Open[record](game.ShrinkState(r.realOut), r.realOut); err != nil || r.opts.Force || r.state.AnyIntact() {
		return err
	}
	entries, _ := os.ReadDir(r.out)
	if i := slices.IndexFunc(entries, func(e os.DirEntry) bool { return e.Name()[0] != '.' }); i >= 0 {
		return refuse("holds files that shrink did not write, such as %s", entries[i].Name()).
			WithFix("choose an empty folder, or write among them and replace those of the same names").WithOption("force")
	}
	return nil
}

// commit puts files in place, all or none: those that were made, and copies of the input's others.
// It leaves a file alone that is right already. Then it records the step.
func (r *run) commit(step, key string, names []string, made map[string][]byte) error {
	var (
		batch   files.Batch
		outputs []string
	)
	defer batch.Discard()
	for _, name := range names {
		output := filepath.Join(r.realOut, name)
		outputs = append(outputs, output)
		write, same := r.source(name, output, made)
		switch {
		case same:
			continue
		case !files.Holds(r.realOut, output):
			return diag.Errorf(r.output(name), 0, "leads out of the output folder through a link").WithFix("remove the link")
		case files.Exists(output) && !r.state.Wrote(output):
			if !r.opts.Force {
				return diag.Errorf(r.output(name), 0, "is in the way, and shrink did not write it").WithFix("move it, or have it replaced").WithOption("force")
			}
			r.replaced.Add(1)
		}
		if _, err := batch.Add(output, write); err != nil {
			return err
		}
		r.written.Add(1)
	}
	if err := batch.Commit(); err != nil {
		return err
	}
	return r.state.Record(step, key, record{}, outputs...)
}

// source returns what writes a file, and whether the output holds that already.
func (r *run) source(name, output string, made map[string][]byte) (write func(io.Writer) error, same bool) {
	if data, ok := made[name]; ok {
		old, err := files.Read(output, int64(len(data)))
		return files.Bytes(data), err == nil && bytes.Equal(old, data)
	}
	sum, _ := r.state.Sum(output)
	return func(w io.Writer) error {
		file, _, err := files.Open(r.input(name))
		if err != nil {
			return err
		}
		defer file.Close()
		_, err = io.Copy(w, file)
		return err
	}, sum == r.sums[name]
}

package findings

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"slices"

	"github.com/atlas/atlas/cmd/atlas/internal/report"
	"github.com/atlas/atlas/diag"
	"github.com/atlas/atlas/internal/files"
	"github.com/atlas/atlas/internal/limit"
	"github.com/atlas/atlas/internal/plain"
)

const baselineVersion = 1

// A Baseline holds the findings that a project has accepted for now. A finding
// is known by its file, rule and frame, so its line and its wording may change.
type Baseline struct {
	known map[entry]int // how many of each, by absolute path
}

type entry struct {
	Path  string `json:"path"`
	Rule  string `json:"rule"`
	Frame string `json:"frame,omitempty"`
}

// UnmarshalJSON refuses at once what cannot be a finding, before a long list of such fills the memory.
func (e *entry) UnmarshalJSON(data []byte) error {
	type fields entry
	if err := json.Unmarshal(data, (*fields)(e)); err != nil || e.Path != "" && e.Rule != "" {
		return err
	}
	return errors.New(`a finding lacks "path" or "rule"`)
}

// baselineFile is a subset of the JSON report, so that a saved report serves as a baseline too.
type baselineFile struct {
	Version  int     `json:"version"`
	Root     string  `json:"root"` // where paths start, from the file's folder; if absent, the working folder
	Findings []entry `json:"findings"`
}

// ReadBaseline reads a file made by Write, or a saved JSON report.
func ReadBaseline(path string) (*Baseline, error) {
	data, err := files.Read(path, limit.DocumentBytes)
	if err != nil {
		return nil, err
	}
	var file baselineFile
	err = plain.Unmarshal(files.Text(data), &file)
	switch {
	case file.Version > baselineVersion:
		return nil, fmt.Errorf("%s: is a version %d baseline, and this atlas reads version %d; upgrade atlas", path, file.Version, baselineVersion)
	case err != nil:
		return nil, fmt.Errorf("%s: is not a baseline (%w); restore it, or delete it and run with --update-baseline", path, err)
	case file.Version < 1 || file.Findings == nil:
		return nil, fmt.Errorf(`%s: is not a baseline: it lacks "version" or "findings"; name another file`, path)
	}
	b := &Baseline{known: map[entry]int{}}
	root := files.Abs(".")
	if file.Root != "" {
		root = files.Abs(filepath.Join(filepath.Dir(path), file.Root))
	}
	for _, e := range file.Findings {
		if !filepath.IsAbs(e.Path) {
			e.Path = filepath.Join(root, e.Path)
		}
		e.Path = stored(filepath.Clean(e.Path))
		b.known[e]++
	}
	return b, nil
}

// A Run is what one run found, and where it looked.
type Run struct {
	Findings []diag.Diagnostic
	Checked  []string
	Ran      func(path, rule string) bool
}

// covers returns a test of whether the run would have found an entry again.
func (r Run) covers() func(entry) bool {
	checked := map[string]bool{}
	for _, path := range r.Checked {
		checked[stored(files.Abs(path))] = true
	}
	return func(e entry) bool { return checked[e.Path] && r.Ran(e.Path, e.Rule) }
}

// Filter returns the findings that are not in the baseline, and counts the
// baseline's entries that the run checked and did not find again.
func (b *Baseline) Filter(run Run) (fresh []diag.Diagnostic, fixed int) {
	seen, covered := map[entry]int{}, run.covers()
	for _, f := range run.Findings {
		e := entryOf(f)
		if seen[e]++; seen[e] > b.known[e] {
			fresh = append(fresh, f)
		}
	}
	for e, n := range b.known {
		if n > seen[e] && covered(e) {
			fixed += n - seen[e]
		}
	}
	return fresh, fixed
}

// Update accepts a run's findings. Entries that the run did not cover stay, while their files exist.
func (b *Baseline) Update(run Run) {
	known, covered := map[entry]int{}, run.covers()
	for _, f := range run.Findings {
		known[entryOf(f)]++
	}
	for e, n := range b.known {
		if files.Exists(e.Path) && !covered(e) {
			known[e] = max(known[e], n)
		}
	}
	b.known = known
}

// Write saves the baseline, with paths that start at its own folder.
func (b *Baseline) Write(path string) error {
	file := baselineFile{Version: baselineVersion, Root: ".", Findings: []entry{}}
	dir := files.Abs(filepath.Dir(path))
	for e, n := range b.known {
		if rel, err := filepath.Rel(dir, e.Path); err == nil { // fails across Windows drives
			e.Path = files.Slash(rel)
		}
		file.Findings = append(file.Findings, slices.Repeat([]entry{e}, n)...)
	}
	slices.SortFunc(file.Findings, func(a, b entry) int {
		return cmp.Or(cmp.Compare(a.Path, b.Path), cmp.Compare(a.Rule, b.Rule), cmp.Compare(a.Frame, b.Frame))
	})
	return files.Write(path, func(w io.Writer) error { return report.JSON(w, file) })
}

func entryOf(f diag.Diagnostic) entry {
	return entry{Path: stored(files.Abs(f.Path)), Rule: f.Rule, Frame: stored(f.Frame)}
}

// stored is text as it comes back from JSON, where each byte that is not UTF-8 becomes U+FFFD.
func stored(text string) string { return string([]rune(text)) }

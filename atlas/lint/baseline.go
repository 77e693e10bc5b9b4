package lint

import (
	"cmp"
	"encoding/json"
	"errors"
	"io"
	"path/filepath"
	"slices"

	"github.com/atlas/atlas/diag"
	"github.com/atlas/atlas/internal/files"
	"github.com/atlas/atlas/internal/limit"
)

const baselineVersion = 1

// A baseline counts the findings that a project has accepted for now. Its paths are absolute.
type baseline map[acceptance]int

// An acceptance knows a finding by its file, rule and frame, so its line and its wording may change.
type acceptance struct {
	Path  string `json:"path"`
	Rule  string `json:"rule"`
	Frame string `json:"frame,omitempty"`
}

// UnmarshalJSON refuses at once what cannot be a finding, before a long list of such fills the memory.
func (a *acceptance) UnmarshalJSON(data []byte) error {
	type fields acceptance
	if err := json.Unmarshal(data, (*fields)(a)); err != nil || a.Path != "" && a.Rule != "" {
		return err
	}
	return errors.New(`a finding lacks "path" or "rule"`)
}

// baselineFile is a subset of the JSON report, so that a saved report serves as a baseline too.
type baselineFile struct {
	Version  int          `json:"version"`
	Root     string       `json:"root"` // where paths start, from the file's folder; if absent, the working folder
	Findings []acceptance `json:"findings"`
}

// readBaseline reads a baseline or a saved JSON report. An empty path gives an empty baseline.
func readBaseline(path string) (baseline, error) {
	if path == "" {
		return nil, nil
	}
	data, err := files.Read(path, limit.DocumentBytes)
	if err != nil {
		return nil, err
	}
	var file baselineFile
	text := files.Text(data)
	switch err := json.Unmarshal(text, &file); {
	case file.Version > baselineVersion:
		return nil, diag.Errorf(path, 0, "is a version %d baseline, and this atlas reads version %d", file.Version, baselineVersion).WithFix("upgrade atlas")
	case err != nil:
		cause := diag.FromJSON(err, text, "the file")
		return nil, diag.Errorf(path, cause.Line, "is not a baseline (%s)", cause.Message).
			WithFix("restore it, or delete it and write it anew").WithOption("update-baseline")
	case file.Version < 1 || file.Findings == nil:
		return nil, diag.Errorf(path, 0, `is not a baseline: it lacks "version" or "findings"`).WithFix("name another file")
	}
	b, root := baseline{}, files.Abs(".")
	if file.Root != "" {
		root = files.Abs(filepath.Join(filepath.Dir(path), file.Root))
	}
	for _, a := range file.Findings {
		if !filepath.IsAbs(a.Path) {
			a.Path = filepath.Join(root, a.Path)
		}
		a.Path = stored(filepath.Clean(a.Path))
		b[a]++
	}
	return b, nil
}

// filter returns the findings that are not in the baseline, and counts the
// baseline's entries that were checked and not found again.
func (b baseline) filter(found []diag.Diagnostic, checked func(acceptance) bool) (fresh []diag.Diagnostic, fixed int) {
	seen := baseline{}
	for _, f := range found {
		a := entryOf(f)
		if seen[a]++; seen[a] > b[a] {
			fresh = append(fresh, f)
		}
	}
	for a, n := range b {
		if n > seen[a] && checked(a) {
			fixed += n - seen[a]
		}
	}
	return fresh, fixed
}

// updated accepts what was found. Entries that were not checked stay, while their files exist.
func (b baseline) updated(found []diag.Diagnostic, checked func(acceptance) bool) baseline {
	updated := baseline{}
	for _, f := range found {
		updated[entryOf(f)]++
	}
	for a, n := range b {
		if files.Exists(a.Path) && !checked(a) {
			updated[a] = max(updated[a], n)
		}
	}
	return updated
}

// write saves the baseline, with paths that start at its own folder.
func (b baseline) write(path string) error {
	file := baselineFile{Version: baselineVersion, Root: ".", Findings: []acceptance{}}
	dir := files.Abs(filepath.Dir(path))
	for a, n := range b {
		if rel, err := filepath.Rel(dir, a.Path); err == nil { // fails across Windows drives
			a.Path = files.Slash(rel)
		}
		file.Findings = append(file.Findings, slices.Repeat([]acceptance{a}, n)...)
	}
	slices.SortFunc(file.Findings, func(a, b acceptance) int {
		return cmp.Or(cmp.Compare(a.Path, b.Path), cmp.Compare(a.Rule, b.Rule), cmp.Compare(a.Frame, b.Frame))
	})
	return files.Write(path, func(w io.Writer) error {
		encoder := json.NewEncoder(w)
		encoder.SetEscapeHTML(false)
		encoder.SetIndent("", "  ")
		return encoder.Encode(file)
	})
}

func entryOf(f diag.Diagnostic) acceptance {
	return acceptance{Path: stored(files.Abs(f.Path)), Rule: f.Rule, Frame: stored(f.Frame)}
}

// stored is text as it comes back from JSON, where each byte that is not UTF-8 becomes U+FFFD.
func stored(text string) string { return string([]rune(text)) }

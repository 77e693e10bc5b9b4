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

// A baseline holds the findings that a project has accepted for now, by their severities, the least first.
type baseline map[subject][]diag.Severity

// A subject is what a finding is about, so that its line and its wording may change. In a baseline the path is absolute.
type subject struct {
	Path  string `json:"path"`
	Rule  string `json:"rule"`
	Frame string `json:"frame,omitempty"`
}

func subjectOf(f diag.Diagnostic) subject {
	return subject{Path: stored(files.Abs(f.Path)), Rule: f.Rule, Frame: stored(f.Frame)}
}

// An acceptance lets one finding pass, unless it has grown more severe.
type acceptance struct {
	subject
	Severity diag.Severity `json:"severity"`
}

// UnmarshalJSON refuses at once what cannot be a finding, before a long list of such fills the memory.
func (a *acceptance) UnmarshalJSON(data []byte) error {
	type fields acceptance
	a.Severity = diag.Error // an entry without one accepts any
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
		b[a.subject] = append(b[a.subject], a.Severity)
	}
	return b.sorted(), nil
}

func (b baseline) sorted() baseline {
	for _, severities := range b {
		slices.Sort(severities)
	}
	return b
}

// filter returns the findings that are not in the baseline, and counts the
// baseline's entries that were checked and not found again.
func (b baseline) filter(found []diag.Diagnostic, checked func(subject) bool) (fresh []diag.Diagnostic, fixed int) {
	accepted, seen, used := make([]bool, len(found)), map[subject]int{}, map[subject]int{}
	for severity := diag.Error; severity > diag.Off; severity-- { // the worst finding takes the worst entry
		for i, f := range found {
			if f.Severity != severity {
				continue
			}
			s := subjectOf(f)
			seen[s]++
			if last := len(b[s]) - 1 - used[s]; last >= 0 && b[s][last] >= severity {
				accepted[i], used[s] = true, used[s]+1
			}
		}
	}
	for i, f := range found {
		if !accepted[i] {
			fresh = append(fresh, f)
		}
	}
	for s, severities := range b {
		if len(severities) > seen[s] && checked(s) {
			fixed += len(severities) - seen[s]
		}
	}
	return fresh, fixed
}

// updated accepts what was found. Entries that were not checked stay, while their files exist.
func (b baseline) updated(found []diag.Diagnostic, checked func(subject) bool) baseline {
	updated := baseline{}
	for _, f := range found {
		s := subjectOf(f)
		updated[s] = append(updated[s], f.Severity)
	}
	for s, severities := range b {
		if more := len(severities) - len(updated[s]); more > 0 && files.Exists(s.Path) && !checked(s) {
			updated[s] = append(updated[s], severities[len(severities)-more:]...)
		}
	}
	return updated.sorted()
}

// write saves the baseline, with paths that start at its own folder.
func (b baseline) write(path string) error {
	file := baselineFile{Version: baselineVersion, Root: ".", Findings: []acceptance{}}
	dir := files.Abs(filepath.Dir(path))
	for s, severities := range b {
		if rel, err := filepath.Rel(dir, s.Path); err == nil { // fails across Windows drives
			s.Path = files.Slash(rel)
		}
		for _, severity := range severities {
			file.Findings = append(file.Findings, acceptance{s, severity})
		}
	}
	slices.SortStableFunc(file.Findings, func(a, b acceptance) int {
		return cmp.Or(cmp.Compare(a.Path, b.Path), cmp.Compare(a.Rule, b.Rule), cmp.Compare(a.Frame, b.Frame))
	})
	return files.Write(path, func(w io.Writer) error {
		encoder := json.NewEncoder(w)
		encoder.SetEscapeHTML(false)
		encoder.SetIndent("", "  ")
		return encoder.Encode(file)
	})
}

// stored is text as it comes back from JSON, where each byte that is not UTF-8 becomes U+FFFD.
func stored(text string) string { return string([]rune(text)) }

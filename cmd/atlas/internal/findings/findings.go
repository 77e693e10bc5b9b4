// Package findings prints findings, for people and for CI services.
package findings

import (
	"io"
	"strings"

	"github.com/atlas/atlas/internal/finding"
	"github.com/atlas/atlas/internal/plain"
)

// A Report is the outcome of one run of checks.
type Report struct {
	Findings []finding.Finding // in the order to print them
	Command  string            // such as "atlas validate"
	Version  string            // of the program, for SARIF
	Rules    []Rule            // describes the rules, for SARIF; may be empty
	Checked  []string          // the files that were checked, so that JUnit can list the clean ones
	Scope    string            // what was checked, for the summary: "12 atlases"
	Remarks  []string          // closing remarks, such as what was left out
	FailOn   finding.Severity  // the least severity that fails the run; zero means Error
	Unfolded bool              // print every finding, however many are alike
}

// Write prints the report as github, sarif, junit or markdown, and as text for any other format.
func (r *Report) Write(w io.Writer, format string) error {
	switch format {
	case "sarif":
		return r.sarif(w)
	case "junit":
		return r.junit(w)
	case "github":
		r.github(w)
	case "markdown":
		r.Markdown(w)
	default:
		r.Text(w)
	}
	return nil
}

// A Rule describes one kind of finding.
type Rule struct {
	ID       string
	Severity finding.Severity
	Summary  string // one line
	Doc      string // paragraphs
}

// Counts holds the number of findings of each severity.
type Counts struct {
	Errors   int `json:"errorCount"`
	Warnings int `json:"warningCount"`
	Notes    int `json:"noteCount"`
}

// Counts counts the findings.
func (r *Report) Counts() Counts {
	var n [finding.Error + 1]int
	for _, f := range r.Findings {
		n[f.Severity]++
	}
	return Counts{Errors: n[finding.Error], Warnings: n[finding.Warning], Notes: n[finding.Note]}
}

// Failed reports whether any finding is severe enough to fail the run.
func (r *Report) Failed() bool {
	for _, f := range r.Findings {
		if r.fails(f.Severity) {
			return true
		}
	}
	return false
}

func (r *Report) fails(s finding.Severity) bool {
	return s == finding.Error || r.FailOn != finding.Off && s >= r.FailOn
}

// summary is the closing line: "2 errors, 1 note in 12 atlases".
func (r *Report) summary() string {
	c := r.Counts()
	var parts []string
	for _, kind := range []struct {
		n    int
		noun string
	}{{c.Errors, "error"}, {c.Warnings, "warning"}, {c.Notes, "note"}} {
		if kind.n > 0 {
			parts = append(parts, plain.Count(kind.n, kind.noun))
		}
	}
	line := strings.Join(parts, ", ")
	if line == "" {
		line = "No findings"
	}
	if r.Scope != "" {
		line += " in " + r.Scope
	}
	return strings.Join(append([]string{line}, r.Remarks...), "; ") + "."
}

package report

import (
	"fmt"
	"strings"

	"github.com/atlas/atlas/diag"
	"github.com/atlas/atlas/internal/plain"
)

// Findings is the outcome of one run of checks.
type Findings struct {
	List     []diag.Diagnostic // in the order to print them
	Command  string            // such as "atlas validate"
	Version  string            // of the program, for SARIF
	Rules    []Rule            // describes the rules, for SARIF; may be empty
	Checked  []string          // the files that were checked, so that JUnit can list the clean ones
	Scope    string            // what was checked, for the summary: "12 atlases"
	Remarks  []string          // closing remarks, such as what was left out
	FailOn   diag.Severity     // the least severity that fails the run; zero means Error
	Unfolded bool              // print every finding, however many are alike
}

// Page writes each finding as "path:line: severity: message [rule]", then the summary.
func (r *Findings) Page(p *Page) {
	if p.Markdown { // a comment leads with its verdict
		p.Line(Strong, "%s", r.summary())
	}
	for _, f := range r.folds() {
		f.write(p)
	}
	if p.Gap(); !p.Markdown {
		r.verdict(p)
	}
}

func (r *Findings) verdict(p *Page) {
	style := Good
	if r.Failed() {
		style = Bad
	}
	p.Line(style, "%s", r.summary())
}

func (f fold) write(p *Page) {
	place := plain.Place(f.Path, f.Line)
	if p.Markdown {
		p.item(0, fmt.Sprintf("**%s** %s: %s (`%s`)", f.Severity, Markdown(place), Markdown(f.Message), f.Rule))
	} else {
		p.item(0, strings.Join([]string{
			p.styled(Strong, place+":"), p.styled(severityStyles[f.Severity], f.Severity.String()+":"),
			p.styled(Plain, f.Message), p.styled(Faint, "["+f.Rule+"]"),
		}, " "))
	}
	for _, line := range f.details() {
		p.Item(1, Faint, "%s", line)
	}
}

// A Rule describes one kind of finding.
type Rule struct {
	ID       string
	Severity diag.Severity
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
func (r *Findings) Counts() Counts {
	var n [diag.Error + 1]int
	for _, f := range r.List {
		n[f.Severity]++
	}
	return Counts{Errors: n[diag.Error], Warnings: n[diag.Warning], Notes: n[diag.Note]}
}

// Failed reports whether any finding is severe enough to fail the run.
func (r *Findings) Failed() bool {
	for _, f := range r.List {
		if r.fails(f.Severity) {
			return true
		}
	}
	return false
}

func (r *Findings) fails(s diag.Severity) bool {
	return s == diag.Error || r.FailOn != diag.Off && s >= r.FailOn
}

// summary is the closing line: "2 errors, 1 note in 12 atlases".
func (r *Findings) summary() string {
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

package findings

import (
	"fmt"
	"io"
	"strings"

	"github.com/atlas/atlas/internal/finding"
	"github.com/atlas/atlas/internal/plain"
)

// Write prints the report as github, sarif, junit or markdown, and as text for any other format.
func (r *Report) Write(w io.Writer, format string) error {
	switch format {
	case "github":
		return r.GitHub(w)
	case "sarif":
		return r.SARIF(w)
	case "junit":
		return r.JUnit(w)
	case "markdown":
		return r.Markdown(w)
	}
	return r.Text(w)
}

// Text writes each finding as "path:line: severity: message [rule]", then the summary.
func (r *Report) Text(w io.Writer) error {
	var b strings.Builder
	for _, f := range r.folds() {
		writeText(&b, f, nil)
	}
	if len(r.Findings) > 0 {
		b.WriteByte('\n')
	}
	fmt.Fprintln(&b, plain.Text(r.summary()))
	return writeString(w, &b)
}

func writeText(b *strings.Builder, f fold, _ *finding.Finding) {
	fmt.Fprintf(b, "%s: %s: %s [%s]\n", plain.Text(place(f.Finding)), f.Severity, plain.Text(f.Message), f.Rule)
	for _, line := range f.details() {
		fmt.Fprintf(b, "  %s\n", plain.Text(line))
	}
}

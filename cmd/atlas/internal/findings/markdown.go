package findings

import (
	"fmt"
	"io"

	"github.com/atlas/atlas/cmd/atlas/internal/report"
	"github.com/atlas/atlas/internal/plain"
)

// Markdown writes the summary and a list of the findings, for a comment on a pull request.
func (r *Report) Markdown(w io.Writer) {
	fmt.Fprintf(w, "**%s**\n", report.Markdown(r.summary()))
	if len(r.Findings) > 0 {
		fmt.Fprintln(w)
	}
	for _, f := range r.folds() {
		fmt.Fprintf(w, "- **%s** %s: %s (`%s`)\n", f.Severity, report.Markdown(plain.Place(f.Path, f.Line)), report.Markdown(f.Message), f.Rule)
		for _, line := range f.details() {
			fmt.Fprintf(w, "  - %s\n", report.Markdown(line))
		}
	}
}

package findings

import (
	"fmt"
	"io"

	"github.com/atlas/atlas/cmd/atlas/internal/report"
	"github.com/atlas/atlas/internal/finding"
	"github.com/atlas/atlas/internal/plain"
)

var styles = [...]report.Style{finding.Note: report.Remark, finding.Warning: report.Caution, finding.Error: report.Bad}

// Text writes each finding as "path:line: severity: message [rule]", then the summary.
func (r *Report) Text(w io.Writer) {
	for _, f := range r.folds() {
		f.text(w)
	}
	if len(r.Findings) > 0 {
		fmt.Fprintln(w)
	}
	style := report.Good
	if r.Failed() {
		style = report.Bad
	}
	report.Line(w, style, "%s", r.summary())
}

func (f fold) text(w io.Writer) {
	fmt.Fprintln(w,
		report.Paint(w, report.Strong, plain.Place(f.Path, f.Line)+":"),
		report.Paint(w, styles[f.Severity], f.Severity.String()+":"),
		report.Paint(w, report.Plain, f.Message),
		report.Paint(w, report.Faint, "["+f.Rule+"]"))
	for _, line := range f.details() {
		report.Line(w, report.Faint, "  %s", line)
	}
}

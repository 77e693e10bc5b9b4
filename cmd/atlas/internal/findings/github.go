package findings

import (
	"fmt"
	"io"
	"path/filepath"
	"strings"

	"github.com/atlas/atlas/cmd/atlas/internal/report"
	"github.com/atlas/atlas/internal/finding"
	"github.com/atlas/atlas/internal/plain"
)

// github writes workflow commands, which GitHub Actions shows beside the lines of a pull request.
// The escapes are those of actions/toolkit, packages/core/src/command.ts.
func (r *Report) github(w io.Writer) {
	data := strings.NewReplacer("%", "%25", "\r", "%0D", "\n", "%0A")
	property := strings.NewReplacer("%", "%25", "\r", "%0D", "\n", "%0A", ":", "%3A", ",", "%2C")
	commands := [...]string{finding.Note: "notice", finding.Warning: "warning", finding.Error: "error"}

	for _, f := range r.folds() {
		fmt.Fprintf(w, "::%s file=%s", commands[f.Severity], property.Replace(plain.Text(filepath.ToSlash(f.Path))))
		if f.Line > 0 {
			fmt.Fprintf(w, ",line=%d", f.Line)
		}
		// The log shows the message alone, so it repeats the place.
		lines := append([]string{plain.Place(f.Path, f.Line) + ": " + f.Message}, f.details()...)
		for i, line := range lines {
			lines[i] = report.Paint(w, report.Plain, line)
		}
		fmt.Fprintf(w, ",title=%s::%s\n", property.Replace(f.Rule), data.Replace(strings.Join(lines, "\n")))
	}
	report.Line(w, report.Plain, "%s", r.summary())
}

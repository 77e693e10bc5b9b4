package report

import (
	"fmt"
	"io"
	"path/filepath"
	"strings"

	"github.com/atlas/atlas/diag"
	"github.com/atlas/atlas/internal/plain"
)

// github writes workflow commands, which GitHub Actions shows beside the lines of a pull request.
// The escapes are those of actions/toolkit, packages/core/src/command.ts.
func (r *Findings) github(w io.Writer) {
	data := strings.NewReplacer("%", "%25", "\r", "%0D", "\n", "%0A")
	property := strings.NewReplacer("%", "%25", "\r", "%0D", "\n", "%0A", ":", "%3A", ",", "%2C")
	commands := [...]string{diag.Note: "notice", diag.Warning: "warning", diag.Error: "error"}

	for _, f := range r.folds() {
		fmt.Fprintf(w, "::%s file=%s", commands[f.Severity], property.Replace(plain.Text(filepath.ToSlash(f.Path))))
		if f.Line > 0 {
			fmt.Fprintf(w, ",line=%d", f.Line)
		}
		// The log shows the message alone, so it repeats the place.
		lines := append([]string{plain.Place(f.Path, f.Line) + ": " + f.Message}, f.details()...)
		for i, line := range lines {
			lines[i] = Paint(w, Plain, line)
		}
		fmt.Fprintf(w, ",title=%s::%s\n", property.Replace(f.Rule), data.Replace(strings.Join(lines, "\n")))
	}
	writeLine(w, Paint(w, Plain, r.summary()))
}

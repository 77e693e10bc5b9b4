package findings

import (
	"fmt"
	"io"
	"path/filepath"
	"strings"

	"github.com/atlas/atlas/internal/finding"
	"github.com/atlas/atlas/internal/plain"
)

// GitHub writes workflow commands, which GitHub Actions shows beside the lines of a pull request.
// The escapes are those of actions/toolkit, packages/core/src/command.ts.
func (r *Report) GitHub(w io.Writer) error {
	data := strings.NewReplacer("%", "%25", "\r", "%0D", "\n", "%0A")
	property := strings.NewReplacer("%", "%25", "\r", "%0D", "\n", "%0A", ":", "%3A", ",", "%2C")
	commands := [...]string{finding.Note: "notice", finding.Warning: "warning", finding.Error: "error"}

	var b strings.Builder
	for _, f := range r.folds() {
		fmt.Fprintf(&b, "::%s file=%s", commands[f.Severity], property.Replace(filepath.ToSlash(f.Path)))
		if f.Line > 0 {
			fmt.Fprintf(&b, ",line=%d", f.Line)
		}
		// The log shows the message alone, so it repeats the place.
		lines := append([]string{place(f.Finding) + ": " + f.Message}, f.details()...)
		for i, line := range lines {
			lines[i] = plain.Text(line)
		}
		fmt.Fprintf(&b, ",title=%s::%s\n", property.Replace(f.Rule), data.Replace(strings.Join(lines, "\n")))
	}
	fmt.Fprintln(&b, plain.Text(r.summary()))
	return writeString(w, &b)
}

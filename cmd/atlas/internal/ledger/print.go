package ledger

import (
	"cmp"
	"fmt"
	"io"

	"github.com/atlas/atlas/cmd/atlas/internal/report"
	"github.com/atlas/atlas/internal/plain"
)

// Text prints the tables and then, where a terminal leaves it in view, the
// verdict. top is the most rows in a table, or zero for all.
func (l *Ledger) Text(w io.Writer, top int) {
	section := func(table *report.Table) {
		table.Text(w)
		fmt.Fprintln(w)
	}
	if len(l.Textures) > 0 {
		section(l.textureTable(top))
	}
	if len(l.Folders) > 1 {
		section(l.folderTable(top))
	}
	if len(l.Advice) > 0 {
		l.writeAdvice(w, top)
	}
	if l.Baseline != nil && len(l.Baseline.Changes) > 0 {
		section(l.Baseline.table(top))
	}
	for _, line := range l.verdict() {
		report.Line(w, line.style, "%s", line.text)
	}
}

func (l *Ledger) writeAdvice(w io.Writer, top int) {
	const usual = 10
	shown := first(l.Advice, cmp.Or(top, usual))
	for _, a := range shown {
		report.Line(w, report.Plain, "Save up to %s on %s: %s", size(a.SavesBytes), a.Path, a.Message)
		report.Line(w, report.Faint, "  fix: %s", a.Fix)
	}
	if rest := len(l.Advice) - len(shown); rest > 0 {
		report.Line(w, report.Faint, "--top or --json lists %s.", plain.Count(rest, "smaller saving"))
	}
	fmt.Fprintln(w)
}

// Markdown prints a comment for a pull request: the verdict and the changes,
// with the rest folded away.
func (l *Ledger) Markdown(w io.Writer, top int) {
	const usual = 20 // GitHub cuts a comment at 65,536 characters
	top = cmp.Or(top, usual)
	fmt.Fprint(w, "### Texture memory\n\n")
	for _, line := range l.verdict() {
		if line.style == report.Bad {
			fmt.Fprintf(w, "- **%s**\n", report.Markdown(line.text))
		} else {
			fmt.Fprintf(w, "- %s\n", report.Markdown(line.text))
		}
	}
	if l.Baseline != nil && len(l.Baseline.Changes) > 0 {
		fmt.Fprintln(w)
		l.Baseline.table(top).Markdown(w)
	}
	folded := func(title string, table *report.Table) {
		fmt.Fprintf(w, "\n<details><summary>%s</summary>\n\n", title)
		table.Markdown(w)
		fmt.Fprint(w, "\n</details>\n")
	}
	folded("Largest textures", l.textureTable(top))
	if len(l.Folders) > 1 {
		folded("Folders", l.folderTable(top))
	}
	if len(l.Advice) > 0 {
		folded("Advice", l.adviceTable(top))
	}
}

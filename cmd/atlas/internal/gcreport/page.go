// Package gcreport prints the result of a replay for people, as text or Markdown.
package gcreport

import (
	"fmt"
	"io"

	"github.com/atlas/atlas/cmd/atlas/internal/report"
	"github.com/atlas/atlas/internal/bytesize"
	"github.com/atlas/atlas/internal/plain"
	"github.com/atlas/atlas/runtime/replay"
)

// Page prints a result.
type Page struct {
	Out      io.Writer
	Result   *replay.Result
	Markdown bool
	All      bool // print every row of a long list
}

// Print answers the questions that the result was asked, and if there were
// none gives an overview. It ends with a blank line.
func (p *Page) Print(listTextures bool) {
	r := p.Result
	if r.Why != nil {
		p.why()
	}
	if r.Sweep != nil {
		p.sweep()
	}
	if r.Why != nil || r.Sweep != nil {
		return
	}
	p.overview()
	if listTextures {
		p.textures()
	}
}

// mostRows keeps the report of an hour's play to a screen or two.
const mostRows = 20

func (p *Page) say(style report.Style, format string, args ...any) {
	switch text := fmt.Sprintf(format, args...); {
	case !p.Markdown:
		report.Line(p.Out, style, "%s", text)
	case style == report.Strong:
		fmt.Fprintf(p.Out, "**%s**\n\n", report.Markdown(text))
	default:
		fmt.Fprintf(p.Out, "%s\n\n", report.Markdown(text))
	}
}

// item prints a line of a nested list, whose outermost depth is 0.
func (p *Page) item(depth int, text string) {
	if p.Markdown {
		fmt.Fprintf(p.Out, "%*s- %s\n", 2*depth, "", report.Markdown(text))
	} else {
		report.Line(p.Out, report.Plain, "%*s%s", 2*depth+2, "", text)
	}
}

// gap ends a paragraph of text. In Markdown each line is a paragraph already.
func (p *Page) gap() {
	if !p.Markdown {
		fmt.Fprintln(p.Out)
	}
}

func (p *Page) table(t *report.Table) {
	if p.Markdown {
		t.Markdown(p.Out)
	} else {
		t.Text(p.Out)
	}
	fmt.Fprintln(p.Out)
}

func (p *Page) isLong(rows int) bool { return rows > mostRows && !p.All }

// list prints a table with a row for each of n items, or for the first of them.
func (p *Page) list(n int, columns []report.Column, row func(i int) []string) {
	if n == 0 {
		p.gap()
		return
	}
	shown := n
	if p.isLong(n) {
		shown = mostRows
	}
	t := report.NewTable(columns...)
	for i := range shown {
		t.Row(row(i)...)
	}
	p.table(t)
	p.leftOut(n - shown)
}

func (p *Page) leftOut(n int) {
	if n > 0 {
		p.say(report.Faint, "... and %s more; --all lists everything.", plain.Number(n))
		p.gap()
	}
}

func size(bytes int64) string { return bytesize.Size(bytes).String() }

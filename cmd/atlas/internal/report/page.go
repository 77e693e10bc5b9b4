package report

import (
	"fmt"
	"io"
	"strings"
)

// A Page writes lines, lists and tables, as text or as Markdown. All that it is given stays text.
type Page struct {
	// Markdown is for the few things that a comment on a pull request orders or limits otherwise.
	Markdown bool

	out    io.Writer
	last   block
	spaced bool // a blank line is due, if anything follows
}

type block uint8

const (
	noBlock block = iota
	lineBlock
	listBlock
	tableBlock
)

// Title heads a Markdown comment. A terminal shows the command that was typed instead.
func (p *Page) Title(text string) {
	if p.Markdown {
		p.start(lineBlock)
		fmt.Fprintln(p.out, "###", Markdown(text))
	}
}

// Line writes a line, which is a paragraph in Markdown.
func (p *Page) Line(style Style, format string, args ...any) {
	p.start(lineBlock)
	p.write(p.styled(style, fmt.Sprintf(format, args...)))
}

// Item writes a line of a nested list, whose outermost depth is 0.
func (p *Page) Item(depth int, style Style, format string, args ...any) {
	p.item(depth, p.styled(style, fmt.Sprintf(format, args...)))
}

func (p *Page) item(depth int, styled string) {
	p.start(listBlock)
	indent := strings.Repeat("  ", depth)
	if p.Markdown {
		indent += "- "
	}
	p.write(indent + styled)
}

// Table writes a table, with a blank line on each side.
func (p *Page) Table(t *Table) {
	p.Gap()
	p.start(tableBlock)
	if p.Markdown {
		t.markdown(p.out)
	} else {
		t.text(p.out)
	}
	p.Gap()
}

// Code writes lines to copy, with a blank line on each side. They hold no three backticks.
func (p *Page) Code(language, text string) {
	p.Gap()
	p.start(lineBlock)
	indent := "    "
	if p.Markdown {
		indent = ""
		p.write("```" + language)
		defer p.write("```")
	}
	for line := range strings.SplitSeq(text, "\n") {
		p.write(indent + Paint(p.out, Plain, line))
	}
	p.Gap()
}

// Folded writes a section that a reader of Markdown opens with a click.
func (p *Page) Folded(title string, section func()) {
	if !p.Markdown {
		section()
		return
	}
	p.start(lineBlock)
	fmt.Fprintf(p.out, "<details><summary>%s</summary>\n", Markdown(title))
	section()
	p.start(lineBlock)
	fmt.Fprintln(p.out, "</details>")
}

// Gap puts one blank line between what came before and what comes next.
func (p *Page) Gap() { p.spaced = true }

func (p *Page) start(next block) {
	if p.last != noBlock && (p.spaced || p.Markdown && (next != listBlock || p.last != listBlock)) {
		fmt.Fprintln(p.out)
	}
	p.last, p.spaced = next, false
}

func (p *Page) styled(style Style, text string) string {
	switch {
	case !p.Markdown:
		return Paint(p.out, style, text)
	case style == Strong, style == Bad:
		return "**" + Markdown(text) + "**"
	}
	return Markdown(text)
}

func (p *Page) write(line string) { writeLine(p.out, line) }

// writeLine escapes a leading "::", which GitHub Actions would take for a command even after spaces.
func writeLine(w io.Writer, line string) {
	if strings.HasPrefix(strings.TrimSpace(line), "::") {
		line = strings.Replace(line, ":", `\x3a`, 1)
	}
	fmt.Fprintln(w, line)
}

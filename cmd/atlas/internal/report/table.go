package report

import (
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/mattn/go-runewidth"

	"github.com/atlas/atlas/internal/plain"
)

// Column is a table's heading, and the side that its cells keep to.
type Column struct {
	title string
	right bool
}

// Left is a column of text.
func Left(title string) Column { return Column{title: title} }

// Right is a column of numbers.
func Right(title string) Column { return Column{title: title, right: true} }

// Table is rows of text under headings. A column with no text in any row is left out.
type Table struct {
	columns []Column
	rows    []row
}

type row struct {
	style Style
	cells []string
}

// NewTable starts a table. Write the titles in lower case.
func NewTable(columns ...Column) *Table { return &Table{columns: columns} }

// Row adds a row. Cells that it lacks are empty.
func (t *Table) Row(cells ...string) { t.StyledRow(Plain, cells...) }

// StyledRow adds a row that stands out, such as a total.
func (t *Table) StyledRow(style Style, cells ...string) {
	padded := make([]string, len(t.columns))
	copy(padded, cells)
	t.rows = append(t.rows, row{style, padded})
}

// Len counts the rows.
func (t *Table) Len() int { return len(t.rows) }

// First returns a table of at most the first n rows.
func (t *Table) First(n int) *Table {
	return &Table{columns: t.columns, rows: slices.Clip(t.rows[:min(n, len(t.rows))])}
}

// widestColumn keeps one absurd name from pushing all other rows off the screen.
const widestColumn = 100

// text prints the table with its columns lined up, wide characters included.
func (t *Table) text(w io.Writer) {
	shown := t.shownColumns()
	heading := row{style: Faint}
	for _, column := range t.columns {
		heading.cells = append(heading.cells, strings.ToUpper(column.title))
	}
	rows := append([]row{heading}, t.rows...)
	widths := make([]int, len(t.columns))
	for _, r := range rows {
		for i, cell := range r.cells {
			widths[i] = max(widths[i], min(width(cell), widestColumn))
		}
	}
	for _, r := range rows {
		var cells []string
		for _, i := range shown {
			gap := strings.Repeat(" ", max(0, widths[i]-width(r.cells[i])))
			if t.columns[i].right {
				cells = append(cells, gap+r.cells[i])
			} else {
				cells = append(cells, r.cells[i]+gap)
			}
		}
		writeLine(w, Paint(w, r.style, strings.TrimRight(strings.Join(cells, "  "), " ")))
	}
}

// markdown prints the table for a pull request.
func (t *Table) markdown(w io.Writer) {
	shown := t.shownColumns()
	line := func(cell func(i int) string) {
		for _, i := range shown {
			fmt.Fprintf(w, "| %s ", cell(i))
		}
		fmt.Fprintln(w, "|")
	}
	line(func(i int) string {
		title := t.columns[i].title
		first := min(1, len(title))
		return strings.ToUpper(title[:first]) + title[first:]
	})
	line(func(i int) string {
		if t.columns[i].right {
			return "--:"
		}
		return "---"
	})
	for _, r := range t.rows {
		line(func(i int) string {
			if r.style == Strong && r.cells[i] != "" {
				return "**" + Markdown(r.cells[i]) + "**"
			}
			return Markdown(r.cells[i])
		})
	}
}

func (t *Table) shownColumns() (shown []int) {
	for i := range t.columns {
		used := len(t.rows) == 0
		for _, r := range t.rows {
			used = used || r.cells[i] != ""
		}
		if used {
			shown = append(shown, i)
		}
	}
	return shown
}

// width ignores the locale, which the library's own function consults.
func width(cell string) int {
	return (&runewidth.Condition{StrictEmojiNeutral: true}).StringWidth(plain.Text(cell))
}

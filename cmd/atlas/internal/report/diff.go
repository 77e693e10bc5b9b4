package report

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"github.com/atlas/atlas/atlas/diff"
	"github.com/atlas/atlas/internal/bytesize"
	"github.com/atlas/atlas/internal/pick"
	"github.com/atlas/atlas/internal/plain"
	"github.com/atlas/atlas/plistfmt"
)

// Diff is the report of diff.
func Diff(r *diff.Report) Report {
	object := struct {
		Version int `json:"version"`
		*diff.Report
	}{Version, r}
	return Report{JSON: object, Failed: r.Differs, Page: func(p *Page) { writeDiff(p, r) }}
}

// writeDiff puts what matters most where it is seen: last on a terminal, and first in a comment.
func writeDiff(p *Page, r *diff.Report) {
	reshaped := r.Reshaped()
	differences := func() {
		writeCapped(p, entryTable(r.Entries()))
		writeCapped(p, moveTable(r.Moved))
		writeCapped(p, changedPageTable(r.Atlases))
	}
	if !p.Markdown {
		writeCapped(p, entryTable(reshaped))
		differences()
	}
	p.Line(Strong, "%s", r.Summary())
	if len(reshaped) > 0 {
		p.Line(Caution, "Reshaped: %s trimmed otherwise, %s turned. That shows in a bar, a timer, a nine-slice or a cropped sprite.",
			plain.Number(len(r.Trimmed)), plain.Number(len(r.Turned)))
	}
	p.Line(Plain, "%s", r.Memory)
	if p.Markdown {
		differences()
		if len(reshaped) > 0 {
			p.Folded("Trimmed or turned", func() { writeCapped(p, entryTable(reshaped)) })
		}
	}
}

func writeCapped(p *Page, t *Table) {
	const mostRows = 100 // GitHub refuses a comment of more than 65,536 characters
	if more := t.Len() - mostRows; p.Markdown && more > 0 {
		p.Table(t.First(mostRows))
		p.Line(Plain, "and %s more, which --format text lists", plain.Number(more))
	} else if t.Len() > 0 {
		p.Table(t)
	}
}

var differenceStyles = map[diff.Kind]Style{diff.Removed: Bad, diff.Renamed: Remark, diff.Changed: Caution, diff.Added: Good}

func entryTable(entries []diff.Entry) *Table {
	t := NewTable(Left("change"), Left("atlas"), Left("frame"), Left("detail"))
	for _, e := range entries {
		t.StyledRow(differenceStyles[e.Kind], string(e.Kind), e.Place, e.Name, e.Detail)
	}
	return t
}

func moveTable(moves []diff.Move) *Table {
	type route struct{ from, to string }
	counts := map[route]int{}
	for _, m := range moves {
		counts[route{m.FromAtlas, m.Atlas}]++
	}
	t := NewTable(Left("moved from"), Left("to"), Right("frames"))
	inOrder := func(a, b route) int { return cmp.Or(pick.Compare(a.from, b.from), pick.Compare(a.to, b.to)) }
	for _, way := range slices.SortedFunc(maps.Keys(counts), inOrder) {
		t.Row(way.from, way.to, plain.Number(counts[way]))
	}
	return t
}

func changedPageTable(atlases []diff.Atlas) *Table {
	describe := func(t *diff.Texture) (text string, bytes int64) {
		if t == nil {
			return "none", 0
		}
		return fmt.Sprint(Dimensions(t.Width, t.Height), " ", t.PixelFormat), t.Bytes
	}
	t := NewTable(Left("atlas"), Left("before"), Left("after"), Right("memory"))
	for _, a := range atlases {
		before, beforeBytes := describe(a.Before)
		after, afterBytes := describe(a.After)
		if before != after || beforeBytes != afterBytes {
			t.Row(a.Name, before, after, bytesize.Size(afterBytes-beforeBytes).Signed())
		}
	}
	return t
}

// Listing is the report of diff --textconv.
func Listing(sheet *plistfmt.Sheet) Report {
	return Report{Page: func(p *Page) {
		for _, line := range diff.Listing(sheet) {
			p.Line(Plain, "%s", line)
		}
	}}
}

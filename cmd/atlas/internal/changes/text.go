package changes

import (
	"cmp"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"

	"github.com/atlas/atlas/cmd/atlas/internal/report"
	"github.com/atlas/atlas/internal/bytesize"
	"github.com/atlas/atlas/internal/pick"
	"github.com/atlas/atlas/internal/plain"
)

// The kinds of difference.
const (
	removed = "removed"
	renamed = "renamed"
	changed = "changed"
	added   = "added"
)

// An entry is one difference, in words.
type entry struct {
	Frame
	kind, detail string
	style        report.Style
}

// entries lists the differences, those that can break a game first.
func (r *Report) entries() (list []entry) {
	for _, f := range r.Removed {
		list = append(list, entry{f, removed, size(f.pair.before.size).dimensions(), report.Bad})
	}
	for _, f := range r.Renamed {
		list = append(list, entry{f.Frame, renamed, "was " + f.From, report.Remark})
	}
	for _, f := range r.Changed {
		list = append(list, entry{f.Frame, changed, f.detail(), report.Caution})
	}
	for _, f := range r.Added {
		list = append(list, entry{f, added, size(f.pair.after.size).dimensions(), report.Good})
	}
	return list
}

func (c Change) detail() string {
	var parts []string
	if c.Pixels > 0 {
		parts = append(parts, fmt.Sprintf("%s, by up to %d of 255", plain.Count(c.Pixels, "pixel"), c.Largest))
	}
	if c.SourceSize != nil {
		parts = append(parts, fmt.Sprintf("size %s to %s", c.SourceSize.Before.dimensions(), c.SourceSize.After.dimensions()))
	}
	if c.Shift != nil {
		parts = append(parts, "shifted by "+c.Shift.coordinates())
	}
	if c.Anchor != nil {
		parts = append(parts, fmt.Sprintf("anchor %s to %s", c.Anchor.Before.coordinates(), c.Anchor.After.coordinates()))
	}
	if c.Mesh {
		parts = append(parts, "mesh "+c.meshChange())
	}
	return strings.Join(parts, "; ")
}

func (c Change) meshChange() string {
	switch {
	case !c.pair.before.meshed:
		return added
	case !c.pair.after.meshed:
		return removed
	}
	return changed
}

func (v *Vector) dimensions() string { return fmt.Sprintf("%gx%g", v[0], v[1]) }

func (v *Vector) coordinates() string {
	if v == nil {
		return "none"
	}
	return fmt.Sprintf("(%g, %g)", v[0], v[1])
}

// Text prints the report for a terminal.
func (r *Report) Text(w io.Writer) {
	for _, t := range r.tables() {
		t.Text(w)
		fmt.Fprintln(w)
	}
	report.Line(w, report.Strong, "%s", r.verdict())
	report.Line(w, report.Plain, "%s", r.Memory)
}

// Markdown prints the report for a pull request.
func (r *Report) Markdown(w io.Writer) {
	const mostRows = 100 // GitHub refuses a comment of more than 65,536 characters
	fmt.Fprintf(w, "**%s**\n\n%s\n", r.verdict(), r.Memory)
	for _, t := range r.tables() {
		fmt.Fprintln(w)
		t.First(mostRows).Markdown(w)
		if more := t.Len() - mostRows; more > 0 {
			fmt.Fprintf(w, "\nand %s more, which `--format text` lists\n", plain.Number(more))
		}
	}
}

// verdict owns up to what was not compared, since a pull request shows none of the errors.
func (r *Report) verdict() string {
	if r.Unreadable > 0 {
		return fmt.Sprintf("%s Not compared: %s that could not be read.", r.tally(), plain.Count(r.Unreadable, "plist"))
	}
	return r.tally()
}

func (r *Report) tally() string {
	if !r.Differs {
		return "No difference in " + plain.Count(r.Same, "frame") + "."
	}
	var parts []string
	for _, part := range []struct {
		kind string
		n    int
	}{{removed, len(r.Removed)}, {renamed, len(r.Renamed)}, {changed, len(r.Changed)}, {added, len(r.Added)}, {"the same", r.Same}} {
		if part.n > 0 {
			parts = append(parts, plain.Number(part.n)+" "+part.kind)
		}
	}
	return "Frames: " + strings.Join(parts, ", ") + "."
}

func (m Memory) String() string {
	before, after := bytesize.Size(m.BeforeBytes), bytesize.Size(m.AfterBytes)
	if before == after {
		return fmt.Sprintf("Memory: %v, as before.", after)
	}
	growth := (after - before).Signed()
	if before > 0 {
		growth += fmt.Sprintf(", %+.1f%%", 100*float64(after-before)/float64(before))
	}
	return fmt.Sprintf("Memory: %v to %v (%s).", before, after, growth)
}

func (r *Report) tables() []*report.Table {
	all := []*report.Table{r.frameTable(), r.moveTable(), r.textureTable()}
	return slices.DeleteFunc(all, func(t *report.Table) bool { return t.Len() == 0 })
}

func (r *Report) frameTable() *report.Table {
	t := report.NewTable(report.Left("change"), report.Left("atlas"), report.Left("frame"), report.Left("detail"))
	for _, e := range r.entries() {
		t.StyledRow(e.style, e.kind, r.place(e.Frame), e.Name, e.detail)
	}
	return t
}

// place names a frame's atlas, if there is more than one.
func (r *Report) place(f Frame) string {
	if len(r.Atlases) == 1 {
		return ""
	}
	return f.Atlas
}

func (r *Report) moveTable() *report.Table {
	type route struct{ from, to string }
	counts := map[route]int{}
	for _, m := range r.Moved {
		counts[route{m.FromAtlas, m.Atlas}]++
	}
	t := report.NewTable(report.Left("moved from"), report.Left("to"), report.Right("frames"))
	inOrder := func(a, b route) int { return cmp.Or(pick.Compare(a.from, b.from), pick.Compare(a.to, b.to)) }
	for _, way := range slices.SortedFunc(maps.Keys(counts), inOrder) {
		t.Row(way.from, way.to, plain.Number(counts[way]))
	}
	return t
}

func (r *Report) textureTable() *report.Table {
	t := report.NewTable(report.Left("atlas"), report.Left("before"), report.Left("after"), report.Right("memory"))
	for _, a := range r.Atlases {
		before, after := cmp.Or(a.Before, &Texture{}), cmp.Or(a.After, &Texture{})
		if before.summary() != after.summary() || before.Bytes != after.Bytes {
			t.Row(a.Name, before.summary(), after.summary(), bytesize.Size(after.Bytes-before.Bytes).Signed())
		}
	}
	return t
}

func (t *Texture) summary() string {
	if *t == (Texture{}) {
		return "none"
	}
	return fmt.Sprint(report.Dimensions(t.Width, t.Height), " ", t.PixelFormat)
}

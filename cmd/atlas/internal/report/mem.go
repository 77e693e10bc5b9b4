package report

import (
	"cmp"
	"fmt"
	"path"
	"strings"

	"github.com/atlas/atlas/atlas/memory"
	"github.com/atlas/atlas/diag"
	"github.com/atlas/atlas/internal/bytesize"
	"github.com/atlas/atlas/internal/plain"
	"github.com/atlas/atlas/texture"
)

// UsualRows is how many rows a table of mem has unless more are asked for. It keeps a
// whole game within 100 lines, and a comment within GitHub's 65,536 characters.
const UsualRows = 20

// Memory is the report of mem. top is the most rows in a table, or zero for all.
func Memory(r *memory.Report, top int) Report {
	type advice struct {
		Kind       string `json:"kind"`
		Path       string `json:"path"`
		SavesBytes int64  `json:"savesBytes"`
		Message    string `json:"message"`
		Fix        string `json:"fix"`
	}
	object := struct {
		*memory.Report
		Advice []advice `json:"advice"`
	}{r, []advice{}}
	for _, d := range r.Advice {
		object.Advice = append(object.Advice, advice{d.Rule, d.Path, d.Bytes, d.Message, d.Fix})
	}
	return Report{JSON: object, Failed: r.Exceeded(), Page: func(p *Page) { memoryPage{p, r, top}.writeAll() }}
}

type memoryPage struct {
	*Page
	*memory.Report
	top int
}

// writeAll puts the totals where they are seen: last on a terminal, and first in a comment.
func (p memoryPage) writeAll() {
	p.Title("Texture memory")
	if p.Markdown {
		p.totals()
		p.changes()
	}
	if len(p.Textures) > 0 {
		p.Folded("Largest textures", p.textures)
	}
	if len(p.Folders) > 1 {
		p.Folded("Folders", p.folders)
	}
	if len(p.Advice) > 0 {
		p.Folded("Advice", p.advice)
	}
	if !p.Markdown {
		p.changes()
		if p.cutShort() {
			p.Line(Faint, "To see more, name a folder, or give --top N, --all or --json.")
		}
		p.totals()
	}
}

func (p memoryPage) cutShort() bool {
	return p.top > 0 && (len(p.Textures) > p.top || len(p.Advice) > p.adviceRows() || p.Baseline != nil && len(p.Baseline.Changes) > p.top)
}

// adviceRows is fewer than a table has, since each takes two long lines.
func (p memoryPage) adviceRows() int { return (p.top + 3) / 4 }

func (p memoryPage) totals() {
	total, count := bytesize.Size(p.TotalBytes), plain.Count(len(p.Textures), "texture")
	if d := p.Dump; d == nil {
		p.Item(0, Strong, "%v in %s for %s on %s, and up to %v while loading.",
			total, count, p.Engine.Title(), deviceWords(p.Device), bytesize.Size(p.PeakBytes))
	} else {
		p.Item(0, Strong, "%v in %s, by the engine's count at %s:%d.", total, count, d.Path, d.Line)
		if d.Count > 1 {
			p.Item(0, Faint, "That is dump %d of %d; --dump chooses another.", d.Number, d.Count)
		}
		if d.CacheOnlyBytes > 0 {
			p.Item(0, Caution, "Only the cache holds %v of it, which removeUnusedTextures would free.", bytesize.Size(d.CacheOnlyBytes))
		}
	}
	if p.Incomplete {
		p.Item(0, Bad, "Some input could not be priced, so the true total may be higher.")
	}
	if n := len(p.Unpriced); n > 0 {
		p.Item(0, Caution, "That leaves out %s that validate accepts as missing or encrypted.", plain.Count(n, "texture"))
	}
	if p.Baseline != nil {
		p.growth(p.Baseline)
	}
	if p.Budget != nil {
		p.budget()
	}
}

// deviceWords avoids "on any device", which would make the best case sound like the worst.
func deviceWords(device string) string {
	if device == texture.AnyDevice.String() {
		return texture.AnyDevice.Description()
	}
	return device
}

func (p memoryPage) growth(c *memory.Comparison) {
	growth := "No change"
	if c.GrowthBytes != 0 {
		growth = bytesize.Size(c.GrowthBytes).Signed()
		if c.TotalBytes > 0 {
			growth += fmt.Sprintf(" (%+.1f%%)", 100*float64(c.GrowthBytes)/float64(c.TotalBytes))
		}
	}
	growth += fmt.Sprintf(" from the baseline's %v", bytesize.Size(c.TotalBytes))
	if c.MendedBytes > 0 {
		growth += fmt.Sprintf(", of which %v had no price then and does not count", bytesize.Size(c.MendedBytes))
	}
	switch {
	case c.AllowedBytes == nil:
		p.Item(0, Plain, "%s.", growth)
	case c.Exceeded:
		p.Item(0, Bad, "%s: over the %v of growth allowed.", growth, bytesize.Size(*c.AllowedBytes))
	default:
		p.Item(0, Good, "%s: within the %v of growth allowed.", growth, bytesize.Size(*c.AllowedBytes))
	}
}

func (p memoryPage) budget() {
	budget, excess := bytesize.Size(p.Budget.Bytes), bytesize.Size(p.TotalBytes-p.Budget.Bytes)
	if !p.Budget.Exceeded {
		p.Item(0, Good, "Within the budget of %v, with %v to spare.", budget, -excess)
		return
	}
	const named = 3
	var largest []string
	for _, t := range firstOf(p.Textures, named) {
		largest = append(largest, fmt.Sprintf("%s (%v)", t.Path, bytesize.Size(t.Bytes)))
	}
	p.Item(0, Bad, "Over the budget of %v by %v. Largest: %s.", budget, excess, strings.Join(largest, ", "))
}

// firstOf is the first n items, or all for zero.
func firstOf[T any](items []T, n int) []T {
	if n == 0 {
		return items
	}
	return items[:min(n, len(items))]
}

// writeRows adds a row for each of the first items, and one that counts the rest.
func writeRows[T any](p memoryPage, table *Table, items []T, row func(T) (Style, []string)) {
	shown := firstOf(items, p.top)
	for _, item := range shown {
		style, cells := row(item)
		table.StyledRow(style, cells...)
	}
	if rest := len(items) - len(shown); rest > 0 {
		table.StyledRow(Faint, fmt.Sprintf("and %s more", plain.Number(rest)))
	}
	p.Table(table)
}

// sizeCell is empty for zero, so that a column without figures is left out.
func sizeCell(bytes int64) string {
	if bytes == 0 {
		return ""
	}
	return bytesize.Size(bytes).String()
}

func (p memoryPage) textures() {
	table := NewTable(Left("texture"), Right("size"), Left("pixels"), Right("memory"),
		Right("engine"), Right("file"), Right("peak"), Right("refs"), Left("notes"))
	writeRows(p, table, p.Textures, func(t memory.Texture) (Style, []string) {
		cells := []string{t.Path, Dimensions(t.Width, t.Height), t.PixelFormat, bytesize.Size(t.Bytes).String()}
		switch {
		case t.Stored != nil:
			style, notes := storageNotes(t.Stored)
			return style, append(cells, sizeCell(t.EngineBytes), sizeCell(t.FileBytes), sizeCell(t.PeakBytes), "", notes)
		case t.Width == 0: // the engine keeps what GL refused
			return Bad, append(cells, "", "", "", plain.Number(t.Refs), "failed to load")
		case t.CacheOnly:
			return Caution, append(cells, "", "", "", plain.Number(t.Refs), "cache only")
		}
		return Plain, append(cells, "", "", "", plain.Number(t.Refs))
	})
}

func storageNotes(s *memory.Stored) (style Style, text string) {
	var notes []string
	if s.Fallback {
		style, notes = Caution, append(notes, "unpacked from "+s.FileFormat)
	}
	if s.Refusal != "" {
		style, notes = Bad, append(notes, "will not load")
	}
	if s.Twin != "" {
		notes = append(notes, "alpha twin")
	}
	if s.Levels > 1 {
		notes = append(notes, plain.Count(s.Levels, "mip level"))
	}
	if len(s.Plists) > 1 {
		notes = append(notes, plain.Count(len(s.Plists), "plist"))
	}
	return style, strings.Join(notes, ", ")
}

func (p memoryPage) folders() {
	table := NewTable(Left("folder"), Right("textures"), Right("memory"), Right("share"))
	for _, s := range p.Subtrees(cmp.Or(p.top, len(p.Folders))) {
		name := s.Path
		if s.Nested {
			name = path.Join(name, "**")
		}
		if s.Nested && s.Partial {
			name += " (the rest)"
		}
		table.Row(name, plain.Number(s.Textures), bytesize.Size(s.Bytes).String(), Percent(float64(s.Bytes)/float64(max(p.TotalBytes, 1))))
	}
	p.Table(table)
}

func (p memoryPage) changes() {
	if p.Baseline == nil || len(p.Baseline.Changes) == 0 {
		return
	}
	table := NewTable(Left("changed"), Left("how"), Right("by"), Left("before"), Left("after"))
	writeRows(p, table, p.Baseline.Changes, func(change memory.Change) (Style, []string) {
		growth, style := bytesize.Size(change.AfterBytes-change.BeforeBytes), Good
		if growth > 0 {
			style = Caution
		}
		return style, []string{change.Path, change.Kind, growth.Signed(), change.Before, change.After}
	})
}

func (p memoryPage) advice() {
	shown := firstOf(p.Advice, p.adviceRows())
	for _, d := range shown {
		p.Item(0, Plain, "Save up to %v on %s: %s", bytesize.Size(d.Bytes), d.Path, d.Message)
		p.Item(1, Faint, "fix: %s", d.Fix)
	}
	if len(shown) < len(p.Advice) {
		textures, bytes := p.Savings()
		p.Line(Plain, "In all, advice on %s saves up to %v.", plain.Count(textures, "texture"), bytesize.Size(bytes))
	}
	p.Gap()
}

// FirstFew keeps a flood of messages from pushing the totals off the screen.
func FirstFew(messages []diag.Diagnostic) []diag.Diagnostic {
	const few = 8
	if len(messages) <= few+1 {
		return messages
	}
	rest := diag.Diagnostic{Severity: messages[few].Severity, Message: plain.Count(len(messages)-few, "more message"), Fix: "list them all", Option: "all"}
	return append(messages[:few:few], rest)
}

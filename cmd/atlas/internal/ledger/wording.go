package ledger

import (
	"fmt"
	"strings"

	"github.com/atlas/atlas/cmd/atlas/internal/report"
	"github.com/atlas/atlas/internal/bytesize"
	"github.com/atlas/atlas/internal/plain"
	"github.com/atlas/atlas/texture"
)

// sentence is a line of the verdict.
type sentence struct {
	style report.Style
	text  string
}

func say(style report.Style, format string, args ...any) sentence {
	return sentence{style, fmt.Sprintf(format, args...)}
}

// verdict is the answer: the total, and how it stands to each gate.
func (l *Ledger) verdict() []sentence {
	total, count := bytesize.Size(l.TotalBytes), plain.Count(len(l.Textures), "texture")
	var lines []sentence
	if d := l.Dump; d == nil {
		lines = append(lines, say(report.Strong, "%v in %s on %s, and up to %v while loading.",
			total, count, deviceWords(l.Device), bytesize.Size(l.PeakBytes)))
	} else {
		lines = append(lines, say(report.Strong, "%v in %s, by the engine's count at %s:%d.", total, count, d.Path, d.Line))
		if d.Count > 1 {
			lines = append(lines, say(report.Faint, "That is dump %d of %d; --dump chooses another.", d.Number, d.Count))
		}
		if d.CacheOnlyBytes > 0 {
			lines = append(lines, say(report.Caution, "Only the cache holds %v of it, which removeUnusedTextures would free.", bytesize.Size(d.CacheOnlyBytes)))
		}
	}
	if l.Incomplete {
		lines = append(lines, say(report.Bad, "Some input could not be priced, so the true total is higher."))
	}
	if l.Baseline != nil {
		lines = append(lines, l.Baseline.verdict())
	}
	if l.Budget != nil {
		lines = append(lines, l.budgetVerdict())
	}
	return lines
}

// deviceWords avoids "on any device", which would make the best case sound like the worst.
func deviceWords(device string) string {
	if device == texture.AnyDevice.String() {
		return texture.AnyDevice.Description()
	}
	return device
}

func (c *Comparison) verdict() sentence {
	growth := "No change"
	if c.GrowthBytes != 0 {
		growth = bytesize.Size(c.GrowthBytes).Signed()
		if c.TotalBytes > 0 {
			growth += fmt.Sprintf(" (%+.1f%%)", 100*float64(c.GrowthBytes)/float64(c.TotalBytes))
		}
	}
	growth += fmt.Sprintf(" from the baseline's %v", bytesize.Size(c.TotalBytes))
	switch {
	case c.AllowedBytes == nil:
		return say(report.Plain, "%s.", growth)
	case c.Exceeded:
		return say(report.Bad, "%s: over the %v of growth allowed.", growth, bytesize.Size(*c.AllowedBytes))
	}
	return say(report.Good, "%s: within the %v of growth allowed.", growth, bytesize.Size(*c.AllowedBytes))
}

func (l *Ledger) budgetVerdict() sentence {
	budget, excess := bytesize.Size(l.Budget.Bytes), bytesize.Size(l.TotalBytes-l.Budget.Bytes)
	if !l.Budget.Exceeded {
		return say(report.Good, "Within the budget of %v, with %v to spare.", budget, -excess)
	}
	const named = 3
	var largest []string
	for _, t := range first(l.Textures, named) {
		largest = append(largest, fmt.Sprintf("%s (%v)", t.Path, bytesize.Size(t.Bytes)))
	}
	return say(report.Bad, "Over the budget of %v by %v. Largest: %s.", budget, excess, strings.Join(largest, ", "))
}

// first is the first n items, or all for zero.
func first[T any](items []T, n int) []T {
	if n == 0 {
		return items
	}
	return items[:min(n, len(items))]
}

// fill adds a row for each of the first items, and one that counts the rest.
func fill[T any](table *report.Table, items []T, top int, row func(T) (report.Style, []string)) *report.Table {
	shown := first(items, top)
	for _, item := range shown {
		style, cells := row(item)
		table.StyledRow(style, cells...)
	}
	if rest := len(items) - len(shown); rest > 0 {
		table.StyledRow(report.Faint, fmt.Sprintf("and %s more", plain.Number(rest)))
	}
	return table
}

// size is empty for zero, so that a column without figures is left out.
func size(bytes int64) string {
	if bytes == 0 {
		return ""
	}
	return bytesize.Size(bytes).String()
}

func (l *Ledger) textureTable(top int) *report.Table {
	table := report.NewTable(report.Left("texture"), report.Right("size"), report.Left("pixels"), report.Right("memory"),
		report.Right("engine"), report.Right("file"), report.Right("peak"), report.Right("refs"), report.Left("notes"))
	return fill(table, l.Textures, top, func(t Texture) (report.Style, []string) {
		cells := []string{t.Path, report.Dimensions(t.Width, t.Height), t.PixelFormat, bytesize.Size(t.Bytes).String()}
		switch {
		case t.Stored != nil:
			style, notes := t.notes()
			return style, append(cells, size(t.EngineBytes), size(t.FileBytes), size(t.PeakBytes), "", notes)
		case t.Width == 0: // the engine keeps what GL refused
			return report.Bad, append(cells, "", "", "", plain.Number(t.Refs), "failed to load")
		case t.CacheOnly:
			return report.Caution, append(cells, "", "", "", plain.Number(t.Refs), "cache only")
		}
		return report.Plain, append(cells, "", "", "", plain.Number(t.Refs))
	})
}

func (s *Stored) notes() (style report.Style, text string) {
	var notes []string
	if s.Fallback {
		style, notes = report.Caution, append(notes, "unpacked from "+s.FileFormat)
	}
	if s.Refusal != "" {
		style, notes = report.Bad, append(notes, "will not load")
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

func (l *Ledger) folderTable(top int) *report.Table {
	table := report.NewTable(report.Left("folder"), report.Right("textures"), report.Right("memory"), report.Right("share"))
	return fill(table, l.Folders, top, func(f Folder) (report.Style, []string) {
		share := float64(f.Bytes) / float64(max(l.TotalBytes, 1))
		return report.Plain, []string{f.Path, plain.Number(f.Textures), bytesize.Size(f.Bytes).String(), report.Percent(share)}
	})
}

func (c *Comparison) table(top int) *report.Table {
	table := report.NewTable(report.Left("changed"), report.Left("how"), report.Right("by"), report.Left("before"), report.Left("after"))
	return fill(table, c.Changes, top, func(change Change) (report.Style, []string) {
		growth, style := bytesize.Size(change.AfterBytes-change.BeforeBytes), report.Good
		if growth > 0 {
			style = report.Caution
		}
		return style, []string{change.Path, change.Kind, growth.Signed(), change.before, change.after}
	})
}

func (l *Ledger) adviceTable(top int) *report.Table {
	table := report.NewTable(report.Left("advice for"), report.Right("saves"), report.Left("because"), report.Left("fix"))
	return fill(table, l.Advice, top, func(a Advice) (report.Style, []string) {
		return report.Plain, []string{a.Path, size(a.SavesBytes), a.Message, a.Fix}
	})
}

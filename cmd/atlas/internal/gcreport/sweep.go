package gcreport

import (
	"fmt"

	"github.com/atlas/atlas/cmd/atlas/internal/report"
	"github.com/atlas/atlas/internal/plain"
	"github.com/atlas/atlas/runtime/replay"
)

// sweep prints the settings worth choosing between, and which to choose.
func (p *Page) sweep() {
	s := p.Result.Sweep
	settings := s.Best
	if p.All {
		settings = s.Settings
		p.say(report.Strong, "%s tried:", plain.Count(len(s.Settings), "setting"))
	} else {
		p.say(report.Strong, "%s tried; none beats these on both peak memory and bytes reloaded:", plain.Count(len(s.Settings), "setting"))
	}
	t := report.NewTable(report.Left("setting"), report.Right("peak"), report.Right("final"), report.Right("reloads"), report.Right("reloaded"), report.Right("misses"))
	row := func(style report.Style, name string, trial replay.Trial) {
		t.StyledRow(style, name, size(trial.PeakBytes), size(trial.FinalBytes), plain.Number(trial.Reloads), size(trial.ReloadedBytes), plain.Number(trial.Misses))
	}
	for _, trial := range settings {
		style := report.Plain
		if trial.Flags == s.Recommended.Flags {
			style = report.Strong
		}
		row(style, trial.Flags, trial)
	}
	row(report.Faint, "plain engine", s.Plain)
	row(report.Faint, "purge at each scene change", s.Purge)
	row(report.Faint, "floor: no collector is lower", s.Floor)
	p.table(t)

	if s.BudgetLine > 0 {
		p.say(report.Caution, "The trace sets a budget of its own at line %d, which from there on replaces that of every setting.", s.BudgetLine)
		p.gap()
	}
	p.purge(s)
	r := s.Recommended
	p.say(report.Strong, "Recommended: %s", r.Flags)
	p.say(report.Plain, "It peaks at %s, %s the plain engine, with %s; %s.",
		size(r.PeakBytes), beside(r.PeakBytes, s.Plain.PeakBytes), plain.Count(r.Reloads, "reload"), s.Reason)
	p.gap()
	p.pins(s)
}

func beside(bytes, other int64) string {
	switch {
	case bytes < other:
		return size(other-bytes) + " below"
	case bytes > other:
		return size(bytes-other) + " above"
	}
	return "the same as"
}

// purge says what the usual habit costs.
func (p *Page) purge(s *replay.Sweep) {
	caused := s.Purge.Misses - s.Plain.Misses
	if caused <= 0 {
		return
	}
	first := ""
	if m := s.Purge.FirstMiss; s.Plain.Misses == 0 {
		first = fmt.Sprintf(", beginning with %q at frame %d (line %d)", m.Sprite, m.Frame, m.Line)
	}
	p.say(report.Caution, "Purging unused frames and textures at each scene change causes %s%s.", plain.Count(caused, "miss"), first)
	if s.Purge.PeakBytes < s.Floor.PeakBytes {
		p.say(report.Plain, "Its peak is below the floor only because a sprite that misses its frame holds no texture.")
	}
	p.gap()
}

func (p *Page) pins(s *replay.Sweep) {
	if len(s.Pins) == 0 {
		p.say(report.Plain, "With it, no plist needs a protect or a preload.")
	} else {
		p.say(report.Strong, "With it, these are worth keeping from the collector:")
	}
	columns := []report.Column{
		report.Left("call"), report.Left("asset"), report.Right("reloads saved"), report.Right("bytes saved"), report.Right("adds at most"),
	}
	p.list(len(s.Pins), columns, func(i int) []string {
		a := s.Pins[i]
		return []string{a.Op, a.Asset, plain.Number(a.Reloads), size(a.ReloadedBytes), size(a.Bytes)}
	})
}

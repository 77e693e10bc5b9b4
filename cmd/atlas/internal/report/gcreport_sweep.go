package report

import (
	"fmt"

	"github.com/atlas/atlas/internal/plain"
	"github.com/atlas/atlas/runtime/replay"
)

type sweepJSON struct {
	*replay.Sweep
	Settings    []trialJSON `json:"settings"`
	Best        []trialJSON `json:"best"`
	Plain       trialJSON   `json:"plain"`
	Purge       trialJSON   `json:"purge"`
	Floor       trialJSON   `json:"floor"`
	Recommended trialJSON   `json:"recommended"`
}

type trialJSON struct {
	Flags string `json:"flags"`
	replay.Trial
}

func newSweepJSON(s *replay.Sweep) *sweepJSON {
	if s == nil {
		return nil
	}
	one := func(t replay.Trial) trialJSON { return trialJSON{CollectorFlags(t.Collector), t} }
	each := func(trials []replay.Trial) (list []trialJSON) {
		for _, t := range trials {
			list = append(list, one(t))
		}
		return list
	}
	return &sweepJSON{s, each(s.Settings), each(s.Best), one(s.Plain), trialJSON{Trial: s.Purge}, one(s.Floor), one(s.Recommended)}
}

// sweep prints the settings worth choosing between, and which to choose.
func (p replayPage) sweep() {
	s := p.result.Sweep
	settings := s.Best
	if p.All {
		settings = s.Settings
		p.Line(Strong, "%s tried:", plain.Count(len(s.Settings), "setting"))
	} else {
		p.Line(Strong, "%s tried; none beats these on both peak memory and bytes reloaded:", plain.Count(len(s.Settings), "setting"))
	}
	t := NewTable(Left("setting"), Right("peak"), Right("final"), Right("reloads"), Right("reloaded"), Right("misses"))
	row := func(style Style, name string, trial replay.Trial) {
		t.StyledRow(style, name, sizeText(trial.PeakBytes), sizeText(trial.FinalBytes), plain.Number(trial.Reloads), sizeText(trial.ReloadedBytes), plain.Number(trial.Misses))
	}
	for _, trial := range settings {
		style := Plain
		if trial.Collector == s.Recommended.Collector {
			style = Strong
		}
		row(style, CollectorFlags(trial.Collector), trial)
	}
	row(Faint, "plain engine", s.Plain)
	row(Faint, "purge at each scene change", s.Purge)
	row(Faint, "floor: no collector is lower", s.Floor)
	p.Table(t)

	if s.BudgetLine > 0 {
		p.Line(Caution, "The trace sets a budget of its own at line %d, which from there on replaces that of every setting.", s.BudgetLine)
		p.Gap()
	}
	p.purge(s)
	r := s.Recommended
	p.Line(Strong, "Recommended: %s", CollectorFlags(r.Collector))
	p.Line(Plain, "It peaks at %s, %s the plain engine, with %s; %s.",
		sizeText(r.PeakBytes), comparedWith(r.PeakBytes, s.Plain.PeakBytes), plain.Count(r.Reloads, "reload"), s.Reason)
	p.Gap()
	p.pins(s)
}

func comparedWith(bytes, other int64) string {
	switch {
	case bytes < other:
		return sizeText(other-bytes) + " below"
	case bytes > other:
		return sizeText(bytes-other) + " above"
	}
	return "the same as"
}

// purge says what the usual habit costs.
func (p replayPage) purge(s *replay.Sweep) {
	caused := s.Purge.Misses - s.Plain.Misses
	if caused <= 0 {
		return
	}
	first := ""
	if m := s.Purge.FirstMiss; s.Plain.Misses == 0 {
		first = fmt.Sprintf(", beginning with %q at frame %d (line %d)", m.Sprite, m.Frame, m.Line)
	}
	p.Line(Caution, "Purging unused frames and textures at each scene change causes %s%s.", plain.Count(caused, "miss"), first)
	if s.Purge.PeakBytes < s.Floor.PeakBytes {
		p.Line(Plain, "Its peak is below the floor only because a sprite that misses its frame holds no texture.")
	}
	p.Gap()
}

func (p replayPage) pins(s *replay.Sweep) {
	if len(s.Pins) == 0 {
		p.Line(Plain, "With it, no plist needs a protect or a preload.")
	} else {
		p.Line(Strong, "With it, these are worth keeping from the collector:")
	}
	columns := []Column{
		Left("call"), Left("asset"), Right("reloads saved"), Right("bytes saved"), Right("adds at most"),
	}
	p.list(len(s.Pins), columns, func(i int) []string {
		a := s.Pins[i]
		return []string{a.Op, a.Asset, plain.Number(a.Reloads), sizeText(a.ReloadedBytes), sizeText(a.Bytes)}
	})
}

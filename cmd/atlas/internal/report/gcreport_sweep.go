package report

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/atlas/atlas/internal/plain"
	"github.com/atlas/atlas/runtime/replay"
)

type sweepJSON struct {
	Settings     []trialJSON  `json:"settings"`
	Best         []trialJSON  `json:"best"`
	Choices      []trialJSON  `json:"choices"`
	Plain        trialJSON    `json:"plain"`
	TexturePurge trialJSON    `json:"texturePurge"`
	Purge        trialJSON    `json:"purge"`
	Floor        trialJSON    `json:"floor"`
	BudgetLine   int          `json:"budgetLine"`
	Recommended  trialJSON    `json:"recommended"`
	Reason       string       `json:"reason"`
	Call         replay.Call  `json:"call"`
	Pins         []replay.Pin `json:"pins"`
}

type trialJSON struct {
	Flags   string   `json:"flags"`
	Idle    int64    `json:"idle"`
	Budget  int64    `json:"budgetBytes"`
	Protect []string `json:"protect,omitempty"`
	replay.Trial
}

func newSweepJSON(r *replay.Result) *sweepJSON {
	s := r.Sweep
	if s == nil {
		return nil
	}
	one := func(t replay.Trial) trialJSON {
		if c := t.Collector; c != nil {
			return trialJSON{CollectorFlags(c), c.Idle, c.Budget, c.Protect, t}
		}
		return trialJSON{Flags: CollectorFlags(nil), Trial: t}
	}
	each := func(trials []replay.Trial) (list []trialJSON) {
		for _, t := range trials {
			list = append(list, one(t))
		}
		return list
	}
	return &sweepJSON{
		each(s.Settings), each(s.Best), each(s.Choices), one(s.Plain), trialJSON{Trial: *r.TexturePurge}, trialJSON{Trial: s.Purge},
		one(s.Floor), s.BudgetLine, one(s.Recommended), s.Reason, s.Call, s.Pins,
	}
}

// sweep prints what helps the game as it is, then the settings worth choosing between, and which to choose.
func (p replayPage) sweep() {
	s := p.result.Sweep
	p.Line(Strong, "Without a collector: %s", TexturePurgeAdvice(p.result))
	p.purgeMisses()
	p.Gap()

	settings := s.Settings
	if p.All {
		p.Line(Strong, "%s of a collector tried:", plain.Count(len(s.Settings), "setting"))
	} else {
		p.Line(Strong, "%s of a collector tried; these trade peak memory against reloads best:", plain.Count(len(s.Settings), "setting"))
		settings = slices.DeleteFunc(slices.Clone(s.Best), func(t replay.Trial) bool { return !t.OverBudget })
	}
	settings = slices.Concat(settings, slices.DeleteFunc(slices.Clone(s.Choices), func(choice replay.Trial) bool {
		return slices.ContainsFunc(settings, func(t replay.Trial) bool { return t.Collector == choice.Collector })
	}))
	if !p.All {
		slices.SortStableFunc(settings, func(a, b replay.Trial) int { return cmp.Compare(a.PeakBytes, b.PeakBytes) })
	}
	p.trials(settings)
	if s.BudgetLine > 0 {
		p.Line(Caution, "The trace sets a budget of its own at line %d, which from there on replaces that of every setting.", s.BudgetLine)
		p.Gap()
	}
	p.recommendation()
}

func (p replayPage) trials(settings []replay.Trial) {
	s := p.result.Sweep
	t := NewTable(Left("setting"), Right("peak"), Right("final"), Right("reloads"), Right("reloaded"), Right("misses"), Left("note"))
	row := func(style Style, name string, trial replay.Trial, note string) {
		t.StyledRow(style, name, sizeText(trial.PeakBytes), sizeText(trial.FinalBytes), plain.Number(trial.Reloads), sizeText(trial.ReloadedBytes), plain.Number(trial.Misses), note)
	}
	for _, trial := range settings {
		switch name := TrialName(trial); {
		case trial.Collector == s.Recommended.Collector:
			row(Strong, name, trial, "recommended")
		case trial.OverBudget:
			row(Faint, name, trial, "goes over its budget")
		default:
			row(Plain, name, trial, "")
		}
	}
	row(Faint, "as recorded", s.Plain, "")
	row(Faint, "purge unused textures", *p.result.TexturePurge, "")
	row(Faint, "purge unused frames and textures", s.Purge, "")
	row(Faint, "floor", s.Floor, "no collector is lower")
	p.Table(t)
}

// TrialName is a setting's flags, with a count in place of what it protects.
func TrialName(t replay.Trial) string {
	c := *t.Collector
	if n := len(c.Protect); n > 0 {
		c.Protect = nil
		return fmt.Sprintf("%s, %d protected", CollectorFlags(&c), n)
	}
	return CollectorFlags(&c)
}

// TexturePurgeAdvice says what the one call that every game can make would gain.
func TexturePurgeAdvice(r *replay.Result) string {
	const call = "removeUnusedTextures() after each scene change"
	switch t, plainRun := r.TexturePurge, r.Plain; {
	case t.PeakBytes < plainRun.PeakBytes:
		return fmt.Sprintf("call %s. The peak falls from %s to %s, with %s.", call,
			sizeText(plainRun.PeakBytes), sizeText(t.PeakBytes), reloadsText(*t))
	case t.FinalBytes < plainRun.FinalBytes:
		return fmt.Sprintf("%s does not lower the peak, but the game ends with %s in place of %s.", call, sizeText(t.FinalBytes), sizeText(plainRun.FinalBytes))
	}
	return call + " does not lower the peak. It spares every texture that has a cached frame."
}

func reloadsText(t replay.Trial) string {
	if t.Reloads == 0 {
		return "no reloads"
	}
	return plain.Count(t.Reloads, "reload") + " of " + sizeText(t.ReloadedBytes)
}

// purgeMisses warns of the usual next step.
func (p replayPage) purgeMisses() {
	s := p.result.Sweep
	caused := s.Purge.Misses - s.Plain.Misses
	if caused <= 0 {
		return
	}
	first := ""
	if m := s.Purge.FirstMiss; s.Plain.Misses == 0 {
		first = fmt.Sprintf(", first of %q at frame %d (line %d)", m.Sprite, m.Frame, m.Line)
	}
	p.Line(Caution, "Do not add removeUnusedSpriteFrames(): it causes %s%s.", plain.Count(caused, "miss"), first)
	if s.Purge.PeakBytes < s.Floor.PeakBytes {
		p.Line(Plain, "Its peak is below the floor only because a sprite that misses its frame holds no texture.")
	}
}

// Forecast says what the recommended call comes to, and why it was chosen.
func Forecast(s *replay.Sweep) string {
	t, compared := s.Recommended, "the same as"
	if saved := s.Plain.PeakBytes - t.PeakBytes; saved > 0 {
		compared = sizeText(saved) + " below"
	} else if saved < 0 {
		compared = sizeText(-saved) + " above"
	}
	return fmt.Sprintf("It peaks at %s, %s the game as recorded, with %s; %s.",
		sizeText(t.PeakBytes), compared, reloadsText(t), s.Reason)
}

func (p replayPage) recommendation() {
	s := p.result.Sweep
	p.Line(Strong, "Recommended: %s", CollectorFlags(s.Recommended.Collector))
	p.Line(Plain, "%s", Forecast(s))
	p.Gap()
	if s.Call.Cpp != "" {
		p.Line(Plain, `In C++, include the file from "atlas collector cpp", and paste this before the first load:`)
		p.Code("cpp", s.Call.Cpp)
	}
	if s.Call.Lua != "" {
		p.Line(Plain, `In Lua, add the file from "atlas collector lua", and paste this before the first load:`)
		p.Code("lua", s.Call.Lua)
	}
	others := slices.DeleteFunc(slices.Clone(s.Pins), func(pin replay.Pin) bool { return slices.Contains(s.Recommended.Collector.Protect, pin.Asset) })
	if !p.All {
		others = others[:min(len(others), 5)]
	}
	if len(others) == 0 {
		return
	}
	p.Line(Plain, "Protecting these too would save reloads, but may raise the peak; try each with --protect:")
	p.list(len(others), []Column{Left("asset"), Right("reloads saved"), Right("bytes saved"), Right("adds at most")}, func(i int) []string {
		return []string{others[i].Asset, plain.Number(others[i].Reloads), sizeText(others[i].ReloadedBytes), sizeText(others[i].Bytes)}
	})
}

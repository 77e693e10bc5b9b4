package replay

import (
	"cmp"
	"math/bits"
	"slices"

	"github.com/atlas/atlas/runtime"
	"github.com/atlas/atlas/runtime/trace"
)

// Grid is the settings to try: each idle time with each budget. A list that is
// empty is chosen to suit the trace.
type Grid struct {
	Idles   []int64 // in frames
	Budgets []int64 // 0 is none
}

// Sweep compares settings of the collector on one trace.
type Sweep struct {
	Settings []Trial // those of the grid
	// Best are the settings that no other beats on both peak and bytes reloaded, by rising peak.
	Best []Trial
	// Choices are the same among settings that keep to their budget, some with assets to protect.
	Choices []Trial

	Plain Trial
	// Purge removes unused frames and textures at each scene change, and has no collector.
	Purge Trial
	// Floor evicts all that nothing holds, in every frame. No collector has a lower peak.
	Floor Trial
	// BudgetLine is that of the trace's first set_budget, which overrides every setting's budget; 0 if it has none.
	BudgetLine int

	Recommended Trial
	Reason      string
	Call        Call // starts the recommended collector in the game
	// Pins are what the recommended idle time and budget would reload needlessly. The call
	// protects those that fit below its peak.
	Pins []Pin
}

// A sweeper works in three rounds, each of which needs the last: idle times
// alone, then with budgets, and then the best of those with assets to protect.
type sweeper struct {
	options  Options
	recorder string

	purge, floor *Trial
	idles        []*Trial
}

func newSweeper(options Options, header trace.Header) *sweeper {
	s := &sweeper{
		options: options, recorder: header.Recorder,
		purge: &Trial{purge: runtime.PurgeFramesAndTextures}, floor: &Trial{Collector: &runtime.Collector{Idle: 0, Interval: 1}},
	}
	idles := options.Sweep.Idles
	if len(idles) == 0 {
		for _, seconds := range []float64{1, 3, 10, 30, 90, 300} {
			idles = append(idles, int64(seconds*header.FPS))
		}
	}
	base := *cmp.Or(options.Collector, &runtime.Collector{Interval: DefaultInterval})
	base.Budget, base.NoReload = 0, false // without reloads, a setting could save memory by crashing
	for _, base.Idle = range distinct(idles) {
		s.idles = append(s.idles, &Trial{Collector: new(base)})
	}
	return s
}

func (s *sweeper) firstTrials() []*Trial { return append([]*Trial{s.purge, s.floor}, s.idles...) }

// finish goes on from the first trials, and from the replay that they were played with.
func (s *sweeper) finish(p *playback, replay *Result) (*Sweep, error) {
	settings := s.settings(replay.Plain.PeakBytes)
	if err := p.try(settings); err != nil {
		return nil, err
	}
	sweep := &Sweep{Settings: values(settings), Plain: replay.plain, Purge: *s.purge, BudgetLine: replay.budgetLine}
	sweep.Best = unbeaten(sweep.Settings)
	// Where the game itself misses frames, or two plists share a name, what is
	// evicted changes what is looked up, and evicting less can come out lower.
	sweep.Floor = slices.MinFunc([]Trial{*s.floor, sweep.Best[0], sweep.Plain}, func(a, b Trial) int { return cmp.Compare(a.PeakBytes, b.PeakBytes) })

	candidates := withinBudget(sweep.Settings)
	if len(candidates) == 0 {
		candidates = values(s.idles)
	}
	protected := protectedTrials(candidates)
	if err := p.try(protected); err != nil {
		return nil, err
	}
	candidates = append(candidates, withinBudget(values(protected))...)
	sweep.Choices = unbeaten(candidates)
	sweep.Recommended, sweep.Reason = sweep.recommend(candidates, s.options.Limits)

	chosen := sweep.Recommended.Collector
	unprotected := slices.IndexFunc(candidates, func(t Trial) bool { return t.Collector.Idle == chosen.Idle && t.Collector.Budget == chosen.Budget })
	sweep.Pins, sweep.Call = candidates[unprotected].pins, newCall(chosen, s.recorder)
	return sweep, nil
}

// settings gives each idle time each budget. By default those are none, one
// below the floor, and three from the floor towards the plain engine's peak.
func (s *sweeper) settings(plainPeak int64) (trials []*Trial) {
	budgets := s.options.Sweep.Budgets
	if len(budgets) == 0 {
		low := min(s.floor.PeakBytes, plainPeak)
		third := (plainPeak - low) / 3
		budgets = []int64{0, roundUp(low * 3 / 4), roundUp(low), roundUp(low + third), roundUp(low + 2*third)}
	}
	for _, idle := range s.idles {
		for _, budget := range distinct(budgets) {
			t := Trial{}
			if budget == 0 || budget >= idle.PeakBytes { // it would never act
				t = *idle
			}
			t.Collector = new(*idle.Collector)
			t.Collector.Budget = budget
			trials = append(trials, &t)
		}
	}
	return trials
}

// roundUp keeps five binary digits, for a budget that people would type.
func roundUp(bytes int64) int64 {
	unit := int64(1) << max(bits.Len64(uint64(bytes))-5, 10)
	return (bytes + unit - 1) / unit * unit
}

func distinct(numbers []int64) []int64 { return slices.Compact(slices.Sorted(slices.Values(numbers))) }

func values(trials []*Trial) (list []Trial) {
	for _, t := range trials {
		list = append(list, *t)
	}
	return list
}

func withinBudget(trials []Trial) []Trial {
	return slices.DeleteFunc(slices.Clone(trials), func(t Trial) bool { return t.OverBudget })
}

// unbeaten returns the Pareto front. Of settings that come out the same, it keeps the one
// that protects least, then the one that ends with the least memory, and of those the
// gentlest: no budget or the largest, then the longest idle time.
func unbeaten(trials []Trial) (front []Trial) {
	trials = slices.Clone(trials)
	slices.SortFunc(trials, func(a, b Trial) int {
		x, y := a.Collector, b.Collector
		return cmp.Or(cmp.Compare(a.PeakBytes, b.PeakBytes), cmp.Compare(a.ReloadedBytes, b.ReloadedBytes), cmp.Compare(len(x.Protect), len(y.Protect)),
			cmp.Compare(a.FinalBytes, b.FinalBytes), cmp.Compare(uint64(y.Budget-1), uint64(x.Budget-1)), cmp.Compare(y.Idle, x.Idle))
	})
	for _, t := range trials {
		if len(front) == 0 || t.ReloadedBytes < front[len(front)-1].ReloadedBytes {
			front = append(front, t)
		}
	}
	return front
}

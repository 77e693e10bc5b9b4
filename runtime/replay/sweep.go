package replay

import (
	"cmp"
	"fmt"
	"maps"
	"math/bits"
	"slices"

	"github.com/atlas/atlas/runtime"
)

// Grid is the settings to try: each idle time with each budget. A list that is
// empty is chosen to suit the trace.
type Grid struct {
	Idles   []int64 // in frames
	Budgets []int64 // 0 is none
}

// Sweep compares settings of the collector on one trace.
type Sweep struct {
	Settings []Trial `json:"settings"` // all that were tried
	// Best are those that no other beats on both peak and bytes reloaded, by rising peak.
	Best  []Trial `json:"best"`
	Plain Trial   `json:"plain"`
	// Purge removes unused frames and textures at each scene change, and has no collector.
	Purge Trial `json:"purge"`
	// Floor evicts all that nothing holds, in every frame. No collector has a lower peak.
	Floor Trial `json:"floor"`

	// BudgetLine is that of the trace's first set_budget, which overrides every setting's budget; 0 if it has none.
	BudgetLine int `json:"budgetLine"`

	Recommended Trial    `json:"recommended"`
	Reason      string   `json:"reason"`
	Pins        []Advice `json:"pins"`
}

// Trial is the outcome of one way to manage memory.
type Trial struct {
	Collector *runtime.Collector `json:"-"`
	Idle      int64              `json:"idle"`
	Budget    int64              `json:"budgetBytes"`
	Memory
	Reloads       int64 `json:"reloads"`
	ReloadedBytes int64 `json:"reloadedBytes"`
	Misses        int64 `json:"misses"`
	FirstMiss     *Miss `json:"firstMiss,omitempty"`

	reloaded map[string]*reloadedFile
}

// Advice is an asset that is worth keeping from the recommended collector.
type Advice struct {
	Op            string `json:"op"`    // protect or preload
	Asset         string `json:"asset"` // a plist, or a texture that has none
	Bytes         int64  `json:"bytes"` // the most that it can add to the peak
	Reloads       int64  `json:"reloads"`
	ReloadedBytes int64  `json:"reloadedBytes"`
}

// sweep plays the trace with each of the grid's settings. The first result tells what budgets matter.
func (p *playback) sweep(first *Result) (*Sweep, error) {
	options, grid := p.options, *p.options.Sweep
	base := *cmp.Or(options.Collector, &runtime.Collector{Interval: DefaultInterval})
	base.NoReload = false // without reloads, a setting could save memory by crashing
	configs := []runtime.Config{{}, {PurgeOnSceneChange: true}, {Collector: &runtime.Collector{Idle: 0, Interval: 1}}}
	grid = grid.filled(first)
	for _, base.Idle = range grid.Idles {
		for _, base.Budget = range grid.Budgets {
			configs = append(configs, runtime.Config{Collector: new(base)})
		}
	}
	trials, err := p.try(configs)
	if err != nil {
		return nil, err
	}
	s := &Sweep{Plain: trials[0], Purge: trials[1], Floor: trials[2], Settings: trials[3:], BudgetLine: first.budgetLine}
	s.Best = unbeaten(s.Settings)
	// Where the game itself misses frames, or two plists share a name, what is
	// evicted changes what is looked up, and evicting less can come out lower.
	s.Floor = slices.MinFunc([]Trial{s.Floor, s.Best[0], s.Plain}, func(a, b Trial) int { return cmp.Compare(a.PeakBytes, b.PeakBytes) })
	s.Recommended, s.Reason = s.recommend(options.Limits)
	s.Pins = s.Recommended.advice()
	return s, nil
}

// filled has six idle times from one second to five minutes, and besides no
// budget four that span what the trace needs.
func (g Grid) filled(first *Result) Grid {
	if len(g.Idles) == 0 {
		for _, seconds := range []float64{1, 3, 10, 30, 90, 300} {
			g.Idles = append(g.Idles, int64(seconds*first.FPS))
		}
	}
	if len(g.Budgets) == 0 {
		low, high := min(first.PeakBytes, first.Plain.PeakBytes), first.Plain.PeakBytes
		g.Budgets = []int64{0, roundUp(low / 2), roundUp(low * 3 / 4), roundUp(low), roundUp((low + high) / 2)}
	}
	distinct := func(values []int64) []int64 { return slices.Compact(slices.Sorted(slices.Values(values))) }
	return Grid{distinct(g.Idles), distinct(g.Budgets)}
}

// roundUp keeps four binary digits, for a budget that people would type.
func roundUp(bytes int64) int64 {
	unit := int64(1) << max(bits.Len64(uint64(bytes))-4, 10)
	return (bytes + unit - 1) / unit * unit
}

// unbeaten returns the Pareto front. Of settings that come out the same, it
// keeps the one that ends with the least memory, and of those the gentlest: no
// budget or the largest, then the longest idle time.
func unbeaten(trials []Trial) (front []Trial) {
	trials = slices.Clone(trials)
	slices.SortFunc(trials, func(a, b Trial) int {
		return cmp.Or(cmp.Compare(a.PeakBytes, b.PeakBytes), cmp.Compare(a.ReloadedBytes, b.ReloadedBytes), cmp.Compare(a.FinalBytes, b.FinalBytes),
			cmp.Compare(uint64(b.Budget-1), uint64(a.Budget-1)), cmp.Compare(b.Idle, a.Idle))
	})
	for _, t := range trials {
		if len(front) == 0 || t.ReloadedBytes < front[len(front)-1].ReloadedBytes {
			front = append(front, t)
		}
	}
	return front
}

func (s *Sweep) recommend(limits Limits) (Trial, string) {
	passing := unbeaten(slices.DeleteFunc(slices.Clone(s.Settings), func(t Trial) bool {
		return limits.Peak != nil && t.PeakBytes > *limits.Peak || limits.Reloads != nil && t.Reloads > *limits.Reloads
	}))
	switch {
	case limits.Peak != nil && *limits.Peak < s.Floor.PeakBytes:
		return s.Best[0], fmt.Sprintf("it comes nearest to the limit on the peak, which no collector can meet; the game must hold %v less at frame %d",
			size(s.Floor.PeakBytes-*limits.Peak), s.Floor.PeakFrame)
	case len(passing) == 0:
		return s.Best[0], "it has the lowest peak, though no setting that was tried keeps to the limits"
	case limits.Peak != nil:
		return passing[len(passing)-1], "it reloads least of those that keep to the limits"
	case limits.Reloads != nil:
		return passing[0], "it has the lowest peak of those that keep to the limit"
	case s.Floor.PeakBytes >= s.Plain.PeakBytes:
		return s.Best[len(s.Best)-1], fmt.Sprintf("it reloads least, and no collector can lower this peak: the game needs all of it at frame %d", s.Floor.PeakFrame)
	case s.Best[0].PeakBytes >= s.Plain.PeakBytes:
		return s.Best[len(s.Best)-1], "it reloads least, and no setting that was tried lowers the peak"
	}
	// Each cost is a share of the worst that it can be: the plain engine's peak, and the floor's reloads.
	// Where little can be saved, saving all of it is not worth all the reloads.
	span := max(s.Plain.PeakBytes-s.Floor.PeakBytes, s.Plain.PeakBytes/10)
	cost := func(t Trial) float64 {
		return float64(t.PeakBytes-s.Floor.PeakBytes)/float64(span) +
			float64(t.ReloadedBytes)/float64(max(s.Floor.ReloadedBytes, s.Best[0].ReloadedBytes, 1))
	}
	best := slices.MinFunc(s.Best, func(a, b Trial) int { return cmp.Compare(cost(a), cost(b)) })
	return best, "it strikes the best balance between peak and reloads"
}

func (t Trial) advice() []Advice {
	advice := []Advice{}
	for f := range maps.Values(t.reloaded) {
		if f.Op != "" {
			advice = append(advice, f.Advice)
		}
	}
	slices.SortFunc(advice, func(a, b Advice) int {
		return cmp.Or(cmp.Compare(b.ReloadedBytes, a.ReloadedBytes), cmp.Compare(a.Asset, b.Asset))
	})
	return advice
}

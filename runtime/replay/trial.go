package replay

import (
	"cmp"
	"slices"
	"sort"

	"github.com/atlas/atlas/runtime"
	"github.com/atlas/atlas/runtime/trace"
)

// A Trial is the outcome of one way to manage memory.
type Trial struct {
	Collector *runtime.Collector `json:"-"` // nil if it has none
	Memory
	Reloads       int64 `json:"reloads"`
	ReloadedBytes int64 `json:"reloadedBytes"`
	Misses        int64 `json:"misses"`
	FirstMiss     *Miss `json:"firstMiss,omitempty"`
	// OverBudget says that a frame ended above the collector's budget.
	OverBudget bool `json:"overBudget"`

	purge  runtime.Purge
	played bool
	pins   []Pin // most bytes reloaded first
}

// A Pin is an asset that is worth keeping from a collector.
type Pin struct {
	// Op is preload for an asset that was evicted before it was first drawn, and
	// protect for one that came back soon or often. Protecting helps both.
	Op            string `json:"op"`
	Asset         string `json:"asset"` // a plist, or a texture that has none
	Bytes         int64  `json:"bytes"` // the most that it can add to the peak
	Reloads       int64  `json:"reloads"`
	ReloadedBytes int64  `json:"reloadedBytes"`

	highest int64 // the most memory while it was evicted
}

// evictedFile is what a trial did to one texture file.
type evictedFile struct {
	Pin
	evicted   bool
	evictedAt int64
	loads     int  // the trial's, before the last eviction
	undrawn   bool // at the last eviction
}

// trialRun is a run that keeps a Trial's counts.
type trialRun struct {
	*run
	trial Trial
	files map[string]*evictedFile
	soon  int64 // a reload within this many frames is thrash

	loads int
	highs []high // each is above all that came after it
}

// A high is the memory just after a load.
type high struct {
	load  int
	bytes int64
}

// newTrialRun makes a run that fills in the trial if it gets to the end.
func newTrialRun(r *trace.Reader, assets *runtime.Assets, trial *Trial) *run {
	t := &trialRun{trial: *trial, files: map[string]*evictedFile{}, soon: int64(thrashSeconds * r.Header.FPS)}
	t.run = newRun(r, runtime.Config{Assets: assets, Collector: trial.Collector, Purge: trial.purge, Hooks: runtime.Hooks{
		Evict: t.onEvict, Load: t.onLoad, Miss: t.onMiss, OverBudget: t.onOverBudget,
	}})
	t.finish = func() {
		*trial = t.trial
		trial.Memory, trial.pins, trial.played = t.memory, t.pins(), true
	}
	return t.run
}

func (t *trialRun) onEvict(texture *runtime.Texture, _ runtime.Reason) {
	f := t.files[texture.Path()]
	if f == nil {
		f = &evictedFile{Pin: Pin{Asset: texture.Path()}}
		if plists := texture.Plists(); len(plists) > 0 && runtime.AssetAt(plists[0]).Plist != "" {
			f.Asset = plists[0]
		}
		t.files[texture.Path()] = f
	}
	f.Bytes = max(f.Bytes, texture.Bytes())
	f.evicted, f.evictedAt, f.loads, f.undrawn = true, t.director.Frame(), t.loads, !texture.EverDrawn()
}

func (t *trialRun) onLoad(texture *runtime.Texture, reloaded bool) {
	if reloaded {
		t.onReload(texture)
	}
	t.loads++
	now := high{t.loads, t.director.Bytes()}
	t.highs = append(t.highs[:sort.Search(len(t.highs), func(i int) bool { return t.highs[i].bytes <= now.bytes })], now)
}

func (t *trialRun) onReload(texture *runtime.Texture) {
	t.trial.Reloads++
	t.trial.ReloadedBytes += texture.Bytes()
	f := t.files[texture.Path()]
	if f == nil {
		return // it was purged
	}
	t.endEviction(f)
	f.Reloads++
	f.ReloadedBytes += texture.Bytes()
	switch {
	case f.undrawn && f.Op != "protect":
		f.Op = "preload"
	case f.Reloads > 1 || t.director.Frame()-f.evictedAt <= t.soon:
		f.Op = "protect"
	}
}

func (t *trialRun) endEviction(f *evictedFile) {
	if i := sort.Search(len(t.highs), func(i int) bool { return t.highs[i].load > f.loads }); f.evicted && i < len(t.highs) {
		f.highest = max(f.highest, t.highs[i].bytes)
	}
	f.evicted = false
}

func (t *trialRun) onMiss(miss *runtime.MissError) {
	if t.trial.Misses++; t.trial.FirstMiss == nil {
		t.trial.FirstMiss = new(t.missed(miss))
	}
}

// onOverBudget passes over a budget that the trace set, which is no fault of the trial's.
func (t *trialRun) onOverBudget() {
	t.trial.OverBudget = t.trial.OverBudget || t.director.Budget() == t.trial.Collector.Budget
}

func (t *trialRun) pins() []Pin {
	pins := []Pin{}
	for _, f := range t.files {
		if t.endEviction(f); f.Op != "" {
			pins = append(pins, f.Pin)
		}
	}
	slices.SortFunc(pins, func(a, b Pin) int {
		return cmp.Or(cmp.Compare(b.ReloadedBytes, a.ReloadedBytes), cmp.Compare(a.Asset, b.Asset))
	})
	return pins
}

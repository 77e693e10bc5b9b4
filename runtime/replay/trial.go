package replay

import (
	"github.com/atlas/atlas/runtime"
	"github.com/atlas/atlas/runtime/trace"
)

// reloadedFile is what a trial did to one texture file.
type reloadedFile struct {
	Advice
	evictedAt int64
	undrawn   bool // at its last eviction
}

// trialRun is a run that keeps a Trial's counts.
type trialRun struct {
	*run
	trial Trial
	soon  int64 // a reload within this many frames is thrash
}

func newTrialRun(r *trace.Reader, config runtime.Config) *trialRun {
	t := &trialRun{trial: Trial{Collector: config.Collector, reloaded: map[string]*reloadedFile{}}, soon: int64(thrashSeconds * r.Header.FPS)}
	if c := config.Collector; c != nil {
		t.trial.Idle, t.trial.Budget = c.Idle, c.Budget
	}
	config.Hooks = runtime.Hooks{Evict: t.onEvict, Load: t.onLoad, Miss: t.onMiss}
	t.run = newRun(r, config)
	return t
}

func (t *trialRun) onEvict(texture *runtime.Texture, _ runtime.Reason) {
	f := t.trial.reloaded[texture.Path()]
	if f == nil {
		f = &reloadedFile{Advice: Advice{Asset: append(texture.Plists(), texture.Path())[0], Bytes: texture.Bytes()}}
		t.trial.reloaded[texture.Path()] = f
	}
	f.evictedAt, f.undrawn = t.engine.Frame(), !texture.EverDrawn()
}

func (t *trialRun) onLoad(texture *runtime.Texture, reload bool) {
	if !reload {
		return
	}
	t.trial.Reloads++
	t.trial.ReloadedBytes += texture.Bytes()
	f := t.trial.reloaded[texture.Path()]
	if f == nil {
		return // it was purged
	}
	f.Reloads++
	f.ReloadedBytes += texture.Bytes()
	switch {
	case f.undrawn && f.Op != "protect":
		f.Op = "preload" // it was loaded ahead, and taken for garbage
	case f.Reloads > 1 || t.engine.Frame()-f.evictedAt <= t.soon:
		f.Op = "protect"
	}
}

func (t *trialRun) onMiss(miss *runtime.MissError) {
	if t.trial.Misses++; t.trial.FirstMiss == nil {
		first := t.missed(miss)
		t.trial.FirstMiss = &first
	}
}

// try plays the trace once for each configuration.
func (p *playback) try(configs []runtime.Config) ([]Trial, error) {
	r, err := p.open("sweeping")
	if err != nil {
		return nil, err
	}
	defer r.Close()
	trialRuns, runs := make([]*trialRun, len(configs)), make([]*run, len(configs))
	for i, config := range configs {
		config.Assets = p.assets
		trialRuns[i] = newTrialRun(r, config)
		runs[i] = trialRuns[i].run
	}
	if err := feed(r, p.options.Until, runs); err != nil {
		return nil, err
	}
	trials := make([]Trial, len(configs))
	for i, t := range trialRuns {
		trials[i] = t.trial
		trials[i].Memory = t.memory
	}
	return trials, nil
}

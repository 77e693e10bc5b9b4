// Package replay plays a trace as it was recorded and with a simulated collector, and
// works out what a team should know of it: peaks, evictions, findings, holders and settings.
package replay

import (
	"cmp"

	"github.com/atlas/atlas/runtime"
	"github.com/atlas/atlas/runtime/trace"
)

// Options say how to replay, and what to ask.
type Options struct {
	Collector *runtime.Collector // nil for the plain engine
	Until     *int64             // the last frame to run, if not the trace's own
	Limits    Limits
	// SmallFindings keeps the findings that are about a small share of the game's memory.
	SmallFindings bool

	Why      string // a plist, a texture or a frame whose holders to find
	Sweep    *Grid  // settings of the collector to compare
	Timeline bool
}

// Limits are what a replay must stay within. Nil is no limit.
type Limits struct {
	Peak    *int64
	Reloads *int64
}

// The collector's settings by default, in frames.
const (
	DefaultIdle     = 60
	DefaultInterval = 60
)

// Run replays a trace. What the game does wrong is a finding of the result, and no error.
func Run(source trace.Source, options Options) (*Result, error) {
	p := newPlayback(source, options)
	r, err := p.open("replaying")
	if err != nil {
		return nil, err
	}
	var early []*Trial // those that need nothing from the replay share its reading of the trace
	purge := &Trial{purge: runtime.PurgeTextures}
	if options.Sweep != nil || options.Timeline {
		early = append(early, purge)
	}
	var sweep *sweeper
	if options.Sweep != nil {
		sweep = newSweeper(options, r.Header)
		early = append(early, sweep.firstTrials()...)
	}

	result, err := p.report(r, early)
	if err == nil {
		err = p.try(early)
	}
	if err == nil && sweep != nil {
		result.Sweep, err = sweep.finish(p, result)
	}
	if err != nil {
		return nil, err
	}
	if purge.played {
		result.TexturePurge = purge
	}
	result.Files = p.assets.Files()
	return result, nil
}

// report plays the trace on the plain engine, with the collector of the options, and for as many trials as fit.
func (p *playback) report(r *trace.Reader, trials []*Trial) (*Result, error) {
	recorded := newHistory(r, p.assets, p.options, nil)
	runs := []*run{recorded.run}
	var simulated *history
	if p.options.Collector != nil {
		simulated = newHistory(r, p.assets, p.options, p.options.Collector)
		runs = append(runs, simulated.run)
	}
	if err := p.pass(r, runs, trials); err != nil {
		return nil, err
	}

	main := cmp.Or(simulated, recorded)
	result := main.result
	result.Plain, result.PlainPeakTextures = recorded.memory, recorded.result.PeakTextures
	result.plain = Trial{Memory: recorded.memory, Misses: int64(len(recorded.result.Misses))}
	if misses := recorded.result.Misses; len(misses) > 0 {
		result.plain.FirstMiss = &misses[0]
	}
	result.Limits, result.Warnings = p.options.Limits, main.warnings()
	if game := p.source.Game; game != nil {
		result.Engine = game.Engine
	}
	result.judge(recorded, simulated)
	if p.options.Timeline {
		result.Timeline = newTimeline(recorded, simulated)
	}
	var err error
	if p.options.Why != "" {
		result.Why, err = main.why(p.options.Why)
	}
	return result, err
}

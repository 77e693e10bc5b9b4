// Package replay plays a trace with and without the collector, and works out
// what a team should know of it: evictions, findings, holders and settings.
package replay

import (
	"github.com/atlas/atlas/runtime"
	"github.com/atlas/atlas/runtime/trace"
)

// Options say how to replay, and what to ask.
type Options struct {
	Collector *runtime.Collector // nil for the plain engine
	Until     *int64             // the last frame to run, if not the trace's own
	Limits    Limits
	Why       string // an asset to explain
	Sweep     *Grid  // settings of the collector to compare
	Timeline  bool
}

// Limits are what a replay must stay within. Nil is no limit.
type Limits struct {
	Peak    *int64
	Reloads *int64
}

// Run replays a trace.
func Run(source trace.Source, options Options) (*Result, error) {
	p := newPlayback(source, options)
	result, err := p.report()
	if err == nil && options.Sweep != nil {
		result.Sweep, err = p.sweep(result)
	}
	if err != nil {
		return nil, err
	}
	result.Files = p.assets.Files()
	return result, nil
}

// report plays the trace with the collector of the options, and on the plain engine.
func (p *playback) report() (*Result, error) {
	options := p.options
	r, err := p.open("replaying")
	if err != nil {
		return nil, err
	}
	defer r.Close()
	h := newHistory(r, p.assets, options)
	runs := []*run{h.run}
	if options.Collector != nil {
		runs = append(runs, newRun(r, runtime.Config{Assets: p.assets}))
	}
	for _, each := range runs {
		each.sampling = options.Timeline
	}
	if err := feed(r, options.Until, runs); err != nil {
		return nil, err
	}
	h.finish()

	plain, result := runs[len(runs)-1], h.result
	result.Plain = plain.memory
	result.Warnings = h.warnings(r)
	result.Findings, result.Unlisted = h.findings()
	if options.Timeline {
		result.Timeline = h.timeline(plain)
	}
	if options.Why != "" {
		result.Why, err = h.why(options.Why)
	}
	return result, err
}

// The collector's settings by default, in frames.
const (
	DefaultIdle     = 60
	DefaultInterval = 60
)

package replay

import (
	"bytes"
	"io"
	"math"
	"slices"

	"github.com/klauspost/compress/s2"

	"github.com/atlas/atlas/runtime"
	"github.com/atlas/atlas/runtime/trace"
)

// A playback is a trace that can be read more than once. It reads each of the game's files once.
type playback struct {
	source   trace.Source
	options  Options
	assets   *runtime.Assets
	mostRuns int // that fit into memory together

	// A stream that may be read again is kept, compressed.
	kept   bytes.Buffer
	keeper *s2.Writer
}

func newPlayback(source trace.Source, options Options) *playback {
	p := &playback{source: source, options: options, mostRuns: math.MaxInt}
	if source.Input != nil && (options.Sweep != nil || options.Timeline) {
		p.keeper = s2.NewWriter(&p.kept, s2.WriterConcurrency(1))
		p.source.Input = io.TeeReader(source.Input, p.keeper)
	}
	return p
}

// open starts reading from the first line.
func (p *playback) open(step string) (*trace.Reader, error) {
	if p.assets != nil && p.keeper != nil {
		_ = p.keeper.Close() // a bytes.Buffer cannot fail
		p.source.Input = s2.NewReader(bytes.NewReader(p.kept.Bytes()))
	}
	r, err := p.source.Open(step)
	if err == nil && p.assets == nil {
		p.assets = &runtime.Assets{Game: p.source.Game, Locate: r.Paths.Locate}
	}
	return r, err
}

// pass reads the trace to its end for the runs, and for as many of the trials as fit beside them.
func (p *playback) pass(r *trace.Reader, runs []*run, trials []*Trial) error {
	defer r.Close()
	for _, t := range trials[:min(len(trials), p.mostRuns-len(runs))] {
		runs = append(runs, newTrialRun(r, p.assets, t))
	}
	finished, err := feed(r, p.options.Until, runs)
	if finished < len(runs) {
		p.mostRuns = finished
	}
	return err
}

// try plays the trials that have not been played, in as few passes as memory allows.
func (p *playback) try(trials []*Trial) error {
	for {
		trials = slices.DeleteFunc(slices.Clone(trials), func(t *Trial) bool { return t.played })
		if len(trials) == 0 {
			return nil
		}
		r, err := p.open("sweeping")
		if err == nil {
			err = p.pass(r, nil, trials)
		}
		if err != nil {
			return err
		}
	}
}

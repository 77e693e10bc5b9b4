package replay

import (
	"errors"
	"io"

	"github.com/atlas/atlas/internal/parallel"
	"github.com/atlas/atlas/runtime"
	"github.com/atlas/atlas/runtime/trace"
)

// A run is one director playing the trace, and the memory that it takes.
type run struct {
	player   *trace.Player
	director *runtime.Director
	memory   Memory
	event    *trace.Event // while it plays
	line     int          // of the event that is playing, or was last

	before, after func(*trace.Event) // may be nil
	finish        func()             // called after the last frame
}

func newRun(r *trace.Reader, config runtime.Config) *run {
	player := trace.NewPlayer(r, config)
	return &run{player: player, director: player.Engine()}
}

func (r *run) play(events []trace.Event) error {
	for i := range events {
		ev := &events[i]
		r.director.SkipTo(ev.Frame) // what happens on the way is not this line's doing
		if r.before != nil {
			r.before(ev)
		}
		r.event, r.line = ev, ev.Line
		if err := r.player.Play(ev); err != nil {
			return err
		}
		r.event = nil
		if bytes := r.director.Bytes(); bytes > r.memory.PeakBytes {
			r.memory = Memory{PeakBytes: bytes, PeakFrame: ev.Frame, PeakLine: ev.Line}
		}
		if r.after != nil {
			r.after(ev)
		}
	}
	return nil
}

func (r *run) missed(miss *runtime.MissError) Miss {
	by := miss.Removal
	return Miss{r.director.Frame(), miss.Name, r.line, by.Call, by.Frame, by.Line}
}

const (
	// batchEvents is enough for a run to work for a while with its own nodes in the CPU's cache.
	batchEvents = 8192
	// leastRuns are never put off: a report needs two.
	leastRuns = 2
	// mostObjects is how many nodes all the runs of one pass may keep, at up to a kilobyte each.
	mostObjects = 140_000
)

// feed plays the whole trace, and returns how many of the runs did. It puts off the last
// runs, and clears them from the slice, when together they would take too much memory.
// Each line is decoded once: the runs play one batch side by side while the next is read.
func feed(r *trace.Reader, until *int64, runs []*run) (finished int, err error) {
	var (
		playing, next []trace.Event
		lastFrame     int64
		readErr       error
	)
	for readErr == nil || len(playing) > 0 {
		next = next[:0]
		err := parallel.Try(1+len(runs), func(i int) error {
			if i > 0 {
				return runs[i-1].play(playing)
			}
			if readErr == nil {
				next, readErr = readBatch(r, next, until)
			}
			return nil
		})
		if err != nil {
			return 0, err
		}
		if len(playing) > 0 {
			lastFrame = playing[len(playing)-1].Frame
		}
		playing, next = next, playing

		d := runs[0].director
		fit := min(len(runs), max(leastRuns, mostObjects/(d.NodeCount()+d.NameCount()/4))) // a frame takes a quarter of a node's memory
		clear(runs[fit:])
		runs = runs[:fit]
	}
	if !errors.Is(readErr, io.EOF) {
		return 0, readErr
	}
	if until != nil {
		lastFrame = *until
		if err := r.Reaches(lastFrame); err != nil {
			return 0, err
		}
	}
	for _, each := range runs {
		each.director.SkipTo(lastFrame + 1)
		each.memory.FinalBytes = each.director.Bytes()
		each.finish()
	}
	return len(runs), nil
}

// readBatch returns the events that came before an error along with it.
func readBatch(r *trace.Reader, batch []trace.Event, until *int64) ([]trace.Event, error) {
	for n := range batchEvents {
		batch = append(batch, trace.Event{})
		if err := r.Read(&batch[n]); err != nil {
			return batch[:n], err
		}
		if until != nil && batch[n].Frame > *until {
			return batch[:n], io.EOF
		}
	}
	return batch, nil
}

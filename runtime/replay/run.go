package replay

import (
	"errors"
	"io"

	"github.com/atlas/atlas/internal/parallel"
	"github.com/atlas/atlas/runtime"
	"github.com/atlas/atlas/runtime/trace"
)

// run is one engine playing the trace, and the memory that it takes.
type run struct {
	player *trace.Player
	engine *runtime.Director
	memory Memory
	// The event that is playing, or was last.
	line int
	op   string

	played   func(*trace.Event) // may be nil
	sampling bool
	samples  []Sample
}

func newRun(r *trace.Reader, config runtime.Config) *run {
	self, onFree := &run{}, config.Hooks.Free
	config.Hooks.Free = func(t *runtime.Texture) {
		self.sample()
		if onFree != nil {
			onFree(t)
		}
	}
	self.player = trace.NewPlayer(r, config)
	self.engine = self.player.Engine()
	return self
}

func (r *run) play(events []trace.Event) error {
	for i := range events {
		ev := &events[i]
		r.engine.SkipTo(ev.Frame) // what happens on the way is not this line's doing
		r.line, r.op = ev.Line, ev.Op
		if err := r.player.Play(ev); err != nil {
			return err
		}
		if bytes := r.engine.Bytes(); bytes > r.memory.PeakBytes {
			r.memory = Memory{PeakBytes: bytes, PeakFrame: ev.Frame, PeakLine: ev.Line}
		}
		r.sample()
		if r.played != nil {
			r.played(ev)
		}
	}
	return nil
}

func (r *run) missed(miss *runtime.MissError) Miss {
	by := miss.Removal
	return Miss{r.engine.Frame(), miss.Name, r.line, by.Call, by.Frame, by.Line}
}

func (r *run) sample() {
	if r.sampling {
		r.samples = appendSample(r.samples, r.engine.Frame(), r.engine.Bytes())
	}
}

func appendSample(samples []Sample, frame, bytes int64) []Sample {
	if len(samples) == 0 {
		if bytes == 0 {
			return nil
		}
		return []Sample{{frame, bytes, bytes}}
	}
	switch last := &samples[len(samples)-1]; {
	case last.Bytes == bytes:
	case last.Frame == frame:
		last.Bytes, last.Peak = bytes, max(last.Peak, bytes)
	default:
		samples = append(samples, Sample{frame, bytes, max(last.Bytes, bytes)})
	}
	return samples
}

// batchEvents is enough for a run to work for a while with its own nodes in the CPU's cache.
const batchEvents = 8192

// feed plays the whole trace on every run. Each line is decoded once: the runs
// play one batch side by side while the next is read.
func feed(r *trace.Reader, until *int64, runs []*run) error {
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
			return err
		}
		if len(playing) > 0 {
			lastFrame = playing[len(playing)-1].Frame
		}
		playing, next = next, playing
	}
	if !errors.Is(readErr, io.EOF) {
		return readErr
	}
	if until != nil {
		lastFrame = *until
		if err := r.Reaches(lastFrame); err != nil {
			return err
		}
	}
	for _, each := range runs {
		each.engine.SkipTo(lastFrame + 1)
		each.memory.FinalBytes = each.engine.Bytes()
	}
	return nil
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

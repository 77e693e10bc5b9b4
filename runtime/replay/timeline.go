package replay

import (
	"encoding/json"
	"fmt"
	"math/bits"
	"slices"

	"github.com/atlas/atlas/internal/plain"
	"github.com/atlas/atlas/runtime"
)

// A Timeline is a replay from its first frame to its last, for a picture. Every list is in
// order of time. Its JSON is compact, and is not a stored format.
type Timeline struct {
	Recorded  *Track `json:"recorded"`
	Simulated *Track `json:"simulated"` // nil without a collector

	Marks        []Event `json:"marks"`
	SceneChanges []Event `json:"sceneChanges"`
	// Cell is 0 while the timeline is exact. After [Timeline.Thin], it is the most frames that one entry sums up.
	Cell int64 `json:"cell"`
}

// A Track is one run of the trace.
type Track struct {
	Memory Curve   `json:"memory"`
	Budget Curve   `json:"budget"` // 0 while there is none
	Lanes  []*Lane `json:"lanes"`  // by first load
	Misses []Event `json:"misses"`
}

// A Curve has a sample for every frame in which an amount changed. Before the first it is zero.
type Curve []Sample

// A Sample is an amount of memory, which lasts until the next.
type Sample struct {
	Frame int64
	Bytes int64 // when the frame ended
	Peak  int64 // the most during the frame
}

func (c Curve) with(frame, bytes int64) Curve {
	var last Sample
	if len(c) > 0 {
		last = c[len(c)-1]
	}
	switch {
	case last.Bytes == bytes:
	case last.Frame == frame && len(c) > 0:
		c[len(c)-1] = Sample{frame, bytes, max(last.Peak, bytes)}
	default:
		c = append(c, Sample{frame, bytes, max(last.Bytes, bytes)})
	}
	return c
}

// MarshalJSON writes three numbers a sample: the frames since the last, its bytes, and what its peak adds.
func (c Curve) MarshalJSON() ([]byte, error) {
	numbers, last := make([]int64, 0, 3*len(c)), int64(0)
	for _, s := range c {
		numbers, last = append(numbers, s.Frame-last, s.Bytes, s.Peak-s.Bytes), s.Frame
	}
	return json.Marshal(numbers)
}

// A Lane is what happened to one texture file in one pixel format. A copy that lives beside another has a lane of its own.
type Lane struct {
	Texture string   `json:"texture"`
	Format  string   `json:"format"`
	Copy    int      `json:"copy"` // from 1
	Plists  []string `json:"plists"`
	Bytes   int64    `json:"bytes"`

	Spans  Spans           `json:"spans"`
	Frames map[State]int64 `json:"frames"` // spent in each state; exact even after thinning

	Evictions []Event `json:"evictions,omitempty"` // the text is the reason, since the last use
	Reloads   []Event `json:"reloads,omitempty"`   // since the eviction
	// Holders say what held it undrawn, as it was seen in the frame Since. A busy trace has them for long holds only.
	Holders []Event `json:"holders,omitempty"`
}

// An Event is something that happened in a frame.
type Event struct {
	Frame int64  `json:"f"`
	More  int    `json:"n,omitempty"` // the later events that thinning merged into it
	Text  string `json:"t,omitempty"`
	Line  int    `json:"l,omitempty"`
	Since int64  `json:"s,omitempty"` // a frame
}

// State is how a texture stood when a frame ended.
type State string

// The states.
const (
	Drawn   State = "drawn"
	Held    State = "held"    // undrawn, but something besides the caches holds it
	Idle    State = "idle"    // only the caches hold it
	Evicted State = "evicted" // the collector freed it
	Removed State = "removed" // the game freed it
)

// States gives each state its bit in a [Span].
var States = []State{Drawn, Held, Idle, Evicted, Removed}

func (s State) bit() int64 { return 1 << slices.Index(States, s) }

// A Span lasts from its frame until the next span, or the end. It has one state, or several after thinning.
type Span struct{ Frame, States int64 }

// Spans are a texture's states.
type Spans []Span

// MarshalJSON writes two numbers a span: the frames since the last began, and its states.
func (spans Spans) MarshalJSON() ([]byte, error) {
	numbers, last := make([]int64, 0, 2*len(spans)), int64(0)
	for _, s := range spans {
		numbers, last = append(numbers, s.Frame-last, s.States), s.Frame
	}
	return json.Marshal(numbers)
}

// laneFor returns a free lane for a new copy of a file.
func (f *file) laneFor(share Share) *Lane {
	number := 1
	for _, lane := range f.lanes {
		if lane.Format != share.Format || lane.Bytes != share.Bytes {
			continue
		}
		if !slices.ContainsFunc(f.copies, func(l *life) bool { return l.lane == lane }) {
			return lane
		}
		number++
	}
	f.lanes = append(f.lanes, &Lane{Texture: f.path, Format: share.Format, Copy: number, Bytes: share.Bytes})
	return f.lanes[len(f.lanes)-1]
}

// enter begins a span of a texture's lane, if it has one.
func (h *history) enter(l *life, state State) {
	if l.lane == nil {
		return
	}
	spans := l.lane.Spans
	if last := len(spans) - 1; last >= 0 && spans[last].Frame == h.director.Frame() {
		spans = spans[:last]
	}
	if len(spans) == 0 || spans[len(spans)-1].States != state.bit() {
		spans = append(spans, Span{h.director.Frame(), state.bit()})
		if state == Held {
			h.holds = append(h.holds, hold{l, h.director.Frame()})
		}
	}
	l.lane.Spans = spans
}

// A hold is a texture that has been held since a frame, by something that is not known yet.
type hold struct {
	*life
	since int64
}

// noteHolders finds who is behind each hold. That takes a look at every node, so
// a busy trace earns such looks line by line, and its brief holds end unexplained.
func (h *history) noteHolders() {
	const freeLooks, looksALine = 2_000_000, 20
	for ; len(h.holds) > 0 && h.looks < freeLooks+looksALine*int64(h.line); h.holds = h.holds[1:] {
		held := h.holds[0]
		if t := held.texture; t == nil || t.State() != runtime.StateHeld || held.lane.Spans[len(held.lane.Spans)-1].Frame > held.since {
			continue
		}
		chains := held.texture.Chains()
		if h.looks += int64(h.director.NodeCount() + 20*len(chains)); len(chains) == 0 {
			continue
		}
		text := chainText(withoutStandIns(chains[0]))
		if len(chains) > 1 {
			text += "; and " + plain.Count(len(chains)-1, "more holder")
		}
		held.lane.Holders = append(held.lane.Holders, Event{Frame: held.since, Text: brief(text, 400), Since: h.director.Frame() - 1})
	}
}

// brief keeps one absurd name from filling a page.
func brief(text string, most int) string {
	if runes := []rune(text); len(runes) > most {
		text = string(runes[:most/2]) + "…" + string(runes[len(runes)-most/2:])
	}
	return plain.Text(text)
}

func newTimeline(recorded, simulated *history) *Timeline {
	t := &Timeline{Recorded: recorded.track(), Marks: []Event{}, SceneChanges: []Event{}}
	if simulated != nil {
		t.Simulated = simulated.track()
	}
	for _, mark := range recorded.result.Marks {
		t.Marks = append(t.Marks, Event{Frame: mark.Frame, Text: brief(mark.Label, 80), Line: mark.Line})
	}
	for _, change := range recorded.sceneChanges {
		t.SceneChanges = append(t.SceneChanges, Event{Frame: change.frame, Line: change.line})
	}
	return t
}

func (h *history) track() *Track {
	t := &Track{Memory: h.curve, Budget: h.budgets, Lanes: []*Lane{}, Misses: []Event{}}
	for _, f := range h.files {
		for _, lane := range f.lanes {
			lane.Plists, lane.Frames = append([]string{}, f.plists...), map[State]int64{}
			end := h.result.LastFrame + 1
			for _, s := range slices.Backward(lane.Spans) {
				lane.Frames[States[bits.TrailingZeros64(uint64(s.States))]] += end - s.Frame
				end = s.Frame
			}
			t.Lanes = append(t.Lanes, lane)
		}
	}
	for _, m := range h.result.Misses {
		t.Misses = append(t.Misses, Event{Frame: m.Frame, Text: fmt.Sprintf(`"%s": %s`, brief(m.Sprite, 80), m.cause()), Line: m.Line})
	}
	return t
}

package replay

// Timeline is a replay from its first frame to its last, for a picture. Every
// list is in order of time, and exact: the picture thins out what it cannot show.
type Timeline struct {
	Trace     string // its path
	Settings  string
	FPS       float64
	LastFrame int64

	// Memory is that of this run, and Plain that of the engine without a
	// collector. Each has a sample for every frame in which it changed.
	Memory, Plain []Sample
	Budget        []Sample // Bytes is 0 while there is none

	Lanes        []Lane // one for each texture file, by first load
	Marks        []Mark
	SceneChanges []int64 // their frames
	Evictions    []Eviction
	Reloads      []Reload
	Misses       []Miss
}

// Sample is an amount of memory, which lasts until the next. Before the first there is none.
type Sample struct {
	Frame int64
	Bytes int64 // when the frame ended
	Peak  int64 // the most during the frame
}

// Lane is what happened to one texture file. A copy that lives beside another has a lane of its own.
type Lane struct {
	Texture string
	Copy    int // from 1
	Plists  []string
	Bytes   int64
	Spans   []Span
}

// Span is a state that lasts from its frame until the next span, or the end.
type Span struct {
	Frame int64
	State State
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

// paint begins a span of a texture's lane.
func (h *history) paint(l *life, state State) {
	if !h.options.Timeline {
		return
	}
	spans := l.file.lanes[l.lane]
	if last := len(spans) - 1; last >= 0 && spans[last].Frame == h.engine.Frame() {
		spans = spans[:last]
	}
	if len(spans) == 0 || spans[len(spans)-1].State != state {
		spans = append(spans, Span{h.engine.Frame(), state})
	}
	l.file.lanes[l.lane] = spans
}

func (h *history) timeline(plain *run) *Timeline {
	r := h.result
	t := &Timeline{
		Trace: r.Trace, FPS: r.FPS, LastFrame: r.LastFrame,
		Memory: h.samples, Plain: plain.samples, Budget: h.budgets,
		Marks: r.Marks, Evictions: r.Evictions, Reloads: r.Reloads, Misses: r.Misses,
	}
	for _, f := range h.files {
		for i, spans := range f.lanes {
			t.Lanes = append(t.Lanes, Lane{Texture: f.path, Copy: i + 1, Plists: f.plists, Bytes: f.bytes, Spans: spans})
		}
	}
	for _, change := range h.sceneChanges {
		t.SceneChanges = append(t.SceneChanges, change.frame)
	}
	return t
}

package replay

// Timeline is a replay from its first frame to its last, for a picture. Every
// list is in order of time, and exact: the picture thins out what it cannot show.
type Timeline struct {
	Trace     string // its path
	Settings  string // the collector's, as flags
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

// Lane is the story of one texture file. A copy that lives beside another has a lane of its own.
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

// Mark is a moment that the trace names.
type Mark struct {
	Frame int64  `json:"frame"`
	Label string `json:"label"`
	Line  int    `json:"line"`
}

// Eviction is the collector freeing a texture, with its plists.
type Eviction struct {
	Frame    int64    `json:"frame"`
	Texture  string   `json:"texture"`
	Plists   []string `json:"plists"`
	Bytes    int64    `json:"bytes"`
	Reason   string   `json:"reason"`
	LastUsed int64    `json:"lastUsed"`
}

// Reload is a load of a texture that had been evicted: a hitch in a real game.
type Reload struct {
	Frame     int64  `json:"frame"`
	Texture   string `json:"texture"`
	Line      int    `json:"line"`
	Bytes     int64  `json:"bytes"`
	EvictedAt int64  `json:"evictedAt"`
}

// Miss is the lookup of a frame that was not in the cache.
type Miss struct {
	Frame  int64  `json:"frame"`
	Sprite string `json:"sprite"`
	Line   int    `json:"line"`
	// RemovedBy is the engine's function, or "the collector". It is empty if the frame was never loaded.
	RemovedBy   string `json:"removedBy"`
	RemovedAt   int64  `json:"removedAt"`   // a frame
	RemovedLine int    `json:"removedLine"` // 0 for the collector
}

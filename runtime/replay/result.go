package replay

import (
	"fmt"
	"sort"

	"github.com/atlas/atlas/diag"
	"github.com/atlas/atlas/internal/plain"
	"github.com/atlas/atlas/runtime"
	"github.com/atlas/atlas/texture"
)

// Result is the outcome of a replay. Its figures are those of the run with the
// collector, if there was one, and Plain has those of the game as it was recorded.
type Result struct {
	Trace     string  `json:"trace"`
	FPS       float64 `json:"fps"`
	LastFrame int64   `json:"lastFrame"`

	Collector *runtime.Collector `json:"-"` // nil for the plain engine
	// Engine priced the textures. The caches follow cocos2d-x 3.17.2, whichever it names.
	Engine texture.Engine `json:"-"`
	Limits Limits         `json:"-"`

	Evictions []Eviction `json:"evictions"`
	Reloads   []Reload   `json:"reloads"`
	Misses    []Miss     `json:"misses"`
	Marks     []Mark     `json:"marks"`
	Memory
	PeakTextures  Shares    `json:"peakTextures"`
	FreedBytes    int64     `json:"freedBytes"`
	ReloadedBytes int64     `json:"reloadedBytes"`
	Textures      []Texture `json:"textures"` // those alive after the last frame

	Plain             Memory `json:"plain"`
	PlainPeakTextures Shares `json:"plainPeakTextures"`
	// TexturePurge is the game with removeUnusedTextures after each scene change. A sweep or a timeline tries it.
	TexturePurge *Trial `json:"-"`

	Findings []Finding `json:"findings"` // errors first
	// Unlisted counts the findings past the most that are listed of one rule.
	Unlisted int `json:"unlistedFindings"`
	// Small counts the findings that are left out, since each is about fewer bytes than SmallBytes.
	Small      int               `json:"smallFindings"`
	SmallBytes int64             `json:"-"`
	Warnings   []diag.Diagnostic `json:"-"` // about the trace itself

	Why      *Why      `json:"why,omitempty"`
	Sweep    *Sweep    `json:"-"`
	Timeline *Timeline `json:"-"`
	// Files are the plists and textures that were read, as this machine spells them.
	Files []string `json:"-"`

	plain      Trial
	budgetLine int // of the first set_budget
}

// Memory is how much texture memory one run took.
type Memory struct {
	PeakBytes  int64 `json:"peakBytes"`
	PeakFrame  int64 `json:"peakFrame"`
	PeakLine   int   `json:"peakLine"`
	FinalBytes int64 `json:"finalBytes"`
}

// Texture is a live texture.
type Texture struct {
	Texture  string   `json:"texture"` // its path, or the node that it belongs to
	Plists   []string `json:"plists"`
	Bytes    int64    `json:"bytes"`
	Cached   bool     `json:"cached"`
	State    State    `json:"state"`
	LastUsed int64    `json:"lastUsed"`
}

func describe(t *runtime.Texture) Texture {
	return Texture{t.Path(), t.Plists(), t.Bytes(), t.Cached(), State(t.State().String()), t.LastUsed()}
}

// Share is one texture's part of the peak.
type Share struct {
	Texture string `json:"texture"`
	Bytes   int64  `json:"bytes"`
	Line    int    `json:"line"` // that loaded it
	Format  string `json:"pixelFormat"`
	// Own says that a node made it for itself, as a label or a render target does.
	Own bool `json:"own"`
}

// Shares are the textures of one moment, largest first.
type Shares []Share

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

func (m Miss) cause() string {
	switch m.RemovedBy {
	case "":
		return "no loaded plist has it"
	case runtime.ByCollector:
		return fmt.Sprintf("the collector evicted it at frame %d", m.RemovedAt)
	}
	return fmt.Sprintf("%s removed it at frame %d (line %d)", m.RemovedBy, m.RemovedAt, m.RemovedLine)
}

// At names a frame, with the mark that it falls under.
func (r *Result) At(frame int64) string {
	if label := r.During(frame); label != "" {
		return fmt.Sprintf("at frame %d (%s)", frame, label)
	}
	return fmt.Sprintf("at frame %d", frame)
}

// During returns the label of the last mark at or before a frame, if there is one.
func (r *Result) During(frame int64) string {
	if after := sort.Search(len(r.Marks), func(i int) bool { return r.Marks[i].Frame > frame }); after > 0 {
		return r.Marks[after-1].Label
	}
	return ""
}

// Clock gives a number of frames as a length of time, such as 12:05.3.
func (r *Result) Clock(frames int64) string {
	tenths := int64(float64(frames) * 10 / r.FPS)
	minutes, seconds := tenths/600, float64(tenths%600)/10
	if minutes >= 60 {
		return fmt.Sprintf("%d:%02d:%04.1f", minutes/60, minutes%60, seconds)
	}
	return fmt.Sprintf("%d:%04.1f", minutes, seconds)
}

// String names the largest textures, and sums up the rest.
func (shares Shares) String() string {
	const named = 3
	var parts []string
	var rest int64
	for i, s := range shares {
		if i < named {
			parts = append(parts, fmt.Sprintf("%s (%v)", s.Texture, size(s.Bytes)))
		} else {
			rest += s.Bytes
		}
	}
	if more := len(shares) - named; more > 0 {
		parts = append(parts, fmt.Sprintf("%s more (%v)", plain.Number(more), size(rest)))
	}
	return plain.List(parts, "and")
}

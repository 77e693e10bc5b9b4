// Package replay plays a trace with and without the collector, and works out
// what a team should know of it: evictions, findings, holders and settings.
package replay

import (
	"cmp"
	"fmt"
	"slices"
	"sort"

	"github.com/atlas/atlas/internal/finding"
	"github.com/atlas/atlas/runtime"
	"github.com/atlas/atlas/runtime/trace"
)

// Options say how to replay, and what to ask.
type Options struct {
	Assets    *runtime.Assets
	Collector *runtime.Collector // nil for the plain engine
	Until     *int64             // the last frame to run, if not the trace's own
	Gates     Gates
	Why       string // an asset to explain
	Timeline  bool
	Progress  func(events int64) // may be nil
}

// Gates are what a replay must stay within. Nil is no gate.
type Gates struct {
	Peak    *int64
	Reloads *int64
}

// Result is the outcome of a replay. Its lists are never nil.
type Result struct {
	Trace     string  `json:"trace"`
	Settings  string  `json:"settings"` // as flags
	FPS       float64 `json:"fps"`
	LastFrame int64   `json:"lastFrame"`

	Evictions []Eviction `json:"evictions"`
	Reloads   []Reload   `json:"reloads"`
	Misses    []Miss     `json:"misses"`
	Marks     []Mark     `json:"marks"`
	Memory
	FreedBytes    int64  `json:"freedBytes"`
	ReloadedBytes int64  `json:"reloadedBytes"`
	Plain         Memory `json:"plain"` // the same trace without the collector

	Textures []Texture         `json:"textures"` // those alive after the last frame
	Findings []finding.Finding `json:"findings"`
	// Unlisted counts the findings past the most that are listed of one rule.
	Unlisted int      `json:"unlistedFindings"`
	Warnings []string `json:"warnings"`

	Why      *Why      `json:"why,omitempty"`
	Sweep    *Sweep    `json:"sweep,omitempty"`
	Timeline *Timeline `json:"-"`
	// Collected says that there was a collector.
	Collected bool `json:"-"`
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

// Run replays the trace that r reads.
func Run(r *trace.Reader, options Options) (*Result, error) {
	h := newHistory(r, options)
	runs := []*run{h.run}
	if options.Collector != nil {
		runs = append(runs, newRun(r, runtime.Config{Assets: options.Assets}))
	}
	for _, each := range runs {
		each.sampling = options.Timeline
	}
	if err := feed(r, options, runs); err != nil {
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
	var err error
	if options.Why != "" {
		result.Why, err = h.why(options.Why)
	}
	return result, err
}

func (h *history) warnings(r *trace.Reader) []string {
	warnings := []string{}
	for _, warning := range r.Warnings() {
		warnings = append(warnings, warning.Error())
	}
	absent := slices.DeleteFunc(slices.Clone(h.files), func(f *file) bool { return !f.absent || f.builtIn() })
	if len(absent) > 0 {
		warnings = append(warnings, fmt.Sprintf(
			"%s: not found, so priced by the size that the trace gives: %s%s; if the game ships it, check --root and --map-path",
			r.Path(), absent[0].path, andMore(len(absent)-1)))
	}
	return warnings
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

// The collector's settings unless flags say otherwise, in frames.
const (
	DefaultIdle     = 60
	DefaultInterval = 60
)

// flags spells a collector's settings for the command line.
func flags(c *runtime.Collector) string {
	if c == nil {
		return "--no-gc"
	}
	text := fmt.Sprintf("--idle %d", c.Idle)
	if c.Interval != DefaultInterval {
		text += fmt.Sprintf(" --interval %d", cmp.Or(c.Interval, 1))
	}
	if c.Budget > 0 {
		text += " --budget " + exactSize(c.Budget)
	}
	if c.KeepUndrawn {
		text += " --keep-undrawn"
	}
	if c.NoReload {
		text += " --no-reload"
	}
	return text
}

func exactSize(bytes int64) string {
	switch {
	case bytes%(1<<20) == 0:
		return fmt.Sprintf("%dMiB", bytes>>20)
	case bytes%(1<<10) == 0:
		return fmt.Sprintf("%dKiB", bytes>>10)
	}
	return fmt.Sprint(bytes)
}

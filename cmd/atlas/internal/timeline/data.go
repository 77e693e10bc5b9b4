package timeline

import (
	"cmp"
	"slices"

	"github.com/atlas/atlas/internal/plain"
	"github.com/atlas/atlas/runtime/replay"
)

// data is what page.js reads. Its lists may be thinned; its totals are exact.
type data struct {
	Trace    string  `json:"trace"`
	Settings string  `json:"settings"`
	FPS      float64 `json:"fps"`
	Frames   int64   `json:"frames"`

	Memory []sample `json:"memory"`
	Plain  []sample `json:"plain"`
	Budget []sample `json:"budget"`

	Lanes        []lane   `json:"lanes"`
	Marks        []moment `json:"marks"`
	Misses       []moment `json:"misses"`
	SceneChanges []moment `json:"sceneChanges"`
}

// sample is a frame, the bytes from then on, and the peak before the next sample.
type sample [3]int64

// moment is an event, with the number of events that it stands for.
type moment struct {
	Frame int64  `json:"f"`
	Count int    `json:"n"`
	Text  string `json:"t,omitempty"`
	Line  int    `json:"l,omitempty"`
	Since int64  `json:"s,omitempty"` // the last use before an eviction, or the eviction before a reload
}

type lane struct {
	Texture string   `json:"texture"`
	Copy    int      `json:"copy"`
	Plists  []string `json:"plists"`
	Bytes   int64    `json:"bytes"`
	// Spans holds pairs: the frames since the span before began, and a set of states.
	Spans     []int64                `json:"spans"`
	Frames    map[replay.State]int64 `json:"frames"` // spent in each state
	Evictions []moment               `json:"evictions"`
	Reloads   []moment               `json:"reloads"`
}

// states gives each state its bit in a set, as STATES in page.js does.
var states = []replay.State{replay.Drawn, replay.Held, replay.Idle, replay.Evicted, replay.Removed}

func newData(t *replay.Timeline) data {
	return data{
		Trace: plain.Text(t.Trace), Settings: t.Settings, FPS: t.FPS, Frames: t.LastFrame + 1,
		Memory: curve(t.Memory), Plain: curve(t.Plain), Budget: curve(t.Budget),
		Lanes: lanes(t),
		Marks: moments(t.Marks, maxMoments, func(m replay.Mark) moment {
			return moment{Frame: m.Frame, Text: label(m.Label), Line: m.Line}
		}),
		Misses: moments(t.Misses, maxMoments, func(m replay.Miss) moment {
			return moment{Frame: m.Frame, Text: label(m.Sprite) + ", " + cause(m), Line: m.Line}
		}),
		SceneChanges: moments(t.SceneChanges, maxMoments, func(frame int64) moment { return moment{Frame: frame} }),
	}
}

func cause(m replay.Miss) string {
	if m.RemovedBy == "" {
		return "never loaded"
	}
	return "removed by " + m.RemovedBy + " at frame " + plain.Number(m.RemovedAt)
}

func label(text string) string {
	if runes := []rune(text); len(runes) > maxLabelRunes {
		text = string(runes[:maxLabelRunes]) + "…"
	}
	return plain.Text(text)
}

func curve(samples []replay.Sample) []sample {
	return thin(samples, maxSamples, func(s replay.Sample) int64 { return s.Frame }, func(run []replay.Sample) sample {
		var peak int64
		for _, s := range run {
			peak = max(peak, s.Peak, s.Bytes)
		}
		return sample{run[0].Frame, run[len(run)-1].Bytes, peak}
	})
}

func moments[T any](events []T, limit int, describe func(T) moment) []moment {
	all := make([]moment, len(events))
	for i, event := range events {
		all[i] = describe(event)
	}
	return thinMoments(all, limit)
}

func thinMoments(all []moment, limit int) []moment {
	return thin(all, limit, func(m moment) int64 { return m.Frame }, func(run []moment) moment {
		first := run[0]
		first.Count = len(run)
		return first
	})
}

func lanes(t *replay.Timeline) []lane {
	spans, evictions, reloads := make([][]replay.Span, len(t.Lanes)), make([][]moment, len(t.Lanes)), make([][]moment, len(t.Lanes))
	copies := map[string][]int{}
	for i, l := range t.Lanes {
		spans[i] = l.Spans
		copies[l.Texture] = append(copies[l.Texture], i)
	}
	// Of a texture's copies, an event belongs to the one that changed in its frame.
	laneOf := func(texture string, frame int64) int {
		for _, i := range copies[texture] {
			if _, ok := slices.BinarySearchFunc(spans[i], frame, func(s replay.Span, f int64) int { return cmp.Compare(s.Frame, f) }); ok {
				return i
			}
		}
		return copies[texture][0]
	}
	for _, e := range t.Evictions {
		i := laneOf(e.Texture, e.Frame)
		evictions[i] = append(evictions[i], moment{Frame: e.Frame, Text: e.Reason, Since: e.LastUsed})
	}
	for _, r := range t.Reloads {
		i := laneOf(r.Texture, r.Frame)
		reloads[i] = append(reloads[i], moment{Frame: r.Frame, Line: r.Line, Since: r.EvictedAt})
	}

	spanLimit, evictionLimit, reloadLimit := fairShare(spans, maxSpans), fairShare(evictions, maxLaneEvents), fairShare(reloads, maxLaneEvents)
	out := make([]lane, len(t.Lanes))
	for i, l := range t.Lanes {
		out[i] = lane{
			Texture: plain.Text(l.Texture), Copy: l.Copy, Plists: []string{}, Bytes: l.Bytes,
			Spans: encodeSpans(l.Spans, spanLimit), Frames: framesByState(l.Spans, t.LastFrame+1),
			Evictions: thinMoments(evictions[i], evictionLimit), Reloads: thinMoments(reloads[i], reloadLimit),
		}
		for _, plist := range l.Plists {
			out[i].Plists = append(out[i].Plists, plain.Text(plist))
		}
	}
	return out
}

// encodeSpans turns a run of brief spans into two: one with all their states,
// and the last as it is, since that may go on for long.
func encodeSpans(spans []replay.Span, limit int) []int64 {
	if len(spans) > limit {
		limit /= 2
	}
	pairs := []int64{}
	var before int64
	add := func(run []replay.Span) {
		var set int64
		for _, s := range run {
			set |= 1 << slices.Index(states, s.State)
		}
		pairs = append(pairs, run[0].Frame-before, set)
		before = run[0].Frame
	}
	for _, run := range thin(spans, limit, func(s replay.Span) int64 { return s.Frame }, slices.Clip) {
		last := len(run) - 1
		if last > 0 {
			add(run[:last])
		}
		add(run[last:])
	}
	return pairs
}

func framesByState(spans []replay.Span, end int64) map[replay.State]int64 {
	frames := map[replay.State]int64{}
	for _, s := range slices.Backward(spans) {
		frames[s.State] += end - s.Frame
		end = s.Frame
	}
	return frames
}

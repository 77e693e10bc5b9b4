package gcreport

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/atlas/atlas/cmd/atlas/internal/report"
	"github.com/atlas/atlas/internal/plain"
	"github.com/atlas/atlas/runtime/replay"
)

// overview prints what was evicted, then reloads, misses, and memory beside the plain engine's.
func (p *Page) overview() {
	if r := p.Result; r.Collected {
		p.evictions()
		p.reloads()
	} else {
		p.say(report.Strong, "The plain engine peaks at %s in %s of play, and ends with %s.", size(r.PeakBytes), r.Clock(r.LastFrame), size(r.FinalBytes))
		p.gap()
	}
	p.misses()
	p.memory()
}

// when is the columns that say when something happened.
var when = []report.Column{report.Right("frame"), report.Right("time"), report.Left("during")}

func (p *Page) at(frame int64, cells ...string) []string {
	return append([]string{strconv.FormatInt(frame, 10), p.Result.Clock(frame), p.Result.During(frame)}, cells...)
}

func (p *Page) evictions() {
	r := p.Result
	played := fmt.Sprintf("in %s of play (%s)", r.Clock(r.LastFrame), r.Settings)
	if len(r.Evictions) == 0 {
		p.say(report.Strong, "Nothing is evicted %s.", played)
		p.gap()
		return
	}
	p.say(report.Strong, "%s freed %s %s.", plain.Count(len(r.Evictions), "eviction"), size(r.FreedBytes), played)
	if p.isLong(len(r.Evictions)) {
		p.evictionsByTexture()
		return
	}
	columns := slices.Concat(when, []report.Column{report.Left("evicted"), report.Right("freed"), report.Left("why")})
	p.list(len(r.Evictions), columns, func(i int) []string {
		e := r.Evictions[i]
		return p.at(e.Frame, assetName(e.Texture, e.Plists), size(e.Bytes), fmt.Sprintf("%s, last used at %d", e.Reason, e.LastUsed))
	})
}

func assetName(texture string, plists []string) string {
	return cmp.Or(strings.Join(plists, ", "), texture)
}

// tally sums up one texture's evictions or reloads.
type tally struct {
	name        string
	times       int
	bytes       int64
	first, last int64
	reasons     []string
}

// tallies gathers n events by texture, most bytes first.
func tallies(n int, event func(i int) replay.Eviction) []*tally {
	var list []*tally
	byTexture := map[string]*tally{}
	for i := range n {
		e := event(i)
		t := byTexture[e.Texture]
		if t == nil {
			t = &tally{name: assetName(e.Texture, e.Plists), first: e.Frame}
			byTexture[e.Texture], list = t, append(list, t)
		}
		t.times, t.bytes, t.last = t.times+1, t.bytes+e.Bytes, e.Frame
		if !slices.Contains(t.reasons, e.Reason) {
			t.reasons = append(t.reasons, e.Reason)
		}
	}
	slices.SortStableFunc(list, func(a, b *tally) int { return cmp.Compare(b.bytes, a.bytes) })
	return list
}

func (p *Page) tallies(verb string, list []*tally) {
	columns := []report.Column{
		report.Left(verb), report.Right("times"), report.Right("in all"), report.Right("first"), report.Right("last"), report.Left("why"),
	}
	p.list(len(list), columns, func(i int) []string {
		t := list[i]
		return []string{t.name, plain.Number(t.times), size(t.bytes), p.Result.Clock(t.first), p.Result.Clock(t.last), strings.Join(t.reasons, ", ")}
	})
}

func (p *Page) evictionsByTexture() {
	evictions := p.Result.Evictions
	p.tallies("evicted", tallies(len(evictions), func(i int) replay.Eviction { return evictions[i] }))
}

func (p *Page) reloads() {
	reloads := p.Result.Reloads
	if len(reloads) == 0 {
		p.say(report.Strong, "No reloads.")
		return
	}
	p.say(report.Strong, "%s of %s: each is a hitch.", plain.Count(len(reloads), "reload"), size(p.Result.ReloadedBytes))
	if p.isLong(len(reloads)) {
		p.tallies("reloaded", tallies(len(reloads), func(i int) replay.Eviction {
			return replay.Eviction{Frame: reloads[i].Frame, Texture: reloads[i].Texture, Bytes: reloads[i].Bytes}
		}))
		return
	}
	columns := slices.Concat(when, []report.Column{report.Left("reloaded"), report.Right("size"), report.Right("evicted at"), report.Right("line")})
	p.list(len(reloads), columns, func(i int) []string {
		r := reloads[i]
		return p.at(r.Frame, r.Texture, size(r.Bytes), strconv.FormatInt(r.EvictedAt, 10), strconv.Itoa(r.Line))
	})
}

func (p *Page) misses() {
	misses := p.Result.Misses
	if len(misses) == 0 {
		p.say(report.Strong, "No misses.")
	} else {
		p.say(report.Strong, "%s: each is a null frame, and usually a crash.", plain.Count(len(misses), "miss"))
	}
	// A game that survives a miss repeats it in every frame, so a long list has each name once.
	times := map[string]int{}
	if p.isLong(len(misses)) {
		misses = slices.DeleteFunc(slices.Clone(misses), func(m replay.Miss) bool { times[m.Sprite]++; return times[m.Sprite] > 1 })
	}
	columns := slices.Concat(when, []report.Column{report.Left("missed"), report.Right("line"), report.Left("removed by"), report.Right("times")})
	p.list(len(misses), columns, func(i int) []string {
		m, count := misses[i], ""
		if n := times[m.Sprite]; n > 0 {
			count = plain.Number(n)
		}
		return p.at(m.Frame, m.Sprite, strconv.Itoa(m.Line), cmp.Or(m.RemovedBy, "never loaded"), count)
	})
}

func (p *Page) memory() {
	r := p.Result
	t := report.NewTable(report.Left("memory"), report.Right("peak"), report.Right("at frame"), report.Left("during"), report.Right("final"))
	row := func(name string, m replay.Memory) {
		t.Row(name, size(m.PeakBytes), strconv.FormatInt(m.PeakFrame, 10), r.During(m.PeakFrame), size(m.FinalBytes))
	}
	if r.Collected {
		row("with the collector", r.Memory)
	}
	row("plain engine", r.Plain)
	if r.Collected {
		t.StyledRow(report.Strong, "saved", size(r.Plain.PeakBytes-r.PeakBytes), "", "", size(r.Plain.FinalBytes-r.FinalBytes))
	}
	p.table(t)
	if r.PeakBytes > 0 {
		p.say(report.Plain, "The peak is made of %s.", r.PeakMakeup())
		p.gap()
	}
}

// textures prints what is in memory after the last frame that ran, largest first.
func (p *Page) textures() {
	r := p.Result
	textures := slices.Clone(r.Textures)
	slices.SortStableFunc(textures, func(a, b replay.Texture) int { return cmp.Compare(b.Bytes, a.Bytes) })
	p.say(report.Strong, "After frame %d, memory holds %s of %s.", r.LastFrame, plain.Count(len(textures), "texture"), size(r.FinalBytes))
	columns := []report.Column{report.Left("texture"), report.Left("plists"), report.Right("size"), report.Left("state"), report.Right("last used")}
	p.list(len(textures), columns, func(i int) []string {
		t := textures[i]
		state := string(t.State)
		if !t.Cached {
			state += ", not cached"
		}
		return []string{t.Texture, strings.Join(t.Plists, ", "), size(t.Bytes), state, strconv.FormatInt(t.LastUsed, 10)}
	})
}

// Summary is the result in a few words, for formats that hold only findings.
func Summary(r *replay.Result) string {
	return fmt.Sprintf("peak %s (plain engine %s), %s, %s", size(r.PeakBytes), size(r.Plain.PeakBytes),
		plain.Count(len(r.Evictions), "eviction"), plain.Count(len(r.Reloads), "reload"))
}

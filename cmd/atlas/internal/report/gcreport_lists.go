package report

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/atlas/atlas/internal/plain"
	"github.com/atlas/atlas/runtime"
	"github.com/atlas/atlas/runtime/replay"
)

// momentColumns are those that say when something happened.
var momentColumns = []Column{Right("frame"), Right("time"), Left("during")}

func (p replayPage) at(frame int64, cells ...string) []string {
	return append([]string{strconv.FormatInt(frame, 10), p.result.Clock(frame), p.result.During(frame)}, cells...)
}

func (p replayPage) evictions() {
	r := p.result
	if len(r.Evictions) == 0 {
		p.Line(Plain, "Nothing is evicted.")
		p.Gap()
		return
	}
	p.Line(Plain, "%s freed %s:", plain.Count(len(r.Evictions), "eviction"), sizeText(r.FreedBytes))
	if p.isLong(len(r.Evictions)) {
		p.evictionsByTexture()
		return
	}
	columns := slices.Concat(momentColumns, []Column{Left("evicted"), Right("freed"), Left("why")})
	p.list(len(r.Evictions), columns, func(i int) []string {
		e := r.Evictions[i]
		return p.at(e.Frame, assetName(e.Texture, e.Plists), sizeText(e.Bytes), fmt.Sprintf("%s, last used at %d", e.Reason, e.LastUsed))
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

func (p replayPage) tallies(verb string, list []*tally) {
	columns := []Column{
		Left(verb), Right("times"), Right("in all"), Right("first"), Right("last"), Left("why"),
	}
	p.list(len(list), columns, func(i int) []string {
		t := list[i]
		return []string{t.name, plain.Number(t.times), sizeText(t.bytes), p.result.Clock(t.first), p.result.Clock(t.last), strings.Join(t.reasons, ", ")}
	})
}

func (p replayPage) evictionsByTexture() {
	evictions := p.result.Evictions
	p.tallies("evicted", tallies(len(evictions), func(i int) replay.Eviction { return evictions[i] }))
}

func (p replayPage) reloads() {
	reloads := p.result.Reloads
	if len(reloads) == 0 {
		return
	}
	p.Line(Plain, "%s of %s; each is a hitch:", plain.Count(len(reloads), "reload"), sizeText(p.result.ReloadedBytes))
	if p.isLong(len(reloads)) {
		p.tallies("reloaded", tallies(len(reloads), func(i int) replay.Eviction {
			return replay.Eviction{Frame: reloads[i].Frame, Texture: reloads[i].Texture, Bytes: reloads[i].Bytes}
		}))
		return
	}
	columns := slices.Concat(momentColumns, []Column{Left("reloaded"), Right("size"), Right("evicted at"), Right("line")})
	p.list(len(reloads), columns, func(i int) []string {
		r := reloads[i]
		return p.at(r.Frame, r.Texture, sizeText(r.Bytes), strconv.FormatInt(r.EvictedAt, 10), strconv.Itoa(r.Line))
	})
}

// misses lists those that the collector caused, or the game's own.
func (p replayPage) misses(byCollector bool) {
	misses := slices.DeleteFunc(slices.Clone(p.result.Misses), func(m replay.Miss) bool { return (m.RemovedBy == runtime.ByCollector) != byCollector })
	if len(misses) == 0 {
		return
	}
	p.Line(Bad, "%s: each is a null frame, and usually a crash.", plain.Count(len(misses), "miss"))
	// A game that survives a miss repeats it in every frame, so a long list has each name once.
	times := map[string]int{}
	if p.isLong(len(misses)) {
		misses = slices.DeleteFunc(misses, func(m replay.Miss) bool { times[m.Sprite]++; return times[m.Sprite] > 1 })
	}
	columns := slices.Concat(momentColumns, []Column{Left("missed"), Right("line"), Left("removed by"), Right("times")})
	p.list(len(misses), columns, func(i int) []string {
		m, count := misses[i], ""
		if n := times[m.Sprite]; n > 0 {
			count = plain.Number(n)
		}
		return p.at(m.Frame, m.Sprite, strconv.Itoa(m.Line), cmp.Or(m.RemovedBy, "never loaded"), count)
	})
}

// textures prints what is in memory after the last frame that ran, largest first.
func (p replayPage) textures() {
	r := p.result
	textures := slices.Clone(r.Textures)
	slices.SortStableFunc(textures, func(a, b replay.Texture) int { return cmp.Compare(b.Bytes, a.Bytes) })
	p.Line(Strong, "After frame %d, memory holds %s of %s.", r.LastFrame, plain.Count(len(textures), "texture"), sizeText(r.FinalBytes))
	columns := []Column{Left("texture"), Left("plists"), Right("size"), Left("state"), Right("last used")}
	p.list(len(textures), columns, func(i int) []string {
		t := textures[i]
		state := string(t.State)
		if !t.Cached {
			state += ", not cached"
		}
		return []string{t.Texture, strings.Join(t.Plists, ", "), sizeText(t.Bytes), state, strconv.FormatInt(t.LastUsed, 10)}
	})
}

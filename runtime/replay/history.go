package replay

import (
	"cmp"
	"maps"
	"slices"

	"github.com/atlas/atlas/internal/suggest"
	"github.com/atlas/atlas/runtime"
	"github.com/atlas/atlas/runtime/trace"
)

// history listens to the main run and keeps the facts. The rules judge them afterwards.
type history struct {
	*run
	options Options
	result  *Result

	files  []*file // by first load
	byPath map[string]*file
	lives  map[*runtime.Texture]*life // of the live textures
	clock  int64                      // counts loads and frees, to order them within a frame

	leaving      []*life // went out of use in leavingFrame
	leavingFrame int64
	sceneLine    int
	sceneChanges []sceneChange
	peak         peak
	lastLoad     *life

	hints        map[string]string     // the nearest to each name that was never loaded
	pins         map[runtime.Asset]pin // the first for each asset that was not loaded at the time
	overReleases []misuse
	danglings    []misuse
	leaks        []leak
	spikes       []spike
	overBudget   []overrun
	frameStart   moment // the first event of the latest frame with any
	budgets      []Sample
}

func newHistory(r *trace.Reader, assets *runtime.Assets, options Options) *history {
	h := &history{
		options: options, byPath: map[string]*file{}, lives: map[*runtime.Texture]*life{}, hints: map[string]string{}, pins: map[runtime.Asset]pin{},
		result: &Result{
			Trace: r.Path(), Collector: options.Collector, FPS: r.Header.FPS,
			Evictions: []Eviction{}, Reloads: []Reload{}, Misses: []Miss{}, Marks: []Mark{}, Textures: []Texture{},
		},
	}
	h.run = newRun(r, runtime.Config{Assets: assets, Collector: options.Collector, Hooks: runtime.Hooks{
		Load: h.onLoad, Change: h.onChange, Evict: h.onEvict, Free: h.onFree, OverBudget: h.onOverBudget,
		Miss: h.onMiss, OverRelease: h.onOverRelease, Drain: h.onDrain, SceneChange: h.onSceneChange,
	}})
	h.played, h.player.Dangling = h.onEvent, h.onDangling
	h.budgets = appendSample(nil, 0, h.engine.Budget())
	return h
}

func (h *history) now() moment { return moment{h.engine.Frame(), h.line} }

func (h *history) onEvent(ev *trace.Event) {
	if h.frameStart.line == 0 || h.frameStart.frame != ev.Frame {
		h.frameStart = h.now()
	}
	if h.memory.PeakLine == ev.Line {
		h.peak = peak{clock: h.clock, load: h.lastLoad}
	}
	switch ev.Op {
	case "mark":
		h.result.Marks = append(h.result.Marks, Mark{ev.Frame, ev.Label, ev.Line})
	case "replace_scene", "push_scene", "pop_scene":
		h.sceneLine = ev.Line
	case "protect", "unprotect", "unload":
		h.notePin(ev)
	case "set_budget":
		h.result.budgetLine = cmp.Or(h.result.budgetLine, ev.Line)
		if h.options.Collector != nil {
			h.budgets = appendSample(h.budgets, ev.Frame, h.engine.Budget())
		}
	}
}

func (h *history) onLoad(t *runtime.Texture, reloaded bool) {
	h.clock++
	l := &life{texture: t, path: t.Path(), bytes: t.Bytes(), loaded: h.now(), born: h.clock}
	h.lives[t], h.lastLoad = l, l
	if !t.FromFile() {
		return
	}
	f := h.byPath[t.Path()]
	if f == nil {
		f = &file{path: t.Path(), loaded: h.now(), absent: t.Absent(), refusal: t.Upload().RefusalMessage()}
		h.byPath[f.path], h.files = f, append(h.files, f)
	}
	f.bytes = t.Bytes()
	if reloaded {
		h.result.Reloads = append(h.result.Reloads, Reload{h.engine.Frame(), f.path, h.line, t.Bytes(), f.evicted.evictedAt})
		f.reloads = append(f.reloads, reload{h.now(), f.evicted})
		h.result.ReloadedBytes += t.Bytes()
	}
	if i := slices.IndexFunc(f.copies, func(other *life) bool { return other != nil }); i >= 0 {
		f.duplicates = append(f.duplicates, duplicate{h.now(), f.copies[i].texture.Removal()})
	}
	if l.file, l.lane = f, slices.Index(f.copies, nil); l.lane < 0 {
		l.lane = len(f.copies)
		f.copies, f.lanes = append(f.copies, nil), append(f.lanes, nil)
	}
	f.copies[l.lane] = l
}

func (h *history) onChange(t *runtime.Texture) {
	l, state := h.lives[t], t.State()
	h.setInUse(l, state != runtime.StateIdle)
	if state != runtime.StateHeld {
		l.strayChanges = 0
	}
	if l.file == nil {
		return
	}
	l.file.everDrawn = l.file.everDrawn || state == runtime.StateDrawn
	if l.file.plists == nil || l.loaded.frame == h.engine.Frame() {
		l.file.notePlists(t)
	}
	h.paint(l, State(state.String()))
	if name, share := t.SoleFrame(); name != l.sole.name {
		h.endSoleSpan(l)
		l.sole = soleSpan{name: name, share: share, from: h.now()}
	}
}

func (f *file) notePlists(t *runtime.Texture) {
	f.plists = append(t.Plists(), f.plists...)
	slices.Sort(f.plists)
	f.plists = slices.Compact(f.plists)
}

func (h *history) setInUse(l *life, inUse bool) {
	if l.inUse && !inUse {
		if h.leavingFrame != h.engine.Frame() {
			h.leaving, h.leavingFrame = h.leaving[:0], h.engine.Frame()
		}
		h.leaving = append(h.leaving, l)
	}
	l.inUse = inUse
}

func (h *history) endSoleSpan(l *life) {
	l.sole.frames = h.engine.Frame() - l.sole.from.frame
	if l.sole.name != "" && l.sole.share <= smallShare && l.sole.frames > l.file.soleSpan.frames {
		l.file.soleSpan = l.sole
	}
}

func (h *history) onEvict(t *runtime.Texture, reason runtime.Reason) {
	l := h.lives[t]
	l.evicted, l.file.evicted = true, eviction{h.engine.Frame(), t.LastUsed(), reason}
	h.result.Evictions = append(h.result.Evictions, Eviction{h.engine.Frame(), t.Path(), t.Plists(), t.Bytes(), string(reason), t.LastUsed()})
	h.result.FreedBytes += t.Bytes()
}

func (h *history) onFree(t *runtime.Texture) {
	l := h.lives[t]
	delete(h.lives, t)
	h.clock++
	l.died, l.texture = h.clock, nil
	if h.peak.includes(l) {
		h.peak.gone = append(h.peak.gone, l)
	}
	h.setInUse(l, false)
	if l.file == nil {
		return
	}
	l.file.copies[l.lane], l.file.removal = nil, t.Removal()
	l.file.notePlists(t)
	h.endSoleSpan(l)
	if l.evicted {
		h.paint(l, Evicted)
	} else {
		h.paint(l, Removed)
	}
}

func (h *history) onMiss(miss *runtime.MissError) {
	h.result.Misses = append(h.result.Misses, h.missed(miss))
	// The nearest name depends on what is loaded now, and is dear to find.
	if _, known := h.hints[miss.Name]; miss.Removal.Call == "" && !known && len(h.hints) < mostHints {
		h.hints[miss.Name] = suggest.Hint(miss.Name, h.engine.FrameNames())
	}
}

const mostHints = 50

func (h *history) onOverRelease(n *runtime.Node, line int) {
	h.overReleases = append(h.overReleases, misuse{moment{h.engine.Frame(), line}, n.Name(), "release", false})
}

func (h *history) onDangling(node string) {
	if h.op == "release" {
		h.overReleases = append(h.overReleases, misuse{h.now(), node, h.op, true})
	} else {
		h.danglings = append(h.danglings, misuse{h.now(), node, h.op, true})
	}
}

func (h *history) onDrain(nodes, died int, freed int64) {
	if nodes >= spikeNodes || died >= spikeDeaths {
		h.spikes = append(h.spikes, spike{h.frameStart, nodes, died, freed})
	}
}

func (h *history) onOverBudget() {
	worst := overrun{h.now(), h.engine.Budget(), h.engine.Bytes()}
	if last := len(h.overBudget) - 1; last < 0 || h.overBudget[last].budget != worst.budget {
		h.overBudget = append(h.overBudget, worst)
	} else if worst.bytes > h.overBudget[last].bytes {
		h.overBudget[last] = worst
	}
}

func (h *history) onSceneChange() {
	change := sceneChange{moment: moment{h.engine.Frame(), h.sceneLine}}
	if h.leavingFrame == change.frame {
		change.leaving = slices.Clone(h.leaving)
	}
	h.sceneChanges = append(h.sceneChanges, change)

	strays := h.engine.Strays()
	for _, t := range h.engine.Textures() {
		l, holders := h.lives[t], strays[t]
		if holders == nil {
			l.strayChanges = 0
			continue
		}
		if l.strayChanges++; l.strayChanges == 1 {
			l.leak = len(h.leaks)
			h.leaks = append(h.leaks, leak{texture: t.Path(), bytes: t.Bytes(), since: t.LastUsed(), holders: holders})
		}
		h.leaks[l.leak].changes = l.strayChanges
	}
}

// finish closes the records of the textures that are still alive.
func (h *history) finish() {
	h.result.Memory, h.result.LastFrame = h.memory, h.engine.Frame()-1
	h.result.PeakTextures = h.peakShares()
	strays := h.engine.Strays()
	for _, t := range h.engine.Textures() {
		h.result.Textures = append(h.result.Textures, describe(t))
		l := h.lives[t]
		if l.strayChanges > 0 && strays[t] != nil {
			h.leaks[l.leak].lasting = true
		}
		if l.file != nil {
			l.file.notePlists(t)
			h.endSoleSpan(l)
		}
	}
}

func (h *history) peakShares() []Share {
	lives := slices.AppendSeq(slices.Clone(h.peak.gone), maps.Values(h.lives))
	slices.SortFunc(lives, func(a, b *life) int { return cmp.Or(cmp.Compare(b.bytes, a.bytes), cmp.Compare(a.born, b.born)) })
	shares := []Share{}
	for _, l := range lives {
		if h.peak.includes(l) {
			shares = append(shares, Share{l.path, l.bytes, l.loaded.line})
		}
	}
	return shares
}

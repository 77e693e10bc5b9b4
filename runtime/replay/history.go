package replay

import (
	"cmp"
	"maps"
	"slices"

	"github.com/atlas/atlas/internal/suggest"
	"github.com/atlas/atlas/runtime"
	"github.com/atlas/atlas/runtime/trace"
)

// A history listens to a run and keeps the facts. The rules judge them afterwards.
type history struct {
	*run
	reader  *trace.Reader
	options Options
	result  *Result

	files  []*file // by first load
	byPath map[string]*file
	lives  map[*runtime.Texture]*life // of the live textures
	clock  int64                      // counts loads and frees, to order them within a frame

	curve, budgets Curve
	peak           peak
	lastLoad       *life
	leaving        []*life // went out of use in leavingFrame
	leavingFrame   int64
	sceneLine      int
	sceneChanges   []sceneChange

	nearestNames map[string]string     // to each name that was never loaded
	pins         map[runtime.Asset]pin // the first for each asset that was not loaded at the time
	overReleases []misuse
	danglings    []misuse
	leaks        map[string]*leak // the worst of each kind
	spikes       []spike
	overruns     []overrun
	frameStart   moment // the first event of the latest frame with any

	holds []hold // oldest first
	looks int64  // at nodes, spent on holds
}

func newHistory(r *trace.Reader, assets *runtime.Assets, options Options, collector *runtime.Collector) *history {
	h := &history{
		reader: r, options: options, byPath: map[string]*file{}, lives: map[*runtime.Texture]*life{},
		nearestNames: map[string]string{}, pins: map[runtime.Asset]pin{}, leaks: map[string]*leak{},
		result: &Result{
			Trace: r.Path(), Collector: collector, FPS: r.Header.FPS,
			Evictions: []Eviction{}, Reloads: []Reload{}, Misses: []Miss{}, Marks: []Mark{}, Textures: []Texture{},
		},
	}
	h.run = newRun(r, runtime.Config{Assets: assets, Collector: collector, Hooks: runtime.Hooks{
		Load: h.onLoad, Change: h.onChange, Evict: h.onEvict, Free: h.onFree, OverBudget: h.onOverBudget,
		Miss: h.onMiss, OverRelease: h.onOverRelease, Drain: h.onDrain, SceneChange: h.onSceneChange,
	}})
	h.before, h.after, h.finish, h.player.Dangling = h.beforeEvent, h.afterEvent, h.close, h.onDangling
	if collector != nil {
		h.budgets = h.budgets.with(0, collector.Budget)
		for _, path := range collector.Protect {
			h.notePin(pin{runtime.AssetAt(path), "protect", 0})
		}
	}
	return h
}

func (h *history) now() moment { return moment{h.director.Frame(), h.line} }

func (h *history) beforeEvent(ev *trace.Event) {
	if h.frameStart.line == 0 || h.frameStart.frame != ev.Frame {
		h.frameStart = moment{ev.Frame, ev.Line}
		h.noteHolders()
	}
}

func (h *history) afterEvent(ev *trace.Event) {
	h.curve = h.curve.with(ev.Frame, h.director.Bytes())
	if h.memory.PeakLine == ev.Line {
		h.peak = peak{clock: h.clock, load: h.lastLoad}
	}
	switch ev.Op {
	case "create":
		if holder, _ := trace.StandIn(ev.Node); holder == trace.UnseenHolder && h.byPath[ev.Asset().Texture] != nil {
			h.byPath[ev.Asset().Texture].unseenHolder = true
		}
	case "mark":
		h.result.Marks = append(h.result.Marks, Mark{ev.Frame, ev.Label, ev.Line})
	case "replace_scene", "push_scene", "pop_scene":
		h.sceneLine = ev.Line
	case "protect", "unprotect", "unload":
		h.notePin(pin{ev.Asset(), ev.Op, ev.Line})
	case "set_budget":
		h.result.budgetLine = cmp.Or(h.result.budgetLine, ev.Line)
		if h.result.Collector != nil {
			h.budgets = h.budgets.with(ev.Frame, h.director.Budget())
		}
	}
}

func (h *history) onLoad(t *runtime.Texture, reloaded bool) {
	h.clock++
	l := &life{texture: t, share: Share{t.Path(), t.Bytes(), h.line, t.Upload().Format.String(), !t.FromFile()}, loaded: h.now(), born: h.clock}
	h.lives[t], h.lastLoad = l, l
	if !t.FromFile() {
		return
	}
	f := h.fileOf(t)
	if l.file = f; h.options.Timeline {
		l.lane = f.laneFor(l.share)
	}
	if reloaded {
		h.result.Reloads = append(h.result.Reloads, Reload{l.loaded.frame, f.path, h.line, t.Bytes(), f.evicted.evictedAt})
		h.result.ReloadedBytes += t.Bytes()
		f.reloads = append(f.reloads, reload{h.now(), f.evicted, t.Bytes()})
		if l.lane != nil {
			l.lane.Reloads = append(l.lane.Reloads, Event{Frame: l.loaded.frame, Line: h.line, Since: f.evicted.evictedAt})
		}
	}
	f.copies = append(f.copies, l)
	var extra int64
	for _, other := range f.copies[1:] {
		extra += other.share.Bytes
	}
	if extra > f.duplicate.extra {
		f.duplicate = duplicate{h.now(), f.copies[len(f.copies)-2].texture.Removal(), len(f.copies), extra}
	}
}

func (h *history) fileOf(t *runtime.Texture) *file {
	f := h.byPath[t.Path()]
	if f == nil {
		f = &file{path: t.Path(), bytes: t.Bytes(), loaded: h.now(), absent: t.Absent(), refusal: t.Upload().Refusal}
		f.guessed = !f.builtIn() && (f.bytes == 0 || f.absent && h.event.Asset().PixelFormat == 0)
		h.byPath[f.path], h.files = f, append(h.files, f)
	}
	return f
}

func (h *history) onChange(t *runtime.Texture) {
	l, state := h.lives[t], t.State()
	h.setInUse(l, state != runtime.StateIdle)
	if state != runtime.StateHeld {
		l.outsideChanges = 0
	}
	if l.file == nil {
		return
	}
	l.file.everDrawn = l.file.everDrawn || state == runtime.StateDrawn
	if l.file.plists == nil || l.loaded.frame == h.director.Frame() {
		l.file.notePlists(t)
	}
	h.enter(l, State(state.String()))
	if name, share := t.SoleFrame(); name != l.sole.name {
		h.endSoleSpan(l)
		l.sole = soleSpan{name: name, share: share, from: h.now(), bytes: t.Bytes()}
	}
}

func (f *file) notePlists(t *runtime.Texture) {
	f.plists = append(t.Plists(), f.plists...)
	slices.Sort(f.plists)
	f.plists = slices.Compact(f.plists)
}

func (h *history) setInUse(l *life, inUse bool) {
	if l.inUse && !inUse {
		if h.leavingFrame != h.director.Frame() {
			h.leaving, h.leavingFrame = h.leaving[:0], h.director.Frame()
		}
		h.leaving = append(h.leaving, l)
	}
	l.inUse = inUse
}

func (h *history) endSoleSpan(l *life) {
	l.sole.frames = h.director.Frame() - l.sole.from.frame
	if l.sole.name != "" && l.sole.share <= smallShare && l.sole.frames > l.file.soleSpan.frames {
		l.file.soleSpan = l.sole
	}
}

func (h *history) onEvict(t *runtime.Texture, reason runtime.Reason) {
	l, frame := h.lives[t], h.director.Frame()
	l.evicted, l.file.evicted = true, eviction{frame, t.LastUsed(), reason}
	h.result.Evictions = append(h.result.Evictions, Eviction{frame, t.Path(), t.Plists(), t.Bytes(), string(reason), t.LastUsed()})
	h.result.FreedBytes += t.Bytes()
	if l.lane != nil {
		l.lane.Evictions = append(l.lane.Evictions, Event{Frame: frame, Text: string(reason), Since: t.LastUsed()})
	}
}

func (h *history) onFree(t *runtime.Texture) {
	l := h.lives[t]
	delete(h.lives, t)
	h.clock++
	h.curve = h.curve.with(h.director.Frame(), h.director.Bytes())
	l.died, l.freedAt, l.lastUsed, l.texture = h.clock, h.director.Frame(), t.LastUsed(), nil
	if h.peak.includes(l) {
		h.peak.gone = append(h.peak.gone, l)
	}
	h.setInUse(l, false)
	if l.file == nil {
		return
	}
	l.file.copies, l.file.removal = slices.DeleteFunc(l.file.copies, func(other *life) bool { return other == l }), t.Removal()
	l.file.notePlists(t)
	h.endSoleSpan(l)
	if l.evicted {
		h.enter(l, Evicted)
	} else {
		h.enter(l, Removed)
	}
}

func (h *history) onMiss(miss *runtime.MissError) {
	h.result.Misses = append(h.result.Misses, h.missed(miss))
	// The nearest name depends on what is loaded now, and is slow to find.
	const mostSought = 50
	if _, known := h.nearestNames[miss.Name]; miss.Removal.Call == "" && !known && len(h.nearestNames) < mostSought {
		h.nearestNames[miss.Name], _ = suggest.Nearest(miss.Name, h.director.FrameNames())
	}
}

func (h *history) onOverRelease(n *runtime.Node, line int) {
	h.overReleases = append(h.overReleases, misuse{moment{h.director.Frame(), line}, n.Name(), "release", false})
}

func (h *history) onDangling(node string) {
	if use := (misuse{h.now(), node, h.event.Op, true}); use.op == "release" {
		h.overReleases = append(h.overReleases, use)
	} else {
		h.danglings = append(h.danglings, use)
	}
}

func (h *history) onDrain(nodes, died int, freed int64) {
	if nodes >= spikeNodes || died >= spikeDeaths {
		h.spikes = append(h.spikes, spike{h.frameStart, nodes, died, freed})
	}
}

func (h *history) onOverBudget() {
	worst := overrun{h.now(), h.director.Budget(), h.director.Bytes()}
	if last := len(h.overruns) - 1; last < 0 || h.overruns[last].budget != worst.budget {
		h.overruns = append(h.overruns, worst)
	} else if worst.bytes > h.overruns[last].bytes {
		h.overruns[last] = worst
	}
}

func (h *history) onSceneChange() {
	change := sceneChange{moment: moment{h.director.Frame(), h.sceneLine}}
	if h.leavingFrame == change.frame {
		change.leaving = slices.Clone(h.leaving)
	}
	h.sceneChanges = append(h.sceneChanges, change)
	if h.result.Collector == nil { // a collector changes no leak
		h.noteLeaks(false)
	}
	if h.options.Timeline { // what stays held has often passed to another holder
		h.holds = h.holds[:0]
		for _, t := range h.director.Textures() {
			if l := h.lives[t]; l.lane != nil && t.State() == runtime.StateHeld {
				h.holds = append(h.holds, hold{l, change.frame})
			}
		}
	}
}

// close ends the records of the textures that are still alive.
func (h *history) close() {
	h.result.Memory, h.result.LastFrame = h.memory, h.director.Frame()-1
	h.result.PeakTextures = h.peakShares()
	h.noteHolders()
	if h.result.Collector == nil {
		h.noteLeaks(true)
	}
	for _, t := range h.director.Textures() {
		h.result.Textures = append(h.result.Textures, describe(t))
		l := h.lives[t]
		if l.lastUsed = t.LastUsed(); l.file != nil {
			l.file.notePlists(t)
			h.endSoleSpan(l)
		}
	}
}

func largestFirst(a, b *life) int {
	return cmp.Or(cmp.Compare(b.share.Bytes, a.share.Bytes), cmp.Compare(a.born, b.born))
}

func (h *history) peakShares() []Share {
	lives := slices.AppendSeq(slices.Clone(h.peak.gone), maps.Values(h.lives))
	slices.SortFunc(lives, largestFirst)
	shares := []Share{}
	for _, l := range lives {
		if h.peak.includes(l) {
			shares = append(shares, l.share)
		}
	}
	return shares
}

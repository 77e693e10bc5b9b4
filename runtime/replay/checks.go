package replay

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/atlas/atlas/diag"
	"github.com/atlas/atlas/internal/plain"
	"github.com/atlas/atlas/runtime"
)

func checkMisses(h *history, n *findingList) {
	for _, alike := range groupBy(h.result.Misses, func(m Miss) [2]string { return [2]string{m.Sprite, m.RemovedBy} }) {
		m := alike[0]
		f, cause := diag.Diagnostic{Frame: m.Sprite}, m.cause()
		n.about = Game
		switch m.RemovedBy {
		case "":
			f.Fix = "load its plist first, or correct the name"
			if nearest := h.nearestNames[m.Sprite]; nearest != "" {
				cause += fmt.Sprintf("; did you mean %q?", nearest)
			}
		case runtime.ByCollector:
			n.about, f.Fix = Collector, "protect or preload its plist, or let the collector reload it"
		default:
			f.Fix = "load its plist again before this lookup, or drop the call that removed it"
		}
		if len(alike) > 1 {
			cause = "it is missed " + plain.Count(len(alike), "time") + "; " + cause
		}
		n.add(moment{m.Frame, m.Line}, f, "the lookup of %q returns null %s: %s", m.Sprite, h.at(m.Frame), cause)
	}
}

// checkHiddenMisses finds those of the game's that a reload by the collector happens to mend.
func checkHiddenMisses(h *history, n *findingList) {
	reported := map[string]bool{}
	for _, m := range n.result.Misses {
		reported[m.Sprite] = true
	}
	for _, m := range h.result.Misses {
		if !reported[m.Sprite] {
			reported[m.Sprite] = true
			n.add(moment{m.Frame, m.Line}, diag.Diagnostic{Frame: m.Sprite, Fix: "replay without the collector to see each miss", Option: "no-gc"},
				"the lookup of %q returns null %s, though not with the simulated collector: %s", m.Sprite, h.at(m.Frame), m.cause())
		}
	}
}

func checkOverReleases(h *history, n *findingList) {
	for _, m := range h.overReleases {
		effect := "which frees it under its owner"
		if m.dead {
			effect = "when it is already destroyed"
		}
		n.add(m.moment, diag.Diagnostic{Fix: "drop this release, or give it a retain to match"},
			"node %q is over-released %s: no retain matches this release, %s", m.node, h.at(m.frame), effect)
	}
}

func checkDanglings(h *history, n *findingList) {
	for _, alike := range groupBy(h.danglings, func(m misuse) string { return m.node }) {
		m := alike[0]
		n.add(m.moment, diag.Diagnostic{Fix: "retain the node while it has no parent, or stop using it"},
			"%s uses node %q %s, after it was destroyed%s", m.op, m.node, h.at(m.frame), again(len(alike)))
	}
}

func checkPeakLimit(h *history, n *findingList) {
	if most, m := h.options.Limits.Peak, h.memory; most != nil && m.PeakBytes > *most {
		run := "as recorded"
		if n.about == Collector {
			run = "with the simulated collector"
		}
		fix := "shrink or let go of some of " + h.result.PeakTextures.String() + ", or compare other settings"
		n.add(moment{m.PeakFrame, m.PeakLine}, diag.Diagnostic{Bytes: m.PeakBytes - *most, Fix: fix, Option: "sweep"},
			"memory peaks at %v %s, %v over the limit of %v, %s",
			size(m.PeakBytes), h.at(m.PeakFrame), size(m.PeakBytes-*most), size(*most), run)
	}
}

func checkReloadLimit(h *history, n *findingList) {
	if most, reloads := h.options.Limits.Reloads, h.result.Reloads; most != nil && int64(len(reloads)) > *most {
		fix := "protect what is reloaded, or compare longer idle times and larger budgets"
		n.add(moment{reloads[*most].Frame, reloads[*most].Line}, diag.Diagnostic{Bytes: h.result.ReloadedBytes, Fix: fix, Option: "sweep"},
			"%s of %v in all, over the limit of %d",
			plain.Count(len(reloads), "reload"), size(h.result.ReloadedBytes), *most)
	}
}

// checkLimitsAreKnown keeps a limit from passing on a guess.
func checkLimitsAreKnown(h *history, n *findingList) {
	if h.options.Limits == (Limits{}) {
		return
	}
	for _, cut := range h.reader.Warnings() {
		f, last := diag.Diagnostic{Fix: "record the play again, and stop the recorder before the game ends"}, h.result.LastFrame
		if last > 0 {
			f.Fix, f.Option = f.Fix+", or check only the whole frames", fmt.Sprint("at-frame ", last-1)
		}
		n.add(moment{last, cut.Line}, f, "the limits are checked on a part of the play only: %s", cut.Message)
	}
	for _, f := range h.files {
		if f.guessed {
			n.add(f.loaded, diag.Diagnostic{Fix: `give the folder of the game's files, or add "pixelFormat" to this line`, Option: "root"},
				"the limits are checked on a guess: the pixel format of %s is unknown, and so is its cost", f.path)
		}
	}
}

func checkRefusals(h *history, n *findingList) {
	for _, f := range h.files {
		if why := f.refusal; why != nil {
			fix := cmp.Or(why.Fix, "export it again, in a size and a format that the device loads")
			n.add(f.loaded, diag.Diagnostic{Bytes: f.bytes, Fix: fix, Option: why.Option},
				"%s would not load: %s; it is replayed as if it did, at %v", f.path, why.Message, size(f.bytes))
		}
	}
}

func checkBudget(h *history, n *findingList) {
	for _, alike := range groupBy(h.overruns, func(s overrun) int64 { return s.budget }) {
		s := slices.MaxFunc(alike, func(a, b overrun) int { return cmp.Compare(a.bytes, b.bytes) })
		const fix = "raise the budget, or hold less of what is in memory then"
		n.add(s.moment, diag.Diagnostic{Bytes: s.bytes - s.budget, Fix: fix, Option: fmt.Sprint("at-frame ", s.frame)},
			"memory cannot fit the budget of %v: %s, %v is held or in use, which is %v over", size(s.budget), h.at(s.frame), size(s.bytes), size(s.bytes-s.budget))
	}
}

func checkDuplicates(h *history, n *findingList) {
	for _, f := range h.files {
		if d := f.duplicate; d.copies > 0 {
			n.add(d.moment, diag.Diagnostic{Bytes: d.extra, Fix: "remove a texture only after its frames and sprites are gone, or use removeUnusedTextures"},
				"%s has %d live copies, %v too much: %s took it from the cache at frame %d (line %d) while it was held, and it is loaded again %s",
				f.path, d.copies, size(d.extra), d.removal.Call, d.removal.Frame, d.removal.Line, h.at(d.frame))
		}
	}
}

func checkThrash(h *history, n *findingList) {
	for _, f := range h.files {
		quick := slices.DeleteFunc(slices.Clone(f.reloads), func(r reload) bool { return r.frame-r.evictedAt > h.frames(thrashSeconds) })
		if len(quick) == 0 {
			continue
		}
		r, bytes := quick[0], int64(0)
		for _, each := range quick {
			bytes += each.bytes
		}
		fix, option := thrashFix(f, quick)
		n.add(r.moment, diag.Diagnostic{Bytes: bytes, Fix: fix, Option: option},
			"%s (%v) is reloaded %s, only %s after it was evicted (%s)%s",
			f.path, size(r.bytes), h.at(r.frame), plain.Count(r.frame-r.evictedAt, "frame"), r.reason, again(len(quick)))
	}
}

// thrashFix undoes the cause of the first eviction.
func thrashFix(f *file, quick []reload) (fix, option string) {
	switch quick[0].reason {
	case runtime.ReasonUnload:
		return "unload " + f.name() + " later, when the game is done with it", ""
	case runtime.ReasonBudget:
		return "raise the budget, or protect " + f.name() + " so that others go in its place", ""
	default:
		var longest int64
		for _, r := range quick {
			if r.reason == runtime.ReasonIdle {
				longest = max(longest, r.frame-r.lastUsed)
			}
		}
		return "protect " + f.name() + ", or raise the idle time", fmt.Sprint("idle ", longest)
	}
}

func checkSpikes(h *history, n *findingList) {
	for _, s := range h.spikes {
		fate := ""
		if s.died > 0 {
			fate = "; " + plain.Number(s.died) + " of them live only until the pool drains"
		}
		if s.freed > 0 {
			fate += fmt.Sprintf(", with %v of textures", size(s.freed))
		}
		n.add(s.moment, diag.Diagnostic{Bytes: s.freed, Fix: "spread the work over several frames, reuse nodes, or give the loop an AutoreleasePool of its own"},
			"%s are autoreleased %s%s", plain.Count(s.nodes, "node"), h.at(s.frame), fate)
	}
}

func checkSoleFrames(h *history, n *findingList) {
	for _, f := range h.files {
		if s := f.soleSpan; f.everDrawn && s.bytes >= largeBytes && s.frames >= h.frames(soleSeconds) {
			n.add(s.from, diag.Diagnostic{
				Frame: s.name, Bytes: s.bytes - int64(s.share*float64(s.bytes)),
				Fix: "move the frame to an atlas that is in use at that time, or to a file of its own",
			}, "%s (%v) is kept for %q alone, %.1f%% of it, for %s beginning %s",
				f.name(), size(s.bytes), s.name, 100*s.share, plain.Count(s.frames, "frame"), h.at(s.from.frame))
		}
	}
}

func checkNeverDrawn(h *history, n *findingList) {
	for _, f := range h.files {
		if !f.everDrawn && !f.unseenHolder && !f.builtIn() {
			n.add(f.loaded, diag.Diagnostic{Bytes: f.bytes, Fix: "load it when it is first needed, or not at all"},
				"%s (%v) is loaded %s and never drawn", f.name(), size(f.bytes), h.at(f.loaded.frame))
		}
	}
}

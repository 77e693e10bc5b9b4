package replay

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/atlas/atlas/diag"
	"github.com/atlas/atlas/internal/plain"
	"github.com/atlas/atlas/runtime"
)

func checkMisses(h *history, n *findingList) {
	for _, alike := range groupBy(h.result.Misses, func(m Miss) [2]string { return [2]string{m.Sprite, m.RemovedBy} }) {
		m := alike[0]
		f := diag.Diagnostic{Line: m.Line, Frame: m.Sprite}
		var cause string
		switch m.RemovedBy {
		case "":
			cause = "no loaded plist has it" + h.hints[m.Sprite]
			f.Fix = "load its plist first, or correct the name"
		case runtime.ByCollector:
			cause = fmt.Sprintf("the collector evicted it at frame %d", m.RemovedAt)
			f.Fix = "protect or preload its plist, or let the collector reload it"
		default:
			cause = fmt.Sprintf("%s removed it at frame %d (line %d)", m.RemovedBy, m.RemovedAt, m.RemovedLine)
			f.Fix = "load its plist again before this lookup, or drop the call that removed it"
		}
		if len(alike) > 1 {
			cause = "it is missed " + plain.Count(len(alike), "time") + "; " + cause
		}
		n.add(f, "the lookup of %q returns null %s: %s", m.Sprite, h.at(m.Frame), cause)
	}
}

func checkOverReleases(h *history, n *findingList) {
	for _, m := range h.overReleases {
		effect := "which frees it under its owner"
		if m.dead {
			effect = "when it is already destroyed"
		}
		n.add(diag.Diagnostic{Line: m.line, Fix: "drop this release, or give it a retain to match"},
			"node %q is over-released %s: no retain matches this release, %s", m.node, h.at(m.frame), effect)
	}
}

func checkDanglings(h *history, n *findingList) {
	for _, alike := range groupBy(h.danglings, func(m misuse) string { return m.node }) {
		m := alike[0]
		n.add(diag.Diagnostic{Line: m.line, Fix: "retain the node while it has no parent, or stop using it"},
			"%s uses node %q %s, after it was destroyed%s", m.op, m.node, h.at(m.frame), again(len(alike)))
	}
}

func checkPeakLimit(h *history, n *findingList) {
	if most, m := h.options.Limits.Peak, h.memory; most != nil && m.PeakBytes > *most {
		fix := "shrink or let go of some of " + h.result.PeakMakeup() + ", or compare other settings"
		n.add(diag.Diagnostic{Line: m.PeakLine, Bytes: m.PeakBytes - *most, Fix: fix, Option: "sweep"},
			"memory peaks at %v %s, %v over the limit of %v",
			size(m.PeakBytes), h.at(m.PeakFrame), size(m.PeakBytes-*most), size(*most))
	}
}

func checkReloadLimit(h *history, n *findingList) {
	if most, reloads := h.options.Limits.Reloads, h.result.Reloads; most != nil && int64(len(reloads)) > *most {
		fix := "protect what is reloaded, or compare longer idle times and larger budgets"
		n.add(diag.Diagnostic{Line: reloads[*most].Line, Bytes: h.result.ReloadedBytes, Fix: fix, Option: "sweep"},
			"%s of %v in all, over the limit of %d",
			plain.Count(len(reloads), "reload"), size(h.result.ReloadedBytes), *most)
	}
}

func checkRefusals(h *history, n *findingList) {
	for _, f := range h.files {
		if f.refusal != "" {
			n.add(diag.Diagnostic{Line: f.loaded.line, Bytes: f.bytes, Fix: "export it again, in a size and a format that the device loads"},
				"%s would not load: %s; it is replayed as if it did, at %v", f.path, f.refusal, size(f.bytes))
		}
	}
}

func checkBudget(h *history, n *findingList) {
	for _, alike := range groupBy(h.overBudget, func(s overrun) int64 { return s.budget }) {
		s := slices.MaxFunc(alike, func(a, b overrun) int { return cmp.Compare(a.bytes, b.bytes) })
		const fix = "raise the budget, or hold less of what is in memory then"
		n.add(diag.Diagnostic{Line: s.line, Bytes: s.bytes - s.budget, Fix: fix, Option: fmt.Sprint("at-frame ", s.frame)},
			"memory cannot fit the budget of %v: %s, %v is held or in use, which is %v over", size(s.budget), h.at(s.frame), size(s.bytes), size(s.bytes-s.budget))
	}
}

// checkLeaks lets a pool sit out one scene, as long as it is used again.
func checkLeaks(h *history, n *findingList) {
	leaks := slices.DeleteFunc(slices.Clone(h.leaks), func(l leak) bool { return l.changes < 2 && !l.lasting })
	for _, alike := range groupBy(leaks, func(l leak) string { return l.texture }) {
		l := slices.MaxFunc(alike, func(a, b leak) int { return cmp.Compare(a.changes, b.changes) })
		root := l.holders[len(l.holders)-1]
		f := diag.Diagnostic{Line: root.Line, Bytes: l.bytes, Fix: "release the node when its scene ends, or empty the pool that keeps it"}
		switch root.Kind {
		case runtime.HolderAnimation:
			f.Fix = "stop the animation, or remove the node with cleanup"
		case runtime.HolderPool:
			f.Fix = "pop the nested autorelease pool, so that the one below it drains"
		default:
		}
		var links []string
		for _, holder := range l.holders {
			links = append(links, Link(holder))
		}
		n.add(f, "%s (%v) is held but undrawn across %s, last used at frame %d: %s",
			l.texture, size(l.bytes), plain.Count(l.changes, "scene change"), l.since, strings.Join(links, " <- "))
	}
}

func checkDuplicates(h *history, n *findingList) {
	for _, f := range h.files {
		if len(f.duplicates) == 0 {
			continue
		}
		t, copies := f.duplicates[0], len(f.copies)
		extra := f.bytes * int64(copies-1)
		n.add(diag.Diagnostic{Line: t.line, Bytes: extra, Fix: "remove a texture only after its frames and sprites are gone, or use removeUnusedTextures"},
			"%s has %d live copies, %v too much: %s took it from the cache at frame %d (line %d) while it was held, and it is loaded again %s",
			f.path, copies, size(extra), t.removal.Call, t.removal.Frame, t.removal.Line, h.at(t.frame))
	}
}

func checkThrash(h *history, n *findingList) {
	for _, f := range h.files {
		quick := slices.DeleteFunc(slices.Clone(f.reloads), func(r reload) bool { return r.frame-r.evictedAt > h.frames(thrashSeconds) })
		if len(quick) == 0 {
			continue
		}
		r := quick[0]
		fix, option := thrashFix(f, quick)
		n.add(diag.Diagnostic{Line: r.line, Bytes: f.bytes * int64(len(quick)), Fix: fix, Option: option},
			"%s (%v) is reloaded %s, only %s after it was evicted (%s)%s",
			f.path, size(f.bytes), h.at(r.frame), plain.Count(r.frame-r.evictedAt, "frame"), r.reason, again(len(quick)))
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
		n.add(diag.Diagnostic{Line: s.line, Bytes: s.freed, Fix: "spread the work over several frames, reuse nodes, or give the loop an AutoreleasePool of its own"},
			"%s are autoreleased %s%s", plain.Count(s.nodes, "node"), h.at(s.frame), fate)
	}
}

func checkSceneOverlap(h *history, n *findingList) {
	peak := h.memory
	for _, change := range h.sceneChanges {
		if max(change.frame-peak.PeakFrame, peak.PeakFrame-change.frame) > h.frames(overlapSeconds) || slices.Contains(change.leaving, h.peak.load) {
			continue
		}
		var old int64
		for _, l := range change.leaving {
			if h.peak.includes(l) {
				old += l.bytes
			}
		}
		if old > 0 {
			n.add(diag.Diagnostic{Line: change.line, Bytes: old, Fix: "pass through a small loading scene, and free the old textures there before loading the new"},
				"the peak of %v comes with the scene change %s, where old and new coexist: %v of it is the old scene's", size(peak.PeakBytes), h.at(change.frame), size(old))
			return
		}
	}
}

func checkSoleFrames(h *history, n *findingList) {
	for _, f := range h.files {
		if s := f.soleSpan; f.everDrawn && f.bytes >= largeBytes && s.frames >= h.frames(soleSeconds) {
			n.add(diag.Diagnostic{
				Line: s.from.line, Frame: s.name, Bytes: f.bytes - int64(s.share*float64(f.bytes)),
				Fix: "move the frame to an atlas that is in use at that time, or to a file of its own",
			}, "%s (%v) is kept for %q alone, %.1f%% of it, for %s beginning %s",
				f.name(), size(f.bytes), s.name, 100*s.share, plain.Count(s.frames, "frame"), h.at(s.from.frame))
		}
	}
}

func checkNeverDrawn(h *history, n *findingList) {
	for _, f := range h.files {
		if !f.everDrawn && !f.builtIn() {
			n.add(diag.Diagnostic{Line: f.loaded.line, Bytes: f.bytes, Fix: "load it when it is first needed, or not at all"},
				"%s (%v) is loaded %s and never drawn", f.name(), size(f.bytes), h.at(f.loaded.frame))
		}
	}
}

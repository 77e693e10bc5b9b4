package replay

import (
	"cmp"
	"math"
	"slices"

	"github.com/atlas/atlas/diag"
)

// checkSceneOverlap blames a scene change for what the peak would lose if the old scene went first.
func checkSceneOverlap(h *history, n *findingList) {
	peak, near := h.memory, h.frames(overlapSeconds)
	for i, change := range h.sceneChanges {
		if max(change.frame-peak.PeakFrame, peak.PeakFrame-change.frame) > near || slices.Contains(change.leaving, h.peak.load) {
			continue
		}
		next := int64(math.MaxInt64)
		if i+1 < len(h.sceneChanges) {
			next = h.sceneChanges[i+1].frame
		}
		// A texture that stays cached, or is used again, would be there whatever the order.
		old := slices.DeleteFunc(slices.Clone(change.leaving), func(l *life) bool {
			return !h.peak.includes(l) || l.died == 0 || l.freedAt >= next || l.lastUsed > change.frame
		})
		if added := peak.PeakBytes - h.peakWithout(old, min(change.frame, peak.PeakFrame)-near); added > 0 {
			n.add(change.moment, diag.Diagnostic{Bytes: added, Fix: "pass through a small loading scene, and free the old textures there before loading the new"},
				"the scene change %s adds %v to the peak of %v, since the old scene's textures are freed after the new one's are loaded",
				h.at(change.frame), size(added), size(peak.PeakBytes))
			return
		}
	}
}

// peakWithout is what the peak would be if the textures had been freed at the given frame.
func (h *history) peakWithout(textures []*life, from int64) (most int64) {
	var freed int64
	for _, l := range textures {
		freed += l.share.Bytes
	}
	alone := freed // the old scene needs them, however early it ends
	textures = slices.SortedFunc(slices.Values(textures), func(a, b *life) int { return cmp.Compare(a.died, b.died) })
	for _, s := range h.curve {
		for ; len(textures) > 0 && textures[0].freedAt < s.Frame; textures = textures[1:] {
			freed -= textures[0].share.Bytes
		}
		if s.Frame < from {
			most = max(most, s.Peak)
		} else {
			most = max(most, s.Peak-freed)
		}
	}
	return max(most, alone)
}

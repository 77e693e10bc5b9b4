package replay

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/atlas/atlas/diag"
	"github.com/atlas/atlas/internal/bytesize"
	"github.com/atlas/atlas/internal/plain"
)

// A rule judges the history of a replay. Its id is a promise to users.
type rule struct {
	id       string
	severity diag.Severity
	check    func(*history, *findingList)
}

// rules are in the order of the report. docs/collector.md describes each.
var rules = []rule{
	{"miss", diag.Error, checkMisses},
	{"over-release", diag.Error, checkOverReleases},
	{"use-after-free", diag.Error, checkDanglings},
	{"max-peak", diag.Error, checkPeakLimit},
	{"max-reloads", diag.Error, checkReloadLimit},
	{"refused-texture", diag.Warning, checkRefusals},
	{"over-budget", diag.Warning, checkBudget},
	{"leak", diag.Warning, checkLeaks},
	{"duplicate-texture", diag.Warning, checkDuplicates},
	{"thrash", diag.Warning, checkThrash},
	{"autorelease-spike", diag.Warning, checkSpikes},
	{"scene-overlap", diag.Note, checkSceneOverlap},
	{"one-frame-atlas", diag.Note, checkSoleFrames},
	{"never-drawn", diag.Note, checkNeverDrawn},
}

// The rules' thresholds.
const (
	thrashSeconds  = 10   // from an eviction to its reload
	overlapSeconds = 1    // from the peak to a scene change
	spikeNodes     = 1000 // in one pool
	spikeDeaths    = 250  // of nodes that die when their pool drains
	largeBytes     = 256 << 10
	smallShare     = 0.125
	soleSeconds    = 3

	mostListed = 1000 // findings of one rule
)

// findingList collects the findings of one rule.
type findingList struct {
	found    []diag.Diagnostic
	unlisted int
	bySize   bool // the largest matter most, and not the first
}

// add takes a finding's line, bytes at stake and fix, and then its message.
func (n *findingList) add(f diag.Diagnostic, format string, args ...any) {
	f.Message = fmt.Sprintf(format, args...)
	if n.found = append(n.found, f); len(n.found) == 2*mostListed {
		n.trim()
	}
}

func (n *findingList) trim() {
	if n.bySize {
		slices.SortStableFunc(n.found, func(a, b diag.Diagnostic) int { return cmp.Compare(b.Bytes, a.Bytes) })
	}
	kept := min(len(n.found), mostListed)
	n.found, n.unlisted = n.found[:kept], n.unlisted+len(n.found)-kept
}

func (h *history) findings() (all []diag.Diagnostic, unlisted int) {
	all = []diag.Diagnostic{}
	for _, r := range rules {
		n := findingList{bySize: r.severity != diag.Error}
		r.check(h, &n)
		n.trim()
		for _, f := range n.found {
			f.Rule, f.Severity, f.Path = r.id, r.severity, h.result.Trace
			all = append(all, f)
		}
		unlisted += n.unlisted
	}
	return all, unlisted
}

type size = bytesize.Size

func (h *history) frames(seconds float64) int64 { return int64(seconds * h.result.FPS) }

// at names a frame, with the mark that it falls under.
func (h *history) at(frame int64) string {
	if label := h.result.During(frame); label != "" {
		return fmt.Sprintf("at frame %d (%s)", frame, label)
	}
	return fmt.Sprintf("at frame %d", frame)
}

func again(times int) string {
	if times == 1 {
		return ""
	}
	return "; this happens " + plain.Count(times, "time")
}

// name is what the game loads the file by.
func (f *file) name() string {
	if len(f.plists) == 0 {
		return f.path
	}
	return plain.List(f.plists, "and")
}

// groupBy gathers items with the same key, in order of each key's first item.
func groupBy[T any, K comparable](items []T, key func(T) K) (groups [][]T) {
	index := map[K]int{}
	for _, item := range items {
		i, seen := index[key(item)]
		if !seen {
			i, groups = len(groups), append(groups, nil)
			index[key(item)] = i
		}
		groups[i] = append(groups[i], item)
	}
	return groups
}

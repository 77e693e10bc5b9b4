package replay

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/atlas/atlas/diag"
	"github.com/atlas/atlas/internal/bytesize"
	"github.com/atlas/atlas/internal/plain"
)

// A Finding is something to mend or to know.
type Finding struct {
	diag.Diagnostic
	About   Subject `json:"about"`
	AtFrame int64   `json:"atFrame"`
	// Lead and Chain are the two parts of the message. Chain says who holds a texture, and may be empty.
	Lead, Chain string `json:"-"`
}

// Failed reports whether a finding is an error.
func (r *Result) Failed() bool { return len(r.Findings) > 0 && r.Findings[0].Severity == diag.Error }

// A Subject is what a finding is about.
type Subject string

// The subjects.
const (
	Game      Subject = "game"      // as it was recorded
	Collector Subject = "collector" // the simulated one, which the game may not have
)

// A rule judges the history of a run. Its id is a promise to users.
type rule struct {
	id       string
	severity diag.Severity
	judges   scope
	check    func(*history, *findingList)
	// savesBytes says that its findings matter only for their bytes, so that small ones are left out.
	savesBytes bool
}

// A scope says which runs a rule judges.
type scope uint8

const (
	recordedRun scope = iota
	simulatedRun
	reportedRun // the simulated one if there is one, since the exit code follows it
	eitherRun   // the simulated one if the rule finds nothing in the recorded one
)

// rules are in the order of the report. docs/collector.md describes each.
var rules = []rule{
	{"miss", diag.Error, reportedRun, checkMisses, false},
	{"over-release", diag.Error, recordedRun, checkOverReleases, false},
	{"use-after-free", diag.Error, recordedRun, checkDanglings, false},
	{"max-peak", diag.Error, reportedRun, checkPeakLimit, false},
	{"max-reloads", diag.Error, simulatedRun, checkReloadLimit, false},
	{"unchecked-limit", diag.Error, recordedRun, checkLimitsAreKnown, false},
	{"hidden-miss", diag.Warning, recordedRun, checkHiddenMisses, false},
	{"refused-texture", diag.Warning, recordedRun, checkRefusals, false},
	{"over-budget", diag.Warning, simulatedRun, checkBudget, false},
	{"leak", diag.Warning, recordedRun, checkLeaks, true},
	{"duplicate-texture", diag.Warning, recordedRun, checkDuplicates, true},
	{"thrash", diag.Warning, simulatedRun, checkThrash, true},
	{"autorelease-spike", diag.Warning, recordedRun, checkSpikes, false},
	{"scene-overlap", diag.Note, eitherRun, checkSceneOverlap, true},
	{"one-frame-atlas", diag.Note, recordedRun, checkSoleFrames, true},
	{"never-drawn", diag.Note, recordedRun, checkNeverDrawn, true},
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

// smallBytes is the least that is worth a finding: a hundredth of the game's peak, up to 1 MiB.
func smallBytes(peak int64) int64 { return min(peak/100, mib) }

// judge applies the rules. Without a collector, simulated is nil.
func (r *Result) judge(recorded, simulated *history) {
	r.Findings = []Finding{}
	if !recorded.options.SmallFindings {
		r.SmallBytes = smallBytes(recorded.memory.PeakBytes)
	}
	for _, rule := range rules {
		n := findingList{rule: rule, result: r}
		if rule.judges != simulatedRun && (rule.judges != reportedRun || simulated == nil) {
			n.about = Game
			rule.check(recorded, &n)
		}
		if rule.judges != recordedRun && simulated != nil && len(n.found) == 0 {
			n.about = Collector
			rule.check(simulated, &n)
		}
		n.trim()
		r.Findings = append(r.Findings, n.found...)
	}
}

// A findingList collects the findings of one rule.
type findingList struct {
	rule   rule
	result *Result
	about  Subject
	found  []Finding
}

// add takes a finding's moment, its bytes at stake and fix, and then its message.
func (n *findingList) add(at moment, d diag.Diagnostic, format string, args ...any) {
	n.addHeld(at, d, "", format, args...)
}

// addHeld ends the message with a chain of holders.
func (n *findingList) addHeld(at moment, d diag.Diagnostic, chain, format string, args ...any) {
	if n.rule.savesBytes && d.Bytes < n.result.SmallBytes {
		n.result.Small++
		return
	}
	lead := fmt.Sprintf(format, args...)
	d.Rule, d.Severity, d.Path, d.Line, d.Message = n.rule.id, n.rule.severity, n.result.Trace, at.line, lead
	if chain != "" {
		d.Message += ": " + chain
	}
	if n.found = append(n.found, Finding{d, n.about, at.frame, lead, chain}); len(n.found) == 2*mostListed {
		n.trim()
	}
}

// trim keeps the first errors, and the largest of other findings.
func (n *findingList) trim() {
	if n.rule.severity != diag.Error {
		slices.SortStableFunc(n.found, func(a, b Finding) int { return cmp.Compare(b.Bytes, a.Bytes) })
	}
	kept := min(len(n.found), mostListed)
	n.result.Unlisted += len(n.found) - kept
	n.found = n.found[:kept]
}

type size = bytesize.Size

func (h *history) frames(seconds float64) int64 { return int64(seconds * h.result.FPS) }

func (h *history) at(frame int64) string { return h.result.At(frame) }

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

package report

import (
	"fmt"
	"slices"

	"github.com/atlas/atlas/diag"
	"github.com/atlas/atlas/internal/bytesize"
	"github.com/atlas/atlas/internal/plain"
	"github.com/atlas/atlas/runtime"
	"github.com/atlas/atlas/runtime/replay"
)

// ReplayView says how much of a replay to print.
type ReplayView struct {
	All      bool // every row of a long list
	Textures bool // what is in memory after the last frame
}

// Replay is the report of gc-report.
func Replay(r *replay.Result, view ReplayView) Report {
	summary := fmt.Sprintf("peak %s (plain engine %s), %s, %s", sizeText(r.PeakBytes), sizeText(r.Plain.PeakBytes),
		plain.Count(len(r.Evictions), "eviction"), plain.Count(len(r.Reloads), "reload"))
	findings := replayFindings(r, r.Findings, view.All)
	findings.Remarks = append(findings.Remarks, summary)
	return Report{
		JSON:     replayJSON{Version, CollectorFlags(r.Collector), r, WithFlags(r.Findings), Sentences(r.Warnings), newSweepJSON(r.Sweep)},
		Page:     func(p *Page) { replayPage{p, r, view}.write() },
		Findings: findings,
		Failed:   findings.Failed(),
	}
}

type replayJSON struct {
	Version  int    `json:"version"`
	Settings string `json:"settings"`
	*replay.Result
	Findings []diag.Diagnostic `json:"findings"`
	Warnings []string          `json:"warnings"`
	Sweep    *sweepJSON        `json:"sweep,omitempty"`
}

func replayFindings(r *replay.Result, list []diag.Diagnostic, all bool) *Findings {
	const few = 12 // fit a screen; each is about another texture, with a fix of its own
	findings := &Findings{List: list, Command: "atlas gc-report", Checked: []string{r.Trace}, Scope: r.Trace, Unfolded: all || len(list) <= few}
	if r.Unlisted > 0 {
		findings.Remarks = append(findings.Remarks, plain.Number(r.Unlisted)+" more are not listed")
	}
	return findings
}

// CollectorFlags spells a collector's settings for the command line. Nil is the plain engine.
func CollectorFlags(c *runtime.Collector) string {
	if c == nil {
		return "--no-gc"
	}
	text := fmt.Sprintf("--idle %d", c.Idle)
	if c.Interval != replay.DefaultInterval {
		text += fmt.Sprintf(" --interval %d", c.Interval)
	}
	if c.Budget > 0 {
		text += " --budget " + exactSize(c.Budget)
	}
	if c.KeepUndrawn {
		text += " --keep-undrawn"
	}
	if c.NoReload {
		text += " --no-reload"
	}
	return text
}

func exactSize(bytes int64) string {
	switch {
	case bytes%(1<<20) == 0:
		return fmt.Sprintf("%dMiB", bytes>>20)
	case bytes%(1<<10) == 0:
		return fmt.Sprintf("%dKiB", bytes>>10)
	}
	return fmt.Sprint(bytes)
}

func sizeText(bytes int64) string { return bytesize.Size(bytes).String() }

type replayPage struct {
	*Page
	result *replay.Result
	ReplayView
}

// write answers the questions that were asked, and if there were none gives an overview.
func (p replayPage) write() {
	r := p.result
	if r.Why == nil && r.Sweep == nil {
		p.overview()
		return
	}
	if r.Why != nil {
		p.why()
	}
	if r.Sweep != nil {
		p.sweep()
	}
	// Advice would bury the answer, but an exit code needs its cause.
	if failures := slices.DeleteFunc(slices.Clone(r.Findings), func(f diag.Diagnostic) bool { return f.Severity != diag.Error }); len(failures) > 0 {
		replayFindings(r, failures, p.All).Page(p.Page)
	}
}

// mostReplayRows keeps the report of an hour's play to a screen or two.
const mostReplayRows = 20

func (p replayPage) isLong(rows int) bool { return rows > mostReplayRows && !p.All }

// list prints a table with a row for each of n items, or for the first of them.
func (p replayPage) list(n int, columns []Column, row func(i int) []string) {
	shown, t := n, NewTable(columns...)
	if p.isLong(n) {
		shown = mostReplayRows
	}
	for i := range shown {
		t.Row(row(i)...)
	}
	if n > 0 {
		p.Table(t)
	}
	p.leftOut(n - shown)
}

func (p replayPage) leftOut(n int) {
	if p.Gap(); n > 0 {
		p.Line(Faint, "... and %s more; --all lists everything.", plain.Number(n))
		p.Gap()
	}
}

package report

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/atlas/atlas/diag"
	"github.com/atlas/atlas/internal/bytesize"
	"github.com/atlas/atlas/internal/plain"
	"github.com/atlas/atlas/runtime"
	"github.com/atlas/atlas/runtime/replay"
	"github.com/atlas/atlas/texture"
)

// ReplayView says how much of a replay to print.
type ReplayView struct {
	All      bool // every row of a long list
	Textures bool // what is in memory after the last frame
	// CollectorChosen says that the user set the collector up. Otherwise a CI service gets no advice about it.
	CollectorChosen bool
}

// Replay is the report of gc-report.
func Replay(r *replay.Result, view ReplayView) Report {
	findings := replayFindings(r, r.Trace, func(f replay.Finding) bool {
		return f.About == replay.Game || f.Severity == diag.Error || view.CollectorChosen
	})
	findings.Unfolded = findings.Unfolded || view.All
	findings.Remarks = append(Omissions(r, r.Unlisted), "peak as recorded "+sizeText(r.Plain.PeakBytes))
	if r.Collector != nil {
		findings.Remarks = append(findings.Remarks, fmt.Sprintf("with a simulated collector %s, %s, %s",
			sizeText(r.PeakBytes), plain.Count(len(r.Evictions), "eviction"), plain.Count(len(r.Reloads), "reload")))
	}
	return Report{
		JSON:     replayJSON{Version, CollectorFlags(r.Collector), r, FlaggedFindings(r), newSweepJSON(r)},
		Page:     func(p *Page) { replayPage{p, r, view}.write() },
		Findings: findings,
		Failed:   r.Failed(),
	}
}

type replayJSON struct {
	Version  int    `json:"version"`
	Settings string `json:"settings"`
	*replay.Result
	Findings []replay.Finding `json:"findings"`
	Sweep    *sweepJSON       `json:"sweep,omitempty"`
}

// FlaggedFindings is [WithFlags] for a replay's findings.
func FlaggedFindings(r *replay.Result) []replay.Finding {
	findings := slices.Clone(r.Findings)
	for i := range findings {
		findings[i].Diagnostic = withFlag(findings[i].Diagnostic)
	}
	return findings
}

func replayFindings(r *replay.Result, scope string, wanted func(replay.Finding) bool) *Findings {
	findings := &Findings{Command: "atlas gc-report", Checked: []string{r.Trace}, Scope: scope}
	for _, f := range r.Findings {
		if wanted(f) {
			findings.List = append(findings.List, f.Diagnostic)
		}
	}
	const few = 12 // fit a screen; each is about another texture, with a fix of its own
	findings.Unfolded = len(findings.List) <= few
	return findings
}

// Omissions counts the findings that a report leaves out.
func Omissions(r *replay.Result, unlisted int) (remarks []string) {
	if unlisted > 0 {
		remarks = append(remarks, plain.Count(unlisted, "more finding")+" not listed")
	}
	if r.Small > 0 {
		remarks = append(remarks, fmt.Sprintf("%s of under %s left out (--all)", plain.Count(r.Small, "finding"), sizeText(r.SmallBytes)))
	}
	return remarks
}

// Pricing says what the figures assume.
func Pricing(r *replay.Result) string {
	e, device := r.Engine, "a GPU with every format"
	if e.Device != texture.AnyDevice {
		device = e.Device.String()
	}
	return fmt.Sprintf("Textures are priced for %s on %s, in %s unless their file or the trace says otherwise. The caches follow the rules of cocos2d-x 3.17.2.",
		e.Version.Title(), device, cmp.Or(e.DefaultFormat, texture.RGBA8888))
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
	flags := []string{text}
	for _, path := range c.Protect {
		if !shellWord.MatchString(path) {
			path = "'" + strings.ReplaceAll(path, "'", `'\''`) + "'"
		}
		flags = append(flags, "--protect", path)
	}
	return strings.Join(flags, " ")
}

var shellWord = regexp.MustCompile(`^[\pL\pN_./@+-]+$`)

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
	if v := r.Engine.Version; v.Named() && v != texture.DefaultVersion {
		p.Line(Faint, "%s", Pricing(r))
		p.Gap()
	}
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
	if failures := p.findings(r.Trace, func(f replay.Finding) bool { return f.Severity == diag.Error }); failures.Failed() {
		failures.Page(p.Page)
	}
}

func (p replayPage) findings(scope string, wanted func(replay.Finding) bool) *Findings {
	findings := replayFindings(p.result, scope, wanted)
	findings.Unfolded = findings.Unfolded || p.All
	return findings
}

// overview tells of the game as it was recorded, and then of the simulated collector.
func (p replayPage) overview() {
	r := p.result
	p.Line(Strong, "As recorded, the game peaks at %s %s, and ends with %s after %s.",
		sizeText(r.Plain.PeakBytes), r.At(r.Plain.PeakFrame), sizeText(r.Plain.FinalBytes), r.Clock(r.LastFrame))
	p.makeup(r.PlainPeakTextures)
	p.misses(false)
	p.findings("the game", func(f replay.Finding) bool { return f.About == replay.Game }).Page(p.Page)
	if p.Gap(); r.Collector != nil {
		p.Line(Strong, "With a simulated collector (%s), it peaks at %s %s, and ends with %s.",
			CollectorFlags(r.Collector), sizeText(r.PeakBytes), r.At(r.PeakFrame), sizeText(r.FinalBytes))
		p.makeup(r.PeakTextures)
		p.evictions()
		p.reloads()
		p.misses(true)
		findings := p.findings("the simulated collector", func(f replay.Finding) bool { return f.About == replay.Collector })
		findings.Unfolded = findings.Unfolded && (p.CollectorChosen || p.All)
		findings.Page(p.Page)
	}
	if p.Gap(); p.Textures {
		p.textures()
	}
	for _, remark := range Omissions(r, r.Unlisted) {
		p.Line(Faint, "%s.", remark)
	}
	if !p.CollectorChosen && !p.Textures {
		p.Line(Faint, "--sweep tries the engine's own cache calls, and finds settings that suit this game.")
	}
}

func (p replayPage) makeup(peak replay.Shares) {
	if len(peak) > 0 {
		p.Line(Plain, "The peak is made of %v.", peak)
	}
	p.Gap()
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

package pages

import (
	"encoding/json"
	"fmt"
	"io"

	"github.com/atlas/atlas/cmd/atlas/internal/report"
	"github.com/atlas/atlas/internal/bytesize"
	"github.com/atlas/atlas/internal/plain"
	"github.com/atlas/atlas/runtime/replay"
)

// What a timeline page holds at most.
const (
	timelineBytes     = 4_900_000 // of data, so that the page stays below 5 MB
	mostPeakTextures  = 500
	mostRulesFindings = 50
)

// timelineData is what timeline.js reads.
type timelineData struct {
	Trace           string  `json:"trace"`
	Pricing         string  `json:"-"`
	Settings        string  `json:"settings"`
	CollectorChosen bool    `json:"collectorChosen"`
	FPS             float64 `json:"fps"`
	LastFrame       int64   `json:"lastFrame"`

	Recorded      runData          `json:"recorded"`
	Simulated     runData          `json:"simulated"`
	ReloadedBytes int64            `json:"reloadedBytes"`
	States        []replay.State   `json:"states"`
	Timeline      *replay.Timeline `json:"timeline"`

	MaxPeak     *int64        `json:"maxPeak"`
	LimitsKept  string        `json:"limitsKept"`
	Warnings    []string      `json:"warnings"`
	Findings    []findingData `json:"findings"`
	Omissions   []string      `json:"omissions"`
	PurgeAdvice string        `json:"purgeAdvice"`
	PurgeHelps  bool          `json:"purgeHelps"`
	PurgePeak   int64         `json:"purgePeak"`
	Sweep       *sweepData    `json:"sweep"`
}

// findingData has the chain of holders apart from the message, for the page to fold.
type findingData struct {
	replay.Finding
	Holders string `json:"holders,omitempty"`
}

type runData struct {
	replay.Memory
	PeakTextures replay.Shares `json:"peakTextures"`
}

type sweepData struct {
	Settings    []trialData `json:"settings"`
	Choices     []trialData `json:"choices"`
	Plain       []trialData `json:"plain"` // those without a collector
	Recommended trialData   `json:"recommended"`
	Flags       string      `json:"flags"`
	Forecast    string      `json:"forecast"`
	Call        replay.Call `json:"call"`
}

type trialData struct {
	Name string `json:"name"`
	replay.Trial
}

// Timeline writes the page of a replay that was run with a timeline. If the user chose
// the collector, the page opens on its run, and otherwise on the game as recorded.
func Timeline(w io.Writer, r *replay.Result, collectorChosen bool) error {
	data := timelineData{
		Trace: plain.Text(r.Trace), Pricing: report.Pricing(r), Settings: report.CollectorFlags(r.Collector), CollectorChosen: collectorChosen,
		FPS: r.FPS, LastFrame: r.LastFrame, ReloadedBytes: r.ReloadedBytes, States: replay.States,
		Recorded: newRunData(r.Plain, r.PlainPeakTextures), Simulated: newRunData(r.Memory, r.PeakTextures),
		MaxPeak: r.Limits.Peak, LimitsKept: limitsKept(r), Warnings: report.Sentences(r.Warnings), Findings: []findingData{},
		PurgeAdvice: report.TexturePurgeAdvice(r), PurgeHelps: r.TexturePurge.PeakBytes < r.Plain.PeakBytes, PurgePeak: r.TexturePurge.PeakBytes,
		Sweep: newSweepData(r),
	}
	listed, unlisted := map[string]int{}, r.Unlisted
	for _, f := range report.FlaggedFindings(r) {
		if listed[f.Rule]++; listed[f.Rule] > mostRulesFindings {
			unlisted++
		} else {
			f.Message = f.Lead
			data.Findings = append(data.Findings, findingData{f, f.Chain})
		}
	}
	data.Omissions = report.List(report.Omissions(r, unlisted))
	rest, err := json.Marshal(data)
	if err != nil {
		return err
	}
	data.Timeline = r.Timeline.Thin(timelineBytes-len(rest), r.LastFrame)
	return write(w, "timeline", data.Trace+": texture memory", data)
}

func newRunData(memory replay.Memory, peak replay.Shares) runData {
	return runData{memory, peak[:min(len(peak), mostPeakTextures)]}
}

// limitsKept is empty unless there were limits, and nothing failed.
func limitsKept(r *replay.Result) string {
	var kept []string
	if most := r.Limits.Peak; most != nil {
		kept = append(kept, fmt.Sprintf("a peak of %v", bytesize.Size(*most)))
	}
	if most := r.Limits.Reloads; most != nil {
		kept = append(kept, plain.Count(*most, "reload"))
	}
	if kept == nil || r.Failed() {
		return ""
	}
	subject := "The game as recorded"
	if r.Collector != nil {
		subject = "With the simulated collector, the game"
	}
	return subject + " stays within " + plain.List(kept, "and") + "."
}

func newSweepData(r *replay.Result) *sweepData {
	s := r.Sweep
	if s == nil {
		return nil
	}
	named := func(trials ...replay.Trial) (list []trialData) {
		for _, t := range trials {
			list = append(list, trialData{report.TrialName(t), t})
		}
		return list
	}
	return &sweepData{
		Settings: named(s.Settings...), Choices: named(s.Choices...), Recommended: named(s.Recommended)[0],
		Plain: []trialData{{"removeUnusedTextures() after each scene change", *r.TexturePurge}, {"as recorded", s.Plain}},
		Flags: report.CollectorFlags(s.Recommended.Collector), Forecast: report.Forecast(s), Call: s.Call,
	}
}

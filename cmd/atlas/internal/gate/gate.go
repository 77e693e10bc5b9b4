// Package gate turns the findings of package lint into a verdict, for the validate command.
package gate

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"slices"

	"github.com/atlas/atlas/atlas/lint"
	"github.com/atlas/atlas/cmd/atlas/internal/config"
	"github.com/atlas/atlas/cmd/atlas/internal/findings"
	"github.com/atlas/atlas/cmd/atlas/internal/report"
	"github.com/atlas/atlas/internal/files"
	"github.com/atlas/atlas/internal/plain"
	"github.com/atlas/atlas/plistfmt"
)

// A Gate is the settings of one run.
type Gate struct {
	Checker        lint.Checker
	Config         *config.Config
	Only, Skip     []string // rule ids
	FailOn         lint.Severity
	Baseline       string
	UpdateBaseline bool
	Unfolded       bool
	Version        string // of the program

	accepted *findings.Baseline
}

// Prepare checks the settings and reads the baseline, so that a slip is found before the long work.
func (g *Gate) Prepare() (err error) {
	for _, id := range slices.Concat(g.Only, g.Skip) {
		if _, err := lint.FindRule(id); err != nil {
			return err
		}
	}
	g.Config.TurnOn(g.Only)
	g.Checker.Severity, g.Checker.Variants = g.severity, g.Config.Choices()
	if g.Baseline == "" {
		return nil
	}
	g.accepted, err = findings.ReadBaseline(g.Baseline)
	switch {
	case !errors.Is(err, fs.ErrNotExist):
		return err
	case !g.UpdateBaseline:
		return fmt.Errorf("%w; make the baseline with --update-baseline", err)
	}
	g.accepted = &findings.Baseline{}
	return nil
}

func (g *Gate) severity(path string, rule lint.Rule) lint.Severity {
	if len(g.Only) > 0 && !slices.Contains(g.Only, rule.ID) || slices.Contains(g.Skip, rule.ID) || rule.Pixels && g.Checker.NoPixels {
		return lint.Off
	}
	return g.Config.Severity(path, rule)
}

// An Outcome is a run's findings, less those of the baseline.
type Outcome struct {
	findings.Report
	Tally
	Problems []error // with inputs that could not be checked
}

// Tally counts what a run looked at, and what the baseline took out.
type Tally struct {
	Atlases     int `json:"atlasCount"`
	Animations  int `json:"animationPlists"`
	OtherPlists int `json:"otherPlists"`
	Accepted    int `json:"accepted"` // findings that the baseline holds
	Fixed       int `json:"fixed"`    // entries of the baseline that were not found again
}

// Run checks the files.
func (g *Gate) Run(found []files.Found) *Outcome {
	paths := make([]string, len(found))
	for i, file := range found {
		paths[i] = file.Path
	}
	result := g.Checker.Check(paths)
	o := &Outcome{Report: findings.Report{
		Findings: result.Findings, Command: "atlas validate", Version: g.Version, FailOn: g.FailOn, Unfolded: g.Unfolded,
	}}
	for _, rule := range lint.Rules() {
		o.Rules = append(o.Rules, findings.Rule{ID: rule.ID, Severity: rule.Severity, Summary: rule.Summary, Doc: rule.Doc})
	}
	o.count(found, result.Plists)
	if g.Checker.NoPixels {
		o.Remarks = append(o.Remarks, "pixels were not checked")
	}
	if g.accepted != nil && o.Atlases > 0 {
		g.applyBaseline(o)
	}
	return o
}

func (o *Outcome) count(found []files.Found, plists []lint.Plist) {
	hasAtlas := slices.ContainsFunc(plists, func(p lint.Plist) bool { return p.Kind == plistfmt.KindAtlas })
	for i, p := range plists {
		switch {
		case p.Err != nil:
			o.Problems = append(o.Problems, p.Err)
		case p.Kind == plistfmt.KindAtlas:
			o.Atlases, o.Checked = o.Atlases+1, append(o.Checked, p.Path)
		case p.Kind == plistfmt.KindAnimations && hasAtlas:
			o.Animations, o.Checked = o.Animations+1, append(o.Checked, p.Path)
		case found[i].Named:
			o.Problems = append(o.Problems, &plistfmt.KindError{Path: p.Path, Kind: p.Kind, Want: plistfmt.KindAtlas})
		default:
			o.OtherPlists++
		}
	}
	if o.Scope = plain.Count(o.Atlases, "atlas"); o.Animations > 0 {
		o.Scope += " and " + plain.Count(o.Animations, "animation plist")
	}
	if o.OtherPlists > 0 {
		o.Remarks = append(o.Remarks, "passed over "+plain.Count(o.OtherPlists, "other plist"))
	}
}

func (g *Gate) applyBaseline(o *Outcome) {
	run := findings.Run{Findings: o.Findings, Checked: o.Checked, Ran: func(path, id string) bool {
		rule, err := lint.FindRule(id)
		return err != nil || g.severity(path, rule) != lint.Off && (!rule.MoreWithPixels || !g.Checker.NoPixels)
	}}
	remark := "%s in %s"
	if g.UpdateBaseline {
		g.accepted.Update(run)
		if err := g.accepted.Write(g.Baseline); err != nil {
			o.Problems = append(o.Problems, err)
			return
		}
		remark = "wrote %s to %s"
	}
	o.Findings, o.Fixed = g.accepted.Filter(run)
	o.Accepted = len(run.Findings) - len(o.Findings)
	o.Remarks = append(o.Remarks, fmt.Sprintf(remark, plain.Count(o.Accepted, "accepted finding"), g.Baseline))
	if o.Fixed > 0 {
		o.Remarks = append(o.Remarks, plain.Number(o.Fixed)+" fixed, which --update-baseline drops")
	}
}

// Write prints the outcome in one of the command's formats.
func (o *Outcome) Write(w io.Writer, format string) error {
	if format != "json" {
		return o.Report.Write(w, format)
	}
	return report.JSON(w, struct {
		Version  int            `json:"version"`
		Findings []lint.Finding `json:"findings"`
		Failed   bool           `json:"failed"`
		findings.Counts
		Tally
	}{report.Version, report.List(o.Findings), o.Failed(), o.Counts(), o.Tally})
}

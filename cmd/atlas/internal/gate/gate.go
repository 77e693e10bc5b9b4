// Package gate turns the findings of package lint into a verdict, for the validate command.
package gate

import (
	"errors"
	"fmt"
	"io/fs"
	"slices"

	"github.com/atlas/atlas/atlas/game"
	"github.com/atlas/atlas/atlas/lint"
	"github.com/atlas/atlas/cmd/atlas/internal/config"
	"github.com/atlas/atlas/cmd/atlas/internal/findings"
	"github.com/atlas/atlas/cmd/atlas/internal/report"
	"github.com/atlas/atlas/diag"
	"github.com/atlas/atlas/internal/plain"
	"github.com/atlas/atlas/plistfmt"
)

// A Gate is the settings of one run.
type Gate struct {
	Checker        lint.Checker
	Config         *config.Config
	Only, Skip     []string // rule ids
	FailOn         diag.Severity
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
	g.Checker.Severity = g.severity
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

func (g *Gate) severity(path string, rule lint.Rule) diag.Severity {
	if len(g.Only) > 0 && !slices.Contains(g.Only, rule.ID) || slices.Contains(g.Skip, rule.ID) || rule.Pixels && g.Checker.NoPixels {
		return diag.Off
	}
	return g.Config.Severity(g.Checker.Game, path, rule)
}

// An Outcome is a run's findings, less those of the baseline.
type Outcome struct {
	report.Findings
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
func (g *Gate) Run(found []game.File) *Outcome {
	paths := make([]string, len(found))
	for i, file := range found {
		paths[i] = file.Path
	}
	result := g.Checker.Check(paths)
	o := &Outcome{Findings: report.Findings{
		List: result.Findings, Command: "atlas validate", Version: g.Version, FailOn: g.FailOn, Unfolded: g.Unfolded,
	}}
	for _, rule := range lint.Rules() {
		o.Rules = append(o.Rules, report.Rule{ID: rule.ID, Severity: rule.Severity, Summary: rule.Summary, Doc: rule.Doc})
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

func (o *Outcome) count(found []game.File, plists []lint.Plist) {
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
	run := findings.Run{Findings: o.List, Checked: o.Checked, Ran: func(path, id string) bool {
		rule, err := lint.FindRule(id)
		return err != nil || g.severity(path, rule) != diag.Off && (!rule.MoreWithPixels || !g.Checker.NoPixels)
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
	o.List, o.Fixed = g.accepted.Filter(run)
	o.Accepted = len(run.Findings) - len(o.List)
	o.Remarks = append(o.Remarks, fmt.Sprintf(remark, plain.Count(o.Accepted, "accepted finding"), g.Baseline))
	if o.Fixed > 0 {
		o.Remarks = append(o.Remarks, plain.Number(o.Fixed)+" fixed, which --update-baseline drops")
	}
}

// Report is the outcome in each of the command's formats.
func (o *Outcome) Report() report.Report {
	return report.Report{Page: o.Page, Findings: &o.Findings, Failed: o.Failed(), JSON: struct {
		Version  int               `json:"version"`
		Findings []diag.Diagnostic `json:"findings"`
		Failed   bool              `json:"failed"`
		report.Counts
		Tally
	}{report.Version, report.WithFlags(o.List), o.Failed(), o.Counts(), o.Tally}}
}

package report

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/mitchellh/go-wordwrap"

	"github.com/atlas/atlas/atlas/lint"
	"github.com/atlas/atlas/diag"
	"github.com/atlas/atlas/internal/plain"
)

// Validate reports what a checker found. With all, it prints every finding singly.
func Validate(c lint.Checker, r lint.Result, version string, all bool) Report {
	worstFirst := slices.SortedStableFunc(slices.Values(r.Findings), func(a, b diag.Diagnostic) int { return cmp.Compare(b.Severity, a.Severity) })
	found := &Findings{
		List: worstFirst, Command: "atlas validate", Version: version, Checked: r.Checked,
		Scope: validateScope(r.Tally), Remarks: validateRemarks(c, r), FailOn: c.FailOn, Unfolded: all,
	}
	for _, rule := range lint.Rules() {
		found.Rules = append(found.Rules, Rule{ID: rule.ID, Severity: rule.Severity, Summary: rule.Summary, Doc: rule.Doc})
	}
	page := func(p *Page) {
		for _, repair := range r.Repairs {
			p.Item(0, Good, "%s: mended: %s [%s]", plain.Place(repair.Path, repair.Line), repair.Message, repair.Rule)
		}
		p.Gap()
		found.firstScreen(p, screenLines)
	}
	return Report{Page: page, Findings: found, Failed: r.Failed, JSON: struct {
		Version  int               `json:"version"`
		Findings []diag.Diagnostic `json:"findings"`
		Failed   bool              `json:"failed"`
		Counts
		lint.Tally
		Repairs []diag.Diagnostic `json:"repairs"`
	}{Version, WithFlags(r.Findings), r.Failed, found.Counts(), r.Tally, WithFlags(r.Repairs)}}
}

func validateScope(t lint.Tally) string {
	scope := []string{plain.Count(t.Atlases, "atlas")}
	if t.Animations > 0 {
		scope = append(scope, plain.Count(t.Animations, "animation plist"))
	}
	if t.OtherFiles > 0 {
		scope = append(scope, plain.Count(t.OtherFiles, "other file"))
	}
	return plain.List(scope, "and")
}

func validateRemarks(c lint.Checker, t lint.Result) (remarks []string) {
	remark := func(applies bool, format string, args ...any) {
		if applies {
			remarks = append(remarks, fmt.Sprintf(format, args...))
		}
	}
	accepted := plain.Count(t.Accepted, "accepted finding")
	remark(t.OtherPlists > 0, "passed over %s", plain.Count(t.OtherPlists, "other plist"))
	remark(c.Repair, "made %s", plain.Count(len(t.Repairs), "repair"))
	remark(c.NoPixels, "pixels were not checked")
	remark(c.UpdateBaseline, "wrote %s to %s", accepted, c.Baseline)
	remark(c.Baseline != "" && !c.UpdateBaseline, "%s in %s", accepted, c.Baseline)
	remark(t.Fixed > 0, "%s fixed, which --update-baseline drops", plain.Number(t.Fixed))
	return remarks
}

// RuleList has a line for each rule.
func RuleList(rules []lint.Rule) Report {
	return Report{JSON: rulesJSON{Version, rules}, Page: func(p *Page) {
		table := NewTable(Left("rule"), Left("severity"), Left("needs"), Left("finds"))
		for _, rule := range rules {
			needs := ""
			if rule.Pixels {
				needs = "pixels"
			}
			table.Row(rule.ID, rule.Severity.String(), needs, rule.Summary)
		}
		p.Table(table)
	}}
}

// Explanation has all that there is to say about a rule.
func Explanation(rule lint.Rule) Report {
	return Report{JSON: rulesJSON{Version, []lint.Rule{rule}}, Page: func(p *Page) {
		p.Line(Strong, "%s (%s)", rule.ID, rule.Severity)
		for paragraph := range strings.SplitSeq("Finds "+rule.Summary+".\n\n"+rule.Doc, "\n\n") {
			if p.Gap(); !p.Markdown {
				paragraph = wordwrap.WrapString(paragraph, 80)
			}
			for line := range strings.SplitSeq(paragraph, "\n") {
				p.Line(Plain, "%s", line)
			}
		}
	}}
}

type rulesJSON struct {
	Version int         `json:"version"`
	Rules   []lint.Rule `json:"rules"`
}

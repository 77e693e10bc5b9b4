package gate

import (
	"fmt"
	"io"

	"github.com/mitchellh/go-wordwrap"

	"github.com/atlas/atlas/atlas/lint"
	"github.com/atlas/atlas/cmd/atlas/internal/report"
)

// ListRules prints a line for each rule.
func ListRules(w io.Writer, format string) error {
	if format == "json" {
		return rulesJSON(w, lint.Rules()...)
	}
	table := report.NewTable(report.Left("rule"), report.Left("severity"), report.Left("needs"), report.Left("finds"))
	for _, rule := range lint.Rules() {
		needs := ""
		if rule.Pixels {
			needs = "pixels"
		}
		table.Row(rule.ID, rule.Severity.String(), needs, rule.Summary)
	}
	if format == "markdown" {
		table.Markdown(w)
	} else {
		table.Text(w)
	}
	return nil
}

// Explain prints all that there is to say about a rule.
func Explain(w io.Writer, format, id string) error {
	rule, err := lint.FindRule(id)
	if err != nil {
		return err
	}
	if format == "json" {
		return rulesJSON(w, rule)
	}
	report.Line(w, report.Strong, "%s (%s)", rule.ID, rule.Severity)
	fmt.Fprintln(w, wordwrap.WrapString("\nFinds "+rule.Summary+".\n\n"+rule.Doc, 80))
	return nil
}

func rulesJSON(w io.Writer, rules ...lint.Rule) error {
	return report.JSON(w, struct {
		Version int         `json:"version"`
		Rules   []lint.Rule `json:"rules"`
	}{report.Version, rules})
}

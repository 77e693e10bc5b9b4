package report

import (
	"io"
	"net/url"
	"path/filepath"
	"strings"

	"github.com/atlas/atlas/diag"
)

// The types are the parts of SARIF 2.1.0 that we fill, under its names.
type (
	sarifLog struct {
		Schema  string     `json:"$schema"`
		Version string     `json:"version"`
		Runs    []sarifRun `json:"runs"`
	}
	sarifRun struct {
		Tool struct {
			Driver sarifDriver `json:"driver"`
		} `json:"tool"`
		Results []sarifResult `json:"results"`
	}
	sarifDriver struct {
		Name    string      `json:"name"`
		Version string      `json:"version,omitempty"`
		Rules   []sarifRule `json:"rules"`
	}
	sarifRule struct {
		ID       string    `json:"id"`
		Short    sarifText `json:"shortDescription,omitzero"`
		Full     sarifText `json:"fullDescription,omitzero"`
		Help     sarifText `json:"help,omitzero"`
		Defaults struct {
			Level diag.Severity `json:"level"`
		} `json:"defaultConfiguration"`
	}
	sarifText struct {
		Text string `json:"text"`
	}
	sarifResult struct {
		RuleID    string          `json:"ruleId"`
		RuleIndex int             `json:"ruleIndex"`
		Level     diag.Severity   `json:"level"`
		Message   sarifText       `json:"message"`
		Locations []sarifLocation `json:"locations"`
	}
	sarifLocation struct {
		Physical struct {
			Artifact struct {
				URI string `json:"uri"`
			} `json:"artifactLocation"`
			Region struct {
				StartLine int `json:"startLine"`
			} `json:"region"`
		} `json:"physicalLocation"`
		Logical []sarifName `json:"logicalLocations,omitempty"`
	}
	sarifName struct {
		Name string `json:"name"`
	}
)

// sarif writes every finding as a SARIF 2.1.0 log, which code-scanning services read.
func (r *Findings) sarif(w io.Writer) error {
	run := sarifRun{Results: []sarifResult{}}
	driver := sarifDriver{Name: r.Command, Version: r.Version, Rules: []sarifRule{}}
	index := map[string]int{}
	describe := func(rule Rule) {
		described := sarifRule{ID: rule.ID, Short: literal(rule.Summary), Full: literal(rule.Summary), Help: literal(rule.Doc)}
		described.Defaults.Level = rule.Severity
		index[rule.ID] = len(driver.Rules)
		driver.Rules = append(driver.Rules, described)
	}
	for _, rule := range r.Rules {
		describe(rule)
	}
	for _, f := range r.List {
		if _, known := index[f.Rule]; !known {
			describe(Rule{ID: f.Rule, Severity: f.Severity})
		}
		lines := append([]string{f.Message}, fold{Diagnostic: withFlag(f)}.details()...)
		run.Results = append(run.Results, sarifResult{
			RuleID:    f.Rule,
			RuleIndex: index[f.Rule],
			Level:     f.Severity,
			Message:   literal(strings.Join(lines, "\n")),
			Locations: []sarifLocation{locate(f)},
		})
	}
	run.Tool.Driver = driver
	return JSON(w, sarifLog{Schema: "https://json.schemastore.org/sarif-2.1.0.json", Version: "2.1.0", Runs: []sarifRun{run}})
}

// In a message, brackets would start a link (section 3.11.6) and braces a placeholder (3.11.5).
var sarifEscapes = strings.NewReplacer("[", `\[`, "]", `\]`, "{", "{{", "}", "}}")

func literal(text string) sarifText { return sarifText{sarifEscapes.Replace(text)} }

func locate(f diag.Diagnostic) sarifLocation {
	uri := url.URL{Path: filepath.ToSlash(f.Path)}
	if filepath.IsAbs(f.Path) {
		uri.Scheme, uri.Path = "file", "/"+strings.TrimPrefix(uri.Path, "/")
	}
	var l sarifLocation
	l.Physical.Artifact.URI = uri.String()
	l.Physical.Region.StartLine = max(f.Line, 1) // GitHub shows no result without a line
	if f.Frame != "" {
		l.Logical = []sarifName{{f.Frame}}
	}
	return l
}

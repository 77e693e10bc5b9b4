package report

import (
	"encoding/xml"
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strings"

	"github.com/atlas/atlas/diag"
)

type junitSuites struct {
	XMLName xml.Name `xml:"testsuites"`
	junitTotals
	Suite junitSuite `xml:"testsuite"`
}

type junitSuite struct {
	junitTotals
	Cases []junitCase `xml:"testcase"`
}

type junitTotals struct {
	Name     string `xml:"name,attr"`
	Tests    int    `xml:"tests,attr"`
	Failures int    `xml:"failures,attr"`
	Errors   int    `xml:"errors,attr"`
}

type junitCase struct {
	Name    string        `xml:"name,attr"`
	Class   string        `xml:"classname,attr"`
	File    string        `xml:"file,attr"`
	Failure *junitFailure `xml:"failure"`
	Output  string        `xml:"system-out,omitempty"`
}

type junitFailure struct {
	Type    string `xml:"type,attr"`
	Message string `xml:"message,attr"`
	Text    string `xml:",chardata"`
}

// junit writes a test report with a case for each rule that found something in
// a file, and one for each clean file. A case fails only if it fails the run.
func (r *Findings) junit(w io.Writer) error {
	type kind struct{ path, rule string }
	var kinds []kind
	alike := map[kind][]diag.Diagnostic{}
	flawed := map[string]bool{}
	for _, f := range r.List {
		k := kind{f.Path, f.Rule}
		if alike[k] == nil {
			kinds = append(kinds, k)
		}
		alike[k], flawed[f.Path] = append(alike[k], f), true
	}
	for _, path := range r.Checked {
		if !flawed[path] {
			kinds = append(kinds, kind{path, "no findings"})
		}
	}
	slices.SortStableFunc(kinds, func(a, b kind) int { return strings.Compare(a.path, b.path) })

	suite := junitSuite{junitTotals: junitTotals{Name: r.Command, Tests: len(kinds)}}
	for _, k := range kinds {
		c := r.junitCase(filepath.ToSlash(k.path), k.rule, alike[k])
		if c.Failure != nil {
			suite.Failures++
		}
		suite.Cases = append(suite.Cases, c)
	}
	data, err := xml.MarshalIndent(junitSuites{junitTotals: suite.junitTotals, Suite: suite}, "", "  ")
	if err != nil {
		return err
	}
	_, err = fmt.Fprintf(w, "%s%s\n", xml.Header, data)
	return err
}

func (r *Findings) junitCase(path, rule string, found []diag.Diagnostic) junitCase {
	c := junitCase{Name: rule, Class: path, File: path}
	var text strings.Builder
	for _, f := range found {
		fold{Diagnostic: withFlag(f)}.write(&Page{out: &text})
	}
	if i := slices.IndexFunc(found, func(f diag.Diagnostic) bool { return r.fails(f.Severity) }); i >= 0 {
		c.Failure = &junitFailure{Type: found[i].Severity.String(), Message: found[i].Message, Text: text.String()}
	} else {
		c.Output = text.String()
	}
	return c
}

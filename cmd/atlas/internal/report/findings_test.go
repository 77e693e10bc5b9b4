package report

import (
	"bytes"
	"encoding/json"
	"encoding/xml"
	"fmt"
	"net/url"
	"regexp"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/atlas/atlas/diag"
)

// awkward has a meaning in each of the formats.
var awkward = diag.Diagnostic{
	Rule: "bleed", Severity: diag.Error, Path: "res/a,b: 100% #1 兔.plist", Line: 7, Frame: "x",
	Message: "<b>&\x1b[2J\n::error::[x](y) {0} @2x", Fix: "mend it",
}

func printed(t *testing.T, r Findings, format string) string {
	t.Helper()
	var out strings.Builder
	if err := (Report{Page: r.Page, Findings: &r}).Write(&out, format); err != nil {
		t.Fatal(err)
	}
	return out.String()
}

func TestUsersTextStaysText(t *testing.T) {
	for format, want := range map[string]string{
		"text": `res/a,b: 100% #1 兔.plist:7: error: <b>&\x1b[2J\n::error::[x](y) {0} @2x [bleed]` + "\n  fix: mend it\n\n1 error.\n",
		"github": `::error file=res/a%2Cb%3A 100%25 #1 兔.plist,line=7,title=bleed::` +
			`res/a,b: 100%25 #1 兔.plist:7: <b>&\x1b[2J\n::error::[x](y) {0} @2x%0Afix: mend it` + "\n1 error.\n",
		"markdown": "**1 error.**\n\n" + `- **error** res/a,b: 100% \#1 兔.plist:7: \<b\>\&\\x1b\[2J\\n::error::\[x\](y) {0} @&#8203;2x` + " (`bleed`)\n  - fix: mend it\n",
	} {
		if diff := cmp.Diff(want, printed(t, Findings{List: []diag.Diagnostic{awkward}}, format)); diff != "" {
			t.Errorf("%s: %s", format, diff)
		}
	}
}

func TestAPathCannotDriveTheTerminal(t *testing.T) {
	f := awkward
	f.Path = "a\x1b[2J.plist"
	for _, format := range []string{"text", "github", "markdown", "junit", "sarif"} {
		if out := printed(t, Findings{List: []diag.Diagnostic{f}}, format); strings.Contains(out, "\x1b") {
			t.Errorf("%s: %q", format, out)
		}
	}
}

func TestTextIsColouredOnATerminal(t *testing.T) {
	var text bytes.Buffer
	out := NewOutput(&text)
	out.Color = true
	(&Findings{List: []diag.Diagnostic{awkward}}).Page(&Page{out: out})
	if err := out.Flush(); err != nil || !strings.Contains(text.String(), "\x1b[1;31merror:\x1b[0m") || strings.Contains(text.String(), "\x1b[2J") {
		t.Errorf("%v %q", err, text.String())
	}
}

func TestManyFindingsFold(t *testing.T) {
	var r Findings
	for i := range 6 {
		r.List = append(r.List, diag.Diagnostic{Rule: "r", Severity: diag.Note, Path: "a", Frame: fmt.Sprint(i), Message: "m", Bytes: 512})
	}
	if got, want := printed(t, r, "text"), "a: note: m [r]\n  and 5 more in this file, 3.0 KiB in all: \"1\", \"2\", \"3\", ...\n\n6 notes.\n"; got != want {
		t.Errorf("got %q", got)
	}
	r.Unfolded = true
	if got := strings.Count(printed(t, r, "text"), "[r]"); got != 6 {
		t.Errorf("unfolded, there are %d", got)
	}
}

func TestSARIF(t *testing.T) {
	var log struct {
		Version string
		Runs    []struct {
			Tool struct {
				Driver struct{ Rules []struct{ ID string } }
			}
			Results []struct {
				RuleIndex int
				Level     string
				Message   struct{ Text string }
				Locations []struct {
					PhysicalLocation struct {
						ArtifactLocation struct{ URI string }
						Region           struct{ StartLine int }
					}
				}
			}
		}
	}
	r := Findings{List: []diag.Diagnostic{awkward}, Rules: []Rule{{ID: "other", Severity: diag.Note}}}
	if err := json.Unmarshal([]byte(printed(t, r, "sarif")), &log); err != nil {
		t.Fatal(err)
	}
	result := log.Runs[0].Results[0]
	place := result.Locations[0].PhysicalLocation
	uri, err := url.Parse(place.ArtifactLocation.URI)
	if err != nil || uri.Path != awkward.Path || place.Region.StartLine != 7 || log.Version != "2.1.0" || result.Level != "error" ||
		log.Runs[0].Tool.Driver.Rules[result.RuleIndex].ID != "bleed" || !strings.Contains(result.Message.Text, `\[x\](y) {{0}}`) {
		t.Errorf("%v %+v", err, log)
	}
}

func TestJUnitFailsOnlyWhatFailsTheRun(t *testing.T) {
	warning := diag.Diagnostic{Rule: "platform", Severity: diag.Warning, Path: "b"}
	for failOn, want := range map[diag.Severity]int{diag.Error: 1, diag.Warning: 2} {
		var suites struct {
			Tests    int        `xml:"tests,attr"`
			Count    int        `xml:"failures,attr"`
			Failures []struct{} `xml:"testsuite>testcase>failure"`
		}
		r := Findings{List: []diag.Diagnostic{warning, awkward}, Checked: []string{"b", "clean"}, FailOn: failOn}
		if err := xml.Unmarshal([]byte(printed(t, r, "junit")), &suites); err != nil || suites.Tests != 3 || suites.Count != want || len(suites.Failures) != want {
			t.Errorf("failing on %v: %v %+v", failOn, err, suites)
		}
	}
}

// The runner trims a line before it looks for "::", and finds "##[" anywhere (actions/runner, ActionCommand.cs).
func TestNoNameBecomesACommandOfACIService(t *testing.T) {
	for _, name := range []string{"::error::a", "  ::stop-commands::a", "\u3000::error::a", "a ##[error]b", "##vso[task.complete]"} {
		f, table := awkward, NewTable(Left("name"))
		f.Path, f.Message = name, name
		table.Row(name)
		r := Report{Page: func(p *Page) {
			p.Line(Plain, "%s", name)
			p.Item(1, Plain, "%s", name)
			p.Table(table)
			(&Findings{List: []diag.Diagnostic{f}}).Page(p)
		}}
		for _, format := range []string{"text", "markdown"} {
			var out strings.Builder
			if err := r.Write(&out, format); err != nil || regexp.MustCompile(`(?m)^[\s\pZ]*::|##(vso)?\[`).MatchString(out.String()) {
				t.Errorf("%v:\n%s", err, &out)
			}
		}
	}
}

func TestAFixNamesItsFlag(t *testing.T) {
	var out strings.Builder
	Tell(&out, diag.Errorf("a.plist", 3, "it is odd").WithFix("choose a format").WithOption("texture-format png"))
	if want := "atlas: error: a.plist:3: it is odd; choose a format (--texture-format png)\n"; out.String() != want {
		t.Errorf("got %q", &out)
	}
}

func TestTheFirstScreenHasTheErrorsAndSumsUpTheRest(t *testing.T) {
	var r Findings
	add := func(count int, rule string, severity diag.Severity) {
		for i := range count {
			path := fmt.Sprintf("res/%d/%d.plist", min(i, 1), i)
			r.List = append(r.List, diag.Diagnostic{Rule: rule, Severity: severity, Path: path, Message: "m", Fix: path, Bytes: int64(i) << 10})
		}
	}
	screen := func() string {
		var out strings.Builder
		r.firstScreen(&Page{out: &out}, screenLines)
		if lines := strings.Count(out.String(), "\n"); lines > screenLines {
			t.Errorf("%d lines:\n%s", lines, &out)
		}
		return out.String()
	}
	add(49, "waste", diag.Note)
	if text := screen(); strings.Count(text, "[waste]") != 49 {
		t.Errorf("what fits was cut:\n%s", text)
	}
	add(20, "crash", diag.Error)
	text := screen()
	if strings.Count(text, "[crash]") != 20 || strings.Count(text, "[waste]") != worstFew || strings.Index(text, "[waste]") < strings.LastIndex(text, "[crash]") ||
		!regexp.MustCompile(`(?s)48.plist: note.*\nwaste +note +49 +49 +1.1 MiB +res/1 \(48\)\n\n46 of these are not shown`).MatchString(text) {
		t.Error(text)
	}
	for i := range 45 {
		add(30, fmt.Sprint("rule", i), diag.Severity(1+i%3))
	}
	screen()
}

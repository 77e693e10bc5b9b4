package lint

import (
	"os"
	"strings"
	"testing"

	"github.com/atlas/atlas/diag"
	"github.com/atlas/atlas/internal/sharedtest"
)

func TestABaselineKnowsFindingsByFileRuleAndFrame(t *testing.T) {
	t.Chdir(t.TempDir())
	old := diag.Diagnostic{Rule: "platform", Severity: diag.Warning, Path: "res/a.plist", Line: 3, Frame: "\xcd\xc3.png", Message: "once"}
	all := func(subject) bool { return true }
	if err := (baseline{}).updated([]diag.Diagnostic{old}, all).write("ci/baseline.json"); err != nil {
		t.Fatal(err)
	}
	b, err := readBaseline("ci/baseline.json")
	if err != nil {
		t.Fatal(err)
	}
	moved, renamed, worse, better := old, old, old, old
	worse.Severity, better.Severity = diag.Error, diag.Note
	moved.Line, moved.Message, renamed.Frame = 90, "reworded", "other.png"
	for _, test := range []struct {
		found        []diag.Diagnostic
		fresh, fixed int
	}{
		{[]diag.Diagnostic{moved}, 0, 0},
		{[]diag.Diagnostic{old, moved}, 1, 0},
		{[]diag.Diagnostic{renamed}, 1, 1},
		{[]diag.Diagnostic{worse}, 1, 0},
		{[]diag.Diagnostic{better}, 0, 0},
		{[]diag.Diagnostic{worse, old}, 1, 0},
		{nil, 0, 1},
	} {
		if fresh, fixed := b.filter(test.found, all); len(fresh) != test.fresh || fixed != test.fixed {
			t.Errorf("%+v: %d fresh and %d fixed", test, len(fresh), fixed)
		}
	}
}

func TestADamagedBaselineSaysWhatIsWrong(t *testing.T) {
	path := t.TempDir() + "/baseline.json"
	for text, want := range map[string]string{
		`{"version":1,"findings":[{"path":"a"}]}`: `lacks "path" or "rule"`,
		`{"version":"1"}`:                         "version must be a whole number",
		"{\n\"version\": 1,\n<<<<<<< HEAD\n":      ":3: is not a baseline (this is not JSON: invalid character '<'",
		"":                                        "unexpected end",
	} {
		sharedtest.Must(t, os.WriteFile(path, []byte(text), 0o666))
		if _, err := readBaseline(path); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", text, err, want)
		}
	}
}

func FuzzBaseline(f *testing.F) {
	f.Add(`{"version":1,"root":".","findings":[{"path":"a","rule":"b","frame":"c"}]}`)
	f.Add(`{"version":2}`)
	path := f.TempDir() + "/baseline.json"
	f.Fuzz(func(t *testing.T, text string) {
		if err := os.WriteFile(path, []byte(text), 0o666); err != nil {
			t.Fatal(err)
		}
		b, err := readBaseline(path)
		if err != nil {
			if !strings.HasPrefix(err.Error(), path) {
				t.Errorf("%q does not name the file", err)
			}
		} else if _, fixed := b.filter(nil, func(subject) bool { return false }); fixed != 0 {
			t.Error("a run that checked nothing fixed something")
		}
	})
}

package lint_test

import (
	"path/filepath"
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/atlas/atlas/atlas/game"
	"github.com/atlas/atlas/atlas/lint"
	"github.com/atlas/atlas/diag"
	"github.com/atlas/atlas/internal/sharedtest"
	"github.com/atlas/atlas/plistfmt"
	"github.com/atlas/atlas/texture"
)

// Where the real engine failed to load an atlas, a finding says why; and it
// loaded none that has an error, but for those that it loads and draws wrongly.
func TestErrorsAgreeWithTheEngine(t *testing.T) {
	type recording struct {
		Plist  string
		Loaded bool
	}
	explains := map[string]bool{"unreadable": true, "texture-missing": true, "texture-case": true, "texture-unsupported": true, "platform": true, "unchecked": true}
	linux := &game.Game{Options: game.Options{Engine: texture.Engine{Device: texture.Desktop}}}
	drawnWrongly := map[string][]string{}
	for _, r := range sharedtest.Lines[recording](t, sharedtest.Path(t, "engine", "frames.jsonl")) {
		path := sharedtest.Path(t, r.Plist)
		result := lint.Checker{Game: linux}.Check([]string{path})
		if sheet, _ := plistfmt.ReadFile(path); result.Atlases == 0 || sheet != nil && len(sheet.Frames) == 0 {
			continue
		}
		if explained := slices.ContainsFunc(result.Findings, func(f diag.Diagnostic) bool { return explains[f.Rule] }); explained == r.Loaded {
			t.Errorf("%s: loaded is %v, and the findings are %+v", r.Plist, r.Loaded, result.Findings)
		}
		for _, f := range result.Findings {
			if folder := filepath.Base(filepath.Dir(path)); r.Loaded && f.Severity == diag.Error {
				drawnWrongly[folder] = slices.Compact(append(drawnWrongly[folder], f.Rule))
			}
		}
	}
	want := map[string][]string{"objc-2009": {"missing-key"}, "objc-format3-draft": {"bad-format"}, "pd-balloons": {"frame-outside"}}
	if diff := cmp.Diff(want, drawnWrongly); diff != "" {
		t.Error(diff)
	}
}

// The game gives two effects their picture in code, and ships no file of the name that they have for it.
func TestAShippedGameIsCleanButForOneImage(t *testing.T) {
	found := lint.Checker{}.Check([]string{sharedtest.Path(t, "corpus", "game-fantasywarrior")}).Findings
	if expect(t, found, "missing-file", "puffRing.png"); len(found) != 2 {
		t.Errorf("got %+v", found)
	}
}

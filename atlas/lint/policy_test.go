package lint_test

import (
	"io/fs"
	"slices"
	"strings"
	"testing"

	"github.com/atlas/atlas/atlas/game"
	"github.com/atlas/atlas/atlas/lint"
	"github.com/atlas/atlas/diag"
	"github.com/atlas/atlas/internal/sharedtest"
	"github.com/atlas/atlas/texture"
)

func TestATextureWithoutItsKeyFailsUnlessAccepted(t *testing.T) {
	g := newProject(t)
	g.encrypt()
	t.Chdir(write(t, t.TempDir(), g.files()))
	// The first release wrote no severities.
	write(t, ".", map[string][]byte{
		"first.json": []byte(`{"version": 1, "root": ".", "findings": [{"path": "ui.plist", "rule": "unchecked"}]}`),
		"note.json":  []byte(`{"version": 1, "root": ".", "findings": [{"path": "ui.plist", "rule": "unchecked", "severity": "note"}]}`),
	})
	severity := func(s diag.Severity) map[string]diag.Severity { return map[string]diag.Severity{"unchecked": s} }
	for _, test := range []struct {
		policy lint.Policy
		fails  bool
	}{
		{lint.Policy{}, true},
		{lint.Policy{Only: []string{"frame-outside"}}, true},
		{lint.Policy{Baseline: "note.json"}, true},
		{lint.Policy{Severities: severity(diag.Warning), FailOn: diag.Warning}, true},
		{lint.Policy{Baseline: "first.json"}, false},
		{lint.Policy{Severities: severity(diag.Note)}, false},
		{lint.Policy{Severities: severity(diag.Off), Only: []string{"frame-outside"}}, false},
		{lint.Policy{Skip: []string{"unchecked"}}, false},
		{lint.Policy{Only: []string{"duplicate-frame"}}, false},
	} {
		for _, noPixels := range []bool{false, true} {
			if result := (lint.Checker{Policy: test.policy, NoPixels: noPixels}).Check([]string{"."}); result.Failed != test.fails || result.Atlases != 1 {
				t.Errorf("%+v: got %+v", test, result)
			}
		}
		accepts, err := test.policy.Accepts(&game.Game{})
		if sharedtest.Must(t, err); test.policy.Only == nil && accepts("ui.plist", texture.ErrMissingKey) == test.fails {
			t.Errorf("%+v: Accepts disagrees", test)
		}
	}
}

func TestAMissingTextureIsAcceptedOnlyWhereTheBaselineHasIt(t *testing.T) {
	g := newProject(t)
	g.file = ""
	t.Chdir(write(t, t.TempDir(), g.files()))
	policy := lint.Policy{Baseline: "ci/baseline.json"}
	for _, written := range []bool{false, true} {
		accepts, err := policy.Accepts(&game.Game{})
		if sharedtest.Must(t, err); accepts("ui.plist", fs.ErrNotExist) != written || accepts("menu.plist", fs.ErrNotExist) || accepts("ui.plist", texture.ErrMalformed) {
			t.Errorf("wrong with the baseline written: %v", written)
		}
		lint.Checker{Policy: policy, UpdateBaseline: true}.Check([]string{"."})
	}
}

func TestTheDeviceDecidesHowBadAPlatformsFaultIs(t *testing.T) {
	for device, want := range map[texture.Device]diag.Severity{texture.AnyDevice: diag.Warning, texture.IOS: diag.Error} {
		g := newProject(t).device(device)
		g.edit("<integer>3<", "<integer>3.0<")
		if found := g.checker.Check([]string{write(t, t.TempDir(), g.files())}).Findings; len(found) != 1 || found[0].Severity != want {
			t.Errorf("%v: got %+v", device, found)
		}
	}
}

func TestTheFaults(t *testing.T) {
	for _, test := range []struct {
		folder string
		engine texture.Engine
		rule   string
		fails  bool
	}{
		{"gate-without-key", texture.Engine{}, "unchecked", true},
		{"own-variants-collide", texture.Engine{}, "", false},
		{"etc2-on-cocos", texture.Engine{Device: texture.AndroidETC2}, "texture-unsupported", true},
		{"etc2-on-cocos", texture.Engine{Device: texture.AndroidETC2, Version: texture.Axmol}, "", false},
		{"gz-on-android", texture.Engine{Device: texture.AndroidETC1}, "texture-unsupported", true},
		{"nine-patch-in-16-bits", texture.Engine{}, "nine-patch", true},
		{"fraction-in-integer", texture.Engine{Device: texture.IOS}, "platform", true},
		{"polygon-then-quad", texture.Engine{}, "mesh-and-quad", false},
	} {
		checker := lint.Checker{Game: &game.Game{Options: game.Options{Engine: test.engine}}, NoPixels: true}
		result := checker.Check([]string{sharedtest.Path(t, "faults", test.folder, "res")})
		var rules []string
		for _, f := range result.Findings {
			rules = append(rules, f.Rule)
		}
		if strings.Join(slices.Compact(rules), " ") != test.rule || result.Failed != test.fails || result.Atlases == 0 {
			t.Errorf("%+v: got %+v", test, result)
		}
	}
}

package config

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	"golang.org/x/text/encoding/unicode"

	"github.com/atlas/atlas/atlas/build"
	"github.com/atlas/atlas/atlas/game"
	"github.com/atlas/atlas/atlas/lint"
	"github.com/atlas/atlas/diag"
	"github.com/atlas/atlas/internal/bytesize"
	"github.com/atlas/atlas/internal/files"
	"github.com/atlas/atlas/texture"
)

const full = `version = 1
device = "Android-ETC1"
default-format = "rgba4444"
budget = 1024
search-paths = ['res\ios']
search-order = ["update", "res"]
resolutions = ["hd"]
ignore = ["res/old/", "*_test.plist", "/Top.plist", "资源/旧"]

[validate]
fail-on = "warning"
baseline = "ci/baseline.json"

[rules]
bleed = "off"
wasted-space = "Error"

[[overrides]]
paths = ["res/tiles"]
rules = { bleed = "error" }

[[overrides]]
paths = ["res/tiles/pixel_*"]
rules.bleed = "note"

[[variants]]
one-of = ["res/day", "*_night.plist"]

[[variants]]
each = "res/levels/*"
`

func mustParse(t *testing.T, text string) *Config {
	t.Helper()
	c, err := parse("game/atlas.toml", []byte(text))
	if err != nil {
		t.Fatal(err)
	}
	return c
}

func TestSettingsAreTheSameHoweverTheFileIsSaved(t *testing.T) {
	wide, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(full)
	for _, text := range []string{full, "\uFEFF" + strings.ReplaceAll(full, "\n", "\r\n"), wide, strings.TrimPrefix(full, "version = 1")} {
		c := mustParse(t, text)
		want := Config{
			Game: game.Options{
				Dir: "game", SearchPaths: []string{"game/res/ios"}, SearchOrder: []string{"game/update", "game/res"}, Resolutions: []string{"hd"},
				Engine: texture.Engine{Device: texture.AndroidETC1, DefaultFormat: texture.RGBA4444},
			},
			Budget: new(bytesize.Size(1024)), Validate: lint.Policy{FailOn: diag.Warning, Baseline: "game/ci/baseline.json"},
			Project: &build.Project{File: "game/atlas.toml", State: "game/.atlas.toml.state"},
		}
		if diff := cmp.Diff(&want, c, cmpopts.IgnoreFields(lint.Policy{}, "Severities", "Overrides"), cmpopts.IgnoreUnexported(build.Project{}),
			cmpopts.IgnoreFields(game.Options{}, "Ignore", "Choices")); diff != "" {
			t.Error(diff)
		}
		if g := (game.Game{Options: c.Game}); !g.Matches(g.Ignore, "game/资源/旧/a.plist") || len(g.Choices) != 2 {
			t.Errorf("the patterns are %v and %v", g.Ignore, g.Choices)
		}
	}
}

func TestTheLastOverrideWins(t *testing.T) {
	c := mustParse(t, full)
	for _, test := range []struct {
		path, rule string
		want       diag.Severity
	}{
		{"game/res/ui.plist", "bleed", diag.Off},
		{"game/res/tiles/a.plist", "bleed", diag.Error},
		{"game/res/tiles/pixel_a.plist", "bleed", diag.Note},
		{"game/res/tiles/a.plist", "wasted-space", diag.Error},
		{"game/res/tiles/a.plist", "platform", diag.Warning},
	} {
		rule, _ := lint.FindRule(test.rule)
		if got := c.Validate.Severity(&game.Game{Options: c.Game}, test.path, rule); got != test.want {
			t.Errorf("%+v: got %v", test, got)
		}
	}
}

var mistakes = map[string]string{
	"\nbugdet = 1":                         `:2: there is no key "bugdet"; did you mean "budget"?`,
	"search_paths = []":                    `did you mean "search-paths"?`,
	"[rule]\nbleed = 'off'":                `:1: there is no key "rule"; did you mean "rules"?`,
	"[validate]\nfailon = 'note'":          `:2: there is no key "validate.failon"; did you mean "fail-on"?`,
	"[validate]\ndevice = 'ios'":           "device belongs above the first [table]",
	"fail-on = 'note'":                     "belongs under [validate]",
	"colour = 1":                           "the keys are atlas, budget, ",
	"[[overrides]]\npath = ['a']":          `:2: there is no key "overrides.path"; did you mean "paths"?`,
	"variants = [{ eech = 'a' }]":          `:1: there is no key "eech"`,
	"[rules]\nblead = 'off'":               `:2: there is no rule "blead"; did you mean "bleed"?`,
	"[[overrides]]\nrules = {blead='off'}": `:2: there is no rule "blead"; did you mean "bleed"?`,
	"[rules]\nbleed = 'warn'":              `:2: "warn" is not a severity`,
	"[rules]\nbleed = false":               `"false" is not a severity`,
	"[rules]\nbleed = 1":                   `"1" is not a severity`,
	"device = 'iphone'":                    `:1: unknown device "iphone"; choose one of any, `,
	"default-format = 'ETC1'":              "cannot be the engine's default format",
	"budget = 'lots'":                      `:1: "lots" is not a size`,
	"budget = 64MiB":                       ":1: ",
	"[validate]\nfail-on = 'off'":          ":2: fail-on cannot be",
	"ignore = 'res'":                       `:1: ignore must be a list of strings`,
	"search-paths = [1]":                   `:1: search-paths must be a list of strings`,
	"rules = 'off'":                        ":1: rules must be a table",
	"version = '1'":                        ":1: version must be a whole number",
	"[overrides]\npaths = 1":               ":2: ",
	"ignore = ['[']":                       "is not a pattern",
	"ignore = ['!keep']":                   "cannot be negated",
	"ignore = ['{a}{b}{c}{d}{e}']":         "write it as several",
	`atlas=[{sources=["a"],output="\t"}]`:  "holds a control character",
	`ignore = ["res\old"]`:                 "write paths with forward slashes",
	"version = 2\nnovelty = 1":             ": is version 2, and this atlas reads version 1",
	"[[overrides]]\nrules.bleed = 'off'":   ": [[overrides]] entry 1 has no paths",
	"[[variants]]\neach='a'\n[[variants]]": "[[variants]] entry 2",
	"variants = [\n{each='a'},\n{},\n]":    "[[variants]] entry 2",
	"\ndevice = 1.5":                       `unknown device "1.5"`,
	"[[variants]]\none-of = ['a']":         "two patterns or more",
	"[[variants]]":                         "needs either",
	"budget = 1\nbudget = 2":               ":2: ",
	"a = " + strings.Repeat("[", 100_000):  ":1: ",
}

func TestMistakesAreNamed(t *testing.T) {
	for text, want := range mistakes {
		if _, err := parse("atlas.toml", []byte(text)); err == nil || !strings.Contains(err.Error(), want) || !strings.HasPrefix(err.Error(), "atlas.toml:") {
			t.Errorf("%.60q: got %v, want %s", text, err, want)
		}
	}
}

func TestFindGoesUpward(t *testing.T) {
	root := t.TempDir()
	for _, path := range []string{"atlas.toml", "game/atlas.toml", "game/res/ui/a.plist"} {
		if err := files.Write(filepath.Join(root, path), files.Bytes(nil)); err != nil {
			t.Fatal(err)
		}
	}
	t.Chdir(filepath.Join(root, "game", "res", "ui"))
	if got := Find(); got != "../../atlas.toml" {
		t.Errorf("found %q", got)
	}
	// From a linked folder, ".." is not the folder that the shell shows above it.
	if err := os.Symlink(filepath.Join(root, "game", "res", "ui"), filepath.Join(root, "link")); err != nil {
		t.Skip(err)
	}
	t.Chdir(filepath.Join(root, "link"))
	if got := Find(); !files.Same(got, filepath.Join(root, "atlas.toml")) {
		t.Errorf("found %q", got)
	}
}

func FuzzConfig(f *testing.F) {
	f.Add(full)
	for text := range mistakes {
		f.Add(text[:min(len(text), 200)])
	}
	rule, _ := lint.FindRule("bleed")
	f.Fuzz(func(t *testing.T, text string) {
		c, err := parse("atlas.toml", []byte(text))
		if err != nil {
			if !strings.HasPrefix(err.Error(), "atlas.toml:") {
				t.Errorf("%q does not name the file", err)
			}
			return
		}
		const path = "res/tiles/a.plist"
		g := &game.Game{Options: c.Game}
		g.Matches(g.Ignore, path)
		g.Variants([]string{path})
		if s := c.Validate.Severity(g, path, rule); s > diag.Error {
			t.Errorf("the severity is %d", s)
		}
	})
}

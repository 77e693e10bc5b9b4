package config

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/text/encoding/unicode"

	"github.com/atlas/atlas/atlas/lint"
	"github.com/atlas/atlas/internal/files"
)

const full = `version = 1
device = "Android-ETC1"
default-format = "rgba4444"
budget = 1024
search-paths = ['res\ios']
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
		want := map[string]string{"device": "Android-ETC1", "default-format": "RGBA4444", "budget": "1024"}
		diff := cmp.Diff(want, c.Flags("mem"))
		want["fail-on"], want["baseline"] = "warning", "game/ci/baseline.json"
		if diff += cmp.Diff(want, c.Flags("validate")) + cmp.Diff([]string{"game/res/ios"}, c.Folders()); diff != "" {
			t.Error(diff)
		}
	}
}

func TestIgnores(t *testing.T) {
	c := mustParse(t, full)
	for found, want := range map[files.Found]bool{
		{Path: "game/res/old/deep/a.plist", Root: "game"}:    true,
		{Path: "game/res/OLD/a.plist", Root: "game"}:         true,
		{Path: "game/res/older/a.plist", Root: "game"}:       false,
		{Path: "game/x/res/old/a.plist", Root: "game"}:       false,
		{Path: "game/x/ui_test.plist", Root: "game"}:         true,
		{Path: "game/top.plist", Root: "game"}:               true,
		{Path: "game/x/top.plist", Root: "game"}:             false,
		{Path: "game/资源/旧/a.plist", Root: "."}:               true,
		{Path: "game/res/old/a.plist", Named: true}:          false,
		{Path: "game/res/old/a.plist", Root: "game/res/old"}: false,
	} {
		if got := c.Ignores(found); got != want {
			t.Errorf("%+v: ignored is %v", found, got)
		}
	}
}

func TestTheLastOverrideWins(t *testing.T) {
	c := mustParse(t, full)
	for _, test := range []struct {
		path, rule string
		want       lint.Severity
	}{
		{"game/res/ui.plist", "bleed", lint.Off},
		{"game/res/tiles/a.plist", "bleed", lint.Error},
		{"game/res/tiles/pixel_a.plist", "bleed", lint.Note},
		{"game/res/tiles/a.plist", "wasted-space", lint.Error},
		{"game/res/tiles/a.plist", "platform", lint.Warning},
	} {
		rule, _ := lint.FindRule(test.rule)
		if got := c.Severity(test.path, rule); got != test.want {
			t.Errorf("%+v: got %v", test, got)
		}
	}
}

func TestChoices(t *testing.T) {
	choices := mustParse(t, full).Choices()
	for path, want := range map[string][2]string{
		"res/day/a.plist":         {"res/day", ""},
		"res/a_night.plist":       {"**/*_night.plist", ""},
		"res/levels/1/ui/a.plist": {"", "res/levels/1"},
		"res/levels/2.plist":      {"", "res/levels/2.plist"},
		"res/a.plist":             {},
	} {
		if got := [2]string{choices[0]("game/" + path), choices[1]("game/" + path)}; got != want {
			t.Errorf("%s is on the sides %q, want %q", path, got, want)
		}
	}
}

var mistakes = map[string]string{
	"\nbugdet = 1":                         `:2: there is no key "bugdet"; did you mean "budget"?`,
	"search_paths = []":                    `did you mean "search-paths"?`,
	"[rule]\nbleed = 'off'":                `:1: there is no key "rule"; did you mean "rules"?`,
	"[validate]\nfailon = 'note'":          `:2: there is no key "validate.failon"; did you mean "fail-on"?`,
	"[validate]\ndevice = 'ios'":           "device belongs above the first [table]",
	"[rules]\ndevice = 'ios'":              "device belongs above the first [table]",
	"fail-on = 'note'":                     "belongs under [validate]",
	"colour = 1":                           "the keys are budget, ",
	"[[overrides]]\npath = ['a']":          `:2: there is no key "overrides.path"; did you mean "paths"?`,
	"variants = [{ eech = 'a' }]":          `did you mean "each"?`,
	"[rules]\nblead = 'off'":               `:2: there is no rule "blead"; did you mean "bleed"?`,
	"[[overrides]]\nrules = {blead='off'}": `:2: there is no rule "blead"; did you mean "bleed"?`,
	"[rules]\nbleed = 'warn'":              `:2: "warn" is not a severity`,
	"[rules]\nbleed = false":               `:2: "false" is not a severity`,
	"[rules]\nbleed = 1":                   `:2: "1" is not a severity`,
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
	`ignore = ["res\old"]`:                 "write paths with forward slashes",
	"version = 2\nnovelty = 1":             ":1: is version 2, and this atlas reads version 1",
	"[[overrides]]\nrules.bleed = 'off'":   ":1: an [[overrides]] entry has no paths",
	"[[variants]]\neach='a'\n[[variants]]": ":3: a [[variants]] entry",
	"variants = [\n{each='a'},\n{},\n]":    ":3: a [[variants]] entry",
	"\ndevice = 1.5":                       `:2: unknown device "1.5"`,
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
		c.Ignores(files.Found{Path: path, Root: "."})
		for _, choice := range c.Choices() {
			choice(path)
		}
		if s := c.Severity(path, rule); s > lint.Error {
			t.Errorf("the severity is %d", s)
		}
	})
}

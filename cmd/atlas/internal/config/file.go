package config

import (
	"bytes"
	"maps"
	"path/filepath"
	"slices"

	"github.com/atlas/atlas/atlas/game"
	"github.com/atlas/atlas/atlas/lint"
	"github.com/atlas/atlas/diag"
	"github.com/atlas/atlas/internal/files"
	"github.com/atlas/atlas/internal/plain"
	"github.com/atlas/atlas/texture"
)

// file has a field for each key of atlas.toml.
type file struct {
	Version       int            `toml:"version"`
	Engine        engine         `toml:"engine"`
	Device        device         `toml:"device"`
	DefaultFormat defaultFormat  `toml:"default-format"`
	Budget        size           `toml:"budget"`
	SearchOrder   []string       `toml:"search-order"`
	Resolutions   []string       `toml:"resolutions"`
	SearchPaths   []string       `toml:"search-paths"`
	Namesakes     bool           `toml:"namesake-textures"`
	Sources       []string       `toml:"sources"`
	Ignore        []game.Pattern `toml:"ignore"`
	Variants      []game.Choice  `toml:"variants"`
	Rules         severities     `toml:"rules"`
	Overrides     []override     `toml:"overrides"`
	Shrink        shrinkTable    `toml:"shrink"`
	Build         buildTable     `toml:"build"`
	Atlases       []atlasTable   `toml:"atlas"`
	Validate      struct {
		FailOn   threshold `toml:"fail-on"`
		Baseline string    `toml:"baseline"`
	} `toml:"validate"`
}

type severities map[string]severity // by rule id

func (s severities) values() map[string]diag.Severity {
	values := map[string]diag.Severity{}
	for id, severity := range s {
		values[id] = severity.Severity
	}
	return values
}

type override struct {
	Paths []game.Pattern `toml:"paths"`
	Rules severities     `toml:"rules"`
}

// check finds what the decoder cannot know to be wrong.
func (f *file) check(text []byte) error {
	if err := f.Shrink.options().Check(); err != nil {
		return err
	}
	ids := slices.Collect(maps.Keys(f.Rules))
	for _, o := range f.Overrides {
		ids = slices.AppendSeq(ids, maps.Keys(o.Rules))
	}
	for _, id := range slices.Sorted(slices.Values(ids)) {
		if _, err := lint.FindRule(id); err != nil {
			return diag.At("", plain.LineAt(text, bytes.Index(text, []byte(id))), err)
		}
	}
	if i := slices.IndexFunc(f.Overrides, func(o override) bool { return len(o.Paths) == 0 }); i >= 0 {
		return diag.Errorf("", 0, "[[overrides]] entry %d has no paths", i+1).WithFix("add some, or move its rules to [rules]")
	}
	for i, choice := range f.Variants {
		if hasEach := choice.Each != (game.Pattern{}); hasEach && len(choice.OneOf) > 0 || !hasEach && len(choice.OneOf) < 2 {
			return diag.Errorf("", 0, "[[variants]] entry %d needs either one-of, with two patterns or more, or each", i+1)
		}
	}
	return nil
}

// config turns the keys into options. Their paths start at dir.
func (f *file) config(dir string) *Config {
	policy := lint.Policy{Severities: f.Rules.values(), FailOn: f.Validate.FailOn.value, Baseline: resolve(dir, f.Validate.Baseline)}
	for _, o := range f.Overrides {
		policy.Overrides = append(policy.Overrides, lint.Override{Paths: o.Paths, Severities: o.Rules.values()})
	}
	return &Config{
		Game: game.Options{
			Dir: dir, Ignore: f.Ignore, Choices: f.Variants, Namesakes: f.Namesakes, Sources: resolveAll(dir, f.Sources),
			SearchOrder: resolveAll(dir, f.SearchOrder), Resolutions: f.Resolutions, SearchPaths: resolveAll(dir, f.SearchPaths),
			Engine: texture.Engine{Version: f.Engine.value, Device: f.Device.value, DefaultFormat: f.DefaultFormat.value},
		},
		Budget:   f.Budget.value,
		Validate: policy,
		Shrink:   f.Shrink.options(),
	}
}

func resolve(dir, path string) string {
	if path = files.FromWindows(path); path == "" || filepath.IsAbs(path) {
		return path
	}
	return files.Slash(filepath.Join(dir, path))
}

func resolveAll(dir string, paths []string) (resolved []string) {
	for _, path := range paths {
		resolved = append(resolved, resolve(dir, path))
	}
	return resolved
}

// Package config reads atlas.toml, which holds a project's settings for every command.
package config

import (
	"errors"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"github.com/pelletier/go-toml/v2"

	"github.com/atlas/atlas/atlas/lint"
	"github.com/atlas/atlas/internal/files"
	"github.com/atlas/atlas/internal/limit"
)

// Name is the file that Find looks for.
const Name = "atlas.toml"

const version = 1

// Config is a project's settings. The zero value sets nothing.
type Config struct {
	Path string // of the file; its paths and patterns start at its folder
	file
	dir, workDir string // absolute
}

type file struct {
	Version       *int          `toml:"version"`
	Device        device        `toml:"device"`
	DefaultFormat defaultFormat `toml:"default-format"`
	Budget        size          `toml:"budget"`
	SearchPaths   []string      `toml:"search-paths"`
	Ignore        []pattern     `toml:"ignore"`
	Validate      gate          `toml:"validate"`
	Rules         severities    `toml:"rules"`
	Overrides     []override    `toml:"overrides"`
	Variants      []variant     `toml:"variants"`
}

type gate struct {
	FailOn   threshold `toml:"fail-on"`
	Baseline string    `toml:"baseline"`
}

type severities map[string]severity // by rule id

type override struct {
	Paths []pattern  `toml:"paths"`
	Rules severities `toml:"rules"`
}

type variant struct {
	OneOf []pattern `toml:"one-of"`
	Each  pattern   `toml:"each"`
}

func (v variant) unclear() bool {
	if v.Each != (pattern{}) {
		return len(v.OneOf) > 0
	}
	return len(v.OneOf) < 2
}

// Find returns the nearest atlas.toml in the working folder or above it, or "".
func Find() string {
	dir, _ := os.Getwd() // without one, only "." is tried
	for up := "."; ; up, dir = filepath.Join(up, ".."), filepath.Dir(dir) {
		found := filepath.Join(dir, Name)
		if _, err := os.Lstat(found); err == nil {
			if short := filepath.Join(up, Name); files.Same(short, found) { // not so through a link
				found = short
			}
			return files.Slash(found)
		}
		if dir == filepath.Dir(dir) {
			return ""
		}
	}
}

// Read reads the config file at path.
func Read(path string) (*Config, error) {
	data, err := files.Read(path, limit.ConfigBytes)
	if err != nil {
		return nil, err
	}
	return parse(path, data)
}

func parse(path string, data []byte) (*Config, error) {
	data = files.Text(data)
	c, keys := &Config{Path: path}, checkKeys(data)
	// A later version may have keys that this one lacks, so its number is the better complaint.
	var head struct{ Version *int }
	if toml.Unmarshal(data, &head) == nil && head.Version != nil && *head.Version != version {
		return nil, c.errorf(keys.lineOf(keys.version), "is version %d, and this atlas reads version %d; upgrade atlas, or correct the number", *head.Version, version)
	}
	if keys.complaint != "" {
		return nil, c.errorf(keys.line, "%s", keys.complaint)
	}
	if err := toml.Unmarshal(data, &c.file); err != nil {
		return nil, c.explain(err)
	}
	if i := slices.IndexFunc(c.Overrides, func(o override) bool { return len(o.Paths) == 0 }); i >= 0 {
		return nil, c.errorf(keys.entryLine("overrides", i), "an [[overrides]] entry has no paths; add some, or move its rules to [rules]")
	}
	if i := slices.IndexFunc(c.Variants, variant.unclear); i >= 0 {
		return nil, c.errorf(keys.entryLine("variants", i), `a [[variants]] entry needs either one-of, with two patterns or more, or each`)
	}
	var errDir, errWork error
	c.dir, errDir = filepath.Abs(filepath.Dir(path))
	c.workDir, errWork = os.Getwd()
	return c, errors.Join(errDir, errWork)
}

// Flags returns the values that the file gives for a command's flags, by name.
func (c *Config) Flags(command string) map[string]string {
	flags := map[string]string{"device": c.Device.text, "default-format": c.DefaultFormat.text, "budget": c.Budget.text}
	if command == "validate" {
		flags["fail-on"], flags["baseline"] = c.Validate.FailOn.text, c.resolve(c.Validate.Baseline)
	}
	for name, value := range flags {
		if value == "" {
			delete(flags, name)
		}
	}
	return flags
}

// Folders returns the search paths, as seen from the working folder.
func (c *Config) Folders() (folders []string) {
	for _, path := range c.SearchPaths {
		folders = append(folders, c.resolve(path))
	}
	return folders
}

func (c *Config) resolve(path string) string {
	if path = files.FromWindows(path); path == "" || filepath.IsAbs(path) {
		return path
	}
	return files.Slash(filepath.Join(filepath.Dir(c.Path), path))
}

// Ignores reports whether a file that a search found is to be passed over. A
// file that was named, or whose folder was, is wanted even if it is ignored.
func (c *Config) Ignores(found files.Found) bool {
	return len(c.Ignore) > 0 && !found.Named && matchesAny(c.Ignore, c.relative(found.Path)) && !matchesAny(c.Ignore, c.relative(found.Root))
}

// Severity says how much a rule matters in a file. The last override that applies wins.
func (c *Config) Severity(path string, rule lint.Rule) lint.Severity {
	for _, o := range slices.Backward(c.Overrides) {
		if s, ok := o.Rules[rule.ID]; ok && matchesAny(o.Paths, c.relative(path)) {
			return s.Severity
		}
	}
	if s, ok := c.Rules[rule.ID]; ok {
		return s.Severity
	}
	return rule.Severity
}

// TurnOn gives their own severity back to those of some rules that [rules] turns off. Overrides still apply.
func (c *Config) TurnOn(ids []string) {
	maps.DeleteFunc(c.Rules, func(id string, s severity) bool { return s.Severity == lint.Off && slices.Contains(ids, id) })
}

// Choices returns a function for each [[variants]] entry, which names the side that a plist is on.
func (c *Config) Choices() (choices []func(path string) string) {
	for _, v := range c.Variants {
		choices = append(choices, func(path string) string {
			path = c.relative(path)
			for _, side := range v.OneOf {
				if side.match(path) != "" {
					return side.glob
				}
			}
			return v.Each.match(path)
		})
	}
	return choices
}

// relative spells a path from the config's folder.
func (c *Config) relative(path string) string {
	if !filepath.IsAbs(path) {
		path = filepath.Join(c.workDir, path)
	}
	if rel, err := filepath.Rel(c.dir, path); err == nil { // fails across Windows drives
		path = rel
	}
	return filepath.ToSlash(path)
}

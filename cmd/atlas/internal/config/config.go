// Package config reads atlas.toml, which holds a project's settings for every command.
package config

import (
	"bytes"
	"os"
	"path/filepath"

	"github.com/pelletier/go-toml/v2"

	"github.com/atlas/atlas/atlas/build"
	"github.com/atlas/atlas/atlas/game"
	"github.com/atlas/atlas/atlas/lint"
	"github.com/atlas/atlas/atlas/shrink"
	"github.com/atlas/atlas/diag"
	"github.com/atlas/atlas/internal/bytesize"
	"github.com/atlas/atlas/internal/files"
	"github.com/atlas/atlas/internal/limit"
)

const version = 1

// Config is a project's settings, with paths as seen from the working folder. What the file leaves out is zero.
type Config struct {
	Game     game.Options
	Budget   *bytesize.Size
	Validate lint.Policy
	Shrink   shrink.Options
	Project  *build.Project
}

// Find returns the nearest atlas.toml in the working folder or above it, or "".
func Find() string {
	dir, _ := os.Getwd() // without one, only "." is tried
	for up := "."; ; up, dir = filepath.Join(up, ".."), filepath.Dir(dir) {
		found := filepath.Join(dir, game.ConfigName)
		if _, err := os.Lstat(found); err == nil {
			if short := filepath.Join(up, game.ConfigName); files.Same(short, found) { // not so through a link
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
	text := files.Text(data)
	// A later version may have keys that this one lacks, so its number is the better complaint.
	var head struct{ Version *int }
	if toml.Unmarshal(text, &head) == nil && head.Version != nil && *head.Version != version {
		return nil, diag.Errorf(path, 0, "is version %d, and this atlas reads version %d", *head.Version, version).
			WithFix("upgrade atlas, or correct the number")
	}
	var f file
	if err := toml.NewDecoder(bytes.NewReader(text)).DisallowUnknownFields().Decode(&f); err != nil {
		return nil, diag.At(path, 0, explain(err))
	}
	if err := f.check(text); err != nil {
		return nil, diag.At(path, 0, err)
	}
	config := f.config(filepath.Dir(path))
	var err error
	config.Project, err = f.project(path)
	return config, err
}

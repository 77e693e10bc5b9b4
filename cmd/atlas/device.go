package main

import (
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/atlas/atlas/internal/plain"
	"github.com/atlas/atlas/texture"
)

// engineFlags adds the flags that decide what loading a texture does.
func (a *app) engineFlags(cmd *cobra.Command) {
	engine, devices := &a.game.Engine, texture.Devices()
	versions := texture.Versions()
	choiceFlag(cmd, &engine.Version, "engine", "the engine that the game runs on: "+alternatives(versions), versions...)
	choiceFlag(cmd, &engine.Device, "device", "the kind of GPU: "+alternatives(devices), devices...)
	formats := append(texture.UploadFormats(), texture.Auto)
	engine.DefaultFormat = texture.RGBA8888
	choiceFlag(cmd, &engine.DefaultFormat, "default-format",
		"what the game passes to setDefaultAlphaPixelFormat: "+alternatives(formats), formats...)
}

// deviceList describes the profiles, a line each.
func deviceList() string {
	var lines []string
	for _, d := range texture.Devices() {
		lines = append(lines, fmt.Sprintf("  %-13s %s; sides up to %d", d, d.Description(), d.MaxSide()))
	}
	return strings.Join(lines, "\n")
}

func alternatives[T fmt.Stringer](values []T) string {
	names := make([]string, len(values))
	for i, value := range values {
		names[i] = value.String()
	}
	return plain.List(names, "or")
}

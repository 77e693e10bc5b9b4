package main

import (
	"cmp"
	"fmt"
	"runtime"
	"runtime/debug"
	"strings"

	"github.com/atlas/atlas/runtime/canvas"
)

// The Makefile sets these. A plain go install leaves them to the build information.
var version, commit string

func release() string {
	var moduleVersion string
	if build, ok := debug.ReadBuildInfo(); ok {
		moduleVersion = strings.Trim(build.Main.Version, "()")
	}
	return cmp.Or(version, moduleVersion, "devel")
}

func versionText() string {
	var revision string
	if build, ok := debug.ReadBuildInfo(); ok {
		for _, setting := range build.Settings {
			if setting.Key == "vcs.revision" {
				revision = setting.Value
			}
		}
	}
	var backends []string
	for _, kind := range canvas.Built() {
		backends = append(backends, string(kind))
	}
	return fmt.Sprintf("atlas %s\ncommit:   %.12s\nbackends: %s\nbuilt:    %s %s/%s",
		release(), cmp.Or(commit, revision, "unknown"),
		strings.Join(backends, ", "), runtime.Version(), runtime.GOOS, runtime.GOARCH)
}

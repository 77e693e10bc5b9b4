package main

import (
	"strings"

	"github.com/spf13/cobra"

	"github.com/atlas/atlas/diag"
	"github.com/atlas/atlas/runtime/trace"
)

// traceFlags say where the files that a trace names are.
type traceFlags struct {
	root     string
	prefixes []string
}

func (f *traceFlags) register(cmd *cobra.Command) {
	cmd.Flags().StringVar(&f.root, "root", "", "the `folder` that the trace's paths start from (default: its header's root, else its own folder)")
	cmd.Flags().StringArrayVar(&f.prefixes, "map-path", nil, "drop a device's `PREFIX` from the trace's paths, or replace it with PREFIX=FOLDER (repeatable)")
	must(cmd.MarkFlagDirname("root"))
}

// source is the trace at path, or on standard input for "-".
func (f *traceFlags) source(a *app, path string) (trace.Source, error) {
	source := trace.Source{Path: path, Paths: trace.Paths{Root: f.root, Prefixes: map[string]string{}}, Game: a.game}
	if path == "-" {
		source.Path, source.Input = "stdin", a.stdin
	}
	for _, mapping := range f.prefixes {
		// The name of an Android install folder ends in ==, which is no separator.
		prefix, folder := mapping, ""
		if i := strings.LastIndex(mapping, "="); i >= 0 && !strings.HasSuffix(mapping[:i], "=") {
			prefix, folder = mapping[:i], mapping[i+1:]
		}
		if prefix == "" {
			return source, diag.Errorf("", 0, "--map-path %q has no prefix", mapping).WithFix("write it like assets/ or /data/game/update=patch")
		}
		source.Prefixes[prefix] = folder
	}
	return source, nil
}

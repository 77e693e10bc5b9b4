package main

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/atlas/atlas/cmd/atlas/internal/report"
	"github.com/atlas/atlas/diag"
	"github.com/atlas/atlas/internal/files"
	"github.com/atlas/atlas/runtime"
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

// traceFile is an open trace, with the game's files.
type traceFile struct {
	*trace.Reader
	source   io.Closer
	progress *report.Progress
	assets   *runtime.Assets
	paths    trace.Paths
}

// Close also wipes the progress bar.
func (t *traceFile) Close() {
	t.progress.Done()
	t.source.Close()
}

// open starts reading the trace at path, or standard input for "-".
func (f *traceFlags) open(a *app, path string) (*traceFile, error) {
	return f.openFor("replaying", a, path, a.stdin)
}

// openFor is open with a label for the progress bar.
func (f *traceFlags) openFor(label string, a *app, path string, stdin io.Reader) (*traceFile, error) {
	source, name, total := io.NopCloser(stdin), "stdin", -1
	if path != "-" {
		file, size, err := files.Open(path)
		if err != nil {
			return nil, err
		}
		source, name, total = file, files.Slash(path), int(size)
	}
	t := &traceFile{source: source, progress: report.NewProgress(a.stderr, label, int64(total))}
	var err error
	if t.Reader, err = trace.NewReader(name, io.TeeReader(source, t.progress)); err == nil {
		t.paths, err = f.paths(path, t.Header)
	}
	if err != nil {
		t.Close()
		return nil, err
	}
	t.assets = &runtime.Assets{Game: a.game, Locate: t.paths.Locate}
	return t, nil
}

func (f *traceFlags) paths(tracePath string, header trace.Header) (trace.Paths, error) {
	beside := trace.Paths{Root: filepath.Dir(tracePath)}
	paths := trace.Paths{Root: cmp.Or(f.root, beside.Locate(header.Root)), Prefixes: map[string]string{}}
	if !files.IsFolder(paths.Root) {
		return paths, fmt.Errorf("the root %s is not a folder; give the folder of the game's files with --root", files.Slash(paths.Root))
	}
	for _, mapping := range f.prefixes {
		// The name of an Android install folder ends in ==, which is no separator.
		prefix, folder := mapping, ""
		if i := strings.LastIndex(mapping, "="); i >= 0 && !strings.HasSuffix(mapping[:i], "=") {
			prefix, folder = mapping[:i], mapping[i+1:]
		}
		if prefix == "" {
			return paths, fmt.Errorf("--map-path %q has no prefix; write it like assets/ or /data/game/update=patch", mapping)
		}
		paths.Prefixes[prefix] = folder
	}
	return paths, nil
}

// explain adds the way out to the error of a replay that did not find a file.
func (t *traceFile) explain(err error) error {
	missing, ok := errors.AsType[*runtime.LoadError](err)
	if !ok || diag.From(missing.Err).Fix != "" || !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	if prefix, ok := guessPrefix(t.paths.Root, missing.Path); ok {
		return fmt.Errorf("%w; it is found with --map-path %q", err, prefix)
	}
	return fmt.Errorf("%w; give the folder of the game's files with --root, and a device's prefix with --map-path", err)
}

// guessPrefix returns the prefix whose removal turns a path into that of a file below root.
func guessPrefix(root, spelled string) (prefix string, ok bool) {
	spelled = files.FromWindows(spelled)
	for part := range strings.SplitAfterSeq(spelled, "/") {
		if files.Exists(filepath.Join(root, spelled[len(prefix):])) {
			return prefix, prefix != ""
		}
		prefix += part
	}
	return "", false
}

package main

import (
	"cmp"
	"io"
	"path/filepath"
	"runtime/debug"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/atlas/atlas/cmd/atlas/internal/pages"
	"github.com/atlas/atlas/cmd/atlas/internal/report"
	"github.com/atlas/atlas/diag"
	"github.com/atlas/atlas/internal/files"
	"github.com/atlas/atlas/runtime/replay"
)

var formatsByExtension = map[string]string{".json": "json", ".md": "markdown", ".xml": "junit", ".html": "html", ".htm": "html"}

var collectorFlags = []string{"idle", "interval", "budget", "keep-undrawn", "no-reload", "protect"}

func newGCReportCommand(a *app) *cobra.Command {
	var f gcReportFlags
	cmd := &cobra.Command{
		Use:   "gc-report TRACE",
		Short: "Replay a trace: find the peak of memory, and what a collector would save",
		Long: `Replay a trace of a play-through. Report the game's peak of texture memory, and
what to change. Then simulate a collector that evicts whole plists which nothing
holds and nothing has drawn for a while, and report its evictions and reloads.

TRACE is JSON Lines, plain or gzipped, or - for standard input; "atlas recorder"
prints the code that records one.

--max-peak and --max-reloads judge the run with the collector, so add --no-gc for
a game without one. --engine prices the textures; the caches always follow
cocos2d-x 3.17.2.

The exit code is 1 after a miss, an over-release or the use of a destroyed node,
and if --max-peak or --max-reloads is exceeded or cannot be checked.`,
		Example: `  atlas gc-report trace.jsonl --root res/
  atlas gc-report trace.jsonl --why boss.plist --at-frame 2000
  atlas gc-report trace.jsonl --sweep
  atlas gc-report trace.jsonl --device android-etc1 --max-peak 96MiB --max-reloads 3
  atlas gc-report trace.jsonl -o timeline.html`,
		Args:              needArgs(1, 1),
		ValidArgsFunction: completeFiles("jsonl", "gz"),
		RunE: func(cmd *cobra.Command, args []string) error {
			if budget := a.budget(cmd, f.budget); budget != nil {
				f.budget = *budget
			}
			options, err := f.options(cmd.Flags().Changed)
			if err != nil {
				return err
			}
			if !cmd.Flags().Changed("format") && a.format == "text" {
				a.format = cmp.Or(formatsByExtension[strings.ToLower(filepath.Ext(f.output))], a.format)
			}
			if err := f.checkOutput(a.format, args[0]); err != nil {
				return err
			}
			options.Timeline = a.format == "html"
			source, err := f.trace.source(a, args[0])
			if err != nil {
				return err
			}
			if f.sweep { // its many runs churn through nodes, and by default garbage may take as much again
				defer debug.SetGCPercent(debug.SetGCPercent(50))
			}
			result, err := replay.Run(source, options)
			if err != nil {
				return err
			}
			typed := slices.DeleteFunc(slices.Clone(collectorFlags), func(name string) bool { return !cmd.Flags().Changed(name) })
			if f.noGC && !f.sweep {
				for _, name := range typed {
					a.tell(diag.Warningf("", 0, "--%s has no effect with --no-gc", name))
				}
			}
			a.tell(result.Warnings...)
			return f.print(a, result, report.ReplayView{
				All: f.all, Textures: options.Until != nil, CollectorChosen: len(typed) > 0 || options.Limits.Reloads != nil,
			})
		},
	}
	f.register(a, cmd)
	a.offerFormats(cmd, "markdown", "github", "junit", "html")
	return cmd
}

func (f *gcReportFlags) print(a *app, result *replay.Result, view report.ReplayView) error {
	r := report.Replay(result, view)
	r.HTML = func(w io.Writer) error { return pages.Timeline(w, result, view.CollectorChosen) }
	if r.Failed && (f.output != "" || a.format == "html") { // or the log would show no cause
		first := r.Findings.List[0]
		a.tell(diag.Errorf(first.Path, first.Line, "%s [%s]", first.Message, first.Rule))
	}
	if f.output == "" {
		return a.print(r)
	}
	r.Warnings = a.warnings
	if err := files.CheckOutput(f.output, result.Files...); err != nil {
		return err
	}
	if err := files.Write(f.output, func(w io.Writer) error { return r.Write(w, a.format) }); err != nil || !r.Failed {
		return err
	}
	return errFailed
}

package main

import (
	"cmp"
	"io"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/atlas/atlas/cmd/atlas/internal/gcreport"
	"github.com/atlas/atlas/cmd/atlas/internal/report"
	"github.com/atlas/atlas/cmd/atlas/internal/timeline"
	"github.com/atlas/atlas/diag"
	"github.com/atlas/atlas/internal/files"
	"github.com/atlas/atlas/internal/plain"
	"github.com/atlas/atlas/runtime/replay"
)

var formatsByExtension = map[string]string{".json": "json", ".md": "markdown", ".xml": "junit", ".html": "html", ".htm": "html"}

func newGCReportCommand(a *app) *cobra.Command {
	var f gcReportFlags
	cmd := &cobra.Command{
		Use:   "gc-report TRACE",
		Short: "Replay a trace and report what a texture collector would evict",
		Long: `Replay a trace of a play-through with a collector that evicts whole plists
which nothing holds and nothing has drawn for a while. Report the evictions,
reloads and misses, the memory beside the plain engine's, and what to change.

TRACE is JSON Lines, plain or gzipped, or - for standard input; "atlas recorder"
prints the code that records one. A miss, an over-release, the use of a
destroyed node or a failed gate exits 1.`,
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
			options, grid, err := f.options(cmd.Flags().Changed)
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
			result, err := f.replay(a, args[0], options, grid)
			if err != nil {
				return err
			}
			for _, name := range []string{"idle", "interval", "budget", "keep-undrawn", "no-reload"} {
				if f.noGC && !f.sweep && cmd.Flags().Changed(name) {
					a.warn("--%s has no effect with --no-gc", name)
				}
			}
			a.warnAll(result.Warnings)
			return f.print(a, result, options.Until != nil)
		},
	}
	f.register(a, cmd)
	a.offerFormats(cmd, "markdown", "github", "junit", "html")
	return cmd
}

func (f *gcReportFlags) replay(a *app, path string, options replay.Options, grid replay.Grid) (result *replay.Result, err error) {
	source, err := f.trace.source(a, path)
	if err != nil {
		return nil, err
	}
	if f.sweep {
		options.Sweep = &grid
	}
	if result, err = replay.Run(source, options); err != nil {
		return nil, err
	}
	return result, files.CheckOutput(f.output, result.Files...)
}

// fewFindings fit a screen, and are not folded: each is about another texture, with a fix of its own.
const fewFindings = 12

func (f *gcReportFlags) print(a *app, result *replay.Result, listTextures bool) (err error) {
	found := &report.Findings{
		List: result.Findings, Command: "atlas gc-report", Checked: []string{result.Trace}, Scope: result.Trace,
		Unfolded: f.all || len(result.Findings) <= fewFindings,
	}
	if result.Unlisted > 0 {
		found.Remarks = append(found.Remarks, plain.Number(result.Unlisted)+" more are not listed")
	}
	write := func(w io.Writer) error {
		switch a.format {
		case "json":
			return report.JSON(w, struct {
				Version int `json:"version"`
				*replay.Result
			}{report.Version, result})
		case "html":
			return timeline.Write(w, result.Timeline)
		case "text", "markdown":
			page := gcreport.Page{Out: w, Result: result, Markdown: a.format == "markdown", All: f.all}
			if page.Print(listTextures); result.Why != nil || result.Sweep != nil {
				// The advice would bury the answer, but an exit code needs its cause.
				found.List = slices.DeleteFunc(found.List, func(f diag.Diagnostic) bool { return f.Severity != diag.Error })
				if len(found.List) == 0 {
					return nil
				}
			}
		default:
			found.Remarks = append(found.Remarks, gcreport.Summary(result))
		}
		return report.Report{Page: found.Page, Findings: found}.Write(w, a.format)
	}
	if f.output == "" {
		err = write(a.stdout)
	} else {
		err = files.Write(f.output, write)
	}
	if err != nil || !found.Failed() {
		return err
	}
	if f.output != "" || a.format == "html" { // or the log would show no cause
		first := found.List[0]
		a.warn("%s:%d: %s [%s]", first.Path, first.Line, first.Message, first.Rule)
	}
	return errFailed
}

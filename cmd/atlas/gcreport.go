package main

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strings"

	"github.com/klauspost/compress/s2"
	"github.com/spf13/cobra"

	"github.com/atlas/atlas/cmd/atlas/internal/findings"
	"github.com/atlas/atlas/cmd/atlas/internal/gcreport"
	"github.com/atlas/atlas/cmd/atlas/internal/report"
	"github.com/atlas/atlas/cmd/atlas/internal/timeline"
	"github.com/atlas/atlas/internal/bytesize"
	"github.com/atlas/atlas/internal/files"
	"github.com/atlas/atlas/internal/finding"
	"github.com/atlas/atlas/internal/limit"
	"github.com/atlas/atlas/internal/plain"
	"github.com/atlas/atlas/internal/replay"
	"github.com/atlas/atlas/runtime"
	"github.com/atlas/atlas/texture"
)

type gcReportFlags struct {
	trace     traceFlags
	uploads   texture.Engine
	collector runtime.Collector
	noGC      bool

	budget, maxPeak     bytesize.Size
	maxReloads, atFrame int64
	why                 string
	sweep               bool
	sweepIdles          []int64
	sweepBudgets        []string
	all                 bool
	output              string
}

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
	flags := cmd.Flags()
	flags.Int64Var(&f.collector.Idle, "idle", replay.DefaultIdle, "evict what has gone unused for this many `frames`")
	flags.Int64Var(&f.collector.Interval, "interval", replay.DefaultInterval, "look for idle textures every so many `frames`")
	sizeFlag(cmd, &f.budget, "budget", "evict the least recently used while memory is above this")
	flags.BoolVar(&f.collector.KeepUndrawn, "keep-undrawn", false, "do not evict as idle what was never drawn")
	flags.BoolVar(&f.collector.NoReload, "no-reload", false, "make the lookup of an evicted frame a miss")
	flags.BoolVar(&f.noGC, "no-gc", false, "replay the plain engine, with no collector")
	sizeFlag(cmd, &f.maxPeak, "max-peak", "exit 1 if memory peaks above this")
	flags.Int64Var(&f.maxReloads, "max-reloads", 0, "exit 1 if there are more than `N` reloads")
	flags.StringVar(&f.why, "why", "", "show what holds an `asset`: a plist, a texture or a frame")
	flags.Int64Var(&f.atFrame, "at-frame", 0, "stop after frame `N`, and list what is in memory")
	flags.BoolVar(&f.sweep, "sweep", false, "compare a range of idle times and budgets, and recommend one")
	flags.Int64SliceVar(&f.sweepIdles, "sweep-idle", nil, "the idle times to sweep, in `frames`, with commas (default: 1 to 300 seconds)")
	flags.Lookup("sweep-idle").DefValue = ""
	flags.StringSliceVar(&f.sweepBudgets, "sweep-budget", nil, "the budgets to sweep, as `sizes` with commas; 0 is none (default: to suit the trace)")
	flags.BoolVar(&f.all, "all", false, "list everything, however long")
	flags.StringVarP(&f.output, "output", "o", "", "write the report to this `file`; without --format, its extension chooses one")
	f.trace.register(cmd)
	engineFlags(cmd, &f.uploads)
	a.offerFormats(cmd, "markdown", "github", "junit", "html")
	return cmd
}

func (f *gcReportFlags) options(given func(flag string) bool) (options replay.Options, grid replay.Grid, err error) {
	for _, n := range []struct {
		flag   string
		least  int64
		values []int64
	}{
		{"idle", 0, []int64{f.collector.Idle}},
		{"interval", 1, []int64{f.collector.Interval}},
		{"max-reloads", 0, []int64{f.maxReloads}},
		{"at-frame", 0, []int64{f.atFrame}},
		{"sweep-idle", 0, f.sweepIdles},
	} {
		for _, value := range n.values {
			if err := checkRange(n.flag, value, n.least, limit.FrameNumber); err != nil {
				return options, grid, err
			}
		}
	}
	grid.Idles = f.sweepIdles
	for _, text := range f.sweepBudgets {
		budget, err := bytesize.Parse(text)
		if err != nil {
			return options, grid, fmt.Errorf("--sweep-budget: %w", err)
		}
		grid.Budgets = append(grid.Budgets, int64(budget))
	}
	if given("why") && f.why == "" {
		return options, grid, errors.New("--why needs a plist, a texture or a frame")
	}
	f.sweep = f.sweep || given("sweep-idle") || given("sweep-budget")
	f.collector.Budget, options.Why = int64(f.budget), f.why
	if !f.noGC {
		options.Collector = &f.collector
	}
	if given("at-frame") {
		options.Until = &f.atFrame
	}
	if given("max-peak") {
		options.Gates.Peak = new(int64(f.maxPeak))
	}
	if given("max-reloads") {
		options.Gates.Reloads = &f.maxReloads
	}
	return options, grid, nil
}

func (f *gcReportFlags) checkOutput(format, tracePath string) error {
	if (f.why != "" || f.sweep) && !slices.Contains([]string{"text", "markdown", "json"}, format) {
		return fmt.Errorf("--format %s has no place for the answer of --why or --sweep; choose text, markdown or json", format)
	}
	return files.CheckOutput(f.output, tracePath)
}

func (f *gcReportFlags) replay(a *app, path string, options replay.Options, grid replay.Grid) (result *replay.Result, err error) {
	// A sweep reads the trace twice, so it keeps standard input, compressed.
	var kept bytes.Buffer
	keeper, stdin := s2.NewWriter(&kept, s2.WriterConcurrency(1)), a.stdin
	if f.sweep {
		stdin = io.TeeReader(stdin, keeper)
	}
	pass := func(label string, stdin io.Reader, run func(*traceFile) error) error {
		t, err := f.trace.openFor(label, a, path, stdin, f.uploads)
		if err != nil {
			return err
		}
		defer t.Close()
		options.Assets = cmp.Or(options.Assets, t.assets)
		if err := run(t); err != nil {
			return t.explain(err)
		}
		return files.CheckOutput(f.output, options.Assets.Files()...)
	}
	err = pass("replaying", stdin, func(t *traceFile) (err error) {
		result, err = replay.Run(t.Reader, options)
		return err
	})
	if err != nil || !f.sweep {
		return result, err
	}
	_ = keeper.Close() // a bytes.Buffer cannot fail
	return result, pass("sweeping", s2.NewReader(&kept), func(t *traceFile) (err error) {
		result.Sweep, err = replay.RunSweep(t.Reader, options, grid, result)
		return err
	})
}

// fewFindings fit a screen, and are not folded: each is about another texture, with a fix of its own.
const fewFindings = 12

func (f *gcReportFlags) print(a *app, result *replay.Result, listTextures bool) (err error) {
	found := &findings.Report{
		Findings: result.Findings, Command: "atlas gc-report", Checked: []string{result.Trace}, Scope: result.Trace,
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
				found.Findings = slices.DeleteFunc(found.Findings, func(f finding.Finding) bool { return f.Severity != finding.Error })
				if len(found.Findings) == 0 {
					return nil
				}
			}
		default:
			found.Remarks = append(found.Remarks, gcreport.Summary(result))
		}
		return found.Write(w, a.format)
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
		first := found.Findings[0]
		a.warn("%s:%d: %s [%s]", first.Path, first.Line, first.Message, first.Rule)
	}
	return errFailed
}

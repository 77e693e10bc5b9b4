package main

import (
	"errors"
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"github.com/atlas/atlas/diag"
	"github.com/atlas/atlas/internal/bytesize"
	"github.com/atlas/atlas/internal/files"
	"github.com/atlas/atlas/internal/limit"
	"github.com/atlas/atlas/internal/plain"
	"github.com/atlas/atlas/runtime"
	"github.com/atlas/atlas/runtime/replay"
)

type gcReportFlags struct {
	trace     traceFlags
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

func (f *gcReportFlags) register(a *app, cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.Int64Var(&f.collector.Idle, "idle", replay.DefaultIdle, "evict what has gone unused for this many `frames`")
	flags.Int64Var(&f.collector.Interval, "interval", replay.DefaultInterval, "look for idle textures every so many `frames`")
	sizeFlag(cmd, &f.budget, "budget", "evict the least recently used textures while memory is above this")
	flags.BoolVar(&f.collector.KeepUndrawn, "keep-undrawn", false, "do not evict as idle what was never drawn")
	flags.BoolVar(&f.collector.NoReload, "no-reload", false, "make the lookup of an evicted frame a miss")
	flags.StringArrayVar(&f.collector.Protect, "protect", nil, "never evict this `asset`: a plist or a texture, as the trace spells it (repeatable)")
	flags.BoolVar(&f.noGC, "no-gc", false, "replay the plain engine, with no collector")
	sizeFlag(cmd, &f.maxPeak, "max-peak", "exit 1 if memory peaks above this")
	flags.Int64Var(&f.maxReloads, "max-reloads", 0, "exit 1 if there are more than `N` reloads")
	flags.StringVar(&f.why, "why", "", "show what holds an `asset`: a plist, a texture or a frame")
	flags.Int64Var(&f.atFrame, "at-frame", 0, "stop after frame `N`, and list what is in memory")
	flags.BoolVar(&f.sweep, "sweep", false, "compare ways to free memory, and print the call that starts the best collector")
	flags.Int64SliceVar(&f.sweepIdles, "sweep-idle", nil, "the idle times to sweep, in `frames`, with commas (default: 1 to 300 seconds)")
	flags.Lookup("sweep-idle").DefValue = ""
	flags.StringSliceVar(&f.sweepBudgets, "sweep-budget", nil, "the budgets to sweep, as `sizes` with commas; 0 is none (default: to suit the trace)")
	flags.BoolVar(&f.all, "all", false, "list every row, and small findings too")
	flags.StringVarP(&f.output, "output", "o", "", "write the report to this `file`; without --format, its extension chooses one")
	for _, name := range []string{"output", "why", "protect"} {
		must(cmd.MarkFlagFilename(name))
	}
	f.trace.register(cmd)
	a.engineFlags(cmd)
}

func (f *gcReportFlags) options(given func(flag string) bool) (options replay.Options, err error) {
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
				return options, err
			}
		}
	}
	grid := replay.Grid{Idles: f.sweepIdles}
	for _, text := range f.sweepBudgets {
		budget, err := bytesize.Parse(text)
		if err != nil {
			return options, fmt.Errorf("--sweep-budget: %w", err)
		}
		grid.Budgets = append(grid.Budgets, int64(budget))
	}
	if given("why") && f.why == "" {
		return options, errors.New("--why needs a plist, a texture or a frame")
	}
	f.sweep = f.sweep || given("sweep-idle") || given("sweep-budget")
	if f.sweep {
		options.Sweep = &grid
	}
	f.collector.Budget, options.Why, options.SmallFindings = int64(f.budget), f.why, f.all
	if !f.noGC {
		options.Collector = &f.collector
	}
	if given("at-frame") {
		options.Until = &f.atFrame
	}
	if given("max-peak") {
		options.Limits.Peak = new(int64(f.maxPeak))
	}
	if given("max-reloads") {
		options.Limits.Reloads = &f.maxReloads
	}
	return options, nil
}

func (f *gcReportFlags) checkOutput(format, tracePath string) error {
	formats := []string{"text", "markdown", "json"}
	if f.why == "" {
		formats = append(formats, "html")
	}
	if (f.why != "" || f.sweep) && !slices.Contains(formats, format) {
		return diag.Errorf("", 0, "--format %s has no place for the answer of --why or --sweep", format).WithFix("choose %s", plain.List(formats, "or"))
	}
	return files.CheckOutput(f.output, tracePath)
}

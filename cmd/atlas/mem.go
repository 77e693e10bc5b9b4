package main

import (
	"errors"

	"github.com/spf13/cobra"

	"github.com/atlas/atlas/atlas/memory"
	"github.com/atlas/atlas/cmd/atlas/internal/report"
	"github.com/atlas/atlas/diag"
	"github.com/atlas/atlas/internal/bytesize"
)

type memFlags struct {
	budget    bytesize.Size
	baseline  string
	maxGrowth memory.Allowance
	top, dump uint16
	all       bool
}

func newMemCommand(a *app) *cobra.Command {
	var f memFlags
	cmd := &cobra.Command{
		Use:   "mem PATH...",
		Short: "Price textures in a device's memory",
		Long: `List what atlases and lone textures cost on a device, largest first, with totals
by folder and advice where much can be saved. Only headers are read.

Name a screen, such as a .csb, .ccbi, .tmx or .fnt, to price all that it loads.

MEMORY is what the GPU holds, with block padding, mip levels and alpha twins.
ENGINE is what the engine's own report would say. PEAK is the most that loading
the texture holds at once.

A PATH may instead be a log with the text of getCachedTextureInfo() in it, or -
for such a log on standard input.

The exit code is 1 if --budget or --max-growth is exceeded.

Devices:
` + deviceList(),
		Example: `  atlas mem res/ --device android-etc1 --budget 64MiB
  atlas mem res/ui/Shop.csb
  atlas mem res/ --json > mem.json
  atlas mem res/ --baseline mem.json --max-growth 5% --format markdown
  adb logcat -d | atlas mem -`,
		Args: needArgs(1, -1),
		RunE: func(cmd *cobra.Command, args []string) error { return f.run(a, cmd, args) },
	}
	a.engineFlags(cmd)
	sizeFlag(cmd, &f.budget, "budget", "exit 1 if the total is over this, such as 64MiB")
	flags := cmd.Flags()
	flags.StringVar(&f.baseline, "baseline", "", "show what has changed since this `file`, an earlier --json")
	flags.Var(&f.maxGrowth, "max-growth", "exit 1 if the total is more than this above the baseline, such as 1MiB or 5%")
	flags.Uint16Var(&f.top, "top", report.UsualRows, "list at most `N` rows in a table")
	flags.BoolVar(&f.all, "all", false, "list every row, however many there are")
	exclusiveFlags(cmd, "top", "all")
	flags.Uint16Var(&f.dump, "dump", 0, "read dump `N` of a log (default: the last)")
	must(cmd.MarkFlagFilename("baseline", "json"))
	a.offerFormats(cmd, "markdown")
	return cmd
}

func (f *memFlags) run(a *app, cmd *cobra.Command, args []string) (err error) {
	options := memory.Options{Budget: (*int64)(a.budget(cmd, f.budget)), MaxGrowth: f.maxGrowth, Dump: int(f.dump), Stdin: a.stdin}
	if f.baseline != "" {
		if options.Baseline, err = memory.ReadBaseline(f.baseline); err != nil {
			return err
		}
	} else if cmd.Flags().Changed("max-growth") {
		return errors.New("--max-growth needs --baseline, the --json of an earlier run")
	}
	if options.Accepts, err = a.config.Validate.Accepts(a.game); err != nil {
		return err
	}
	result, err := memory.Price(a.game, args, options)
	if err != nil {
		return err
	}
	warnOfIdleFlags(a, cmd, result.Dump != nil)
	if f.all {
		f.top = 0
	}
	messages := make([]diag.Diagnostic, len(result.Problems))
	for i, err := range result.Problems {
		a.hadProblem, messages[i] = true, diag.From(err)
	}
	if messages = append(messages, result.Warnings...); a.format == "text" && f.top > 0 {
		messages = report.FirstFew(messages)
	}
	a.tell(messages...)
	return a.print(report.Memory(result, int(f.top)))
}

// warnOfIdleFlags names the flags that mean nothing for this kind of input.
func warnOfIdleFlags(a *app, cmd *cobra.Command, isDump bool) {
	idle, why := []string{"dump"}, "it is for a log"
	if isDump {
		idle, why = []string{"engine", "device", "default-format"}, "a dump says what the game's own device held"
	}
	for _, name := range idle {
		if cmd.Flags().Changed(name) {
			a.tell(diag.Warningf("", 0, "--%s has no effect: %s", name, why))
		}
	}
}

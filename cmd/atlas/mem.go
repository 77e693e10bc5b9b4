package main

import (
	"errors"
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"github.com/atlas/atlas/atlas/game"
	"github.com/atlas/atlas/cmd/atlas/internal/ledger"
	"github.com/atlas/atlas/cmd/atlas/internal/report"
	"github.com/atlas/atlas/internal/bytesize"
	"github.com/atlas/atlas/internal/files"
	"github.com/atlas/atlas/texture"
)

type memFlags struct {
	budget    bytesize.Size
	baseline  string
	maxGrowth ledger.Allowance
	top, dump uint16
}

func newMemCommand(a *app) *cobra.Command {
	var f memFlags
	cmd := &cobra.Command{
		Use:   "mem PATH...",
		Short: "Price textures in a device's memory",
		Long: `List what atlases and lone textures cost on a device, largest first, with totals
by folder and advice where much can be saved. Only headers are read.

MEMORY is what the GPU holds, with block padding, mip levels and alpha twins.
ENGINE is what the engine's own report would say. PEAK is the most that loading
the texture holds at once.

A PATH may instead be a log with the text of getCachedTextureInfo() in it, or -
for such a log on standard input.

The exit code is 1 if --budget or --max-growth is exceeded.

Devices:
` + deviceList(),
		Example: `  atlas mem res/ --device android-etc1 --budget 64MiB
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
	flags.Var(&f.maxGrowth, "max-growth", "exit 1 if the total has grown by more than this since the baseline, such as 1MiB or 5%")
	flags.Uint16Var(&f.top, "top", 0, "list at most `N` rows in a table (default: all, or 20 in markdown)")
	flags.Uint16Var(&f.dump, "dump", 0, "of a log with several dumps, read number `N` (default: the last)")
	must(cmd.MarkFlagFilename("baseline", "json"))
	a.offerFormats(cmd, "markdown")
	return cmd
}

func (f *memFlags) run(a *app, cmd *cobra.Command, args []string) (err error) {
	var baseline *ledger.Baseline
	if f.baseline != "" {
		if baseline, err = ledger.ReadBaseline(f.baseline); err != nil {
			return err
		}
	} else if cmd.Flags().Changed("max-growth") {
		return errors.New("--max-growth needs --baseline, the --json of an earlier run")
	}
	costs, err := f.read(a, args)
	if costs == nil {
		return err
	}
	warnOfIdleFlags(a, cmd, costs.Dump != nil)
	costs.Incomplete = err != nil || a.hadProblem
	if baseline != nil {
		costs.Compare(baseline, f.maxGrowth)
	}
	if budget := a.budget(cmd, f.budget); budget != nil {
		costs.SetBudget(*budget)
	}
	a.warnAll(costs.Warnings())
	switch a.format {
	case "json":
		err = errors.Join(err, report.JSON(a.stdout, costs))
	case "markdown":
		costs.Markdown(a.stdout, int(f.top))
	default:
		costs.Text(a.stdout, int(f.top))
	}
	if err == nil && costs.Failed() {
		return errFailed
	}
	return err
}

// warnOfIdleFlags names the flags that mean nothing for this kind of input.
func warnOfIdleFlags(a *app, cmd *cobra.Command, isDump bool) {
	idle, why := []string{"dump"}, "it is for a log"
	if isDump {
		idle, why = []string{"device", "default-format"}, "a dump says what the game's own device held"
	}
	for _, name := range idle {
		if cmd.Flags().Changed(name) {
			a.warn("--%s has no effect: %s", name, why)
		}
	}
}

// read prices the files, or reads the one log. A ledger that comes with an error is incomplete.
func (f *memFlags) read(a *app, args []string) (*ledger.Ledger, error) {
	if slices.Equal(args, []string{"-"}) {
		return ledger.ReadDump(a.stdin, "stdin", int(f.dump))
	}
	selected := a.game.Select(args, func(path string) bool { return game.IsPlist(path) || texture.HasExtension(path) })
	found := selected.Files
	var (
		plists []game.File
		lone   []string
	)
	for _, file := range found {
		switch {
		case game.IsPlist(file.Path):
			plists = append(plists, file)
		case texture.HasExtension(file.Path) || isTexture(file.Path):
			lone = append(lone, file.Path)
		case len(found) == 1:
			return f.readLog(file.Path)
		default:
			selected.Problems = append(selected.Problems, fmt.Errorf("%s: not a plist or a texture; if it is a log with a cache dump, name it alone", file.Path))
		}
	}
	atlases := game.EachAtlas(selected, plists, ledger.PageOf)
	progress := a.game.Start("reading", len(lone))
	pages, problems := ledger.Gather(atlases, lone, a.game.Key, progress)
	progress.Done()
	selected.Problems = append(selected.Problems, problems...)
	if len(pages) == 0 {
		return nil, selected.Empty("atlas or texture")
	}
	a.problems(selected.Problems)
	costs := ledger.Price(pages, a.game.Engine)
	costs.OtherPlists = selected.OtherPlists
	return costs, nil
}

// isTexture goes by content, as the engine does.
func isTexture(path string) bool {
	_, err := texture.Probe(path, texture.Key{})
	return !errors.Is(err, texture.ErrNotTexture) && !errors.Is(err, texture.ErrEmpty)
}

func (f *memFlags) readLog(path string) (*ledger.Ledger, error) {
	file, _, err := files.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return ledger.ReadDump(file, path, int(f.dump))
}

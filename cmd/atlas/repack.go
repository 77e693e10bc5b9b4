package main

import (
	"errors"

	"github.com/spf13/cobra"

	"github.com/atlas/atlas/atlas/game"
	"github.com/atlas/atlas/atlas/pack"
	"github.com/atlas/atlas/cmd/atlas/internal/report"
)

func newRepackCommand(a *app) *cobra.Command {
	var (
		flags packFlags
		all   bool
	)
	cmd := &cobra.Command{
		Use:   "repack PLIST... -o OUT.plist | -o DIR | --in-place",
		Short: "Lay atlases out anew in less memory",
		Long: `Lay out the frames of atlases anew: merged into OUT.plist, or each on its own,
into a folder or in place. Print the memory before and after.

Each frame keeps its trim and its rotation, and each texture its name and its
format. An atlas is left as it is if a new layout could hurt the game, saves less
than 5%, or makes the download larger. The report says why. Before anything is
written, every frame is read back and compared with the original.`,
		Example: `  atlas repack res/ -o smaller/
  atlas repack res/ --in-place --trim --rotate
  atlas repack res/menu.plist res/level.plist -o res/game.plist --plist-format 3`,
		Args:              needArgs(1, -1),
		ValidArgsFunction: completeFiles("plist"),
		RunE: func(cmd *cobra.Command, args []string) error {
			if flags.out == "" && !flags.writer.InPlace {
				return errors.New("say where the result goes: -o OUT.plist for one atlas, -o DIR for each on its own, or --in-place")
			}
			opts := flags.options(a, cmd)
			summary, err := pack.RepackSelection(cmd.Context(), a.game.Select(args, game.IsPlist), flags.out, opts, &flags.writer)
			if err != nil {
				return err
			}
			a.problems(summary.Problems)
			a.tell(summary.Warnings...)
			return a.print(report.Packed(summary, report.PackView{Check: flags.writer.DryRun, All: all, Engine: opts.Engine.Version}))
		},
	}
	flags.register(a, cmd, "the `path` of a plist to merge into, or of a folder for separate atlases", "the input's", "2048, or the input's longest side", "as in the input")
	must(cmd.MarkFlagFilename("output", "plist"))
	cmd.Flags().BoolVar(&flags.writer.InPlace, "in-place", false, "replace the inputs")
	cmd.Flags().BoolVar(&flags.Trim, "trim", false, "allow a new trim, except for bars, nine-slices and frames that the game crops")
	cmd.Flags().BoolVar(&flags.Rotate, "rotate", false, "allow a new rotation, with the same exceptions as --trim")
	cmd.Flags().BoolVar(&all, "all", false, "list every row, however many there are")
	premultipliedFlag(cmd, &flags.AssumePremultiplied)
	return cmd
}

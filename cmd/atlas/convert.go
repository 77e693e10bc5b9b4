package main

import (
	"errors"

	"github.com/spf13/cobra"

	"github.com/atlas/atlas/atlas/convert"
	"github.com/atlas/atlas/atlas/game"
	"github.com/atlas/atlas/cmd/atlas/internal/report"
)

func newConvertCommand(a *app) *cobra.Command {
	var (
		o       convert.Options
		format  = -1
		inPlace bool
	)
	cmd := &cobra.Command{
		Use:   "convert PLIST -o OUT.plist",
		Short: "Rewrite a plist in another format, as XML or binary",
		Long: `Rewrite a plist in another format, and leave its texture alone. The game gets
the same frames: the result is read back and checked before it is written.

Below format 3, aliases become frames. What a format cannot hold (rotation
below 2, a mesh or an anchor below 3) is refused; use atlas repack for that.
With --in-place, give any number of plists, folders and globs.`,
		Example: `  atlas convert res/hero.plist -o res/hero-ios.plist --binary
  atlas convert res/menu.plist -o out/menu.plist --plist-format 3
  atlas convert res/ --in-place --plist-format 3`,
		Args:              needArgs(1, -1),
		ValidArgsFunction: completeFiles("plist"),
		RunE: func(_ *cobra.Command, args []string) error {
			if inPlace == (o.Output != "") {
				return errors.New("give either -o OUT.plist or --in-place")
			}
			if format >= 0 {
				o.Format = &format
			}
			selected := a.game.Select(args, game.IsPlist)
			results, err := convert.Plists(selected, o)
			if err != nil {
				return err
			}
			a.problems(selected.Problems)
			for _, result := range results {
				a.tell(result.Warnings...)
			}
			return a.print(report.Convert(results))
		},
	}
	cmd.Flags().StringVarP(&o.Output, "output", "o", "", "the plist `file` to write")
	cmd.Flags().BoolVar(&inPlace, "in-place", false, "replace each plist")
	choiceFlag(cmd, &format, "plist-format", "the plist format: `0-3` (default: the input's)", 0, 1, 2, 3)
	cmd.Flags().BoolVar(&o.Binary, "binary", false, "write a binary plist, which the engine reads only on iOS and macOS")
	cmd.Flags().StringVar(&o.Texture, "texture", "", "the texture's `path` from the new plist's folder (default: as in the input)")
	forceFlag(cmd, &o.Force)
	must(cmd.MarkFlagFilename("texture"))
	must(cmd.MarkFlagFilename("output", "plist"))
	exclusiveFlags(cmd, "in-place", "texture")
	return cmd
}

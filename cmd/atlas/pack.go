package main

import (
	"errors"

	"github.com/spf13/cobra"

	"github.com/atlas/atlas/atlas/pack"
	"github.com/atlas/atlas/cmd/atlas/internal/report"
)

func newPackCommand(a *app) *cobra.Command {
	var flags packFlags
	cmd := &cobra.Command{
		Use:   "pack DIR|IMAGE... -o OUT.plist",
		Short: "Pack images into an atlas",
		Long: `Pack images into the fewest and smallest pages that it can find. A frame is named
by its path below the folder given, or as a manifest from atlas unpack says.

Images are trimmed, rotated and given a border of one pixel, and identical ones
share a rectangle. The texture is a PNG unless another format is chosen. Further
pages are OUT-2.plist and so on, unless OUT holds {n} or {n1} for their number.
Before anything is written, every frame is read back and compared with its image.`,
		Example: `  atlas pack art/hero -o res/hero.plist
  atlas pack art/ui -o res/ui.plist --scale 1,0.5 --no-trim-for 'bar_*'
  atlas pack art/level -o res/level.plist --texture-format pvr.ccz --pixel-format RGBA4444 --dither
  atlas pack art/hero -o res/hero.plist --check`,
		Args: needArgs(1, -1),
		RunE: func(cmd *cobra.Command, args []string) error {
			if flags.out == "" {
				return errors.New("say where the atlas goes, as in -o sheet.plist")
			}
			if cmd.Flags().Changed("fps") && !flags.Animations {
				return flagNeeds("fps", "animations")
			}
			opts := flags.options(a, cmd)
			progress := a.game.Start("packing", -1)
			opts.Progress = func() { progress.Add(1) }
			result, err := pack.Files(cmd.Context(), args, flags.out, opts)
			progress.Done()
			if err == nil {
				_, err = flags.writer.Write(result)
			}
			if err != nil {
				return err
			}
			var summary pack.Summary
			summary.Add(result)
			a.tell(summary.Warnings...)
			return a.print(report.Packed(&summary, report.PackView{Check: flags.writer.DryRun, Engine: opts.Engine.Version}))
		},
	}
	flags.register(a, cmd, "the `plist` to write; its texture goes beside it", "3", "2048", "1")
	artFlags(cmd, &flags.ArtOptions)
	must(cmd.MarkFlagFilename("output", "plist"))
	return cmd
}

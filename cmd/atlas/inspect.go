package main

import (
	"github.com/spf13/cobra"

	"github.com/atlas/atlas/atlas/inspect"
	"github.com/atlas/atlas/cmd/atlas/internal/report"
)

func newInspectCommand(a *app) *cobra.Command {
	var withFrames bool
	cmd := &cobra.Command{
		Use:   "inspect PATH...",
		Short: "List what is in atlases",
		Long: `List each atlas with its format, frames, texture, occupancy and memory, and
give totals. For a single atlas, list its frames too.

Values are those that the engine reads. Only the headers of textures are read,
and an atlas whose texture is missing is listed all the same.`,
		Example: `  atlas inspect res/
  atlas inspect res/hero.plist
  atlas inspect 'res/**/ui_*.plist' --json`,
		Args:              needArgs(1, -1),
		ValidArgsFunction: completeFiles("plist"),
		RunE: func(_ *cobra.Command, args []string) error {
			result, err := inspect.Describe(a.game, args, inspect.Options{Frames: withFrames || a.format == "json"})
			if err != nil {
				return err
			}
			a.problems(result.Problems)
			a.tell(result.Warnings...)
			return a.print(report.Inspect(result))
		},
	}
	cmd.Flags().BoolVar(&withFrames, "frames", false, "list the frames of every atlas")
	a.engineFlags(cmd)
	return cmd
}

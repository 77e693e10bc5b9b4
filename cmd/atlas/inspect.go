package main

import (
	"github.com/spf13/cobra"

	"github.com/atlas/atlas/atlas"
	"github.com/atlas/atlas/atlas/game"
	"github.com/atlas/atlas/cmd/atlas/internal/inventory"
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
			selected := a.game.Select(args, game.IsPlist)
			withFrames = withFrames || len(selected.Files) == 1 || a.format == "json"
			entries := game.EachAtlas(selected, selected.Files, func(opened *atlas.Atlas) inventory.Atlas {
				return inventory.Describe(opened, a.game.Engine, withFrames)
			})
			if len(entries) == 0 {
				return selected.Empty("atlas")
			}
			a.problems(selected.Problems)
			list := inventory.New(entries, selected.OtherPlists)
			a.warnAll(list.Warnings())
			return a.printOld(list)
		},
	}
	cmd.Flags().BoolVar(&withFrames, "frames", false, "list the frames of every atlas")
	a.engineFlags(cmd)
	return cmd
}

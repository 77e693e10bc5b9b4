package main

import (
	"github.com/spf13/cobra"

	"github.com/atlas/atlas/atlas"
	"github.com/atlas/atlas/cmd/atlas/internal/inventory"
	"github.com/atlas/atlas/texture"
)

func newInspectCommand(a *app) *cobra.Command {
	var (
		engine     texture.Engine
		withFrames bool
	)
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
			found := a.find(args, isPlist)
			withFrames = withFrames || len(found) == 1 || a.format == "json"
			entries, otherPlists := eachAtlas(a, found, func(opened *atlas.Atlas) inventory.Atlas {
				return inventory.Describe(opened, engine, withFrames)
			})
			if len(entries) == 0 {
				return a.nothingFound("atlas", args, otherPlists)
			}
			list := inventory.New(entries, otherPlists)
			a.warnAll(list.Warnings())
			return a.print(list)
		},
	}
	cmd.Flags().BoolVar(&withFrames, "frames", false, "list the frames of every atlas")
	engineFlags(cmd, &engine)
	return cmd
}

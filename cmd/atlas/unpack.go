package main

import (
	"errors"

	"github.com/spf13/cobra"

	"github.com/atlas/atlas/atlas/game"
	"github.com/atlas/atlas/atlas/pack"
	"github.com/atlas/atlas/cmd/atlas/internal/report"
)

func newUnpackCommand(a *app) *cobra.Command {
	var (
		out           string
		premultiplied bool
		writer        pack.Writer
	)
	cmd := &cobra.Command{
		Use:   "unpack PLIST... -o DIR",
		Short: "Give the frames of atlases back as PNG files",
		Long: `Write each frame and alias as a PNG: upright, at its source size, with straight
alpha. One atlas goes into DIR itself, and several into a folder each.

A name that is not a safe path on every system gets one that is. Beside the
images, atlas-manifest.json keeps the true names, aliases, anchors and meshes,
and atlas pack reads it. An image that is already there and differs is not replaced.`,
		Example: `  atlas unpack res/hero.plist -o art/hero
  atlas unpack res/ -o art/`,
		Args:              needArgs(1, -1),
		ValidArgsFunction: completeFiles("plist"),
		RunE: func(cmd *cobra.Command, args []string) error {
			if out == "" {
				return errors.New("say where the images go, as in -o art/")
			}
			writer.Game = a.game
			done, err := pack.UnpackEach(cmd.Context(), a.game.Select(args, game.IsPlist), out, premultiplied, &writer)
			if err != nil {
				return err
			}
			a.problems(done.Problems)
			a.tell(done.Warnings...)
			return a.print(report.Unpacked(done))
		},
	}
	cmd.Flags().StringVarP(&out, "output", "o", "", "the `folder` to write into")
	must(cmd.MarkFlagDirname("output"))
	forceFlag(cmd, &writer.Force)
	premultipliedFlag(cmd, &premultiplied)
	return cmd
}

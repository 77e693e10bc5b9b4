package main

import (
	"errors"
	"path"

	"github.com/spf13/cobra"

	"github.com/atlas/atlas/atlas"
	"github.com/atlas/atlas/atlas/pack"
	"github.com/atlas/atlas/cmd/atlas/internal/packed"
	"github.com/atlas/atlas/internal/files"
)

func newUnpackCommand(a *app) *cobra.Command {
	var (
		out  string
		read func(*atlas.Atlas) *atlas.Atlas
	)
	cmd := &cobra.Command{
		Use:   "unpack PLIST... -o DIR",
		Short: "Give the frames of atlases back as PNG files",
		Long: `Write each frame and alias as a PNG: upright, at its source size, with straight
alpha. One atlas goes into DIR itself, and several into a folder each.

A name that is not a safe path on every system gets one that is. Beside the
images, atlas-manifest.json keeps the true names, aliases, anchors and meshes,
and atlas pack reads it.`,
		Example: `  atlas unpack res/hero.plist -o art/hero
  atlas unpack res/ -o art/`,
		Args:              needArgs(1, -1),
		ValidArgsFunction: completeFiles("plist"),
		RunE: func(cmd *cobra.Command, args []string) error {
			if out == "" {
				return errors.New("say where the images go, as in -o art/")
			}
			selected, atlases, err := selectAtlases(a, args, read)
			if err != nil {
				return err
			}
			var writer pack.Writer
			for _, opened := range atlases {
				writer.Spare(opened)
			}

			summary, relative := packed.NewUnpacked(), selected.Relative()
			progress := a.game.Start("unpacking", len(atlases))
			var errs []error
			for _, opened := range atlases {
				dir := files.Slash(out)
				if name := relative[opened.Path]; len(selected.Files)-selected.OtherPlists > 1 {
					dir = path.Join(dir, files.TrimExt(name))
				}
				result, err := pack.Unpack(cmd.Context(), opened, dir)
				if err == nil {
					err = summary.Deliver(&writer, result, opened, dir)
				}
				errs = append(errs, err)
				progress.Add(1)
			}
			progress.Done()
			a.problems(errs)
			a.warnAll(summary.Warnings)
			return a.printOld(summary)
		},
	}
	cmd.Flags().StringVarP(&out, "output", "o", "", "the `folder` to write into")
	must(cmd.MarkFlagDirname("output"))
	read = premultipliedFlag(cmd)
	return cmd
}

package main

import (
	"cmp"
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/atlas/atlas/atlas"
	"github.com/atlas/atlas/atlas/game"
	"github.com/atlas/atlas/cmd/atlas/internal/conversion"
	"github.com/atlas/atlas/cmd/atlas/internal/report"
	"github.com/atlas/atlas/internal/files"
)

func newConvertCommand(a *app) *cobra.Command {
	var (
		target  = conversion.Target{Format: conversion.SameFormat}
		output  string
		inPlace bool
	)
	cmd := &cobra.Command{
		Use:   "convert PLIST -o OUT.plist",
		Short: "Rewrite a plist in another format, as XML or binary",
		Long: `Rewrite a plist in another format, and leave its texture alone. The game gets
the same frames: the result is read back and checked before it is written.

Below format 3, aliases become frames. What a format cannot hold (rotation
below 2, a mesh or an anchor below 3) is refused: that takes atlas repack.
With --in-place, give any number of plists, folders and globs.`,
		Example: `  atlas convert res/hero.plist -o res/hero-ios.plist --binary
  atlas convert res/menu.plist -o out/menu.plist --plist-format 3
  atlas convert res/ --in-place --plist-format 3`,
		Args:              needArgs(1, -1),
		ValidArgsFunction: completeFiles("plist"),
		RunE: func(_ *cobra.Command, args []string) error {
			if inPlace == (output != "") {
				return errors.New("give either -o OUT.plist or --in-place")
			}
			selected := a.game.Select(args, game.IsPlist)
			if err := checkConvertOutput(selected.Files, output); err != nil {
				return err
			}
			results := game.EachAtlas(selected, selected.Files, func(opened *atlas.Atlas) conversion.Result {
				return target.Write(opened, cmp.Or(output, opened.Path))
			})
			if len(results) == 0 {
				return selected.Empty("atlas")
			}
			a.problems(selected.Problems)
			return a.printConversions(results)
		},
	}
	cmd.Flags().StringVarP(&output, "output", "o", "", "the plist `file` to write")
	cmd.Flags().BoolVar(&inPlace, "in-place", false, "replace each plist")
	choiceFlag(cmd, &target.Format, "plist-format", "the plist format: `0-3` (default: the input's)", 0, 1, 2, 3)
	cmd.Flags().BoolVar(&target.Binary, "binary", false, "write a binary plist, which the engine reads only on iOS and macOS")
	cmd.Flags().StringVar(&target.Texture, "texture", "", "the texture's `path` from the new plist's folder (default: as in the input)")
	must(cmd.MarkFlagFilename("output", "plist"))
	cmd.MarkFlagsMutuallyExclusive("in-place", "texture")
	return cmd
}

func checkConvertOutput(found []game.File, output string) error {
	switch {
	case output == "" || len(found) == 0:
		return nil
	case len(found) > 1:
		return fmt.Errorf("-o takes one plist, but there are %d; name one, or give --in-place", len(found))
	case !game.IsPlist(output):
		return fmt.Errorf("%s: give -o a name that ends in .plist", output)
	case files.Same(found[0].Path, output):
		return fmt.Errorf("%w, or add --in-place", files.WouldOverwrite(output))
	}
	return nil
}

func (a *app) printConversions(results []conversion.Result) error {
	done := conversion.Report{Version: report.Version, Converted: []conversion.Result{}}
	for _, result := range results {
		if result.Err != nil {
			a.problem(result.Err)
			continue
		}
		done.Converted = append(done.Converted, result)
		a.warnAll(result.Warnings)
	}
	return a.printOld(done)
}

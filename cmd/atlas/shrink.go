package main

import (
	"errors"
	"io"

	"github.com/spf13/cobra"

	"github.com/atlas/atlas/atlas/pack"
	"github.com/atlas/atlas/atlas/shrink"
	"github.com/atlas/atlas/cmd/atlas/internal/pages"
	"github.com/atlas/atlas/cmd/atlas/internal/report"
	"github.com/atlas/atlas/diag"
	"github.com/atlas/atlas/internal/bytesize"
	"github.com/atlas/atlas/internal/files"
	"github.com/atlas/atlas/texture"
)

type shrinkFlags struct {
	shrink.Options
	out, review string
	budget      bytesize.Size
	effort      pack.Effort
	all         bool
}

func newShrinkCommand(a *app) *cobra.Command {
	var f shrinkFlags
	cmd := &cobra.Command{
		Use:   "shrink DIR -o DIR --device NAME",
		Short: "Copy a game's resources into less texture memory",
		Long: `Write a copy of a game's resources that the game loads in place of the old one.
Every file keeps its name. Each texture is repacked if that is safe, and gets the
smallest format that the engine and the device draw rightly for all its uses.

A second run redoes only what has changed.

The exit code is 1 if the game does not fit its budget.`,
		Example: `  atlas shrink res -o small --device android-etc1
  atlas shrink res -o small --device android-etc1 --budget 300MiB --review review.html
  atlas shrink res -o small --engine axmol --device android-etc2`,
		Args:              needArgs(1, 1),
		ValidArgsFunction: cobra.FixedCompletions(nil, cobra.ShellCompDirectiveFilterDirs),
		RunE:              func(cmd *cobra.Command, args []string) error { return f.run(a, cmd, args[0]) },
	}
	flags := cmd.Flags()
	flags.SortFlags = false
	flags.StringVarP(&f.out, "output", "o", "", "the `folder` to write")
	must(cmd.MarkFlagDirname("output"))
	a.engineFlags(cmd)
	flags.Float64Var(&f.MinPSNR, "min-psnr", shrink.DefaultMinPSNR, "the least quality of a texture, in `dB`")
	flags.BoolVar(&f.Lossless, "lossless", false, "change no pixel")
	flags.BoolVar(&f.AlphaTwins, "alpha-twins", false, "allow ETC1 with alpha twins; 3.17 needs the manual's patch")
	flags.BoolVar(&f.PremultipliedASTC, "premultiplied-astc", false, "allow ASTC for PNGs with alpha; axmol needs the manual's call")
	flags.BoolVar(&f.LargerDownload, "larger-download", false, "let the total size of the files grow")
	sizeFlag(cmd, &f.budget, "budget", "lower the quality until all textures fit in this `size`, such as 300MiB")
	flags.Float64Var(&f.FloorPSNR, "floor-psnr", shrink.DefaultFloorPSNR, "the quality that a budget never goes below, in `dB`")
	effortFlag(cmd, &f.effort)
	flags.StringVar(&f.review, "review", "", "write a page of before, after and difference to this HTML `file`")
	must(cmd.MarkFlagFilename("review", "html"))
	flags.BoolVar(&f.all, "all", false, "list every row, however many there are")
	forceFlag(cmd, &f.Force)
	exclusiveFlags(cmd, "lossless", "min-psnr")
	a.offerFormats(cmd, "markdown")
	return cmd
}

func (f *shrinkFlags) run(a *app, cmd *cobra.Command, dir string) error {
	if f.out == "" {
		return errors.New("say where the copy goes: -o DIR")
	}
	if err := errors.Join(checkRange("min-psnr", f.MinPSNR, 1, 100), checkRange("floor-psnr", f.FloorPSNR, 1, 100)); err != nil {
		return err
	}
	if f.budget == 0 && cmd.Flags().Changed("budget") {
		return errors.New("no game fits a --budget of 0; give a size such as 300MiB")
	}
	if err := f.checkReview(dir); err != nil {
		return err
	}
	opts, configured := f.Options, a.config.Shrink
	opts.Budget, opts.Keep, opts.Overrides = int64(f.budget), configured.Keep, configured.Overrides
	opts.Effort = map[pack.Effort]texture.Effort{pack.Fast: texture.Fast, pack.Best: texture.Best}[f.effort]
	fromConfig(cmd, "min-psnr", &opts.MinPSNR, configured.MinPSNR)
	fromConfig(cmd, "lossless", &opts.Lossless, configured.Lossless && !cmd.Flags().Changed("min-psnr"))
	fromConfig(cmd, "alpha-twins", &opts.AlphaTwins, configured.AlphaTwins)
	fromConfig(cmd, "premultiplied-astc", &opts.PremultipliedASTC, configured.PremultipliedASTC)
	fromConfig(cmd, "larger-download", &opts.LargerDownload, configured.LargerDownload)
	fromConfig(cmd, "budget", &opts.Budget, configured.Budget)
	fromConfig(cmd, "floor-psnr", &opts.FloorPSNR, configured.FloorPSNR)
	result, err := shrink.Run(cmd.Context(), a.game, dir, f.out, opts)
	if err != nil {
		return err
	}
	a.problems(result.Problems)
	a.tell(result.Warnings...)
	if f.review != "" {
		a.problems([]error{files.Write(f.review, func(w io.Writer) error { return pages.Review(cmd.Context(), w, a.game, result) })})
	}
	return a.print(report.Shrunk(result, f.all))
}

// checkReview comes before the work, which may take minutes.
func (f *shrinkFlags) checkReview(dir string) error {
	switch {
	case f.review == "":
	case !files.HasExt(f.review, ".html", ".htm"):
		return diag.Errorf(f.review, 0, "the review is a web page").WithFix("give it a name that ends in .html")
	case files.Holds(dir, f.review), files.Holds(f.out, f.review):
		return diag.Errorf(f.review, 0, "the review would lie among the game's files, and be shipped").WithFix("put it beside their folder")
	}
	return nil
}

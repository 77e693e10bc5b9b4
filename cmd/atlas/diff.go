package main

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/spf13/cobra"

	"github.com/atlas/atlas/atlas/diff"
	"github.com/atlas/atlas/cmd/atlas/internal/report"
	"github.com/atlas/atlas/internal/files"
	"github.com/atlas/atlas/internal/limit"
	"github.com/atlas/atlas/internal/picture"
	"github.com/atlas/atlas/plistfmt"
)

type diffCommand struct {
	*app
	options  diff.Options
	output   string
	textconv bool
}

func newDiffCommand(a *app) *cobra.Command {
	d := diffCommand{app: a}
	cmd := &cobra.Command{
		Use:   "diff A B",
		Short: "Compare what a game would draw from two atlases or two trees",
		Long: `List the frames that were added, removed, renamed or changed from A to B, and
the change in memory. Each of A and B is a plist, a folder or a glob.

A new layout of the same art is no difference, nor is another plist format, nor
a frame that only moved to another plist. A frame with a new trim or rotation is
listed, and is a difference with --strict.

The exit code is 1 if there is a difference.`,
		Example: `  atlas diff old/hero.plist res/hero.plist -o changes.png
  atlas diff old/ res/ --format markdown
  git config diff.atlas.textconv 'atlas diff --textconv'`,
		Args: func(cmd *cobra.Command, args []string) error {
			switch {
			case !d.textconv:
				return needArgs(2, 2)(cmd, args)
			case len(args) != 1 || slices.ContainsFunc([]string{"output", "format", "json"}, cmd.Flags().Changed):
				return errors.New("--textconv prints one plist as text; give it one file, and none of -o, --format and --json")
			}
			return nil
		},
		PersistentPreRunE: func(cmd *cobra.Command, args []string) error {
			if d.textconv { // git diff must go on working while atlas.toml has a merge conflict
				return nil
			}
			return cmd.Root().PersistentPreRunE(cmd, args)
		},
		ValidArgsFunction: completeFiles("plist"),
		RunE: func(_ *cobra.Command, args []string) error {
			if d.textconv {
				return d.list(args[0])
			}
			return d.compare(args)
		},
	}
	cmd.Flags().StringVarP(&d.output, "output", "o", "", "draw before, after and the difference into this PNG `file`")
	cmd.Flags().IntVar(&d.options.Tolerance, "tolerance", 0, "the `levels`, of 255, by which a channel may differ")
	cmd.Flags().BoolVar(&d.options.Strict, "strict", false, "count a new trim or rotation as a difference")
	cmd.Flags().BoolVar(&d.textconv, "textconv", false, "print one plist with a line for each frame, for git diff")
	must(cmd.MarkFlagFilename("output", "png"))
	a.engineFlags(cmd)
	a.offerFormats(cmd, "markdown")
	return cmd
}

func (d *diffCommand) compare(args []string) (err error) {
	if err := checkRange("tolerance", d.options.Tolerance, 0, 255); err != nil {
		return err
	}
	if d.output != "" && !files.HasExt(d.output, ".png") {
		return fmt.Errorf("%s: the picture is a PNG; give -o a name that ends in .png", d.output)
	}
	if d.options.Accepts, err = d.config.Validate.Accepts(d.game); err != nil {
		return err
	}
	result, err := diff.Compare(d.game, args[0], args[1], d.options)
	if err != nil {
		return err
	}
	d.problems(result.Problems)
	outcome := d.print(report.Diff(result))
	if d.output != "" {
		return cmp.Or(d.draw(result), outcome)
	}
	return outcome
}

func (d *diffCommand) draw(result *diff.Report) error {
	for _, a := range result.Atlases {
		for _, t := range []*diff.Texture{a.Before, a.After} {
			if t != nil && files.Same(t.Path, d.output) {
				return files.WouldOverwrite(d.output)
			}
		}
	}
	img, err := result.Picture()
	if err != nil {
		return err
	}
	return picture.SavePNG(d.output, img)
}

// list passes on unchanged what is not a sound atlas, since git gives up on the whole diff if it fails.
func (d *diffCommand) list(name string) error {
	if data, err := files.Read(name, limit.PlistBytes); err == nil {
		if sheet, err := plistfmt.Parse(name, data); err == nil {
			return d.print(report.Listing(sheet))
		}
	}
	file, _, err := files.Open(name)
	if err != nil {
		return err
	}
	defer file.Close()
	_, err = io.Copy(d.stdout, file)
	return err
}

package main

import (
	"errors"
	"fmt"
	"io"
	"path"
	"path/filepath"
	"slices"

	"github.com/spf13/cobra"

	"github.com/atlas/atlas/atlas"
	"github.com/atlas/atlas/atlas/game"
	"github.com/atlas/atlas/cmd/atlas/internal/changes"
	"github.com/atlas/atlas/cmd/atlas/internal/report"
	"github.com/atlas/atlas/internal/files"
	"github.com/atlas/atlas/internal/limit"
	"github.com/atlas/atlas/internal/picture"
	"github.com/atlas/atlas/plistfmt"
)

type diffCommand struct {
	*app
	comparer changes.Comparer
	output   string
	textconv bool
}

func newDiffCommand(a *app) *cobra.Command {
	d := diffCommand{app: a, comparer: changes.Comparer{Game: a.game}}
	cmd := &cobra.Command{
		Use:   "diff A B",
		Short: "Compare what a game would draw from two atlases or two trees",
		Long: `List the frames that were added, removed, renamed or changed from A to B, and
the change in memory. Each of A and B is a plist, a folder or a glob.

A new layout of the same art is no difference, nor is another plist format, nor
a frame that only moved to another plist.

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
	cmd.Flags().IntVar(&d.comparer.Tolerance, "tolerance", 0, "pass over frames whose pixels are off by at most so many `levels` of 255")
	cmd.Flags().BoolVar(&d.textconv, "textconv", false, "print one plist as a line a frame, for git diff")
	must(cmd.MarkFlagFilename("output", "png"))
	a.engineFlags(cmd)
	a.offerFormats(cmd, "markdown")
	return cmd
}

func (d *diffCommand) compare(args []string) error {
	if err := checkRange("tolerance", d.comparer.Tolerance, 0, 255); err != nil {
		return err
	}
	if d.output != "" && !files.HasExt(d.output, ".png") {
		return fmt.Errorf("%s: the picture is a PNG; give -o a name that ends in .png", d.output)
	}
	found := [2]*game.Selection{d.game.Select(args[:1], game.IsPlist), d.game.Select(args[1:], game.IsPlist)}
	if problems := slices.Concat(found[0].Problems, found[1].Problems); len(problems) > 0 && (len(found[0].Files) == 0 || len(found[1].Files) == 0) {
		return errors.Join(problems...)
	}
	before, after, unreadable := d.read(found)
	both := game.Selection{
		Args: args, Problems: slices.Concat(found[0].Problems, found[1].Problems),
		Ignored: slices.Concat(found[0].Ignored, found[1].Ignored), OtherPlists: found[0].OtherPlists + found[1].OtherPlists,
	}
	if len(before)+len(after) == 0 {
		return both.Empty("atlas")
	}
	d.problems(both.Problems)
	result, err := d.comparer.Compare(before, after)
	if err != nil {
		return err
	}
	result.Unreadable = unreadable
	switch d.format {
	case "json":
		err = report.JSON(d.stdout, result)
	case "markdown":
		result.Markdown(d.stdout)
	default:
		result.Text(d.stdout)
	}
	if err == nil && d.output != "" {
		err = d.draw(result)
	}
	if err == nil && result.Differs {
		return errFailed
	}
	return err
}

// read takes snapshots of both trees. An atlas that cannot be read on one side
// is left out of the other, where its frames would seem added or removed.
func (d *diffCommand) read(found [2]*game.Selection) (before, after []*changes.Snapshot, unreadable int) {
	type outcome struct {
		snapshot *changes.Snapshot
		err      error
	}
	var trees [2][]*changes.Snapshot
	unread := map[string]int{}
	for side, keys := range treeKeys([2][]game.File{found[0].Files, found[1].Files}) {
		outcomes := game.EachAtlas(found[side], found[side].Files, func(opened *atlas.Atlas) (o outcome) {
			o.snapshot, o.err = d.comparer.Take(opened, keys[opened.Path])
			return o
		})
		unreadable += len(found[side].Files) - found[side].OtherPlists
		for _, key := range keys {
			unread[key]++
		}
		for _, o := range outcomes {
			if o.err != nil {
				found[side].Problems = append(found[side].Problems, o.err)
				continue
			}
			trees[side] = append(trees[side], o.snapshot)
			unread[o.snapshot.Key]--
			unreadable--
		}
	}
	oneSided := func(s *changes.Snapshot) bool { return unreadable > 0 && unread[s.Key] > 0 }
	return slices.DeleteFunc(trees[0], oneSided), slices.DeleteFunc(trees[1], oneSided), unreadable
}

// treeKeys maps each plist to its path within its tree. Two lone plists are
// versions of each other, whatever their names.
func treeKeys(found [2][]game.File) (keys [2]map[string]string) {
	for side, tree := range found {
		keys[side] = map[string]string{}
		for _, file := range tree {
			key, err := filepath.Rel(file.Root, file.Path)
			if file.Named || err != nil {
				key = path.Base(file.Path)
			}
			keys[side][file.Path] = files.Slash(key)
		}
	}
	if before, after := found[0], found[1]; len(before) == 1 && len(after) == 1 && (before[0].Named || after[0].Named) {
		keys[0][before[0].Path] = keys[1][after[0].Path]
	}
	return keys
}

func (d *diffCommand) draw(result *changes.Report) error {
	for _, a := range result.Atlases {
		for _, t := range []*changes.Texture{a.Before, a.After} {
			if t != nil && files.Same(t.Path, d.output) {
				return files.WouldOverwrite(d.output)
			}
		}
	}
	img, err := d.comparer.Picture(result)
	if err != nil {
		return err
	}
	return picture.SavePNG(d.output, img)
}

// list passes on unchanged what is not a sound atlas, since git gives up on the whole diff if it fails.
func (d *diffCommand) list(name string) error {
	if data, err := files.Read(name, limit.PlistBytes); err == nil {
		if sheet, err := plistfmt.Parse(name, data); err == nil {
			changes.List(d.stdout, sheet)
			return nil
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

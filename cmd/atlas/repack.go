package main

import (
	"errors"
	"path"
	"strings"

	"github.com/spf13/cobra"

	"github.com/atlas/atlas/atlas"
	"github.com/atlas/atlas/atlas/game"
	"github.com/atlas/atlas/atlas/pack"
	"github.com/atlas/atlas/cmd/atlas/internal/packed"
	"github.com/atlas/atlas/internal/files"
)

func newRepackCommand(a *app) *cobra.Command {
	var (
		flags  packFlags
		writer pack.Writer
		read   func(*atlas.Atlas) *atlas.Atlas
	)
	cmd := &cobra.Command{
		Use:   "repack PLIST... -o OUT.plist | -o DIR | --in-place",
		Short: "Lay atlases out anew in less memory",
		Long: `Lay out the frames of atlases anew: merged into OUT.plist, or each on its own,
into a folder or in place. Print the memory before and after.

The plist format, the kind of texture and the pixel format stay as they are
unless others are chosen. A page never grows unless a border or a constraint is
asked for that it lacked. Before anything is written, every frame is read back
and compared with the original.`,
		Example: `  atlas repack res/ -o smaller/
  atlas repack res/ --in-place --effort best
  atlas repack res/menu.plist res/level.plist -o res/game.plist --plist-format 3`,
		Args:              needArgs(1, -1),
		ValidArgsFunction: completeFiles("plist"),
		RunE: func(cmd *cobra.Command, args []string) error {
			if flags.out == "" && !writer.InPlace {
				return errors.New("say where the result goes: -o OUT.plist for one atlas, -o DIR for each on its own, or --in-place")
			}
			opts, err := flags.options(a, cmd)
			if err != nil {
				return err
			}
			if err := opts.Check(); err != nil {
				return err
			}
			selected, atlases, err := selectAtlases(a, args, read)
			if err != nil || a.hadProblem && game.IsPlist(flags.out) { // a merge is whole or not at all
				return err
			}
			for _, opened := range atlases {
				writer.Spare(opened)
			}

			summary, jobs := packed.New(flags.check, opts.Engine), repackJobs(atlases, selected, flags.out)
			progress := a.game.Start("repacking", len(jobs))
			var errs []error
			for _, job := range jobs {
				result, err := pack.Repack(cmd.Context(), job.atlases, job.out, opts)
				if err == nil {
					err = summary.Deliver(&writer, result, job.atlases...)
				}
				errs = append(errs, err)
				progress.Add(1)
			}
			progress.Done()
			a.problems(errs)
			return a.printPacked(summary)
		},
	}
	flags.register(a, cmd, "the plist to merge into, or the folder for each atlas on its own (`path`)", "the input's", "2048, or the input's longest side")
	cmd.Flags().BoolVar(&writer.InPlace, "in-place", false, "replace the inputs")
	read = premultipliedFlag(cmd)
	return cmd
}

type repackJob struct {
	atlases []*atlas.Atlas
	out     string
}

func repackJobs(atlases []*atlas.Atlas, selected *game.Selection, out string) []repackJob {
	if game.IsPlist(out) {
		return []repackJob{{atlases, out}}
	}
	var borrowers, owners []repackJob
	relative := selected.Relative()
	for _, opened := range atlases {
		job := repackJob{[]*atlas.Atlas{opened}, opened.Path}
		if out != "" {
			job.out = path.Join(files.Slash(out), relative[opened.Path])
		}
		// An atlas that borrows another's texture must be read before that one is replaced.
		if stem(opened.TexturePath) == stem(opened.Path) {
			owners = append(owners, job)
		} else {
			borrowers = append(borrowers, job)
		}
	}
	return append(borrowers, owners...)
}

// stem is a path up to the first dot of its name.
func stem(file string) string {
	dir, name := path.Split(file)
	name, _, _ = strings.Cut(name, ".")
	return dir + name
}

package main

import (
	"github.com/spf13/cobra"

	"github.com/atlas/atlas/atlas/uses"
	"github.com/atlas/atlas/cmd/atlas/internal/report"
)

func newUsesCommand(a *app) *cobra.Command {
	var of string
	var unused, missing, all bool
	cmd := &cobra.Command{
		Use:   "uses PATH...",
		Short: "Say who uses each frame and file, what is missing and what is unused",
		Long: `Read a game's UI files, fonts, maps, tables and source code for the art that they
name. With no flag, sum up what was read, what is missing and what is unused.

The whole game around the paths is read, with the code that lies beside its
resources.

The exit code is 1 if --missing finds a missing name or a file that it cannot read,
or if --unused cannot read all that may name art.`,
		Example: `  atlas uses .
  atlas uses . --of 'btn_ok*'
  atlas uses res --unused
  atlas uses res/Shop.csb --all`,
		Args: needArgs(1, -1),
		RunE: func(_ *cobra.Command, args []string) error {
			survey, err := uses.Open(a.game, args)
			if err != nil {
				return err
			}
			a.problems(survey.Problems)
			switch {
			case of != "":
				matches, err := survey.Of(of)
				if err != nil {
					return err
				}
				return a.print(report.UsesOf(matches, survey.Index.Doubts()))
			case unused:
				return a.print(report.Unused(survey.Unused()))
			case missing:
				return a.print(report.MissingUses(survey.Missing(), survey.Unread()))
			case all:
				return a.print(report.AllUses(survey.Uses(), survey.Unread()))
			}
			return a.print(report.Survey(survey))
		},
	}
	flags := cmd.Flags()
	flags.StringVar(&of, "of", "", "say where a frame or a file is, and what uses it; the `name` may be a glob")
	flags.BoolVar(&unused, "unused", false, "list the frames, atlases and images that nothing names, largest first")
	flags.BoolVar(&missing, "missing", false, "list what is certainly used and does not exist")
	flags.BoolVar(&all, "all", false, "list every use")
	exclusiveFlags(cmd, "of", "unused", "missing", "all")
	must(cmd.RegisterFlagCompletionFunc("of", a.completeFrames))
	a.offerFormats(cmd, "markdown")
	a.engineFlags(cmd)
	return cmd
}

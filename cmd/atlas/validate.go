package main

import (
	"errors"
	"strings"

	"github.com/spf13/cobra"

	"github.com/atlas/atlas/atlas/game"
	"github.com/atlas/atlas/atlas/lint"
	"github.com/atlas/atlas/cmd/atlas/internal/gate"
	"github.com/atlas/atlas/diag"
)

func newValidateCommand(a *app) *cobra.Command {
	var (
		g         = gate.Gate{FailOn: diag.Error}
		explain   string
		listRules bool
	)
	cmd := &cobra.Command{
		Use:   "validate PATH...",
		Short: "Find what is wrong with atlases, and fail a build on it",
		Long: `Check atlases, their textures and the animations that use them. Each finding
says what the engine would do, and how to mend it.

An error means that the engine fails to load, crashes or draws wrongly on some
platform, and exits 1. Check a whole game in one run: some rules look across it.`,
		Example: `  atlas validate res/
  atlas validate res/ --device android-etc1 --fail-on warning --format github
  atlas validate res/ --baseline atlas-baseline.json --update-baseline
  atlas validate --explain bleed`,
		ValidArgsFunction: completeFiles("plist"),
		RunE: func(cmd *cobra.Command, args []string) error {
			fromConfig(cmd, "fail-on", &g.FailOn, a.config.Validate.FailOn)
			fromConfig(cmd, "baseline", &g.Baseline, a.config.Validate.Baseline)
			switch {
			case cmd.Flags().Changed("explain"):
				return gate.Explain(a.stdout, a.format, explain)
			case listRules:
				return gate.ListRules(a.stdout, a.format)
			case g.UpdateBaseline && g.Baseline == "":
				return errors.New("--update-baseline needs a file; give --baseline, or set baseline under [validate] in atlas.toml")
			}
			if err := needArgs(1, -1)(cmd, args); err != nil {
				return err
			}
			return a.validate(&g, args)
		},
	}
	flags := cmd.Flags()
	choiceFlag(cmd, &g.FailOn, "fail-on", "the least severity that exits 1: error, warning or note", diag.Error, diag.Warning, diag.Note)
	flags.BoolVar(&g.Checker.NoPixels, "no-pixels", false, "decode no textures, and skip the rules that need them")
	flags.StringSliceVar(&g.Only, "only", nil, "run only these `rules`")
	flags.StringSliceVar(&g.Skip, "skip", nil, "do not run these `rules`")
	flags.BoolVar(&g.Unfolded, "all", false, "print every finding, however many are alike")
	flags.StringVar(&g.Baseline, "baseline", "", "a `file` of accepted findings; only others are reported")
	flags.BoolVar(&g.UpdateBaseline, "update-baseline", false, "accept this run's findings, and write them to the baseline")
	flags.StringVar(&explain, "explain", "", "say what a `rule` finds and why, and check nothing")
	flags.BoolVar(&listRules, "rules", false, "list the rules, and check nothing")
	allowEmpty(cmd, "baseline") // to run without the configured one
	a.engineFlags(cmd)
	a.offerFormats(cmd, "github", "sarif", "junit", "markdown")
	must(cmd.MarkFlagFilename("baseline", "json"))
	for _, name := range []string{"explain", "only", "skip"} {
		must(cmd.RegisterFlagCompletionFunc(name, completeRules))
	}
	return cmd
}

func (a *app) validate(g *gate.Gate, args []string) error {
	g.Version, g.Config, g.Checker.Game = release(), a.config, a.game
	if err := g.Prepare(); err != nil {
		return err
	}
	selected := a.game.Select(args, game.IsPlist)
	found := selected.Files
	progress := a.game.Start("checking", len(found))
	g.Checker.Elsewhere, g.Checker.Progress = selected.Ignored, func() { progress.Add(1) }
	outcome := g.Run(found)
	progress.Done()
	selected.Problems, selected.OtherPlists = append(selected.Problems, outcome.Problems...), outcome.OtherPlists+outcome.Animations
	if outcome.Atlases == 0 {
		return selected.Empty("atlas")
	}
	a.problems(selected.Problems)
	return a.print(outcome.Report())
}

// completeRules completes the last of a list of rule ids.
func completeRules(_ *cobra.Command, _ []string, typed string) (ids []cobra.Completion, _ cobra.ShellCompDirective) {
	listed := typed[:strings.LastIndexByte(typed, ',')+1]
	for _, rule := range lint.Rules() {
		ids = append(ids, cobra.CompletionWithDesc(listed+rule.ID, rule.Summary))
	}
	return ids, cobra.ShellCompDirectiveNoFileComp
}

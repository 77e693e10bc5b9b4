package main

import (
	"github.com/spf13/cobra"

	"github.com/atlas/atlas/atlas/lint"
	"github.com/atlas/atlas/cmd/atlas/internal/report"
	"github.com/atlas/atlas/diag"
)

func newValidateCommand(a *app) *cobra.Command {
	var (
		checker        = lint.Checker{Policy: lint.Policy{FailOn: diag.Error}}
		explain        string
		all, listRules bool
	)
	cmd := &cobra.Command{
		Use:   "validate PATH...",
		Short: "Find what is wrong with atlases, and fail a build on it",
		Long: `Check atlases, their textures, and the UI files, fonts, maps and code that use
them. Each finding says what the engine would do, and how to mend it.

An error means that the engine fails to load, crashes or draws wrongly on some
platform, and exits 1. Check a whole game in one run: some rules look across it.`,
		Example: `  atlas validate res/
  atlas validate res/ --device android-etc1 --fail-on warning --format github
  atlas validate res/ --baseline atlas-baseline.json --update-baseline
  atlas validate res/ --fix
  atlas validate --explain bleed`,
		RunE: func(cmd *cobra.Command, args []string) error {
			switch {
			case cmd.Flags().Changed("explain"):
				rule, err := lint.FindRule(explain)
				if err != nil {
					return err
				}
				return a.print(report.Explanation(rule))
			case listRules:
				return a.print(report.RuleList(lint.Rules()))
			}
			if err := needArgs(1, -1)(cmd, args); err != nil {
				return err
			}
			configured := a.config.Validate
			checker.Game, checker.Severities, checker.Overrides = a.game, configured.Severities, configured.Overrides
			fromConfig(cmd, "fail-on", &checker.FailOn, configured.FailOn)
			fromConfig(cmd, "baseline", &checker.Baseline, configured.Baseline)
			fromConfig(cmd, "alpha-twins", &checker.AlphaTwins, a.config.Shrink.AlphaTwins)
			result := checker.Check(args)
			if a.problems(result.Problems); len(result.Checked) == 0 {
				return nil
			}
			return a.print(report.Validate(checker, result, release(), all))
		},
	}
	flags := cmd.Flags()
	choiceFlag(cmd, &checker.FailOn, "fail-on", "the least severity that exits 1: error, warning or note", diag.Error, diag.Warning, diag.Note)
	flags.BoolVar(&checker.NoPixels, "no-pixels", false, "decode no textures, and skip the rules that need them")
	flags.StringSliceVar(&checker.Only, "only", nil, "run only these `rules`")
	flags.StringSliceVar(&checker.Skip, "skip", nil, "do not run these `rules`")
	flags.BoolVar(&all, "all", false, "list every row, however many there are")
	flags.StringVar(&checker.Baseline, "baseline", "", "a `file` of accepted findings; only others are reported")
	flags.BoolVar(&checker.UpdateBaseline, "update-baseline", false, "accept this run's findings, and write them to the baseline")
	flags.BoolVar(&checker.Repair, "fix", false, "first mend the faults that have one right answer")
	flags.StringVar(&explain, "explain", "", "say what a `rule` finds and why, and check nothing")
	flags.BoolVar(&listRules, "rules", false, "list the rules, and check nothing")
	allowEmpty(cmd, "baseline") // to run without the configured one
	a.engineFlags(cmd)
	flags.BoolVar(&checker.AlphaTwins, "alpha-twins", false, "the engine has the manual's patch for alpha twins")
	a.offerFormats(cmd, "github", "sarif", "junit", "markdown")
	must(cmd.MarkFlagFilename("baseline", "json"))
	for _, name := range []string{"explain", "only", "skip"} {
		must(cmd.RegisterFlagCompletionFunc(name, completeRules))
	}
	return cmd
}

package main

import (
	"errors"
	"slices"

	"github.com/spf13/cobra"

	"github.com/atlas/atlas/atlas/build"
	"github.com/atlas/atlas/cmd/atlas/internal/config"
	"github.com/atlas/atlas/cmd/atlas/internal/report"
)

func newBuildCommand(a *app) *cobra.Command {
	var (
		opts  build.Options
		watch bool
	)
	cmd := &cobra.Command{
		Use:   "build [NAME... | FILE.tps...]",
		Short: "Build a project's atlases from its art",
		Long: `Build the atlases that the [[atlas]] tables of atlas.toml describe, or those named,
for each scale and platform. Given TexturePacker projects, write the files that
TexturePacker would, with the same frame names.

Only an atlas whose art, settings or outputs have changed is built again. If one
fails, nothing is written. An earlier build's file is removed once no atlas makes it.

The exit code is 1 if --check finds a stale file.`,
		Example: `  atlas build
  atlas build hero menu --platform android
  atlas build art/ui.tps --watch
  atlas build --check`,
		ValidArgsFunction: completeAtlases,
		RunE: func(cmd *cobra.Command, args []string) error {
			opts.Game = a.game.Options
			load, err := a.projectOf(args, &opts)
			if err != nil {
				return err
			}
			show := func(result *build.Result, err error) error {
				if err != nil {
					return err
				}
				a.tell(result.Warnings...)
				return a.print(report.Built(result, opts.Check))
			}
			if watch {
				return build.Watch(cmd.Context(), load, opts, func(result *build.Result, err error) {
					a.problems([]error{show(result, err)})
					_ = a.stdout.Flush() // it keeps its error for run
				})
			}
			project, err := load()
			if err != nil {
				return err
			}
			return show(build.Run(cmd.Context(), project, opts))
		},
	}
	flags := cmd.Flags()
	flags.BoolVar(&opts.Check, "check", false, "write nothing, and exit 1 if the outputs are stale")
	flags.BoolVar(&watch, "watch", false, "build again whenever the art or the settings are saved")
	flags.StringSliceVar(&opts.Scales, "scale", nil, "build only the scales of these `names`")
	flags.StringSliceVar(&opts.Platforms, "platform", nil, "build only the platforms of these `names`")
	must(cmd.RegisterFlagCompletionFunc("scale", completeTargets(func(t build.Target) string { return t.Scale })))
	must(cmd.RegisterFlagCompletionFunc("platform", completeTargets(func(t build.Target) string { return t.Platform })))
	forceFlag(cmd, &opts.Force)
	exclusiveFlags(cmd, "check", "watch")
	a.engineFlags(cmd)
	return cmd
}

// projectOf returns a way to read the project that the arguments mean, as it is at the time.
func (a *app) projectOf(args []string, opts *build.Options) (load func() (*build.Project, error), err error) {
	opts.Names = slices.DeleteFunc(slices.Clone(args), build.IsTPS)
	switch {
	case len(opts.Names) == 0 && len(args) > 0:
		return func() (*build.Project, error) { return build.FromTPS(args...), nil }, nil
	case len(opts.Names) < len(args):
		return nil, errors.New("give either the names of atlases or .tps files, not both")
	case a.config.Project == nil:
		return nil, errors.New("there is no atlas.toml here or above; write one with an [[atlas]] table, or name a .tps file")
	}
	return func() (*build.Project, error) {
		now, err := config.Read(a.config.Project.File)
		if err != nil {
			return nil, err
		}
		return now.Project, nil
	}, nil
}

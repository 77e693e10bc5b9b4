package main

import (
	"cmp"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/atlas/atlas/atlas/build"
	"github.com/atlas/atlas/atlas/inspect"
	"github.com/atlas/atlas/atlas/lint"
	"github.com/atlas/atlas/cmd/atlas/internal/config"
	"github.com/atlas/atlas/internal/plain"
	"github.com/atlas/atlas/runtime/preview"
)

// completeFiles has the shell offer folders, and files with these extensions.
func completeFiles(extensions ...string) cobra.CompletionFunc {
	return cobra.FixedCompletions(extensions, cobra.ShellCompDirectiveFilterFileExt)
}

// completeNoFiles keeps the shell from offering files for the flags that are not marked as paths.
func completeNoFiles(cmd *cobra.Command) {
	cmd.LocalFlags().VisitAll(func(flag *pflag.Flag) {
		_, isFile := flag.Annotations[cobra.BashCompFilenameExt]
		_, isFolder := flag.Annotations[cobra.BashCompSubdirsInDir]
		if _, has := cmd.GetFlagCompletionFunc(flag.Name); !has && !isFile && !isFolder && flag.NoOptDefVal == "" {
			must(cmd.RegisterFlagCompletionFunc(flag.Name, cobra.NoFileCompletions))
		}
	})
}

// startingWith keeps the names that go on from what is typed.
func startingWith(typed string, names []string) []cobra.Completion {
	return slices.DeleteFunc(names, func(name string) bool {
		return name == "" || !strings.HasPrefix(name, typed) || plain.Text(name) != name // a tab or a newline would garble the list
	})
}

// beforeLast is the finished part of a list with commas.
func beforeLast(typed string) string { return typed[:strings.LastIndexByte(typed, ',')+1] }

// completeRules completes the last of a list of rule ids.
func completeRules(_ *cobra.Command, _ []string, typed string) (ids []cobra.Completion, _ cobra.ShellCompDirective) {
	for _, rule := range lint.Rules() {
		ids = append(ids, cobra.CompletionWithDesc(beforeLast(typed)+rule.ID, rule.Summary))
	}
	return ids, cobra.ShellCompDirectiveNoFileComp
}

// completePreview offers files, and after a plist the names in it.
func completePreview(cmd *cobra.Command, args []string, typed string) ([]cobra.Completion, cobra.ShellCompDirective) {
	if len(args) == 0 {
		return completeFiles("plist", "json", "jsonl", "gz")(cmd, args, typed)
	}
	return startingWith(typed, preview.Names(args[0])), cobra.ShellCompDirectiveNoFileComp | cobra.ShellCompDirectiveKeepOrder
}

// completeFrames offers the frames of the atlases under the arguments. If none fits, the shell offers files.
func (a *app) completeFrames(_ *cobra.Command, args []string, typed string) (names []cobra.Completion, _ cobra.ShellCompDirective) {
	if described, err := inspect.Describe(a.game, args, inspect.Options{Frames: true}); err == nil {
		for _, atlas := range described.Atlases {
			for _, frame := range atlas.Frames {
				names = append(append(names, frame.Name), frame.Aliases...)
			}
		}
	}
	return distinct(startingWith(typed, names)), cobra.ShellCompDirectiveDefault
}

// completeAtlases offers the names of the project's atlases, or else TexturePacker projects.
func completeAtlases(cmd *cobra.Command, args []string, typed string) (names []cobra.Completion, _ cobra.ShellCompDirective) {
	for _, atlas := range configuredAtlases(cmd) {
		if !slices.Contains(args, atlas.Name) {
			names = append(names, atlas.Name)
		}
	}
	if names = startingWith(typed, names); len(names) == 0 {
		return completeFiles("tps")(cmd, args, typed)
	}
	return names, cobra.ShellCompDirectiveNoFileComp
}

// completeTargets completes the last of a list of the project's scales or platforms.
func completeTargets(nameOf func(build.Target) string) cobra.CompletionFunc {
	return func(cmd *cobra.Command, _ []string, typed string) (names []cobra.Completion, _ cobra.ShellCompDirective) {
		for _, atlas := range configuredAtlases(cmd) {
			for _, target := range atlas.Targets {
				if name := nameOf(target); name != "" {
					names = append(names, beforeLast(typed)+name)
				}
			}
		}
		return distinct(startingWith(typed, names)), cobra.ShellCompDirectiveNoFileComp
	}
}

// configuredAtlases is empty if the config is absent or broken, since completion has no place for an error.
func configuredAtlases(cmd *cobra.Command) []build.Atlas {
	settings, err := config.Read(cmp.Or(cmd.Flag("config").Value.String(), config.Find()))
	if err != nil || cmd.Flag("no-config").Changed {
		return nil
	}
	return settings.Project.Atlases
}

func distinct(names []string) []string {
	slices.Sort(names)
	return slices.Compact(names)
}

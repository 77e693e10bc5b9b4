package main

import (
	"cmp"
	"fmt"
	"os"

	"github.com/spf13/cobra"

	"github.com/atlas/atlas/internal/plain"
	"github.com/atlas/atlas/texture"
)

func newRootCommand(a *app) *cobra.Command {
	var global globalFlags
	root := &cobra.Command{
		Use:   "atlas",
		Short: "Check, preview, pack and shrink cocos2d-x sprite atlases",
		Long: `atlas checks, previews, packs and shrinks cocos2d-x sprite atlases.
What it says is what the engine does.

A PATH is a file, a folder (searched recursively) or a glob.
Exit codes: 0 fine; 1 findings, a failed gate or a difference; 2 could not run.`,
		Example: `  atlas validate res/
  atlas mem res/ --device android-etc1 --budget 64MiB
  atlas preview res/ -o art/index.html
  atlas shrink res/ -o small/ --device android-etc1`,
		Version:           versionText(),
		Args:              noSuchCommand,
		RunE:              func(cmd *cobra.Command, _ []string) error { return cmd.Help() },
		PersistentPreRunE: func(cmd *cobra.Command, _ []string) error { return global.apply(a, cmd) },
		SilenceUsage:      true,
		SilenceErrors:     true,
	}
	root.SetIn(a.stdin)
	root.SetOut(a.stdout)
	root.SetErr(a.stderr)
	root.SetVersionTemplate("{{.Version}}\n")
	root.SetFlagErrorFunc(flagError)
	global.register(a, root)
	completeNoFiles(root)
	root.AddGroup(checking, writing, running)
	for _, c := range commands {
		cmd := c.create(a)
		cmd.GroupID, cmd.Long = c.group.ID, cmd.Long+"\n\nManual: docs/"+c.manual
		if cmd.Flags().Lookup("format") == nil {
			a.offerFormats(cmd)
		}
		completeNoFiles(cmd)
		root.AddCommand(cmd)
	}
	return root
}

type globalFlags struct {
	json bool
	key  string
	configFlags
}

func (g *globalFlags) register(a *app, root *cobra.Command) {
	flags := root.PersistentFlags()
	flags.BoolVar(&g.json, "json", false, "short for --format json")
	flags.StringVar(&g.key, "ccz-key", "", "the `key` of encrypted CCZ textures (default: $ATLAS_CCZ_KEY)")
	flags.StringArrayVar(&a.game.SearchPaths, "search-path", nil, "another `folder` to search for a plist's texture, or a trace's or a scene's files (repeatable)")
	flags.StringArrayVar(&a.game.SearchOrder, "search-order", nil, "a `folder` that the game's paths start from; the first that has a file wins (repeatable)")
	flags.StringArrayVar(&a.game.Resolutions, "resolution", nil, "a resolution `folder`, such as hd, to try for each file before its own (repeatable)")
	must(root.MarkPersistentFlagDirname("search-path"))
	must(root.MarkPersistentFlagDirname("search-order"))
	g.configFlags.register(root)
}

func (g *globalFlags) apply(a *app, cmd *cobra.Command) (err error) {
	if err := cmp.Or(refuseEmpty(cmd), refuseClashes(cmd)); err != nil {
		return err
	}
	if g.json {
		if cmd.Flags().Changed("format") && a.format != "json" {
			return fmt.Errorf("--json and --format %s disagree; give one of them", a.format)
		}
		a.format = "json"
	}
	if a.game.Key, err = texture.ParseKey(cmp.Or(g.key, os.Getenv("ATLAS_CCZ_KEY"))); err != nil {
		return fmt.Errorf("--ccz-key or ATLAS_CCZ_KEY: %w", err)
	}
	if err := a.game.Check(); err != nil {
		return err
	}
	return g.configFlags.apply(a, cmd)
}

// offerFormats gives cmd a --format flag that takes text, json and any further formats.
func (a *app) offerFormats(cmd *cobra.Command, further ...string) {
	formats := append([]string{"text", "json"}, further...)
	a.format = "text"
	choiceFlag(cmd, &a.format, "format", "how to print the results: "+plain.List(formats, "or"), formats...)
}

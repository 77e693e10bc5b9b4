package main

import (
	"fmt"

	"github.com/spf13/cobra"

	"github.com/atlas/atlas/cmd/atlas/internal/config"
	"github.com/atlas/atlas/internal/files"
)

type configFlags struct {
	path     string
	disabled bool
}

func (c *configFlags) register(root *cobra.Command) {
	flags := root.PersistentFlags()
	flags.StringVar(&c.path, "config", "", "the project's settings `file` (default: the nearest "+config.Name+" in or above the working folder)")
	flags.BoolVar(&c.disabled, "no-config", false, "read no "+config.Name)
	must(root.MarkPersistentFlagFilename("config", "toml"))
	root.MarkFlagsMutuallyExclusive("config", "no-config")
}

// apply reads the config, and takes from it whatever the command line leaves open.
func (c *configFlags) apply(a *app, cmd *cobra.Command) (err error) {
	// Help and completion print no results, and must work beside a broken config.
	if c.disabled || cmd.Flags().Lookup("format") == nil {
		return nil
	}
	if c.path == "" {
		if c.path = config.Find(); c.path == "" {
			return nil
		}
	}
	if a.config, err = config.Read(c.path); err != nil {
		return err
	}
	for name, value := range a.config.Flags(cmd.Name()) {
		if flag := cmd.Flags().Lookup(name); flag != nil && !flag.Changed {
			if err := cmd.Flags().Set(name, value); err != nil {
				return fmt.Errorf("%s: %w", c.path, err)
			}
		}
	}
	for _, dir := range a.config.Folders() {
		if !files.IsFolder(dir) {
			return fmt.Errorf("%s: the search path %s is not a folder; check its spelling", c.path, dir)
		}
		a.loader.SearchPaths = append(a.loader.SearchPaths, dir)
	}
	return nil
}

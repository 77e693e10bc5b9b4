package main

import (
	"github.com/spf13/cobra"

	"github.com/atlas/atlas/atlas/game"
	"github.com/atlas/atlas/cmd/atlas/internal/config"
	"github.com/atlas/atlas/diag"
	"github.com/atlas/atlas/internal/bytesize"
)

type configFlags struct {
	path     string
	disabled bool
}

func (c *configFlags) register(root *cobra.Command) {
	flags := root.PersistentFlags()
	flags.StringVar(&c.path, "config", "", "the project's settings `file` (default: the nearest "+game.ConfigName+" in or above the working folder)")
	flags.BoolVar(&c.disabled, "no-config", false, "read no "+game.ConfigName)
	must(root.MarkPersistentFlagFilename("config", "toml"))
	exclusiveFlags(root, "config", "no-config")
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
	if err := a.config.Game.Check(); err != nil {
		return diag.At(c.path, 0, err)
	}
	typed := a.game.Options
	a.game.Options = a.config.Game
	o := &a.game.Options
	o.Key, o.Engine, o.Warn, o.Progress = typed.Key, typed.Engine, typed.Warn, typed.Progress
	o.SearchPaths = append(typed.SearchPaths, o.SearchPaths...)
	fromConfig(cmd, "engine", &o.Engine.Version, a.config.Game.Engine.Version)
	fromConfig(cmd, "device", &o.Engine.Device, a.config.Game.Engine.Device)
	fromConfig(cmd, "default-format", &o.Engine.DefaultFormat, a.config.Game.Engine.DefaultFormat)
	if typed.SearchOrder != nil {
		o.SearchOrder = typed.SearchOrder
	}
	if typed.Resolutions != nil {
		o.Resolutions = typed.Resolutions
	}
	return nil
}

// fromConfig gives an option the value that the config has for it, unless its flag was typed.
func fromConfig[T comparable](cmd *cobra.Command, flag string, option *T, configured T) {
	var unset T
	if configured != unset && !cmd.Flags().Changed(flag) {
		*option = configured
	}
}

// budget is that of the flag, else that of the config, else nil.
func (a *app) budget(cmd *cobra.Command, typed bytesize.Size) *bytesize.Size {
	if cmd.Flags().Changed("budget") {
		return &typed
	}
	return a.config.Budget
}

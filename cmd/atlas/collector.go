package main

import (
	"github.com/spf13/cobra"

	"github.com/atlas/atlas/collector"
)

func newCollectorCommand(a *app) *cobra.Command {
	return a.printingGameFile("AtlasCollector", collector.Lua, collector.CPP, &cobra.Command{
		Use:   "collector lua|cpp",
		Short: "Print the file that frees a game's idle textures",
		Long: `Print the collector: one file that goes into a cocos2d-x game, frees the textures
that are no longer used, and reloads them on demand. "atlas gc-report --sweep"
prints the call that starts it.`,
		Example: `  atlas collector lua > src/AtlasCollector.lua
  atlas collector cpp > Classes/AtlasCollector.h`,
	})
}

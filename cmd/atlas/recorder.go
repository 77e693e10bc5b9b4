package main

import (
	"github.com/spf13/cobra"

	"github.com/atlas/atlas/recorder"
)

func newRecorderCommand(a *app) *cobra.Command {
	return a.printingGameFile("AtlasRecorder", recorder.Lua, recorder.CPP, &cobra.Command{
		Use:   "recorder lua|cpp",
		Short: "Print the file that makes a game write a trace",
		Long: `Print a recorder: one file that goes into a cocos2d-x game, starts with one
call, and writes the trace that gc-report and preview read. Its first lines say
how to start it.`,
		Example: `  atlas recorder lua > src/AtlasRecorder.lua
  atlas recorder cpp > Classes/AtlasRecorder.h`,
	})
}

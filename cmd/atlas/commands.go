package main

import "github.com/spf13/cobra"

// commands lists the subcommands. Each has a file of its own.
var commands = []func(*app) *cobra.Command{
	newInspectCommand,
	newRecorderCommand,
	newCollectorCommand,
	newPackCommand,
	newBuildCommand,
	newRepackCommand,
	newShrinkCommand,
	newUnpackCommand,
	newConvertCommand,
	newDiffCommand,
	newValidateCommand,
	newUsesCommand,
	newPreviewCommand,
	newGCReportCommand,
	newMemCommand,
}

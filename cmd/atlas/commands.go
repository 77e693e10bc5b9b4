package main

import "github.com/spf13/cobra"

// The groups of atlas --help.
var (
	checking = &cobra.Group{ID: "check", Title: "Check a game:"}
	writing  = &cobra.Group{ID: "write", Title: "Make and change atlases:"}
	running  = &cobra.Group{ID: "run", Title: "Free memory while a game runs:"}
)

// commands lists the subcommands. Each has a file of its own.
var commands = []struct {
	create func(*app) *cobra.Command
	group  *cobra.Group
	manual string // its page in docs
}{
	{newInspectCommand, checking, "validate.md"},
	{newValidateCommand, checking, "validate.md"},
	{newUsesCommand, checking, "uses.md"},
	{newMemCommand, checking, "memory.md"},
	{newDiffCommand, checking, "diff.md"},
	{newPreviewCommand, checking, "preview.md"},
	{newShrinkCommand, writing, "shrink.md"},
	{newBuildCommand, writing, "build.md"},
	{newPackCommand, writing, "pack.md"},
	{newRepackCommand, writing, "pack.md"},
	{newUnpackCommand, writing, "pack.md"},
	{newConvertCommand, writing, "diff.md"},
	{newRecorderCommand, running, "record.md"},
	{newGCReportCommand, running, "collector.md"},
	{newCollectorCommand, running, "add-collector.md"},
}

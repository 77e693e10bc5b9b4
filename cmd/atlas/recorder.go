package main

import (
	"fmt"
	"io"
	"strings"

	"github.com/spf13/cobra"

	"github.com/atlas/atlas/cmd/atlas/internal/report"
	"github.com/atlas/atlas/recorder"
)

type recorderFile struct {
	Version int    `json:"version"`
	Name    string `json:"name"`
	Source  string `json:"source"`
}

var recorderFiles = map[string]recorderFile{
	"lua": {report.Version, "AtlasRecorder.lua", recorder.Lua},
	"cpp": {report.Version, "AtlasRecorder.h", recorder.CPP},
}

func newRecorderCommand(a *app) *cobra.Command {
	return &cobra.Command{
		Use:   "recorder lua|cpp",
		Short: "Print the file that makes a game write a trace",
		Long: `Print a recorder: one file that goes into a cocos2d-x 3.x game, starts with one
call, and writes the trace that gc-report and preview read. Its first lines say
how to start it, and docs/record.md what it can and cannot see.`,
		Example: `  atlas recorder lua > src/AtlasRecorder.lua
  atlas recorder cpp > Classes/AtlasRecorder.h`,
		Args:      needArgs(1, 1),
		ValidArgs: []string{"lua", "cpp"},
		RunE: func(_ *cobra.Command, args []string) error {
			file, ok := recorderFiles[strings.ToLower(args[0])]
			if !ok {
				return fmt.Errorf("there is no recorder for %q; choose lua or cpp", args[0])
			}
			if a.format == "json" {
				return report.JSON(a.stdout, file)
			}
			_, err := io.WriteString(a.stdout, file.Source)
			return err
		},
	}
}

package main

import (
	"io"
	"strings"

	"github.com/spf13/cobra"

	"github.com/atlas/atlas/cmd/atlas/internal/report"
	"github.com/atlas/atlas/diag"
)

// gameFile is a source file that a game includes.
type gameFile struct {
	Version int    `json:"version"`
	Name    string `json:"name"`
	Source  string `json:"source"`
}

// printingGameFile makes a command print a file in the language that its argument names.
func (a *app) printingGameFile(name, lua, cpp string, cmd *cobra.Command) *cobra.Command {
	byLanguage := map[string]gameFile{"lua": {report.Version, name + ".lua", lua}, "cpp": {report.Version, name + ".h", cpp}}
	cmd.Args, cmd.ValidArgs = needArgs(1, 1), []string{"lua", "cpp"}
	cmd.RunE = func(_ *cobra.Command, args []string) error {
		file, ok := byLanguage[strings.ToLower(args[0])]
		if !ok {
			return diag.Errorf("", 0, "there is no %s for %q", cmd.Name(), args[0]).WithFix("choose lua or cpp")
		}
		if a.format == "json" {
			return a.print(report.Report{JSON: file})
		}
		_, err := io.WriteString(a.stdout, file.Source)
		return err
	}
	return cmd
}

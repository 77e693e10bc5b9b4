package main

import (
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/atlas/atlas/atlas/game"
	"github.com/atlas/atlas/cmd/atlas/internal/config"
	"github.com/atlas/atlas/cmd/atlas/internal/report"
	"github.com/atlas/atlas/diag"
)

// The exit codes.
const (
	exitFine        = 0
	exitFailed      = 1 // findings, a failed gate or a difference
	exitCouldNotRun = 2
)

// errFailed ends a command with exit code 1. The command has already said why.
var errFailed = errors.New("failed")

// app is what all commands share: the streams, the global flags, and the outcome so far.
type app struct {
	stdin  io.Reader
	stdout *report.Output // run flushes it and reports a failed write
	stderr io.Writer

	format string // one of those that the command offers
	game   *game.Game
	config *config.Config // empty without an atlas.toml

	hadProblem bool
	warnings   []diag.Diagnostic // told since the last report
}

// run is the whole program. It returns the exit code.
func run(args []string, stdin io.Reader, stdout, stderr io.Writer) int {
	a := &app{stdin: stdin, stdout: report.NewOutput(stdout), stderr: stderr, game: &game.Game{}, config: &config.Config{}}
	a.game.Progress = func(step string, total int) game.Progress { return report.NewProgress(stderr, step, int64(total)) }
	a.game.Warn = func(d diag.Diagnostic) { a.tell(d) }
	root := newRootCommand(a)
	root.SetArgs(args)
	err := root.Execute()
	if writeErr := a.stdout.Flush(); writeErr != nil {
		err = fmt.Errorf("the results are incomplete: %w", writeErr)
	}
	failed := errors.Is(err, errFailed)
	if err != nil && !failed {
		a.problem(err)
	}
	switch {
	case a.hadProblem:
		return exitCouldNotRun
	case failed:
		return exitFailed
	}
	return exitFine
}

// problem reports an input that could not be used. The command may go on with
// its other inputs, and then exits with code 2.
func (a *app) problem(err error) {
	if joined, ok := err.(interface{ Unwrap() []error }); ok && strings.Contains(err.Error(), "\n") {
		for _, each := range joined.Unwrap() {
			a.problem(each)
		}
		return
	}
	a.hadProblem = true
	a.tell(diag.From(err))
}

// problems reports each error that is not nil.
func (a *app) problems(errs []error) {
	for _, err := range errs {
		if err != nil {
			a.problem(err)
		}
	}
}

// tell prints diagnostics on stderr. They do not change the exit code.
func (a *app) tell(diagnostics ...diag.Diagnostic) {
	_ = a.stdout.Flush() // keeps the two streams in order; run reports a failure
	out := report.NewOutput(a.stderr)
	for _, d := range diagnostics {
		report.Tell(out, d)
		if d.Severity != diag.Error {
			a.warnings = append(a.warnings, d)
		}
	}
	_ = out.Flush()
}

// print prints a command's report in the format that was asked for. It returns errFailed if the report says so.
func (a *app) print(r report.Report) error {
	r.Warnings, a.warnings = a.warnings, nil
	if err := r.Write(a.stdout, a.format); err != nil || !r.Failed {
		return err
	}
	return errFailed
}

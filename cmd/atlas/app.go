package main

import (
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/atlas/atlas/atlas"
	"github.com/atlas/atlas/cmd/atlas/internal/config"
	"github.com/atlas/atlas/cmd/atlas/internal/report"
	"github.com/atlas/atlas/internal/plain"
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
	loader *atlas.Loader
	config *config.Config // empty without an atlas.toml

	ignored    []string // the files that find passed over
	hadProblem bool
}

// run is the whole program. It returns the exit code.
func run(args []string, stdin io.Reader, stdout, stderr io.Writer) int {
	a := &app{stdin: stdin, stdout: report.NewOutput(stdout), stderr: stderr, loader: &atlas.Loader{}, config: &config.Config{}}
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
	a.say(report.Bad, "error", err.Error())
}

// problems reports each error that is not nil.
func (a *app) problems(errs []error) {
	for _, err := range errs {
		if err != nil {
			a.problem(err)
		}
	}
}

// warn tells the user something that does not change the exit code.
func (a *app) warn(format string, args ...any) {
	a.say(report.Caution, "warning", fmt.Sprintf(format, args...))
}

func (a *app) warnAll(warnings []string) {
	for _, warning := range warnings {
		a.warn("%s", warning)
	}
}

// print prints a result as JSON or as text.
func (a *app) print(result interface{ Text(io.Writer) }) error {
	if a.format == "json" {
		return report.JSON(a.stdout, result)
	}
	result.Text(a.stdout)
	return nil
}

func (a *app) say(style report.Style, label, message string) {
	_ = a.stdout.Flush() // keeps the two streams in order; run reports a failure
	out := report.NewOutput(a.stderr)
	fmt.Fprintf(out, "atlas: %s: %s\n", report.Paint(out, style, label), plain.Text(message))
	_ = out.Flush()
}

// progress starts a bar on stderr, if that is a terminal.
func (a *app) progress(label string, total int) *report.Progress {
	return report.NewProgress(a.stderr, label, int64(total))
}

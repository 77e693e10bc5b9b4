package main

import (
	"errors"
	"fmt"
	"slices"
	"strconv"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/atlas/atlas/internal/plain"
	"github.com/atlas/atlas/internal/suggest"
)

// needArgs accepts from least to most arguments, or any number from least if most is -1.
func needArgs(least, most int) cobra.PositionalArgs {
	return func(cmd *cobra.Command, args []string) error {
		if len(args) >= least && (most < 0 || len(args) <= most) {
			return nil
		}
		return fmt.Errorf("got %s, but the usage is: %s %s; see %s --help",
			plain.Count(len(args), "argument"), cmd.Root().Name(), cmd.Use, cmd.CommandPath())
	}
}

func noSuchCommand(root *cobra.Command, args []string) error {
	if len(args) == 0 {
		return nil
	}
	var names []string
	for _, cmd := range root.Commands() {
		names = append(names, cmd.Name())
	}
	return fmt.Errorf("there is no command %q%s", args[0], wayOut(root, args[0], names))
}

// flagTakes says what each of package strconv's functions wants, since their errors do not.
var flagTakes = map[string]string{
	"ParseBool": "true or false", "ParseFloat": "a number", "ParseInt": "a whole number", "Atoi": "a whole number",
	"ParseUint": "a whole number, 0 or more",
}

func flagError(cmd *cobra.Command, err error) error {
	if invalid, ok := errors.AsType[*pflag.InvalidValueError](err); ok {
		cause := invalid.Unwrap().Error()
		if number, ok := errors.AsType[*strconv.NumError](err); ok {
			cause = "give " + flagTakes[number.Func]
			if errors.Is(number, strconv.ErrRange) {
				cause = "that is too large"
			}
		}
		return fmt.Errorf("--%s cannot be %q: %s", invalid.GetFlag().Name, invalid.GetValue(), cause)
	}
	unknown, ok := errors.AsType[*pflag.NotExistError](err)
	if !ok {
		return err
	}
	var names []string
	cmd.Flags().VisitAll(func(flag *pflag.Flag) { names = append(names, "--"+flag.Name) })
	return fmt.Errorf("%w%s", err, wayOut(cmd, "--"+unknown.GetSpecifiedName(), names))
}

func wayOut(cmd *cobra.Command, typed string, known []string) string {
	if hint := suggest.Hint(typed, slices.Values(known)); hint != "" {
		return hint
	}
	return "; see " + cmd.CommandPath() + " --help"
}

// must is for errors that only a mistake in declaring a command can cause.
func must(err error) {
	if err != nil {
		panic("atlas: " + err.Error())
	}
}

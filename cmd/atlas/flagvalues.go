package main

import (
	"errors"
	"fmt"
	"image"
	"slices"
	"strconv"
	"strings"

	"github.com/atlas/atlas/atlas/pack"
	"github.com/atlas/atlas/plistfmt"
	"github.com/atlas/atlas/texture"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/atlas/atlas/internal/bytesize"
	"github.com/atlas/atlas/internal/plain"
)

// choiceFlag adds a flag that takes one of a few values, in any case, and that
// the shell completes. Each is spelled as fmt prints it. The default is *target.
func choiceFlag[T any](cmd *cobra.Command, target *T, name, usage string, values ...T) {
	flag := &choice[T]{target: target, values: values}
	for _, value := range values {
		flag.names = append(flag.names, fmt.Sprint(value))
	}
	cmd.Flags().Var(flag, name, usage)
	must(cmd.RegisterFlagCompletionFunc(name, cobra.FixedCompletions(flag.names, cobra.ShellCompDirectiveNoFileComp)))
}

type choice[T any] struct {
	target *T
	values []T
	names  []string
}

func (c *choice[T]) Set(text string) error {
	i := slices.IndexFunc(c.names, func(name string) bool { return strings.EqualFold(name, text) })
	if i < 0 {
		return errors.New("choose " + plain.List(c.names, "or"))
	}
	*c.target = c.values[i]
	return nil
}

// String is empty while the flag holds none of its choices, so that the help shows no default.
func (c *choice[T]) String() string {
	if name := fmt.Sprint(*c.target); slices.Contains(c.names, name) {
		return name
	}
	return ""
}

func (*choice[T]) Type() string { return "name" }

// sizeFlag adds a flag for an amount of memory, which is zero unless it is given.
func sizeFlag(cmd *cobra.Command, target *bytesize.Size, name, usage string) {
	cmd.Flags().Var(target, name, usage)
	cmd.Flags().Lookup(name).DefValue = ""
}

// allowEmpty marks a flag whose empty value has a meaning.
func allowEmpty(cmd *cobra.Command, name string) {
	must(cmd.Flags().SetAnnotation(name, emptyAllowed, []string{}))
}

const emptyAllowed = "empty-allowed"

// refuseEmpty keeps an unset variable, as in --baseline "$FILE", from turning a check off.
func refuseEmpty(cmd *cobra.Command) (err error) {
	cmd.Flags().Visit(func(flag *pflag.Flag) {
		values := []string{flag.Value.String()}
		if list, ok := flag.Value.(pflag.SliceValue); ok {
			values = list.GetSlice()
		}
		blank := len(values) == 0 || slices.ContainsFunc(values, func(value string) bool { return strings.TrimSpace(value) == "" })
		// Flags of other types refuse an empty value as they parse it.
		if _, allowed := flag.Annotations[emptyAllowed]; blank && !allowed && strings.HasPrefix(flag.Value.Type(), "string") {
			err = fmt.Errorf("--%s is empty, as it would be from a variable that is not set; give it a value, or leave it out", flag.Name)
		}
	})
	return err
}

// exclusiveFlags lets a user give only one of these flags.
func exclusiveFlags(cmd *cobra.Command, names ...string) {
	cmd.MarkFlagsMutuallyExclusive(names...) // completion then offers none of the others
	for _, name := range names {
		must(cmd.Flags().SetAnnotation(name, exclusiveWith, names))
	}
}

const exclusiveWith = "exclusive-with"

// refuseClashes runs before cobra's own check, whose message is hard to read.
func refuseClashes(cmd *cobra.Command) (err error) {
	cmd.Flags().Visit(func(flag *pflag.Flag) {
		for _, other := range flag.Annotations[exclusiveWith] {
			if err == nil && other != flag.Name && cmd.Flags().Changed(other) {
				err = flagClash(flag.Name, other)
			}
		}
	})
	return err
}

func flagClash(flag, other string) error {
	return fmt.Errorf("--%s and --%s do not go together; give one of them", flag, other)
}

func flagNeeds(flag, needed string) error {
	return fmt.Errorf("--%s does nothing without --%s; add that, or leave it out", flag, needed)
}

// checkRange refuses a flag's value that lies outside its bounds, or is no number.
func checkRange[N int | int64 | float64](flag string, value, least, most N) error {
	if value >= least && value <= most {
		return nil
	}
	decimal := func(n N) string { return strconv.FormatFloat(float64(n), 'f', -1, 64) }
	return fmt.Errorf("--%s %v is out of range; use %s to %s", flag, value, decimal(least), decimal(most))
}

// parseDimensions reads WIDTHxHEIGHT. A side that is no number is zero.
func parseDimensions(text string) (size image.Point) {
	width, height, _ := strings.Cut(strings.ToLower(text), "x")
	size.X, _ = strconv.Atoi(strings.TrimSpace(width))
	size.Y, _ = strconv.Atoi(strings.TrimSpace(height))
	return size
}

// pageSize is a flag's value: one side for both, or WIDTHxHEIGHT.
type pageSize image.Point

func (s *pageSize) Set(text string) error {
	size, err := pack.ParsePageSize(text)
	*s = pageSize(size)
	return err
}

func (*pageSize) String() string { return "" }
func (*pageSize) Type() string   { return "pixels" }

// factors is a flag's value: numbers with commas between them. It may be repeated.
type factors []float64

func (f *factors) Set(text string) error {
	for part := range strings.SplitSeq(text, ",") {
		factor, err := strconv.ParseFloat(strings.TrimSpace(part), 64)
		if err != nil {
			return errors.New("give factors, as 0.5 or 1,0.5")
		}
		*f = append(*f, factor)
	}
	return nil
}

func (*factors) String() string { return "" }
func (*factors) Type() string   { return "factors" }

// anchor is a flag's value: X,Y.
type anchor struct{ point **plistfmt.Point }

func (a anchor) Set(text string) error {
	var pair factors
	if pair.Set(text) != nil || len(pair) != 2 {
		return errors.New("give two numbers, as 0.5,0")
	}
	*a.point = &plistfmt.Point{X: float32(pair[0]), Y: float32(pair[1])}
	return nil
}

func (anchor) String() string { return "" }
func (anchor) Type() string   { return "x,y" }

// pixelFormat is a flag's value that takes any of a format's names.
type pixelFormat texture.PixelFormat

func (f *pixelFormat) Set(text string) error {
	format, err := texture.ParsePixelFormat(text)
	if err != nil || !slices.Contains(texture.WritableFormats(), format) {
		return errors.New("choose " + alternatives(texture.WritableFormats()))
	}
	*f = pixelFormat(format)
	return nil
}

func (*pixelFormat) String() string { return "" }
func (*pixelFormat) Type() string   { return "name" }

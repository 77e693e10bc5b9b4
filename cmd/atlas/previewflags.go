package main

import (
	"cmp"
	"errors"
	"fmt"
	"image"
	"image/color"
	"maps"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/atlas/atlas/atlas/game"
	"github.com/atlas/atlas/internal/files"
	"github.com/atlas/atlas/internal/limit"
	"github.com/atlas/atlas/internal/plain"
	"github.com/atlas/atlas/runtime/canvas"
	"github.com/atlas/atlas/runtime/preview"
	"github.com/atlas/atlas/runtime/scene"
)

type previewFlags struct {
	options preview.Options
	trace   traceFlags

	background, size string
	maxDrawCalls     int
	window, explain  bool
}

var backgrounds = map[string]string{"transparent": "#00000000", "black": "#000000", "grey": "#808080", "white": "#ffffff"}

func (f *previewFlags) register(a *app, cmd *cobra.Command) {
	o, flags := &f.options, cmd.Flags()
	names := slices.Sorted(maps.Keys(backgrounds))
	flags.StringVarP(&o.Output, "output", "o", "", "the `file` to write: .png, with --animate also .gif, or .html for a page of all the art")
	flags.BoolVar(&f.window, "window", false, "show the picture in a window")
	o.Backend = canvas.Auto
	choiceFlag(cmd, &o.Backend, "backend", "what draws: auto, gl or software", canvas.Auto, canvas.GL, canvas.Software)
	flags.StringVar(&f.background, "background", "", "the `colour` behind the sprites: #rrggbb, #rrggbbaa, "+plain.List(names, "or"))
	flags.Float32Var(&o.Blur.Radius, "blur", 0, fmt.Sprintf("blur every sprite by this `radius` in texels, up to %d", limit.BlurRadius))
	flags.IntVar(&o.Blur.Samples, "blur-samples", 0, "use the engine's example blur, faults included, with `N` samples")
	flags.BoolVar(&o.Raw, "raw", false, "write the framebuffer's bytes unchanged, with no labels or marks")

	flags.BoolVar(&o.Page, "page", false, "show the texture as packed, with outlines, names, rotation marks and meshes")
	flags.BoolVar(&o.Labels, "labels", false, "put frames on a checkerboard, with their names (default: unless frames are named)")
	flags.Float32Var(&o.Scale, "scale", 0, "draw frames or the page larger or smaller by this `factor`")
	flags.StringArrayVar(&o.Atlases, "atlas", nil, "another `plist` to take frames from (repeatable)")
	flags.BoolVar(&o.Animate, "animate", false, "play the frames, or a scene's animations, in a loop")
	flags.Float64Var(&o.Delay, "delay", 0, fmt.Sprintf("the `seconds` that each frame lasts (default: the animation's own, or %v)", scene.DefaultDelay))
	flags.Float64Var(&o.Duration, "duration", 0, "the `seconds` of a scene to play (default: until its loops end together)")
	flags.Int64Var(&o.AtFrame, "at-frame", 0, "draw frame `N` of a trace, or of a scene at 60 frames a second")
	flags.StringVar(&f.size, "size", "", "the screen of a scene or a trace, as `WIDTHxHEIGHT`")
	f.trace.register(cmd)
	a.engineFlags(cmd)

	flags.BoolVar(&o.Overdraw, "overdraw", false, "colour each pixel by how many times it is drawn")
	flags.BoolVar(&f.explain, "explain", false, "list the draw calls, what ended each, and what sharing an atlas would save")
	flags.IntVar(&f.maxDrawCalls, "max-draw-calls", 0, "exit 1 if there are more than `N` draw calls")
	flags.StringVar(&o.Expect.Path, "expect", "", "exit 1 unless the picture matches this PNG `file`")
	flags.IntVar(&o.Expect.Tolerance, "tolerance", 2, "the `levels`, of 255, by which a channel may differ from --expect")
	flags.Float64Var(&o.Expect.Allowed, "max-different", 0, "the `percentage` of pixels that may differ by more than --tolerance")
	flags.StringVar(&o.Expect.Difference, "diff", "", "the `file` that shows a mismatch (default: NAME.diff.png beside -o, or else beside --expect)")

	must(cmd.RegisterFlagCompletionFunc("background", cobra.FixedCompletions(names, cobra.ShellCompDirectiveNoFileComp)))
	must(cmd.MarkFlagFilename("atlas", "plist"))
	must(cmd.MarkFlagFilename("expect", "png"))
	must(cmd.MarkFlagFilename("diff", "png"))
	must(cmd.MarkFlagFilename("output", "png", "gif", "html"))
}

// A flag that would do nothing is refused, so that no check is skipped in silence.
var (
	previewFlagInputs = map[string][]preview.Input{
		"page": {preview.Plist}, "labels": {preview.Plist}, "scale": {preview.Plist}, "atlas": {preview.Plist}, "delay": {preview.Plist},
		"animate": {preview.Plist, preview.Scene}, "duration": {preview.Scene},
		"at-frame": {preview.Scene, preview.Trace}, "size": {preview.Scene, preview.Trace},
		"root": {preview.Trace}, "map-path": {preview.Trace},
	}
	previewFlagNeeds = map[string]string{
		"delay": "animate", "duration": "animate", "blur-samples": "blur", "tolerance": "expect", "max-different": "expect", "diff": "expect",
	}
	previewFlagClashes = map[string][]string{
		"window":   {"output", "expect", "explain", "max-draw-calls", "raw"},
		"animate":  {"expect", "page", "labels", "at-frame", "overdraw"},
		"page":     {"overdraw", "blur", "labels", "atlas"},
		"labels":   {"raw", "overdraw"},
		"overdraw": {"background"},
	}
)

// settle checks the flags against the input and each other, and fills in the defaults.
func (f *previewFlags) settle(a *app, cmd *cobra.Command, args []string) (err error) {
	o, given := &f.options, cmd.Flags().Changed
	if o.Path, err = a.oneFile(args[0]); err != nil {
		return err
	}
	input, err := preview.InputOf(o.Path)
	if err != nil {
		return err
	}
	if o.Trace, err = f.trace.source(a, o.Path); err != nil {
		return err
	}
	o.Names, o.Game, o.Trace.Game = args[1:], a.game, nil
	if err := cmp.Or(f.checkInput(input, given), checkPreviewFlags(input, cmd), f.checkRanges(given), f.checkOutputs()); err != nil {
		return err
	}
	if !given("labels") {
		o.Labels = len(o.Names) == 0 && !o.Raw && !o.Overdraw
	}
	if given("max-draw-calls") {
		o.MaxDrawCalls = &f.maxDrawCalls
	}
	if beside := cmp.Or(o.Output, o.Expect.Path); o.Expect.Path != "" && o.Expect.Difference == "" {
		o.Expect.Difference = files.TrimExt(beside) + ".diff.png"
	}
	if given("size") {
		if o.Size, err = parseScreen(f.size); err != nil {
			return err
		}
	}
	if given("background") {
		o.Background, err = parseBackground(f.background)
	}
	return err
}

// oneFile expands a glob or a folder, which must then stand for one file.
func (a *app) oneFile(arg string) (string, error) {
	if arg == "-" {
		return arg, nil
	}
	selected := a.game.Select([]string{arg}, func(path string) bool {
		_, err := preview.InputOf(path)
		return err == nil
	})
	switch found, problems := selected.Files, selected.Problems; {
	case len(problems) > 0:
		return "", problems[0]
	case len(found) == 0:
		return "", fmt.Errorf("found nothing to preview in %s; name a plist, a scene or a trace, or see its images with -o art/index.html", arg)
	case len(found) > 1:
		return "", fmt.Errorf("%s stands for %s, and a preview shows one; name it, such as %s, or see all the art with -o art/index.html", arg, plain.Count(len(found), "file"), found[0].Path)
	}
	return selected.Files[0].Path, nil
}

func (f *previewFlags) checkInput(input preview.Input, given func(string) bool) error {
	switch o := f.options; {
	case len(o.Names) > 0 && (input != preview.Plist || game.IsPlist(o.Names[0])):
		return fmt.Errorf("%s follows %s, but a preview shows one file; only the names of frames may follow a plist, and --atlas adds another", o.Names[0], o.Path)
	case input == preview.Trace && !given("at-frame"):
		return fmt.Errorf("%s is a trace; choose its moment with --at-frame N", o.Path)
	case o.Path == "-" && f.window:
		return errors.New("--window reads a trace more than once; save standard input to a file first")
	}
	return nil
}

func checkPreviewFlags(input preview.Input, cmd *cobra.Command) (err error) {
	on := func(name string) bool {
		flag := cmd.Flags().Lookup(name)
		return flag.Changed && flag.Value.String() != "false"
	}
	cmd.Flags().Visit(func(flag *pflag.Flag) {
		name := flag.Name
		inputs, needed, clash := previewFlagInputs[name], previewFlagNeeds[name], slices.IndexFunc(previewFlagClashes[name], on)
		switch {
		case err != nil || !on(name):
		case inputs != nil && !slices.Contains(inputs, input):
			err = fmt.Errorf("--%s does not apply to %s; leave it out", name, input)
		case needed != "" && !on(needed):
			err = flagNeeds(name, needed)
		case clash >= 0:
			err = flagClash(name, previewFlagClashes[name][clash])
		}
	})
	return err
}

func (f *previewFlags) checkRanges(given func(string) bool) error {
	o := f.options
	for _, r := range []struct {
		name               string
		value, least, most float64
	}{
		{"blur", float64(o.Blur.Radius), 0, limit.BlurRadius},
		{"blur-samples", float64(o.Blur.Samples), 1, limit.BlurSamples},
		{"scale", float64(o.Scale), 1.0 / 64, 64},
		{"delay", o.Delay, scene.MinDelay, scene.MaxDelay},
		{"duration", o.Duration, scene.MinDelay, 3600},
		{"at-frame", float64(o.AtFrame), 0, limit.FrameNumber},
		{"max-draw-calls", float64(f.maxDrawCalls), 0, limit.SceneNodes},
		{"tolerance", float64(o.Expect.Tolerance), 0, 255},
		{"max-different", o.Expect.Allowed, 0, 100},
	} {
		if err := checkRange(r.name, r.value, r.least, r.most); given(r.name) && err != nil {
			return err
		}
	}
	return nil
}

func (f *previewFlags) checkOutputs() error {
	switch output, diff := f.options.Output, f.options.Expect.Difference; {
	case diff != "" && (!files.HasExt(diff, ".png") || diff == output):
		return fmt.Errorf("--diff %s: give it a .png file of its own", diff)
	case output == "", files.HasExt(output, ".png"), files.HasExt(output, ".gif", ".apng") && f.options.Animate:
		return nil
	default:
		return fmt.Errorf("-o %s: a picture is written as .png, and with --animate also as .gif; a page of all the art is .html", output)
	}
}

func parseScreen(text string) (image.Point, error) {
	size := parseDimensions(text)
	if min(size.X, size.Y) < 1 || max(size.X, size.Y) > limit.ImageSide {
		return image.Point{}, fmt.Errorf("--size %q: write it like 960x640, with each side from 1 to %d", text, limit.ImageSide)
	}
	return size, nil
}

func parseBackground(text string) (*color.RGBA, error) {
	colour, err := scene.ParseColor(cmp.Or(backgrounds[strings.Replace(strings.ToLower(text), "gray", "grey", 1)], text))
	if err != nil {
		return nil, fmt.Errorf("--background: %w, or as %s", err, plain.List(slices.Sorted(maps.Keys(backgrounds)), "or"))
	}
	return &colour, nil
}

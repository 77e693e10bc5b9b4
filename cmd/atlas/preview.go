package main

import (
	"cmp"
	"fmt"
	"image"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/atlas/atlas/cmd/atlas/internal/preview"
	"github.com/atlas/atlas/cmd/atlas/internal/report"
	"github.com/atlas/atlas/internal/plain"
	"github.com/atlas/atlas/runtime"
	"github.com/atlas/atlas/runtime/trace"
)

func newPreviewCommand(a *app) *cobra.Command {
	var flags previewFlags
	cmd := &cobra.Command{
		Use:   "preview PLIST [FRAME...] | SCENE.json | TRACE.jsonl",
		Short: "Draw frames, an animation, a scene or a moment of a trace",
		Long: `Draw what the game would draw, and count its draw calls.

  PLIST             a contact sheet of every frame, with its name
  PLIST FRAME...    those frames, side by side or played with --animate;
                    a FRAME is a name, an alias or a glob such as 'run_*'
  PLIST ANIMATION   the frames of an animation, from an animation plist
  SCENE.json        a tree of sprites
  TRACE.jsonl       the frame of a replay that --at-frame names

The picture goes to -o, or into a --window that follows changes to the files.
The exit code is 1 if --max-draw-calls or --expect fails.`,
		Example: `  atlas preview res/hero.plist -o sheet.png
  atlas preview res/hero.plist --page -o page.png
  atlas preview res/hero.plist idle.png --blur 6 -o soft.png
  atlas preview res/hero.plist 'run_*' --animate -o run.gif
  atlas preview res/animations.plist run --animate --window
  atlas preview scene.json --explain --max-draw-calls 12
  atlas preview scene.json --expect golden.png
  atlas preview trace.jsonl --at-frame 1500 -o boss.png`,
		Args:              needArgs(1, -1),
		ValidArgsFunction: completePreview,
		RunE: func(cmd *cobra.Command, args []string) error {
			if err := flags.settle(a, cmd, args); err != nil {
				return err
			}
			options := flags.options
			options.Game, options.Warn, options.Replay = a.game, warnOnce(a), flags.replay(a)
			painter := &preview.Painter{Kind: flags.backend, Fallback: func(why error) { a.warn("drawing in software: %v", why) }}
			defer painter.Close()
			if flags.window {
				return preview.Show(cmd.Context(), options, flags.job.Settings, painter, a.stderr)
			}
			opened, err := preview.Open(options, painter)
			if err != nil {
				return err
			}
			flags.job.Progress = a.game.Start
			result, err := opened.Render(flags.job)
			if err != nil {
				return err
			}
			if a.format == "json" {
				err = report.JSON(a.stdout, result)
			} else {
				result.Text(a.stdout, flags.explain)
			}
			if result.Failed() {
				return cmp.Or(err, errFailed)
			}
			return err
		},
	}
	flags.register(a, cmd)
	return cmd
}

func (f *previewFlags) replay(a *app) preview.Replay {
	warn := warnOnce(a)
	return func(config runtime.Config) (*runtime.Director, image.Point, error) {
		source, err := f.trace.source(a, f.options.Path)
		if err != nil {
			return nil, image.Point{}, err
		}
		t, err := source.Open("replaying")
		if err != nil {
			return nil, image.Point{}, err
		}
		defer t.Close()
		config.Assets.Locate = t.Paths.Locate
		player := trace.NewPlayer(t, config)
		err = player.PlayTo(f.options.AtFrame)
		for _, warning := range t.Warnings() {
			warn("%v", warning)
		}
		return player.Engine(), t.Header.Size, err
	}
}

// warnOnce keeps a window, which reads its files again and again, from repeating itself.
func warnOnce(a *app) func(format string, args ...any) {
	said := map[string]bool{}
	return func(format string, args ...any) {
		if text := fmt.Sprintf(format, args...); !said[text] {
			said[text] = true
			a.warn("%s", text)
		}
	}
}

// completePreview offers files, and after a plist the names in it.
func completePreview(cmd *cobra.Command, args []string, typed string) ([]cobra.Completion, cobra.ShellCompDirective) {
	if len(args) == 0 {
		return completeFiles("plist", "json", "jsonl", "gz")(cmd, args, typed)
	}
	names := slices.DeleteFunc(preview.Names(args[0]), func(name string) bool {
		return !strings.HasPrefix(name, typed) || plain.Text(name) != name // a tab or a newline would garble the list
	})
	return names, cobra.ShellCompDirectiveNoFileComp | cobra.ShellCompDirectiveKeepOrder
}

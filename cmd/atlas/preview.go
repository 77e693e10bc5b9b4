package main

import (
	"github.com/spf13/cobra"

	"github.com/atlas/atlas/cmd/atlas/internal/report"
	"github.com/atlas/atlas/internal/files"
	"github.com/atlas/atlas/runtime/preview"
)

func newPreviewCommand(a *app) *cobra.Command {
	var flags previewFlags
	cmd := &cobra.Command{
		Use:   "preview PLIST [FRAME...] | SCENE.json | TRACE.jsonl | DIR...",
		Short: "Draw frames, an animation, a scene, a moment of a trace or a game's art",
		Long: `Draw what the game would draw, and count its draw calls.

  PLIST             a contact sheet of every frame, with its name
  PLIST FRAME...    those frames, side by side or played with --animate;
                    a FRAME is a name, an alias or a glob such as 'run_*'
  PLIST ANIMATION   the frames of an animation, from an animation plist
  SCENE.json        a tree of sprites
  TRACE.jsonl       the frame of a replay that --at-frame names
  DIR...            all of a game's art, as the web page that -o FILE.html names

The picture goes to -o, or into a --window that follows changes to the files.
The exit code is 1 if --max-draw-calls or --expect fails.`,
		Example: `  atlas preview res/hero.plist -o sheet.png
  atlas preview res/hero.plist --page -o page.png
  atlas preview res/hero.plist idle.png --blur 6 -o soft.png
  atlas preview res/hero.plist 'run_*' --animate -o run.gif
  atlas preview res/animations.plist run --animate --window
  atlas preview scene.json --explain --max-draw-calls 12
  atlas preview scene.json --expect golden.png
  atlas preview trace.jsonl --at-frame 1500 -o boss.png
  atlas preview res -o art/index.html`,
		Args:              needArgs(1, -1),
		ValidArgsFunction: completePreview,
		RunE: func(cmd *cobra.Command, args []string) error {
			if files.HasExt(flags.options.Output, ".html", ".htm") {
				return a.writeGallery(cmd, args, flags.options.Output)
			}
			if err := flags.settle(a, cmd, args); err != nil {
				return err
			}
			if flags.window {
				return a.showWindow(cmd.Context(), flags.options)
			}
			result, err := preview.Draw(flags.options)
			if err != nil {
				return err
			}
			a.tell(result.Warnings...)
			return a.print(report.Preview(result, flags.explain))
		},
	}
	flags.register(a, cmd)
	return cmd
}

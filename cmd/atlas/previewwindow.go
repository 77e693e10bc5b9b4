package main

import (
	"cmp"
	"context"

	"github.com/atlas/atlas/atlas/game"
	"github.com/atlas/atlas/cmd/atlas/internal/window"
	"github.com/atlas/atlas/diag"
	"github.com/atlas/atlas/runtime"
	"github.com/atlas/atlas/runtime/preview"
)

// showWindow keeps an input in a window until the user closes it.
func (a *app) showWindow(ctx context.Context, options preview.Options) error {
	input, _ := preview.InputOf(options.Path)
	options.Regions, options.Animate = true, options.Animate || input == preview.Scene && options.AtFrame == 0
	painter := &preview.Painter{Kind: options.Backend}
	defer painter.Close()
	told := map[string]bool{}
	tellOnce := func(d diag.Diagnostic) {
		if !told[d.Error()] {
			told[d.Error()] = true
			a.tell(d)
		}
	}
	load := func() (window.Source, error) {
		options.Game = &game.Game{Options: a.game.Options} // a game remembers folders, and a reload must see them afresh
		opened, err := preview.Open(options, painter)
		return windowSource{opened, options.Settings, tellOnce}, err
	}
	return window.Run(ctx, window.Options{Title: options.Path, Blur: options.Blur.Radius, Load: load, Log: a.stderr})
}

type windowSource struct {
	*preview.Preview
	flags preview.Settings // which hold until a key changes them
	warn  func(diag.Diagnostic)
}

func (s windowSource) Draw(keys window.Settings) (*preview.Picture, error) {
	drawn, err := s.Picture(preview.Settings{
		Step:       keys.Step,
		Blur:       runtime.Blur{Radius: keys.Blur, Samples: s.flags.Blur.Samples},
		Background: cmp.Or(keys.Background, s.flags.Background),
	})
	for _, warning := range s.Warnings() {
		s.warn(warning)
	}
	return drawn, err
}

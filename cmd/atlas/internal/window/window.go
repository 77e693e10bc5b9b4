// Package window shows pictures in a window, with pan, zoom, playback and a
// reload when their files change. A [Source] draws them.
//
// Everything but the screen itself is plain Go, and builds without GLFW.
package window

import (
	"context"
	"image/color"
	"io"
	"time"

	"github.com/atlas/atlas/runtime/preview"
)

// Source draws what the window shows.
type Source interface {
	// Files lists the files to watch.
	Files() []string
	// Delays says how long each step of the animation is shown. A still picture
	// has at most one.
	Delays() []time.Duration
	Draw(Settings) (*preview.Picture, error)
	Close()
}

// Settings is what the keys control.
type Settings struct {
	Step       int
	Blur       float32
	Background *color.RGBA // nil leaves the choice to the source
}

// Point is a place in pixels, with y down.
type Point struct{ X, Y float64 }

// Options describes a window.
type Options struct {
	Title string
	Blur  float32 // the radius to start with
	// Load is called at the start and after files change. If a later call fails,
	// or its source cannot draw, the window keeps the source that it has.
	Load func() (Source, error)
	// Log gets a line for each reload and each new failure.
	Log io.Writer
}

// Check reports why no window can be opened, and what to do about it.
func Check() error { return checkScreen() }

// Run shows a window until the user closes it or ctx ends. Call it on the main
// goroutine.
func Run(ctx context.Context, options Options) error {
	if err := Check(); err != nil {
		return err
	}
	v, err := newViewer(options)
	if err != nil {
		return err
	}
	defer v.close()
	return show(ctx, v)
}

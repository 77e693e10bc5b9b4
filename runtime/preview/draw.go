package preview

import (
	"cmp"
	"image"
	"io"
	"time"

	"github.com/atlas/atlas/diag"
	"github.com/atlas/atlas/internal/files"
	"github.com/atlas/atlas/internal/limit"
	"github.com/atlas/atlas/internal/picture"
	"github.com/atlas/atlas/internal/plain"
	"github.com/atlas/atlas/runtime/canvas"
)

// Result is what [Draw] drew. With an animation, the counts are those of its busiest picture.
type Result struct {
	Image    *image.NRGBA      `json:"-"` // of an animation, the first picture
	Warnings []diag.Diagnostic `json:"-"`

	Input        string      `json:"input"`
	Output       string      `json:"output,omitempty"`
	Width        int         `json:"width"`
	Height       int         `json:"height"`
	Backend      canvas.Kind `json:"backend"`
	Renderer     string      `json:"renderer"`
	DrawCalls    int         `json:"drawCalls"`
	Vertices     int         `json:"vertices"`
	Sprites      int         `json:"sprites"`
	Culled       int         `json:"culled"`
	MaxDrawCalls *int        `json:"maxDrawCalls,omitempty"`
	Animation    *Animation  `json:"animation,omitempty"`
	Overdraw     *Overdraw   `json:"overdraw,omitempty"`
	Expected     *Comparison `json:"expected,omitempty"`
	// Uncounted says why DrawCalls and Vertices are not the engine's, if they are not.
	Uncounted string `json:"uncounted,omitempty"`
	Calls
}

// Animation describes the pictures of an animation.
type Animation struct {
	Pictures int     `json:"pictures"`
	Seconds  float64 `json:"seconds"`
	Busiest  int     `json:"busiest"` // the picture, from 0, with the most draw calls
}

// TooManyCalls reports whether the draw calls are past Options.MaxDrawCalls.
func (r *Result) TooManyCalls() bool { return r.MaxDrawCalls != nil && r.DrawCalls > *r.MaxDrawCalls }

// Failed reports whether the draw calls are too many, or the picture is not the expected one.
func (r *Result) Failed() bool { return r.TooManyCalls() || r.Expected != nil && !r.Expected.Matches }

func (r *Result) count(p *Picture) {
	r.DrawCalls, r.Vertices, r.Sprites, r.Culled = p.Stats.DrawCalls, p.Stats.Vertices, p.Stats.Sprites, p.Stats.Culled
	r.Calls, r.Overdraw, r.Uncounted = p.Calls, p.Overdraw, p.Uncounted
}

// Draw draws the picture or the animation, checks it and writes it. On macOS
// and Windows, call it on the main goroutine unless the backend is software.
func Draw(options Options) (*Result, error) {
	painter := &Painter{Kind: options.Backend}
	defer painter.Close()
	p, err := Open(options, painter)
	if err != nil {
		return nil, err
	}
	return p.draw()
}

func (p *Preview) draw() (*Result, error) {
	o := p.options
	first, err := p.Picture(o.Settings)
	if err != nil {
		return nil, err
	}
	if first.Uncounted != "" && o.MaxDrawCalls != nil {
		return nil, diag.Errorf(o.Path, 0, "its draw calls cannot be checked: %s", first.Uncounted).WithFix("set no limit for this frame").WithOption("max-draw-calls")
	}
	inputs := append(p.Files(), o.Expect.Path)
	if err := cmp.Or(files.CheckOutput(o.Output, inputs...), files.CheckOutput(o.Expect.Difference, inputs...)); err != nil {
		return nil, err
	}
	r := &Result{
		Image: first.Image, Input: files.Slash(o.Path), Output: o.Output,
		Width: first.Image.Rect.Dx(), Height: first.Image.Rect.Dy(), MaxDrawCalls: o.MaxDrawCalls,
	}
	r.count(first)
	if o.Expect.Path != "" {
		if r.Expected, err = o.Expect.check(first.Image, o.Raw); err != nil {
			return nil, err
		}
	}
	if o.Animate {
		err = p.animate(r)
	} else if o.Output != "" {
		err = picture.SavePNG(o.Output, first.Image)
	}
	if err != nil {
		return nil, err
	}
	r.Backend, r.Renderer, r.Warnings = p.drawn.painter.canvas.Kind, p.drawn.painter.canvas.Renderer(), p.Warnings()
	return r, nil
}

// animate draws the steps after the first, and writes all.
func (p *Preview) animate(r *Result) error {
	o, delays := p.options, p.Delays()
	switch steps := len(delays); {
	case steps == 0:
		return diag.Errorf(o.Path, 0, "nothing in it moves").WithFix(`give a node "animate": {"frames": "run_*.png"}, or draw a still picture`)
	case steps > limit.AnimationSteps || int64(steps)*int64(r.Width*r.Height) > limit.AnimationPixels:
		return diag.Errorf(o.Path, 0, "%s of %dx%d are past the limit of %s, or of %s in all", plain.Count(steps, "picture"), r.Width, r.Height,
			plain.Count(limit.AnimationSteps, "picture"), plain.Count(limit.AnimationPixels, "pixel")).WithFix("choose fewer or smaller ones")
	}
	var length time.Duration
	for _, delay := range delays {
		length += delay
	}
	r.Animation = &Animation{Pictures: len(delays), Seconds: length.Round(time.Millisecond).Seconds()}

	progress := o.Game.Start("drawing", len(delays))
	defer progress.Done()
	film := picture.Film{Delays: delays, Frame: func(step int) (*image.NRGBA, error) {
		defer progress.Add(1)
		if o.Step = step; step == 0 {
			return r.Image, nil
		}
		next, err := p.Picture(o.Settings)
		if err != nil {
			return nil, err
		}
		if next.Stats.DrawCalls > r.DrawCalls {
			r.count(next)
			r.Animation.Busiest = step
		}
		return next.Image, nil
	}}
	switch {
	case o.Output == "":
		return film.Play()
	case !files.HasExt(o.Output, ".gif"):
		return files.Write(o.Output, func(w io.Writer) error { return picture.WriteAPNG(w, film) })
	case isMostlyTranslucent(r.Image):
		p.warnings.add(diag.Warningf("", 0, "GIF has no partial transparency, and this picture has much").
			WithFix("write a .png, or give it a background").WithOption("background"))
	}
	return files.Write(o.Output, func(w io.Writer) error { return picture.WriteGIF(w, film) })
}

// isMostlyTranslucent tells a glow or a blur from a sprite with smooth edges.
func isMostlyTranslucent(img *image.NRGBA) bool {
	var partial, solid int
	for i := 3; i < len(img.Pix); i += 4 {
		if alpha := img.Pix[i]; alpha >= 0xf0 {
			solid++
		} else if alpha >= 0x10 {
			partial++
		}
	}
	return 2*partial > solid
}

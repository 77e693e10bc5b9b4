package preview

import (
	"cmp"
	"fmt"
	"image"
	"io"
	"time"

	"github.com/atlas/atlas/atlas/game"
	"github.com/atlas/atlas/cmd/atlas/internal/report"
	"github.com/atlas/atlas/internal/files"
	"github.com/atlas/atlas/internal/limit"
	"github.com/atlas/atlas/internal/picture"
	"github.com/atlas/atlas/internal/plain"
)

// Job says what becomes of the pictures.
type Job struct {
	Settings
	Output       string // empty for none
	Expect       Expectation
	MaxDrawCalls *int
	Progress     func(label string, total int) game.Progress
}

// Render draws the picture or the animation, checks it and writes it.
func (p *Preview) Render(job Job) (*Report, error) {
	first, err := p.shoot(job.Settings)
	if err != nil {
		return nil, err
	}
	inputs := append(p.Files(), job.Expect.Path)
	if err := cmp.Or(files.CheckOutput(job.Output, inputs...), files.CheckOutput(job.Expect.Difference, inputs...)); err != nil {
		return nil, err
	}
	r := &Report{
		Version: report.Version, Input: files.Slash(p.options.Path), Output: job.Output,
		Width: first.image.Rect.Dx(), Height: first.image.Rect.Dy(), MaxDrawCalls: job.MaxDrawCalls,
	}
	r.count(first)
	if job.Expect.Path != "" {
		if r.Expected, err = job.Expect.check(first.image, p.options.Raw); err != nil {
			return nil, err
		}
	}
	if p.options.Animate {
		err = p.film(job, first, r)
	} else if job.Output != "" {
		err = picture.SavePNG(job.Output, first.image)
	}
	if err != nil {
		return nil, err
	}
	r.Backend, r.Renderer = p.tape.painter.canvas.Kind, p.tape.painter.canvas.Renderer()
	return r, nil
}

// film draws every step. The report ends up describing the one with the most draw calls.
func (p *Preview) film(job Job, first *shot, r *Report) error {
	delays := p.subject.delays()
	switch steps := len(delays); {
	case steps == 0:
		return fmt.Errorf(`%s: nothing in it moves; give a node "animate": {"frames": "run_*.png"}, or leave out --animate`, p.options.Path)
	case steps > limit.AnimationSteps || int64(steps)*int64(r.Width*r.Height) > limit.AnimationPixels:
		return fmt.Errorf("%s: %s of %dx%d are past the limit of %s, or of %s in all; choose fewer or smaller ones", p.options.Path,
			plain.Count(steps, "picture"), r.Width, r.Height, plain.Count(limit.AnimationSteps, "picture"), plain.Count(limit.AnimationPixels, "pixel"))
	}
	var length time.Duration
	for _, delay := range delays {
		length += delay
	}
	r.Animation = &Animation{Pictures: len(delays), Seconds: length.Round(time.Millisecond).Seconds()}

	progress := job.Progress("drawing", len(delays))
	defer progress.Done()
	film := picture.Film{Delays: delays, Frame: func(step int) (*image.NRGBA, error) {
		defer progress.Add(1)
		if job.Step = step; step == 0 {
			return first.image, nil
		}
		s, err := p.shoot(job.Settings)
		if err != nil {
			return nil, err
		}
		if s.stats.DrawCalls > r.DrawCalls {
			r.count(s)
			r.Animation.Busiest = step
		}
		return s.image, nil
	}}
	switch {
	case job.Output == "":
		return film.Play()
	case !files.HasExt(job.Output, ".gif"):
		return files.Write(job.Output, func(w io.Writer) error { return picture.WriteAPNG(w, film) })
	case isMostlyTranslucent(first.image):
		p.options.Warn("GIF has no partial transparency, and this picture has much; give a --background, or write a .png")
	}
	return files.Write(job.Output, func(w io.Writer) error { return picture.WriteGIF(w, film) })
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

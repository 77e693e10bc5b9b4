package window

import (
	"fmt"
	"image"
	"time"

	"github.com/atlas/atlas/internal/plain"
	"github.com/atlas/atlas/runtime/preview"
)

const (
	pollInterval = 150 * time.Millisecond
	// A failed reload is tried again without a change, as what it lacked may be a
	// file that is not watched yet.
	retryInterval = time.Second
	// shortestDelay keeps an animation with no delay from taking a whole core.
	shortestDelay = time.Second / 60
)

// viewer is the state of a window. Input changes it, update brings the picture
// up to date, and repaint turns it into pixels.
type viewer struct {
	options Options
	source  Source
	delays  []time.Duration
	watcher watcher

	settings   Settings
	background int // index into backgrounds
	paused     bool
	stepShown  time.Time // when the step began; zero unless playing
	picture    *preview.Picture
	shrunk     shrunk

	camera   camera
	cursor   *Point  // nil outside the window
	wheel    float64 // the part of a notch that a touchpad has scrolled
	dragging bool

	loadFailure, drawFailure string
	nextPoll, nextRetry      time.Time

	reloadAsked bool
	stale       bool // the source must draw again
	dirty       bool // the window must be painted again
	quit        bool
}

func newViewer(options Options) (*viewer, error) {
	v := &viewer{options: options, settings: Settings{Blur: options.Blur}}
	if err := v.load(); err != nil {
		return nil, err
	}
	size := v.picture.Image.Rect.Size()
	v.resize(image.Pt(min(max(size.X, 800), 1280), min(max(size.Y+barHeight, 600), 800)))
	return v, nil
}

func (v *viewer) close() { v.source.Close() }

// delaysOf gives a source at least one step, and each step some time.
func delaysOf(source Source) []time.Duration {
	given := source.Delays()
	delays := make([]time.Duration, max(len(given), 1))
	for i, delay := range given {
		delays[i] = max(delay, shortestDelay)
	}
	return delays
}

// load replaces the source once the new one has drawn a picture.
func (v *viewer) load() error {
	source, err := v.options.Load()
	if err != nil {
		return err
	}
	settings, delays := v.settings, delaysOf(source)
	if settings.Step >= len(delays) {
		settings.Step = 0
	}
	picture, err := source.Draw(settings)
	if err != nil {
		source.Close()
		return err
	}
	if v.source != nil {
		v.source.Close()
	}
	v.source, v.settings, v.delays = source, settings, delays
	v.watcher.follow(source.Files())
	v.setPicture(picture)
	v.camera.refit()
	return nil
}

// setPicture keeps the zoom, which must not jump as a blur makes the picture grow.
func (v *viewer) setPicture(p *preview.Picture) {
	v.picture, v.camera.picture, v.shrunk = p, p.Image.Rect.Size(), shrunk{}
	v.drawFailure, v.stale, v.dirty = "", false, true
}

// update does what is due, and returns when it is next needed.
func (v *viewer) update(now time.Time) (wake time.Time) {
	if !now.Before(v.nextPoll) {
		v.nextPoll = now.Add(pollInterval)
		retry := v.loadFailure != "" && !now.Before(v.nextRetry)
		v.reloadAsked = v.watcher.changed() || retry || v.reloadAsked
	}
	if v.reloadAsked {
		v.reload(now)
	}
	wake = v.nextPoll

	if v.paused || len(v.delays) == 1 {
		v.stepShown = time.Time{}
	} else if next := v.play(now); next.Before(wake) {
		wake = next
	}

	if v.stale {
		v.stale = false
		if picture, err := v.source.Draw(v.settings); err != nil {
			v.fail(&v.drawFailure, err)
		} else {
			v.setPicture(picture)
		}
	}
	return wake
}

// play moves on to the step that is due, and returns when that one ends. A slow
// source skips steps, and so keeps the pace.
func (v *viewer) play(now time.Time) (end time.Time) {
	if v.stepShown.IsZero() {
		v.stepShown = now
	}
	for {
		if end = v.stepShown.Add(v.delays[v.settings.Step]); end.After(now) {
			return end
		}
		v.stepShown = end
		v.step(1)
	}
}

func (v *viewer) reload(now time.Time) {
	v.reloadAsked, v.nextRetry = false, now.Add(retryInterval)
	if err := v.load(); err != nil {
		v.fail(&v.loadFailure, err)
		return
	}
	v.loadFailure = ""
	fmt.Fprintln(v.options.Log, "reloaded", plain.Text(v.options.Title))
}

// fail shows an error, and logs it unless it is the one already shown.
func (v *viewer) fail(shown *string, err error) {
	if text := plain.Text(err.Error()); text != *shown {
		*shown, v.dirty = text, true
		fmt.Fprintln(v.options.Log, "keeping the last picture:", text)
	}
}

// step moves the animation, around its ends.
func (v *viewer) step(by int) {
	steps := len(v.delays)
	v.settings.Step = ((v.settings.Step+by)%steps + steps) % steps
	v.stale = true
}

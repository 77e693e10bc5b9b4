package preview

import (
	"cmp"
	"image"

	"github.com/atlas/atlas/internal/plain"
	"github.com/atlas/atlas/runtime"
)

// Replay plays a trace on a new engine, until the chosen frame is the next to
// run. The screen is zero unless the trace gives one.
type Replay func(runtime.Config) (engine *runtime.Director, screen image.Point, err error)

// moment shows one frame of a trace.
type moment struct {
	still
	options Options
	config  runtime.Config
	engine  *runtime.Director
}

// pose replays from the start each time, since drawing a frame moves the engine past it.
func (m *moment) pose(int, runtime.Blur) (pose, error) {
	if m.engine != nil {
		m.engine.Close()
	}
	misses, first := 0, ""
	m.config.Hooks.Miss = func(miss *runtime.MissError) {
		if misses++; misses == 1 {
			first = miss.Error()
		}
	}
	engine, screen, err := m.options.Replay(m.config)
	if m.engine = engine; err != nil {
		return pose{}, err
	}
	if misses > 0 {
		m.options.Warn("%s: sprites may be absent, after %s that gc-report lists; the first: %s", m.options.Path, plain.Count(misses, "miss"), first)
	}
	size := cmp.Or(m.options.Size, screen)
	if size == (image.Point{}) {
		size = image.Pt(960, 640)
		m.options.Warn(`%s: its header has no "size", so the screen is taken as %dx%d; give another with --size`, m.options.Path, size.X, size.Y)
	}
	target := runtime.Target{Width: size.X, Height: size.Y}
	target.Background.A = 0xff // the director clears to black
	return pose{engine: engine, target: target}, nil
}

package preview

import (
	"cmp"
	"errors"
	"image"
	"io"

	"github.com/atlas/atlas/diag"
	"github.com/atlas/atlas/internal/plain"
	"github.com/atlas/atlas/runtime"
	"github.com/atlas/atlas/runtime/trace"
)

// traceFrame shows one frame of a trace.
type traceFrame struct {
	still
	options  Options
	config   runtime.Config
	warnings *warnings
	director *runtime.Director
}

// prepare replays from the start each time, since drawing a frame moves the director past it.
func (t *traceFrame) prepare(int, runtime.Blur) (setup, error) {
	if t.director != nil {
		t.director.Close()
	}
	source := t.options.Trace
	source.Path, source.Game = cmp.Or(source.Path, t.options.Path), cmp.Or(source.Game, t.options.Game)
	reader, err := source.Open("replaying")
	if err != nil {
		return setup{}, err
	}
	defer reader.Close()
	if err := t.replay(reader); err != nil {
		return setup{}, err
	}
	size := cmp.Or(t.options.Size, reader.Header.Size)
	if size == (image.Point{}) {
		size = image.Pt(960, 640)
		t.warnings.add(diag.Warningf(reader.Path(), 0, `its header has no "size", so the screen is taken as %dx%d`, size.X, size.Y).
			WithFix("give another size").WithOption("size"))
	}
	target := runtime.Target{Width: size.X, Height: size.Y}
	target.Background.A = 0xff // the engine clears to black
	if !reader.HasLayout() {
		t.warnings.add(diag.Warningf(reader.Path(), 0, "an early recorder wrote it, so all its sprites lie in one corner").
			WithFix("record the game again with today's recorder"))
	}
	return setup{director: t.director, target: target, unplaced: !reader.HasLayout()}, nil
}

// leaveUncounted takes from a picture the figures that its input cannot support.
func (p *Picture) leaveUncounted(ready setup) {
	switch {
	case ready.unplaced:
		p.Uncounted = "the trace has no positions and no order"
		p.Stats.Culled, p.Calls, p.Overdraw = 0, Calls{}, nil
	case p.Stats.Custom > 0:
		p.Uncounted = "the picture leaves out " + plain.Count(p.Stats.Custom, "node") + " of another kind than sprites"
	}
}

func (t *traceFrame) replay(reader *trace.Reader) error {
	misses, first := 0, ""
	t.config.Assets.Locate = reader.Paths.Locate
	t.config.Hooks.Miss = func(miss *runtime.MissError) {
		if misses++; misses == 1 {
			first = miss.Error()
		}
	}
	player := trace.NewPlayer(reader, t.config)
	t.director = player.Engine()
	if err := player.PlayTo(t.options.AtFrame); err != nil {
		return err
	}
	for t.options.checks() { // only its end shows whether the trace is whole
		if err := reader.Read(new(trace.Event)); errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			return err
		}
	}
	t.warnings.addUnknown(reader.Warnings()...)
	if misses > 0 {
		t.warnings.add(diag.Warningf(reader.Path(), 0, "sprites may be absent, after %s that gc-report lists; the first: %s", plain.Count(misses, "miss"), first))
	}
	return nil
}

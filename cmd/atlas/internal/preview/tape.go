package preview

import (
	"image"
	"image/color"
	"slices"

	"github.com/atlas/atlas/runtime"
	"github.com/atlas/atlas/texture"
)

// tape is the engine's backend. It keeps the draw calls of the latest frame,
// since some pictures need them painted twice and the engine cannot go back.
type tape struct {
	painter *Painter
	sources map[runtime.TextureID]*runtime.TextureSource
	lastID  runtime.TextureID

	target runtime.Target
	calls  []drawCall
}

type drawCall struct {
	runtime.Batch
	source *runtime.TextureSource
}

func newTape(painter *Painter) *tape {
	return &tape{painter: painter, sources: map[runtime.TextureID]*runtime.TextureSource{}}
}

func (t *tape) Upload(source runtime.TextureSource) (runtime.TextureID, error) {
	t.lastID++
	t.sources[t.lastID] = &source
	return t.lastID, nil
}

func (t *tape) Free(id runtime.TextureID) {
	t.painter.free(t.sources[id])
	delete(t.sources, id)
}

func (t *tape) freeAll() {
	for id := range t.sources {
		t.Free(id)
	}
}

func (t *tape) Begin(target runtime.Target) error {
	t.target, t.calls = target, t.calls[:0]
	return nil
}

func (t *tape) Draw(batch runtime.Batch) error {
	batch.Vertices, batch.Indices = slices.Clone(batch.Vertices), slices.Clone(batch.Indices)
	t.calls = append(t.calls, drawCall{batch, t.sources[batch.Texture]})
	return nil
}

// raw returns the framebuffer's bytes.
func (t *tape) raw() (*image.NRGBA, error) { return t.painter.paint(t.target, t.calls) }

// straight returns an ordinary picture: laid on black, it shows what a screen would.
func (t *tape) straight() (*image.NRGBA, error) {
	target := t.target
	target.Background = color.RGBAModel.Convert(color.NRGBA(target.Background)).(color.RGBA)
	frame, err := t.painter.paint(target, t.calls)
	if err != nil {
		return nil, err
	}
	if target.Background.A == 0xff {
		for i := 3; i < len(frame.Pix); i += 4 {
			frame.Pix[i] = 0xff // a screen ignores what blending did to alpha
		}
		return frame, nil
	}
	coverage := frame
	if calls, changed := withTrueAlpha(t.calls); changed {
		if coverage, err = t.painter.paint(target, calls); err != nil {
			return nil, err
		}
	}
	for i := 0; i < len(frame.Pix); i += 4 {
		// Added light can be brighter than its alpha, which would then cut it off.
		p := frame.Pix[i : i+4]
		p[3] = max(coverage.Pix[i+3], p[0], p[1], p[2])
	}
	texture.Unpremultiply(frame)
	return frame, nil
}

// withTrueAlpha returns calls that get alpha right, though not colour. The
// engine's blend for a straight texture multiplies alpha by itself.
func withTrueAlpha(calls []drawCall) (_ []drawCall, changed bool) {
	calls = slices.Clone(calls)
	for i, call := range calls {
		if call.Blend == runtime.BlendStraight && !call.Blur.IsClean() {
			calls[i].Blend, changed = runtime.BlendPremultiplied, true
		}
	}
	return calls, changed
}

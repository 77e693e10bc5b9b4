package preview

import (
	"image"
	"image/color"
	"slices"

	"github.com/atlas/atlas/runtime"
	"github.com/atlas/atlas/texture"
)

// drawList is the director's backend. It keeps the draw calls of the latest frame,
// since some pictures need them painted twice and the director cannot go back.
type drawList struct {
	painter *Painter
	sources map[runtime.TextureID]*runtime.TextureSource
	lastID  runtime.TextureID

	target runtime.Target
	calls  []drawCall
}

type drawCall struct {
	runtime.Batch
	source, twin *runtime.TextureSource
}

func newDrawList(painter *Painter) *drawList {
	return &drawList{painter: painter, sources: map[runtime.TextureID]*runtime.TextureSource{}}
}

func (l *drawList) Upload(source runtime.TextureSource) (runtime.TextureID, error) {
	l.lastID++
	l.sources[l.lastID] = &source
	return l.lastID, nil
}

func (l *drawList) Free(id runtime.TextureID) {
	l.painter.free(l.sources[id])
	delete(l.sources, id)
}

func (l *drawList) freeAll() {
	for id := range l.sources {
		l.Free(id)
	}
}

func (l *drawList) Begin(target runtime.Target) error {
	l.target, l.calls = target, l.calls[:0]
	return nil
}

func (l *drawList) Draw(batch runtime.Batch) error {
	batch.Vertices, batch.Indices = slices.Clone(batch.Vertices), slices.Clone(batch.Indices)
	l.calls = append(l.calls, drawCall{batch, l.sources[batch.Texture], l.sources[batch.Twin]})
	return nil
}

// raw returns the framebuffer's bytes.
func (l *drawList) raw() (*image.NRGBA, error) { return l.painter.paint(l.target, l.calls) }

// straight returns an ordinary picture: laid on black, it shows what a screen would.
func (l *drawList) straight() (*image.NRGBA, error) {
	target := l.target
	target.Background = color.RGBAModel.Convert(color.NRGBA(target.Background)).(color.RGBA)
	frame, err := l.painter.paint(target, l.calls)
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
	if calls, changed := withTrueAlpha(l.calls); changed {
		if coverage, err = l.painter.paint(target, calls); err != nil {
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

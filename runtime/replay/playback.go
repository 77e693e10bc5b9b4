package replay

import (
	"bytes"
	"io"

	"github.com/klauspost/compress/s2"

	"github.com/atlas/atlas/runtime"
	"github.com/atlas/atlas/runtime/trace"
)

// A playback is a trace that can be read more than once. It reads each of the game's files once.
type playback struct {
	source  trace.Source
	options Options
	assets  *runtime.Assets

	// A stream that must be read again is kept, compressed.
	kept   bytes.Buffer
	keeper *s2.Writer
}

func newPlayback(source trace.Source, options Options) *playback {
	p := &playback{source: source, options: options}
	if source.Input != nil && options.Sweep != nil {
		p.keeper = s2.NewWriter(&p.kept, s2.WriterConcurrency(1))
		p.source.Input = io.TeeReader(source.Input, p.keeper)
	}
	return p
}

// open starts reading from the first line.
func (p *playback) open(step string) (*trace.Reader, error) {
	if p.assets != nil && p.keeper != nil {
		_ = p.keeper.Close() // a bytes.Buffer cannot fail
		p.source.Input = s2.NewReader(bytes.NewReader(p.kept.Bytes()))
	}
	r, err := p.source.Open(step)
	if err == nil && p.assets == nil {
		p.assets = &runtime.Assets{Game: p.source.Game, Locate: r.Paths.Locate}
	}
	return r, err
}

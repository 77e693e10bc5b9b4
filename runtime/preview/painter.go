package preview

import (
	"cmp"
	"errors"
	"image"

	"github.com/atlas/atlas/diag"
	"github.com/atlas/atlas/runtime"
	"github.com/atlas/atlas/runtime/canvas"
	"github.com/atlas/atlas/runtime/gl"
)

// Painter is the backend that the user asked for. It opens with the first
// picture, so that a fault in the input is told without waiting for a driver.
type Painter struct {
	Kind canvas.Kind // the default is auto

	fallback error // why auto draws in software
	canvas   *canvas.Canvas
	uploaded map[*runtime.TextureSource]runtime.TextureID
}

// Close closes the backend. Like the first picture, it belongs on the main goroutine.
func (p *Painter) Close() {
	if p.canvas != nil {
		p.canvas.Close()
		p.canvas = nil
	}
}

func (p *Painter) open(kind canvas.Kind) (err error) {
	p.Close()
	p.uploaded = map[*runtime.TextureSource]runtime.TextureID{}
	if p.canvas, err = canvas.Open(kind); err != nil {
		return diag.Errorf("", 0, "%w", err).WithFix("the software backend needs no GL").WithOption("backend software")
	}
	p.fallback = cmp.Or(p.fallback, p.canvas.Fallback)
	return nil
}

func (p *Painter) warnings() []diag.Diagnostic {
	if p.fallback == nil {
		return nil
	}
	return []diag.Diagnostic{diag.Warningf("", 0, "drawing in software: %v", p.fallback)}
}

// paint returns the framebuffer's bytes after some draw calls.
func (p *Painter) paint(target runtime.Target, calls []drawCall) (*image.NRGBA, error) {
	if p.canvas == nil {
		if err := p.open(cmp.Or(p.Kind, canvas.Auto)); err != nil {
			return nil, err
		}
	}
	frame, err := p.draw(target, calls)
	if errors.Is(err, gl.ErrTooLarge) {
		if p.Kind == canvas.GL {
			return nil, diag.From(err).WithFix("the software backend can draw it").WithOption("backend software")
		}
		p.fallback = err
		if err = p.open(canvas.Software); err == nil {
			frame, err = p.draw(target, calls)
		}
	}
	return (*image.NRGBA)(frame), err
}

func (p *Painter) draw(target runtime.Target, calls []drawCall) (_ *image.RGBA, err error) {
	if err := p.canvas.Begin(target); err != nil {
		return nil, err
	}
	for _, call := range calls {
		if call.Texture, err = p.upload(call.source); err != nil {
			return nil, err
		}
		if call.Twin, err = p.upload(call.twin); err != nil {
			return nil, err
		}
		if err := p.canvas.Draw(call.Batch); err != nil {
			return nil, err
		}
	}
	return p.canvas.Picture()
}

func (p *Painter) upload(source *runtime.TextureSource) (id runtime.TextureID, err error) {
	if id = p.uploaded[source]; id != 0 || source == nil {
		return id, nil
	}
	if id, err = p.canvas.Upload(*source); err == nil {
		p.uploaded[source] = id
	}
	return id, err
}

func (p *Painter) free(source *runtime.TextureSource) {
	if id, ok := p.uploaded[source]; ok {
		p.canvas.Free(id)
		delete(p.uploaded, source)
	}
}

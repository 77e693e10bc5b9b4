//go:build cgo && (linux || darwin || windows)

package gl

import (
	"fmt"
	"image"

	"github.com/atlas/atlas/runtime"
	"github.com/atlas/atlas/runtime/internal/paint"
)

const built = true

// canvas collects draw calls in a stream, and hands that to the GL thread when
// it is full or its result is needed. It makes no GL call itself.
type canvas struct {
	thread *thread
	device *device // for the GL thread alone, its constants apart
	stream stream

	textures map[runtime.TextureID]texture
	lastID   runtime.TextureID
	target   runtime.Target
	cutout   paint.Cutout // the latest clean blur, which the device still holds
	failure  error        // what went wrong in this frame on the GL thread
}

type texture struct {
	name          uint32
	label         string
	size          image.Point
	premultiplied bool
}

func open() (runtime.Canvas, error) {
	thread, err := startThread()
	if err != nil {
		return nil, fmt.Errorf("no OpenGL 3.3 context: %w", err)
	}
	c := &canvas{thread: thread, textures: map[runtime.TextureID]texture{}}
	thread.do(func() { c.device = newDevice() })
	return c, nil
}

func (c *canvas) Renderer() string { return c.device.renderer }

// Close destroys the context, and all GL objects go with it.
func (c *canvas) Close() {
	if c.thread != nil {
		c.thread.stop()
		c.thread = nil
	}
}

// checkSize refuses what the driver cannot hold in one texture.
func (c *canvas) checkSize(what string, size image.Point) error {
	if side := c.device.maxSide; max(size.X, size.Y) > side {
		return fmt.Errorf("%s is %dx%d, %w (%d a side)", what, size.X, size.Y, ErrTooLarge, side)
	}
	return nil
}

func (c *canvas) Upload(src runtime.TextureSource) (runtime.TextureID, error) {
	tex := texture{label: src.Name, size: image.Pt(src.Width, src.Height), premultiplied: src.Premultiplied}
	if err := c.checkSize(src.Name, tex.size); err != nil {
		return 0, err
	}
	pixels, err := paint.Pixels(src)
	if err != nil {
		return 0, err
	}
	c.thread.do(func() { tex.name, err = c.device.upload(pixels) })
	if err != nil {
		return 0, fmt.Errorf("%s: %w", src.Name, err)
	}
	c.lastID++
	c.textures[c.lastID] = tex
	return c.lastID, nil
}

func (c *canvas) Free(id runtime.TextureID) {
	if tex, ok := c.textures[id]; ok {
		delete(c.textures, id)
		c.flush()
		c.thread.do(func() { c.device.free(tex.name) })
	}
}

func (c *canvas) Begin(target runtime.Target) error {
	size := image.Pt(target.Width, target.Height)
	if err := paint.CheckTarget(target); err != nil {
		return err
	}
	if err := c.checkSize("the picture", size); err != nil {
		return err
	}
	c.stream.reset()
	c.target, c.cutout = target, paint.Cutout{}
	c.thread.do(func() { c.failure = c.device.begin(size, paint.ClearColor(target)) })
	return c.failure
}

func (c *canvas) Draw(b runtime.Batch) error {
	if c.target.Width == 0 {
		return paint.ErrNoFrame
	}
	if err := paint.CheckBatch(b); err != nil {
		return err
	}
	tex, ok := c.textures[b.Texture]
	if !ok {
		return paint.UnknownTexture(b.Texture)
	}
	if len(b.Indices) == 0 {
		return c.failure
	}
	if !c.stream.hasRoom(b) {
		c.flush()
	}
	draw := call{shader: plainShader, texture: tex.name, factors: paint.FactorsOf(b.Blend)}
	switch {
	case b.Blur.IsClean():
		halo, ok := paint.NewHalo(b, tex.size, tex.premultiplied)
		if !ok {
			return c.failure
		}
		if err := c.cleanBlur(halo.Cutout, tex); err != nil {
			return err
		}
		draw.texture, draw.factors = c.device.blurred.texture, halo.Factors
		b.Vertices, b.Indices = halo.Quad[:], paint.QuadIndices()
	case b.Blur.IsExample():
		draw.shader, draw.blur = exampleShader, b.Blur
	}
	if c.target.Overdraw {
		draw = call{shader: countShader}
	}
	draw.into, draw.view = &c.device.frame, image.Rect(0, 0, c.target.Width, c.target.Height)
	c.stream.add(draw, b.Vertices, b.Indices)
	return c.failure
}

// cleanBlur queues the calls that leave a cutout's blurred image in
// device.blurred, unless it is there already or the frame only counts.
func (c *canvas) cleanBlur(cutout paint.Cutout, tex texture) error {
	if c.target.Overdraw || cutout.Equal(c.cutout) {
		return nil
	}
	bounds := cutout.Blurred()
	if err := c.checkSize("a blurred sprite of "+tex.label, bounds.Size()); err != nil {
		return err
	}
	c.cutout = cutout
	blurred, between := &c.device.blurred, &c.device.between

	cut := call{shader: cutShader, texture: tex.name, into: blurred, view: bounds, fresh: true}
	if !tex.premultiplied {
		cut.shader = cutStraightShader
	}
	c.stream.add(cut, cutout.Mask, nil)

	pass := func(s shader, from, into *surface, rows image.Rectangle) {
		draw := call{shader: s, blur: runtime.Blur{Radius: cutout.Radius}, texture: from.texture, into: into, view: bounds, fresh: true}
		c.stream.add(draw, band(bounds, rows), paint.QuadIndices())
	}
	pass(acrossShader, blurred, between, cutout.Texels) // the other rows are still empty
	pass(downShader, between, blurred, bounds)
	return nil
}

// band returns two triangles that lay some rows of a surface over the same rows
// of another. Both surfaces span view.
func band(view, rows image.Rectangle) []runtime.Vertex {
	corner := func(u, y int) runtime.Vertex {
		return runtime.Vertex{
			X: float32(view.Min.X + u*view.Dx()), Y: float32(y),
			U: float32(u), V: float32(y-view.Min.Y) / float32(view.Dy()),
		}
	}
	low, high := rows.Min.Y, rows.Max.Y
	return []runtime.Vertex{corner(0, low), corner(0, high), corner(1, low), corner(1, high), corner(1, low), corner(0, high)}
}

func (c *canvas) flush() {
	if len(c.stream.calls) > 0 && c.failure == nil {
		c.thread.do(func() { c.failure = c.device.draw(&c.stream) })
	}
	c.stream.reset()
}

func (c *canvas) Picture() (*image.RGBA, error) {
	if c.target.Width == 0 {
		return nil, paint.ErrNoFrame
	}
	if c.flush(); c.failure != nil {
		return nil, c.failure
	}
	var picture *image.RGBA
	c.thread.do(func() { picture, c.failure = c.device.read() })
	return picture, c.failure
}

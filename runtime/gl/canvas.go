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
	runtime.TextureSource
	name uint32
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
	if err := c.checkSize(src.Name, image.Pt(src.Width, src.Height)); err != nil {
		return 0, err
	}
	levels, err := paint.Levels(src)
	if err != nil {
		return 0, err
	}
	tex := texture{TextureSource: src}
	c.thread.do(func() { tex.name, err = c.device.upload(levels) })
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
	if len(b.Indices) == 0 || b.ReadsTwin && b.Twin == 0 && !c.target.Overdraw { // without a twin all of it is transparent
		return c.failure
	}
	if !c.stream.hasRoom(b) {
		c.flush()
	}
	draw := call{shader: shader{texel: plainTexel}, texture: tex.name, factors: paint.FactorsOf(b.Blend)}
	if b.ReadsTwin {
		draw.shader.alpha, draw.twin = twinAlpha, c.textures[b.Twin].name
	} else if tex.HasTwin {
		draw.shader.alpha = opaque
	}
	switch {
	case b.Blur.IsClean():
		halo, ok := paint.NewHalo(b, tex.TextureSource)
		if !ok {
			return c.failure
		}
		if err := c.cleanBlur(&halo, tex); err != nil {
			return err
		}
		draw = call{shader: shader{texel: plainTexel}, texture: c.device.blurred.texture, factors: halo.Factors}
		b.Vertices, b.Indices = halo.Quad[:], paint.QuadIndices()
	case b.Blur.IsExample():
		draw.shader.texel, draw.blur = exampleTexel, b.Blur
	}
	if c.target.Overdraw {
		draw = call{shader: shader{texel: countTexel}}
	}
	draw.view = image.Rect(0, 0, c.target.Width, c.target.Height)
	c.stream.add(draw, b.Vertices, b.Indices)
	return c.failure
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

// Package software draws the engine's batches without a driver, on every core.
//
// It follows GL's rules for which pixels a triangle covers, linear filtering and
// blending, and gives the same bytes on every machine.
package software

import (
	"image"
	"image/color"
	"image/draw"
	"slices"

	"github.com/atlas/atlas/blur"
	"github.com/atlas/atlas/internal/raster"
	"github.com/atlas/atlas/runtime"
	"github.com/atlas/atlas/runtime/internal/paint"
)

// Canvas is a [runtime.Canvas] in plain memory.
type Canvas struct {
	textures map[runtime.TextureID]texture
	lastID   runtime.TextureID

	frame    *image.RGBA
	overdraw bool
	queue    queue

	// The latest clean blur is kept, as copies of a sprite tend to follow it.
	cutout  paint.Cutout
	blurred *image.RGBA
}

type texture struct {
	runtime.TextureSource
	levels []*image.RGBA
}

// New returns a canvas with no textures.
func New() *Canvas { return &Canvas{textures: map[runtime.TextureID]texture{}} }

// Renderer names this backend.
func (*Canvas) Renderer() string { return "atlas software renderer" }

// Upload decodes a texture and keeps it.
func (c *Canvas) Upload(src runtime.TextureSource) (runtime.TextureID, error) {
	levels, err := paint.Levels(src)
	if err != nil {
		return 0, err
	}
	c.lastID++
	c.textures[c.lastID] = texture{src, levels}
	return c.lastID, nil
}

// Free forgets a texture. What was drawn with it stays.
func (c *Canvas) Free(id runtime.TextureID) { delete(c.textures, id) }

// Close frees the frame and all textures.
func (c *Canvas) Close() { *c = *New() }

// Begin starts a frame.
func (c *Canvas) Begin(target runtime.Target) error {
	if err := paint.CheckTarget(target); err != nil {
		return err
	}
	if bounds := image.Rect(0, 0, target.Width, target.Height); c.frame == nil || c.frame.Rect != bounds {
		c.frame = image.NewRGBA(bounds)
	}
	draw.Draw(c.frame, c.frame.Rect, image.NewUniform(paint.ClearColor(target)), image.Point{}, draw.Src)
	c.overdraw = target.Overdraw
	c.cutout, c.blurred = paint.Cutout{}, nil
	c.queue.reset(c.frame)
	return nil
}

// Draw draws a batch.
func (c *Canvas) Draw(b runtime.Batch) error {
	if c.frame == nil {
		return paint.ErrNoFrame
	}
	if err := paint.CheckBatch(b); err != nil {
		return err
	}
	tex, ok := c.textures[b.Texture]
	if !ok {
		return paint.UnknownTexture(b.Texture)
	}
	state := &drawState{levels: tex.levels, factors: paint.FactorsOf(b.Blend), count: c.overdraw}
	switch twin, bound := c.textures[b.Twin]; {
	case !b.ReadsTwin:
		state.opaque = tex.HasTwin
	case bound:
		state.twin = twin.levels[0]
	case !c.overdraw:
		return nil // all of it is transparent
	}
	switch {
	case b.Blur.IsClean():
		halo, ok := paint.NewHalo(b, tex.TextureSource)
		if !ok {
			return nil
		}
		if !c.overdraw {
			state.levels, state.opaque, state.factors = []*image.RGBA{c.cleanBlur(halo.Cutout, tex)}, false, halo.Factors
		}
		b.Vertices, b.Indices = halo.Quad[:], paint.QuadIndices()
	case b.Blur.IsExample():
		state.blur = b.Blur
	}
	for i := 0; i < len(b.Indices); i += 3 {
		c.queue.add(state, [3]runtime.Vertex{b.Vertices[b.Indices[i]], b.Vertices[b.Indices[i+1]], b.Vertices[b.Indices[i+2]]})
	}
	return nil
}

// cleanBlur returns the blurred image of a cutout.
func (c *Canvas) cleanBlur(cutout paint.Cutout, tex texture) *image.RGBA {
	if !cutout.Equal(c.cutout) {
		c.queue.flush() // lets go of the previous image
		c.cutout, c.blurred = cutout, blur.Clean(cut(cutout, tex), cutout.Radius)
	}
	return c.blurred
}

// cut copies a sprite's own texels, premultiplied.
func cut(cutout paint.Cutout, tex texture) *image.RGBA {
	own, page := image.NewRGBA(cutout.Texels), tex.levels[0]
	for corners := range slices.Chunk(cutout.Mask, 3) {
		shape := newShape([3]runtime.Vertex(corners))
		top, end := shape.rows(tex.Height)
		for y := top; y < end; y++ {
			if left, right := shape.span(y, tex.Width); left < right {
				copy(own.Pix[own.PixOffset(left, y):], page.Pix[y*page.Stride:][4*left:4*right])
			}
		}
	}
	if paint.IsStraight(tex.TextureSource) {
		for p := range slices.Chunk(own.Pix, 4) {
			c := raster.Premultiplied(color.NRGBA{p[0], p[1], p[2], p[3]})
			p[0], p[1], p[2] = c.R, c.G, c.B
		}
	}
	return own
}

// Picture returns a copy of the frame, top row first.
func (c *Canvas) Picture() (*image.RGBA, error) {
	if c.frame == nil {
		return nil, paint.ErrNoFrame
	}
	c.queue.flush()
	return &image.RGBA{Pix: slices.Clone(c.frame.Pix), Stride: c.frame.Stride, Rect: c.frame.Rect}, nil
}

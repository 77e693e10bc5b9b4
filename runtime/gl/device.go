//go:build cgo && (linux || darwin || windows)

package gl

import (
	"fmt"
	"image"
	"image/color"
	"unsafe"

	"github.com/go-gl/gl/v3.3-core/gl"

	"github.com/atlas/atlas/diag"
	"github.com/atlas/atlas/runtime"
	"github.com/atlas/atlas/runtime/internal/paint"
)

// device holds a context's GL objects. Its methods run on the GL thread.
type device struct {
	renderer string
	maxSide  int

	programs             map[shader]program // linked when first used
	frame                surface
	cut, across, blurred surface // the steps of a clean blur
}

// surface is a texture that can be drawn into.
type surface struct {
	framebuffer, texture uint32
	size                 image.Point
}

func newDevice() *device {
	var texture int32
	var viewport [2]int32
	gl.GetIntegerv(gl.MAX_TEXTURE_SIZE, &texture)
	gl.GetIntegerv(gl.MAX_VIEWPORT_DIMS, &viewport[0])
	gl.Disable(gl.DITHER)
	bindVertexBuffer()
	return &device{
		renderer: gl.GoStr(gl.GetString(gl.RENDERER)),
		maxSide:  int(min(texture, viewport[0], viewport[1])),
		programs: map[shader]program{},
		frame:    newSurface(), cut: newSurface(), across: newSurface(), blurred: newSurface(),
	}
}

const vertexBytes = int(unsafe.Sizeof(runtime.Vertex{}))

// bindVertexBuffer makes the one vertex buffer and its index buffer, which stay bound.
func bindVertexBuffer() {
	var array uint32
	var buffers [2]uint32
	gl.GenVertexArrays(1, &array)
	gl.BindVertexArray(array)
	gl.GenBuffers(2, &buffers[0])
	gl.BindBuffer(gl.ARRAY_BUFFER, buffers[0])
	gl.BindBuffer(gl.ELEMENT_ARRAY_BUFFER, buffers[1])

	var v runtime.Vertex
	gl.VertexAttribPointerWithOffset(0, 2, gl.FLOAT, false, int32(vertexBytes), unsafe.Offsetof(v.X))
	gl.VertexAttribPointerWithOffset(1, 2, gl.FLOAT, false, int32(vertexBytes), unsafe.Offsetof(v.U))
	gl.VertexAttribPointerWithOffset(2, 4, gl.UNSIGNED_BYTE, true, int32(vertexBytes), unsafe.Offsetof(v.Color))
	for attribute := range uint32(3) {
		gl.EnableVertexAttribArray(attribute)
	}
}

// newTexture makes and binds a texture with the engine's default parameters.
func newTexture() (name uint32) {
	gl.GenTextures(1, &name)
	gl.BindTexture(gl.TEXTURE_2D, name)
	gl.TexParameteri(gl.TEXTURE_2D, gl.TEXTURE_MIN_FILTER, gl.LINEAR)
	gl.TexParameteri(gl.TEXTURE_2D, gl.TEXTURE_MAG_FILTER, gl.LINEAR)
	gl.TexParameteri(gl.TEXTURE_2D, gl.TEXTURE_WRAP_S, gl.CLAMP_TO_EDGE)
	gl.TexParameteri(gl.TEXTURE_2D, gl.TEXTURE_WRAP_T, gl.CLAMP_TO_EDGE)
	return name
}

// fillTexture gives a level of the bound texture a size and, unless nil, its pixels.
func fillTexture(level int, size image.Point, pixels unsafe.Pointer) {
	gl.TexImage2D(gl.TEXTURE_2D, int32(level), gl.RGBA8, int32(size.X), int32(size.Y), 0, gl.RGBA, gl.UNSIGNED_BYTE, pixels)
}

func newSurface() surface {
	s := surface{texture: newTexture()}
	gl.GenFramebuffers(1, &s.framebuffer)
	gl.BindFramebuffer(gl.FRAMEBUFFER, s.framebuffer)
	gl.FramebufferTexture2D(gl.FRAMEBUFFER, gl.COLOR_ATTACHMENT0, gl.TEXTURE_2D, s.texture, 0)
	return s
}

func (s *surface) bind() {
	gl.BindFramebuffer(gl.FRAMEBUFFER, s.framebuffer)
	gl.Viewport(0, 0, int32(s.size.X), int32(s.size.Y))
}

// clear binds the surface, with a new size and all of one colour.
func (s *surface) clear(size image.Point, c color.RGBA) {
	if size != s.size {
		s.size = size
		gl.BindTexture(gl.TEXTURE_2D, s.texture)
		fillTexture(0, size, nil)
	}
	s.bind()
	gl.ClearColor(float32(c.R)/255, float32(c.G)/255, float32(c.B)/255, float32(c.A)/255)
	gl.Clear(gl.COLOR_BUFFER_BIT)
}

func (d *device) upload(levels []*image.RGBA) (uint32, error) {
	name := newTexture()
	if len(levels) > 1 {
		gl.TexParameteri(gl.TEXTURE_2D, gl.TEXTURE_MIN_FILTER, gl.LINEAR_MIPMAP_NEAREST)
		gl.TexParameteri(gl.TEXTURE_2D, gl.TEXTURE_MAX_LEVEL, int32(len(levels)-1))
	}
	for i, level := range levels {
		gl.PixelStorei(gl.UNPACK_ROW_LENGTH, int32(level.Stride/4))
		fillTexture(i, level.Rect.Size(), unsafe.Pointer(&level.Pix[0]))
	}
	if err := check(); err != nil {
		d.free(name)
		return 0, err
	}
	return name, nil
}

func (*device) free(texture uint32) { gl.DeleteTextures(1, &texture) }

func (d *device) begin(size image.Point, background color.RGBA) error {
	d.frame.clear(size, background)
	return check()
}

// draw refills the vertex buffer and makes the stream's calls.
func (d *device) draw(s *stream) error {
	// A whole new store lets the driver go on reading the old one.
	gl.BufferData(gl.ARRAY_BUFFER, len(s.vertices)*vertexBytes, unsafe.Pointer(&s.vertices[0]), gl.STREAM_DRAW)
	gl.BufferData(gl.ELEMENT_ARRAY_BUFFER, len(s.indices)*2, unsafe.Pointer(&s.indices[0]), gl.STREAM_DRAW)
	return d.run(s.calls)
}

// run makes calls on what the vertex buffer holds.
func (d *device) run(calls []call) error {
	for i, c := range calls {
		if c.into != nil {
			c.into.clear(c.size, color.RGBA{})
			gl.Disable(gl.BLEND)
		} else {
			if i == 0 || calls[i-1].into != nil {
				d.frame.bind()
			}
			blend(c.factors)
		}
		if err := d.use(c); err != nil {
			return err
		}
		if c.indices > 0 {
			gl.DrawElementsBaseVertexWithOffset(gl.TRIANGLES, c.indices, gl.UNSIGNED_SHORT, 2*uintptr(c.firstIndex), c.firstVertex)
		} else {
			gl.DrawArrays(gl.TRIANGLES, c.firstVertex, c.vertices)
		}
	}
	return check()
}

func blend(f paint.Factors) {
	var source, destination uint32 = gl.ONE, gl.ONE
	if f.Weigh {
		source = gl.SRC_ALPHA
	}
	if f.Cover {
		destination = gl.ONE_MINUS_SRC_ALPHA
	}
	gl.Enable(gl.BLEND)
	gl.BlendFunc(source, destination)
}

// use binds a call's shader and texture.
func (d *device) use(c call) error {
	p, ok := d.programs[c.shader]
	if !ok {
		var err error
		if p, err = link(c.shader); err != nil {
			return err
		}
		d.programs[c.shader] = p
	}
	gl.UseProgram(p.name)
	gl.Uniform4f(p.view, float32(c.view.Min.X), float32(c.view.Min.Y), float32(c.view.Dx()), float32(c.view.Dy()))
	gl.Uniform1f(p.radius, c.blur.Radius)
	gl.Uniform1i(p.samples, int32(c.blur.Samples))
	if c.twin != 0 {
		gl.ActiveTexture(gl.TEXTURE1)
		gl.BindTexture(gl.TEXTURE_2D, c.twin)
		gl.ActiveTexture(gl.TEXTURE0)
	}
	gl.BindTexture(gl.TEXTURE_2D, c.texture)
	return nil
}

// read returns the frame, top row first.
func (d *device) read() (*image.RGBA, error) {
	d.frame.bind()
	size := d.frame.size
	picture := image.NewRGBA(image.Rectangle{Max: size})
	gl.ReadPixels(0, 0, int32(size.X), int32(size.Y), gl.RGBA, gl.UNSIGNED_BYTE, unsafe.Pointer(&picture.Pix[0]))
	if err := check(); err != nil {
		return nil, err
	}
	row := func(y int) []uint8 { return picture.Pix[y*picture.Stride:][:picture.Stride] }
	spare := make([]uint8, picture.Stride)
	for top, bottom := 0, size.Y-1; top < bottom; top, bottom = top+1, bottom-1 {
		copy(spare, row(top))
		copy(row(top), row(bottom))
		copy(row(bottom), spare)
	}
	return picture, nil
}

// check returns the driver's error, if it has one.
func check() error {
	code := gl.GetError()
	if code == gl.NO_ERROR {
		return nil
	}
	if code == gl.OUT_OF_MEMORY {
		return fmt.Errorf("%w (out of memory)", ErrTooLarge)
	}
	return diag.Errorf("", 0, "the GL driver failed with error %#04x", code).WithFix("use the software backend")
}

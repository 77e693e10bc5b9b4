//go:build cgo && (darwin || windows)

package gl

import (
	"image"
	"unsafe"

	"github.com/go-gl/glfw/v3.3/glfw"

	"github.com/atlas/atlas/internal/display"
)

// context is that of a window which is never shown.
type context struct{ window *glfw.Window }

func newContext() (*context, error) {
	window, err := display.NewWindow("atlas", image.Pt(1, 1))
	if err != nil {
		return nil, err
	}
	return &context{window}, nil
}

func (c *context) makeCurrent() error {
	c.window.MakeContextCurrent()
	return nil
}

func (*context) procAddress(name string) unsafe.Pointer { return glfw.GetProcAddress(name) }

func (*context) release() { glfw.DetachCurrentContext() }

func (c *context) destroy() { c.window.Destroy() }

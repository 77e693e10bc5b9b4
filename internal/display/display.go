//go:build cgo && (darwin || windows || (linux && window))

package display

import (
	"errors"
	"image"
	"io"
	"log"
	"runtime"

	"github.com/go-gl/glfw/v3.3/glfw"
)

// GLFW belongs on the main thread, which the main goroutine keeps only if it is
// locked before main starts.
func init() { runtime.LockOSThread() }

// Connect starts GLFW. It may be called again. GLFW is never stopped, as a hidden
// window and a visible one may be open together.
func Connect() error {
	if !onMainThread() {
		return errors.New("a window can be made on the main goroutine only")
	}
	return guard(func() error {
		if err := glfw.Init(); err != nil {
			return err
		}
		glfw.DefaultWindowHints() // panics if Init has failed without saying so
		return nil
	})
}

// NewWindow makes a window that is not shown yet.
func NewWindow(title string, size image.Point) (*glfw.Window, error) {
	if err := Connect(); err != nil {
		return nil, err
	}
	glfw.WindowHint(glfw.Visible, glfw.False)
	glfw.WindowHint(glfw.ContextVersionMajor, 3)
	glfw.WindowHint(glfw.ContextVersionMinor, 3)
	glfw.WindowHint(glfw.OpenGLProfile, glfw.OpenGLCoreProfile)
	glfw.WindowHint(glfw.OpenGLForwardCompatible, glfw.True) // macOS has no other 3.3
	var window *glfw.Window
	err := guard(func() (err error) {
		if window, err = glfw.CreateWindow(size.X, size.Y, title, nil, nil); window == nil && err == nil {
			return errors.New("the system refused a window")
		}
		return err
	})
	return window, err
}

// guard turns the binding's other ways to fail into an error: it logs platform
// errors and returns nil, and panics on those that it did not expect (error.go).
func guard(call func() error) (err error) {
	defer log.SetOutput(log.Writer())
	log.SetOutput(io.Discard)
	defer func() {
		switch failure := recover().(type) {
		case nil:
		case *glfw.Error:
			err = errors.New("no display can be opened")
		default:
			panic(failure)
		}
	}()
	return call()
}

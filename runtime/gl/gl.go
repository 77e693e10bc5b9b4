// Package gl draws the engine's batches with OpenGL 3.3, off screen: one streamed
// vertex buffer, and one draw call for each batch.
//
// On Linux the context comes from EGL, which is opened at run time and needs no
// display. On macOS and Windows it comes from a hidden GLFW window. Without cgo
// the package still builds, and [Open] says that GL is not built in.
package gl

import (
	"errors"

	"github.com/atlas/atlas/runtime"
)

// Built reports whether this program was built with GL.
const Built = built

// ErrTooLarge is in the error for a texture, a picture or a blurred sprite whose
// side is past the driver's limit. The software backend can still draw it.
var ErrTooLarge = errors.New("larger than the GL driver allows")

// Open makes a canvas with a GL context of its own.
//
// macOS and Windows tie a window to the main thread. There, importing this
// package keeps the main goroutine on that thread, and Open and Close belong on
// the main goroutine. All other calls may come from any goroutine.
func Open() (runtime.Canvas, error) { return open() }

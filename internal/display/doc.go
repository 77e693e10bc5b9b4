// Package display makes GLFW windows with an OpenGL 3.3 context. It is empty
// without cgo and, on Linux, without the build tag "window", because GLFW needs
// X11 headers there that a plain install lacks.
package display

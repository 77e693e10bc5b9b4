// Package canvas opens the backend that a user asked for, or the best one there is.
package canvas

import (
	"github.com/atlas/atlas/diag"
	"github.com/atlas/atlas/runtime"
	"github.com/atlas/atlas/runtime/gl"
	"github.com/atlas/atlas/runtime/software"
)

// Kind names a backend.
type Kind string

// The backends that can be asked for.
const (
	Auto     Kind = "auto" // GL where a context can be had, else Software
	GL       Kind = "gl"
	Software Kind = "software"
)

// Built lists the backends that this program was built with.
func Built() []Kind {
	if gl.Built {
		return []Kind{GL, Software}
	}
	return []Kind{Software}
}

// Canvas is an open backend.
type Canvas struct {
	runtime.Canvas
	// Kind is GL or Software.
	Kind Kind
	// Fallback says why Auto did not get GL. It is nil in every other case.
	Fallback error
}

// Open opens a backend. Only Auto falls back. On macOS and Windows, call it and
// Close from the main goroutine, as [gl.Open] explains.
func Open(kind Kind) (*Canvas, error) {
	switch kind {
	case Software:
		return &Canvas{Canvas: software.New(), Kind: Software}, nil
	case GL, Auto:
		canvas, err := gl.Open()
		if err == nil {
			return &Canvas{Canvas: canvas, Kind: GL}, nil
		}
		if kind == GL {
			return nil, err
		}
		return &Canvas{Canvas: software.New(), Kind: Software, Fallback: err}, nil
	}
	return nil, diag.Errorf("", 0, "unknown backend %q", kind).WithFix("choose %s, %s or %s", Auto, GL, Software)
}

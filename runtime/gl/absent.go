//go:build !cgo || !(linux || darwin || windows)

package gl

import (
	"errors"

	"github.com/atlas/atlas/runtime"
)

const built = false

func open() (runtime.Canvas, error) {
	return nil, errors.New("GL is not built into this program (it needs cgo, on Linux, macOS or Windows)")
}

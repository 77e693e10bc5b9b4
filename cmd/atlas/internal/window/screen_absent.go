//go:build !cgo || !(darwin || windows || (linux && window))

package window

import (
	"context"
	"errors"
)

func checkScreen() error {
	return errors.New("this build has no window; write a picture with -o, or build one that has: " +
		"CGO_ENABLED=1 go install -tags window ./cmd/atlas (on Debian, install libgl-dev and xorg-dev first)")
}

func show(context.Context, *viewer) error { return checkScreen() }

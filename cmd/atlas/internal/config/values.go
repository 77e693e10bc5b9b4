package config

import (
	"fmt"
	"slices"

	"github.com/atlas/atlas/diag"
	"github.com/atlas/atlas/internal/bytesize"
	"github.com/atlas/atlas/texture"
)

// These values check themselves as they are decoded, so that a complaint has its
// line. Each is a struct, since the decoder would fill a string or a number unasked.
type (
	engine        struct{ value texture.Version }
	device        struct{ value texture.Device }
	defaultFormat struct{ value texture.PixelFormat }
	size          struct{ value *bytesize.Size }
	threshold     struct{ value diag.Severity }
	severity      struct{ diag.Severity }
)

func (e *engine) UnmarshalText(text []byte) (err error) {
	e.value, err = texture.ParseVersion(string(text))
	return err
}

func (d *device) UnmarshalText(text []byte) (err error) {
	d.value, err = texture.ParseDevice(string(text))
	return err
}

func (f *defaultFormat) UnmarshalText(text []byte) error {
	known := append(texture.UploadFormats(), texture.Auto)
	f.value, _ = texture.ParsePixelFormat(string(text)) // an unknown name gives none of them
	if !slices.Contains(known, f.value) {
		return fmt.Errorf("%q cannot be the engine's default format; choose one of %v", text, known)
	}
	return nil
}

func (s *size) UnmarshalText(text []byte) error {
	s.value = new(bytesize.Size)
	return s.value.Set(string(text))
}

func (t *threshold) UnmarshalText(text []byte) error {
	if t.value.UnmarshalText(text) != nil || t.value == diag.Off {
		return fmt.Errorf("fail-on cannot be %q; use error, warning or note", text)
	}
	return nil
}

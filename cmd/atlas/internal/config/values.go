package config

import (
	"fmt"
	"slices"

	"github.com/atlas/atlas/atlas/lint"
	"github.com/atlas/atlas/internal/bytesize"
	"github.com/atlas/atlas/texture"
)

// These values check themselves as they are decoded, so that a complaint has its
// line. Each is a struct, since the decoder would fill a string or a number unasked.
type (
	device        struct{ text string }
	defaultFormat struct{ text string }
	size          struct{ text string }
	threshold     struct{ text string }
	severity      struct{ lint.Severity }
)

func (d *device) UnmarshalText(text []byte) error {
	d.text = string(text)
	_, err := texture.ParseDevice(d.text)
	return err
}

func (f *defaultFormat) UnmarshalText(text []byte) error {
	known := append(texture.UploadFormats(), texture.Auto)
	format, _ := texture.ParsePixelFormat(string(text)) // an unknown name gives none of them
	if !slices.Contains(known, format) {
		return fmt.Errorf("%q cannot be the engine's default format; choose one of %v", text, known)
	}
	f.text = format.String()
	return nil
}

func (s *size) UnmarshalText(text []byte) error {
	s.text = string(text)
	_, err := bytesize.Parse(s.text)
	return err
}

func (t *threshold) UnmarshalText(text []byte) error {
	var least lint.Severity
	if least.UnmarshalText(text) != nil || least == lint.Off {
		return fmt.Errorf("fail-on cannot be %q; use error, warning or note", text)
	}
	t.text = least.String()
	return nil
}

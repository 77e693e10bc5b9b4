package pack

import (
	"cmp"
	"fmt"
	"image"
	"path"
	"slices"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/atlas/atlas/atlas/pack/internal/layout"
	"github.com/atlas/atlas/internal/limit"
	"github.com/atlas/atlas/plistfmt"
	"github.com/atlas/atlas/texture"
)

// Options say what atlas to make. The zero value gives format 3 and PNG, on
// pages of any size up to 2048 a side, with rotation, trimming and an extrusion
// of one pixel. In [Repack], what is left out follows the input.
type Options struct {
	// PlistFormat is 0 to 3.
	PlistFormat *int

	MaxSize      image.Point
	PowerOfTwo   bool
	Square       bool
	SizeMultiple int // of both sides of a page

	// Extrude is the width of the border that repeats the edge of each image.
	Extrude *int
	// Padding is the transparent gap between two borders.
	Padding int

	// NoRotate and NoTrim are glob patterns of frame names. One without a slash
	// matches in any folder, so "*" is every frame.
	NoRotate, NoTrim []string
	// Prefer lists files or folders, strongest first, whose pictures win where
	// one name has several.
	Prefer []string

	// Scales makes a variant for each factor.
	Scales []float64

	TextureFormat TextureFormat
	PixelFormat   texture.PixelFormat
	Dither        bool
	// Premultiply stores colours multiplied by alpha, and says so in a PVR's header.
	Premultiply bool
	// Quality is a JPEG's, from 1 to 100. Zero is 90.
	Quality int
	// Key encrypts a texture of the format [CCZ], and opens encrypted images.
	Key texture.Key

	// Engine prices the pages. It changes no file.
	Engine texture.Engine

	Effort Effort
	// Progress, if set, is called from any goroutine as images are read and pages made.
	Progress func()
}

// Effort is how long to search for a small page, and to compress it.
type Effort string

// The efforts. The zero value is Normal.
const (
	Fast   Effort = "fast"
	Normal Effort = "normal"
	Best   Effort = "best"
)

var efforts = map[Effort]struct {
	layout   layout.Effort
	encoding texture.Effort
}{
	Fast:   {layout.Fast, texture.Fast},
	Normal: {layout.Normal, texture.Normal},
	Best:   {layout.Best, texture.Best},
}

const (
	defaultSide    = 2048
	defaultExtrude = 1
)

// Check reports what would be refused in o whatever the input.
func (o Options) Check() error {
	_, err := o.checked()
	return err
}

// checked refuses values that make no sense, and fills in the defaults that do not depend on the input.
func (o Options) checked() (Options, error) {
	o.Effort = cmp.Or(o.Effort, Normal)
	if _, ok := efforts[o.Effort]; !ok {
		return o, fmt.Errorf("there is no effort %q; choose fast, normal or best", o.Effort)
	}
	for _, number := range []struct {
		name        string
		value, most int
	}{
		{"plist format", *cmp.Or(o.PlistFormat, new(0)), plistfmt.MaxFormat},
		{"largest width", o.MaxSize.X, limit.ImageSide},
		{"largest height", o.MaxSize.Y, limit.ImageSide},
		{"size multiple", o.SizeMultiple, limit.ImageSide},
		{"extrusion", *cmp.Or(o.Extrude, new(0)), limit.Border},
		{"padding", o.Padding, limit.Border},
		{"quality", o.Quality, 100},
	} {
		if number.value < 0 || number.value > number.most {
			return o, fmt.Errorf("the %s cannot be %d; choose from 0 to %d", number.name, number.value, number.most)
		}
	}
	for _, pattern := range slices.Concat(o.NoRotate, o.NoTrim) {
		if !doublestar.ValidatePattern(pattern) {
			return o, fmt.Errorf("%q is not a valid pattern; check its brackets and braces", pattern)
		}
	}
	for _, scale := range o.Scales {
		if !(scale > 0 && scale <= limit.Scale) {
			return o, fmt.Errorf("the scale cannot be %g; choose a factor above 0 and up to %d, such as 0.5", scale, limit.Scale)
		}
	}
	o.Scales = slices.Compact(slices.Sorted(slices.Values(o.Scales)))
	if slices.Reverse(o.Scales); len(o.Scales) == 0 {
		o.Scales = []float64{1}
	}
	return o, nil
}

func (o Options) advance() {
	if o.Progress != nil {
		o.Progress()
	}
}

func matchesAny(patterns []string, name string) bool {
	return slices.ContainsFunc(patterns, func(pattern string) bool {
		return doublestar.MatchUnvalidated(pattern, name) || doublestar.MatchUnvalidated(pattern, path.Base(name))
	})
}

func (j *job) noteUnusedPatterns(sprites []sprite) {
	if j.before != nil {
		return // a repack of many atlases has one list of patterns for all
	}
	for _, pattern := range slices.Concat(j.NoRotate, j.NoTrim) {
		if !slices.ContainsFunc(sprites, func(s sprite) bool { return matchesAny([]string{pattern}, s.Frame.Name) }) {
			j.note("the pattern %q matches no frame name", pattern)
		}
	}
}

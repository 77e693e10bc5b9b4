package pack

import (
	"cmp"
	"errors"
	"image"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/atlas/atlas/atlas/game"
	"github.com/atlas/atlas/atlas/pack/internal/layout"
	"github.com/atlas/atlas/diag"
	"github.com/atlas/atlas/internal/files"
	"github.com/atlas/atlas/internal/limit"
	"github.com/atlas/atlas/plistfmt"
	"github.com/atlas/atlas/texture"
)

// Options say what atlas to make. The zero value gives format 3 and PNG, on
// pages of any size up to 2048 a side, with rotation, trimming and an extrusion
// of one pixel. In [Repack], what is left out follows the input, and each frame
// keeps its trim, its rotation and its border.
type Options struct {
	ArtOptions

	// PlistFormat is 0 to 3.
	PlistFormat *int

	MaxSize      image.Point
	PowerOfTwo   bool
	Square       bool
	SizeMultiple int // of both sides of a page
	// FixedSize sets each side that is not zero, whatever the other rules say.
	FixedSize image.Point
	// OnePage refuses art that needs more.
	OnePage bool

	// Block gives each image blocks of its own, for a page that the caller will compress. Zero is the pixel format's.
	Block image.Point

	// Extrude is the width of the border that repeats the edge of each image.
	Extrude *int
	// Padding is the transparent gap between two borders.
	Padding int
	// EdgeGap keeps a transparent pixel at the page's edge, and at least two between borders.
	EdgeGap bool

	// NoRotate and NoTrim are glob patterns of frame names. One without a slash
	// matches in any folder, so "*" is every frame.
	NoRotate, NoTrim []string
	// Trim and Rotate let a repack change the trim and the rotation of frames.
	Trim, Rotate bool
	// Prefer lists files or folders, strongest first, whose pictures win where
	// one name has several.
	Prefer []string

	// Polygons traces a mesh round each frame where that pays, and where the game's uses of the frame allow it.
	// It replaces the meshes that frames have. MaxVertices bounds that of one frame: zero is [DefaultMaxVertices].
	Polygons    bool
	MaxVertices int

	// Scales makes a variant for each factor.
	Scales []float64

	// Texture is the path of the texture, with the page's number as in [PagePath]. By default it is named after the plist.
	Texture string
	// TextureFolder goes before the name by which the plist refers to the texture.
	TextureFolder string
	// PVR2 writes a PVR in version 2, unless it is premultiplied.
	PVR2 bool

	TextureFormat TextureFormat
	PixelFormat   texture.PixelFormat
	// Colors is the most colours on a page of a PNG or a WebP, from 2 to 256. Zero is any number.
	Colors int
	Dither bool
	// Premultiply stores colours multiplied by alpha, and says so in a PVR's header.
	Premultiply bool
	// AssumePremultiplied has [RepackSelection] read its inputs as premultiplied, though they are not marked so.
	AssumePremultiplied bool
	// Quality is a JPEG's, from 1 to 100. Zero is 90.
	Quality int
	// Key encrypts a texture of the format [CCZ], and opens encrypted images.
	Key texture.Key

	// Engine prices the pages. A page that its version or device would not draw rightly is refused.
	Engine texture.Engine
	// Game finds the images, and passes over those that it ignores. Nil is one with no settings.
	Game *game.Game `json:"-"`
	// Force turns the refusal to lose something into a warning.
	Force bool

	Effort Effort
	// Progress, if set, is called from any goroutine as images are read and pages made.
	Progress func() `json:"-"`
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

// ParsePageSize reads one side for both, as 2048, or 2048x1024.
func ParsePageSize(text string) (size image.Point, err error) {
	width, height, both := strings.Cut(strings.ToLower(text), "x")
	if !both {
		height = width
	}
	size.X, _ = strconv.Atoi(strings.TrimSpace(width))
	size.Y, _ = strconv.Atoi(strings.TrimSpace(height))
	if min(size.X, size.Y) < 1 {
		return size, errors.New("give pixels, as 2048 or 2048x1024")
	}
	return size, nil
}

// Check reports what would be refused in o whatever the input.
func (o Options) Check() error {
	_, err := o.checked()
	return err
}

// checked refuses values that make no sense, and fills in the defaults that do not depend on the input.
func (o Options) checked() (Options, error) {
	o.Effort, o.Game = cmp.Or(o.Effort, Normal), cmp.Or(o.Game, &game.Game{})
	if _, ok := efforts[o.Effort]; !ok {
		return o, diag.Errorf("", 0, "there is no effort %q", o.Effort).WithFix("choose fast, normal or best")
	}
	for _, number := range []struct {
		name        string
		value, most int
	}{
		{"plist format", *cmp.Or(o.PlistFormat, new(0)), plistfmt.MaxFormat},
		{"largest width", o.MaxSize.X, limit.ImageSide},
		{"largest height", o.MaxSize.Y, limit.ImageSide},
		{"width", o.FixedSize.X, limit.ImageSide},
		{"height", o.FixedSize.Y, limit.ImageSide},
		{"trim threshold", o.TrimThreshold, 255},
		{"trim margin", o.TrimMargin, limit.Border},
		{"size multiple", o.SizeMultiple, limit.ImageSide},
		{"extrusion", *cmp.Or(o.Extrude, new(0)), limit.Border},
		{"padding", o.Padding, limit.Border},
		{"quality", o.Quality, 100},
	} {
		if number.value < 0 || number.value > number.most {
			return o, diag.Errorf("", 0, "the %s cannot be %d", number.name, number.value).WithFix("choose from 0 to %d", number.most)
		}
	}
	if !slices.Contains([]Crop{"", NoCrop, CropFlush, CropKeepOffset}, o.Crop) {
		return o, diag.Errorf("", 0, "there is no crop %q", o.Crop).WithFix("choose none, flush or keep-position")
	}
	if o.FrameRate != 0 && !(o.FrameRate >= 0.01 && o.FrameRate <= limit.FramesPerSecond) {
		return o, diag.Errorf("", 0, "the frame rate cannot be %g", o.FrameRate).WithFix("choose from 0.01 to %d", limit.FramesPerSecond)
	}
	if a := o.Anchor; a != nil && !(max(a.X, -a.X, a.Y, -a.Y) <= limit.ImageSide) {
		return o, diag.Errorf("", 0, "the anchor cannot be %v", *a).WithFix("give shares of the frame, such as 0.5 and 0")
	}
	if o.Texture != "" && len(o.Scales) > 1 {
		return o, diag.Errorf("", 0, "several scales cannot share the texture %s", o.Texture).WithFix("pack each on its own")
	}
	if err := o.checkPolygons(); err != nil {
		return o, err
	}
	for _, pattern := range slices.Concat(o.NoRotate, o.NoTrim) {
		if !doublestar.ValidatePattern(pattern) {
			return o, diag.Errorf("", 0, "%q is not a valid pattern", pattern).WithFix("check its brackets and braces")
		}
	}
	for _, path := range o.Prefer {
		if !files.Exists(path) {
			return o, diag.Errorf(path, 0, "no such file or folder").WithFix("prefer one of the inputs").WithOption("prefer")
		}
	}
	for _, scale := range o.Scales {
		if !(scale > 0 && scale <= limit.Scale) {
			return o, diag.Errorf("", 0, "the scale cannot be %g", scale).WithFix("choose a factor above 0 and up to %d, such as 0.5", limit.Scale)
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
	if j.repack != nil {
		return // a repack of many atlases has one list of patterns for all
	}
	for _, pattern := range slices.Concat(j.NoRotate, j.NoTrim) {
		if !slices.ContainsFunc(sprites, func(s sprite) bool { return matchesAny([]string{pattern}, s.Frame.Name) }) {
			j.notes.add(warning("the pattern %q matches no frame name", pattern))
		}
	}
}

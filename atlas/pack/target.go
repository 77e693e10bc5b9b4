package pack

import (
	"cmp"
	"slices"

	"github.com/atlas/atlas/diag"
	"github.com/atlas/atlas/texture"
)

// TextureFormat is a kind of texture file.
type TextureFormat string

// The texture formats.
const (
	PNG  TextureFormat = "png"
	JPEG TextureFormat = "jpeg"
	WebP TextureFormat = "webp" // lossless
	PVR  TextureFormat = "pvr"
	CCZ  TextureFormat = "pvr.ccz" // encrypted if there is a key
	Gzip TextureFormat = "pvr.gz"
	ETC1 TextureFormat = "etc1" // a PKM, with an alpha twin if need be
	ETC2 TextureFormat = "etc2" // a PKM
	ASTC TextureFormat = "astc" // needs astcenc
)

var textureFormats = map[TextureFormat]texture.Encoding{
	PNG:  {Container: texture.PNG},
	JPEG: {Container: texture.JPEG},
	WebP: {Container: texture.WebP},
	PVR:  {Container: texture.PVR3},
	CCZ:  {Container: texture.PVR3, Wrapper: texture.CCZ},
	Gzip: {Container: texture.PVR3, Wrapper: texture.Gzip},
	ETC1: {Container: texture.PKM, Format: texture.ETC1},
	ETC2: {Container: texture.PKM, Format: texture.ETC2RGBA},
	ASTC: {Container: texture.ASTC},
}

// A target is the texture file to write, and what its plist says about it.
type target struct {
	texture.Encoding
	uploadAs string // metadata.pixelFormat
	hinted   bool   // the input's plist said premultiplied, and its texture did not
}

// exact reports whether the file gives back the very samples that it was given.
func (t target) exact() bool { return !t.Lossy() }

// onGPU is the pixel format after the conversion that the plist asks for.
func (t target) onGPU() texture.PixelFormat {
	info := texture.Info{Container: t.Container, Format: t.Format}
	return texture.Engine{DefaultFormat: texture.Auto}.Upload(info, t.uploadAs).Format
}

func (t target) losesAlpha() bool { return !t.Format.HasAlpha() && t.Format != texture.ETC1 }

func (t target) opaque() bool { return !t.onGPU().HasAlpha() && t.Format != texture.ETC1 }

// chooseTarget starts from the inputs' textures, or from a PNG, and applies the options.
func chooseTarget(o Options, inputs []input, n *notes) (target, error) {
	t := target{Encoding: texture.Encoding{Container: texture.PNG, Format: texture.RGBA8888}}
	for i, in := range inputs {
		if lost, ok := in.lostByEncoding(o); ok {
			return t, lost
		}
		if i == 0 {
			t = in.target()
		}
		t = t.common(in.target(), o, n)
	}
	if err := t.setContainer(o); err != nil {
		return t, err
	}
	if o.PVR2 && t.Container == texture.PVR3 {
		t.Container = texture.PVR2
	}
	if err := t.setFormat(o); err != nil {
		return t, err
	}
	switch {
	case o.Premultiply && t.Container != texture.PVR2 && t.Container != texture.PVR3:
		return t, diag.Errorf("", 0, "only a PVR can tell the engine that it is premultiplied").
			WithFix("do not premultiply, or write a PVR").WithOption("texture-format pvr.ccz")
	case o.Premultiply, t.Premultiplied && t.Container == texture.PVR2:
		t.Container, t.Premultiplied = texture.PVR3, true
	case t.Container != texture.PVR3:
		t.Premultiplied = false
	}
	t.Indexed = t.Indexed && t.Container == texture.PNG && o.PixelFormat == 0
	t.Colors = o.Colors
	t.Key, t.Quality, t.Effort = o.Key, o.Quality, efforts[o.Effort].encoding
	return t, t.Check()
}

// common is a target that holds the pixels of two.
func (t target) common(other target, o Options, n *notes) target {
	if t.Container != other.Container || t.Wrapper != other.Wrapper {
		if o.TextureFormat == "" {
			n.add(warning("the textures are different kinds of file, so the output is a PNG").WithFix("or choose a kind").WithOption("texture-format"))
		}
		t.moveTo(textureFormats[PNG])
	}
	if t.Format != other.Format || t.uploadAs != other.uploadAs {
		uploadAs := ""
		if format := t.onGPU(); format == other.onGPU() && !format.Compressed() && (t.uploadAs != "" || other.uploadAs != "") {
			uploadAs = format.String()
		} else if format != other.onGPU() && o.PixelFormat == 0 {
			n.add(warning("the textures have different pixel formats, so the output is RGBA8888").WithFix("or choose one").WithOption("pixel-format"))
		}
		t.Format, t.uploadAs = texture.RGBA8888, uploadAs
	}
	t.Premultiplied, t.hinted = t.Premultiplied && other.Premultiplied, t.hinted && other.hinted
	t.Indexed = t.Indexed && other.Indexed
	return t
}

func (t *target) setContainer(o Options) error {
	name := o.TextureFormat
	if writable := t.Container.Formats() != nil; name == "" {
		switch {
		case slices.Contains(texture.PKM.Formats(), o.PixelFormat):
			name = ETC1
		case o.PixelFormat.Compressed():
			name = ASTC
		case !writable || o.PixelFormat != 0 && !t.exact() && t.Container != texture.JPEG:
			name = PNG
		default:
			return nil
		}
	}
	kind, ok := textureFormats[name]
	if !ok {
		return diag.Errorf("", 0, "there is no texture format %q", name).WithFix("choose png, jpeg, webp, pvr, pvr.ccz, pvr.gz, etc1, etc2 or astc")
	}
	if kind.Wrapper == texture.CCZ && !o.Key.IsZero() {
		kind.Wrapper = texture.EncryptedCCZ
	}
	if kind.Container == texture.PVR3 && t.Container == texture.PVR2 {
		kind.Container = texture.PVR2 // the game may set premultiplication for all of these at once
	}
	if t.moveTo(kind); kind.Format != 0 {
		t.Format, t.uploadAs = kind.Format, ""
	}
	return nil
}

// moveTo changes the kind of file, and keeps the format that reaches the GPU.
func (t *target) moveTo(kind texture.Encoding) {
	if kind.Container != t.Container {
		t.Format = t.onGPU()
		// The engine makes these of a PNG by itself. Any other must be asked for.
		native := slices.Contains([]texture.PixelFormat{texture.RGBA8888, texture.RGB888, texture.AI88, texture.I8}, t.Format)
		if !native || t.uploadAs != "" {
			t.uploadAs = plistName(t.Format)
		}
	}
	t.Container, t.Wrapper = kind.Container, kind.Wrapper
}

func (t *target) setFormat(o Options) error {
	formats := t.Container.Formats()
	switch held := slices.Contains(formats, cmp.Or(o.PixelFormat, t.Format)); {
	case o.PixelFormat == 0 && !held:
		t.Format, t.uploadAs = formats[0], ""
	case !held:
		return texture.Encoding{Container: t.Container, Format: o.PixelFormat}.Check()
	case o.PixelFormat != 0:
		t.Format, t.uploadAs = o.PixelFormat, plistName(o.PixelFormat)
	}
	return nil
}

// plistName is how metadata.pixelFormat asks for a format, or empty if it cannot.
func plistName(format texture.PixelFormat) string {
	if texture.DefaultVersion.RequestedFormat(format.String()) != format {
		return ""
	}
	return format.String()
}

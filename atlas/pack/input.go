package pack

import (
	"image"
	"os"
	"path/filepath"

	"github.com/atlas/atlas/atlas"
	"github.com/atlas/atlas/diag"
	"github.com/atlas/atlas/internal/files"
	"github.com/atlas/atlas/plistfmt"
	"github.com/atlas/atlas/texture"
)

// An input is an atlas to take sprites from.
type input struct{ *atlas.Atlas }

func (in input) size() image.Point { return image.Pt(in.Texture.Width, in.Texture.Height) }

func (in input) files() []string {
	if in.Texture.Twin == "" {
		return []string{in.Path, in.TexturePath}
	}
	return []string{in.Path, in.TexturePath, in.Texture.Twin}
}

// target describes the texture as it is, whether or not such a file can be written.
func (in input) target() target {
	info, metadata := in.Texture, in.Sheet.Metadata
	return target{
		Encoding: texture.Encoding{Container: info.Container, Wrapper: info.Wrapper, Format: info.Format, Premultiplied: info.Premultiplied, Indexed: info.Indexed},
		uploadAs: metadata.PixelFormat,
		hinted:   metadata.PremultiplyAlpha && !info.Premultiplied,
	}
}

// reducedOnLoad names the smaller pixel format that the plist has the engine make of a PNG, a JPEG or a WebP, if any.
func (in input) reducedOnLoad() string {
	format := in.Upload(texture.Engine{}).Format
	switch {
	case format == texture.RGBA8888, in.Texture.Container != texture.PNG && in.Texture.Container != texture.JPEG && in.Texture.Container != texture.WebP:
		return ""
	case format == texture.A8 && !in.Texture.HasAlpha(): // made of brightness, and an image with alpha would give that instead
		return ""
	}
	return plistName(format)
}

// lostByEncoding refuses a texture that cannot be written as it is, if no other format is chosen.
func (in input) lostByEncoding(o Options) (diag.Diagnostic, bool) {
	var lost diag.Diagnostic
	switch {
	case o.TextureFormat != "" || o.PixelFormat != 0:
		return lost, false
	case in.Texture.Format.Compressed():
		lost = diag.Errorf(in.Path, 0, "its texture is block-compressed (%s), which cannot be kept without loss", in.Texture.Format)
	case in.Texture.Container.Formats() == nil:
		lost = diag.Errorf(in.Path, 0, "its texture is a %s file, which atlas does not write", in.Texture.Container)
	default:
		return lost, false
	}
	return lost.WithFix("choose a format").WithOption("texture-format png"), true
}

// textureBytes is the size of the texture's files.
func (in input) textureBytes() int64 { return in.Texture.FileBytes + in.Texture.TwinFileBytes }

// overhang is how many pixels a frame reaches past the texture's edge. A mesh is judged by its UVs.
func (in input) overhang(frame plistfmt.Frame) int {
	covered := atlas.Sampled(frame)
	if covered.Empty() {
		return 0
	}
	past := covered.Max.Sub(in.size())
	return max(0, -covered.Min.X, -covered.Min.Y, past.X, past.Y)
}

// plistBytes is the size of the plist's file, or 0 if it has none.
func (in input) plistBytes() int64 {
	info, err := os.Stat(in.Path)
	if err != nil {
		return 0
	}
	return info.Size()
}

// textureFolder is where the plist says that its texture is, spelled as the disk has it if it is there.
func (in input) textureFolder() string {
	named := filepath.Dir(filepath.Join(filepath.Dir(in.Path), files.FromWindows(atlas.TextureName(in.Path, in.Sheet))))
	if found := filepath.Dir(in.TexturePath); foldedKey(found) == foldedKey(named) {
		return found
	}
	return named
}

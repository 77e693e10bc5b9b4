package pack

import (
	"cmp"
	"fmt"
	"image"

	"github.com/atlas/atlas/atlas"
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

// reducedOnLoad names the smaller pixel format that the plist has the engine make of a PNG or a JPEG, if any.
func (in input) reducedOnLoad() string {
	format := in.Upload(texture.Engine{}).Format
	switch {
	case format == texture.RGBA8888, in.Texture.Container != texture.PNG && in.Texture.Container != texture.JPEG:
		return ""
	case format == texture.A8 && !in.Texture.HasAlpha(): // made of brightness, and an image with alpha would give that instead
		return ""
	}
	return plistName(format)
}

func (in input) checkKeepable(o Options) error {
	writable := in.Texture.Container.Formats() != nil
	switch {
	case o.TextureFormat != "" || o.PixelFormat != 0:
		return nil
	case in.Texture.Format.Compressed():
		return fmt.Errorf("%s: its texture is block-compressed (%s), which cannot be kept without loss; "+
			"choose a format, such as --texture-format png or --pixel-format RGBA4444", in.Path, in.Texture.Format)
	case !writable:
		return fmt.Errorf("%s: its texture is a %s file, which atlas does not write; choose a format, such as --texture-format png",
			in.Path, in.Texture.Container)
	}
	return nil
}

// overhang is how many pixels a frame reaches past the texture's edge. A mesh is judged by its UVs.
func (in input) overhang(frame plistfmt.Frame) int {
	covered := cmp.Or(meshBounds(frame.Polygon), frame.Footprint())
	if covered.Empty() {
		return 0
	}
	past := covered.Max.Sub(in.size())
	return max(0, -covered.Min.X, -covered.Min.Y, past.X, past.Y)
}

// checkReplaceable refuses a plist with a frame that only a mistake in its keys makes empty, or that
// does not fit its texture. A repack keeps what the engine draws, so the art would be gone for good.
func (in input) checkReplaceable() error {
	lost := in.Sheet.LostSizes()
	for _, frame := range in.Sheet.Frames {
		if line, ok := lost[frame.Name]; ok {
			return fmt.Errorf("%s:%d: the engine reads the size of frame %q as zero, so replacing this atlas would lose its art; "+
				"mend what atlas validate finds, or choose another output", in.Path, line, frame.Name)
		}
		if past := in.overhang(frame); past > 1 { // some packers are off by one, which loses no art
			return fmt.Errorf("%s:%d: frame %q reaches %d pixels past the edge of %s, so the two may not belong together, "+
				"and replacing them would lose art; mend what atlas validate finds, or choose another output",
				in.Path, frame.Line, frame.Name, past, in.TexturePath)
		}
	}
	return nil
}

package pack

import (
	"fmt"
	"image"

	"github.com/atlas/atlas/atlas"
	"github.com/atlas/atlas/internal/limit"
	"github.com/atlas/atlas/internal/raster"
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
		Encoding: texture.Encoding{Container: info.Container, Wrapper: info.Wrapper, Format: info.Format, Premultiplied: info.Premultiplied},
		uploadAs: metadata.PixelFormat,
		hinted:   metadata.PremultiplyAlpha && !info.Premultiplied,
		indexed:  info.Indexed,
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
	_, writable := containers[in.Texture.Container]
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

// checkReplaceable refuses a plist with a frame that only a mistake in its keys makes empty.
// A repack keeps what the engine draws, so the art would be gone for good.
func (in input) checkReplaceable() error {
	names := in.Sheet.Names()
	for _, odd := range in.Sheet.Oddities {
		mistake := odd.Kind == plistfmt.MissingKey || odd.Kind == plistfmt.Misread || odd.Kind == plistfmt.WrongType
		if i, ok := names[odd.Frame]; ok && mistake && in.Sheet.Frames[i].Footprint().Empty() {
			return fmt.Errorf("%s:%d: the engine reads the size of frame %q as zero, so replacing this atlas would lose its art; "+
				"mend what atlas validate finds, or choose another output", in.Path, odd.Line, odd.Frame)
		}
	}
	return nil
}

// A cutter takes the sprites out of a decoded atlas.
type cutter struct {
	input
	page    *texture.Image
	frames  []plistfmt.Frame // in whole pixels, with only the aliases that lead to them
	pattern sprite           // what all the sprites have in common
	// unmarked means that the texture may be premultiplied though it does not say so.
	unmarked bool
}

func (in input) open(n *notes) (*cutter, error) {
	page, err := in.Decode()
	if err != nil {
		return nil, err
	}
	c := &cutter{input: in, page: page, pattern: sprite{source: in.Path}}
	t := in.target()
	c.pattern.Premultiplied = t.Premultiplied
	c.pattern.opaque = t.opaque() && in.Texture.HasAlpha()
	// A PVR v2 has no flag: the game says once, for all of them, that they are premultiplied.
	c.unmarked = t.hinted || t.Container == texture.PVR2 && !t.Premultiplied && raster.LooksPremultiplied(page.Pixels)
	c.pattern.verbatim = c.pattern.opaque || c.unmarked

	names := in.Sheet.Names()
	for i, frame := range in.Sheet.Frames {
		corner, size := frame.Footprint().Min, toSize(frame.Size().Pixels())
		whole := plistfmt.Rect{X: float32(corner.X), Y: float32(corner.Y), W: size.W, H: size.H}
		if whole != frame.Rect {
			n.add("the rectangle is not whole pixels, so it is rounded", frame.Name)
		}
		if frame.Footprint().Empty() {
			n.add("the engine reads its size as zero, so no pixels are carried over; atlas validate says why", frame.Name)
		}
		aliases := frame.Aliases
		frame.Rect, frame.Aliases = whole, nil
		delete(names, frame.Name)
		for _, alias := range aliases {
			if owner, unclaimed := names[alias]; unclaimed && owner == i {
				frame.Aliases = append(frame.Aliases, alias)
				delete(names, alias)
			}
		}
		c.frames = append(c.frames, aroundMesh(frame))
	}
	return c, c.checkArea()
}

// noteUnmarked is for outputs in which the game could not treat the colours as it did.
func (c *cutter) noteUnmarked(n *notes) {
	if c.unmarked && !c.page.Pixels.Opaque() {
		n.note("%s seems premultiplied, but is not marked so; if the game draws it that way, add --assume-premultiplied", c.TexturePath)
	}
}

// checkArea refuses a plist whose frames would take far more memory than any texture has pixels.
func (c *cutter) checkArea() error {
	var total int64
	for _, frame := range c.frames {
		if total += raster.Area(frame.Size().Pixels()); total > limit.CutPixels {
			return fmt.Errorf("%s:%d: with frame %q, the frames hold more than the limit of %d million pixels; check their sizes",
				c.Path, frame.Line, frame.Name, limit.CutPixels/1_000_000)
		}
	}
	return nil
}

// cut returns the sprite of a frame, without its aliases.
func (c *cutter) cut(frame plistfmt.Frame) (sprite, error) {
	s := c.pattern
	pixels, err := atlas.Cut(c.page.Pixels, frame)
	if err != nil {
		return s, fmt.Errorf("%s: %w", c.Path, err)
	}
	s.Pixels, s.Frame = pixels, lifted(frame)
	s.Frame.Aliases = nil
	return s, nil
}

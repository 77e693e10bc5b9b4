package pack

import (
	"image"
	"slices"

	"github.com/atlas/atlas/atlas"
	"github.com/atlas/atlas/diag"
	"github.com/atlas/atlas/internal/limit"
	"github.com/atlas/atlas/internal/raster"
	"github.com/atlas/atlas/plistfmt"
	"github.com/atlas/atlas/texture"
)

// A cutter takes the sprites out of a decoded atlas.
type cutter struct {
	input
	page    *texture.Image
	frames  []plistfmt.Frame // as drawn, in whole pixels, with only the aliases that lead to them
	pattern sprite           // what all the sprites have in common
	// unmarked means that the texture may be premultiplied though it does not say so.
	unmarked bool
}

func (in input) newCutter(page *texture.Image, n *notes) *cutter {
	c := &cutter{input: in, page: page, pattern: sprite{source: in.Path}}
	t := in.target()
	c.pattern.Premultiplied = t.Premultiplied
	c.pattern.opaque = t.opaque() && in.Texture.HasAlpha()
	// A PVR v2 has no flag: the game says once, for all of them, that they are premultiplied.
	c.unmarked = t.hinted || t.Container == texture.PVR2 && !t.Premultiplied && raster.LooksPremultiplied(page.Pixels)
	c.pattern.verbatim = c.pattern.opaque || c.unmarked

	names, lost := in.Sheet.Names(), in.Sheet.LostSizes()
	for i, frame := range in.Sheet.Frames {
		if _, ok := lost[frame.Name]; ok {
			n.add(warning("the engine reads its size as zero, so no pixels are carried over").WithFix("atlas validate %s says why", in.Path), frame.Name)
		}
		if in.overhang(frame) > 0 {
			n.add(warning("it reaches past the edge of %s, so the edge is repeated in place of its art, as in the engine", in.TexturePath), frame.Name)
		}
		aliases := frame.Aliases
		corner, size := frame.Footprint().Min, toSize(frame.Size().Pixels())
		frame.Rect, frame.Aliases = plistfmt.Rect{X: float32(corner.X), Y: float32(corner.Y), W: size.W, H: size.H}, nil
		delete(names, frame.Name)
		for _, alias := range aliases {
			if owner, unclaimed := names[alias]; unclaimed && owner == i {
				frame.Aliases = append(frame.Aliases, alias)
				delete(names, alias)
			}
		}
		c.frames = append(c.frames, atlas.AsDrawn(frame))
	}
	return c
}

// noteUnmarked is for outputs in which the game could not treat the colours as it did.
func (c *cutter) noteUnmarked(n *notes) {
	if c.unmarked && !c.page.Pixels.Opaque() {
		n.add(warning("%s seems premultiplied, but is not marked so", c.TexturePath).
			WithFix("say so if the game draws it that way").WithOption("assume-premultiplied"))
	}
}

// decode reads the texture, unless the frames would take far more memory than any texture
// has pixels. If untrimmed is set, each counts at its source size.
func (in input) decode(untrimmed bool) (*texture.Image, error) {
	var total int64
	for _, frame := range in.Sheet.Frames {
		area := raster.Area(atlas.AsDrawn(frame).Size().Pixels())
		if untrimmed {
			area = max(area, raster.Area(frame.SourceSize.Pixels()))
		}
		if total += area; total > limit.CutPixels {
			return nil, diag.Errorf(in.Path, frame.Line, "with frame %q, the frames hold more than the limit of %d million pixels",
				frame.Name, limit.CutPixels/1_000_000).WithFix("check their sizes")
		}
	}
	return in.Decode()
}

// cut returns the sprite of a frame, without its aliases.
func (c *cutter) cut(i int) (sprite, error) {
	s, frame := c.pattern, c.frames[i]
	pixels, err := atlas.Cut(c.page.Pixels, frame)
	if err != nil {
		return s, diag.At(c.Path, frame.Line, err)
	}
	s.Pixels, s.Frame, s.was = pixels, atlas.OffPage(frame), &former{frame: c.Sheet.Frames[i], drawn: frame}
	s.Frame.Aliases = nil
	return s, nil
}

// bordered returns the sides of a frame, upright, beyond which filtering finds colour.
func (c *cutter) bordered(frame plistfmt.Frame) (sides raster.Sides) {
	page := c.page.Pixels
	for i, beyond := range linesAround(frame.Footprint()) {
		strip := atlas.Drawing{Pixels: page.SubImage(beyond).(*image.NRGBA), Premultiplied: c.pattern.hiddenColourShows()}
		if !beyond.In(page.Rect) || !strip.Trimmed().Pixels.Rect.Empty() { // at the page's edge, the GPU repeats it
			sides |= raster.Left << i
		}
	}
	if frame.Rotated {
		return sides.Turned().Turned().Turned()
	}
	return sides
}

// linesAround returns the pixels beside r, in the order of [raster.Sides].
func linesAround(r image.Rectangle) [4]image.Rectangle {
	return [...]image.Rectangle{
		image.Rect(r.Min.X-1, r.Min.Y, r.Min.X, r.Max.Y), image.Rect(r.Min.X, r.Min.Y-1, r.Max.X, r.Min.Y),
		image.Rect(r.Max.X, r.Min.Y, r.Max.X+1, r.Max.Y), image.Rect(r.Min.X, r.Max.Y, r.Max.X, r.Max.Y+1),
	}
}

// fringes returns the faint lines beside a frame, placed from its corner on the page. A packer that
// trims at a threshold leaves them. Filtering draws them, and the frame's edge would be too strong in their place.
func (c *cutter) fringes(frame plistfmt.Frame) (lines []*image.NRGBA) {
	const solid = 128
	r := frame.Footprint()
	for _, beyond := range linesAround(r) {
		line, strongest := raster.Crop(c.page.Pixels, beyond), uint8(0)
		for pixel := range slices.Chunk(line.Pix, 4) {
			strongest = max(strongest, pixel[3])
		}
		if strongest > 0 && strongest < solid && frame.Polygon == nil {
			if line.Rect = beyond.Sub(r.Min); !c.pattern.hiddenColourShows() {
				raster.ClearHidden(line)
			}
			lines = append(lines, line)
		}
	}
	return lines
}

// hasHiddenColour reports whether any transparent pixel of the page has a colour.
func (c *cutter) hasHiddenColour() bool {
	for pixel := range slices.Chunk(c.page.Pixels.Pix, 4) {
		if pixel[3] == 0 && pixel[0]|pixel[1]|pixel[2] != 0 {
			return true
		}
	}
	return false
}

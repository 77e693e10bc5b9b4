package pack

import (
	"fmt"

	"github.com/atlas/atlas/atlas"
	"github.com/atlas/atlas/internal/limit"
	"github.com/atlas/atlas/internal/raster"
	"github.com/atlas/atlas/plistfmt"
	"github.com/atlas/atlas/texture"
)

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

	names, lost := in.Sheet.Names(), in.Sheet.LostSizes()
	for i, frame := range in.Sheet.Frames {
		corner, size := frame.Footprint().Min, toSize(frame.Size().Pixels())
		whole := plistfmt.Rect{X: float32(corner.X), Y: float32(corner.Y), W: size.W, H: size.H}
		if whole != frame.Rect {
			n.add("the rectangle is not whole pixels, so it is rounded", frame.Name)
		}
		if _, ok := lost[frame.Name]; ok {
			n.add("the engine reads its size as zero, so no pixels are carried over; atlas validate "+in.Path+" says why", frame.Name)
		}
		if in.overhang(frame) > 0 {
			n.add("it reaches past the edge of "+in.TexturePath+", so the edge is repeated in place of its art, as in the engine", frame.Name)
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
		c.frames = append(c.frames, atlas.AsDrawn(frame))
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
	s.Pixels, s.Frame = pixels, atlas.OffPage(frame)
	s.Frame.Aliases = nil
	return s, nil
}

package pack

import (
	"image"

	"github.com/atlas/atlas/atlas"
	"github.com/atlas/atlas/internal/limit"
	"github.com/atlas/atlas/internal/raster"
	"github.com/atlas/atlas/plistfmt"
)

// A sprite is one name and what a game draws for it. Its frame lies upright at
// the origin of its own pixels, and so do the UVs of its mesh. Sprites share
// pixels and meshes, so once loaded, these are replaced and never changed.
type sprite struct {
	atlas.Drawing
	source  string // the file that it came from
	aliasOf string // the frame that it was another name for, if any

	// verbatim means that colour under zero alpha may show in the game, though
	// the texture is not marked premultiplied. It is neither cleared nor bled.
	verbatim bool
	// opaque means that the game drops alpha, so that trimming would show.
	opaque bool
	// empty means that it draws nothing, and its one pixel only holds its place.
	empty bool

	// Only a sprite that was cut from an atlas has these.
	was          *former
	shapeMatters bool // the game depends on its trim and its rotation
	unbled       bool // its texture had no hidden colour, and so needs none
}

// former is how a sprite lay in the atlas that it was cut from.
type former struct {
	frame plistfmt.Frame // as the plist states it
	drawn plistfmt.Frame // in whole pixels, and around its mesh
	// reshaped means that the sprite has since been trimmed or scaled.
	reshaped bool
	// bordered has the sides, upright, beyond which the texture was not transparent. Nil asks for the usual border.
	bordered *raster.Sides
	fringes  []*image.NRGBA // see [cutter.fringes]
}

// isPlain reports whether the plist's rectangle is just what is drawn.
func (f *former) isPlain() bool { return f.frame.Rect == f.drawn.Rect }

// onPage returns the sprite's frame at a place. One that has kept its shape keeps
// its rectangle's size and its offset, even where they are not what is drawn.
func (s *sprite) onPage(at image.Point, rotated bool) plistfmt.Frame {
	frame, was := atlas.OnPage(s.Frame, at, rotated), s.was
	if was == nil || was.reshaped || !was.isPlain() && rotated != was.frame.Rotated || was.frame.Polygon != nil && frame.Polygon == nil {
		return frame
	}
	frame.Rect.X += was.frame.Rect.X - was.drawn.Rect.X
	frame.Rect.Y += was.frame.Rect.Y - was.drawn.Rect.Y
	frame.Rect.W, frame.Rect.H = was.frame.Rect.W, was.frame.Rect.H
	frame.Offset = was.frame.Offset
	return frame
}

// reshape records that the sprite no longer has the box that it was cut with.
func (s *sprite) reshape() {
	if s.was != nil {
		was := *s.was
		was.reshaped, was.bordered, was.fringes = true, nil, nil
		s.was = &was
	}
}

func newSprite(name string, pixels *image.NRGBA) sprite {
	size := toSize(pixels.Rect.Size())
	frame := plistfmt.Frame{Name: name, Rect: plistfmt.Rect{W: size.W, H: size.H}, SourceSize: size}
	return sprite{Drawing: atlas.Drawing{Frame: frame, Pixels: pixels}}
}

func toSize(p image.Point) plistfmt.Size { return plistfmt.Size{W: float32(p.X), H: float32(p.Y)} }

// withAliases returns s and a sprite for each alias. See [foldAliases].
func (s sprite) withAliases(aliases []string) []sprite {
	all := []sprite{s}
	s.aliasOf = s.Frame.Name
	for _, s.Frame.Name = range aliases {
		all = append(all, s)
	}
	return all
}

func (s *sprite) namedNinePatch() bool { return atlas.IsNinePatch(s.Frame.Name) }

func (s *sprite) hiddenColourShows() bool { return s.Premultiplied || s.verbatim }

// visible is the box around the pixels that show.
func (s *sprite) visible() image.Rectangle {
	return atlas.Drawing{Pixels: s.Pixels, Premultiplied: s.hiddenColourShows()}.Trimmed().Pixels.Rect
}

// crop cuts the pixels down, or pads them, to box. What is drawn stays where it was.
func (s *sprite) crop(box image.Rectangle) {
	if box == s.Pixels.Rect && box == (image.Rectangle{Max: s.Frame.Size().Pixels()}) {
		return
	}
	s.reshape()
	s.Pixels = raster.Crop(s.Pixels, box)
	s.Frame = reframed(s.Frame, box)
	s.Frame.Polygon = atlas.MoveUVs(s.Frame.Polygon, func(uv image.Point) image.Point { return uv.Sub(box.Min) })
}

// reframed gives a frame the size and the offset of box, which counts from its upright corner.
func reframed(frame plistfmt.Frame, box image.Rectangle) plistfmt.Frame {
	origin := frame.TrimOrigin()
	frame.Rect.W, frame.Rect.H = float32(box.Dx()), float32(box.Dy())
	frame.SetTrimOrigin(plistfmt.Point{X: origin.X + float32(box.Min.X), Y: origin.Y + float32(box.Min.Y)})
	return frame
}

// untrim pads the pixels to the source size, or beyond it where they stick out.
func (s *sprite) untrim() error {
	box := image.Rectangle{Max: s.Frame.SourceSize.Pixels()}.Sub(s.Frame.Trim().Min).Union(s.visible())
	if max(box.Dx(), box.Dy()) > limit.ImageSide {
		return errorIn(s, "is %dx%d untrimmed, past the limit of %d pixels a side",
			box.Dx(), box.Dy(), limit.ImageSide).WithFix("check its offset and source size")
	}
	s.crop(box)
	if box.Empty() {
		s.blank()
	}
	return nil
}

// blank makes the sprite one transparent pixel, since no image can have none.
func (s *sprite) blank() {
	s.Pixels, s.empty = image.NewNRGBA(image.Rect(0, 0, 1, 1)), true
	s.Frame.Rect = plistfmt.Rect{W: 1, H: 1}
	s.Frame.SetTrimOrigin(plistfmt.Point{})
}

// edges are the sides to extrude: those at which the pixels reach the edge of the untrimmed
// picture. A repacked sprite gets the border that it had, so that filtering draws it as before.
func (s *sprite) edges() (sides raster.Sides) {
	if s.was != nil && s.was.bordered != nil {
		return *s.was.bordered
	}
	trim, size := s.Frame.Trim(), s.Frame.SourceSize.Pixels()
	for i, reaches := range [...]bool{trim.Min.X <= 0, trim.Min.Y <= 0, trim.Max.X >= size.X, trim.Max.Y >= size.Y} {
		if reaches {
			sides |= raster.Left << i
		}
	}
	return sides
}

func (j *job) mayTrim(s *sprite) bool {
	return (s.was == nil || j.Trim && !s.shapeMatters) && !s.opaque && !s.namedNinePatch() && !matchesAny(j.NoTrim, s.Frame.Name)
}

// tidy trims a sprite that was just loaded, and clears its hidden colour, so
// that pictures which look the same have the same bytes.
func (j *job) tidy(s *sprite) {
	box := s.Pixels.Rect
	if j.mayTrim(s) {
		box = j.trimBox(s)
	}
	s.crop(box.Union(meshBounds(s.Frame.Polygon)))
	if s.Pixels.Rect.Empty() {
		s.blank()
	}
	if !s.hiddenColourShows() {
		raster.ClearHidden(s.Pixels)
	}
}

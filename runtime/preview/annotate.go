package preview

import (
	"image"
	"image/color"

	"github.com/atlas/atlas/internal/picture"
	"github.com/atlas/atlas/internal/raster"
)

// The spacing of annotated pictures.
const (
	margin = 16
	gap    = 12
)

// backdrop is what lies behind the art in an annotated picture: a colour, on a checkerboard.
type backdrop struct{ colour *color.RGBA }

func (b backdrop) underlay(dst *image.NRGBA, r image.Rectangle) {
	if c := b.colour; c != nil {
		picture.Underlay(dst, r, picture.Colour(c.R)<<24|picture.Colour(c.G)<<16|picture.Colour(c.B)<<8|picture.Colour(c.A))
	}
	picture.Checkerboard(dst, r)
}

// key is an entry of a legend.
type key struct {
	colour picture.Colour
	label  string
}

// withLegend puts a caption and keys below a picture, which keeps its place at the top left.
func withLegend(art *image.NRGBA, caption string, keys []key) *image.NRGBA {
	const swatch, inset, lineHeight = 9, 8, picture.LineHeight + 3
	width := max(art.Rect.Dx(), min(picture.LabelWidth(caption), 480)+2*inset)
	top := art.Rect.Dy() + inset
	places, at := make([]image.Point, len(keys)), image.Pt(inset, top+lineHeight)
	for i, k := range keys {
		length := swatch + 5 + picture.LabelWidth(k.label)
		if at.X+length > width-inset {
			at = image.Pt(inset, at.Y+lineHeight)
		}
		places[i], at.X = at, at.X+length+gap
	}
	dst := picture.New(image.Pt(width, at.Y+picture.LineHeight+inset), picture.Paper)
	raster.Paste(dst, image.Point{}, art)
	picture.Label(dst, image.Pt(inset, top), picture.Shorten(caption, width-2*inset), picture.Ink)
	for i, k := range keys {
		picture.Fill(dst, image.Rect(0, 3, swatch, 3+swatch).Add(places[i]), k.colour)
		picture.Label(dst, places[i].Add(image.Pt(swatch+5, 0)), k.label, picture.Faint)
	}
	return dst
}

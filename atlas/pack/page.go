package pack

import (
	"image"
	"slices"
	"strings"

	"github.com/atlas/atlas/atlas/pack/internal/layout"
	"github.com/atlas/atlas/internal/parallel"
	"github.com/atlas/atlas/internal/raster"
	"github.com/atlas/atlas/plistfmt"
	"github.com/atlas/atlas/texture"
)

// A page is the layout of one plist and its texture.
type page struct {
	size    image.Point
	entries []entry
	paint   func(bleed bool) *image.NRGBA
	encoded texture.Encoded // a texture file to use as it is, if any
}

// An entry is a sprite with its frame on the page.
type entry struct {
	sprite *sprite
	frame  plistfmt.Frame
}

func newPage(laid layout.Page, pictures []*picture, space spacing, block image.Point) page {
	p := page{size: laid.Size}
	for i := range laid.Places {
		place := &laid.Places[i]
		place.Rotated = place.Rotated || pictures[place.Item].turn == turned
		for _, s := range pictures[place.Item].sprites {
			p.entries = append(p.entries, entry{s, s.onPage(place.Rect.Inset(space.margin()).Min, place.Rotated)})
		}
	}
	slices.SortFunc(p.entries, func(a, b entry) int { return strings.Compare(a.frame.Name, b.frame.Name) })
	p.paint = func(bleed bool) *image.NRGBA {
		pixels := image.NewNRGBA(image.Rectangle{Max: laid.Size})
		paint := func(i int) { pictures[laid.Places[i].Item].paint(pixels, laid.Places[i], space, block, bleed) }
		if space.extrude > 0 {
			parallel.Each(len(laid.Places), paint)
			return pixels
		}
		for i := range laid.Places { // neighbours may bleed into one gap, so their order counts
			paint(i)
		}
		return pixels
	}
	return p
}

func (p *picture) paint(page *image.NRGBA, place layout.Place, space spacing, block image.Point, bleed bool) {
	pixels, edges, area := p.pixels, p.edges, place.Rect.Inset(space.margin())
	if place.Rotated {
		pixels, edges = raster.Turn(pixels), edges.Turned()
	}
	raster.Paste(page, area.Min, pixels)

	cell := area.Inset(-space.extrude)
	if !space.flush { // a block compresses best when all of it is like its picture
		cell.Max = image.Pt(roundUp(cell.Max.X, block.X), roundUp(cell.Max.Y, block.Y))
	}
	if space.extrude > 0 {
		raster.Extrude(page, area, cell, edges)
		for _, line := range p.fringes(place.Rotated) {
			raster.Paste(page, area.Min.Add(line.Rect.Min), line)
		}
	} else if space.padding > 0 {
		cell = cell.Union(area.Inset(-1))
	}
	if slices.ContainsFunc(p.sprites, (*sprite).namedNinePatch) && raster.HasMarkers(pixels) {
		cell = area.Inset(1)
	}
	if bleed && p.bleeds {
		raster.Bleed(page, cell, max(block.X, block.Y))
	}
}

// fringes are those that a repacked picture had, if it still lies as it did.
func (p *picture) fringes(rotated bool) []*image.NRGBA {
	if len(p.sprites) == 0 || p.sprites[0].was == nil || p.sprites[0].was.frame.Rotated != rotated {
		return nil
	}
	return p.sprites[0].was.fringes
}

func roundUp(n, multiple int) int { return (n + multiple - 1) / multiple * multiple }

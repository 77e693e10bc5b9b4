package pack

import (
	"context"
	"fmt"
	"image"
	"path/filepath"
	"slices"
	"strings"

	"github.com/atlas/atlas/atlas"
	"github.com/atlas/atlas/atlas/pack/internal/layout"
	"github.com/atlas/atlas/internal/files"
	"github.com/atlas/atlas/internal/parallel"
	"github.com/atlas/atlas/internal/raster"
	"github.com/atlas/atlas/plistfmt"
	"github.com/atlas/atlas/texture"
)

// A page is the plan of one plist and its texture.
type page struct {
	size    image.Point
	entries []entry
	paint   func(bleed bool) *image.NRGBA
	encoded *texture.Encoded // a texture file to use as it is, if any
}

// An entry is a sprite with its frame on the page.
type entry struct {
	sprite *sprite
	frame  plistfmt.Frame
}

func newPage(laid layout.Page, pictures []*picture, space spacing, block image.Point) page {
	p := page{size: laid.Size}
	for _, place := range laid.Places {
		for _, s := range pictures[place.Item].sprites {
			p.entries = append(p.entries, entry{s, atlas.OnPage(s.Frame, place.Rect.Inset(space.margin()).Min, place.Rotated)})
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

func roundUp(n, multiple int) int { return (n + multiple - 1) / multiple * multiple }

// paint returns a page's pixels, and the same in the target's format. It bleeds no
// colour where that alone would cost the page its palette, and so double its file.
func (j *job) paint(p page) (painted, reduced *image.NRGBA) {
	painted = p.paint(true)
	reduced = j.target.Reduce(painted, j.target.dither)
	if j.target.Indexed && j.target.Palette(reduced) == nil {
		unbled := p.paint(false)
		if fewer := j.target.Reduce(unbled, j.target.dither); j.target.Palette(fewer) != nil {
			return unbled, fewer
		}
	}
	return painted, reduced
}

// render makes a page's files and proves them.
func (j *job) render(ctx context.Context, p page, plistPath string) (Page, []File, error) {
	texturePath := files.TrimExt(plistPath) + j.target.Extension()
	sheet := plistfmt.Sheet{Format: j.format, Metadata: plistfmt.Metadata{
		TextureFileName:     filepath.Base(texturePath),
		RealTextureFileName: filepath.Base(texturePath),
		Size:                toSize(p.size),
		PixelFormat:         j.target.uploadAs,
		PremultiplyAlpha:    j.target.Premultiplied || j.target.hinted,
	}}
	if plistPath != j.out {
		sheet.Metadata.FirstPage = filepath.Base(j.out)
	} else if j.original != nil && files.Same(j.original.Path, j.out) {
		sheet.Metadata.FirstPage = j.original.Sheet.Metadata.FirstPage
	}
	for _, e := range p.entries {
		if e.sprite.empty && j.target.opaque() { // its pixel would turn black
			e.frame.Rect.W, e.frame.Rect.H = 0, 0
		}
		sheet.Frames = append(sheet.Frames, e.frame)
	}
	plist, err := sheet.Encode()
	if err != nil {
		return Page{}, nil, fmt.Errorf("%s: %w", plistPath, err)
	}

	proof := proof{target: j.target, entries: p.entries}
	proof.painted, proof.reduced = j.paint(p)
	if p.encoded == nil {
		if j.inheritsJPEG() {
			j.note("a JPEG loses a little each time that it is encoded; --texture-format png loses nothing")
		}
		encoding := j.target.Encoding
		encoding.Twin = slices.ContainsFunc(p.entries, func(e entry) bool { return !e.sprite.Pixels.Opaque() || e.sprite.edges() != raster.AllSides })
		encoded, err := encoding.Encode(ctx, proof.reduced)
		if err != nil {
			return Page{}, nil, fmt.Errorf("%s: %w", texturePath, err)
		}
		p.encoded = &encoded
	}
	info, largestError, err := proof.check(plist, p.encoded)
	if err != nil {
		return Page{}, nil, fmt.Errorf("%s: reading it back failed, so nothing is written: %w", plistPath, err)
	}

	upload := j.Engine.Upload(info, j.target.uploadAs)
	if upload.Refusal != nil {
		j.note("%s will not load: %s", texturePath, upload.Refusal)
	}
	outputs := []File{{texturePath, p.encoded.File}}
	if p.encoded.Twin != nil {
		outputs = append(outputs, File{texturePath + texture.TwinSuffix, p.encoded.Twin})
	}
	return Page{
		Plist: plistPath, Texture: texturePath, Width: p.size.X, Height: p.size.Y, Frames: len(sheet.Frames),
		Occupancy:   float64(atlas.CoveredArea(sheet.Frames, p.size)) / float64(raster.Area(p.size)),
		PixelFormat: upload.Format, Bytes: upload.Bytes, LargestError: largestError,
	}, append(outputs, File{plistPath, plist}), ctx.Err()
}

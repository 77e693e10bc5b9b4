package lint

import (
	"image"
	"math/bits"

	"github.com/atlas/atlas/atlas"
	"github.com/atlas/atlas/diag"
	"github.com/atlas/atlas/internal/raster"
	"github.com/atlas/atlas/plistfmt"
	"github.com/atlas/atlas/texture"
)

// A digest is the little that is kept of a plist, for the rules that look across the tree.
type digest struct {
	path       string
	kind       plistfmt.Kind // KindAtlas also for a file too damaged to tell
	err        error         // why the file could not be opened
	findings   []diag.Diagnostic
	firstLine  int // where a finding about the whole file stands: 1, or 0 if it has no lines
	entries    []entry
	animations *plistfmt.AnimationList
	page       page
}

// An entry is a frame or an alias.
type entry struct {
	name string
	look look // zero if the frame's geometry is spoilt
	line int32
	// texels is what the frame takes of the texture; zero if an earlier frame has the same ones.
	texels int32
	mesh   bool
}

// A look stands for a frame's picture. Frames with equal looks are drawn alike.
type look struct {
	art    uint64         // a hash of the visible pixels; zero if they are unknown
	corner plistfmt.Point // of those pixels, on the source
	source plistfmt.Size
}

// A page is an atlas's texture.
type page struct {
	path   string
	line   int
	size   image.Point // zero if the header was not read
	bytes  int64
	needed image.Point // a size that would hold its frames; zero unless that is far smaller
}

// cost is the memory that so many of the page's texels take.
func (p page) cost(texels int64) int64 {
	return int64(float64(p.bytes) * float64(texels) / float64(raster.Area(p.size)))
}

func (d *digest) fill(p *pass) {
	d.firstLine = p.firstLine
	d.page = page{path: p.atlas.TexturePath, line: p.sheet.Metadata.TextureLine}
	if p.texture != nil {
		d.page.size, d.page.bytes, d.page.needed = p.bounds().Size(), p.upload.Bytes, p.neededPage()
	}
	d.entries = make([]entry, 0, len(p.sheet.Frames))
	known := map[spot]visibleArt{}
	sound := p.sound
	for i := range p.sheet.Frames {
		f := &p.sheet.Frames[i]
		e := entry{name: f.Name, line: int32(f.Line), mesh: atlas.Mesh(*f) != nil}
		if len(sound) > 0 && sound[0] == f {
			sound, e.look.source = sound[1:], f.SourceSize
			if p.image != nil && f.Footprint().In(p.bounds()) {
				art, shared := known[spotOf(f)]
				if !shared {
					art = hashArt(p.image, f)
					known[spotOf(f)], e.texels = art, art.texels
				}
				origin := atlas.AsDrawn(*f).TrimOrigin()
				e.look.art, e.look.corner = art.hash, plistfmt.Point{X: origin.X + art.inset.X, Y: origin.Y + art.inset.Y}
			}
		}
		d.entries = append(d.entries, e)
		for _, alias := range f.Aliases {
			d.entries = append(d.entries, entry{name: alias, look: e.look, line: e.line, mesh: e.mesh})
		}
	}
}

// visibleArt is a frame's pixels without their transparent margin.
type visibleArt struct {
	hash   uint64
	inset  plistfmt.Point
	texels int32
}

// hashArt gives the same hash however the frame is turned or trimmed, and whatever lies under its transparent pixels.
func hashArt(page *texture.Image, f *plistfmt.Frame) visibleArt {
	cut, err := atlas.Cut(page.Pixels, *f)
	if err != nil {
		return visibleArt{}
	}
	visible := atlas.Drawing{Frame: *f, Pixels: cut, Premultiplied: page.Premultiplied}.Trimmed()
	r := visible.Pixels.Rect
	return visibleArt{hash: visible.Hash(), inset: plistfmt.Point{X: float32(r.Min.X), Y: float32(r.Min.Y)}, texels: int32(raster.Area(r.Size()))}
}

// neededPage returns a size that would hold the frames, if that is at most two fifths of the texture.
func (p *pass) neededPage() image.Point {
	var used int64
	for _, f := range p.layout.distinct {
		if !f.Footprint().In(p.bounds()) {
			return image.Point{}
		}
		used += raster.Area(f.Footprint().Size())
	}
	most := raster.Area(p.bounds().Size()) * 2 / 5
	if used == 0 || used > most || len(p.sound) < len(p.sheet.Frames) {
		return image.Point{}
	}
	needed := p.layout.shelved()
	if pvrtc := isPVRTC(p.texture.Format); pvrtc || p.texture.Levels > 1 {
		needed = image.Pt(1<<bits.Len(uint(needed.X-1)), 1<<bits.Len(uint(needed.Y-1)))
		if pvrtc {
			needed.Y = max(needed.X, needed.Y)
			needed.X = needed.Y
		}
	}
	if raster.Area(needed) > most {
		return image.Point{}
	}
	return needed
}

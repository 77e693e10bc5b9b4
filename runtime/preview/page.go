package preview

import (
	"cmp"
	"fmt"
	"image"
	"math"
	"path"
	"slices"

	"github.com/disintegration/imaging"

	"github.com/atlas/atlas/atlas"
	"github.com/atlas/atlas/diag"
	"github.com/atlas/atlas/internal/files"
	"github.com/atlas/atlas/internal/limit"
	"github.com/atlas/atlas/internal/picture"
	"github.com/atlas/atlas/runtime"
	"github.com/atlas/atlas/runtime/scene"
)

// page shows a texture as it is packed, with marks on the chosen frames.
type page struct {
	still
	set     *atlasSet
	atlas   *atlas.Atlas
	bounds  image.Rectangle // of the texture
	frames  []chosenFrame
	zoom    float64
	marks   bool
	caption string
}

// The ways in which a frame can lie on its page.
var (
	upright = key{picture.Accent, "upright"}
	rotated = key{picture.Warm, "rotated (the mark is its top left)"}
	meshed  = key{picture.Fresh, "polygon"}
	outside = key{picture.Alarm, "past the edge"}
)

func newPage(set *atlasSet, chosen []chosenFrame, o Options) (*page, error) {
	if len(set.atlases) != 1 {
		return nil, diag.Errorf(o.Path, 0, "a page is of one atlas, and this uses %d", len(set.atlases)).WithFix("name one of them instead")
	}
	a := set.atlases[0]
	p := &page{
		set: set, atlas: a, bounds: image.Rect(0, 0, a.Texture.Width, a.Texture.Height),
		frames: chosen, zoom: 1, marks: !o.Raw, caption: set.caption(len(chosen), o.Game.Engine),
	}
	if p.marks {
		p.zoom = cmp.Or(float64(o.Scale), p.legibleZoom())
	}
	if size := p.zoomed(p.bounds.Max); max(size.X, size.Y) > limit.ImageSide {
		return nil, diag.Errorf(o.Path, 0, "the page would be %dx%d, past the limit of %d pixels a side", size.X, size.Y, limit.ImageSide).
			WithFix("use a smaller scale").WithOption("scale")
	}
	if p.zoom != 1 {
		p.caption += fmt.Sprintf(" at %.4g%%", 100*p.zoom)
	}
	return p, nil
}

// legibleZoom enlarges a small page to fill a screen, and further until its median frame has room for a name.
func (p *page) legibleZoom() float64 {
	const roomForName, usualPicture, largestPicture, most = 64, 1024, 2048, 4
	widths := []int{roomForName}
	for _, f := range p.frames {
		widths = append(widths, max(f.Footprint().Dx(), 1))
	}
	slices.Sort(widths)
	median := widths[(len(widths)-1)/2]
	side := max(p.bounds.Dx(), p.bounds.Dy())
	wanted := max((roomForName+median-1)/median, usualPicture/side)
	return float64(max(min(wanted, largestPicture/side, most), 1))
}

func (p *page) zoomed(texel image.Point) image.Point {
	return image.Pt(int(math.Round(float64(texel.X)*p.zoom)), int(math.Round(float64(texel.Y)*p.zoom)))
}

func (p *page) boxOf(f chosenFrame) image.Rectangle {
	return image.Rectangle{Min: p.zoomed(f.Footprint().Min), Max: p.zoomed(f.Footprint().Max)}
}

func (p *page) prepare(int, runtime.Blur) (setup, error) {
	// The plist has loaded the texture, so it is in the plist's pixel format.
	shown, err := p.set.show(p.bounds.Max, &scene.Node{Image: p.atlas.TexturePath, Props: runtime.Props{Anchor: &runtime.Vec{}}})
	if p.marks {
		shown.annotate = p.annotate
	}
	for _, f := range p.frames {
		box := p.boxOf(f)
		left, top, right, bottom := float64(box.Min.X), float64(box.Min.Y), float64(box.Max.X), float64(box.Max.Y)
		outline := []Point{{X: left, Y: top}, {X: right, Y: top}, {X: right, Y: bottom}, {X: left, Y: bottom}}
		shown.regions = append(shown.regions, Region{Name: f.name, Rect: f.Footprint(), Rotated: f.Rotated, Outline: outline})
	}
	return shown, err
}

func (p *page) annotate(dst *image.NRGBA, behind backdrop) *image.NRGBA {
	if size := p.zoomed(p.bounds.Max); p.zoom > 1 {
		dst = imaging.Resize(dst, size.X, size.Y, imaging.NearestNeighbor)
	} else if p.zoom < 1 {
		dst = imaging.Resize(dst, max(size.X, 1), max(size.Y, 1), imaging.Box)
	}
	behind.underlay(dst, dst.Rect)

	// Identical pictures share a rectangle, which is marked once.
	var marked []chosenFrame
	sharers, seen := map[image.Rectangle]int{}, map[key]bool{}
	for _, f := range p.frames {
		if sharers[f.Footprint()]++; sharers[f.Footprint()] == 1 {
			marked = append(marked, f)
			seen[p.outline(dst, f)] = true
			seen[rotated] = seen[rotated] || f.Rotated
		}
	}
	for _, f := range marked {
		nameTag(dst, p.boxOf(f).Inset(1).Intersect(dst.Rect), f.name, sharers[f.Footprint()]-1)
	}
	keys := slices.DeleteFunc([]key{upright, rotated, meshed, outside}, func(k key) bool { return !seen[k] })
	return withLegend(dst, p.caption, keys)
}

func (p *page) outline(dst *image.NRGBA, f chosenFrame) key {
	box, mesh, kind := p.boxOf(f), atlas.Mesh(*f.Frame), upright
	switch {
	case !f.Footprint().In(p.bounds):
		kind = outside
	case mesh != nil:
		kind = meshed
	case f.Rotated:
		kind = rotated
	}
	if mesh == nil {
		picture.Outline(dst, box.Intersect(dst.Rect), kind.colour)
	} else {
		drawn := map[[2]uint16]bool{}
		for corners := range slices.Chunk(mesh.Triangles, 3) {
			for i, from := range corners {
				to := corners[(i+1)%3]
				if edge := [2]uint16{min(from, to), max(from, to)}; !drawn[edge] {
					drawn[edge] = true
					picture.Line(dst, p.zoomed(mesh.UVs[from]), p.zoomed(mesh.UVs[to]), kind.colour.WithAlpha(0xd0))
				}
			}
		}
	}
	if f.Rotated { // a quarter turn clockwise takes the top left corner to the top right
		for y, side := 0, min(12, box.Dx()/2, box.Dy()/2); y < side; y++ {
			picture.Fill(dst, image.Rect(box.Max.X-side+y, box.Min.Y+y, box.Max.X, box.Min.Y+y+1), rotated.colour)
		}
	}
	return kind
}

// nameTag writes as much of a name as fits along the bottom of a box. Where it
// must choose, it keeps the end, which holds the number of an animation's frame.
func nameTag(dst *image.NRGBA, box image.Rectangle, name string, others int) {
	const padding, leastWidth = 2, 18
	room := box.Dx() - 2*padding
	if room < leastWidth || box.Dy() < 3*picture.LineHeight/2 {
		return
	}
	suffix := ""
	if others > 0 && room > 3*leastWidth {
		suffix = fmt.Sprintf(" +%d", others)
		room -= picture.LabelWidth(suffix)
	}
	if picture.LabelWidth(name) > room {
		name = files.TrimExt(name)
	}
	if picture.LabelWidth(name) > room {
		name = path.Base(name)
	}
	text := picture.Ending(name, room) + suffix
	corner := image.Pt(box.Min.X, box.Max.Y-picture.LineHeight)
	picture.Fill(dst, image.Rect(0, 0, picture.LabelWidth(text)+2*padding, picture.LineHeight).Add(corner), picture.Plate)
	picture.Label(dst, corner.Add(image.Pt(padding, 0)), text, picture.Ink)
}

package lint

import (
	"image"
	"iter"

	"github.com/atlas/atlas/atlas"
	"github.com/atlas/atlas/diag"
	"github.com/atlas/atlas/internal/raster"
	"github.com/atlas/atlas/plistfmt"
)

// The rules in this file read the pixels just outside each frame.

var bleed = Rule{
	ID: "bleed", Severity: diag.Warning, Pixels: true,
	Summary: "a neighbour's pixels within reach of linear filtering, different enough to show as a line",
	Doc: `When a sprite is scaled, turned or placed between pixels, the GPU blends its outermost pixels with those just
outside, by up to a half. Where another frame lies there, that shows as a thin line. A side is reported when the other
frame differs by a quarter of the range or more along at least 6 pixels in a row, or along all of a shorter side. A gap of
one pixel, an extruded border, frames that continue one another and outlines that only thicken are let pass.

Pack with an extrusion of 1, as atlas repack --extrude 1 does. A game that draws with nearest filtering may turn this off.`,
	check: func(p *pass) {
		for f := range p.pictures() {
			if atlas.Mesh(*f) != nil {
				continue
			}
			if line := p.longestLine(f); line.length > 0 {
				p.report(atFrame(f), "give the frames a border, with atlas repack --extrude 1",
					"%q touches %q, whose pixels differ along %d px from %v, so the engine draws a line there when the sprite is scaled or between pixels",
					f.Name, line.neighbour.Name, line.length, line.start)
			}
		}
	},
}

const (
	lineContrast = 64 // levels, of which filtering shows up to half
	lineLength   = 6
	mostReadings = 4 // of one side, where its neighbours lie on one another
)

// A line is a run of a neighbour's pixels that would show along a frame's side.
type line struct {
	neighbour *plistfmt.Frame
	start     image.Point
	length    int
}

func (p *pass) longestLine(f *plistfmt.Frame) (longest line) {
	r := f.Footprint()
	for outward, beyond := range p.surroundings(r) {
		least := min(lineLength, max(beyond.Dx(), beyond.Dy()))
		unread := mostReadings * raster.Area(beyond.Size())
		for _, other := range p.layout.within(beyond) {
			theirs := atlas.Sampled(*other)
			strip := beyond.Intersect(theirs)
			if unread -= raster.Area(strip.Size()); unread < 0 {
				break
			}
			if theirs.Overlaps(r) {
				continue
			}
			if found := p.contrastingRun(r, strip, outward); found.length >= least && found.length > longest.length {
				longest, longest.neighbour = found, other
			}
		}
	}
	return longest
}

// contrastingRun finds the longest run of visible pixels, in a strip beside a frame, that differ from the frame's
// two outermost. One that is like the second only thickens a smoothed outline.
func (p *pass) contrastingRun(frame, strip image.Rectangle, outward image.Point) (longest line) {
	var run line
	for at := range pointsIn(strip) {
		outer, first, second := shown(p.image, at), at.Sub(outward), at.Sub(outward.Mul(2))
		if outer[3] < lineContrast || contrast(outer, shown(p.image, first)) < lineContrast ||
			second.In(frame) && contrast(outer, shown(p.image, second)) < lineContrast {
			run.length = 0
			continue
		}
		if run.length++; run.length == 1 {
			run.start = at
		}
		if run.length > longest.length {
			longest = run
		}
	}
	return longest
}

var textureStale = Rule{
	ID: "texture-stale", Severity: diag.Warning, Pixels: true,
	Summary: "frames that cut through the art, as if the texture belonged to another plist",
	Doc: `A packer leaves the pixels around a frame clear, or repeats the frame's edge there. Where other art runs across the
edges of half the frames or more, the texture was packed again, resized or flipped without its plist, and the engine draws
pieces of the wrong pictures. Opaque and compressed pages, polygons, and frames with no gap between them are not judged.

Export the plist and its texture together. After a merge, take both from the same side.`,
	check: func(p *pass) {
		frames := make([]plistfmt.Frame, len(p.sound))
		for i, f := range p.sound {
			frames[i] = *f
		}
		var cut []*plistfmt.Frame
		for _, f := range atlas.CutThrough(p.image, frames) {
			cut = append(cut, &f)
		}
		if len(cut) > 0 {
			p.report(p.textureKey(), exportTogether,
				"the art of %s runs across the edges of %s, so it does not match the plist, and the engine draws pieces of the wrong pictures",
				p.textureName(), some(cut))
		}
	},
}

// surroundings yields the strip of pixels beyond each side of r, after the step that leads there.
// There is none at the page's edge, which the GPU repeats.
func (p *pass) surroundings(r image.Rectangle) iter.Seq2[image.Point, image.Rectangle] {
	return func(yield func(image.Point, image.Rectangle) bool) {
		for _, side := range [...]struct {
			outward image.Point
			beyond  image.Rectangle
		}{
			{image.Pt(0, -1), image.Rect(r.Min.X, r.Min.Y-1, r.Max.X, r.Min.Y)},
			{image.Pt(0, 1), image.Rect(r.Min.X, r.Max.Y, r.Max.X, r.Max.Y+1)},
			{image.Pt(-1, 0), image.Rect(r.Min.X-1, r.Min.Y, r.Min.X, r.Max.Y)},
			{image.Pt(1, 0), image.Rect(r.Max.X, r.Min.Y, r.Max.X+1, r.Max.Y)},
		} {
			if side.beyond.In(p.bounds()) && !yield(side.outward, side.beyond) {
				return
			}
		}
	}
}

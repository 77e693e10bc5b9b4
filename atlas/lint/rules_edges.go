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
	Summary: "a neighbour's pixels that filtering shows as a line",
	Doc: `When a sprite is scaled or lies between pixels, the GPU blends its edge with the pixels outside. A side is reported where
another frame differs by a quarter of the range along 6 pixels, or along all of a shorter side. A gap of one pixel and an
extruded border pass. A game with nearest filtering may turn this off.`,
	check: func(p *pass) {
		for f := range p.pictures() {
			if atlas.Mesh(*f) != nil {
				continue
			}
			if line := p.longestLine(f); line.length > 0 {
				p.add(atFrame(f), finding("give the frames a border, with atlas repack",
					"%q touches %q, whose pixels differ along %d px from %v, so the engine draws a line there when the sprite is scaled or between pixels",
					f.Name, line.neighbour.Name, line.length, line.start).WithOption("extrude 1"))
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
	Summary: "frames that cut through the art",
	Doc: `Where art runs across the edges of half the frames or more, the texture was packed again, resized or flipped without
its plist. Opaque and compressed pages, polygons, and frames with no gap between them are not judged.`,
	check: func(p *pass) {
		if cut := p.cutThrough(); len(cut) > 0 {
			p.add(p.textureKey(), p.withNamesake(finding(exportTogether,
				"the art of %s runs across the edges of %s, so it does not match the plist, and the engine draws pieces of the wrong pictures",
				p.textureName(), some(cut))))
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

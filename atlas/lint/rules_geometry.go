package lint

import (
	"image"

	"github.com/atlas/atlas/atlas"
	"github.com/atlas/atlas/diag"
	"github.com/atlas/atlas/plistfmt"
)

// The rules in this file concern where frames lie.

var frameOutside = Rule{
	ID: "frame-outside", Severity: diag.Error, header: true,
	Summary: "a frame past the texture's edge",
	Doc: `Past the edge the GPU repeats the last row or column. A rotated frame covers its size turned, and a polygon is judged
by its UVs. The usual cause is a texture that was scaled or exported without its plist.`,
	check: func(p *pass) {
		if p.texture == nil {
			return
		}
		for _, f := range p.sound {
			if covered := atlas.Sampled(*f); !covered.In(p.bounds()) {
				turned := ""
				if f.Rotated {
					turned = ", rotated,"
				}
				p.add(atFrame(f), p.withNamesake(finding(exportTogether, "%q%s covers %v of the %s %s, so the engine repeats the edge in place of the art",
					f.Name, turned, covered, dimensions(p.bounds().Size()), p.textureName())))
			}
		}
	},
}

var sizeMismatch = Rule{
	ID: "size-mismatch", Severity: diag.Warning, MoreWithPixels: true,
	Summary: "a metadata.size that suggests another texture",
	Doc: `The engine places quads by the real size, so a wrong one passes if all the art lies inside the frames.
Otherwise the texture was probably changed without its plist. Without pixels, only frames that fill the page and Cocos Studio's page size pass.`,
	check: func(p *pass) {
		if p.hasMeshes() {
			return
		}
		declared, place := p.sheet.Metadata.Size.Pixels(), at{line: p.sheet.Metadata.SizeLine}
		for odd := range p.oddities(plistfmt.Misread) {
			if odd.Frame == "" && odd.Key == "size" && declared == (image.Point{}) {
				p.report(place, "write it as {width,height}", "metadata.size is %q, which reads as %s; the engine goes by the texture, but other tools do not", odd.Text, odd.ReadAs)
			}
		}
		if p.sizeDiffers() && !p.artLiesInFrames() {
			p.add(place, p.withNamesake(finding(exportTogether, "metadata.size is %s but %s is %s, so the engine draws the wrong pixels if that was resized or repacked",
				dimensions(declared), p.textureName(), dimensions(p.bounds().Size()))))
		}
	},
}

var badTrim = Rule{
	ID: "bad-trim", Severity: diag.Warning,
	Summary: "a trimmed box that lies outside its source size",
	Doc: `The engine anchors, culls and hit-tests a sprite by its source size. Art outside that box is misplaced, and vanishes
early at the screen's edge. One pixel passes, since packers round.`,
	check: func(p *pass) {
		for _, f := range p.sound {
			origin := f.TrimOrigin()
			if past := max(-origin.X, -origin.Y, origin.X+f.Rect.W-f.SourceSize.W, origin.Y+f.Rect.H-f.SourceSize.H); past > 1 {
				p.report(atFrame(f), exportAgain, "%q is %s at offset %v, which lies %.4g px outside its %s source, so the engine anchors and culls it by a box that misses its art",
					f.Name, dimensions(f.Size().Pixels()), f.Offset, past, dimensions(f.SourceSize.Pixels()))
			}
		}
	},
}

var frameOverlap = Rule{
	ID: "frame-overlap", Severity: diag.Warning,
	Summary: "frames that partly overlap",
	Doc:     `Each frame draws a piece of the other. Frames on one rectangle, polygons that interlock, and a crop of another frame pass.`,
	check: func(p *pass) {
		for i, f := range p.layout.distinct {
			mine := atlas.Sampled(*f)
			for j, other := range p.layout.within(mine) {
				theirs := atlas.Sampled(*other)
				if j < i && !mine.In(theirs) && !theirs.In(mine) && atlas.Overlap(*f, *other) {
					p.report(atFrame(f), exportTogether, "%q overlaps %q by %s at %v, so the engine draws a piece of one with the other",
						f.Name, other.Name, dimensions(mine.Intersect(theirs).Size()), mine.Intersect(theirs).Min)
					break
				}
			}
		}
	},
}

func isTrimmed(f *plistfmt.Frame) bool {
	return f != nil && (f.Rect.W < f.SourceSize.W || f.Rect.H < f.SourceSize.H)
}

package lint

import (
	"fmt"
	"image"
	"math/bits"
	"slices"

	"github.com/atlas/atlas/atlas"
	"github.com/atlas/atlas/diag"
	"github.com/atlas/atlas/plistfmt"
)

// The rules in this file concern where frames lie.

var frameOutside = Rule{
	ID: "frame-outside", Severity: diag.Error,
	Summary: "a frame past the texture's edge",
	Doc: `Past the edge the GPU repeats the last row or column, so the sprite is cut off or streaked. A rotated frame states
its upright size and covers that size turned; a polygon is judged by its UVs. The usual cause is a texture that was
scaled or exported without its plist.

Export the plist and its texture together.`,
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
				p.report(atFrame(f), exportTogether, "%q%s covers %v of a %s texture, so the engine repeats the edge in place of the art",
					f.Name, turned, covered, dimensions(p.bounds().Size()))
			}
		}
	},
}

var sizeMismatch = Rule{
	ID: "size-mismatch", Severity: diag.Warning,
	Summary: "a metadata.size that is not the texture's size",
	Doc: `The engine places quads by the real size, so nothing goes wrong while the frames match the pixels; but a stale size
is the usual sign that the texture was edited or exported without its plist, which texture-stale looks for in the
pixels. Cocos Studio states the largest page that it was allowed, which is only a note. With polygons the size does
matter, and bad-polygon reports it.

Export the plist and its texture together.`,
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
		if p.texture == nil || p.sheet.Metadata.Size == (plistfmt.Size{}) || declared == p.bounds().Size() {
			return
		}
		sizes := fmt.Sprintf("metadata.size is %s but %s is %s", dimensions(declared), p.textureName(), dimensions(p.bounds().Size()))
		if p.statesLargestPage() {
			p.remark(place, "set it to the texture's size, or turn this rule off", "%s, as Cocos Studio writes it; the engine goes by the texture", sizes)
		} else {
			p.report(place, exportTogether, "%s; the engine goes by the texture, and draws the wrong pixels if that was resized or repacked", sizes)
		}
	},
}

// statesLargestPage knows the exports of Cocos Studio 1: format 0 with the
// metadata of later formats, on a page that was cropped around its frames.
func (p *pass) statesLargestPage() bool {
	declared := p.sheet.Metadata.Size.Pixels()
	return p.sheet.Format == 0 && p.sheet.Metadata.RealTextureFileName != "" &&
		declared.X == declared.Y && bits.OnesCount(uint(declared.X)) == 1 && p.bounds().In(image.Rectangle{Max: declared}) &&
		!slices.ContainsFunc(p.sound, func(f *plistfmt.Frame) bool { return !f.Footprint().In(p.bounds()) })
}

var badPolygon = Rule{
	ID: "bad-polygon", Severity: diag.Error,
	Summary: "uneven polygon lists, an index out of range, or a metadata.size that distorts the UVs",
	Doc: `The engine checks nothing about vertices, verticesUV and triangles. It reads each as integers up to the first
fraction, and then reads past the end of a list that is too short. It divides the UVs by metadata.size, not by the
texture's real size, so a stale size distorts every polygon and an absent one divides by zero.

Export the plist and its texture together.`,
	check: func(p *pass) {
		misread := map[string]bool{}
		for odd := range p.oddities(plistfmt.Misread) {
			if isPolygonKey(odd.Key) && !misread[odd.Frame] {
				misread[odd.Frame] = true
				p.report(atOddity(odd), exportAgain, "%s is not a whole list of integers: the engine reads it as %s", keyOf(odd), odd.ReadAs)
			}
		}
		for i := range p.sheet.Frames {
			if f := &p.sheet.Frames[i]; f.Polygon != nil && len(f.Polygon.Vertices) > 0 && !misread[f.Name] {
				if fault := meshFault(f.Polygon); fault != "" {
					p.report(atFrame(f), exportAgain, "%q has %s", f.Name, fault)
				}
			}
		}
		size, place := p.sheet.Metadata.Size.Pixels(), at{line: p.sheet.Metadata.SizeLine}
		switch {
		case !p.hasMeshes():
		case size.X == 0 || size.Y == 0:
			p.report(place, "set metadata.size to the texture's size", "the plist has polygons but no usable metadata.size, so the engine divides their UVs by zero")
		case p.texture != nil && size != p.bounds().Size():
			p.report(place, exportTogether, "metadata.size is %s but %s is %s, so the engine distorts every polygon's UVs",
				dimensions(size), p.textureName(), dimensions(p.bounds().Size()))
		}
	},
}

func (p *pass) hasMeshes() bool {
	return slices.ContainsFunc(p.sheet.Frames, func(f plistfmt.Frame) bool { return f.Polygon != nil && len(f.Polygon.Vertices) > 0 })
}

func meshFault(mesh *plistfmt.Polygon) string {
	switch {
	case len(mesh.Vertices) != len(mesh.UVs):
		return fmt.Sprintf("%d vertices but %d UVs, so the engine pairs them wrongly or reads past the list", len(mesh.Vertices), len(mesh.UVs))
	case len(mesh.Triangles) == 0:
		return "vertices but no triangles, so the engine draws nothing"
	case len(mesh.Triangles)%3 != 0:
		return fmt.Sprintf("%d triangle indices, which is not a multiple of 3, so the engine garbles the rest of its batch", len(mesh.Triangles))
	case !mesh.Valid():
		return fmt.Sprintf("the triangle index %d but only %d vertices, so the engine draws a stray triangle", slices.Max(mesh.Triangles), len(mesh.Vertices))
	}
	return ""
}

var badTrim = Rule{
	ID: "bad-trim", Severity: diag.Warning,
	Summary: "a trimmed box that lies outside its source size",
	Doc: `The engine places the trimmed pixels by the offset and never clips them, but it anchors, culls and hit-tests a
sprite by its source size. Art outside that box is misplaced, and vanishes early at the screen's edge. Up to a pixel is
let pass, since packers round offsets.

Export the atlas again. To shift a sprite on purpose, use an anchor and not the offset.`,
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
	Doc: `Each of the two frames draws a piece of the other. Frames that share one rectangle, polygons that interlock without
their triangles crossing, and a frame that is a crop of another are let pass.

Export the plist and its texture together.`,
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

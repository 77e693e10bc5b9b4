package runtime

import (
	"image"
	"strings"

	"github.com/atlas/atlas/diag"
	"github.com/atlas/atlas/plistfmt"
	"github.com/atlas/atlas/texture"
)

// NineSlice makes a sprite a ui::Scale9Sprite, whose corners keep their size.
type NineSlice struct {
	Size Vec
	// CapInsets is the part that stretches, on the untrimmed picture, y down. Zero
	// is the middle third. The markers of a .9.png take its place.
	CapInsets plistfmt.Rect
}

// slicing is a nine-slice as it is drawn.
type slicing struct {
	region
	centre plistfmt.Rect // the part that stretches, within the region's rectangle, y down
}

// Slice stretches the node's present picture to a size, as Scale9Sprite::setupSlice9
// and setContentSize do. It lasts until the node gets a new picture.
func (n *Node) Slice(to NineSlice) error {
	if n.texture == nil {
		return diag.Errorf("", 0, "a nine-slice has no picture").WithFix("give it a frame or an image")
	}
	s := &slicing{region: n.region()}
	markers, err := n.markers()
	if err != nil {
		return err
	}
	if markers != (plistfmt.Rect{}) {
		// The engine crops the border with the setTextureRect that also forgets the rotation.
		r := s.rect
		s.rect, s.rotated = plistfmt.Rect{X: r.X + 1.3, Y: r.Y + 1.3, W: r.W - 2, H: r.H - 2}, false
		s.untrimmed, to.CapInsets = plistfmt.Size{W: s.rect.W, H: s.rect.H}, markers
	}
	s.setCapInsets(to.CapInsets)
	n.slicing, n.size = s, to.Size
	n.refresh()
	return nil
}

// markers returns the cap insets that the engine reads from the node's picture, if that is a nine-patch.
func (n *Node) markers() (plistfmt.Rect, error) {
	t, name := n.texture, n.texture.Path()
	if !n.whole {
		name = n.frame.def.Name
	}
	if len(name) <= len(".9.png") || !strings.HasSuffix(name, ".9.png") || !t.FromFile() || t.Absent() || !n.director.version.Plists().NinePatch {
		return plistfmt.Rect{}, nil
	}
	if format := t.source.File.Format; format != texture.RGBA8888 {
		return plistfmt.Rect{}, diag.Errorf(t.Path(), 0, "the engine reads the markers of %q as if %s were RGBA8888, so no picture can be foretold", name, format).
			WithFix("save the texture as RGBA8888, or rename the picture and give it cap insets")
	}
	// The markers are read from the file, whatever format the texture is uploaded in.
	file, err := n.director.config.Assets.decode(t.file.location)
	if err != nil {
		return plistfmt.Rect{}, err
	}
	return readMarkers(file.Pixels, n.region()), nil
}

// readMarkers is NinePatchImageParser::parseCapInset, with its mistake for a rotated frame.
func readMarkers(page *image.NRGBA, r region) plistfmt.Rect {
	corner := image.Pt(int(r.rect.X), int(r.rect.Y))
	if !r.rotated {
		left, right := markedRun(page, corner, image.Pt(1, 0), int(r.rect.W))
		top, bottom := markedRun(page, corner, image.Pt(0, 1), int(r.rect.H))
		return plistfmt.Rect{X: left, Y: top, W: right - left, H: bottom - top}
	}
	left, right := markedRun(page, corner, image.Pt(1, 0), int(r.rect.H))
	top, bottom := markedRun(page, corner.Add(image.Pt(int(r.rect.H)-1, 0)), image.Pt(0, 1), int(r.rect.W))
	return plistfmt.Rect{X: bottom, Y: r.rect.H - right, W: bottom - top, H: right - left}
}

// markedRun finds where alpha last changes before it first falls to zero. Like the engine, it looks one pixel too far.
func markedRun(page *image.NRGBA, at, step image.Point, length int) (start, end float32) {
	last := page.NRGBAAt(at.X, at.Y).A
	for i := range min(length, page.Rect.Dx()+page.Rect.Dy()) + 1 {
		alpha := page.NRGBAAt(at.X+i*step.X, at.Y+i*step.Y).A
		if alpha != last && alpha == 0 {
			return start, float32(i)
		}
		if alpha != last {
			start, last = float32(i), alpha
		}
	}
	return start, 0
}

// setCapInsets is Scale9Sprite::setCapInsets.
func (s *slicing) setCapInsets(insets plistfmt.Rect) {
	w, h := s.untrimmed.W, s.untrimmed.H
	if insets == (plistfmt.Rect{}) {
		insets = plistfmt.Rect{X: w / 3, Y: h / 3, W: w / 3, H: h / 3}
	}
	clip := func(start, length, untrimmed, trimmed, offset float32) (float32, float32) {
		if start > untrimmed {
			start = 0
		}
		if length > untrimmed {
			length = 1
		}
		start -= (untrimmed-trimmed)/2 + offset
		return max(start, 0), min(start+length, trimmed) - max(start, 0)
	}
	s.centre.X, s.centre.W = clip(insets.X, insets.W, w, s.rect.W, s.offset.X)
	s.centre.Y, s.centre.H = clip(insets.Y, insets.H, h, s.rect.H, -s.offset.Y)
}

// stretches reports whether nothing is left of the corners, so that the engine draws one stretched quad.
func (s *slicing) stretches() bool { return s.centre == plistfmt.Rect{W: s.rect.W, H: s.rect.H} }

// A gridLine is an edge between slices: where it is drawn, and where it lies on the trimmed picture.
type gridLine struct{ position, texel float32 }

// gridLines is one axis of Sprite::updatePoly, from the left or from the bottom.
func gridLines(before, centre, trimmed, untrimmed, offset, size float32, flipped bool) [4]gridLine {
	after := trimmed - before - centre
	first, middle, last := before, centre*max(0, (size-untrimmed+centre)/centre), after
	if size < first+last {
		first, last = size/2, size/2
	}
	lines := [4]gridLine{{0, 0}, {first, before}, {first + middle, before + centre}, {first + middle + last, trimmed}}
	end := lines[3].position
	for i := range lines {
		if lines[i].position += offset; flipped {
			lines[i].position = end - lines[i].position
		}
		lines[i].position += (untrimmed - trimmed) / 2
	}
	return lines
}

const sliceVertices, sliceIndices = 4 * 4, 9 * 6

func (n *Node) appendSlices(vertices []Vertex, indices []uint16) ([]Vertex, []uint16) {
	s, base, tint := n.slicing, uint16(len(vertices)), n.tint()
	columns := gridLines(s.centre.X, s.centre.W, s.rect.W, s.untrimmed.W, s.offset.X, n.size[0], n.flipX)
	rows := gridLines(s.rect.H-s.centre.Y-s.centre.H, s.centre.H, s.rect.H, s.untrimmed.H, s.offset.Y, n.size[1], n.flipY)
	for _, row := range rows {
		for _, column := range columns {
			u, v := s.rect.X+column.texel, s.rect.Y+s.rect.H-row.texel
			if s.rotated {
				u, v = s.rect.X+row.texel, s.rect.Y+column.texel
			}
			x, y := n.world.apply(column.position, row.position)
			vertices = append(vertices, Vertex{x, y, u / float32(n.texture.source.Width), v / float32(n.texture.source.Height), tint})
		}
	}
	for slice := range uint16(9) {
		corner := base + slice*4/3
		indices = append(indices, corner+4, corner, corner+5, corner+1, corner+5, corner)
	}
	return vertices, indices
}

package atlas

import (
	"bytes"
	"cmp"
	"image"
	"slices"

	"github.com/atlas/atlas/internal/raster"
	"github.com/atlas/atlas/plistfmt"
)

// Drawing is what a game draws for one frame.
type Drawing struct {
	Frame         plistfmt.Frame
	Pixels        *image.NRGBA // upright and trimmed, as [Cut] gives them
	Premultiplied bool         // how to read the colours of Pixels

	trimmed bool // the UVs of the mesh no longer say where Pixels lie
}

// Difference is how two drawings differ. The zero value means that a game
// cannot tell them apart.
type Difference struct {
	Size   bool // the untrimmed size
	Anchor bool
	Mesh   bool
	// Shift is how far the picture moved from the centre of its frame, y up.
	// A picture that moved by whole pixels and also changed counts in Pixels instead.
	Shift plistfmt.Point
	// Pixels counts the visible pixels that differ.
	Pixels int
	// Largest is their largest difference in a channel, from 1 to 255, with
	// colour weighted by alpha as it is on the screen.
	Largest int
}

// Compare finds what differs between two drawings. Their place in the texture,
// their rotation, how far they are trimmed, and the straight colour of wholly
// transparent pixels do not count. Nor does the rounding of premultiplication,
// where only one of them is premultiplied.
func Compare(a, b Drawing) Difference {
	d := Difference{
		Size:   a.Frame.SourceSize != b.Frame.SourceSize,
		Anchor: !sameAnchor(a.Frame.Anchor, b.Frame.Anchor),
		Mesh:   !sameMesh(a.Frame.Polygon, b.Frame.Polygon),
	}
	a, b = a.Trimmed(), b.Trimmed()
	if a.Pixels.Rect.Empty() && b.Pixels.Rect.Empty() {
		return d
	}
	if a.Pixels.Rect.Size() == b.Pixels.Rect.Size() {
		d.Pixels, d.Largest = comparePixels(a, b, image.Point{})
		if d.Pixels == 0 || a.Frame.TrimOrigin() == b.Frame.TrimOrigin() {
			d.Shift = plistfmt.Point{X: b.Frame.Offset.X - a.Frame.Offset.X, Y: b.Frame.Offset.Y - a.Frame.Offset.Y}
			d.Shift = plistfmt.Point{X: significant(d.Shift.X), Y: significant(d.Shift.Y)}
			return d
		}
	}
	d.Pixels, d.Largest = comparePixels(a, b, b.Frame.Trim().Min.Sub(a.Frame.Trim().Min))
	return d
}

// significant drops a distance that is only the rounding of float32 offsets.
func significant(distance float32) float32 {
	if max(distance, -distance) < 1.0/512 {
		return 0
	}
	return distance
}

// Trimmed returns the same drawing with no invisible row or column at its
// edges, and a polygon placed by its vertices. It shares its pixels with d.
func (d Drawing) Trimmed() Drawing {
	switch {
	case d.trimmed:
		return d
	case d.Pixels.Rect.Size() == d.Frame.Size().Pixels():
		d.Frame = placedByVertices(d.Frame)
	default: // Cut went past the rectangle, to take in the mesh
		d.Frame = AsDrawn(d.Frame)
	}
	d.trimmed = true
	all := d.Pixels.Rect
	shows := func(r image.Rectangle) bool {
		for y := r.Min.Y; y < r.Max.Y; y++ {
			for pixel := range slices.Chunk(raster.Row(d.Pixels, r, y), 4) {
				if pixel[3] != 0 || d.Premultiplied && pixel[0]|pixel[1]|pixel[2] != 0 {
					return true
				}
			}
		}
		return false
	}
	r := all
	for !r.Empty() && !shows(image.Rect(r.Min.X, r.Min.Y, r.Max.X, r.Min.Y+1)) {
		r.Min.Y++
	}
	for !r.Empty() && !shows(image.Rect(r.Min.X, r.Max.Y-1, r.Max.X, r.Max.Y)) {
		r.Max.Y--
	}
	for !r.Empty() && !shows(image.Rect(r.Min.X, r.Min.Y, r.Min.X+1, r.Max.Y)) {
		r.Min.X++
	}
	for !r.Empty() && !shows(image.Rect(r.Max.X-1, r.Min.Y, r.Max.X, r.Max.Y)) {
		r.Max.X--
	}
	if r == all {
		return d
	}
	origin := d.Frame.TrimOrigin()
	d.Pixels = d.Pixels.SubImage(r).(*image.NRGBA)
	d.Frame.Rect.W, d.Frame.Rect.H = float32(d.Pixels.Rect.Dx()), float32(d.Pixels.Rect.Dy())
	d.Frame.SetTrimOrigin(plistfmt.Point{X: origin.X + float32(r.Min.X-all.Min.X), Y: origin.Y + float32(r.Min.Y-all.Min.Y)})
	return d
}

// comparePixels lays the corner of b on a point of a.
func comparePixels(a, b Drawing, at image.Point) (differ, largest int) {
	count := func(rowA, rowB []byte) {
		if a.Premultiplied == b.Premultiplied && bytes.Equal(rowA, rowB) {
			return
		}
		for i := 0; i < max(len(rowA), len(rowB)); i += 4 {
			if e := pixelError(pixelAt(rowA, i), pixelAt(rowB, i), a.Premultiplied, b.Premultiplied); e > 0 {
				differ, largest = differ+1, max(largest, e)
			}
		}
	}
	areaA := image.Rectangle{Max: a.Pixels.Rect.Size()}
	areaB := image.Rectangle{Max: b.Pixels.Rect.Size()}.Add(at)
	both := areaA.Intersect(areaB)
	for y := range areaA.Dy() {
		before, shared, after := splitRow(a.Pixels, y, both)
		count(before, nil)
		count(after, nil)
		if shared != nil {
			_, other, _ := splitRow(b.Pixels, y-at.Y, both.Sub(at))
			count(shared, other)
		}
	}
	for y := range areaB.Dy() {
		before, _, after := splitRow(b.Pixels, y, both.Sub(at))
		count(nil, before)
		count(nil, after)
	}
	return differ, largest
}

// splitRow divides a row where it enters and leaves r. Both y and r count from the image's corner.
func splitRow(img *image.NRGBA, y int, r image.Rectangle) (before, within, after []byte) {
	row := img.Pix[y*img.Stride:][:4*img.Rect.Dx()]
	if y < r.Min.Y || y >= r.Max.Y {
		return row, nil, nil
	}
	return row[:4*r.Min.X], row[4*r.Min.X : 4*r.Max.X], row[4*r.Max.X:]
}

// pixelAt reads a row, in which nil stands for transparent pixels.
func pixelAt(row []byte, i int) [4]byte {
	if row == nil {
		return [4]byte{}
	}
	return [4]byte(row[i:])
}

func pixelError(p, q [4]byte, pPremultiplied, qPremultiplied bool) int {
	// Shown colours count in 255ths of a level, so that nothing is rounded away.
	shown := func(pixel [4]byte, channel int, premultiplied bool) int {
		if premultiplied || channel == 3 {
			return int(pixel[channel]) * 255
		}
		return int(pixel[channel]) * int(pixel[3])
	}
	apart := 0
	for c := range p {
		d := shown(p, c, pPremultiplied) - shown(q, c, qPremultiplied)
		apart = max(apart, d, -d)
	}
	if apart == 0 || apart < 255 && pPremultiplied != qPremultiplied {
		return 0
	}
	return max((apart+127)/255, 1)
}

func sameAnchor(a, b *plistfmt.Point) bool {
	return a == b || a != nil && b != nil && *a == *b
}

// sameMesh compares the triangles on the untrimmed picture, however they are
// numbered. Their UVs belong to the layout, and show in the pixels.
func sameMesh(a, b *plistfmt.Polygon) bool {
	switch {
	case a == nil || b == nil:
		return a == b
	case !a.Valid() || !b.Valid():
		return slices.Equal(a.Vertices, b.Vertices) && slices.Equal(a.Triangles, b.Triangles)
	}
	return slices.Equal(sortedTriangles(a), sortedTriangles(b))
}

func sortedTriangles(p *plistfmt.Polygon) [][3]image.Point {
	order := func(a, b image.Point) int { return cmp.Or(cmp.Compare(a.X, b.X), cmp.Compare(a.Y, b.Y)) }
	var triangles [][3]image.Point
	for t := range slices.Chunk(p.Triangles, 3) {
		corners := [3]image.Point{p.Vertices[t[0]], p.Vertices[t[1]], p.Vertices[t[2]]}
		slices.SortFunc(corners[:], order)
		triangles = append(triangles, corners)
	}
	slices.SortFunc(triangles, func(a, b [3]image.Point) int { return slices.CompareFunc(a[:], b[:], order) })
	return triangles
}

package layout

import (
	"cmp"
	"image"
	"slices"
)

// rowWidths is how many widths of page are tried with rows, most of them narrow.
const rowWidths = 16

// inRows sets the pieces in rows by their height, all lying or all standing,
// and returns the smallest such plan, or nil if none fits on a page. That is
// seldom tight, but it takes far less time than one trial.
func inRows(pieces []piece, f format) (best plan) {
	room, bestSize := f.largestRoom(), image.Point{}
	least, most := int(totalArea(pieces)/int64(room.h)), int(room.w)
	if least > most {
		return nil
	}
	for orientation := range 2 {
		p := byOrientation(pieces, orientation)
		for i := 1; i <= rowWidths; i++ {
			extent := p.setInRows(least + (most-least)*i*i/(rowWidths*rowWidths))
			if extent.X > int(room.w) || extent.Y > int(room.h) {
				continue
			}
			if size := f.page(extent); best == nil || smaller(size, bestSize) {
				best, bestSize = append(best[:0], p...), size
			}
		}
	}
	return best
}

// byOrientation returns spots, tallest first, for each piece's wider (0) or narrower (1) shape.
func byOrientation(pieces []piece, orientation int) plan {
	p := make(plan, len(pieces))
	for i, piece := range pieces {
		outline := piece.outline()
		p[i] = spot{piece: piece, shape: cmp.Or(outline[orientation], outline[0])}
	}
	slices.SortStableFunc(p, func(a, b spot) int { return int(b.shape.h - a.shape.h) })
	return p
}

// setInRows moves the spots, as words are set in lines, and returns their extent.
func (p plan) setInRows(width int) (extent image.Point) {
	var at image.Point
	for i := range p {
		s := &p[i]
		if at.X+int(s.shape.w) > width {
			at = image.Pt(0, extent.Y)
		}
		s.at = at
		at.X += int(s.shape.w)
		extent = image.Pt(max(extent.X, at.X), max(extent.Y, at.Y+int(s.shape.h)))
	}
	return extent
}

package layout

import (
	"image"
	"slices"
)

// A spot is where one piece lies.
type spot struct {
	piece piece
	at    image.Point
	shape shape
}

func (s spot) turned() bool { return s.shape != s.piece.shapes[0] }

// A plan is the spots of one page.
type plan []spot

func (p plan) extent() (e image.Point) {
	for _, s := range p {
		e = image.Pt(max(e.X, s.at.X+int(s.shape.w)), max(e.Y, s.at.Y+int(s.shape.h)))
	}
	return e
}

func (p plan) turns() (n int) {
	for _, s := range p {
		if s.turned() {
			n++
		}
	}
	return n
}

// mirrored returns the same plan for the problem that is mirrored in the page's diagonal.
func (p plan) mirrored() plan {
	mirror := make(plan, len(p))
	for i, s := range p {
		mirror[i] = spot{s.piece.transposed(), transpose(s.at), s.shape.transposed()}
	}
	return mirror
}

// upright returns the plan or, if that is allowed and turns fewer pieces, the
// same plan laid on its side. People read atlases too.
func (p plan) upright(f format) plan {
	other := make(plan, len(p))
	for i, s := range p {
		other[i] = spot{s.piece, transpose(s.at), s.shape.transposed()}
		if !slices.Contains(s.piece.shapes[:], other[i].shape) {
			return p
		}
	}
	if f.allowsTransposed(f.page(p.extent())) && other.turns() < p.turns() {
		return other
	}
	return p
}

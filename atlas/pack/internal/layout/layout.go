// Package layout places rectangles on as few and as small pages as it can find.
//
// It works in two steps:
//
//  1. Share the pieces out among pages of the largest size (pages.go, groups.go).
//     Often plain rows fit them all on one (rows.go).
//  2. Try many widths for each page, and keep the smallest box (widths.go, view.go).
//
// Both steps fill a box by beam search (beam.go). It puts pieces into the valleys
// of a skyline (moves.go), and scores each partial layout (weights.go).
//
// Effort is counted in steps and chance is seeded, so a result depends on
// neither the machine nor its number of cores.
package layout

import (
	"cmp"
	"context"
	"fmt"
	"image"
	"slices"
)

// An Item is one rectangle to place.
type Item struct {
	Size    image.Point
	Upright bool   // it may not be turned
	Group   string // items of one group share a page where that costs no page; "" is no group
}

// Effort says how long to search.
type Effort int

// The efforts. Normal takes about ten times the steps of Fast, and Best thirty times those of Normal.
const (
	Fast Effort = iota - 1
	Normal
	Best
)

// Options constrain the pages. Only MaxSize is required.
type Options struct {
	MaxSize    image.Point
	Fixed      image.Point // each side that is not zero is the only one allowed
	Padding    int         // between items, not at the page's edge
	PowerOfTwo bool
	Square     bool
	Multiple   int         // of both sides of a page
	Block      image.Point // items start on a block and share none; pages are whole blocks unless PowerOfTwo
	Effort     Effort
}

// A Page is one texture's base of items.
type Page struct {
	Size   image.Point
	Places []Place // in the order of the items
}

// A Place says where an item lies.
type Place struct {
	Item    int             // index into the items
	Rect    image.Rectangle // as it lies on the page: a rotated item's sides are swapped
	Rotated bool
}

// A TooLargeError reports an item that no page can hold.
type TooLargeError struct {
	Item      int
	Size, Max image.Point // Max is the largest page that the options allow
}

func (e *TooLargeError) Error() string {
	return fmt.Sprintf("%dx%d does not fit on a page of %dx%d", e.Size.X, e.Size.Y, e.Max.X, e.Max.Y)
}

// Pack places every item. The order of the items matters only among equal
// ones, which take their places in the order given.
func Pack(ctx context.Context, items []Item, opts Options) ([]Page, error) {
	format, err := newFormat(opts)
	if err != nil {
		return nil, err
	}
	pieces := make([]piece, len(items))
	for i, item := range items {
		if item.Size.X <= 0 || item.Size.Y <= 0 {
			return nil, fmt.Errorf("cannot place a rectangle of %dx%d", item.Size.X, item.Size.Y)
		}
		pieces[i] = format.piece(i, item)
		if pieces[i].shapes == [2]shape{} {
			return nil, &TooLargeError{Item: i, Size: item.Size, Max: format.largestPage()}
		}
	}
	slices.SortStableFunc(pieces, func(a, b piece) int {
		x, y := items[a.item], items[b.item]
		return cmp.Or(a.compare(b), x.Size.X-y.Size.X, x.Size.Y-y.Size.Y, cmp.Compare(x.Group, y.Group), compareBool(x.Upright, y.Upright))
	})
	for i := range pieces {
		pieces[i].rank = i
	}

	plans := paginate(ctx, pieces, format, opts.Effort)
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	pages := make([]Page, len(plans))
	for i, p := range plans {
		pages[i] = newPage(p.upright(format), items, format)
	}
	return pages, nil
}

func newPage(p plan, items []Item, f format) Page {
	page := Page{Size: f.page(p.extent())}
	for _, s := range p {
		size, rotated := items[s.piece.item].Size, s.turned()
		if rotated {
			size = transpose(size)
		}
		page.Places = append(page.Places, Place{Item: s.piece.item, Rect: image.Rectangle{s.at, s.at.Add(size)}, Rotated: rotated})
	}
	slices.SortFunc(page.Places, func(a, b Place) int { return a.Item - b.Item })
	return page
}

func compareBool(a, b bool) int {
	switch {
	case a == b:
		return 0
	case a:
		return 1
	}
	return -1
}

func transpose(p image.Point) image.Point { return image.Pt(p.Y, p.X) }

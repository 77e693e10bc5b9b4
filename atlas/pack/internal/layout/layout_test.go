package layout

import (
	"context"
	"errors"
	"fmt"
	"image"
	"math/bits"
	"testing"

	"pgregory.net/rapid"
)

// check returns the first way in which pages break what Pack promises.
func check(items []Item, o Options, pages []Page) error {
	seen := make([]int, len(items))
	for n, page := range pages {
		if err := errors.Join(checkSize(page.Size, o), checkPlaces(items, o, page)); err != nil {
			return fmt.Errorf("page %d: %w", n, err)
		}
		for _, p := range page.Places {
			seen[p.Item]++
		}
	}
	for i, n := range seen {
		if n != 1 {
			return fmt.Errorf("item %d is placed %d times", i, n)
		}
	}
	return nil
}

func checkSize(size image.Point, o Options) error {
	switch {
	case size.X > o.MaxSize.X || size.Y > o.MaxSize.Y:
		return fmt.Errorf("%v is too large", size)
	case o.Square && size.X != size.Y:
		return fmt.Errorf("%v is not square", size)
	case o.PowerOfTwo && bits.OnesCount(uint(size.X*size.Y)) != 1:
		return fmt.Errorf("%v is no power of two", size)
	case o.Multiple > 0 && (size.X%o.Multiple != 0 || size.Y%o.Multiple != 0):
		return fmt.Errorf("%v is no multiple of %d", size, o.Multiple)
	case !o.PowerOfTwo && !onBlock(size, o):
		return fmt.Errorf("%v is not whole blocks", size)
	}
	return nil
}

func onBlock(p image.Point, o Options) bool {
	return p.X%max(o.Block.X, 1) == 0 && p.Y%max(o.Block.Y, 1) == 0
}

func checkPlaces(items []Item, o Options, page Page) error {
	if len(page.Places) == 0 {
		return errors.New("empty")
	}
	for i, p := range page.Places {
		want := items[p.Item].Size
		if p.Rotated {
			want = transpose(want)
		}
		switch {
		case p.Rect.Size() != want:
			return fmt.Errorf("%+v should measure %v", p, want)
		case p.Rotated && items[p.Item].Upright:
			return fmt.Errorf("%+v may not turn", p)
		case !p.Rect.In(image.Rectangle{Max: page.Size}):
			return fmt.Errorf("%+v leaves %v", p, page.Size)
		case !onBlock(p.Rect.Min, o):
			return fmt.Errorf("%+v starts inside a block", p)
		}
		padded := p.Rect.Inset(-o.Padding)
		for _, q := range page.Places[:i] {
			if padded.Overlaps(q.Rect) {
				return fmt.Errorf("%+v is too close to %+v", p, q)
			}
		}
	}
	return nil
}

func mustPack(t rapid.TB, items []Item, o Options) []Page {
	t.Helper()
	pages, err := Pack(t.(interface{ Context() context.Context }).Context(), items, o)
	if err == nil {
		err = check(items, o, pages)
	}
	if err != nil {
		t.Fatal(err)
	}
	return pages
}

func drawProblem(t *rapid.T) ([]Item, Options) {
	o := Options{
		MaxSize:    image.Pt(rapid.IntRange(64, 300).Draw(t, "width"), rapid.IntRange(64, 300).Draw(t, "height")),
		Padding:    rapid.IntRange(0, 5).Draw(t, "padding"),
		PowerOfTwo: rapid.Bool().Draw(t, "pot"),
		Square:     rapid.Bool().Draw(t, "square"),
		Multiple:   rapid.SampledFrom([]int{0, 2, 4}).Draw(t, "multiple"),
		Block:      rapid.SampledFrom([]image.Point{{}, {}, {4, 4}, {6, 5}}).Draw(t, "block"),
		Effort:     Fast,
	}
	item := rapid.Custom(func(t *rapid.T) Item {
		side := rapid.IntRange(1, 60)
		return Item{
			Size:    image.Pt(side.Draw(t, "w"), side.Draw(t, "h")),
			Upright: rapid.Bool().Draw(t, "upright"),
			Group:   rapid.SampledFrom([]string{"", "run", "jump", "fall"}).Draw(t, "group"),
		}
	})
	return rapid.SliceOfN(item, rapid.IntRange(0, 40).Draw(t, "least"), 80).Draw(t, "items"), o
}

func TestLayoutsKeepEveryConstraint(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		items, o := drawProblem(t)
		mustPack(t, items, o)
	})
}

package layout

import (
	"context"
	"errors"
	"fmt"
	"image"
	"math/bits"
	"runtime"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/atlas/atlas/internal/sharedtest"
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
	sharedtest.Property(t, func(t *rapid.T) {
		items, o := drawProblem(t)
		mustPack(t, items, o)
	})
}

func TestResultIgnoresOrderAndCores(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(0))
	// Equal items may swap places, so compare what lies where.
	describe := func(items []Item, pages []Page) (lines []string) {
		for n, page := range pages {
			for _, p := range page.Places {
				lines = append(lines, fmt.Sprint(n, page.Size, p.Rect, p.Rotated, items[p.Item]))
			}
		}
		slices.Sort(lines)
		return lines
	}
	sharedtest.Property(t, func(t *rapid.T) {
		items, o := drawProblem(t)
		shuffled := rapid.Permutation(items).Draw(t, "shuffled")
		runtime.GOMAXPROCS(1)
		want := describe(items, mustPack(t, items, o))
		runtime.GOMAXPROCS(rapid.IntRange(2, 9).Draw(t, "cores"))
		if got := describe(shuffled, mustPack(t, shuffled, o)); !slices.Equal(got, want) {
			t.Fatalf("got %v, want %v", got, want)
		}
	})
}

func TestGroupsCostNoPage(t *testing.T) {
	sharedtest.Property(t, func(t *rapid.T) {
		items, o := drawProblem(t)
		grouped := len(mustPack(t, items, o))
		for i := range items {
			items[i].Group = ""
		}
		if loose := len(mustPack(t, items, o)); grouped > loose {
			t.Fatalf("%d pages with groups, %d without", grouped, loose)
		}
	})
}

func itemArea(items []Item) (sum int64) {
	for _, item := range items {
		sum += area(item.Size)
	}
	return sum
}

func pageArea(pages []Page) (sum int64) {
	for _, page := range pages {
		sum += area(page.Size)
	}
	return sum
}

func splitGroups(items []Item, pages []Page) int {
	home, split := map[string]int{}, map[string]bool{}
	for n, page := range pages {
		for _, p := range page.Places {
			group := items[p.Item].Group
			if first, seen := home[group]; seen && first != n && group != "" {
				split[group] = true
			}
			home[group] = n
		}
	}
	return len(split)
}

func copies(n, w, h int, group string) []Item {
	return slices.Repeat([]Item{{Size: image.Pt(w, h), Group: group}}, n)
}

func TestPagesAndGroups(t *testing.T) {
	for _, test := range []struct {
		name         string
		items        [][]Item
		pages, split int
	}{
		{"nothing", nil, 0, 0},
		{"pages filled exactly", [][]Item{copies(8, 64, 64, "a"), copies(32, 32, 32, "b"), copies(16, 64, 32, "c"), copies(4, 128, 64, "d")}, 2, 0},
		{"one split saves a page", [][]Item{copies(10, 64, 64, "a"), copies(10, 64, 64, "b"), copies(10, 64, 64, "c")}, 2, 1},
		{"a group larger than a page", [][]Item{copies(20, 64, 64, "a"), copies(9, 60, 60, "b"), copies(9, 62, 62, "c")}, 3, 1},
		{"groups beside backdrops", [][]Item{copies(3, 256, 140, ""), copies(8, 56, 56, "a"), copies(8, 55, 55, "b"), copies(8, 54, 54, "c")}, 3, 0},
		{"loose pieces fill the gaps", [][]Item{copies(11, 64, 64, "a"), copies(11, 64, 64, "b"), copies(40, 32, 32, "")}, 2, 0},
		{"a pinwheel", [][]Item{copies(4, 156, 100, ""), copies(1, 56, 56, "")}, 1, 0},
	} {
		items := slices.Concat(test.items...)
		pages := mustPack(t, items, Options{MaxSize: image.Pt(256, 256)})
		if split := splitGroups(items, pages); len(pages) != test.pages || split != test.split {
			t.Errorf("%s: %d pages with %d groups split, want %d and %d", test.name, len(pages), split, test.pages, test.split)
		}
	}
}

func TestAnimationsStayWholeWhereThereIsRoom(t *testing.T) {
	for seed := range random(10) {
		items := randomAnimations(seed, 300, 96)
		pages := mustPack(t, items, Options{MaxSize: image.Pt(512, 512), Effort: Fast})
		filled := float64(itemArea(items)) / float64(len(pages)*512*512)
		if split := splitGroups(items, pages); filled < 0.9 && split > 0 {
			t.Errorf("seed %d: %d groups are split, though the art fills only %.2f of %d pages", seed, split, filled, len(pages))
		}
	}
}

func TestPageSizes(t *testing.T) {
	upright := []Item{{Size: image.Pt(100, 10), Upright: true}, {Size: image.Pt(100, 20), Upright: true}}
	for _, test := range []struct {
		name  string
		items []Item
		opts  Options
		want  image.Point // or its transpose
	}{
		{"of equal areas the squarer", copies(36, 10, 10, ""), Options{}, image.Pt(60, 60)},
		{"the squarer, of cards", copies(56, 73, 98, ""), Options{}, image.Pt(584, 686)},
		{"a prime number of tiles", copies(7, 10, 10, ""), Options{}, image.Pt(10, 70)},
		{"no padding at the edge", copies(1, 30, 20, ""), Options{Padding: 4}, image.Pt(30, 20)},
		{"a power of two", copies(5, 32, 32, ""), Options{PowerOfTwo: true}, image.Pt(64, 128)},
		{"a square", copies(5, 32, 32, ""), Options{Square: true}, image.Pt(96, 96)},
		{"blocks", copies(4, 5, 5, ""), Options{Block: image.Pt(4, 4)}, image.Pt(16, 16)},
		{"upright strips", upright, Options{}, image.Pt(100, 30)},
	} {
		test.opts.MaxSize = image.Pt(2048, 2048)
		if got := mustPack(t, test.items, test.opts)[0].Size; got != test.want && got != transpose(test.want) {
			t.Errorf("%s: got %v, want %v", test.name, got, test.want)
		}
	}
}

func TestNothingIsTurnedWithoutNeed(t *testing.T) {
	for _, items := range [][]Item{copies(1, 77, 111, ""), copies(1, 111, 77, ""), copies(6, 30, 47, ""), copies(6, 47, 30, "")} {
		page := mustPack(t, items, Options{MaxSize: image.Pt(2048, 1024)})[0]
		if slices.ContainsFunc(page.Places, func(p Place) bool { return p.Rotated }) {
			t.Errorf("%v: got %v", items, page)
		}
	}
}

// A page that is cut to pieces gives a problem whose best answer is known.
func TestPagesCutToPiecesComeTogetherAgain(t *testing.T) {
	for seed := range random(12) {
		d, items := seed, copies(1+int(seed%2), 300, 200, "")
		whole := len(items)
		for range 8 {
			largest := slices.Index(items, slices.MaxFunc(items, func(a, b Item) int { return int(area(a.Size) - area(b.Size)) }))
			size := items[largest].Size
			long, short := max(size.X, size.Y), min(size.X, size.Y)
			cut := long/4 + int(d.below(int64(long/2)))
			items[largest].Size = image.Pt(cut, short)
			items = append(items, Item{Size: image.Pt(short, long-cut)})
		}
		if pages := mustPack(t, items, Options{MaxSize: image.Pt(300, 200)}); len(pages) != whole {
			t.Errorf("seed %d: the pieces of %d pages take %d", seed, whole, len(pages))
		}
	}
}

// Strips of little area can be the hardest to place.
func TestLongThinStripsPackTightly(t *testing.T) {
	for seed := range random(8) {
		d, items := seed, make([]Item, 100)
		for i := range items {
			items[i].Size = image.Pt(100+int(d.below(1200)), 3+int(d.below(40)))
		}
		pages := mustPack(t, items, Options{MaxSize: image.Pt(4096, 4096), Effort: Fast})
		if filled := float64(itemArea(items)) / float64(pageArea(pages)); filled < 0.9 {
			t.Errorf("seed %d: the strips fill %.2f of their page", seed, filled)
		}
	}
}

func TestRefusals(t *testing.T) {
	limits := Options{MaxSize: image.Pt(100, 50)}
	items := []Item{{Size: image.Pt(40, 90)}, {Size: image.Pt(40, 90), Upright: true}}
	_, err := Pack(t.Context(), items, limits)
	if large, ok := errors.AsType[*TooLargeError](err); !ok || large.Item != 1 {
		t.Errorf("got %v, want the upright item to be too large", err)
	}
	if _, err := Pack(t.Context(), copies(1, 0, 5, ""), limits); err == nil {
		t.Error("an empty rectangle was placed")
	}
	if _, err := Pack(t.Context(), nil, Options{MaxSize: image.Pt(3, 3), Multiple: 4}); err == nil {
		t.Error("options that allow no page were accepted")
	}
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := Pack(ctx, items[:1], limits); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v after cancelling", err)
	}
}

package palette

import (
	"image"
	"math"
	"slices"

	"github.com/atlas/atlas/internal/parallel"
	"github.com/atlas/atlas/internal/raster"
)

// A table finds the entry that is nearest to a colour.
type table struct {
	entries    []point
	neighbours [][]neighbour // of each entry, the nearest first
	penalties  []int32       // added to the distance of each entry
}

// A neighbour is a distance and an entry, as one number that sorts quickly.
type neighbour int64

func (n neighbour) distance() int64 { return int64(n >> 8) }

func (n neighbour) entry() uint8 { return uint8(n) }

func newTable(entries []point) *table {
	t := &table{entries: entries, penalties: make([]int32, len(entries)), neighbours: make([][]neighbour, len(entries))}
	for i := range entries {
		list := make([]neighbour, len(entries))
		for j := range entries {
			list[j] = neighbour(distance(&entries[i], &entries[j]))<<8 | neighbour(j)
		}
		slices.Sort(list)
		t.neighbours[i] = list
	}
	return t
}

// nearest is quick if its guess is good: no entry that is twice as far from the guess as p is can be better.
func (t *table) nearest(p *point, guess uint8, onlyOpaque bool) uint8 {
	best, least, reach := guess, int32(math.MaxInt32), int64(math.MaxInt64)
	toGuess := distance(p, &t.entries[guess])
	for _, n := range t.neighbours[guess] {
		if n.distance() >= reach {
			break
		}
		if e := &t.entries[n.entry()]; !onlyOpaque || e[alpha] == opaque {
			if d := distance(p, e) + t.penalties[n.entry()]; d < least {
				best, least, reach = n.entry(), d, 2*(int64(d)+int64(toGuess))
			}
		}
	}
	return best
}

// bandRows are remapped by one core. No error is carried from one band to the next.
const bandRows = 128

func (t *table) remap(img *image.NRGBA, dither bool) *image.Paletted {
	out := image.NewPaletted(img.Rect, nil)
	for _, e := range t.entries {
		out.Palette = append(out.Palette, e.color())
	}
	parallel.Each((img.Rect.Dy()+bandRows-1)/bandRows, func(band int) {
		top := img.Rect.Min.Y + band*bandRows
		carried, below := make([]point, img.Rect.Dx()+2), make([]point, img.Rect.Dx()+2)
		for y := top; y < min(top+bandRows, img.Rect.Max.Y); y++ {
			t.remapRow(out.Pix[out.PixOffset(img.Rect.Min.X, y):][:img.Rect.Dx()], img, y, carried, below, dither)
			carried, below = below, carried
			clear(below)
		}
	})
	return out
}

// Dithering's limits, for a channel or as a squared distance.
const (
	sharpEdge  = 12 * 12 * unit * unit // between neighbours
	unseen     = 8 * unit * unit       // an error that makes no band
	mostSpread = 16 * unit             // or a colour that the palette lacks would pile up
)

// remapRow dithers as Floyd and Steinberg do, but only where the image is smooth.
// Elsewhere there are no bands to hide, and noise would only make the file larger.
func (t *table) remapRow(indices []uint8, img *image.NRGBA, y int, carried, below []point, dither bool) {
	row, next := raster.Row(img, img.Rect, y), raster.Row(img, img.Rect, min(y+1, img.Rect.Max.Y-1))
	var entry uint8
	for x := range indices {
		c := pixel(row, x)
		if c.A == 0 {
			continue
		}
		exact := pointOf(c)
		p, smooth := exact, false
		if dither {
			right, under := pointOf(pixel(row, min(x+1, len(indices)-1))), pointOf(pixel(next, x))
			smooth = max(distance(&p, &right), distance(&p, &under)) < sharpEdge
		}
		for i := 0; smooth && i < len(p); i++ {
			p[i] = min(max(p[i]+carried[x+1][i]/16, 0), opaque)
		}
		entry = t.nearest(&p, entry, c.A == 255)
		indices[x] = entry
		smooth = smooth && distance(&p, &t.entries[entry]) >= unseen
		for i := 0; smooth && i < len(p); i++ {
			e := min(max(p[i]-t.entries[entry][i], -mostSpread), mostSpread) * 7 / 8
			carried[x+2][i] += 7 * e
			below[x][i] += 3 * e
			below[x+1][i] += 5 * e
			below[x+2][i] += e
		}
	}
}

package lint

import (
	"cmp"
	"image"
	"iter"
	"math"
	"slices"

	"github.com/tidwall/rtree"

	"github.com/atlas/atlas/atlas"
	"github.com/atlas/atlas/internal/raster"
	"github.com/atlas/atlas/plistfmt"
)

// A layout knows which frames lie where, so that no rule compares all pairs.
type layout struct {
	distinct []*plistfmt.Frame // the first frame at each spot that is not empty, in file order
	index    rtree.RTreeGN[float32, int32]
}

// A spot is a frame's place in the texture. Frames at one spot share their pixels.
type spot struct {
	footprint, sampled image.Rectangle
	rotated            bool
}

func spotOf(f *plistfmt.Frame) spot { return spot{f.Footprint(), atlas.Sampled(*f), f.Rotated} }

func newLayout(frames []*plistfmt.Frame) *layout {
	l := &layout{distinct: make([]*plistfmt.Frame, 0, len(frames))}
	taken := make(map[spot]bool, len(frames))
	for _, f := range frames {
		if s := spotOf(f); !taken[s] && !s.sampled.Empty() {
			taken[s] = true
			low, high := centres(s.sampled)
			l.index.Insert(low, high, int32(len(l.distinct)))
			l.distinct = append(l.distinct, f)
		}
	}
	return l
}

// centres gives the first and the last pixel of r, since the index counts boxes that only touch as meeting.
func centres(r image.Rectangle) (low, high [2]float32) {
	return [2]float32{float32(r.Min.X), float32(r.Min.Y)}, [2]float32{float32(r.Max.X - 1), float32(r.Max.Y - 1)}
}

// mostNeighbours bounds the work in a sheet whose frames all lie on one another.
const mostNeighbours = 256

// within yields the frames that reach into area, each with its index in distinct.
func (l *layout) within(area image.Rectangle) iter.Seq2[int, *plistfmt.Frame] {
	return func(yield func(int, *plistfmt.Frame) bool) {
		low, high := centres(area)
		seen := 0
		l.index.Search(low, high, func(_, _ [2]float32, i int32) bool {
			seen++
			return yield(int(i), l.distinct[i]) && seen < mostNeighbours
		})
	}
}

// tangled reports whether reading each frame's pixels would cost far more than reading the page.
func (l *layout) tangled(page image.Rectangle) bool {
	const mostLayers, cheap = 16, 1 << 24
	var work int64
	for _, f := range l.distinct {
		if r := f.Footprint(); r.In(page) {
			work += raster.Area(r.Size())
			if atlas.Mesh(*f) != nil {
				work += int64(r.Dy()) * int64(len(f.Polygon.Triangles))
			}
		}
	}
	return work > max(mostLayers*raster.Area(page.Size()), cheap)
}

// shelved is the size of a page that surely holds the frames: flat, on shelves, each with a border.
func (l *layout) shelved() image.Point {
	const border = 2
	sizes := make([]image.Point, len(l.distinct))
	var page image.Point
	var total int64
	for i, f := range l.distinct {
		size := f.Size().Pixels()
		sizes[i] = image.Pt(max(size.X, size.Y)+border, min(size.X, size.Y)+border)
		page.X, total = max(page.X, sizes[i].X), total+raster.Area(sizes[i])
	}
	page.X = max(page.X, int(math.Sqrt(float64(total))))
	slices.SortFunc(sizes, func(a, b image.Point) int { return cmp.Or(b.Y-a.Y, b.X-a.X) })
	room := 0
	for _, size := range sizes {
		if size.X > room {
			room, page.Y = page.X, page.Y+size.Y
		}
		room -= size.X
	}
	return page
}

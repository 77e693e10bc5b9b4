package layout

import (
	"cmp"
	"context"
	"image"
	"math"
	"runtime"
	"slices"
	"sync"
	"sync/atomic"
)

func (e Effort) steps() int64 {
	switch e {
	case Fast:
		return 1_000_000
	case Best:
		return 600_000_000
	default:
		return 25_000_000
	}
}

// A view is the problem as given, or mirrored in the page's diagonal.
type view struct {
	format   format
	stock    *stock
	mirrored bool
}

type entrant struct {
	view   *view
	width  int
	placed int64
}

type shrinker struct {
	best   plan
	size   image.Point
	beams  []beam
	spent  int64
	trials uint64
}

func toShape(p image.Point) shape { return shape{int32(p.X), int32(p.Y)} }

func (s *shrinker) box(e entrant) (shape, bool) {
	f, st := e.view.format, e.view.stock
	h := f.y.sideUpTo(int(area(s.size) / int64(e.width)))
	if f.square {
		h = e.width
	} else if !smaller(image.Pt(e.width, h), s.size) {
		h = f.y.sideUpTo(h - 1)
	}
	if h == 0 || !smaller(image.Pt(e.width, h), s.size) {
		return shape{}, false
	}
	room := toShape(f.room(image.Pt(e.width, h)))
	box := shape{st.across.floor(room.w), st.up.floor(room.h)}
	if box.area() < st.area {
		return box, false
	}
	for _, p := range st.pieces[:min(len(st.pieces), 64)] {
		if !p.shapes[0].fits(box) && !p.shapes[1].fits(box) {
			return box, false
		}
	}
	return box, true
}

func (s shape) fits(box shape) bool { return s.w > 0 && s.w <= box.w && s.h <= box.h }

func (s *shrinker) play(field []entrant, breadth int) {
	for batch := range slices.Chunk(field, 8) {
		trials := make([]trial, len(batch))
		for i, e := range batch {
			batch[i].placed = -1
			if box, ok := s.box(e); ok {
				s.trials++
				trials[i] = trial{stock: e.view.stock, box: box, breadth: breadth, seed: s.trials}
			}
		}
		outs := make([]outcome, len(batch))
		var next atomic.Int32
		var wg sync.WaitGroup
		work := func(b *beam) {
			for i := int(next.Add(1)) - 1; i < len(batch); i = int(next.Add(1)) - 1 {
				if trials[i].stock != nil {
					outs[i] = b.run(trials[i])
				}
			}
		}
		for w := 1; w < len(s.beams); w++ {
			wg.Go(func() { work(&s.beams[w]) })
		}
		work(&s.beams[0])
		wg.Wait()
		for i, o := range outs {
			s.spent += o.steps + 10
			if trials[i].stock == nil {
				continue
			}
			batch[i].placed = o.placed
			if o.plan == nil {
				continue
			}
			if size := batch[i].view.format.page(o.plan.extent()); smaller(size, s.size) {
				if batch[i].view.mirrored {
					o.plan.transpose()
				}
				s.best, s.size = o.plan, size
			}
		}
	}
}

func shrink(ctx context.Context, pieces []piece, f format, start plan, steps int64) plan {
	s := &shrinker{best: start, size: f.page(start.extent()), beams: make([]beam, min(runtime.GOMAXPROCS(0), 8))}
	views := []*view{{format: f, stock: newStock(pieces, toShape(f.room(f.largestPage())))}}
	mirror := make([]piece, len(pieces))
	symmetric := f.x.longest() == f.y.longest()
	for i, p := range pieces {
		mirror[i] = p.transposed()
		symmetric = symmetric && mirror[i].outline() == p.outline()
	}
	if !symmetric {
		g := f.transposed()
		views = append(views, &view{format: g, stock: newStock(mirror, toShape(g.room(g.largestPage()))), mirrored: true})
	}
	unit := int64(len(pieces)) * int64(60+min(2*len(pieces), 96)/2)
	for round := uint64(0); s.spent < steps && ctx.Err() == nil; round++ {
		var field []entrant
		for _, v := range views {
			last := int32(0)
			for _, w := range v.format.x.sides {
				reach := v.stock.across.floor(int32(v.format.x.room(w)))
				if reach == last && !f.square {
					continue
				}
				last = reach
				if float64(w) > math.Sqrt(float64(area(s.size)))*P[11] {
					break
				}
				e := entrant{view: v, width: w}
				if _, ok := s.box(e); ok {
					field = append(field, e)
				}
			}
		}
		if len(field) == 0 {
			break
		}
		slices.SortStableFunc(field, func(a, b entrant) int {
			return cmp.Compare(mix(uint64(a.width)+round<<32)>>32*uint64(a.width), mix(uint64(b.width)+round<<32)>>32*uint64(b.width))
		})
		share := max(min(steps/10, (steps-s.spent)/3), steps/30)
		if round == 0 {
			share = min(share, 64*unit)
		}
		field = field[:min(int64(len(field)), max(share/unit, 2))]
		for len(field) > 0 && s.spent < steps {
			breadth := int(min(max(share/unit/int64(len(field)), 1), 4096))
			s.play(field, breadth)
			if len(field) <= 4 || round == 0 {
				break
			}
			slices.SortStableFunc(field, func(a, b entrant) int { return cmp.Compare(b.placed, a.placed) })
			field = field[:(len(field)+2)/3]
		}
	}
	return s.best
}

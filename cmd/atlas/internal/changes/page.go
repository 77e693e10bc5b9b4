package changes

import (
	"fmt"
	"image"
	"sync"

	"github.com/atlas/atlas/atlas"
	"github.com/atlas/atlas/internal/parallel"
	"github.com/atlas/atlas/plistfmt"
	"github.com/atlas/atlas/texture"
)

// A page is an atlas with the pixels that the game draws from.
type page struct {
	*atlas.Atlas
	names         map[string]int
	pixels        *image.NRGBA
	premultiplied bool
}

func (c *Comparer) decode(a *atlas.Atlas) (*page, error) {
	img, err := a.Decode()
	if err != nil {
		return nil, err
	}
	p := &page{Atlas: a, names: a.Sheet.Names(), pixels: img.Pixels, premultiplied: img.Premultiplied}
	// The plist's pixelFormat, or the game's default, may cut the colours on loading.
	if up := a.Upload(c.Game.Engine); up.Convertible && up.Format != img.Format && up.Format != texture.RGBA8888 {
		p.pixels, p.premultiplied = (*image.NRGBA)(img.Sampled(up)), up.Premultiplied
	}
	return p, nil
}

func (p *page) drawing(f plistfmt.Frame) (atlas.Drawing, error) {
	pixels, err := atlas.Cut(p.pixels, f)
	if err != nil {
		return atlas.Drawing{}, fmt.Errorf("%s: %w", p.Path, err)
	}
	return atlas.Drawing{Frame: f, Pixels: pixels, Premultiplied: p.premultiplied}, nil
}

// A shelf decodes each page when it is first needed, and drops it after its last use.
type shelf struct {
	mu    sync.Mutex
	pages map[*Snapshot]func() (*page, error)
	uses  map[*Snapshot]int
}

// redraw calls visit, on all cores, with the drawings of each pair. A frame that a pair lacks gives nil.
func (c *Comparer) redraw(label string, pairs []pair, visit func(i int, before, after *atlas.Drawing)) error {
	s := shelf{pages: map[*Snapshot]func() (*page, error){}, uses: map[*Snapshot]int{}}
	for _, p := range pairs {
		c.reserve(&s, p.before)
		c.reserve(&s, p.after)
	}
	progress := c.Game.Start(label, len(pairs))
	defer progress.Done()
	return parallel.Try(len(pairs), func(i int) error {
		defer progress.Add(1)
		sides := [2]*frame{pairs[i].before, pairs[i].after}
		var drawings [2]*atlas.Drawing
		for k := range sides {
			side := (k + i) % 2 // so that two cores decode two pages, rather than wait for one
			var err error
			if drawings[side], err = s.take(sides[side]); err != nil {
				return err
			}
		}
		visit(i, drawings[0], drawings[1])
		return nil
	})
}

func (c *Comparer) reserve(s *shelf, f *frame) {
	if f == nil {
		return
	}
	if s.uses[f.home]++; s.uses[f.home] == 1 {
		s.pages[f.home] = sync.OnceValues(func() (*page, error) {
			a, err := c.Game.Open(f.home.path)
			if err != nil {
				return nil, err
			}
			return c.decode(a)
		})
	}
}

func (s *shelf) take(f *frame) (*atlas.Drawing, error) {
	if f == nil {
		return nil, nil
	}
	s.mu.Lock()
	load := s.pages[f.home]
	if s.uses[f.home]--; s.uses[f.home] == 0 {
		delete(s.pages, f.home)
	}
	s.mu.Unlock()
	p, err := load()
	if err != nil {
		return nil, err
	}
	i, ok := p.names[f.name]
	if !ok {
		return nil, fmt.Errorf("%s: changed while it was being compared; try again", p.Path)
	}
	drawing, err := p.drawing(p.Sheet.Frames[i])
	return &drawing, err
}

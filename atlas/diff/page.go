package diff

import (
	"image"
	"sync"

	"github.com/atlas/atlas/atlas"
	"github.com/atlas/atlas/diag"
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

func (c *comparer) decode(a *atlas.Atlas) (*page, error) {
	img, err := a.Decode()
	if err != nil {
		return nil, err
	}
	p := &page{Atlas: a, names: a.Sheet.Names(), pixels: img.Pixels, premultiplied: img.Premultiplied}
	// The plist's pixelFormat, or the game's default, may cut the colours on loading.
	if up := a.Upload(c.game.Engine); up.Convertible && up.Format != img.Format && up.Format != texture.RGBA8888 {
		p.pixels, p.premultiplied = (*image.NRGBA)(img.Sampled(up)), up.Premultiplied
	}
	return p, nil
}

func (p *page) drawing(f plistfmt.Frame) (atlas.Drawing, error) {
	pixels, err := atlas.Cut(p.pixels, f)
	if err != nil {
		return atlas.Drawing{}, diag.At(p.Path, f.Line, err)
	}
	return atlas.Drawing{Frame: f, Pixels: pixels, Premultiplied: p.premultiplied}, nil
}

// A pageCache decodes each page when it is first needed, and drops it after its last use.
type pageCache struct {
	mu    sync.Mutex
	pages map[*snapshot]func() (*page, error)
	uses  map[*snapshot]int
}

// redraw calls visit, on all cores, with the drawings of each pair. A frame that a pair lacks gives nil.
func (c *comparer) redraw(label string, pairs []pair, visit func(i int, before, after *atlas.Drawing)) error {
	s := pageCache{pages: map[*snapshot]func() (*page, error){}, uses: map[*snapshot]int{}}
	for _, p := range pairs {
		c.reserve(&s, p.before)
		c.reserve(&s, p.after)
	}
	progress := c.game.Start(label, len(pairs))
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

func (c *comparer) reserve(s *pageCache, f *frame) {
	if f == nil {
		return
	}
	if s.uses[f.plist]++; s.uses[f.plist] == 1 {
		s.pages[f.plist] = sync.OnceValues(func() (*page, error) {
			a, err := c.game.Open(f.plist.path)
			if err != nil {
				return nil, err
			}
			return c.decode(a)
		})
	}
}

func (s *pageCache) take(f *frame) (*atlas.Drawing, error) {
	if f == nil {
		return nil, nil
	}
	s.mu.Lock()
	load := s.pages[f.plist]
	if s.uses[f.plist]--; s.uses[f.plist] == 0 {
		delete(s.pages, f.plist)
	}
	s.mu.Unlock()
	p, err := load()
	if err != nil {
		return nil, err
	}
	i, ok := p.names[f.name]
	if !ok {
		return nil, diag.Errorf(p.Path, 0, "changed while it was being compared").WithFix("try again")
	}
	drawing, err := p.drawing(p.Sheet.Frames[i])
	return &drawing, err
}

package pack

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"image"

	"github.com/atlas/atlas/atlas"
	"github.com/atlas/atlas/atlas/pack/internal/layout"
	"github.com/atlas/atlas/internal/raster"
)

// A picture is the pixels that one or more sprites share.
type picture struct {
	pixels  *image.NRGBA
	sprites []*sprite
	turn    turn
	edges   raster.Sides // those to extrude
	bleeds  bool
}

// turn is how a picture must lie on its page.
type turn uint8

const (
	either turn = iota
	upright
	turned
)

// spacing is what lies between pictures.
type spacing struct {
	extrude, padding int
	gap              int // between a border and the page's edge
	// flush lets pictures touch the page's edge, where the sampler's clamping does the border's work.
	flush bool
}

// margin is the border that a picture takes up even at the page's edge.
func (s spacing) margin() int {
	if s.flush {
		return 0
	}
	return s.extrude + s.gap
}

// arrange lays the sprites of one variant out on pages.
func (j *job) arrange(ctx context.Context, sprites []sprite, scale float64) ([]page, error) {
	pictures := j.share(sprites)
	asked := spacing{extrude: *cmp.Or(j.Extrude, new(defaultExtrude)), padding: j.Padding}
	if j.EdgeGap {
		asked.gap = 1
	}
	if j.repack != nil && scale == 1 {
		if pages, err := j.arrangeWithin(ctx, sprites, pictures, asked); pages != nil || err != nil {
			return pages, err
		}
	}
	pages, err := j.lay(ctx, pictures, asked)
	if _, ok := errors.AsType[*layout.TooLargeError](err); ok {
		asked.flush = true // a background as large as the page still fits
		pages, err = j.lay(ctx, pictures, asked)
	}
	if large, ok := errors.AsType[*layout.TooLargeError](err); ok {
		return nil, errorIn(pictures[large.Item].sprites[0], "is %dx%d, larger than a page of %dx%d",
			large.Size.X, large.Size.Y, large.Max.X, large.Max.Y).WithFix("leave it out, or allow larger pages").WithOption("max-size")
	}
	return pages, err
}

// share finds the sprites whose pixels are the same.
func (j *job) share(sprites []sprite) []*picture {
	var pictures []*picture
	byHash := map[uint64][]*picture{}
	find := func(d atlas.Drawing, t turn) *picture {
		hash := d.Hash()
		for _, p := range byHash[hash] {
			if (t == turned) == (p.turn == turned) && p.pixels.Rect == d.Pixels.Rect && bytes.Equal(p.pixels.Pix, d.Pixels.Pix) {
				p.turn = max(p.turn, t)
				return p
			}
		}
		p := &picture{pixels: d.Pixels, turn: t, edges: raster.AllSides, bleeds: true}
		pictures, byHash[hash] = append(pictures, p), append(byHash[hash], p)
		return p
	}
	for i := range sprites {
		s := &sprites[i]
		p := find(s.Drawing, j.turnOf(s))
		p.sprites = append(p.sprites, s)
		p.bleeds = p.bleeds && !s.hiddenColourShows() && !s.unbled
		if !j.target.opaque() { // where nothing is transparent, the edge is a better border than black
			p.edges &= s.edges()
		}
	}
	if len(pictures) == 0 { // an atlas without frames still has a texture
		find(atlas.Drawing{Pixels: image.NewNRGBA(image.Rect(0, 0, 1, 1))}, either)
	}
	return pictures
}

// turnOf keeps a repacked frame's rotation, unless a change is allowed and safe.
func (j *job) turnOf(s *sprite) turn {
	switch {
	case !j.mayRotate(s.Frame.Name), s.was == nil && s.namedNinePatch():
		return upright
	case s.was == nil, j.Rotate && !s.shapeMatters && !s.namedNinePatch() && s.was.isPlain():
		return either
	case s.was.frame.Rotated:
		return turned
	}
	return upright
}

func (j *job) mayRotate(name string) bool {
	const firstWithRotation = 2
	return j.format >= firstWithRotation && !matchesAny(j.NoRotate, name)
}

// animation is what the names of one animation's frames have in common, or empty.
func (p *picture) animation() string {
	if len(p.sprites) > 0 {
		return atlas.Series(p.sprites[0].Frame.Name)
	}
	return ""
}

func (j *job) lay(ctx context.Context, pictures []*picture, space spacing) ([]page, error) {
	items := make([]layout.Item, len(pictures))
	for i, p := range pictures {
		items[i] = layout.Item{Size: p.pixels.Rect.Inset(-space.margin()).Size(), Upright: p.turn != either, Group: p.animation()}
		if size := items[i].Size; p.turn == turned {
			items[i].Size = image.Pt(size.Y, size.X)
		}
	}
	block := cmp.Or(j.Block, j.target.Format.Block())
	laid, err := layout.Pack(ctx, items, layout.Options{
		MaxSize: j.MaxSize, Fixed: j.FixedSize, Padding: max(0, space.padding+2*(space.extrude-space.margin())),
		PowerOfTwo: j.PowerOfTwo, Square: j.Square, Multiple: j.SizeMultiple,
		Block: block, Effort: efforts[j.Effort].layout,
	})
	pages := make([]page, len(laid))
	for i, l := range laid {
		pages[i] = newPage(l, pictures, space, block)
	}
	return pages, err
}

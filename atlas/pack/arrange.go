package pack

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"hash/maphash"
	"image"
	"regexp"

	"github.com/atlas/atlas/atlas/pack/internal/layout"
	"github.com/atlas/atlas/internal/raster"
)

// A picture is the pixels that one or more sprites share.
type picture struct {
	pixels  *image.NRGBA
	sprites []*sprite
	upright bool
	edges   raster.Sides // those to extrude
	bleeds  bool
}

// spacing is what lies between pictures.
type spacing struct {
	extrude, padding int
	// flush lets pictures touch the page's edge, where the sampler's clamping does the border's work.
	flush bool
}

// margin is the border that a picture takes up even at the page's edge.
func (s spacing) margin() int {
	if s.flush {
		return 0
	}
	return s.extrude
}

// arrange deals the sprites of one variant onto pages.
func (j *job) arrange(ctx context.Context, sprites []sprite, scale float64) ([]page, error) {
	pictures := j.share(sprites)
	asked := spacing{extrude: *cmp.Or(j.Extrude, new(defaultExtrude)), padding: j.Padding}
	if j.before != nil && scale == 1 {
		if pages, err := j.arrangeWithin(ctx, sprites, pictures, asked); pages != nil || err != nil {
			return pages, err
		}
	}
	pages, err := j.lay(ctx, pictures, asked, j.Effort)
	if _, ok := errors.AsType[*layout.TooLargeError](err); ok {
		asked.flush = true // a background as large as the page still fits
		pages, err = j.lay(ctx, pictures, asked, j.Effort)
	}
	if large, ok := errors.AsType[*layout.TooLargeError](err); ok {
		return nil, errorIn(pictures[large.Item].sprites[0], "is %dx%d, larger than a page of %dx%d; raise --max-size, or leave it out",
			large.Size.X, large.Size.Y, large.Max.X, large.Max.Y)
	}
	return pages, err
}

// share finds the sprites whose pixels are the same.
func (j *job) share(sprites []sprite) []*picture {
	var pictures []*picture
	seed, byHash := maphash.MakeSeed(), map[uint64][]*picture{}
	find := func(pixels *image.NRGBA) *picture {
		hash := maphash.Bytes(seed, pixels.Pix)
		for _, p := range byHash[hash] {
			if p.pixels.Rect == pixels.Rect && bytes.Equal(p.pixels.Pix, pixels.Pix) {
				return p
			}
		}
		p := &picture{pixels: pixels, edges: raster.AllSides, bleeds: true}
		pictures, byHash[hash] = append(pictures, p), append(byHash[hash], p)
		return p
	}
	for i := range sprites {
		s := &sprites[i]
		p := find(s.Pixels)
		p.sprites = append(p.sprites, s)
		p.upright = p.upright || !j.mayRotate(s) || s.namedNinePatch()
		p.bleeds = p.bleeds && !s.hiddenColourShows()
		if !j.target.opaque() { // where nothing is transparent, the edge is a better border than black
			p.edges &= s.edges()
		}
	}
	if len(pictures) == 0 {
		find(image.NewNRGBA(image.Rect(0, 0, 1, 1))) // an atlas without frames still has a texture
	}
	return pictures
}

func (j *job) mayRotate(s *sprite) bool {
	const firstWithRotation = 2
	return j.format >= firstWithRotation && !matchesAny(j.NoRotate, s.Frame.Name)
}

// numbered matches a name such as run_07.png, and captures it up to the number.
var numbered = regexp.MustCompile(`^(.*?)\d+(?:@\dx)?\D*$`)

// animation is what the names of one animation's frames have in common, or empty.
func (p *picture) animation() string {
	if len(p.sprites) > 0 {
		if match := numbered.FindStringSubmatch(p.sprites[0].Frame.Name); match != nil {
			return match[1] + "#"
		}
	}
	return ""
}

func (j *job) lay(ctx context.Context, pictures []*picture, space spacing, effort Effort) ([]page, error) {
	items := make([]layout.Item, len(pictures))
	for i, p := range pictures {
		items[i] = layout.Item{Size: p.pixels.Rect.Inset(-space.margin()).Size(), Upright: p.upright, Group: p.animation()}
	}
	laid, err := layout.Pack(ctx, items, layout.Options{
		MaxSize: j.MaxSize, Padding: space.padding + 2*(space.extrude-space.margin()),
		PowerOfTwo: j.PowerOfTwo, Square: j.Square, Multiple: j.SizeMultiple,
		Block: j.target.Format.Block(), Effort: efforts[effort].layout,
	})
	pages := make([]page, len(laid))
	for i, l := range laid {
		pages[i] = newPage(l, pictures, space, j.target.Format.Block())
	}
	return pages, err
}

package pack

import (
	"context"
	"errors"
	"image"
	"math/bits"
	"slices"
	"strings"

	"github.com/atlas/atlas/atlas"
	"github.com/atlas/atlas/atlas/pack/internal/layout"
	"github.com/atlas/atlas/internal/files"
	"github.com/atlas/atlas/internal/limit"
	"github.com/atlas/atlas/internal/parallel"
	"github.com/atlas/atlas/internal/raster"
	"github.com/atlas/atlas/plistfmt"
	"github.com/atlas/atlas/texture"
)

// Repack lays the frames of one or more atlases out anew, as the atlas whose
// first plist is to be at out. It keeps their plist format, kind of texture and
// pixel format unless opts name others.
//
// Unless opts ask for a border or a constraint that an atlas lacks, its page
// does not grow: the border gives way first, and at last the old layout is kept.
//
// Colours are read as each atlas's Texture.Premultiplied says. Set that for a
// texture that is premultiplied without being marked so.
func Repack(ctx context.Context, atlases []*atlas.Atlas, out string, opts Options) (*Result, error) {
	inputs, errs := make([]input, len(atlases)), make([]error, len(atlases))
	for i, a := range atlases {
		inputs[i], errs[i] = input{a}, a.TextureErr
	}
	if err := firstFew(errs); err != nil {
		return nil, err
	}
	slices.SortFunc(inputs, func(a, b input) int { return strings.Compare(a.Path, b.Path) })
	j, err := newJob(out, opts, inputs)
	if err != nil {
		return nil, err
	}
	var sprites []sprite
	for _, in := range inputs {
		if files.Same(in.Path, out) {
			if err := in.checkReplaceable(); err != nil {
				return nil, err
			}
		}
		c, err := in.open(&j.notes)
		if err != nil {
			return nil, err
		}
		cut, err := j.cutAll(ctx, c)
		if err != nil {
			return nil, err
		}
		sprites, j.inputs = append(sprites, cut...), append(j.inputs, in.files()...)
		if len(inputs) == 1 {
			j.original = c
		}
		j.noteTexture(c)
	}
	return j.run(ctx, sprites)
}

func (j *job) noteTexture(c *cutter) {
	if c.Texture.Levels > 1 {
		j.note("the mip levels of %s are not kept; have the game generate them, and add --pot", c.TexturePath)
	}
	if j.target.Container != c.Texture.Container {
		c.noteUnmarked(&j.notes)
	}
}

func (j *job) cutAll(ctx context.Context, c *cutter) ([]sprite, error) {
	named := make([][]sprite, len(c.frames))
	err := parallel.Try(len(c.frames), func(i int) error {
		s, err := c.cut(c.frames[i])
		if err != nil {
			return err
		}
		j.tidy(&s)
		named[i] = s.withAliases(c.frames[i].Aliases)
		j.advance()
		return ctx.Err()
	})
	return slices.Concat(named...), err
}

// A budget is the room that the inputs of a repack took.
type budget struct {
	pages int
	area  int64
}

func newBudget(inputs []input) *budget {
	b := &budget{pages: len(inputs)}
	for _, in := range inputs {
		b.area += raster.Area(in.size())
	}
	return b
}

func (b *budget) holds(pages []page) bool {
	var total int64
	for _, p := range pages {
		total += raster.Area(p.size)
	}
	return len(pages) <= b.pages && total <= b.area
}

// arrangeWithin looks for the widest spacing that needs no more room than the
// inputs took. It returns no pages if the options make that impossible.
func (j *job) arrangeWithin(ctx context.Context, sprites []sprite, pictures []*picture, asked spacing) ([]page, error) {
	if j.Extrude != nil && *j.Extrude > 0 {
		return nil, nil
	}
	if j.inheritsJPEG() {
		const why = "encoding a JPEG again loses a little; --texture-format jpeg or png"
		if pages, err := j.keepLayout(sprites, why); pages != nil || err != nil {
			return pages, err
		}
	}
	spacings := []spacing{asked}
	if j.Extrude == nil && !j.target.Format.Compressed() {
		spacings = append(spacings, spacing{extrude: asked.extrude, padding: asked.padding, flush: true})
		if !j.target.opaque() {
			spacings = append(spacings, spacing{padding: max(asked.padding, 1)})
		}
	}
	for _, space := range spacings {
		pages, err := j.lay(ctx, pictures, space, j.Effort)
		if _, tooLarge := errors.AsType[*layout.TooLargeError](err); err != nil && !tooLarge {
			return nil, err
		}
		if err == nil && j.before.holds(pages) {
			if space.extrude < asked.extrude {
				j.note("a border would make the page larger, so sprites have only a transparent gap between them; --extrude 1 adds it all the same")
			}
			return pages, nil
		}
	}
	return j.keepLayout(sprites, "a new one would be larger; --extrude 1")
}

// inheritsJPEG reports whether the output is a JPEG only because the input is. Nobody has then asked for a loss.
func (j *job) inheritsJPEG() bool {
	return j.target.Container == texture.JPEG && j.TextureFormat == "" && j.PixelFormat == 0
}

// keepLayout returns the page of a lone input as it is, or none if the options rule that out.
// Its warning says why, and ends on the flag that overrules it.
func (j *job) keepLayout(sprites []sprite, why string) ([]page, error) {
	c := j.original
	if c == nil || j.Padding > 0 || !j.allowsPage(c.size()) {
		return nil, nil
	}
	p := page{size: c.size()}
	frames := (&plistfmt.Sheet{Frames: c.frames}).Names()
	for i := range sprites {
		s := &sprites[i]
		frame := c.frames[frames[s.Frame.Name]]
		if frame.Rotated && !j.mayRotate(s) || frame.Polygon != nil && s.Frame.Polygon == nil {
			return nil, nil
		}
		frame.Name, frame.Aliases, frame.Anchor, frame.SourceSize = s.Frame.Name, s.Frame.Aliases, s.Frame.Anchor, s.Frame.SourceSize
		p.entries = append(p.entries, entry{s, frame})
	}

	t, was := j.target, c.page.Info
	p.paint = func(bool) *image.NRGBA {
		if t.Premultiplied != c.pattern.Premultiplied {
			return withAlpha(c.page.Pixels, t.Premultiplied)
		}
		return c.page.Pixels
	}
	if t.Container == was.Container && t.Wrapper == was.Wrapper && t.Format == was.Format && was.Levels == 1 &&
		t.Premultiplied == was.Premultiplied && t.Premultiplied == c.pattern.Premultiplied && !was.CgBI {
		file, err := files.Read(c.TexturePath, limit.TextureBytes) // a JPEG loses nothing, and a palette stays small
		if err != nil {
			return nil, err
		}
		p.encoded = &texture.Encoded{File: file}
	}
	j.note("the old layout is kept, since %s lays it out anew all the same", why)
	return []page{p}, nil
}

func (j *job) allowsPage(size image.Point) bool {
	allows := func(side, longest int) bool {
		return side <= longest && side%max(j.SizeMultiple, 1) == 0 && (!j.PowerOfTwo || bits.OnesCount(uint(side)) == 1)
	}
	return allows(size.X, j.MaxSize.X) && allows(size.Y, j.MaxSize.Y) && (!j.Square || size.X == size.Y) && !j.target.Format.Compressed()
}

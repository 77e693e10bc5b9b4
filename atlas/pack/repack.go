package pack

import (
	"context"
	"errors"
	"image"
	"math/bits"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/atlas/atlas/atlas"
	"github.com/atlas/atlas/atlas/game"
	"github.com/atlas/atlas/atlas/pack/internal/layout"
	"github.com/atlas/atlas/diag"
	"github.com/atlas/atlas/internal/files"
	"github.com/atlas/atlas/internal/limit"
	"github.com/atlas/atlas/internal/parallel"
	"github.com/atlas/atlas/internal/plain"
	"github.com/atlas/atlas/internal/raster"
	"github.com/atlas/atlas/plistfmt"
	"github.com/atlas/atlas/texture"
)

// A repack is the part of a job that concerns the atlases that it is made from.
type repack struct {
	inputs []input
	lone   *cutter     // of the input, if there is only one
	uses   *game.Index // nil if the game was not read

	replaces    *input // the input whose place the first page takes, in the game or in a copy of it
	inPlace     bool   // in the game
	texturePath string // of the first page, if it is not named after its plist

	checked  bool // a [Repacker] has checked what else depends on the input
	optional bool // the options ask for no change, so only a saving justifies one

	retrimmed, turned int
}

// PlanRepack lays the frames of one or more atlases out anew, as the atlas whose
// first plist is to be at out. It keeps their plist format, kind of texture and
// pixel format unless opts name others. It looks at no other file of their game:
// a [Repacker] does.
//
// Unless opts ask for a border or a constraint that an atlas lacks, its page
// does not grow: the border gives way first, and at last the old layout is kept.
//
// Colours are read as each atlas's Texture.Premultiplied says. Set that for a
// texture that is premultiplied without being marked so.
func PlanRepack(ctx context.Context, atlases []*atlas.Atlas, out string, opts Options) (*Plan, error) {
	j, err := newRepackJob(atlases, out, opts)
	if err != nil {
		return nil, err
	}
	return j.planRepack(ctx, j.noteMismatch)
}

func newRepackJob(atlases []*atlas.Atlas, out string, opts Options) (*job, error) {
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
	j.repack = &repack{inputs: inputs}
	for i, in := range inputs {
		if files.Same(in.Path, out) {
			j.repack.replaces, j.repack.inPlace, j.repack.texturePath = &inputs[i], true, in.TexturePath
		}
		j.willRead(in.files()...)
		j.keepOtherKeys(in)
	}
	return j, nil
}

// keepOtherKeys carries over the keys that the engine ignores, since a game's own code may read them.
func (j *job) keepOtherKeys(in input) {
	var lost, lostMetadata []string
	j.sheet.Other, lost = j.sheet.Other.Merge(in.Sheet.Other)
	j.sheet.Metadata.Other, lostMetadata = j.sheet.Metadata.Other.Merge(in.Sheet.Metadata.Other)
	lost = slices.DeleteFunc(append(lost, lostMetadata...), func(key string) bool { return slices.Contains(packersKeys, key) })
	if len(lost) > 0 {
		j.lose(diag.Warningf(in.Path, 0, "its %s differs from that of an earlier input, and is left out", plain.List(lost, "and")))
	}
}

// noteMismatch says if a texture holds more, or other, than its plist describes.
func (j *job) noteMismatch(in input, page *texture.Image) error {
	kept := in.plistMismatch()
	if kept == nil {
		kept = in.pixelMismatch(page)
	} else if !j.repack.inPlace {
		return nil // the cutter warns of each such frame
	}
	switch {
	case kept == nil:
	case j.repack.replaces != nil && j.repack.replaces.Atlas == in.Atlas:
		j.lose(kept.diagnostic())
	default:
		j.notes.add(kept.diagnostic())
	}
	return nil
}

// planRepack cuts the inputs up, once check has seen the pixels of each.
func (j *job) planRepack(ctx context.Context, check func(input, *texture.Image) error) (*Plan, error) {
	var sprites []sprite
	for _, in := range j.repack.inputs {
		page, err := in.decode(slices.ContainsFunc(j.Scales, func(scale float64) bool { return scale != 1 }))
		if err == nil {
			err = check(in, page)
		}
		if err != nil {
			return nil, err
		}
		reclaim(in.size())
		c := in.newCutter(page, &j.notes)
		cut, err := j.cutAll(ctx, c)
		if err != nil {
			return nil, err
		}
		sprites = append(sprites, cut...)
		j.noteTexture(c)
		if c.page = nil; len(j.repack.inputs) == 1 {
			j.repack.lone = c
		}
		reclaim(in.size())
	}
	plan, err := j.plan(ctx, sprites)
	if err == nil {
		j.repack.countChanges(plan)
	}
	return plan, err
}

func (j *job) noteTexture(c *cutter) {
	if c.Texture.Levels > 1 {
		j.lose(warning("the mip levels of %s are not kept", c.TexturePath).WithFix("have the game generate them, on sides that are powers of two").WithOption("pot"))
	}
	if j.target.Container != c.Texture.Container {
		c.noteUnmarked(&j.notes)
	}
}

func (j *job) cutAll(ctx context.Context, c *cutter) ([]sprite, error) {
	keepsBorders := j.Extrude == nil && !j.target.Format.Compressed()
	c.pattern.unbled = keepsBorders && j.target.Container == c.Texture.Container && !c.hasHiddenColour()
	named := make([][]sprite, len(c.frames))
	err := parallel.Try(len(c.frames), func(i int) error {
		s, err := c.cut(i)
		if err != nil {
			return err
		}
		if keepsBorders {
			s.was.bordered = new(c.bordered(c.frames[i]))
		}
		if keepsBorders && s.Premultiplied == j.target.Premultiplied {
			s.was.fringes = c.fringes(c.frames[i])
		}
		if j.repack.uses != nil {
			_, s.shapeMatters = j.repack.uses.OfFrame(s.Frame.Name).Needing(game.NeedsShape)
		}
		j.tidy(&s)
		named[i] = s.withAliases(c.frames[i].Aliases)
		j.advance()
		return ctx.Err()
	})
	return slices.Concat(named...), err
}

func (r *repack) countChanges(plan *Plan) {
	for i, layout := range plan.layouts {
		for _, e := range layout.entries {
			if was := e.sprite.was.frame; plan.Pages[i].Scale == 1 && e.frame.Size() != was.Size() {
				r.retrimmed++
			}
			if plan.Pages[i].Scale == plan.Pages[0].Scale && e.frame.Rotated != e.sprite.was.frame.Rotated {
				r.turned++
			}
		}
	}
}

// keepNames has the first page name its texture as the plist that it replaces did.
func (r *repack) keepNames(m *plistfmt.Metadata, renamed string) {
	was := r.replaces.Sheet.Metadata
	m.FirstPage, m.TextureFileName, m.RealTextureFileName = was.FirstPage, was.TextureFileName, was.RealTextureFileName
	if renamed = filepath.Base(renamed); renamed != filepath.Base(r.replaces.TexturePath) {
		folder, _ := path.Split(files.FromWindows(was.TextureFileName))
		m.TextureFileName, m.RealTextureFileName = folder+renamed, renamed
	}
}

// keepsKind reports whether the output is the same kind of texture as all the inputs.
func (r *repack) keepsKind(t target) bool {
	return !slices.ContainsFunc(r.inputs, func(in input) bool {
		was := in.target()
		return was.Container != t.Container || was.Wrapper != t.Wrapper || was.Format != t.Format ||
			was.Premultiplied != t.Premultiplied || was.Indexed != t.Indexed || was.uploadAs != t.uploadAs && was.onGPU() != t.onGPU()
	})
}

// holds reports whether some pages take no more than a share of the room that the inputs took.
func (r *repack) holds(pages []page, share float64) bool {
	var before, after int64
	for _, in := range r.inputs {
		before += raster.Area(in.size())
	}
	for _, p := range pages {
		after += raster.Area(p.size)
	}
	return len(pages) <= len(r.inputs) && float64(after) <= share*float64(before)
}

// arrangeWithin looks for the widest spacing that needs no more room than the
// inputs took. It returns no pages if the options make that impossible.
func (j *job) arrangeWithin(ctx context.Context, sprites []sprite, pictures []*picture, asked spacing) ([]page, error) {
	if j.repack.optional || j.Extrude != nil && *j.Extrude > 0 {
		return nil, nil
	}
	if j.inheritsJPEG() {
		why := warning("the old layout is kept, since encoding a JPEG again loses a little").WithFix("name a format to lay it out anew").WithOption("texture-format")
		if pages, err := j.keepLayout(sprites, why); pages != nil || err != nil {
			return pages, err
		}
		j.notes.add(warning("a JPEG loses a little each time that it is encoded").WithFix("a PNG loses nothing").WithOption("texture-format png"))
	}
	spacings := []spacing{asked}
	if j.Extrude == nil && !j.target.Format.Compressed() {
		spacings = append(spacings, spacing{extrude: asked.extrude, padding: asked.padding, flush: true})
		if !j.target.opaque() {
			spacings = append(spacings, spacing{padding: max(asked.padding, 1)})
		}
	}
	for _, space := range spacings {
		pages, err := j.lay(ctx, pictures, space)
		if _, tooLarge := errors.AsType[*layout.TooLargeError](err); err != nil && !tooLarge {
			return nil, err
		}
		if err == nil && j.repack.holds(pages, 1) {
			if space.extrude < asked.extrude {
				j.notes.add(warning("a border would make the page larger, so sprites have only a transparent gap between them").
					WithFix("or ask for a border").WithOption("extrude 1"))
			}
			return pages, nil
		}
	}
	return j.keepLayout(sprites, warning("the old layout is kept, since a new one would be larger").WithFix("or ask for a border").WithOption("extrude 1"))
}

// inheritsJPEG reports whether the output is a JPEG only because the input is. Nobody has then asked for a loss.
func (j *job) inheritsJPEG() bool {
	return j.target.Container == texture.JPEG && j.TextureFormat == "" && j.PixelFormat == 0
}

// keepLayout returns the page of a lone input as it is, or none if the options rule that out.
func (j *job) keepLayout(sprites []sprite, why diag.Diagnostic) ([]page, error) {
	c := j.repack.lone
	if c == nil || !j.allowsLayoutOf(c.input) {
		return nil, nil
	}
	p := page{size: c.size()}
	for i := range sprites {
		s := &sprites[i]
		frame := s.was.frame
		switch {
		case frame.Polygon != nil && (s.Frame.Polygon == nil || j.Polygons), // another shape may take in a neighbour
			j.Polygons && (s.was.reshaped || !s.was.isPlain()):
			return nil, nil
		case j.Polygons:
			frame.Polygon = s.onPage(frame.Footprint().Min, frame.Rotated).Polygon
		}
		frame.Name, frame.Aliases, frame.Anchor, frame.SourceSize = s.Frame.Name, s.Frame.Aliases, s.Frame.Anchor, s.Frame.SourceSize
		p.entries = append(p.entries, entry{s, frame})
	}
	old, err := c.Decode()
	if err != nil {
		return nil, err
	}
	t, was := j.target, old.Info
	p.paint = func(bool) *image.NRGBA {
		if t.Premultiplied != c.pattern.Premultiplied {
			return withAlpha(old.Pixels, t.Premultiplied)
		}
		return old.Pixels
	}
	if t.Container == was.Container && t.Wrapper == was.Wrapper && t.Format == was.Format && was.Levels == 1 &&
		t.Premultiplied == was.Premultiplied && t.Premultiplied == c.pattern.Premultiplied && !was.CgBI && t.Colors == 0 {
		// A JPEG then loses nothing, and a palette stays small.
		if p.encoded.File, err = files.Read(c.TexturePath, limit.TextureBytes); err != nil {
			return nil, err
		}
	}
	j.notes.add(why)
	return []page{p}, nil
}

// allowsLayoutOf reports whether an input's page and rotations already meet the options.
func (j *job) allowsLayoutOf(in input) bool {
	allows := func(side, longest int) bool {
		return side <= longest && side%max(j.SizeMultiple, 1) == 0 && (!j.PowerOfTwo || bits.OnesCount(uint(side)) == 1)
	}
	size := in.size()
	return allows(size.X, j.MaxSize.X) && allows(size.Y, j.MaxSize.Y) && (!j.Square || size.X == size.Y) &&
		j.Padding == 0 && !j.target.Format.Compressed() &&
		!slices.ContainsFunc(in.Sheet.Frames, func(f plistfmt.Frame) bool { return f.Rotated && !j.mayRotate(f.Name) })
}

// asksForChange reports whether the options want anything of an input but less memory.
func (j *job) asksForChange(in input) bool {
	return j.format != in.Sheet.Format || !j.repack.keepsKind(j.target) || !j.allowsLayoutOf(in) ||
		!slices.Equal(j.Scales, []float64{1}) || j.Extrude != nil && *j.Extrude > 0 || j.Polygons || j.Colors != 0 ||
		j.target.Container == texture.JPEG && !j.inheritsJPEG()
}

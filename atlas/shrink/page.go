package shrink

import (
	"context"
	"image"
	"slices"

	"github.com/atlas/atlas/atlas"
	"github.com/atlas/atlas/atlas/pack"
	"github.com/atlas/atlas/internal/raster"
	"github.com/atlas/atlas/plistfmt"
	"github.com/atlas/atlas/texture"
)

// A page is the picture to encode, as a shader samples it today.
type page struct {
	*texture.Image
	content
	parts []part
	plan  *pack.Plan      // if the layout is new
	sheet *plistfmt.Sheet // of that plan
}

// A part is a frame, or with no name the whole page.
type part struct {
	name      string
	area      image.Rectangle
	stretched bool // so a dither pattern would be drawn large
}

// content is what decides which formats can hold a picture.
type content struct{ opaque, cutOut, grey bool }

func contentOf(img *image.NRGBA) content {
	c := content{true, true, true}
	for p := img.Pix; len(p) >= 4 && (c.cutOut || c.grey); p = p[4:] {
		c.opaque = c.opaque && p[3] == 255
		c.cutOut = c.cutOut && (p[3] == 255 || p[3] == 0)
		c.grey = c.grey && p[0] == p[1] && p[1] == p[2]
	}
	return c
}

// readPage decodes the texture, and lays it out anew if that is safe and saves memory.
func (j *job) readPage(ctx context.Context) (*page, error) {
	img, err := texture.Decode(j.input(j.name), j.game.Key)
	if err != nil {
		return nil, err
	}
	var (
		p      page
		frames []plistfmt.Frame
	)
	for _, plist := range j.Plists {
		a, err := j.game.Open(plist)
		if err != nil {
			return nil, err
		}
		if frames = append(frames, a.Sheet.Frames...); !j.MayMove {
			continue
		}
		if plan, drawn := j.repack(ctx, a, img); drawn != nil {
			p.plan, p.sheet, frames, img.Pixels = plan, drawn.Sheet, drawn.Sheet.Frames, drawn.Pixels
		}
	}
	p.Image = sampled(img, j.before)
	p.content, p.parts = contentOf(p.Pixels), j.partsOf(frames, p.Pixels.Rect)
	return &p, ctx.Err()
}

func sampled(img *texture.Image, up texture.Upload) *texture.Image {
	return marked((*image.NRGBA)(img.Sampled(up)), up.Premultiplied)
}

func marked(pixels *image.NRGBA, premultiplied bool) *texture.Image {
	img := texture.FromPixels(pixels)
	img.Premultiplied = premultiplied
	return img
}

const (
	thinImage      = 16        // the side below which an image is taken to be a strip that the game stretches
	smallNineSlice = 256 * 256 // pixels
)

// drawnLarge reports whether a part is a small nine-slice. A large one has little room to grow on a
// screen: of those in a real game's UI files, nine in ten were stretched less than twice.
func (n *needs) drawnLarge(name string, area image.Rectangle) bool {
	return slices.Contains(n.NineSlices, name) && raster.Area(area.Size()) <= smallNineSlice
}

func (n *needs) partsOf(frames []plistfmt.Frame, whole image.Rectangle) (parts []part) {
	for _, frame := range frames {
		if area := atlas.Sampled(frame).Intersect(whole); !area.Empty() {
			parts = append(parts, part{frame.Name, area, n.drawnLarge(frame.Name, area)})
		}
	}
	if len(parts) == 0 || n.Whole {
		parts = append(parts, part{"", whole, n.drawnLarge("", whole) || min(whole.Dx(), whole.Dy()) < thinImage})
	}
	return parts
}

// repack returns a verified new layout, or none. An atlas that cannot be repacked can still change its format.
func (j *job) repack(ctx context.Context, a *atlas.Atlas, img *texture.Image) (*pack.Plan, *pack.Rendering) {
	repacker := *j.repacker()
	size := img.Pixels.Rect.Size()
	opaque := onlyOpaqueFrames(a.Sheet.Frames, img.Pixels)
	offers := j.candidates(size, content{opaque: opaque})
	if slices.ContainsFunc(offers, func(c candidate) bool { return c.Compressed() }) {
		repacker.Options.Block = texture.ETC1.Block()
	}
	// With borders in place of the gaps, such an atlas needs no alpha. That halves it, whatever the layout saves.
	fill := opaque && len(offers) > 0 && offers[0].Compressed() && !j.goal.lossless && !img.Pixels.Opaque()
	if fill {
		repacker.Options.Extrude = new(1)
	}
	plan, err := repacker.Plan(ctx, a)
	if err != nil || len(plan.Pages) != 1 || 4*plan.Pages[0].Width*plan.Pages[0].Height > 5*size.X*size.Y {
		return nil, nil
	}
	drawn := plan.Render(0)
	if fill {
		fillGaps(drawn)
	}
	if _, err := drawn.Verify(); err != nil || drawn.Premultiplied != img.Premultiplied {
		return nil, nil
	}
	return plan, drawn
}

func onlyOpaqueFrames(frames []plistfmt.Frame, pixels *image.NRGBA) bool {
	return !slices.ContainsFunc(frames, func(f plistfmt.Frame) bool {
		return f.Polygon != nil || !pixels.SubImage(atlas.Sampled(f)).(*image.NRGBA).Opaque()
	})
}

// fillGaps makes a page of opaque frames opaque. The edges at which a frame is trimmed get a border too.
func fillGaps(drawn *pack.Rendering) {
	for _, frame := range drawn.Sheet.Frames {
		if area := atlas.Sampled(frame); !area.Empty() {
			raster.Extrude(drawn.Pixels, area, area.Inset(-1), raster.AllSides)
		}
	}
	for i := 3; i < len(drawn.Pixels.Pix); i += 4 {
		drawn.Pixels.Pix[i] = 255
	}
}

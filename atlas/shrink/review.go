package shrink

import (
	"context"
	"image"
	"slices"

	"github.com/atlas/atlas/internal/parallel"
	"github.com/atlas/atlas/internal/raster"
	"github.com/atlas/atlas/texture"
)

// A Comparison shows a texture where it has lost most. Its pictures have straight alpha.
type Comparison struct {
	Texture
	// Size is the new texture's, and Area the piece of it that Before and After show.
	Size          image.Point
	Area          image.Rectangle
	Before, After *image.NRGBA
	// Overview is all of the new texture, scaled down.
	Overview *image.NRGBA
}

// The longest sides of a comparison's pictures, in pixels.
const (
	detailSide   = 192
	overviewSide = 144
)

// Compare reads the written files back, and pictures at most n of the textures that have lost anything, the worst first.
func (r *Result) Compare(ctx context.Context, n int) ([]Comparison, error) {
	lossy := slices.DeleteFunc(r.WorstFirst(), func(t Texture) bool { return t.Worst == nil })
	comparisons := make([]Comparison, min(n, len(lossy)))
	progress := r.run.game.Start("picturing", len(comparisons))
	defer progress.Done()
	return comparisons, parallel.Try(len(comparisons), func(i int) (err error) {
		defer progress.Add(1)
		at := slices.IndexFunc(r.run.jobs, func(j *job) bool { return j.outcome.Path == lossy[i].Path })
		comparisons[i], err = r.run.jobs[at].compare(ctx)
		return err
	})
}

func (j *job) compare(ctx context.Context) (Comparison, error) {
	c := Comparison{Texture: j.outcome.Texture}
	if err := j.probe(); err != nil {
		return c, err
	}
	before, err := j.readPage(ctx) // which comes to the same layout again
	if err != nil {
		return c, err
	}
	written, err := texture.Decode(j.output(j.name), j.game.Key)
	if err != nil {
		return c, err
	}
	after, whole := marked(written.Pixels, before.Premultiplied && !c.Twin), written.Pixels.Rect

	centre, most := c.Worst.Rect(), 0.0
	for area := range squares(c.Worst.Rect(), detailSide) {
		if loss := texture.Compare(before.Image, after, area); loss.SquaredError > most {
			centre, most = area, loss.SquaredError
		}
	}
	corner := centre.Min.Add(centre.Max).Sub(image.Pt(detailSide, detailSide)).Div(2)
	corner = image.Pt(max(min(corner.X, whole.Dx()-detailSide), 0), max(min(corner.Y, whole.Dy()-detailSide), 0))
	c.Size, c.Area = whole.Size(), image.Rect(0, 0, detailSide, detailSide).Add(corner).Intersect(whole)
	detail := func(img *texture.Image) *image.NRGBA {
		return marked(raster.Crop(img.Pixels, c.Area), img.Premultiplied).Straight()
	}
	c.Before, c.After = detail(before.Image), detail(after)

	small := c.Size.Mul(overviewSide).Div(max(c.Size.X, c.Size.Y, overviewSide))
	small = image.Pt(max(small.X, 1), max(small.Y, 1))
	c.Overview = marked(raster.Scale(after.Pixels, c.Size, small, after.Premultiplied), after.Premultiplied).Straight()
	return c, nil
}

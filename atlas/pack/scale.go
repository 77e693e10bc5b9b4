package pack

import (
	"image"
	"math"
	"slices"

	"github.com/atlas/atlas/atlas"
	"github.com/atlas/atlas/internal/limit"
	"github.com/atlas/atlas/internal/parallel"
	"github.com/atlas/atlas/internal/raster"
	"github.com/atlas/atlas/plistfmt"
)

// scaled returns the sprites of one variant.
func (j *job) scaled(sprites []sprite, factor float64) ([]sprite, error) {
	if factor == 1 {
		return sprites, nil
	}
	sprites = slices.Clone(sprites)
	return sprites, parallel.Try(len(sprites), func(i int) error {
		s := &sprites[i]
		if err := j.checkEnlarged(s, factor); err != nil {
			return err
		}
		wasTrimmed := s.was != nil && s.Frame.Size() != s.Frame.SourceSize
		if err := s.scale(factor, wasTrimmed || j.mayTrim(s)); err != nil {
			return err
		}
		s.widenMeshThatClips()
		j.tidy(s)
		return nil
	})
}

// checkEnlarged refuses a picture that is sure to outgrow the page, before memory is spent on it.
func (j *job) checkEnlarged(s *sprite, factor float64) error {
	const rims = 2 // of pixels, which may fade away or be markers
	size := s.visible().Size()
	if factor > 1 && float64(max(size.X, size.Y)-rims)*factor > float64(max(j.MaxSize.X, j.MaxSize.Y)) {
		return errorIn(s, "is %dx%d, and %g times that is larger than a page of %dx%d",
			size.X, size.Y, factor, j.MaxSize.X, j.MaxSize.Y).WithFix("choose a smaller scale, or allow larger pages").WithOption("max-size")
	}
	return nil
}

// scale resamples the untrimmed picture, so that the frames of an animation
// stay in step however each is trimmed.
func (s *sprite) scale(factor float64, trim bool) error {
	if err := s.untrim(); err != nil {
		return err
	}
	s.reshape()
	times := func(p image.Point) image.Point {
		side := func(n int) int { return max(int(math.Round(float64(n)*factor)), min(n, 1)) }
		return image.Pt(side(p.X), side(p.Y))
	}
	from := s.Pixels.Rect.Size()
	to, source := times(from), times(s.Frame.SourceSize.Pixels())
	if max(to.X, to.Y) > limit.ImageSide {
		return errorIn(s, "would be %dx%d, past the limit of %d pixels a side", to.X, to.Y, limit.ImageSide).WithFix("choose a smaller factor").WithOption("scale")
	}
	if s.namedNinePatch() && raster.HasMarkers(s.Pixels) {
		s.Pixels = raster.ScaleNinePatch(s.Pixels, times(from.Sub(image.Pt(2, 2))), s.Premultiplied)
		to, source = s.Pixels.Rect.Size(), s.Pixels.Rect.Size()
	} else {
		s.Pixels = raster.Scale(s.Pixels.SubImage(s.visible()).(*image.NRGBA), from, to, s.hiddenColourShows())
	}
	s.Frame.Rect.W, s.Frame.Rect.H, s.Frame.SourceSize = float32(to.X), float32(to.Y), toSize(source)
	s.Frame.Offset = plistfmt.Point{X: s.Frame.Offset.X * float32(factor), Y: s.Frame.Offset.Y * float32(factor)}
	s.Frame.Polygon = scaledMesh(s.Frame.Polygon, from, to)
	if trim { // the margins, once enlarged, could take far more memory than the art
		s.crop(s.Pixels.Rect.Union(meshBounds(s.Frame.Polygon)))
	} else {
		s.crop(image.Rectangle{Max: to})
	}
	return nil
}

// scaledMesh rounds each corner away from the middle, so that the mesh tends to
// keep covering its picture. A vertex keeps its distance from its UV, to scale.
func scaledMesh(mesh *plistfmt.Polygon, from, to image.Point) *plistfmt.Polygon {
	if mesh == nil || !mesh.Valid() {
		return mesh
	}
	box := meshBounds(mesh)
	outwards := func(n, low, high, from, to int) int {
		exact := float64(n*to) / float64(from)
		if 2*n < low+high {
			return int(math.Floor(exact))
		}
		return int(math.Ceil(exact))
	}
	scaled := atlas.MoveUVs(mesh, func(uv image.Point) image.Point {
		return image.Pt(outwards(uv.X, box.Min.X, box.Max.X, from.X, to.X), outwards(uv.Y, box.Min.Y, box.Max.Y, from.Y, to.Y))
	})
	scaled.Vertices = make([]image.Point, len(mesh.Vertices))
	for i, vertex := range mesh.Vertices {
		apart := vertex.Sub(mesh.UVs[i])
		scaled.Vertices[i] = scaled.UVs[i].Add(image.Pt(apart.X*to.X/from.X, apart.Y*to.Y/from.Y))
	}
	return scaled
}

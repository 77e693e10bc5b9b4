package pack

import (
	"image"
	"slices"

	"github.com/atlas/atlas/atlas"
	"github.com/atlas/atlas/internal/parallel"
	"github.com/atlas/atlas/internal/plain"
	"github.com/atlas/atlas/internal/raster"
	"github.com/atlas/atlas/plistfmt"
	"github.com/atlas/atlas/texture"
)

// adapt takes from the sprites what the output cannot hold, and says so. It
// returns the largest error that this makes in a pixel.
func (j *job) adapt(sprites []sprite) int {
	errs := make([]int, len(sprites)+1)
	parallel.Each(len(sprites), func(i int) {
		s := &sprites[i]
		j.adaptFrame(&s.Frame)
		if j.target.losesAlpha() && !s.empty && s.Frame.Polygon == nil && !s.Pixels.Opaque() {
			j.lose(warning("%s has no alpha, so what is transparent turns black", j.target.Format).WithFix("choose a format with alpha"), s.Frame.Name)
		}
		errs[i] = s.convertAlpha(j.target.Premultiplied, &j.notes)
	})
	return slices.Max(errs)
}

func (j *job) adaptFrame(f *plistfmt.Frame) {
	if j.format < plistfmt.MaxFormat && f.Anchor != nil {
		j.lose(warning("the anchor is dropped, since only plist format 3 holds one"), f.Name)
		f.Anchor = nil
	}
	if j.format < plistfmt.MaxFormat && f.Polygon != nil {
		j.lose(warning("the mesh becomes a quad with the same pixels, since only plist format 3 holds one"), f.Name)
		f.Polygon = nil
	}
	if whole := toSize(f.SourceSize.Pixels()); j.format == 0 && f.SourceSize != whole {
		j.lose(warning("the source size is rounded, since plist format 0 holds only whole pixels"), f.Name)
		f.SourceSize = whole
	}
	if plain.Text(f.Name) != f.Name {
		j.notes.add(warning("the name is kept, but is not plain UTF-8, so iOS and macOS may refuse the plist").WithFix("rename it"), f.Name)
	}
}

// convertAlpha returns the largest error that it makes, beyond rounding.
func (s *sprite) convertAlpha(premultiplied bool, n *notes) int {
	if s.Premultiplied == premultiplied {
		return 0
	}
	before := s.Drawing
	s.Pixels, s.Premultiplied = withAlpha(s.Pixels, premultiplied), premultiplied
	loss := atlas.Compare(before, s.Drawing).Largest
	if loss > 0 {
		n.add(warning("some premultiplied colour is brighter than its alpha, which straight alpha cannot hold").WithFix("a premultiplied PVR can"), s.Frame.Name)
	}
	return loss
}

// withAlpha returns a copy of pixels in the other kind of alpha.
func withAlpha(pixels *image.NRGBA, premultiplied bool) *image.NRGBA {
	pixels = raster.Crop(pixels, pixels.Rect)
	if premultiplied {
		texture.Premultiply(pixels)
	} else {
		texture.Unpremultiply(pixels)
	}
	return pixels
}

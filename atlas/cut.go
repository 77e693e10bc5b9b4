package atlas

import (
	"image"

	"github.com/atlas/atlas/diag"
	"github.com/atlas/atlas/internal/limit"
	"github.com/atlas/atlas/plistfmt"
)

// Cut returns a frame's trimmed pixels, upright, with their top left at (0, 0).
// Past the page's edge it repeats the edge, as the engine's sampler does. A polygon
// is cut [AsDrawn], and pixels whose centres its mesh does not cover are cleared.
func Cut(page *image.NRGBA, frame plistfmt.Frame) (*image.NRGBA, error) {
	frame = AsDrawn(frame)
	cut, err := newPicture(frame, image.Rectangle{Max: frame.Size().Pixels()})
	if err != nil {
		return nil, err
	}
	copyUpright(cut, image.Point{}, page, frame)
	return cut, nil
}

// Sprite returns a frame as it was before it was packed: Cut, at its place on
// the untrimmed picture. If the trimmed box sticks out of that, the bounds grow
// to hold it, and may then start below zero.
func Sprite(page *image.NRGBA, frame plistfmt.Frame) (*image.NRGBA, error) {
	frame = AsDrawn(frame)
	trim := frame.Trim()
	sprite, err := newPicture(frame, image.Rectangle{Max: frame.SourceSize.Pixels()}.Union(trim))
	if err != nil {
		return nil, err
	}
	copyUpright(sprite, trim.Min, page, frame)
	return sprite, nil
}

func newPicture(frame plistfmt.Frame, bounds image.Rectangle) (*image.NRGBA, error) {
	if max(bounds.Dx(), bounds.Dy()) > limit.ImageSide {
		return nil, diag.Errorf("", frame.Line, "frame %q is %dx%d, past the limit of %d pixels a side",
			frame.Name, bounds.Dx(), bounds.Dy(), limit.ImageSide).WithFix("check its sizes in the plist")
	}
	return image.NewNRGBA(bounds), nil
}

func copyUpright(dst *image.NRGBA, at image.Point, page *image.NRGBA, frame plistfmt.Frame) {
	footprint := frame.Footprint()
	if footprint.Empty() || page.Rect.Empty() {
		return
	}
	var spans []span
	for y := footprint.Min.Y; y < footprint.Max.Y; y++ {
		row := page.Pix[page.PixOffset(page.Rect.Min.X, min(max(y, page.Rect.Min.Y), page.Rect.Max.Y-1)):]
		// A row of the page is a row of the sprite or, if it is rotated, a column from the bottom up.
		start, step := dst.PixOffset(at.X, at.Y+y-footprint.Min.Y), 4
		if frame.Rotated {
			start, step = dst.PixOffset(at.X+y-footprint.Min.Y, at.Y+footprint.Dx()-1), -dst.Stride
		}
		spans = coveredSpans(spans[:0], Mesh(frame), y, span{footprint.Min.X, footprint.Max.X})
		for _, s := range spans {
			to := start + (s.from-footprint.Min.X)*step
			if step == 4 && s.from >= page.Rect.Min.X && s.to <= page.Rect.Max.X {
				copy(dst.Pix[to:], row[4*(s.from-page.Rect.Min.X):4*(s.to-page.Rect.Min.X)])
				continue
			}
			for x := s.from; x < s.to; x, to = x+1, to+step {
				from := 4 * min(max(x-page.Rect.Min.X, 0), page.Rect.Dx()-1)
				*(*[4]byte)(dst.Pix[to:]) = [4]byte(row[from:])
			}
		}
	}
}

package picture

import (
	"image"
	"image/color"

	"github.com/atlas/atlas/internal/raster"
)

// Difference is how two pictures differ when their top left corners are laid
// on each other.
type Difference struct {
	Pixels  int             // in either picture
	Differ  int             // pixels past the tolerance, or in one picture only
	Largest int             // the largest difference in a channel, 0 to 255
	Bounds  image.Rectangle // around the pixels that differ
	// Picture shows the differing pixels in the alarm colour, brighter where
	// they differ more, on a dim grey copy of the second picture.
	Picture *image.NRGBA
}

// Distance measures how far apart two pixels are, from 0 to 255.
type Distance func(a, b color.NRGBA) int

// Stored is the largest difference between the bytes of two pixels.
func Stored(a, b color.NRGBA) int {
	apart := func(a, b uint8) int { return abs(int(a) - int(b)) }
	return max(apart(a.R, b.R), apart(a.G, b.G), apart(a.B, b.B), apart(a.A, b.A))
}

// Visible weighs colour by alpha first, so that what cannot be seen does not count.
func Visible(a, b color.NRGBA) int {
	return Stored(color.NRGBA(raster.Premultiplied(a)), color.NRGBA(raster.Premultiplied(b)))
}

// Compare finds the pixels that are further apart than tolerance.
func Compare(a, b *image.NRGBA, distance Distance, tolerance int) Difference {
	areaA, areaB := image.Rectangle{Max: a.Rect.Size()}, image.Rectangle{Max: b.Rect.Size()}
	d := Difference{Picture: image.NewNRGBA(areaA.Union(areaB))}
	eachPixel(d.Picture, d.Picture.Rect, func(pixel []byte, x, y int) {
		at := image.Pt(x, y)
		inA, inB := at.In(areaA), at.In(areaB)
		if !inA && !inB {
			set(pixel, Paper.NRGBA())
			return
		}
		d.Pixels++
		shown := b.NRGBAAt(b.Rect.Min.X+x, b.Rect.Min.Y+y)
		apart := 0xff
		if inA && inB {
			apart = distance(a.NRGBAAt(a.Rect.Min.X+x, a.Rect.Min.Y+y), shown)
		}
		d.Largest = max(d.Largest, apart)
		shown = dimmed(shown)
		if apart > tolerance || inA != inB {
			d.Differ++
			d.Bounds = d.Bounds.Union(image.Rect(x, y, x+1, y+1))
			shown = over(Alarm.WithAlpha(uint8(min(0xa0+2*apart, 0xff))).NRGBA(), shown)
		}
		set(pixel, shown)
	})
	return d
}

func dimmed(c color.NRGBA) color.NRGBA {
	grey := uint8((77*int(c.R) + 150*int(c.G) + 29*int(c.B)) >> 8)
	return over(color.NRGBA{R: grey, G: grey, B: grey, A: c.A / 3}, Paper.NRGBA())
}

// Panel is a picture with a caption.
type Panel struct {
	Caption string
	Image   *image.NRGBA
}

// SideBySide lays panels in a row, each on a checkerboard below its caption.
func SideBySide(panels ...Panel) *image.NRGBA {
	const margin = 12
	size, corners := image.Pt(margin, 0), make([]image.Point, len(panels))
	for i, panel := range panels {
		corners[i] = image.Pt(size.X, margin+LineHeight+4)
		size.X += max(panel.Image.Rect.Dx(), LabelWidth(panel.Caption)) + margin
		size.Y = max(size.Y, corners[i].Y+panel.Image.Rect.Dy()+margin)
	}
	dst := New(size, Paper)
	for i, panel := range panels {
		Label(dst, image.Pt(corners[i].X, margin), panel.Caption, Ink)
		raster.Paste(dst, corners[i], panel.Image)
		Checkerboard(dst, image.Rectangle{Max: panel.Image.Rect.Size()}.Add(corners[i]))
	}
	return dst
}

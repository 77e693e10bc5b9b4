package atlas_test

import (
	"image"
	"image/color"
	"testing"

	"pgregory.net/rapid"

	"github.com/atlas/atlas/atlas"
	"github.com/atlas/atlas/internal/sharedtest"
	"github.com/atlas/atlas/plistfmt"
)

// trimmedTo returns the drawing that keeps one part of a picture.
func trimmedTo(picture *image.NRGBA, part image.Rectangle) atlas.Drawing {
	frame := plistfmt.Frame{
		Rect:       plistfmt.Rect{W: float32(part.Dx()), H: float32(part.Dy())},
		SourceSize: plistfmt.Size{W: float32(picture.Rect.Dx()), H: float32(picture.Rect.Dy())},
	}
	frame.SetTrimOrigin(plistfmt.Point{X: float32(part.Min.X), Y: float32(part.Min.Y)})
	return atlas.Drawing{Frame: frame, Pixels: picture.SubImage(part).(*image.NRGBA)}
}

// dotted returns an untrimmed 8x8 drawing with one pixel set.
func dotted(x, y int, c color.NRGBA) atlas.Drawing {
	picture := image.NewNRGBA(image.Rect(0, 0, 8, 8))
	picture.SetNRGBA(x, y, c)
	return trimmedTo(picture, picture.Rect)
}

func TestCompare(t *testing.T) {
	amber := color.NRGBA{200, 100, 0, 128}
	base := dotted(2, 3, amber)
	edit := func(d atlas.Drawing, change func(*atlas.Drawing)) atlas.Drawing {
		change(&d)
		return d
	}
	premultiplied := func(c color.NRGBA) atlas.Drawing {
		return edit(dotted(2, 3, c), func(d *atlas.Drawing) { d.Premultiplied = true })
	}
	meshed := func(triangles []uint16, vertices ...image.Point) atlas.Drawing {
		return edit(base, func(d *atlas.Drawing) {
			d.Frame.Polygon = &plistfmt.Polygon{Vertices: vertices, UVs: vertices, Triangles: triangles}
		})
	}
	p, q, r := image.Pt(0, 0), image.Pt(8, 0), image.Pt(0, 8)

	for _, test := range []struct {
		name string
		a, b atlas.Drawing
		want atlas.Difference
	}{
		{"trimmed", base, trimmedTo(base.Pixels, image.Rect(2, 1, 5, 4)), atlas.Difference{}},
		{"hidden colour", dotted(0, 0, color.NRGBA{R: 9}), dotted(5, 5, color.NRGBA{G: 9}), atlas.Difference{}},
		{"colour", base, dotted(2, 3, color.NRGBA{100, 100, 0, 128}), atlas.Difference{Pixels: 1, Largest: 50}},
		{"faint colour", dotted(2, 3, color.NRGBA{R: 1, A: 1}), dotted(2, 3, color.NRGBA{R: 2, A: 1}), atlas.Difference{Pixels: 1, Largest: 1}},
		{"erased", base, dotted(0, 0, color.NRGBA{}), atlas.Difference{Pixels: 1, Largest: 128}},
		{"moved", base, dotted(3, 5, amber), atlas.Difference{Shift: plistfmt.Point{X: 1, Y: -2}}},
		{"half a pixel", base, edit(base, func(d *atlas.Drawing) { d.Frame.Offset.X = 0.5 }), atlas.Difference{Shift: plistfmt.Point{X: 0.5}}},
		{"margin", base, edit(base, func(d *atlas.Drawing) { d.Frame.SourceSize.W = 12 }), atlas.Difference{Size: true}},
		{"anchor", base, edit(base, func(d *atlas.Drawing) { d.Frame.Anchor = &plistfmt.Point{} }), atlas.Difference{Anchor: true}},
		{"premultiplied, rounded down", base, premultiplied(color.NRGBA{100, 50, 0, 128}), atlas.Difference{}},
		{"premultiplied, rounded up", base, premultiplied(color.NRGBA{101, 51, 0, 128}), atlas.Difference{}},
		{"wrongly marked premultiplied", base, premultiplied(amber), atlas.Difference{Pixels: 1, Largest: 100}},
		{"additive light", premultiplied(color.NRGBA{}), premultiplied(color.NRGBA{R: 40}), atlas.Difference{Pixels: 1, Largest: 40}},
		{"mesh added", base, meshed([]uint16{0, 1, 2}, p, q, r), atlas.Difference{Mesh: true}},
		{"mesh renumbered", meshed([]uint16{0, 1, 2}, p, q, r), meshed([]uint16{2, 0, 1}, r, q, p), atlas.Difference{}},
		{"mesh reshaped", meshed([]uint16{0, 1, 2}, p, q, r), meshed([]uint16{0, 1, 2}, p, q, q.Add(r)), atlas.Difference{Mesh: true}},
		{"mesh broken", meshed([]uint16{0, 1, 2}, p, q, r), meshed([]uint16{0, 1, 9}, p, q, r), atlas.Difference{Mesh: true}},
	} {
		if got := atlas.Compare(test.a, test.b); got != test.want {
			t.Errorf("%s: got %+v, want %+v", test.name, got, test.want)
		}
	}
}

func TestCompareAgreesWithUntrimmedPictures(t *testing.T) {
	const side = 6
	draw := func(t *rapid.T) (*image.NRGBA, atlas.Drawing) {
		edge := rapid.IntRange(0, side)
		part := image.Rect(edge.Draw(t, "x0"), edge.Draw(t, "y0"), edge.Draw(t, "x1"), edge.Draw(t, "y1"))
		picture := image.NewNRGBA(image.Rect(0, 0, side, side))
		for y := part.Min.Y; y < part.Max.Y; y++ {
			for x := part.Min.X; x < part.Max.X; x++ {
				picture.SetNRGBA(x, y, rapid.SampledFrom([]color.NRGBA{{}, {R: 255, A: 255}, {G: 255, A: 255}}).Draw(t, "pixel"))
			}
		}
		return picture, trimmedTo(picture, part)
	}
	sharedtest.Property(t, func(t *rapid.T) {
		pictureA, a := draw(t)
		pictureB, b := draw(t)
		want := 0
		for i := range side * side {
			if pictureA.At(i%side, i/side) != pictureB.At(i%side, i/side) {
				want++
			}
		}
		got := atlas.Compare(a, b)
		if moved := got.Shift != (plistfmt.Point{}); moved && want == 0 || !moved && got.Pixels != want {
			t.Fatalf("got %+v, but %d pixels differ", got, want)
		}
	})
}

package atlas

import (
	"image"
	"image/color"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/atlas/atlas/internal/pixeltest"
	"github.com/atlas/atlas/internal/sharedtest"
	"github.com/atlas/atlas/plistfmt"
)

const pageSide = 24

// drawFrame gives a frame on a page of pageSide, or somewhat past its edges.
func drawFrame(t *rapid.T) plistfmt.Frame {
	number := func(least, most int) float32 { return float32(rapid.IntRange(least, most).Draw(t, "number")) }
	return plistfmt.Frame{
		Rect:       plistfmt.Rect{X: number(-3, pageSide), Y: number(-3, pageSide), W: number(0, 12), H: number(0, 12)},
		Rotated:    rapid.Bool().Draw(t, "rotated"),
		Offset:     plistfmt.Point{X: number(-8, 8) / 2, Y: number(-8, 8) / 2},
		SourceSize: plistfmt.Size{W: number(0, 16), H: number(0, 16)},
	}
}

// covers tests a pixel's centre against each edge of each triangle.
func covers(mesh *plistfmt.Polygon, pixel image.Point) bool {
	centre := pixel.Mul(2).Add(image.Pt(1, 1))
	for corners := range slices.Chunk(mesh.Triangles, 3) {
		var sides [3]int
		for i := range sides {
			a, b := mesh.UVs[corners[i]].Mul(2), mesh.UVs[corners[(i+1)%3]].Mul(2)
			sides[i] = (b.X-a.X)*(centre.Y-a.Y) - (b.Y-a.Y)*(centre.X-a.X)
		}
		if slices.Min(sides[:]) >= 0 || slices.Max(sides[:]) <= 0 {
			return true
		}
	}
	return false
}

func drawMesh(t *rapid.T, near image.Rectangle) *plistfmt.Polygon {
	mesh := &plistfmt.Polygon{}
	for len(mesh.Triangles) < 6 {
		var c [3]image.Point
		for i := range c {
			c[i] = near.Min.Add(image.Pt(rapid.IntRange(-2, 14).Draw(t, "x"), rapid.IntRange(-2, 14).Draw(t, "y")))
		}
		if ab, ac := c[1].Sub(c[0]), c[2].Sub(c[0]); ab.X*ac.Y != ab.Y*ac.X {
			first := uint16(len(mesh.UVs))
			mesh.UVs, mesh.Triangles = append(mesh.UVs, c[:]...), append(mesh.Triangles, first, first+1, first+2)
		}
	}
	mesh.Vertices = mesh.UVs
	return mesh
}

func TestCuttingAgreesWithReadingPixelByPixel(t *testing.T) {
	page := (*image.NRGBA)(pixeltest.Noise(image.Rect(0, 0, pageSide, pageSide), 1))
	sharedtest.Property(t, func(t *rapid.T) {
		frame := drawFrame(t)
		if rapid.Bool().Draw(t, "polygon") {
			frame.Polygon = drawMesh(t, frame.Footprint())
		}
		cut, _ := Cut(page, frame)
		sprite, _ := Sprite(page, frame)
		frame = AsDrawn(frame)
		width, height, trim := int(frame.Rect.W), int(frame.Rect.H), frame.Trim().Min
		for y := sprite.Rect.Min.Y; y < sprite.Rect.Max.Y; y++ {
			for x := sprite.Rect.Min.X; x < sprite.Rect.Max.X; x++ {
				i, j := x-trim.X, y-trim.Y
				from := image.Pt(int(frame.Rect.X)+i, int(frame.Rect.Y)+j)
				if frame.Rotated {
					from = image.Pt(int(frame.Rect.X)+height-1-j, int(frame.Rect.Y)+i)
				}
				var want color.NRGBA
				if image.Pt(i, j).In(image.Rect(0, 0, width, height)) && (frame.Polygon == nil || covers(frame.Polygon, from)) {
					want = page.NRGBAAt(min(max(from.X, 0), pageSide-1), min(max(from.Y, 0), pageSide-1))
				}
				if sprite.NRGBAAt(x, y) != want || cut.NRGBAAt(i, j) != want {
					t.Fatalf("at %d,%d the sprite has %v and the cut %v, want %v", x, y, sprite.NRGBAAt(x, y), cut.NRGBAAt(i, j), want)
				}
			}
		}
	})
}

func TestAPolygonIsPlacedByItsVertices(t *testing.T) {
	page := (*image.NRGBA)(pixeltest.Noise(image.Rect(0, 0, pageSide, pageSide), 1))
	mesh := &plistfmt.Polygon{
		Vertices:  []image.Point{{9, 5}, {13, 5}, {13, 7}, {9, 7}},
		UVs:       []image.Point{{4, 3}, {4, 7}, {2, 7}, {2, 3}},
		Triangles: []uint16{0, 1, 2, 0, 2, 3},
	}
	var drawings []Drawing
	for _, frame := range []plistfmt.Frame{
		{Rect: plistfmt.Rect{X: 2, Y: 3, W: 4, H: 2}, Offset: plistfmt.Point{X: 3, Y: 2}},
		{Rect: plistfmt.Rect{X: 2, Y: 3, W: 4, H: 2}, Offset: plistfmt.Point{X: 9, Y: 5}},
		{Rect: plistfmt.Rect{X: 3, Y: 4, W: 1, H: 1}},
		{Rect: plistfmt.Rect{W: 9, H: 8}},
	} {
		frame.Rotated, frame.SourceSize, frame.Polygon = true, plistfmt.Size{W: 16, H: 16}, mesh
		sprite, _ := Sprite(page, frame)
		if sprite.Rect != image.Rect(0, 0, 16, 16) || sprite.NRGBAAt(9, 5) != page.NRGBAAt(3, 3) || sprite.NRGBAAt(12, 6) != page.NRGBAAt(2, 6) {
			t.Errorf("%+v gives a sprite of %v with the art elsewhere", frame, sprite.Rect)
		}
		cut, _ := Cut(page, frame)
		drawings = append(drawings, Drawing{Frame: frame, Pixels: cut})
		if d := Compare(drawings[0], drawings[len(drawings)-1]); d != (Difference{}) {
			t.Errorf("%+v differs from the first: %+v", frame, d)
		}
	}
}

func TestAnAbsurdFrameIsRefused(t *testing.T) {
	if _, err := Sprite(&image.NRGBA{}, plistfmt.Frame{SourceSize: plistfmt.Size{W: 1e9, H: 1e9}}); err == nil {
		t.Error("no error")
	}
}

func TestCoveredAreaAgreesWithCountingPixels(t *testing.T) {
	sharedtest.Property(t, func(t *rapid.T) {
		frames := rapid.SliceOfN(rapid.Custom(drawFrame), 0, 12).Draw(t, "frames")
		var want int64
		for i := range pageSide * pageSide {
			if slices.ContainsFunc(frames, func(f plistfmt.Frame) bool { return image.Pt(i%pageSide, i/pageSide).In(f.Footprint()) }) {
				want++
			}
		}
		if got := CoveredArea(frames, image.Pt(pageSide, pageSide)); got != want {
			t.Fatalf("got %d, want %d", got, want)
		}
	})
}

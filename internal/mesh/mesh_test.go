package mesh

import (
	"image"
	"math"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/atlas/atlas/internal/sharedtest"
)

type shape func(x, y int) bool

func disc(cx, cy, radius int) shape {
	return func(x, y int) bool { return (x-cx)*(x-cx)+(y-cy)*(y-cy) <= radius*radius }
}

// layersAt counts the triangles over a point, which must lie on no edge.
func layersAt(m Mesh, x, y float64) (n int) {
	for t := range slices.Chunk(m.Triangles, 3) {
		crossings := 0
		for i := range t {
			a, b := m.Vertices[t[i]], m.Vertices[t[(i+1)%3]]
			if (float64(a.Y) < y) != (float64(b.Y) < y) && x < float64(a.X)+(y-float64(a.Y))*float64(b.X-a.X)/float64(b.Y-a.Y) {
				crossings++
			}
		}
		n += crossings % 2
	}
	return n
}

// randomShape paints and erases discs, lines, boxes and dust.
func randomShape(t *rapid.T, size image.Point) shape {
	pixels := make([]bool, size.X*size.Y)
	for range rapid.IntRange(0, 8).Draw(t, "strokes") {
		at := image.Pt(int(rapid.Uint32().Draw(t, "x")*2654435761>>8)%size.X, int(rapid.Uint32().Draw(t, "y")*2654435761>>8)%size.Y)
		n, dx, dy := rapid.IntRange(0, 40).Draw(t, "size"), rapid.IntRange(-5, 5).Draw(t, "dx"), rapid.IntRange(-5, 5).Draw(t, "dy")
		stroke := []shape{
			disc(at.X, at.Y, n),
			func(x, y int) bool { return disc(at.X, at.Y, n+8)(x, y) && !disc(at.X, at.Y, n+6)(x, y) },
			func(x, y int) bool { return math.Abs(float64((x-at.X)*dy-(y-at.Y)*dx)) < 3 },
			func(x, y int) bool { return image.Pt(x, y).In(image.Rect(at.X, at.Y, at.X+n*dx, at.Y+n*dy)) },
			func(x, y int) bool { return (x*x*31+y*y*17+x*y+at.X)%(20*n+3) == 0 },
		}[rapid.IntRange(0, 4).Draw(t, "kind")]
		paints := rapid.IntRange(0, 3).Draw(t, "paints") < 3
		for i := range pixels {
			if stroke(i%size.X, i/size.X) {
				pixels[i] = paints
			}
		}
	}
	return func(x, y int) bool { return image.Pt(x, y).In(image.Rectangle{Max: size}) && pixels[y*size.X+x] }
}

func TestAMeshCoversWhatFilteringTintsJustOnce(t *testing.T) {
	sharedtest.Property(t, func(t *rapid.T) {
		sides := rapid.SampledFrom([]int{64, 101, 37, 80, 17, 5, 2, 1})
		size := image.Pt(sides.Draw(t, "width"), sides.Draw(t, "height"))
		visible := randomShape(t, size)
		opts := Options{MaxVertices: rapid.SampledFrom([]int{32, 12, 64, 7, 5, 4}).Draw(t, "vertices"), VertexPixels: rapid.IntRange(0, 32).Draw(t, "pixels")}
		m := Trace(size, visible, opts)
		if len(m.Vertices) > opts.MaxVertices || len(m.Triangles) == 0 {
			t.Fatalf("%d vertices and %d indices", len(m.Vertices), len(m.Triangles))
		}
		for i, v := range m.Vertices {
			if !v.In(image.Rect(0, 0, size.X+1, size.Y+1)) || !slices.Contains(m.Triangles, uint16(i)) {
				t.Fatalf("the vertex %v is outside, or unused", v)
			}
		}
		// Near the corners of each quarter of a pixel, where the sampler changes its four texels.
		for i := range 16 * size.X * size.Y {
			column, row := i%(4*size.X), i/(4*size.X)
			x, y := float64((column+1)/2)/2+(0.5-float64(column%2))*math.Pi/100, float64((row+1)/2)/2+(0.5-float64(row%2))*math.E/100
			left, top := int(math.Floor(x-0.5)), int(math.Floor(y-0.5))
			tinted := visible(left, top) || visible(left+1, top) || visible(left, top+1) || visible(left+1, top+1)
			if n := layersAt(m, x, y); n > 1 || tinted && n == 0 {
				t.Fatalf("%d triangles at %.2f,%.2f of %v", n, x, y, m)
			}
		}
	})
}

func TestTraceFollowsTheShape(t *testing.T) {
	for name, c := range map[string]struct {
		visible  shape
		vertices int
		most     float64 // area
		bare     image.Point
	}{
		// The smallest polygon round a circle is the regular one. Filtering and pixels add 1.2 to a radius.
		"a disc":      {disc(100, 100, 90), 12, 1.02 * 12 * math.Tan(math.Pi/12) * 91.2 * 91.2, image.Pt(10, 10)},
		"two islands": {func(x, y int) bool { return disc(30, 30, 25)(x, y) || disc(170, 170, 25)(x, y) }, 8, 2 * 53 * 53, image.Pt(100, 100)},
		"a hole":      {func(x, y int) bool { return min(x, y, 199-x, 199-y) < 10 }, 8, 200*200 - 178*178, image.Pt(100, 100)},
		"an island in a hole": {
			func(x, y int) bool { return min(x, y, 199-x, 199-y) < 10 || disc(100, 100, 10)(x, y) }, 12, 200*200 - 178*178 + 23*23, image.Pt(50, 50),
		},
	} {
		m := Trace(image.Pt(200, 200), c.visible, Options{MaxVertices: c.vertices, VertexPixels: 16})
		if float64(m.Area()) > c.most || layersAt(m, float64(c.bare.X)+0.31, float64(c.bare.Y)+0.57) != 0 {
			t.Errorf("%s: %v covers %d pixels; want at most %.0f, and not %v", name, m.Vertices, m.Area(), c.most, c.bare)
		}
	}
}

func TestASmallHoleIsNotWorthItsVertices(t *testing.T) {
	m := Trace(image.Pt(60, 60), func(x, y int) bool { return !disc(30, 30, 4)(x, y) }, Options{MaxVertices: 32, VertexPixels: 16})
	if len(m.Vertices) != QuadVertices || m.Area() != 60*60 {
		t.Errorf("got %v", m)
	}
}

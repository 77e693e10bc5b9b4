package canvas_test

import (
	"image"
	"image/color"
	"math"
	"math/rand/v2"
	goruntime "runtime"
	"slices"
	"strings"
	"testing"

	"github.com/atlas/atlas/internal/limit"
	"github.com/atlas/atlas/internal/pixeltest"
	"github.com/atlas/atlas/internal/sharedtest"
	"github.com/atlas/atlas/runtime"
	"github.com/atlas/atlas/runtime/canvas"
)

func even(c color.RGBA) *image.RGBA {
	return pixeltest.Paint(image.Rect(0, 0, 4, 4), func(int, int) color.RGBA { return c })
}

func TestSpriteAtItsOwnSizeIsCopied(t *testing.T) {
	// The texture is part of a wider image, so its rows do not follow each other.
	pixels := pixeltest.Noise(image.Rect(0, 0, 50, 41), 1).SubImage(image.Rect(0, 0, 37, 41)).(*image.RGBA)
	onBoth(t, func(t *testing.T, c *canvas.Canvas) {
		sprite := upload(t, c, pixels, true).sprite(pixels.Rect, 0, 0)
		pixeltest.Near(t, draw(t, c, runtime.Target{Width: 37, Height: 41}, sprite), pixels, 0, 1)
	})
}

func TestMagnifiedSpriteIsFilteredAndClamped(t *testing.T) {
	pixels := pixeltest.Noise(image.Rect(0, 0, 7, 5), 2)
	want := pixeltest.Paint(image.Rect(0, 0, 21, 15), func(x, y int) color.RGBA {
		return pixeltest.Example(pixels, (float64(x)+0.5)/3, (float64(y)+0.5)/3, 1, 1)
	})
	onBoth(t, func(t *testing.T, c *canvas.Canvas) {
		sprite := upload(t, c, pixels, true).sprite(pixels.Rect, 0, 0)
		for i := range sprite.Vertices {
			sprite.Vertices[i].X *= 3
			sprite.Vertices[i].Y *= 3
		}
		pixeltest.Near(t, draw(t, c, runtime.Target{Width: 21, Height: 15}, sprite), want, 2, 1)
	})
}

// OpenGL 3.3, section 3.8.11: level n takes over at 2^(n - 1/2) texels a pixel, along the axis that has more.
func TestShrunkSpriteShowsItsNearestMipLevel(t *testing.T) {
	var chain []*image.RGBA
	for level := range 7 {
		chain = append(chain, pixeltest.Paint(image.Rect(0, 0, 64>>level, 64>>level), func(int, int) color.RGBA { return color.RGBA{R: uint8(level), A: 255} }))
	}
	onBoth(t, func(t *testing.T, c *canvas.Canvas) {
		p := uploadAs(t, c, runtime.TextureSource{Premultiplied: true}, chain...)
		for scale, want := range map[runtime.Vec]uint8{{3, 3}: 0, {0.72, 0.72}: 0, {0.7, 0.7}: 1, {2, 0.36}: 1, {0.35, 1}: 2, {0.01, 0.01}: 6} {
			sprite := p.sprite(chain[0].Rect, 0, 0)
			for i, v := range sprite.Vertices {
				sprite.Vertices[i].X, sprite.Vertices[i].Y = v.X*scale[0], v.Y*scale[1]
			}
			for _, sprite.Blur = range []runtime.Blur{{}, {Radius: 3, Samples: 2}} {
				if got := draw(t, c, runtime.Target{Width: 1, Height: 1}, sprite).RGBAAt(0, 0); got != (color.RGBA{R: want, A: 255}) {
					t.Errorf("at scale %v with %+v the pixel is %v, want level %d", scale, sprite.Blur, got, want)
				}
			}
		}
	})
}

// Halfway from opaque white to transparent black, ETC1's shader halves a colour that the filter has halved already.
func TestTwinShaderMultipliesAfterFiltering(t *testing.T) {
	edge := pixeltest.Paint(image.Rect(0, 0, 2, 4), func(x, _ int) color.RGBA { return []color.RGBA{white, {}}[x] })
	onBoth(t, func(t *testing.T, c *canvas.Canvas) {
		sprite := uploadAs(t, c, runtime.TextureSource{Premultiplied: true, HasTwin: true}, edge).sprite(edge.Rect, -0.5, 0)
		sprite.ReadsTwin, sprite.Twin = true, sprite.Texture
		got := draw(t, c, runtime.Target{Width: 1, Height: 1}, sprite).RGBAAt(0, 0)
		if want := (color.RGBA{64, 64, 64, 128}); pixeltest.Distance(got, want) > 1 {
			t.Errorf("got %v, want %v", got, want)
		}

		faint := even(color.RGBA{255, 255, 255, 100})
		sprite = uploadAs(t, c, runtime.TextureSource{Premultiplied: true, HasTwin: true}, faint).sprite(faint.Rect, -1, -1)
		sprite.Blur.Radius = 2
		if got := draw(t, c, runtime.Target{Width: 1, Height: 1}, sprite).RGBAAt(0, 0); got != (color.RGBA{100, 100, 100, 100}) {
			t.Errorf("the clean blur gave %v, want the colour multiplied once", got)
		}
	})
}

func TestBlending(t *testing.T) {
	// The tint makes the texel (100, 50, 20, 102), whose alpha is 0.4.
	texel, shade := color.RGBA{100, 250, 50, 255}, color.RGBA{255, 51, 102, 102}
	target := runtime.Target{Width: 4, Height: 4, Background: color.RGBA{250, 100, 0, 200}}
	onBoth(t, func(t *testing.T, c *canvas.Canvas) {
		sprite := upload(t, c, even(texel), true).sprite(image.Rect(0, 0, 4, 4), 0, 0)
		tint(sprite, shade)
		for blend, want := range map[runtime.Blend]color.RGBA{
			runtime.BlendPremultiplied: {250, 110, 20, 222},
			runtime.BlendStraight:      {190, 80, 8, 161},
			runtime.BlendAdditive:      {255, 120, 8, 241},
		} {
			sprite.Blend = blend
			pixeltest.Near(t, draw(t, c, target, sprite), even(want), 1, 1)
		}
	})
}

func TestOverdrawCountsTriangles(t *testing.T) {
	want := pixeltest.Paint(image.Rect(0, 0, 12, 4), func(x, _ int) color.RGBA {
		return color.RGBA{R: []uint8{1, 1, 2, 2, 1, 1, 0, 0, 255, 255, 255, 255}[x], A: 255}
	})
	onBoth(t, func(t *testing.T, c *canvas.Canvas) {
		p, all := upload(t, c, even(color.RGBA{}), true), image.Rect(0, 0, 4, 4)
		grown := p.sprite(image.Rect(0, 0, 2, 2), 3, 1)
		grown.Blur.Radius = 1
		batches := append(slices.Repeat([]runtime.Batch{p.sprite(all, 8, 0)}, 300), p.sprite(all, 0, 0), grown)
		target := runtime.Target{Width: 12, Height: 4, Background: white, Overdraw: true}
		pixeltest.Near(t, draw(t, c, target, batches...), want, 0, 1)
	})
}

// The mesh's corners lie on pixel centres and edges, where a wrong rule shows.
func TestMeshCoversEachPixelOnce(t *testing.T) {
	const cells, cell = 12, 8
	random := rand.New(rand.NewPCG(3, 0))
	var mesh runtime.Batch
	for i := range uint16((cells + 1) * (cells + 1)) {
		column, row := i%(cells+1), i/(cells+1)
		jitter := func(n uint16) float32 { return float32(n*cell) - 2 + float32(random.IntN(5))/2 }
		mesh.Vertices = append(mesh.Vertices, runtime.Vertex{X: jitter(column), Y: jitter(row)})
		if column < cells && row < cells {
			mesh.Indices = append(mesh.Indices, i, i+1, i+cells+1, i+1, i+cells+1, i+cells+2)
		}
	}
	const side = cells*cell - 2
	want := pixeltest.Paint(image.Rect(0, 0, side, side), func(int, int) color.RGBA { return color.RGBA{R: 1, A: 255} })
	onBoth(t, func(t *testing.T, c *canvas.Canvas) {
		mesh.Texture = upload(t, c, even(white), true).id
		pixeltest.Near(t, draw(t, c, runtime.Target{Width: side, Height: side, Overdraw: true}, mesh), want, 0, 1)
	})
}

// clutter draws turned, scaled and tinted sprites in every state, more of them
// than either backend queues at once.
func clutter(t *testing.T, c runtime.Canvas) *image.RGBA {
	smooth := pixeltest.Tent(pixeltest.Noise(image.Rect(0, 0, 40, 40), 4), 2, image.Rect(0, 0, 40, 40))
	pages := []page{upload(t, c, smooth, true), upload(t, c, smooth, false)}
	random := rand.New(rand.NewPCG(5, 0))
	batches := make([]runtime.Batch, 17000)
	for i := range batches {
		b := pages[i/100%2].sprite(image.Rect(3, 5, 11, 10).Add(image.Pt(i%30, i%29)), 0, 0)
		x, y := random.Float32()*420-10, random.Float32()*320-10
		cos, sin := random.Float32()*2-1, random.Float32()*2-1
		for j, v := range b.Vertices {
			b.Vertices[j].X, b.Vertices[j].Y = x+v.X*cos-v.Y*sin, y+v.X*sin+v.Y*cos
		}
		tint(b, color.RGBA{uint8(i), 255, uint8(i / 7), uint8(255 - i%100)})
		b.Blend = runtime.Blend(i / 50 % 3)
		if i%200 == 0 {
			b.Blur = runtime.Blur{Radius: 2.5, Samples: i / 200 % 3}
		}
		batches[i] = b
	}
	return draw(t, c, runtime.Target{Width: 400, Height: 300, Background: color.RGBA{9, 30, 60, 128}}, batches...)
}

func TestSoftwareAgreesWithGL(t *testing.T) {
	want := clutter(t, open(t, canvas.GL))
	pixeltest.Near(t, clutter(t, open(t, canvas.Software)), want, 3, 0.995)
}

func TestSoftwareGivesTheSameBytesOnAnyNumberOfCores(t *testing.T) {
	defer goruntime.GOMAXPROCS(goruntime.GOMAXPROCS(1))
	want := clutter(t, open(t, canvas.Software))
	goruntime.GOMAXPROCS(7)
	pixeltest.Near(t, clutter(t, open(t, canvas.Software)), want, 0, 1)
}

func TestFreedTextureStaysInThePicture(t *testing.T) {
	onBoth(t, func(t *testing.T, c *canvas.Canvas) {
		p := upload(t, c, even(white), true)
		sharedtest.Must(t, c.Begin(runtime.Target{Width: 4, Height: 4}))
		sharedtest.Must(t, c.Draw(p.sprite(image.Rect(0, 0, 4, 4), 0, 0)))
		c.Free(p.id)
		upload(t, c, even(color.RGBA{A: 255}), true)
		picture, err := c.Picture()
		sharedtest.Must(t, err)
		pixeltest.Near(t, picture, even(white), 0, 1)
	})
}

func TestRefusals(t *testing.T) {
	onBoth(t, func(t *testing.T, c *canvas.Canvas) {
		refused := func(err error, want string) {
			t.Helper()
			if err == nil || !strings.Contains(err.Error(), want) {
				t.Errorf("got %v, want an error with %q", err, want)
			}
		}
		p := upload(t, c, even(white), true)
		drawWith := func(change func(*runtime.Batch)) error {
			b := p.sprite(image.Rect(0, 0, 4, 4), 0, 0)
			change(&b)
			return c.Draw(b)
		}
		_, err := c.Picture()
		refused(err, "no frame has begun")
		refused(drawWith(func(*runtime.Batch) {}), "no frame has begun")
		refused(c.Begin(runtime.Target{Width: 0, Height: 4}), "0x4")
		refused(c.Begin(runtime.Target{Width: limit.ImageSide + 1, Height: 4}), "from 1 to 16384")
		_, err = c.Upload(runtime.TextureSource{Name: "a.png", Width: 8, Height: 8, Levels: levels(even(white))})
		refused(err, "a.png: has 4x4 pixels")

		sharedtest.Must(t, c.Begin(runtime.Target{Width: 4, Height: 4}))
		refused(drawWith(func(b *runtime.Batch) { b.Blur.Radius = limit.BlurRadius + 1 }), "past the limit of 256")
		refused(drawWith(func(b *runtime.Batch) { b.Blur.Radius = float32(math.NaN()) }), "blur radius NaN")
		refused(drawWith(func(b *runtime.Batch) { b.Blur = runtime.Blur{Radius: 1, Samples: limit.BlurSamples + 1} }), "past the limit of 32")
		refused(drawWith(func(b *runtime.Batch) { b.Indices[2] = 4 }), "names vertex 4")
		refused(drawWith(func(b *runtime.Batch) { b.Indices = b.Indices[:4] }), "not whole triangles")
		sharedtest.Must(t, drawWith(func(b *runtime.Batch) { b.Vertices, b.Indices = nil, nil }))
		c.Free(p.id)
		refused(drawWith(func(*runtime.Batch) {}), "was freed")
	})
}

// FuzzSoftware draws a triangle with any corners, which must never panic or hang.
func FuzzSoftware(f *testing.F) {
	nan, inf := float32(math.NaN()), float32(math.Inf(1))
	for _, odd := range []float32{0, 9, -1e30, 3e38, 1e-40, nan, inf} {
		f.Add(odd, float32(20), float32(1), float32(1), float32(2), uint8(0))
		f.Add(float32(20), odd, float32(1), float32(1), float32(2), uint8(3))
		f.Add(float32(20), float32(20), odd, float32(1), float32(2), uint8(0))
		f.Add(odd, -odd, float32(1), odd, float32(2), uint8(2))
	}
	f.Fuzz(func(t *testing.T, x, y, u, v, radius float32, samples uint8) {
		if !(radius <= 20) {
			t.Skip()
		}
		c := open(t, canvas.Software)
		draw(t, c, runtime.Target{Width: 20, Height: 20}, runtime.Batch{
			Texture:  upload(t, c, even(white), samples%2 == 0).id,
			Blur:     runtime.Blur{Radius: radius, Samples: int(samples % 5)},
			Vertices: []runtime.Vertex{{X: 1, Y: 2, Color: white}, {X: x, Y: 3, U: u, V: u / 4}, {X: -y, Y: y, V: v}},
			Indices:  []uint16{0, 1, 2},
		})
	})
}

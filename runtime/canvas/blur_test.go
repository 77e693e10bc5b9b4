package canvas_test

import (
	"fmt"
	"image"
	"image/color"
	"math"
	"testing"
	"time"

	"github.com/atlas/atlas/blur"
	"github.com/atlas/atlas/internal/limit"
	"github.com/atlas/atlas/internal/pixeltest"
	"github.com/atlas/atlas/runtime"
	"github.com/atlas/atlas/runtime/canvas"
)

// crowdedPage has a white disc with a soft edge in frame, with black under its
// transparent pixels, and opaque red right up to the frame.
func crowdedPage(frame image.Rectangle, premultiplied bool) *image.RGBA {
	return pixeltest.Paint(image.Rect(0, 0, 70, 60), func(x, y int) color.RGBA {
		if !image.Pt(x, y).In(frame) {
			return color.RGBA{R: 255, A: 255}
		}
		half := float64(frame.Dx()) / 2
		distance := math.Hypot(float64(x-frame.Min.X)+0.5-half, float64(y-frame.Min.Y)+0.5-half)
		alpha := uint8(255 * min(max((half-distance)/4, 0), 1))
		if premultiplied || alpha == 0 {
			return color.RGBA{alpha, alpha, alpha, alpha}
		}
		return color.RGBA{255, 255, 255, alpha}
	})
}

func totalAlpha(img *image.RGBA) (total float64) {
	for i := 3; i < len(img.Pix); i += 4 {
		total += float64(img.Pix[i])
	}
	return total
}

func TestCleanBlurOfAWhiteSpriteBetweenRedOnes(t *testing.T) {
	const margin, side = 24, 32 + 2*24
	frame := image.Rect(20, 10, 52, 42)
	alone := crowdedPage(frame, true).SubImage(frame).(*image.RGBA)
	sharp := pixeltest.Paint(frame.Inset(-margin), alone.RGBAAt)

	check := func(t *testing.T, got *image.RGBA, radius float32) {
		for y := range side {
			for x := range side {
				c := got.RGBAAt(x, y)
				if c.R != c.A || c.G != c.A || c.B != c.A {
					t.Fatalf("(%d, %d) is %v, which is not white", x, y, c)
				}
				for _, mirror := range []color.RGBA{got.RGBAAt(side-1-x, y), got.RGBAAt(x, side-1-y), got.RGBAAt(y, x)} {
					if pixeltest.Distance(c, mirror) > 1 {
						t.Fatalf("(%d, %d) is %v, but its mirror image is %v", x, y, c, mirror)
					}
				}
			}
		}
		change := totalAlpha(got)/totalAlpha(sharp) - 1
		if t.Logf("the total alpha changes by %+.3f%%", 100*change); math.Abs(change) > 0.01 {
			t.Fail()
		}
		got.Rect = sharp.Rect
		pixeltest.Near(t, got, pixeltest.Tent(alone, float64(radius), sharp.Rect), 2, 1)
	}
	onBoth(t, func(t *testing.T, c *canvas.Canvas) {
		for premultiplied, blend := range map[bool]runtime.Blend{true: runtime.BlendPremultiplied, false: runtime.BlendStraight} {
			sprite := upload(t, c, crowdedPage(frame, premultiplied), premultiplied).sprite(frame, margin, margin)
			for _, radius := range []float32{0.5, 3.5, 10, 21} {
				t.Run(fmt.Sprintf("premultiplied=%t/radius=%g", premultiplied, radius), func(t *testing.T) {
					sprite.Blend, sprite.Blur.Radius = blend, radius
					check(t, draw(t, c, runtime.Target{Width: side, Height: side}, sprite), radius)
				})
			}
		}
	})
}

func TestCleanBlurReadsOnlyTheFrame(t *testing.T) {
	const margin, radius = 6, 4.5
	pixels := pixeltest.Noise(image.Rect(0, 0, 40, 30), 6)
	frame := image.Rect(5, 4, 21, 13)
	inFrame := func(x, y int) color.RGBA { return pixels.RGBAAt(frame.Min.X+x, frame.Min.Y+y) }

	cases := map[string]struct {
		batch   func(page) runtime.Batch
		upright *image.RGBA
	}{
		"quad": {
			func(p page) runtime.Batch { return p.sprite(frame, margin, margin) },
			pixeltest.Paint(image.Rect(0, 0, 16, 9), inFrame),
		},
		"rotated": {
			func(p page) runtime.Batch {
				b := p.sprite(frame, 0, 0)
				for i, v := range b.Vertices {
					b.Vertices[i].X, b.Vertices[i].Y = margin+9-v.Y, margin+v.X
				}
				return b
			},
			pixeltest.Paint(image.Rect(0, 0, 9, 16), func(x, y int) color.RGBA { return inFrame(15-y, x) }),
		},
		"polygon": {
			func(p page) runtime.Batch {
				b := p.sprite(frame, margin, margin)
				b.Indices = b.Indices[:3]
				return b
			},
			pixeltest.Paint(image.Rect(0, 0, 16, 9), func(x, y int) color.RGBA {
				if (float64(x)+0.5)/16+(float64(y)+0.5)/9 > 1 {
					return color.RGBA{}
				}
				return inFrame(x, y)
			}),
		},
		"past the page's edge": {
			func(p page) runtime.Batch { return p.sprite(image.Rect(30, -3, 44, 6), margin, margin) },
			pixeltest.Paint(image.Rect(0, 0, 14, 9), func(x, y int) color.RGBA { return pixels.RGBAAt(30+x, y-3) }),
		},
	}
	onBoth(t, func(t *testing.T, c *canvas.Canvas) {
		p := upload(t, c, pixels, true)
		for name, tc := range cases {
			t.Run(name, func(t *testing.T) {
				want := pixeltest.Tent(tc.upright, radius, tc.upright.Rect.Inset(-margin))
				// Another sprite is blurred first, out of sight, and must leave no trace.
				other, b := p.sprite(frame.Add(image.Pt(1, 1)), -99, -99), tc.batch(p)
				other.Blur.Radius, b.Blur.Radius = radius, radius
				got := draw(t, c, runtime.Target{Width: want.Rect.Dx(), Height: want.Rect.Dy()}, other, b)
				got.Rect = want.Rect
				pixeltest.Near(t, got, want, 2, 1)
			})
		}
	})
}

// GL skips texels at such radii. A solid square bends the halo most, and stripes would alias.
func TestWideCleanBlurAgreesWithTheCPUVersion(t *testing.T) {
	c := open(t, canvas.GL)
	for _, radius := range []float32{47.5, 60, 83.2, 180} {
		side, reach := int(radius), blur.Reach(radius)
		for _, period := range []int{1, 2, blur.Stride(radius)} {
			pixels := pixeltest.Paint(image.Rect(0, 0, side, side+3), func(x, y int) color.RGBA {
				if x%period == 0 || y%period == 0 {
					return white
				}
				return color.RGBA{}
			})
			want := blur.Clean(pixels, radius)
			sprite := upload(t, c, pixels, true).sprite(pixels.Rect, float32(reach), float32(reach))
			sprite.Blur.Radius = radius
			got := draw(t, c, runtime.Target{Width: want.Rect.Dx(), Height: want.Rect.Dy()}, sprite)
			got.Rect = want.Rect
			pixeltest.Near(t, got, want, 2, 1)
			if change := totalAlpha(got)/totalAlpha(pixels) - 1; math.Abs(change) > 0.01 {
				t.Errorf("radius %v, period %d: the total alpha changes by %+.2f%%", radius, period, 100*change)
			}
		}
	}
}

// Two loops are too slow at these sizes, so the backends check each other.
func TestBackendsAgreeOnTheLargestBlurs(t *testing.T) {
	pixels := pixeltest.Noise(image.Rect(0, 0, 120, 90), 9)
	for _, largest := range []runtime.Blur{{Radius: limit.BlurRadius}, {Radius: limit.BlurRadius, Samples: limit.BlurSamples}} {
		on := func(kind canvas.Kind) *image.RGBA {
			c := open(t, kind)
			sprite := upload(t, c, pixels, true).sprite(pixels.Rect, 100, -80)
			sprite.Blur = largest
			return draw(t, c, runtime.Target{Width: 200, Height: 16}, sprite)
		}
		pixeltest.Near(t, on(canvas.Software), on(canvas.GL), 2, 1)
	}
}

// Away from the edges of an even sprite, the blur must leave the colour as it is.
func TestCleanBlurKeepsTintAndBlend(t *testing.T) {
	pixels := pixeltest.Paint(image.Rect(0, 0, 12, 12), func(int, int) color.RGBA { return color.RGBA{120, 60, 30, 150} })
	target := runtime.Target{Width: 4, Height: 4, Background: color.RGBA{20, 90, 200, 255}}
	onBoth(t, func(t *testing.T, c *canvas.Canvas) {
		for premultiplied, normal := range map[bool]runtime.Blend{true: runtime.BlendPremultiplied, false: runtime.BlendStraight} {
			for _, blend := range []runtime.Blend{normal, runtime.BlendAdditive} {
				b := upload(t, c, pixels, premultiplied).sprite(pixels.Rect, -4, -4)
				tint(b, color.RGBA{180, 100, 140, 180})
				b.Blend = blend
				want := draw(t, c, target, b).RGBAAt(0, 0)
				want.A = 255 // the engine's straight blend loses alpha, which the clean blur keeps
				b.Blur.Radius = 3
				pixeltest.Near(t, draw(t, c, target, b), even(want), 2, 1)
			}
		}
	})
}

func TestExampleBlurAgreesWithTwoLoops(t *testing.T) {
	pixels := pixeltest.Noise(image.Rect(0, 0, 40, 30), 7)
	frame := image.Rect(2, 8, 22, 28)
	onBoth(t, func(t *testing.T, c *canvas.Canvas) {
		b := upload(t, c, pixels, true).sprite(frame, 2, 2)
		for _, b.Blur = range []runtime.Blur{{Radius: 4, Samples: 4}, {Radius: 10, Samples: 7}, {Radius: 3, Samples: 1}, {Samples: 4}} {
			want := pixeltest.Paint(frame.Inset(-2), func(x, y int) color.RGBA {
				switch {
				case !image.Pt(x, y).In(frame):
					return color.RGBA{} // the quad does not grow
				case b.Blur.Radius == 0:
					return pixels.RGBAAt(x, y)
				}
				return pixeltest.Example(pixels, float64(x)+0.5, float64(y)+0.5, float64(b.Blur.Radius), b.Blur.Samples)
			})
			got := draw(t, c, runtime.Target{Width: 24, Height: 24}, b)
			got.Rect = want.Rect
			pixeltest.Near(t, got, want, 2, 1)
		}
	})
}

// BenchmarkCleanBlurOnGL draws one sprite at radius 10 and reads the picture
// back. It reports how many times as fast that is as with the engine's shader at
// 7 samples.
func BenchmarkCleanBlurOnGL(b *testing.B) {
	for _, side := range []int{32, 64, 128, 512} {
		b.Run(fmt.Sprint(side), func(b *testing.B) {
			c := open(b, canvas.GL)
			pixels := pixeltest.Noise(image.Rect(0, 0, side, side), 8)
			sprite := upload(b, c, pixels, true).sprite(pixels.Rect, 10, 10)
			frame := func(samples int) time.Duration {
				start := time.Now()
				sprite.Blur = runtime.Blur{Radius: 10, Samples: samples}
				draw(b, c, runtime.Target{Width: side + 20, Height: side + 20}, sprite)
				return time.Since(start)
			}
			frame(0) // compiles the shaders
			frame(7)
			var clean, example time.Duration
			for b.Loop() {
				clean, example = clean+frame(0), example+frame(7)
			}
			b.ReportMetric(float64(clean)/float64(b.N), "ns/op")
			b.ReportMetric(float64(example)/float64(clean), "x-faster-than-example")
		})
	}
}

package blur_test

import (
	"fmt"
	"image"
	"image/color"
	"math"
	"math/rand/v2"
	"testing"
	"time"

	"github.com/atlas/atlas/blur"
	"github.com/atlas/atlas/internal/limit"
	"github.com/atlas/atlas/internal/pixeltest"
)

func ExampleClean() {
	dot := image.NewRGBA(image.Rect(0, 0, 1, 1))
	dot.SetRGBA(0, 0, color.RGBA{160, 160, 160, 160})

	halo := blur.Clean(dot, 2)
	for y := halo.Rect.Min.Y; y < halo.Rect.Max.Y; y++ {
		for x := halo.Rect.Min.X; x < halo.Rect.Max.X; x++ {
			fmt.Printf("|%2d", halo.RGBAAt(x, y).A)
		}
		fmt.Println("|")
	}
	// Output:
	// | 0| 0| 0| 0| 0|
	// | 0|10|20|10| 0|
	// | 0|20|40|20| 0|
	// | 0|10|20|10| 0|
	// | 0| 0| 0| 0| 0|
}

// The engine's blur does not know where a frame ends, so its red neighbour leaks in.
func ExampleSampler() {
	page := image.NewRGBA(image.Rect(0, 0, 4, 1))
	red, blue := color.RGBA{R: 255, A: 255}, color.RGBA{B: 255, A: 255}
	for x, c := range []color.RGBA{red, red, blue, blue} {
		page.SetRGBA(x, 0, c)
	}
	sampler := blur.NewSampler(page, 2, 2)
	fmt.Println(sampler.At(2.5, 0.5), sampler.At(3.5, 0.5))
	// Output: {64 0 191 255} {0 0 255 255}
}

func TestCleanAgreesWithTwoLoops(t *testing.T) {
	page := pixeltest.Noise(image.Rect(0, 0, 160, 160), 1)
	for _, frame := range []image.Rectangle{image.Rect(5, 7, 6, 8), image.Rect(3, 1, 26, 18), image.Rect(2, 9, 152, 11), image.Rect(9, 2, 11, 152)} {
		for _, radius := range []float32{0.25, 1, 1.001, 1.5, 2, 3.7, 10, 14.999} {
			t.Run(fmt.Sprint(frame, radius), func(t *testing.T) {
				src := page.SubImage(frame).(*image.RGBA)
				want := pixeltest.Tent(src, float64(radius), frame.Inset(-int(math.Ceil(float64(radius)))))
				pixeltest.Near(t, blur.Clean(src, radius), want, 1, 1)
			})
		}
	}
}

func TestCleanWithoutRadiusChangesNothing(t *testing.T) {
	src := pixeltest.Noise(image.Rect(0, 0, 20, 9), 2)
	for _, radius := range []float32{0, -3, float32(math.NaN())} {
		pixeltest.Near(t, blur.Clean(src, radius), src, 0, 1)
	}
}

func TestCleanDoesNotOverflowAtTheLargestRadius(t *testing.T) {
	const reach = limit.BlurRadius
	opaque := color.RGBA{255, 128, 1, 255}
	src := pixeltest.Paint(image.Rect(-reach, -reach, reach, reach), func(int, int) color.RGBA { return opaque })
	if got := blur.Clean(src, reach).RGBAAt(0, 0); got != opaque {
		t.Errorf("the middle of an even image became %v, want %v", got, opaque)
	}
}

// The sampler remembers sums along rows and columns, so it is walked along both and at random.
func TestSamplerAgreesWithTwoLoops(t *testing.T) {
	src := pixeltest.Noise(image.Rect(0, 0, 31, 17), 3)
	random := rand.New(rand.NewPCG(4, 0))
	for _, c := range []struct {
		radius  float32
		samples int
	}{{4, 4}, {10, 3}, {10, 7}, {0.6, 2}, {limit.BlurRadius, 9}, {5, 1}} {
		sampler := blur.NewSampler(src, c.radius, c.samples)
		for walk := range 30 {
			x, y := random.Float64()*40-5, random.Float64()*25-5
			step := [][2]float64{{0.7, 0}, {0, -1}, {0.3, 0.4}}[walk%3]
			for range 10 {
				x, y = x+step[0], y+step[1]
				got, want := sampler.At(x, y), pixeltest.Example(src, x, y, float64(c.radius), c.samples)
				if pixeltest.Distance(got, want) > 1 {
					t.Fatalf("%+v at (%g, %g): got %v, want %v", c, x, y, got, want)
				}
			}
		}
	}
}

// BenchmarkCleanByRadius reports the time for a pixel of the result, and its
// ratio to the same at radius 2.
func BenchmarkCleanByRadius(b *testing.B) {
	src := pixeltest.Noise(image.Rect(0, 0, 1000, 1000), 5)
	perPixel := func(radius float32) float64 {
		start := time.Now()
		size := blur.Clean(src, radius).Rect.Size()
		return float64(time.Since(start)) / float64(size.X*size.Y)
	}
	for _, radius := range []float32{10, 50, limit.BlurRadius} {
		b.Run(fmt.Sprint(radius), func(b *testing.B) {
			var wide, narrow float64
			for b.Loop() {
				wide, narrow = wide+perPixel(radius), narrow+perPixel(2)
			}
			b.ReportMetric(wide/float64(b.N), "ns/pixel")
			b.ReportMetric(wide/narrow, "x-radius-2")
		})
	}
}

// Package pixeltest holds what tests of drawing share: slow and plain
// references for the blurs, test images, and a way to compare pictures.
package pixeltest

import (
	"image"
	"image/color"
	"math"
	"math/rand/v2"
	"testing"
)

// Noise returns an image of random premultiplied pixels.
func Noise(bounds image.Rectangle, seed uint64) *image.RGBA {
	random := rand.New(rand.NewPCG(seed, 0))
	img := image.NewRGBA(bounds)
	for i := 0; i < len(img.Pix); i += 4 {
		alpha := random.IntN(256)
		for channel := range 3 {
			img.Pix[i+channel] = uint8(random.IntN(alpha + 1))
		}
		img.Pix[i+3] = uint8(alpha)
	}
	return img
}

// mean is a weighted mean of colours.
type mean struct{ r, g, b, a, total float64 }

func (m *mean) add(c color.RGBA, weight float64) {
	m.r += weight * float64(c.R)
	m.g += weight * float64(c.G)
	m.b += weight * float64(c.B)
	m.a += weight * float64(c.A)
	m.total += weight
}

func (m *mean) colour() color.RGBA {
	level := func(sum float64) uint8 { return uint8(math.Round(sum / m.total)) }
	return color.RGBA{level(m.r), level(m.g), level(m.b), level(m.a)}
}

// Tent is the clean blur as two loops over the kernel, for the pixels of bounds.
func Tent(src *image.RGBA, radius float64, bounds image.Rectangle) *image.RGBA {
	reach := int(radius)
	return Paint(bounds, func(x, y int) color.RGBA {
		var m mean
		for dy := -reach; dy <= reach; dy++ {
			for dx := -reach; dx <= reach; dx++ {
				m.add(src.RGBAAt(x+dx, y+dy), (radius-math.Abs(float64(dx)))*(radius-math.Abs(float64(dy))))
			}
		}
		return m.colour()
	})
}

// Example is the engine's blur at (x, y) in texels, as two loops over its taps.
// With one sample it is a plain linear filter.
func Example(src *image.RGBA, x, y, radius float64, samples int) color.RGBA {
	var m mean
	for i := range 2 * samples {
		for j := range 2 * samples {
			dx, dy := -radius+float64(i)*radius/float64(samples), -radius+float64(j)*radius/float64(samples)
			addLinear(&m, src, x+dx, y+dy, (radius-math.Abs(dx))*(radius-math.Abs(dy)))
		}
	}
	return m.colour()
}

func addLinear(m *mean, src *image.RGBA, x, y, weight float64) {
	left, top := math.Floor(x-0.5), math.Floor(y-0.5)
	for _, row := range [2]float64{top, top + 1} {
		for _, column := range [2]float64{left, left + 1} {
			texel := src.RGBAAt(min(max(int(column), 0), src.Rect.Dx()-1), min(max(int(row), 0), src.Rect.Dy()-1))
			m.add(texel, weight*(1-math.Abs(column+0.5-x))*(1-math.Abs(row+0.5-y)))
		}
	}
}

// Paint returns an image with the colours that at gives.
func Paint(bounds image.Rectangle, at func(x, y int) color.RGBA) *image.RGBA {
	img := image.NewRGBA(bounds)
	for y := bounds.Min.Y; y < bounds.Max.Y; y++ {
		for x := bounds.Min.X; x < bounds.Max.X; x++ {
			img.SetRGBA(x, y, at(x, y))
		}
	}
	return img
}

// Distance is the largest difference between two colours' channels.
func Distance(a, b color.RGBA) int {
	gap := func(p, q uint8) int { return int(max(p, q) - min(p, q)) }
	return max(gap(a.R, b.R), gap(a.G, b.G), gap(a.B, b.B), gap(a.A, b.A))
}

// Near fails the test unless the given share of the pixels, from 0 to 1, are
// within levels of those wanted.
func Near(t testing.TB, got, want *image.RGBA, levels int, share float64) {
	t.Helper()
	if got.Rect != want.Rect {
		t.Fatalf("the bounds are %v, want %v", got.Rect, want.Rect)
	}
	var far, largest int
	var worst image.Point
	for y := got.Rect.Min.Y; y < got.Rect.Max.Y; y++ {
		for x := got.Rect.Min.X; x < got.Rect.Max.X; x++ {
			distance := Distance(got.RGBAAt(x, y), want.RGBAAt(x, y))
			if distance > levels {
				far++
			}
			if distance > largest {
				largest, worst = distance, image.Pt(x, y)
			}
		}
	}
	near := 1 - float64(far)/float64(got.Rect.Dx()*got.Rect.Dy())
	report := t.Logf
	if near < share {
		report = t.Errorf
	}
	report("%.3f%% of the pixels are within %d levels; the furthest, by %d, is %v: %v for %v",
		100*near, levels, largest, worst, got.RGBAAt(worst.X, worst.Y), want.RGBAAt(worst.X, worst.Y))
}

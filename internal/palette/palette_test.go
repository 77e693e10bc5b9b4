package palette

import (
	"image"
	"image/color"
	"math"
	"math/rand/v2"
	"testing"

	"pgregory.net/rapid"

	"github.com/atlas/atlas/internal/sharedtest"
)

func TestClearStaysClearAndOpaqueOpaque(t *testing.T) {
	sharedtest.Property(t, func(t *rapid.T) {
		img := image.NewNRGBA(image.Rect(3, 5, 3+rapid.IntRange(1, 40).Draw(t, "width"), 5+rapid.IntRange(1, 20).Draw(t, "height")))
		random, spread := rand.New(rand.NewPCG(rapid.Uint64().Draw(t, "seed"), 0)), rapid.IntRange(1, 256).Draw(t, "spread")
		for i := range img.Pix {
			if img.Pix[i] = uint8(random.IntN(spread)); i%4 == 3 {
				img.Pix[i] = []uint8{0, 255, 1, 254, img.Pix[i]}[random.IntN(5)]
			}
		}
		size := rapid.IntRange(2, MaxColors).Draw(t, "colours")
		got := Reduce(img, Options{Colors: size, Dither: rapid.Bool().Draw(t, "dither"), Quick: rapid.IntRange(0, 3).Draw(t, "quick") > 0})
		if len(got.Palette) > size || got.Rect != img.Rect {
			t.Fatalf("%d colours in %v", len(got.Palette), got.Rect)
		}
		colours, changed := map[color.NRGBA]bool{{}: true}, false
		for y := img.Rect.Min.Y; y < img.Rect.Max.Y; y++ {
			for x := img.Rect.Min.X; x < img.Rect.Max.X; x++ {
				was, is := img.NRGBAAt(x, y), got.At(x, y).(color.NRGBA)
				if (was.A == 0 || was.A == 255) && is.A != was.A {
					t.Fatalf("%v became %v", was, is)
				}
				if was.A != 0 {
					colours[was], changed = true, changed || is != was
				}
			}
		}
		if changed && len(colours) <= size {
			t.Fatalf("%d colours fit in %d, and some changed", len(colours), size)
		}
	})
}

func TestNearestAgreesWithAFullSearch(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	colour := func() point {
		n := random.Uint32()
		return pointOf(color.NRGBA{uint8(n), uint8(n >> 8), uint8(n >> 16), uint8(min(random.IntN(400), 255))})
	}
	entries := make([]point, MaxColors)
	for i := range entries {
		entries[i] = colour()
	}
	table := newTable(entries)
	for range 5000 {
		p := colour()
		got := entries[table.nearest(&p, uint8(random.Uint32()), p[alpha] == opaque)]
		for _, e := range entries {
			if (p[alpha] != opaque || e[alpha] == opaque) && distance(&p, &e) < distance(&p, &got) {
				t.Fatalf("%v is nearer to %v than %v is", e, p, got)
			}
		}
	}
}

func TestDitheringHidesTheBandsOfAGradient(t *testing.T) {
	img := image.NewNRGBA(image.Rect(0, 0, 256, 64))
	for i := range 256 * 64 {
		img.SetNRGBA(i%256, i/256, color.NRGBA{R: uint8(i), A: 255})
	}
	// How far the mean of a column is from its level.
	banding := func(dither bool) (total float64) {
		got := Reduce(img, Options{Colors: 17, Dither: dither})
		for x := range 256 {
			sum := 0
			for y := range 64 {
				sum += int(got.At(x, y).(color.NRGBA).R)
			}
			total += math.Abs(float64(sum)/64 - float64(x))
		}
		return total / 256
	}
	// Sixteen even steps of sixteen levels are a quarter of a step off.
	if plain, dithered := banding(false), banding(true); plain > 4.1 || dithered > plain/2 {
		t.Errorf("columns are %.1f levels off, and %.1f with dithering", plain, dithered)
	}
}

func TestAnImageOfVeryManyColours(t *testing.T) {
	img := image.NewNRGBA(image.Rect(0, 0, 512, 256))
	for i := range 512 * 256 {
		img.SetNRGBA(i%512, i/512, color.NRGBA{uint8(i % 512 / 2), uint8(i / 512), uint8(i % 2), 255})
	}
	got, squares := Reduce(img, Options{Colors: MaxColors}), 0
	for i := range 512 * 256 {
		p, q := pointOf(img.NRGBAAt(i%512, i/512)), pointOf(got.At(i%512, i/512).(color.NRGBA))
		squares += int(distance(&p, &q))
	}
	// A grid of 16 by 16 colours is off by 16²/12 along each of two channels.
	if mean := float64(squares) / (512 * 256 * unit * unit); mean > 1.1*2*16*16/12 {
		t.Errorf("the mean squared error is %.1f", mean)
	}
}

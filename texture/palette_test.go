package texture_test

import (
	"bytes"
	"fmt"
	"image"
	"image/png"
	"math"
	"os/exec"
	"runtime"
	"testing"
	"time"

	"github.com/disintegration/imaging"

	"github.com/atlas/atlas/internal/raster"
	"github.com/atlas/atlas/internal/sharedtest"
	"github.com/atlas/atlas/texture"
)

func byPngquant(t testing.TB, img *image.NRGBA, dither bool) (texture.Encoded, time.Duration) {
	cmd := exec.Command(sharedtest.Tool(t, "pngquant"), "256", "-")
	if !dither {
		cmd = exec.Command(cmd.Path, "--nofs", "256", "-")
	}
	cmd.Stdin, cmd.Env = bytes.NewReader(encode(t, img, texture.Encoding{Effort: texture.Fast})), []string{"OMP_NUM_THREADS=1"}
	return texture.Encoded{File: sharedtest.Value(cmd.Output())}, cmd.ProcessState.UserTime() + cmd.ProcessState.SystemTime()
}

func withPalette(t testing.TB, img *image.NRGBA, colors int, dither bool) texture.Encoded {
	e := texture.Encoding{Colors: colors}
	return encodeWith(t, e, texture.Normal, e.Reduce(img, dither))
}

func TestAPaletteHasNoMoreColoursThanAskedFor(t *testing.T) {
	for _, format := range []texture.PixelFormat{texture.RGBA8888, texture.RGB888} {
		for _, colors := range []int{2, 17, 256} {
			e := texture.Encoding{Format: format, Colors: colors}
			reduced := e.Reduce(noisePicture(40, 30), true)
			got := sharedtest.Value(png.Decode(bytes.NewReader(encode(t, reduced, e)))).(*image.Paletted)
			if len(got.Palette) > colors || len(got.Palette) < colors*9/10 || got.Opaque() == format.HasAlpha() {
				t.Errorf("%+v has %d colours", e, len(got.Palette))
			}
			if !bytes.Equal(imaging.Clone(got).Pix, reduced.Pix) {
				t.Errorf("%+v reads back otherwise", e)
			}
		}
	}
}

func TestAPaletteIsAsGoodAsPngquants(t *testing.T) {
	img := imaging.Resize(demoSprites(t), 262, 202, imaging.Linear)
	for _, dither := range []bool{false, true} {
		ours := withPalette(t, img, 256, dither)
		theirs, _ := byPngquant(t, img, dither)
		if quality(img, ours) < quality(img, theirs)-0.5 || float64(len(ours.File)) > 1.05*float64(len(theirs.File)) {
			t.Errorf("dither %v: %.1f dB in %d bytes, and pngquant has %.1f dB in %d", dither, quality(img, ours), len(ours.File), quality(img, theirs), len(theirs.File))
		}
	}
}

func TestLibwebpReadsOurWebP(t *testing.T) {
	dwebp, e := sharedtest.Tool(t, "dwebp"), texture.Encoding{Container: texture.WebP}
	bled := demoSprites(t)
	raster.Bleed(bled, bled.Rect, 1)
	images := []*image.NRGBA{bled, noisePicture(67, 33), noisePicture(1, 1), noisePicture(1, 300), noisePicture(9, 7), image.NewNRGBA(image.Rect(0, 0, 90, 90))}
	for _, colors := range []int{2, 3, 5, 16, 17, 256} { // a small palette has several pixels in a byte
		images = append(images, texture.Encoding{Colors: colors}.Reduce(noisePicture(67, 33), false))
	}
	for i, img := range images {
		file := encode(t, img, e)
		got := sharedtest.Value(exec.Command(dwebp, "-quiet", writeFile(t, t.TempDir(), "a.webp", file), "-o", "-").Output())
		if !bytes.Equal(decodeBytes(t, got).Pixels.Pix, img.Pix) || !bytes.Equal(decodeBytes(t, file).Pixels.Pix, img.Pix) {
			t.Errorf("image %d reads back otherwise", i)
		}
	}
}

func compressionPages(b *testing.B) (images []*image.NRGBA) {
	for _, p := range sharedtest.Lines[struct{ Page string }](b, sharedtest.Path(b, "bench", "compression.jsonl")) {
		img := readPNG(b, sharedtest.Path(b, "corpus", p.Page))
		raster.ClearHidden(img)
		images = append(images, img)
	}
	return images
}

// banding is the error that is left once both images are halved twice, as the eye averages dithering.
func banding(source *image.NRGBA, file texture.Encoded) float64 {
	small := func(img *image.NRGBA) *texture.Image {
		return texture.FromPixels(imaging.Resize(img, img.Rect.Dx()/4, img.Rect.Dy()/4, imaging.Box))
	}
	return texture.Compare(small(source), small(sharedtest.Value(file.Decode(texture.Key{})).Pixels), source.Rect).SquaredError
}

func BenchmarkPalette(b *testing.B) {
	images := compressionPages(b)
	for _, dither := range []bool{false, true} {
		b.Run(fmt.Sprint("dither=", dither), func(b *testing.B) {
			defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
			files := make([]texture.Encoded, len(images))
			for b.Loop() {
				for i, img := range images {
					files[i] = withPalette(b, img, 256, dither)
				}
			}
			var peer time.Duration
			var ourBytes, theirBytes, lead, bands, largest float64
			leastLead := math.Inf(1)
			for i, img := range images {
				theirs, cpu := byPngquant(b, img, dither)
				const lossless = 99 // dB
				dB := min(quality(img, files[i]), lossless) - min(quality(img, theirs), lossless)
				peer, lead, leastLead = peer+cpu, lead+dB, min(leastLead, dB)
				ourBytes, theirBytes = ourBytes+float64(len(files[i].File)), theirBytes+float64(len(theirs.File))
				largest, bands = max(largest, float64(len(files[i].File))/float64(len(theirs.File))), bands+10*math.Log10((1+banding(img, theirs))/(1+banding(img, files[i])))
			}
			b.ReportMetric(lead/float64(len(images)), "dB-lead")
			b.ReportMetric(leastLead, "dB-least-lead")
			b.ReportMetric(bands/float64(len(images)), "dB-lead-averaged")
			b.ReportMetric(ourBytes/theirBytes, "x-bytes")
			b.ReportMetric(largest, "x-bytes-worst")
			b.ReportMetric(float64(b.Elapsed())/float64(b.N)/float64(peer), "x-pngquant")
		})
	}
}

func BenchmarkWebP(b *testing.B) {
	images, sizes := compressionPages(b), map[texture.Container]float64{}
	for b.Loop() {
		for _, img := range images {
			sizes[texture.WebP] += float64(len(encode(b, img, texture.Encoding{Container: texture.WebP})))
		}
	}
	for _, img := range images {
		sizes[texture.PNG] += float64(b.N * len(encode(b, img, texture.Encoding{})))
	}
	b.ReportMetric(sizes[texture.WebP]/sizes[texture.PNG], "x-PNG-bytes")
}

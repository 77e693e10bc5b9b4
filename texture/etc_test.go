package texture_test

import (
	"context"
	"errors"
	"hash/crc32"
	"image"
	"image/color"
	"math"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"testing"
	"time"

	"github.com/disintegration/imaging"
	"pgregory.net/rapid"

	"github.com/atlas/atlas/internal/raster"
	"github.com/atlas/atlas/internal/sharedtest"
	"github.com/atlas/atlas/texture"
)

var (
	etc1WithTwin = texture.Encoding{Container: texture.PKM, Format: texture.ETC1, Twin: true}
	etc2RGBA     = texture.Encoding{Container: texture.PKM, Format: texture.ETC2RGBA}
	efforts      = []texture.Effort{texture.Fast, texture.Normal, texture.Best}
)

func encodeWith(t testing.TB, e texture.Encoding, effort texture.Effort, img *image.NRGBA) texture.Encoded {
	e.Effort = effort
	return sharedtest.Value(e.Encode(t.Context(), img))
}

func quality(source *image.NRGBA, file texture.Encoded) float64 {
	return texture.Compare(texture.FromPixels(source), sharedtest.Value(file.Decode(texture.Key{})), source.Rect).PSNR()
}

func demoSprites(t testing.TB) *image.NRGBA {
	return imaging.Crop(readPNG(t, sharedtest.Root(t, "testdata", "demo", "res", "hero.png")), image.Rect(0, 0, 131, 101))
}

// byEtc1tool encodes a page as a studio's script does: its colours bled outwards, and its alpha as grey.
func byEtc1tool(t testing.TB, img *image.NRGBA) (file texture.Encoded, cpu time.Duration) {
	colour, alpha, dir := imaging.Clone(img), imaging.Clone(img), t.TempDir()
	raster.Bleed(colour, colour.Rect, 4)
	for p := alpha.Pix; len(p) > 0; p = p[4:] {
		p[0], p[1], p[2] = p[3], p[3], p[3]
	}
	run := func(plane *image.NRGBA) []byte {
		source := writeFile(t, dir, "in.png", encode(t, plane, texture.Encoding{Format: texture.RGB888, Effort: texture.Fast}))
		cmd := exec.Command(sharedtest.Tool(t, "etc1tool"), source, "--encode", "-o", filepath.Join(dir, "out.pkm"))
		sharedtest.Must(t, cmd.Run())
		cpu += cmd.ProcessState.UserTime() + cmd.ProcessState.SystemTime()
		return readFile(t, filepath.Join(dir, "out.pkm"))
	}
	file = texture.Encoded{File: run(colour), Twin: run(alpha)}
	return file, cpu
}

// Etc1tool knows none of ETC2's modes, so it would also show a block that strays into one.
func TestEtc1toolReadsOurETC1(t *testing.T) {
	dir := t.TempDir()
	for _, img := range []*image.NRGBA{demoSprites(t), noisePicture(37, 29)} {
		for _, effort := range efforts {
			out := encodeWith(t, etc1WithTwin, effort, img)
			for _, file := range [][]byte{out.File, out.Twin} {
				runTool(t, "etc1tool", writeFile(t, dir, "a.pkm", file), "--decode", "-o", filepath.Join(dir, "a.png"))
				near(t, decodeBytes(t, file).Pixels, readPNG(t, filepath.Join(dir, "a.png")), 0)
			}
		}
	}
}

func TestQualityRisesFromEtc1toolWithEffortAndFormat(t *testing.T) {
	img := demoSprites(t)
	peer, _ := byEtc1tool(t, img)
	least1, least2 := quality(img, peer), 0.0
	for _, effort := range efforts {
		etc1, etc2 := quality(img, encodeWith(t, etc1WithTwin, effort, img)), quality(img, encodeWith(t, etc2RGBA, effort, img))
		if etc1 <= least1 || etc2 <= max(least2, etc1) {
			t.Errorf("effort %d gives %.2f dB after %.2f, and in ETC2 %.2f after %.2f", effort, etc1, least1, etc2, least2)
		}
		least1, least2 = etc1, etc2
	}
}

func TestETCKeepsClearAndOpaque(t *testing.T) {
	premultiplied := texture.Encoding{Container: texture.PVR3, Format: texture.ETC2RGBA, Premultiplied: true}
	sharedtest.Property(t, func(r *rapid.T) {
		img := image.NewNRGBA(image.Rect(0, 0, rapid.IntRange(1, 9).Draw(r, "width"), rapid.IntRange(1, 9).Draw(r, "height")))
		copy(img.Pix, noise(len(img.Pix), rapid.Byte().Draw(r, "seed")))
		for i := 3; i < len(img.Pix); i += 4 {
			img.Pix[i] = rapid.SampledFrom([]byte{0, 255, img.Pix[i], 1, 254}).Draw(r, "alpha")
		}
		e := rapid.SampledFrom([]texture.Encoding{etc1WithTwin, etc2RGBA, premultiplied}).Draw(r, "encoding")
		if e.Premultiplied {
			texture.Premultiply(img)
		}
		got := sharedtest.Value(encodeWith(t, e, rapid.SampledFrom(efforts).Draw(r, "effort"), img).Decode(texture.Key{})).Pixels.Pix
		for i := 0; i < len(got); i += 4 {
			if a := img.Pix[i+3]; (a == 0 || a == 255) && got[i+3] != a || a == 0 && e.Premultiplied && got[i]|got[i+1]|got[i+2] != 0 {
				r.Fatalf("pixel %d, %v, becomes %v", i/4, img.Pix[i:i+4], got[i:i+4])
			}
		}
	})
}

// A random block has an exact code, in the mode that its fixture is named for.
func TestETCFindsEachMode(t *testing.T) {
	for mode, least := range map[string]float64{"individual": 45, "differential": 45, "t": 45, "h": 36, "planar": 34} {
		img := decodeBytes(t, readFile(t, fixturePath("etc2_"+mode+".pkm"))).Pixels
		got := quality(img, encodeWith(t, texture.Encoding{Container: texture.PKM, Format: texture.ETC2RGB}, texture.Best, img))
		if t.Logf("%s: %.1f dB", mode, got); got < least {
			t.Errorf("blocks in mode %s come back at %.1f dB, want %g", mode, got, least)
		}
	}
}

// The GPU filters straight colours, so a black texel beside a sprite would draw a dark outline.
func TestETCBleedsIntoTheNextBlock(t *testing.T) {
	img := imaging.Paste(image.NewNRGBA(image.Rect(0, 0, 12, 4)), imaging.New(4, 4, color.NRGBA{250, 200, 0, 255}), image.Point{})
	got := sharedtest.Value(encodeWith(t, etc1WithTwin, texture.Fast, img).Decode(texture.Key{})).Pixels.NRGBAAt(4, 1)
	if got.R < 240 || got.G < 190 || got.B > 10 || got.A != 0 {
		t.Errorf("the texel beside yellow is %v", got)
	}
}

// Builds are compared byte for byte between machines. Change the sums only with the search.
func TestETCBytesAreTheSameEverywhere(t *testing.T) {
	img := noisePicture(64, 48)
	for e, want := range map[texture.Encoding]uint32{etc1WithTwin: 0x358d4aef, etc2RGBA: 0xf95cb966} {
		for _, cores := range []int{1, 5} {
			before := runtime.GOMAXPROCS(cores)
			out := encodeWith(t, e, texture.Normal, img)
			runtime.GOMAXPROCS(before)
			if got := crc32.ChecksumIEEE(slices.Concat(out.File, out.Twin)); got != want {
				t.Errorf("%v on %d cores has the sum %#x, want %#x", e.Format, cores, got, want)
			}
		}
	}
}

func TestETCStopsWhenCancelled(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := etc2RGBA.Encode(ctx, noisePicture(8, 8)); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}

func TestLoss(t *testing.T) {
	row := func(pixels string) *texture.Image {
		return texture.FromPixels(&image.NRGBA{Pix: []byte(pixels), Stride: len(pixels), Rect: image.Rect(0, 0, len(pixels)/4, 1)})
	}
	// An opaque pixel 10 off in red, white haze of alpha 5, and hidden colour.
	source, result := row("\x64\x00\x00\xff\x00\x00\x00\x00abc\x00"), row("\x6e\x00\x00\xff\xff\xff\xff\x05xyz\x00")
	whole := texture.Compare(source, result, source.Pixels.Rect)
	if whole != (texture.Loss{SquaredError: 100 + 4*25, Visible: 1}) || math.Abs(whole.PSNR()-31.141) > 0.001 {
		t.Errorf("got %+v, %g dB", whole, whole.PSNR())
	}
	if parts := texture.Compare(source, result, image.Rect(0, 0, 1, 1)).Add(texture.Compare(source, result, image.Rect(1, -5, 9, 9))); parts != whole {
		t.Errorf("its parts add up to %+v", parts)
	}
	multiplied := row("\x33\x00\x00\x33")
	multiplied.Premultiplied = true
	if got := texture.Compare(row("\xff\x00\x00\x33"), multiplied, image.Rect(0, 0, 1, 1)).PSNR(); !math.IsInf(got, 1) {
		t.Errorf("a picture is %g dB from itself premultiplied", got)
	}
}

// BenchmarkETC encodes real pages. It reports their mean quality, the least lead of a page
// over the recorded peers, and, on one core, the time over etc1tool's CPU time for ETC1 with a twin.
func BenchmarkETC(b *testing.B) {
	type page struct {
		Page       string
		Etc1tool   float64
		EtcpakETC1 float64 `json:"etcpak_etc1"`
		EtcpakETC2 float64 `json:"etcpak_etc2"`
	}
	pages := sharedtest.Lines[page](b, sharedtest.Path(b, "bench", "compression.jsonl"))
	var (
		images []*image.NRGBA
		peer   time.Duration
	)
	for _, p := range pages {
		img := readPNG(b, sharedtest.Path(b, "corpus", p.Page))
		_, cpu := byEtc1tool(b, img)
		images, peer = append(images, img), peer+cpu
	}
	for _, e := range []texture.Encoding{etc1WithTwin, etc2RGBA} {
		for i, effort := range []string{"fast", "normal", "best"} {
			b.Run(e.Format.String()+"/"+effort, func(b *testing.B) {
				defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
				files := make([]texture.Encoded, len(images))
				for b.Loop() {
					for k, img := range images {
						files[k] = encodeWith(b, e, efforts[i], img)
					}
				}
				mean, lead := 0.0, math.Inf(1)
				for k, p := range pages {
					psnr := quality(images[k], files[k])
					mean, lead = mean+psnr/float64(len(pages)), min(lead, psnr-max(p.Etc1tool, p.EtcpakETC1, map[bool]float64{true: p.EtcpakETC2}[e == etc2RGBA]))
				}
				b.ReportMetric(mean, "dB")
				b.ReportMetric(lead, "dB-least-lead")
				b.ReportMetric(float64(b.Elapsed())/float64(b.N)/float64(peer), "x-etc1tool")
			})
		}
	}
}

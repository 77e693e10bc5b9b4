package pack_test

import (
	"bytes"
	"context"
	"fmt"
	"image"
	"image/color"
	"image/png"
	"math/rand/v2"
	"path/filepath"
	"testing"
	"time"

	"github.com/atlas/atlas/atlas"
	"github.com/atlas/atlas/atlas/pack"
	"github.com/atlas/atlas/internal/sharedtest"
	"github.com/atlas/atlas/texture"
)

// ball is a shaded, grainy ellipse with a soft edge and a transparent margin.
func ball(r *rand.Rand) *image.NRGBA {
	w, h, margin := 16+r.IntN(80), 16+r.IntN(80), r.IntN(8)
	img, tint := image.NewNRGBA(image.Rect(0, 0, w+2*margin, h+2*margin)), [3]float64{r.Float64(), r.Float64(), r.Float64()}
	for y := range h {
		for x := range w {
			dx, dy := float64(2*x+1-w)/float64(w), float64(2*y+1-h)/float64(h)
			if depth := 1 - dx*dx - dy*dy; depth > 0 {
				light := 100 + 150*depth + 4*r.Float64()
				img.SetNRGBA(x+margin, y+margin, color.NRGBA{uint8(light * tint[0]), uint8(light * tint[1]), uint8(light * tint[2]), uint8(min(255, 2000*depth))})
			}
		}
	}
	return img
}

// BenchmarkFiles packs and writes a folder of PNGs. Its baseline is the least
// that a packer on image/png would do: decode the sprites and encode the pages.
func BenchmarkFiles(b *testing.B) {
	for _, n := range []int{500, 5000} {
		b.Run(fmt.Sprint(n), func(b *testing.B) {
			dir, r := b.TempDir(), rand.New(rand.NewPCG(1, 2))
			sprites := make([][]byte, n)
			for i := range sprites {
				sprites[i] = encode(b, ball(r), texture.Encoding{Effort: texture.Fast})
				writeFile(b, filepath.Join(dir, fmt.Sprintf("ball%d_%d.png", i/10, i%10)), sprites[i])
			}
			var result *pack.Result
			for b.Loop() {
				var err error
				result, err = pack.Files(b.Context(), []string{dir}, filepath.Join(b.TempDir(), "out.plist"), pack.Options{})
				sharedtest.Must(b, err)
				save(b, result)
			}

			var (
				pages  []*image.NRGBA
				ours   int64
				theirs bytes.Buffer
			)
			for i := range result.Pages {
				_, page := readPage(b, result, i)
				pages, ours = append(pages, page.Pixels), ours+page.FileBytes
			}
			start := time.Now()
			for _, sprite := range sprites {
				_, err := png.Decode(bytes.NewReader(sprite))
				sharedtest.Must(b, err)
			}
			for _, page := range pages {
				sharedtest.Must(b, png.Encode(&theirs, page))
			}
			b.ReportMetric(b.Elapsed().Seconds()/float64(b.N)/time.Since(start).Seconds(), "x-image/png")
			b.ReportMetric(float64(ours)/float64(theirs.Len()), "x-image/png-bytes")
		})
	}
}

// BenchmarkRepackCorpus reports the memory that a new layout, with new trims and rotations, saves on real atlases.
func BenchmarkRepackCorpus(b *testing.B) {
	atlases := corpus(b)
	var before, after, count float64
	for b.Loop() {
		before, after, count = 0, 0, 0
		for _, a := range atlases {
			if a.Texture.Format.Compressed() {
				continue
			}
			result, err := pack.Repack(b.Context(), []*atlas.Atlas{a}, "out.plist", pack.Options{Key: testKey, Trim: true, Rotate: true})
			sharedtest.Must(b, err)
			before, after, count = before+float64(a.Upload(texture.Engine{}).Bytes), after+float64(result.Pages[0].Bytes), count+1
		}
	}
	b.ReportMetric(count, "atlases")
	b.ReportMetric(before/(1<<20), "MiB-before")
	b.ReportMetric(after/(1<<20), "MiB-after")
	b.ReportMetric(100*(1-after/before), "%-saved")
}

func encode(t sharedtest.TB, img *image.NRGBA, e texture.Encoding) []byte {
	t.Helper()
	encoded, err := e.Encode(context.Background(), img)
	sharedtest.Must(t, err)
	return encoded.File
}

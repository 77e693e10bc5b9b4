package texture_test

import (
	"flag"
	"image"
	"path/filepath"
	"testing"

	"github.com/atlas/atlas/internal/pixeltest"
	"github.com/atlas/atlas/internal/sharedtest"
	"github.com/atlas/atlas/texture"
)

var fixtureDir = flag.String("fixtures", filepath.Join("testdata", "fixtures"), "a folder that testdata/generate.py wrote")

// fixture is a file with the pixels that an independent decoder sees in it.
type fixture struct {
	File, Kind, Want  string
	Format            texture.PixelFormat
	Levels, Tolerance int
}

func fixtures(t testing.TB) []fixture {
	return sharedtest.Lines[fixture](t, fixturePath("index.jsonl"))
}

func fixturePath(name string) string { return filepath.Join(*fixtureDir, name) }

func near(t testing.TB, got, want *image.NRGBA, levels int) {
	t.Helper()
	pixeltest.Near(t, (*image.RGBA)(got), (*image.RGBA)(want), levels, 1)
}

func TestFixtures(t *testing.T) {
	for _, f := range fixtures(t) {
		t.Run(f.File, func(t *testing.T) {
			img, err := texture.Decode(fixturePath(f.File), testKey)
			if err != nil {
				t.Fatal(err)
			}
			if img.Kind() != f.Kind || img.Format != f.Format || img.Levels != f.Levels {
				t.Errorf("got %+v, want %+v", img.Info, f)
			}
			if info, err := texture.Probe(fixturePath(f.File), testKey); err != nil || info != img.Info {
				t.Errorf("Probe gives %+v, %v; Decode gives %+v", info, err, img.Info)
			}
			if !texture.HasExtension(f.File) {
				t.Error("a search of its folder would pass it over")
			}
			near(t, img.Pixels, readPNG(t, fixturePath(f.Want)), f.Tolerance)
		})
	}
}

func TestEveryContainerReadsTheSameInsideEveryWrapper(t *testing.T) {
	for _, f := range fixtures(t) {
		data := readFile(t, fixturePath(f.File))
		bare := decodeBytes(t, data)
		if bare.Wrapper != texture.Bare {
			continue
		}
		for wrapper, file := range map[texture.Wrapper][]byte{texture.Gzip: gzipped(data), texture.CCZ: ccz(data, len(data))} {
			t.Run(f.File+" in "+wrapper.String(), func(t *testing.T) {
				want := bare.Info
				want.Wrapper, want.FileBytes, want.UnwrappedBytes = wrapper, int64(len(file)), int64(len(data))
				got := decodeBytes(t, file)
				if got.Info != want {
					t.Errorf("got %+v, want %+v", got.Info, want)
				}
				near(t, got.Pixels, bare.Pixels, 0)
			})
		}
	}
}

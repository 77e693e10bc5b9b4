package texture_test

import (
	"errors"
	"fmt"
	"image"
	"image/color"
	"os/exec"
	"path/filepath"
	"slices"
	"testing"

	"github.com/atlas/atlas/internal/sharedtest"
	"github.com/atlas/atlas/texture"
)

func runTool(t testing.TB, name string, args ...string) {
	t.Helper()
	if out, err := exec.Command(sharedtest.Tool(t, name), args...).CombinedOutput(); err != nil {
		t.Fatalf("%s: %v\n%s", name, err, out)
	}
}

func astcFile(block image.Point, width, height int, texels []byte) []byte {
	file := []byte{0x13, 0xab, 0xa1, 0x5c, byte(block.X), byte(block.Y), 1}
	for _, n := range []int{width, height, 1} {
		file = append(file, byte(n), byte(n>>8), byte(n>>16))
	}
	return append(file, texels...)
}

func eachASTC(t *testing.T, test func(t *testing.T, block image.Point, dir string)) {
	for format := texture.ASTC4x4; format <= texture.ASTC12x12; format++ {
		t.Run(format.String(), func(t *testing.T) {
			t.Parallel()
			test(t, format.Block(), t.TempDir())
		})
	}
}

func TestWhatAstcencEncodes(t *testing.T) {
	eachASTC(t, func(t *testing.T, block image.Point, dir string) {
		file, want := filepath.Join(dir, "a.astc"), filepath.Join(dir, "want.png")
		runTool(t, "astcenc", "-cl", fixturePath("rgba.png"), file, fmt.Sprintf("%dx%d", block.X, block.Y), "-fast", "-j", "1")
		runTool(t, "astcenc", "-dl", file, want)
		near(t, decodeBytes(t, readFile(t, file)).Pixels, readPNG(t, want), 1)
	})
}

func TestRealASTCAgreesWithAstcenc(t *testing.T) {
	paths, _ := filepath.Glob(sharedtest.Path(t, "corpus", "*", "*.astc"))
	if len(paths) == 0 {
		t.Fatal("the corpus has no ASTC file")
	}
	for _, path := range paths {
		want := filepath.Join(t.TempDir(), "want.png")
		runTool(t, "astcenc", "-dl", path, want)
		near(t, decodeBytes(t, readFile(t, path)).Pixels, readPNG(t, want), 1)
	}
}

// Most random blocks are illegal, each in one of the specification's ten ways, or HDR.
func TestRandomASTCBlocksAgreeWithAstcenc(t *testing.T) {
	eachASTC(t, func(t *testing.T, block image.Point, dir string) {
		const count = 400
		texels, want := noise(16*count, byte(block.X*block.Y)), filepath.Join(dir, "want.png")
		for i := range count / 10 { // chance alone would give hardly any void extents
			texels[16*i], texels[16*i+1] = 0xfc, texels[16*i+1]&^2|1
		}
		runTool(t, "astcenc", "-dl", writeFile(t, dir, "a.astc", astcFile(block, block.X, count*block.Y, texels)), want)
		column, size := readPNG(t, want), 4*block.X*block.Y
		for i := range count {
			want := &image.NRGBA{Pix: column.Pix[i*size:][:size], Stride: 4 * block.X, Rect: image.Rectangle{Max: block}}
			img, err := texture.DecodeBytes(astcFile(block, block.X, block.Y, texels[16*i:][:16]), texture.Key{})
			switch {
			case err == nil:
				near(t, img.Pixels, want, 1)
			case !errors.Is(err, texture.ErrUndecodable) || !hasMagenta(want):
				t.Errorf("block %x: %v", texels[16*i:][:16], err)
			}
		}
	})
}

func hasMagenta(img *image.NRGBA) bool {
	for p := range slices.Chunk(img.Pix, 4) {
		if p[0] >= 254 && p[1] == 0 && p[2] >= 254 {
			return true
		}
	}
	return false
}

func TestWhatEtc1toolEncodes(t *testing.T) {
	file, want := filepath.Join(t.TempDir(), "a.pkm"), filepath.Join(t.TempDir(), "want.png")
	runTool(t, "etc1tool", fixturePath("rgb.png"), "--encode", "-o", file)
	runTool(t, "etc1tool", file, "--decode", "-o", want)
	near(t, decodeBytes(t, readFile(t, file)).Pixels, readPNG(t, want), 0)
}

// No decoder of ATC is packaged, so these are worked from the engine's formulas.
func TestATC(t *testing.T) {
	const (
		gradient  = "\x1f\x00\x00\xf8\xe4\x00\x00\x00" // red to blue; the first row has the indices 0 to 3
		withBlack = "\xff\xff\x10\x84\xe4\x00\x00\x00" // white and grey
	)
	for _, c := range []struct {
		name  string
		code  int
		block string
		want  []color.NRGBA
	}{
		{"gradient", 0x8c92, gradient, []color.NRGBA{{248, 4, 0, 255}, {162, 2, 81, 255}, {81, 1, 162, 255}, {0, 0, 248, 255}}},
		{"with black", 0x8c92, withBlack, []color.NRGBA{{0, 0, 0, 255}, {216, 222, 216, 255}, {248, 255, 248, 255}, {128, 130, 128, 255}}},
		{"explicit alpha", 0x8c93, "\x10\xf8\x00\x00\x00\x00\x00\x00" + gradient, []color.NRGBA{{248, 4, 0, 0}, {162, 2, 81, 17}, {81, 1, 162, 136}, {0, 0, 248, 255}}},
		{"interpolated alpha", 0x87ee, "\x46\x00\x88\x0e\x00\x00\x00\x00" + gradient, []color.NRGBA{{248, 4, 0, 70}, {162, 2, 81, 0}, {81, 1, 162, 60}, {0, 0, 248, 10}}},
	} {
		pixels := decodeBytes(t, ktx(c.code, 4, 1, []byte(c.block))).Pixels
		for x, want := range c.want {
			if got := pixels.NRGBAAt(x, 0); got != want {
				t.Errorf("%s: texel %d is %v, want %v", c.name, x, got, want)
			}
		}
	}
}

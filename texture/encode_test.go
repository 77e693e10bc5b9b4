package texture_test

import (
	"bytes"
	"compress/gzip"
	"compress/zlib"
	"image"
	"image/png"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/disintegration/imaging"

	"github.com/atlas/atlas/internal/sharedtest"
	"github.com/atlas/atlas/texture"
)

func noisePicture(width, height int) *image.NRGBA {
	return &image.NRGBA{Pix: noise(4*width*height, 1), Stride: 4 * width, Rect: image.Rect(0, 0, width, height)}
}

func encode(t testing.TB, img *image.NRGBA, e texture.Encoding) []byte {
	t.Helper()
	encoded, err := e.Encode(t.Context(), img)
	if err != nil {
		t.Fatal(err)
	}
	return encoded.File
}

func TestQuantizedPixelsSurviveEncoding(t *testing.T) {
	for _, format := range texture.UncompressedFormats() {
		for _, container := range []texture.Container{texture.PNG, texture.PVR2, texture.PVR3} {
			if !slices.Contains(container.Formats(), format) {
				continue
			}
			for wrapper := texture.Bare; wrapper <= texture.EncryptedCCZ; wrapper++ {
				img := noisePicture(37, 29)
				texture.Quantize(img, format, wrapper == texture.CCZ)
				got := decodeBytes(t, encode(t, img, texture.Encoding{Container: container, Wrapper: wrapper, Key: testKey, Format: format}))
				if !bytes.Equal(got.Pixels.Pix, img.Pix) || got.Wrapper != wrapper || got.Format != format && container != texture.PNG {
					t.Errorf("%v as %v in %v reads back otherwise, as %+v", format, container, wrapper, got.Info)
				}
			}
		}
	}
}

// The picture is large enough to be compressed in several pieces.
func TestTheStandardLibraryReadsWhatIsWritten(t *testing.T) {
	img := imaging.Resize(noisePicture(40, 40), 600, 500, imaging.Linear)
	for _, effort := range []texture.Effort{texture.Fast, texture.Normal, texture.Best} {
		got, err := png.Decode(bytes.NewReader(encode(t, img, texture.Encoding{Effort: effort})))
		if err != nil {
			t.Fatal(err)
		}
		near(t, imaging.Clone(got), img, 0)
	}
	pvr := func(wrapper texture.Wrapper) []byte {
		return encode(t, img, texture.Encoding{Container: texture.PVR2, Wrapper: wrapper})
	}
	fromGzip, gzipErr := inflated(gzip.NewReader(bytes.NewReader(pvr(texture.Gzip))))
	fromCCZ, cczErr := inflated(zlib.NewReader(bytes.NewReader(pvr(texture.CCZ)[16:])))
	if bare := pvr(texture.Bare); !bytes.Equal(fromGzip, bare) || !bytes.Equal(fromCCZ, bare) || !bytes.Equal(bare[52:], img.Pix) {
		t.Errorf("the wrapped files differ from the bare one: %v, %v", gzipErr, cczErr)
	}
}

func TestAnEncodingForetellsWhatIsProbed(t *testing.T) {
	img := noisePicture(13, 7)
	encodings := []texture.Encoding{etc1WithTwin, {Indexed: true}, {Container: texture.PVR3, Format: texture.ETC1, Premultiplied: true}}
	for _, container := range []texture.Container{texture.PNG, texture.JPEG, texture.PVR2, texture.PVR3, texture.PKM} {
		for _, format := range container.Formats() {
			encodings = append(encodings, texture.Encoding{Container: container, Format: format, Wrapper: texture.CCZ})
		}
	}
	for _, e := range encodings {
		got := sharedtest.Value(encodeWith(t, e, texture.Fast, img).Decode(texture.Key{})).Info
		got.FileBytes, got.TwinFileBytes, got.UnwrappedBytes = 0, 0, 0
		if want := e.Info("", img.Rect.Size()); got != want {
			t.Errorf("%+v is read as %+v, and was foretold as %+v", e, got, want)
		}
	}
}

func TestASTCFindsArmsOwnBuilds(t *testing.T) {
	dir := t.TempDir()
	if err := os.Symlink(sharedtest.Tool(t, "astcenc"), filepath.Join(dir, "astcenc-neon")); err != nil {
		t.Skip(err)
	}
	sharedtest.Must(t, os.WriteFile(filepath.Join(dir, "astcenc-avx2"), []byte("for another CPU"), 0o700))
	e, img := texture.Encoding{Container: texture.ASTC, Format: texture.ASTC5x4}, demoSprites(t)
	t.Setenv("PATH", dir)
	if got := quality(img, encodeWith(t, e, texture.Fast, img)); got < 30 {
		t.Errorf("got %.1f dB", got)
	}
	t.Setenv("PATH", t.TempDir())
	if err := e.Check(); err == nil || !strings.Contains(err.Error(), "astcenc-avx2") {
		t.Errorf("got %v", err)
	}
}

func TestEncodeJPEG(t *testing.T) {
	smooth := imaging.Resize(readPNG(t, fixturePath("rgb.png")), 256, 256, imaging.Gaussian)
	near(t, decodeBytes(t, encode(t, smooth, texture.Encoding{Container: texture.JPEG, Quality: 100})).Pixels, smooth, 5)
}

func TestEncodeRefusals(t *testing.T) {
	for _, e := range []texture.Encoding{{Container: texture.DDS}, {Format: texture.ETC1}, {Wrapper: texture.EncryptedCCZ}} {
		if _, err := e.Encode(t.Context(), noisePicture(1, 1)); err == nil {
			t.Errorf("%+v is written", e)
		}
	}
}

func TestPremultiplyUndoesUnpremultiply(t *testing.T) {
	img := image.NewNRGBA(image.Rect(0, 0, 256, 256))
	for i := range 256 * 256 {
		copy(img.Pix[4*i:], []byte{byte(min(i%256, i/256)), 0, 0, byte(i / 256)})
	}
	want := slices.Clone(img.Pix)
	texture.Unpremultiply(img)
	if half := img.NRGBAAt(64, 128); half.R != 128 {
		t.Errorf("64 under an alpha of 128 becomes %d", half.R)
	}
	if texture.Premultiply(img); !bytes.Equal(img.Pix, want) {
		t.Error("some colours have changed")
	}
}

func TestDitheringKeepsTheMeanLevel(t *testing.T) {
	for level := range 256 {
		img := image.NewNRGBA(image.Rect(0, 0, 4, 4))
		copy(img.Pix, bytes.Repeat([]byte{byte(level)}, 64))
		texture.Quantize(img, texture.RGBA4444, true)
		sum := 0
		for _, v := range img.Pix {
			sum += int(v)
		}
		if off := sum - 64*level; off < -64 || off > 64 {
			t.Errorf("level %d dithers to a mean of %g", level, float64(sum)/64)
		}
	}
}

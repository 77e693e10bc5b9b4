package texture_test

import (
	"errors"
	"image"
	"slices"
	"strings"
	"testing"

	"github.com/atlas/atlas/texture"
)

// fuzzKind starts from the fixtures whose kind has the given words.
func fuzzKind(f *testing.F, kind string) {
	for _, fixture := range fixtures(f) {
		if strings.HasSuffix(fixture.Kind, kind) {
			f.Add(readFile(f, fixturePath(fixture.File)))
		}
	}
	f.Fuzz(func(t *testing.T, file []byte) {
		// A few bytes of PNG or WebP can truly hold a huge picture, which would only slow the search.
		if info, err := texture.ProbeBytes(file, testKey); err == nil && info.Width*info.Height > 1<<20 {
			return
		}
		img, err := texture.DecodeBytes(file, testKey)
		if err != nil {
			causes := []error{texture.ErrEmpty, texture.ErrLFSPointer, texture.ErrNotTexture, texture.ErrWrongKey,
				texture.ErrUnsupported, texture.ErrUndecodable, texture.ErrMalformed, texture.ErrTooLarge}
			if !slices.ContainsFunc(causes, func(cause error) bool { return errors.Is(err, cause) }) {
				t.Fatalf("an error without a cause: %v", err)
			}
			return
		}
		up := texture.Engine{Device: texture.AndroidETC1}.Upload(img.Info, "RGBA4444")
		if got := img.Sampled(up); got.Rect != image.Rect(0, 0, img.Width, img.Height) || len(got.Pix) != 4*img.Width*img.Height || up.Bytes <= 0 {
			t.Fatalf("%+v has the bounds %v and costs %d bytes", img.Info, got.Rect, up.Bytes)
		}
	})
}

func FuzzPNG(f *testing.F)           { fuzzKind(f, "PNG") }
func FuzzJPEG(f *testing.F)          { fuzzKind(f, "JPEG") }
func FuzzWebP(f *testing.F)          { fuzzKind(f, "WebP") }
func FuzzTIFF(f *testing.F)          { fuzzKind(f, "TIFF") }
func FuzzBMP(f *testing.F)           { fuzzKind(f, "BMP") }
func FuzzPVR2(f *testing.F)          { fuzzKind(f, "PVR v2") }
func FuzzPVR3(f *testing.F)          { fuzzKind(f, "PVR v3") }
func FuzzPKM(f *testing.F)           { fuzzKind(f, "PKM") }
func FuzzKTX(f *testing.F)           { fuzzKind(f, "KTX") }
func FuzzDDS(f *testing.F)           { fuzzKind(f, "DDS") }
func FuzzASTCContainer(f *testing.F) { fuzzKind(f, "ASTC") }
func FuzzCCZ(f *testing.F)           { fuzzKind(f, "CCZ") }
func FuzzGzip(f *testing.F)          { fuzzKind(f, "gzip") }

func FuzzTGA(f *testing.F) {
	f.Add([]byte(tga))
	fuzzKind(f, "TGA")
}

// fuzzBlocks checks that any blocks decode, and that cutting an image short of
// whole blocks changes none of the texels that are left.
func fuzzBlocks(f *testing.F, glCodes ...int) {
	for i := range glCodes {
		f.Add(uint8(i), uint8(1), uint8(2), noise(64, byte(i)))
	}
	f.Fuzz(func(t *testing.T, which, cutX, cutY uint8, texels []byte) {
		code, texels := glCodes[int(which)%len(glCodes)], slices.Concat(texels, make([]byte, 64))
		first, _ := texture.ProbeBytes(ktx(code, 1, 1, texels), texture.Key{})
		block := first.Format.Block()
		whole, err := texture.DecodeBytes(ktx(code, 2*block.X, 2*block.Y, texels), texture.Key{})
		if err != nil {
			wantError(t, err, texture.ErrUndecodable, "HDR")
			return
		}
		cut := decodeBytes(t, ktx(code, 2*block.X-int(cutX)%block.X, 2*block.Y-int(cutY)%block.Y, texels)).Pixels
		near(t, cut, whole.Pixels.SubImage(cut.Rect).(*image.NRGBA), 0)
	})
}

func FuzzETCBlocks(f *testing.F) { fuzzBlocks(f, 0x8d64, 0x9274, 0x9278) }
func FuzzDXTBlocks(f *testing.F) { fuzzBlocks(f, 0x83f1, 0x83f2, 0x83f3) }
func FuzzATCBlocks(f *testing.F) { fuzzBlocks(f, 0x8c92, 0x8c93, 0x87ee) }

func FuzzASTCBlocks(f *testing.F) {
	var codes []int
	for i := range int(texture.ASTC12x12-texture.ASTC4x4) + 1 {
		codes = append(codes, 0x93b0+i)
	}
	fuzzBlocks(f, codes...)
}

func FuzzPVRTCBlocks(f *testing.F) {
	f.Add(uint8(1), uint8(4), uint8(3), noise(64, 0))
	f.Add(uint8(3), uint8(0), uint8(5), noise(128, 1))
	f.Fuzz(func(t *testing.T, code, logWidth, logHeight uint8, texels []byte) {
		slow := slowPVRTC{
			data: slices.Concat(texels, make([]byte, 512)), width: 1 << (logWidth % 6), height: 1 << (logHeight % 6),
			blockWidth: []int{8, 8, 4, 4}[code%4], opaque: code%2 == 0,
		}
		near(t, decodeBytes(t, pvr3(int(code%4), slow.width, slow.height, slow.data)).Pixels, slow.decode(), 0)
	})
}

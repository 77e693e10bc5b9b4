package texture_test

import (
	"bytes"
	"compress/gzip"
	"compress/zlib"
	"encoding/binary"
	"errors"
	"image"
	"io"
	"path/filepath"
	"strings"
	"testing"

	"github.com/atlas/atlas/internal/pixeltest"
	"github.com/atlas/atlas/internal/sharedtest"
	"github.com/atlas/atlas/texture"
)

// recorded is what cocos2d-x 3.17.2 made of a texture, on a desktop GPU.
type recorded struct {
	Texture        string
	Loaded         bool
	Width, Height  int
	Format         texture.PixelFormat `json:"pixel_format"`
	BitsPerPixel   int                 `json:"bpp"`
	Bytes          int64
	Premultiplied  bool
	Levels         int       `json:"mipmap_levels"`
	AlphaTexture   bool      `json:"alpha_texture"`
	Software       bool      `json:"software_decoded"`
	DrawsBlack     bool      `json:"draws_black"`
	WithGPUSupport *recorded `json:"with_gpu_support"`
	Pixels         string
}

func (want *recorded) check(t *testing.T, info texture.Info, up texture.Upload) {
	t.Helper()
	if info.Width != want.Width || info.Height != want.Height || up.Format != want.Format ||
		up.Format.BitsPerPixel() != want.BitsPerPixel || up.EngineBytes != want.Bytes || info.Levels != want.Levels || up.Refusal != nil {
		t.Errorf("got %+v\nas %+v\nwant %+v", info, up, *want)
	}
}

// corpusKey is the key that an encrypted file's makers published.
func corpusKey(path string) texture.Key {
	if strings.Contains(path, "protection") {
		return texture.Key{0x7773cde6, 0xc377ab1a, 0xa14f8d0f, 0x71216046}
	}
	return texture.Key{0xaaaaaaaa, 0xbbbbbbbb, 0xcccccccc, 0xdddddddd}
}

var refusedByName = map[string]string{
	"test_image-bad_encoding.pvr":   "PVR v2 pixel format 0x61",
	"test_image_pvrtcii2bpp_v3.pvr": "PVRTC-II",
	"test_image_pvrtcii4bpp_v3.pvr": "PVRTC-II",
}

func TestRecordedTextures(t *testing.T) {
	for _, want := range sharedtest.Lines[recorded](t, sharedtest.Path(t, "engine", "textures.jsonl")) {
		t.Run(strings.TrimPrefix(want.Texture, "corpus/"), func(t *testing.T) {
			t.Parallel()
			path := sharedtest.Path(t, want.Texture)
			img, err := texture.Decode(path, corpusKey(path))
			if name, refused := refusedByName[filepath.Base(path)]; refused {
				if !errors.Is(err, texture.ErrUndecodable) && !errors.Is(err, texture.ErrUnsupported) || !strings.Contains(err.Error(), name) {
					t.Fatalf("got %v, want a refusal of %s", err, name)
				}
				return
			}
			if err != nil {
				t.Fatal(err)
			}
			if info, err := texture.Probe(path, corpusKey(path)); err != nil || info != img.Info {
				t.Errorf("Probe gives %+v, %v; Decode gives %+v", info, err, img.Info)
			}
			if want.WithGPUSupport != nil {
				withSupport := texture.Engine{}
				if img.Format == texture.BGRA8888 {
					withSupport.Device = texture.IOSMetal
				}
				want.WithGPUSupport.check(t, img.Info, withSupport.Upload(img.Info, ""))
			}
			if want.Loaded {
				want.checkDesktop(t, img)
			}
		})
	}
}

func (want *recorded) checkDesktop(t *testing.T, img *texture.Image) {
	up := texture.Engine{Device: texture.Desktop}.Upload(img.Info, "")
	want.check(t, img.Info, up)
	if up.Premultiplied != want.Premultiplied || up.Fallback != want.Software ||
		img.LacksLevels() != want.DrawsBlack || (img.Twin != "") != want.AlphaTexture {
		t.Errorf("got %+v\nas %+v\nwant %+v", img.Info, up, *want)
	}
	if want.Pixels == "" {
		return
	}
	file, dump := readFile(t, sharedtest.Path(t, want.Texture)), readPNG(t, sharedtest.Path(t, "engine", want.Pixels))
	if img.MaliAlpha != "" { // only the game's own shader joins a Mali twin
		img = decodeBytes(t, file)
	}
	levels := 0
	switch format := img.Format; {
	case strings.HasPrefix(format.String(), "PVRTC"):
		checkRecordedPVRTC(t, file, img, dump)
		return
	case format == texture.ATCInterpolatedAlpha:
		img, levels = decodeBytes(t, withoutMiddleAlphaBits(file)), 1
	case format == texture.ATCRGB: // the engine cuts holes where the format has black
		for i := 3; i < len(dump.Pix); i += 4 {
			dump.Pix[i] = 255
		}
	case img.Container == texture.DDS:
		levels = 2
	case img.Container == texture.JPEG: // which leaves the rounding of its inverse DCT to the decoder
		pixeltest.Near(t, img.Sampled(up), (*image.RGBA)(dump), 2, 0.999)
		levels = 3
	}
	near(t, (*image.NRGBA)(img.Sampled(up)), dump, levels)
}

// withoutMiddleAlphaBits does to a KTX what the engine's ATC decoder does in
// reading it: it masks each alpha index with 5, where the format needs 7.
func withoutMiddleAlphaBits(file []byte) []byte {
	const firstBlock, mask = 68, 0o5555555555555555<<16 | 0xffff
	for block := file[firstBlock:]; len(block) >= 16; block = block[16:] {
		binary.LittleEndian.PutUint64(block, binary.LittleEndian.Uint64(block)&mask)
	}
	return file
}

// checkRecordedPVRTC goes by way of the slow decoder, because the engine's
// departs from the specification, which a GPU follows.
func checkRecordedPVRTC(t *testing.T, file []byte, img *texture.Image, dump *image.NRGBA) {
	var err error
	switch img.Wrapper {
	case texture.Gzip:
		file, err = inflated(gzip.NewReader(bytes.NewReader(file)))
	case texture.CCZ:
		file, err = inflated(zlib.NewReader(bytes.NewReader(file[16:])))
	default:
	}
	if err != nil {
		t.Fatal(err)
	}
	slow := slowPVRTC{
		data:  file[len(file)-int(img.Format.Bytes(img.Width, img.Height, img.Levels)):],
		width: img.Width, height: img.Height, blockWidth: img.Format.Block().X, opaque: !img.HasAlpha(),
	}
	near(t, img.Pixels, slow.decode(), 0)
	slow.engineFaults = true
	near(t, slow.decode(), dump, 0)
}

func inflated(r io.Reader, err error) ([]byte, error) {
	if err != nil {
		return nil, err
	}
	return io.ReadAll(r)
}

package texture_test

import (
	"bytes"
	"encoding/binary"
	"image"
	"image/color"
	"slices"
	"testing"

	"github.com/atlas/atlas/internal/pixeltest"
	"github.com/atlas/atlas/internal/sharedtest"
	"github.com/atlas/atlas/texture"
)

func decodeUpload(t *testing.T, path string) []*image.RGBA {
	t.Helper()
	info, err := texture.Probe(path, texture.Key{})
	sharedtest.Must(t, err)
	levels, err := texture.DecodeUpload(path, texture.Key{}, texture.Engine{}.Upload(info, ""))
	sharedtest.Must(t, err)
	return levels
}

func TestEachMipLevelIsDecoded(t *testing.T) {
	const rgba, unsignedByte = 0x1908, 0x1401
	sizes := []image.Point{{8, 2}, {4, 1}, {2, 1}, {1, 1}}
	pvr := words("PVR\x03", 0, int(binary.LittleEndian.Uint32([]byte("rgba"))), 0x08080808, 0, 0, 2, 8, 1, 1, 1, len(sizes), 0)
	khronos := words("\xabKTX 11\xbb\r\n\x1a\n", 0x04030201, unsignedByte, 1, rgba, rgba, rgba, 8, 2, 0, 0, 1, len(sizes), 0)
	var want [][]byte
	for i, size := range sizes {
		texels := noise(4*size.X*size.Y, byte(i))
		want, pvr, khronos = append(want, texels), append(pvr, texels...), slices.Concat(khronos, words("", len(texels)), texels)
	}
	for name, file := range map[string][]byte{"a.pvr": pvr, "a.pvr.gz": gzipped(pvr), "a.ktx": khronos} {
		got := decodeUpload(t, writeFile(t, t.TempDir(), name, file))
		if !slices.EqualFunc(got, want, func(level *image.RGBA, texels []byte) bool { return bytes.Equal(level.Pix, texels) }) {
			t.Errorf("%s: got %v, want %v", name, got, want)
		}
	}
	if _, err := texture.DecodeUpload(writeFile(t, t.TempDir(), "cut.ktx", khronos[:len(khronos)-1]), texture.Key{}, texture.Upload{}); err == nil {
		t.Error("a file that lacks a byte of its last level was decoded")
	}
}

// An exporter makes each level by shrinking, which keeps the mean colour.
func TestRealMipLevelsLookLikeTheirBase(t *testing.T) {
	mean := func(img *image.RGBA) color.RGBA {
		var sums [4]int
		for i, v := range img.Pix {
			sums[i%4] += 4 * int(v)
		}
		n := len(img.Pix)
		return color.RGBA{uint8(sums[0] / n), uint8(sums[1] / n), uint8(sums[2] / n), uint8(sums[3] / n)}
	}
	for _, name := range []string{"logo-mipmap.pvr", "test_image_rgb888_v3.pvr", "test_256x256_ATC_RGB_mipmaps.ktx", "water_2_dxt5.dds"} {
		levels := decodeUpload(t, sharedtest.Path(t, "corpus", "eng-textures", name))
		if last := levels[len(levels)-1].Rect.Size(); last != image.Pt(1, 1) {
			t.Errorf("%s: the last level is %v", name, last)
		}
		for i, level := range levels[:5] {
			if got, want := mean(level), mean(levels[0]); pixeltest.Distance(got, want) > 12 {
				t.Errorf("%s: level %d has the mean %v, and the base %v", name, i, got, want)
			}
		}
	}
}

func TestAnETC1PairIsLeftForTheShaderToMultiply(t *testing.T) {
	path := fixturePath("engine_pair.pkm")
	pair, err := texture.Decode(path, texture.Key{})
	sharedtest.Must(t, err)
	if up := (texture.Engine{}).Upload(pair.Info, ""); !up.Premultiplied || !up.ShaderMultiplies {
		t.Errorf("the upload is %+v", up)
	}
	near(t, (*image.NRGBA)(decodeUpload(t, path)[0]), pair.Pixels, 0)
}

func TestAShortMipChainDrawsBlack(t *testing.T) {
	levels := decodeUpload(t, sharedtest.Path(t, "corpus", "eng-textures", "grossini_128x256_mipmap.pvr"))
	if len(levels) != 1 || !bytes.Equal(levels[0].Pix, bytes.Repeat([]byte{0, 0, 0, 255}, 128*256)) {
		t.Error("the engine draws this texture opaque black")
	}
}

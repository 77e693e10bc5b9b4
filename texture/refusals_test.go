package texture_test

import (
	"bytes"
	"encoding/binary"
	"errors"
	"io/fs"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/atlas/atlas/internal/limit"
	"github.com/atlas/atlas/texture"
)

func wantError(t *testing.T, err, cause error, words string) {
	t.Helper()
	if !errors.Is(err, cause) || !strings.Contains(err.Error(), words) {
		t.Errorf("got %v; want %q with %q", err, cause, words)
	}
}

// tga is two pixels of 24 bits.
const tga = "\x00\x00\x02\x00\x00\x00\x00\x00\x00\x00\x00\x00\x02\x00\x01\x00\x18\x00bgrbgr"

// allocated is the bytes that do takes from the heap, freed or not.
func allocated(do func()) uint64 {
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	do()
	runtime.ReadMemStats(&after)
	return after.TotalAlloc - before.TotalAlloc
}

func TestBadFilesAreRefusedBeforeTheMemoryIsTaken(t *testing.T) {
	const big, little = "\x00\x00\x40\x00", "\x00\x40\x00\x00" // 16384, the limit
	zeros := pvr3(6, 64, 64, make([]byte, 32<<20))
	jpegSize := bytes.Index(readFile(t, fixturePath("444.jpg")), []byte("\xff\xc0")) + 5
	tiff := patched(t, "rgb.tiff", 18, little)
	copy(tiff[30:], little)
	for _, c := range []struct {
		name  string
		file  []byte
		cause error
		words string
	}{
		{"empty", nil, texture.ErrEmpty, ""},
		{"text", []byte("hello, world"), texture.ErrNotTexture, `"hello, w"`},
		{"LFS", []byte("version https://git-lfs.github.com/spec/v1\n"), texture.ErrLFSPointer, ""},
		{"GIF", []byte("GIF89a"), texture.ErrUnsupported, "GIF"},
		{"TGA", []byte(tga), texture.ErrUndecodable, "TGA"},
		{"KTX 2", []byte("\xabKTX 20\xbb\r\n\x1a\n"), texture.ErrUnsupported, "KTX 2"},
		{"big-endian KTX", patched(t, "etc1.ktx", 12, "\x04\x03\x02\x01"), texture.ErrUnsupported, "big-endian"},
		{"cube map", patched(t, "etc1.ktx", 52, "\x06"), texture.ErrUnsupported, "cube map"},
		{"3D ASTC", patched(t, "astc4x4.astc", 6, "\x04"), texture.ErrUnsupported, "3D"},
		{"ASTC 7x7", patched(t, "astc4x4.astc", 4, "\x07\x07"), texture.ErrMalformed, "7x7"},
		{"HDR ASTC", patched(t, "astc4x4.astc", 17, "\xff"), texture.ErrUndecodable, "HDR"},
		{"PVRTC-II", pvr3(5, 8, 8, make([]byte, 32)), texture.ErrUndecodable, "PVRTC-II"},
		{"BC6H", pvr3(14, 4, 4, make([]byte, 16)), texture.ErrUndecodable, "HDR"},
		{"PVRTC of 12x8", pvr3(3, 12, 8, make([]byte, 48)), texture.ErrMalformed, "powers of two"},
		{"DXT2", patched(t, "dxt3.dds", 87, "2"), texture.ErrUnsupported, "DXT2"},
		{"animated WebP", patched(t, "lossy_alpha.webp", 20, "\x12"), texture.ErrUnsupported, "animated"},
		{"RLE BMP", patched(t, "palette.bmp", 30, "\x01"), texture.ErrUndecodable, "compression 1"},
		{"OS/2 BMP", patched(t, "rgb.bmp", 14, "\x0c"), texture.ErrUndecodable, "OS/2"},
		{"arithmetic JPEG", patched(t, "444.jpg", jpegSize-4, "\xc9"), texture.ErrUndecodable, "arithmetic"},
		{"progressive JPEG with restarts", append([]byte("\xff\xd8\xff\xdd\x00\x04\x00\x02"), readFile(t, fixturePath("progressive.jpg"))[2:]...), texture.ErrUndecodable, "restart"},
		{"PKM's padding", patched(t, "etc1.pkm", 8, "\x00\x40"), texture.ErrMalformed, "padded"},
		{"no width", pvr3(6, 0, 4, nil), texture.ErrMalformed, "0x4"},
		{"17 levels", patched(t, "dxt1.dds", 28, "\x11"), texture.ErrMalformed, "17 mip levels"},

		{"PVR past the limit", pvr3(6, 1<<31, 1<<31, nil), texture.ErrTooLarge, "16384"},
		{"PNG past the limit", patched(t, "rgba.png", 16, "\x00\x01\x00\x00"), texture.ErrTooLarge, "65536x19"},
		{"huge PNG", patched(t, "rgba.png", 16, big+big), texture.ErrMalformed, "truncated"},
		{"huge JPEG", patched(t, "444.jpg", jpegSize, "\x40\x00\x40\x00"), texture.ErrMalformed, "truncated"},
		{"huge WebP", patched(t, "lossy.webp", 26, "\xff\x3f\xff\x3f"), texture.ErrMalformed, "truncated"},
		{"huge WebP with padding", append(patched(t, "lossy.webp", 26, "\xff\x3f\xff\x3f"), make([]byte, 1<<20)...), texture.ErrMalformed, "truncated"},
		{"huge TIFF", tiff, texture.ErrMalformed, "truncated"},
		{"huge BMP", patched(t, "rgb.bmp", 18, little+little), texture.ErrMalformed, "truncated"},
		{"huge PVR v2", patched(t, "rgba8888_v2.pvr", 4, little+little), texture.ErrMalformed, "truncated"},
		{"huge PVR v3", pvr3(6, 16384, 16384, nil), texture.ErrMalformed, "truncated"},
		{"huge PKM", patched(t, "etc1.pkm", 8, strings.Repeat("\x40\x00", 4)), texture.ErrMalformed, "truncated"},
		{"huge KTX", ktx(0x9278, 16384, 16384, nil), texture.ErrMalformed, "truncated"},
		{"huge DDS", patched(t, "dxt5.dds", 12, little+little), texture.ErrMalformed, "truncated"},
		{"huge ASTC", patched(t, "astc12x12.astc", 7, little[:3]+little[:3]), texture.ErrMalformed, "truncated"},

		{"CCZ past its length", ccz(zeros, 4096), texture.ErrMalformed, "inflates past its stated length of 4096"},
		{"CCZ past a tiny length", ccz(zeros, 10), texture.ErrMalformed, "inflates past"},
		{"CCZ short of its length", ccz(pvr3(6, 16384, 16384, noise(256<<10, 0)), 200<<20), texture.ErrMalformed, "truncated"},
		{"CCZ with an impossible length", ccz(zeros[:4096], 1<<30), texture.ErrMalformed, "cannot inflate"},
		{"CCZ past the limit", ccz(nil, 1<<32-1), texture.ErrTooLarge, "limit"},
		{"bzip2 CCZ", patched(t, "noise.pvr.ccz", 5, "\x01"), texture.ErrUnsupported, "method 1"},
		{"CCZ in gzip", gzipped(readFile(t, fixturePath("noise.pvr.ccz"))), texture.ErrNotTexture, "CCZ!"},
	} {
		t.Run(c.name, func(t *testing.T) {
			var err error
			if taken := allocated(func() { _, err = texture.DecodeBytes(c.file, testKey) }); taken > 4<<20 {
				t.Errorf("it took %d bytes", taken)
			}
			wantError(t, err, c.cause, c.words)
		})
	}
}

func TestTruncatedFilesAreRefused(t *testing.T) {
	dir := t.TempDir()
	for _, f := range fixtures(t) {
		whole := readFile(t, fixturePath(f.File))
		for _, length := range []int{1, 5, 15, len(whole) / 2, len(whole) - 13} {
			path := writeFile(t, dir, "cut", whole[:length])
			_, err := texture.Decode(path, testKey)
			if !strings.Contains(f.Kind, " in ") { // a wrapper is inflated only as far as the header
				_, err = texture.Probe(path, testKey)
			}
			if err == nil {
				t.Errorf("%s is read with %d of its %d bytes", f.File, length, len(whole))
			}
		}
	}
}

func TestBytesAfterTheEndAreIgnored(t *testing.T) {
	for _, f := range fixtures(t) {
		whole := readFile(t, fixturePath(f.File))
		t.Run(f.File, func(t *testing.T) {
			near(t, decodeBytes(t, append(whole, make([]byte, 16)...)).Pixels, decodeBytes(t, whole).Pixels, 0)
		})
	}
}

func TestPaddingInsideAWrapperTakesNoMemory(t *testing.T) {
	padded := pvr3(6, 64, 64, make([]byte, 32<<20))
	file := ccz(padded, len(padded))
	if taken := allocated(func() { decodeBytes(t, file) }); taken > 4<<20 {
		t.Errorf("it took %d bytes", taken)
	}
}

func TestProbeInflatesOnlyTheHeader(t *testing.T) {
	texels := pvr3(6, 1024, 1024, noise(512<<10, 0))
	file := ccz(texels, len(texels))
	clear(file[len(file)/2:])
	path := writeFile(t, t.TempDir(), "a.pvr.ccz", file)
	if info, err := texture.Probe(path, texture.Key{}); err != nil || info.Width != 1024 {
		t.Errorf("got %+v, %v", info, err)
	}
	_, err := texture.Decode(path, texture.Key{})
	wantError(t, err, texture.ErrMalformed, path+": damaged CCZ")
}

// A header and a length that do not fit each other are noticed without decoding.
func TestProbeDoubtsAnUnlikelyLength(t *testing.T) {
	texels := pvr3(6, 64, 64, noise(2048, 0))
	endless := append(bytes.Clone(texels), make([]byte, limit.WrapperSlackBytes+2<<20)...)
	flood := ccz(endless, len(endless))
	understated := append(binary.BigEndian.AppendUint32(bytes.Clone(flood[:12]), uint32(len(texels))), flood[16:]...)
	for _, c := range []struct {
		name  string
		file  []byte
		cause error
		words string
	}{
		{"CCZ far longer than its picture", flood, texture.ErrTooLarge, "inflates past 129.0 MiB"},
		{"CCZ far longer than it states", understated, texture.ErrMalformed, "stated length of 2100"},
		{"gzip cut where its last bytes could be a length", append(gzipped(texels)[:2000], 0, 0, 0x18, 0), texture.ErrMalformed, "gzip: the file is truncated"},
		{"gzip cut where they could not", append(gzipped(texels)[:2000], 0, 0, 0, 0xf0), texture.ErrMalformed, "gzip: the file is truncated"},
	} {
		t.Run(c.name, func(t *testing.T) {
			_, err := texture.ProbeBytes(c.file, testKey)
			wantError(t, err, c.cause, c.words)
		})
	}
}

func TestFormatsThatAreNotDecodedAreStillPriced(t *testing.T) {
	info, err := texture.Probe(writeFile(t, t.TempDir(), "a.pvr", pvr3(5, 64, 64, make([]byte, 2048))), texture.Key{})
	if up := (texture.Engine{}).Upload(info, ""); err != nil || up.Bytes != 2048 || !strings.Contains(up.RefusalMessage(), "PVRTC-II") {
		t.Errorf("got %+v, %v", up, err)
	}
	info, err = texture.Probe(writeFile(t, t.TempDir(), "a.tga", []byte(tga)), texture.Key{})
	if up := (texture.Engine{}).Upload(info, ""); err != nil || up.Bytes != 8 || info.Format != texture.RGB888 || up.Refusal != nil {
		t.Errorf("got %+v, %v", up, err)
	}
}

func TestKeys(t *testing.T) {
	path := fixturePath("encrypted.pvr.ccz")
	_, err := texture.Probe(path, texture.Key{})
	wantError(t, err, texture.ErrMissingKey, "give the game's key")
	_, err = texture.Probe(path, texture.Key{1, 2, 3, 5})
	wantError(t, err, texture.ErrWrongKey, path)

	unsummed := patched(t, "encrypted.pvr.ccz", 8, "\x00\x00\x00\x00") // which a release build loads
	near(t, decodeBytes(t, unsummed).Pixels, decodeBytes(t, readFile(t, path)).Pixels, 0)
	_, err = texture.DecodeBytes(readFile(t, path)[:400], testKey)
	wantError(t, err, texture.ErrMalformed, "truncated")

	for _, text := range []string{"00000001000000020000000300000004", "0x1, 0x2, 0X3, 0x00000004", " 1 2 3 4\n", "00000001-00000002-00000003-00000004"} {
		if key, err := texture.ParseKey(text); key != testKey || err != nil {
			t.Errorf("ParseKey(%q) = %v, %v", text, key, err)
		}
	}
	for _, text := range []string{"secret", "1 2 3", "1 2 3 123456789", "0000000100000002000000030000000g"} {
		if _, err := texture.ParseKey(text); err == nil || strings.Contains(err.Error(), text) {
			t.Errorf("ParseKey(%q) gives %v; want an error that does not repeat the key", text, err)
		}
	}
}

func TestMissingFile(t *testing.T) {
	_, err := texture.Decode(filepath.Join(t.TempDir(), "absent.png"), texture.Key{})
	wantError(t, err, fs.ErrNotExist, "absent.png")
}

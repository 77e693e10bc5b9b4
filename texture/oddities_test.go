package texture_test

import (
	"bytes"
	"compress/zlib"
	"encoding/binary"
	"image/color"
	"slices"
	"strings"
	"testing"

	"github.com/atlas/atlas/internal/pngfile"
	"github.com/atlas/atlas/texture"
)

// These are files that the engine's libraries read, and Go's do not or read otherwise.

func TestPNGsOfWhichLibpngOnlyWarns(t *testing.T) {
	chunk := func(name, body string) string { return string(pngfile.AppendChunk(nil, name, []byte(body))) }
	idat := func(rows, after string) string {
		var stream bytes.Buffer
		w := zlib.NewWriter(&stream)
		_, _ = w.Write([]byte(rows))
		w.Close()
		return chunk("IDAT", stream.String()+after)
	}
	const grey, rgb, palette, rgba = "\x00", "\x02", "\x03", "\x06"
	for _, c := range []struct {
		name, colourType, chunks string
		format                   texture.PixelFormat
		pixel                    string
	}{
		{"damaged text", rgba, "\x00\x00\x00\x01tEXtx\x00\x00\x00\x00" + idat("\x00abcd", ""), texture.RGBA8888, "abcd"},
		{"tRNS beside alpha", rgba, chunk("tRNS", "\x00a\x00b\x00c") + idat("\x00abcd", ""), texture.RGBA8888, "abcd"},
		{"tRNS too short", rgb, chunk("tRNS", "\x00a") + idat("\x00abc", ""), texture.RGB888, "abc\xff"},
		{"tRNS longer than the palette", palette, chunk("PLTE", "abc") + chunk("tRNS", "de") + idat("\x00\x00", ""), texture.RGB888, "abc\xff"},
		{"tRNS after the pixels", grey, idat("\x00a", "") + chunk("tRNS", "\x00a"), texture.I8, "aaa\xff"},
		{"tRNS with a wrong checksum", rgb, "\x00\x00\x00\x06tRNS\x00a\x00b\x00cxxxx" + idat("\x00abc", ""), texture.RGB888, "abc\xff"},
		{"the same for a palette", palette, chunk("PLTE", "abc") + "\x00\x00\x00\x01tRNSdxxxx" + idat("\x00\x00", ""), texture.RGB888, "abc\xff"},
		{"tRNS twice", palette, chunk("PLTE", "abc") + chunk("tRNS", "d") + chunk("tRNS", "e") + idat("\x00\x00", ""), texture.RGBA8888, "abcd"},
		{"a palette for grey", grey, chunk("PLTE", "xyz") + idat("\x00a", ""), texture.I8, "aaa\xff"},
		{"a row too many", rgba, idat("\x00abcd\x00efgh", ""), texture.RGBA8888, "abcd"},
		{"bytes after the stream", rgba, idat("\x00abcd", strings.Repeat("x", 5000)), texture.RGBA8888, "abcd"},
	} {
		t.Run(c.name, func(t *testing.T) {
			ihdr := chunk("IHDR", "\x00\x00\x00\x01\x00\x00\x00\x01\x08"+c.colourType+"\x00\x00\x00")
			img := decodeBytes(t, []byte(pngfile.Magic+ihdr+c.chunks+pngfile.End))
			if img.Format != c.format || string(img.Pixels.Pix) != c.pixel {
				t.Errorf("got %q in %v, want %q in %v", img.Pixels.Pix, img.Format, c.pixel, c.format)
			}
		})
	}
}

func TestJPEGsThatOnlyLibjpegDecodesArePricedAndNotCalledDamaged(t *testing.T) {
	frame := bytes.Index(readFile(t, fixturePath("444.jpg")), []byte("\xff\xc0"))
	for name, file := range map[string][]byte{
		"luma at three times the chroma": patched(t, "444.jpg", frame+11, "\x31"),
		"blue finer than red":            patched(t, "444.jpg", frame+11, "\x22\x00\x02\x22"),
		"arithmetic coding":              patched(t, "444.jpg", frame+1, "\xc9"),
	} {
		if info, err := texture.ProbeBytes(file, testKey); err != nil || info.Width != 23 || (texture.Engine{}).Check(info) != nil {
			t.Errorf("%s: got %+v, %v", name, info, err)
		}
		_, err := texture.DecodeBytes(file, testKey)
		wantError(t, err, texture.ErrUndecodable, "JPEG feature")
	}
}

func TestEXIFOrientationIsReportedAndNotObeyed(t *testing.T) {
	jpeg, png := readFile(t, fixturePath("444.jpg")), readFile(t, fixturePath("rgb.png"))
	const afterIHDR = 33
	for exif, want := range map[string]int{
		"MM\x00*\x00\x00\x00\x08\x00\x01\x01\x12\x00\x03\x00\x00\x00\x01\x00\x06\x00\x00": 6,
		"II*\x00\x08\x00\x00\x00\x01\x00\x12\x01\x03\x00\x01\x00\x00\x00\x03\x00\x00\x00": 3,
		"II*\x00\x08\x00\x00\x00\x01\x00\x12\x01\x03\x00\x01\x00\x00\x00\x01\x00\x00\x00": 0,
		"II*\x00\xff\xff\xff\xff": 0,
	} {
		for _, file := range [][]byte{
			slices.Concat(jpeg[:2], []byte{0xff, 0xe1, 0, byte(8 + len(exif))}, []byte("Exif\x00\x00"+exif), jpeg[2:]),
			slices.Concat(png[:afterIHDR], pngfile.AppendChunk(nil, "eXIf", []byte(exif)), png[afterIHDR:]),
		} {
			if img := decodeBytes(t, file); img.Orientation != want || img.Width != 23 {
				t.Errorf("%q in a %v: got %+v, want orientation %d", exif, img.Container, img.Info, want)
			}
		}
	}
}

func TestMaliAlphaIsMergedButNotDrawn(t *testing.T) {
	img, err := texture.Decode(fixturePath("mali_pair.pkm"), texture.Key{})
	if err != nil {
		t.Fatal(err)
	}
	up := texture.Engine{}.Upload(img.Info, "")
	if img.Pixels.Opaque() || !img.Sampled(up).Opaque() || up.Bytes != 240 || !strings.Contains(up.Misdrawn.Fix, "mali_pair.pkm@alpha") {
		t.Errorf("got %+v as %+v", img.Info, up)
	}
}

func TestFourthByteOfAPlainBMP(t *testing.T) {
	for _, c := range []struct {
		height     int
		rows, want string
	}{
		{2, "bgr\x00BGR\x80", "RGB\x80rgb\x00"},
		{-2, "bgr\x00BGR\x80", "rgb\x00RGB\x80"},
		{2, "bgr\x00BGR\x00", "RGB\xffrgb\xff"},
	} {
		file := append(words("BM", 62, 0, 54, 40, 1, c.height, 32<<16|1, 0, 8, 0, 0, 0, 0), c.rows...)
		if got := decodeBytes(t, file).Pixels.Pix; string(got) != c.want {
			t.Errorf("%q with a height of %d gives %q, want %q", c.rows, c.height, got, c.want)
		}
	}
}

func TestTIFFWithAnUnnamedFourthChannel(t *testing.T) {
	for start, order := range map[string]binary.AppendByteOrder{"II*\x00": binary.LittleEndian, "MM\x00*": binary.BigEndian} {
		// The pixel, its four depths, and the directory.
		file := append(order.AppendUint32([]byte(start), 20), "abcd"...)
		file = order.AppendUint16(append(file, bytes.Repeat(order.AppendUint16(nil, 8), 4)...), 8)
		for _, entry := range [][2]uint16{{256, 1}, {257, 1}, {258, 0}, {262, 2}, {273, 8}, {277, 4}, {279, 4}, {338, 0}} {
			count, value := uint32(1), append(order.AppendUint16(nil, entry[1]), 0, 0)
			if entry[0] == 258 {
				count, value = 4, order.AppendUint32(nil, 12)
			}
			file = append(order.AppendUint32(order.AppendUint16(order.AppendUint16(file, entry[0]), 3), count), value...)
		}
		if img := decodeBytes(t, file); string(img.Pixels.Pix) != "abcd" || !img.Premultiplied {
			t.Errorf("%v: got %q, %+v", order, img.Pixels.Pix, img.Info)
		}
	}
}

func TestTwinOfHalfTheSize(t *testing.T) {
	// Every texel of this block is 0x88 + 2.
	pkm := func(side byte) []byte {
		return slices.Concat([]byte("PKM 10\x00\x00"), bytes.Repeat([]byte{0, side}, 4), bytes.Repeat([]byte("\x88\x88\x88\x00\x00\x00\x00\x00"), int(side*side/16)))
	}
	dir := t.TempDir()
	writeFile(t, dir, "a.pkm@alpha", pkm(4))
	img, err := texture.Decode(writeFile(t, dir, "a.pkm", pkm(8)), texture.Key{})
	if err != nil {
		t.Fatal(err)
	}
	if got := img.Pixels.NRGBAAt(7, 7); got != (color.NRGBA{138, 138, 138, 138}) {
		t.Errorf("the last texel is %v", got)
	}
	for device, want := range map[texture.Device]int64{texture.AndroidETC1: 32 + 8, texture.Desktop: 4 * (64 + 16)} {
		if got := (texture.Engine{Device: device}).Upload(img.Info, "").Bytes; got != want {
			t.Errorf("on %v it takes %d bytes, want %d", device, got, want)
		}
	}
}

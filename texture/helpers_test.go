package texture_test

import (
	"bytes"
	"compress/gzip"
	"compress/zlib"
	"encoding/binary"
	"image"
	"image/png"
	"math/rand/v2"
	"os"
	"path/filepath"
	"testing"

	"github.com/disintegration/imaging"

	"github.com/atlas/atlas/texture"
)

func readFile(t testing.TB, path string) []byte {
	t.Helper()
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return data
}

func writeFile(t testing.TB, dir, name string, data []byte) string {
	t.Helper()
	path := filepath.Join(dir, name)
	if err := os.WriteFile(path, data, 0o666); err != nil {
		t.Fatal(err)
	}
	return path
}

// readPNG returns a PNG's stored bytes, by way of the standard library.
func readPNG(t testing.TB, path string) *image.NRGBA {
	t.Helper()
	img, err := png.Decode(bytes.NewReader(readFile(t, path)))
	if err != nil {
		t.Fatal(err)
	}
	return imaging.Clone(img)
}

func decodeBytes(t testing.TB, data []byte) *texture.Image {
	t.Helper()
	img, err := texture.DecodeBytes(data, testKey)
	if err != nil {
		t.Fatal(err)
	}
	return img
}

var testKey = texture.Key{1, 2, 3, 4}

func gzipped(data []byte) []byte {
	var file bytes.Buffer
	w := gzip.NewWriter(&file)
	_, _ = w.Write(data)
	w.Close()
	return file.Bytes()
}

func ccz(data []byte, statedLength int) []byte {
	file := bytes.NewBuffer(binary.BigEndian.AppendUint32([]byte("CCZ!\x00\x00\x00\x02\x00\x00\x00\x00"), uint32(statedLength)))
	w, _ := zlib.NewWriterLevel(file, zlib.BestSpeed)
	_, _ = w.Write(data)
	w.Close()
	return file.Bytes()
}

func words(head string, fields ...int) []byte {
	file := []byte(head)
	for _, field := range fields {
		file = binary.LittleEndian.AppendUint32(file, uint32(field))
	}
	return file
}

func pvr3(code, width, height int, texels []byte) []byte {
	return append(words("PVR\x03", 0, code, 0, 0, 0, height, width, 1, 1, 1, 1, 0), texels...)
}

func ktx(code, width, height int, texels []byte) []byte {
	return append(words("\xabKTX 11\xbb\r\n\x1a\n", 0x04030201, 0, 1, 0, code, 0, width, height, 0, 0, 1, 1, 0, len(texels)), texels...)
}

// patched is a fixture with some bytes replaced.
func patched(t testing.TB, name string, at int, with string) []byte {
	data := readFile(t, fixturePath(name))
	copy(data[at:], with)
	return data
}

func noise(n int, seed byte) []byte {
	data := make([]byte, n)
	_, _ = rand.NewChaCha8([32]byte{seed}).Read(data)
	return data
}

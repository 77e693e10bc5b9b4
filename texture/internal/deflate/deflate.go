// Package deflate compresses on all cores. The input is cut at fixed places,
// so the output does not depend on how many cores there are.
package deflate

import (
	"bytes"
	"encoding/binary"
	"hash/adler32"
	"hash/crc32"

	"github.com/klauspost/compress/flate"

	"github.com/atlas/atlas/internal/parallel"
)

const (
	pieceBytes  = 512 << 10
	windowBytes = 32 << 10
)

// Zlib returns data as a zlib stream (RFC 1950). The level is flate's.
func Zlib(data []byte, level int) []byte {
	out := appendDeflated([]byte{0x78, 0x9c}, data, level)
	return binary.BigEndian.AppendUint32(out, adler32.Checksum(data))
}

// Gzip returns data as a gzip file (RFC 1952) without a name or a time.
func Gzip(data []byte, level int) []byte {
	out := appendDeflated([]byte{0x1f, 0x8b, 8, 0, 0, 0, 0, 0, 0, 0xff}, data, level)
	out = binary.LittleEndian.AppendUint32(out, crc32.ChecksumIEEE(data))
	return binary.LittleEndian.AppendUint32(out, uint32(len(data)))
}

// appendDeflated joins pieces that each end on a byte and may refer back into
// the one before, so that they read as one stream.
func appendDeflated(dst, data []byte, level int) []byte {
	pieces := make([]bytes.Buffer, max(1, (len(data)+pieceBytes-1)/pieceBytes))
	parallel.Each(len(pieces), func(i int) {
		start := i * pieceBytes
		end := min(start+pieceBytes, len(data))
		w, err := flate.NewWriterDict(&pieces[i], level, data[max(0, start-windowBytes):start])
		if err != nil {
			panic("deflate: " + err.Error())
		}
		// Writing to memory cannot fail.
		_, _ = w.Write(data[start:end])
		if end == len(data) {
			_ = w.Close()
		} else {
			_ = w.Flush()
		}
	})
	for i := range pieces {
		dst = append(dst, pieces[i].Bytes()...)
	}
	return dst
}

// Meter estimates how well data compresses. The zero value is ready.
type Meter struct {
	out bytes.Buffer
	w   *flate.Writer
}

// Size is the length of data after a quick compression.
func (m *Meter) Size(data []byte) int {
	const level = 4
	m.out.Reset()
	if m.w == nil {
		m.w, _ = flate.NewWriter(&m.out, level) // only a bad level fails
	}
	m.w.Reset(&m.out)
	_, _ = m.w.Write(data)
	_ = m.w.Close()
	return m.out.Len()
}

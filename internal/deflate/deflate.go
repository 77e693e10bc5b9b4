// Package deflate compresses on all cores. The input is cut at fixed places,
// so the output does not depend on how many cores there are.
package deflate

import (
	"bytes"
	"encoding/binary"
	"hash/adler32"
	"hash/crc32"
	"slices"
	"sync"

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
		compress(&pieces[i], data[start:end], data[max(0, start-windowBytes):start], level, end == len(data))
	})
	size := 8 // for the checksum that follows
	for i := range pieces {
		size += pieces[i].Len()
	}
	dst = slices.Grow(dst, size)
	for i := range pieces {
		dst = append(dst, pieces[i].Bytes()...)
	}
	return dst
}

// Estimate is the length of data after a quick compression.
func Estimate(data []byte) int {
	const level = 4
	var out bytes.Buffer
	compress(&out, data, nil, level, true)
	return out.Len()
}

// writers has a pool for each level, since making one costs more than compressing a small image.
var writers [flate.BestCompression + 1]sync.Pool

// compress writes a piece that may refer back into window.
func compress(out *bytes.Buffer, piece, window []byte, level int, last bool) {
	w, ok := writers[level].Get().(*flate.Writer)
	if !ok {
		w, _ = flate.NewWriter(out, level) // only a bad level fails
	}
	defer writers[level].Put(w)
	w.ResetDict(out, window)
	// Writing to memory cannot fail.
	_, _ = w.Write(piece)
	if last {
		_ = w.Close()
	} else {
		_ = w.Flush()
	}
}

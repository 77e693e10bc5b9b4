// Package pngfile splits a PNG into its chunks, and writes PNGs on all cores.
package pngfile

import (
	"encoding/binary"
	"hash/crc32"
	"iter"
)

// The bytes that every PNG begins and ends with.
const (
	Magic = "\x89PNG\r\n\x1a\n"
	End   = "\x00\x00\x00\x00IEND\xae\x42\x60\x82"
)

// framing is a chunk's length, name and checksum.
const framing = 12

// Chunks yields each whole chunk before IEND, framing included, with its name.
func Chunks(file []byte) iter.Seq2[string, []byte] {
	return func(yield func(string, []byte) bool) {
		for rest := file[len(Magic):]; len(rest) >= framing; {
			name, size := string(rest[4:8]), int64(binary.BigEndian.Uint32(rest))+framing
			if name == "IEND" || size > int64(len(rest)) || !yield(name, rest[:size]) {
				return
			}
			rest = rest[size:]
		}
	}
}

// Body is a chunk without its framing.
func Body(chunk []byte) []byte { return chunk[8 : len(chunk)-4] }

// Intact reports whether rest, which is what follows a chunk's name, ends in the right checksum.
func Intact(name string, rest []byte) bool {
	end := len(rest) - 4
	return end >= 0 && crc32.Update(crc32.ChecksumIEEE([]byte(name)), crc32.IEEETable, rest[:end]) == binary.BigEndian.Uint32(rest[end:])
}

// AppendChunk frames body as a chunk.
func AppendChunk(dst []byte, name string, body []byte) []byte {
	dst = binary.BigEndian.AppendUint32(dst, uint32(len(body)))
	start := len(dst)
	dst = append(append(dst, name...), body...)
	return binary.BigEndian.AppendUint32(dst, crc32.ChecksumIEEE(dst[start:]))
}

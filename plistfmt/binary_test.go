package plistfmt

import (
	"encoding/binary"
	"strings"
	"testing"
)

// binaryPlist assembles objects with one-byte references. The first is the root.
func binaryPlist(objects ...string) []byte {
	data, table := []byte(binaryMagic), []byte{}
	for _, object := range objects {
		table = binary.BigEndian.AppendUint16(table, uint16(len(data)))
		data = append(data, object...)
	}
	trailer := []byte{6: 2, 7: 1}
	for _, field := range []int{len(objects), 0, len(data)} {
		trailer = binary.BigEndian.AppendUint64(trailer, uint64(field))
	}
	return append(append(data, table...), trailer...)
}

func TestDamagedBinaryPlists(t *testing.T) {
	var doubling []string // each array holds the next one twice
	for i := range byte(40) {
		doubling = append(doubling, string([]byte{0xA2, i + 1, i + 1}))
	}
	const huge = "\x13\xFF\xFF\xFF\xFF\xFF\xFF\xFF\xFF"
	for name, c := range map[string]struct {
		data []byte
		want string
	}{
		"cycle":         {binaryPlist("\xA1\x00"), "levels deep"},
		"doubling":      {binaryPlist(append(doubling, "\x09")...), fixLimit},
		"array length":  {binaryPlist("\xAF" + huge), "runs past its end"},
		"string length": {binaryPlist("\xA1\x01", "\x5F"+huge+"abc"), "runs past its end"},
		"length's type": {binaryPlist("\x5F\x09abc"), "damaged length"},
		"reference":     {binaryPlist("\xA1\x07"), "does not hold"},
	} {
		if _, err := Parse("a.plist", c.data); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%s: got %v, want %q", name, err, c.want)
		}
	}
}

// Package bytesize reads and prints amounts of memory as people type them.
package bytesize

import (
	"fmt"
	"math"
	"regexp"
	"strconv"
	"strings"
)

// Size is a number of bytes, and a flag value.
type Size int64

const units = "KMGT"

var pattern = regexp.MustCompile(`^(\d+\.?\d*|\.\d+)\s*(?:([KMGT])I?)?B?$`)

// Parse reads a size such as 64MiB, 64mb, "64 M" or 67108864. Every unit is a power of 1024.
func Parse(text string) (Size, error) {
	match := pattern.FindStringSubmatch(strings.ToUpper(strings.TrimSpace(text)))
	if match == nil {
		return 0, fmt.Errorf("%q is not a size; write it like 64MiB, 1.5G or 65536", text)
	}
	bytes, _ := strconv.ParseFloat(match[1], 64) // the pattern admits only numbers; too large a one is +Inf
	if match[2] != "" {
		bytes = math.Ldexp(bytes, 10*(1+strings.Index(units, match[2])))
	}
	if bytes > 1<<53 {
		return 0, fmt.Errorf("%q is too large a size", text)
	}
	return Size(math.Round(bytes)), nil
}

// String gives the size with one decimal, such as "1.5 MiB". It uses no larger
// unit, since a tenth of a GiB would hide most savings.
func (s Size) String() string {
	switch kib := float64(s) / 1024; {
	case math.Abs(kib) < 1:
		return fmt.Sprintf("%d B", int64(s))
	case math.Abs(kib) < 1023.95:
		return fmt.Sprintf("%.1f KiB", kib)
	default:
		return fmt.Sprintf("%.1f MiB", kib/1024)
	}
}

// Signed is String with a plus sign before growth.
func (s Size) Signed() string {
	if s > 0 {
		return "+" + s.String()
	}
	return s.String()
}

// Set reads a flag's value.
func (s *Size) Set(text string) (err error) {
	*s, err = Parse(text)
	return err
}

// Type names the flag's value in the help.
func (*Size) Type() string { return "size" }

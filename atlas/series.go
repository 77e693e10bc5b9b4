package atlas

import (
	"regexp"
	"strings"
)

// NinePatchSuffix ends the name of a frame that the engine takes for a nine-patch.
const NinePatchSuffix = ".9.png"

// IsNinePatch is the engine's test of a frame's name (CCNinePatchImageParser.cpp).
// It then reads markers from the frame's outermost pixels, whatever they hold.
func IsNinePatch(name string) bool {
	return len(name) > len(NinePatchSuffix) && strings.HasSuffix(name, NinePatchSuffix)
}

var (
	lastNumber = regexp.MustCompile(`\d+(\D*)$`)
	scaleMark  = regexp.MustCompile(`@\dx\D*$`)
)

// Series is what the names of frames that differ only in their last number have in common, such as
// run_1.png and run_02.png, with a zero byte for the number. It is empty for a name without a number. That of @2x is none.
func Series(name string) string {
	mark := scaleMark.FindString(name)
	stem := strings.TrimSuffix(name, mark)
	if series := lastNumber.ReplaceAllString(stem, "\x00$1"); series != stem && !IsNinePatch(name) {
		return series + mark
	}
	return ""
}

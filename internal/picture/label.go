package picture

import (
	"image"
	"strings"
	"unicode"

	"github.com/hajimehoshi/bitmapfont/v3"
	"golang.org/x/image/font"
	"golang.org/x/image/math/fixed"
	"golang.org/x/text/unicode/norm"

	"github.com/atlas/atlas/internal/plain"
)

// LineHeight is the height of a line of text.
const LineHeight = 15

const ellipsis = "…"

// Label draws a line of text with its top left corner at a point. The font
// covers Latin, Cyrillic, Chinese, Japanese and Korean.
func Label(dst *image.NRGBA, at image.Point, text string, c Colour) {
	face := bitmapfont.FaceSC
	drawer := font.Drawer{Dst: dst, Src: image.NewUniform(c), Face: face}
	drawer.Dot = fixed.P(at.X, at.Y+face.Metrics().Ascent.Round()-1)
	drawer.DrawString(string(legible(text)))
}

// LabelWidth is how wide Label draws text.
func LabelWidth(text string) int { return widthOf(legible(text)) }

// Shorten drops the middle of a text that is wider than width, since names
// differ most at their ends.
func Shorten(text string, width int) string { return elide(text, width, width) }

// Ending drops the start of a text that is wider than width.
func Ending(text string, width int) string { return elide(text, width, 0) }

func elide(text string, width, headWidth int) string {
	runes := legible(text)
	if widthOf(runes) <= width {
		return string(runes)
	}
	room := width - LabelWidth(ellipsis)
	if room < 0 {
		return ""
	}
	head := runes[:fitting(runes, min(headWidth, room/2))]
	room -= widthOf(head)
	tail := len(runes)
	for ; advance(runes[tail-1]) <= room; tail-- {
		room -= advance(runes[tail-1])
	}
	return string(head) + ellipsis + string(runes[tail:])
}

// Wrap breaks text into at most maxLines lines no wider than width, between
// words where it can. The last line is shortened if need be.
func Wrap(text string, width, maxLines int) []string {
	var lines []string
	rest := legible(text)
	for len(lines) < maxLines-1 {
		end := fitting(rest, width)
		if end == len(rest) || end == 0 {
			break
		}
		for i := end; i > end/2; i-- {
			if strings.ContainsRune(`/\_- `, rest[i-1]) || unicode.IsLower(rest[i-1]) && (unicode.IsUpper(rest[i]) || rest[i] == '.') {
				end = i
				break
			}
		}
		lines, rest = append(lines, string(rest[:end])), rest[end:]
	}
	return append(lines, Shorten(string(rest), width))
}

// legible composes accents and Hangul, which macOS stores in pieces in file
// names, and replaces what the font lacks.
func legible(text string) []rune {
	runes := []rune(norm.NFC.String(plain.Text(text)))
	for i, r := range runes {
		if _, ok := bitmapfont.FaceSC.GlyphAdvance(r); !ok {
			runes[i] = '?'
		}
	}
	return runes
}

// fitting counts the leading runes that fit into width.
func fitting(runes []rune, width int) int {
	for i, r := range runes {
		if width -= advance(r); width < 0 {
			return i
		}
	}
	return len(runes)
}

func widthOf(runes []rune) (width int) {
	for _, r := range runes {
		width += advance(r)
	}
	return width
}

func advance(r rune) int {
	width, _ := bitmapfont.FaceSC.GlyphAdvance(r)
	return width.Round()
}

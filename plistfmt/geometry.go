package plistfmt

import (
	"math"
	"strconv"
	"strings"
)

// The parsers here follow CCNS.cpp, ccUtils.cpp and the C library, which never
// fail. Each also reports whether it took the text at its full meaning.

// parsePair reads "{a,b}". Text outside the braces is ignored.
func parsePair(text string) (a, b float32, exact bool) {
	open, end := strings.IndexByte(text, '{'), strings.IndexByte(text, '}')
	if open < 0 || end < open {
		return 0, 0, false
	}
	first, second, ok := splitPair(text[open+1 : end])
	if !ok {
		return 0, 0, false
	}
	a, exactA := parseCutFloat(first)
	b, exactB := parseCutFloat(second)
	return a, b, exactA && exactB
}

func splitPair(inside string) (first, second string, ok bool) {
	first, second, _ = strings.Cut(inside, ",")
	return first, second, first != "" && second != "" && !strings.Contains(second, ",") && !strings.Contains(inside, "{")
}

// parseRect reads "{{x,y},{w,h}}". A fault in its structure makes all of it zero.
func parseRect(text string) (rect Rect, exact bool) {
	end := -1
	for range 3 {
		next := strings.IndexByte(text[end+1:], '}')
		if next < 0 {
			return Rect{}, false
		}
		end += 1 + next
	}
	open := strings.IndexByte(text[:end], '{')
	if open < 0 {
		return Rect{}, false
	}
	origin, rest, _ := strings.Cut(text[open+1:end], "}")
	_, size, _ := strings.Cut(rest, ",")
	size, _, closed := strings.Cut(size, "}")
	_, origin, _ = strings.Cut(origin, "{")
	_, size, _ = strings.Cut(size, "{")
	x, y, originOK := splitPair(origin)
	w, h, sizeOK := splitPair(size)
	if !closed || !originOK || !sizeOK {
		return Rect{}, false
	}
	var numbers [4]float32
	exact = true
	for i, part := range [4]string{x, y, w, h} {
		var ok bool
		numbers[i], ok = parseCutFloat(part)
		exact = exact && ok
	}
	return Rect{numbers[0], numbers[1], numbers[2], numbers[3]}, exact
}

// parseCutFloat is the engine's utils::atof, which keeps seven characters after
// the point. That loses little, unless it cuts off an exponent.
func parseCutFloat(text string) (number float32, exact bool) {
	var lost string
	if point := strings.IndexByte(text, '.'); point >= 0 && len(text) > point+8 {
		text, lost = text[:point+8], text[point+8:]
	}
	number, exact = parseFloat(text)
	onlyDecimalsLost := isBlank(lost) || !strings.ContainsAny(text, "eE") && isBlank(lost[countDigits(lost):])
	return number, exact && onlyDecimalsLost
}

// parseFloat is C's atof, for decimal numbers. It never returns an infinity.
func parseFloat(text string) (number float32, exact bool) {
	text = trimLeftSpace(text)
	end := integerLength(text)
	if strings.HasPrefix(text[end:], ".") {
		end += 1 + countDigits(text[end+1:])
	}
	if end < len(text) && text[end]|0x20 == 'e' {
		if n := integerLength(text[end+1:]); n > 0 && isDigit(text[end+n]) {
			end += 1 + n
		}
	}
	wide, err := strconv.ParseFloat(text[:end], 64)
	const largest = 1e30 // leaves room for sums
	return float32(min(max(wide, -largest), largest)), err == nil && math.Abs(wide) <= largest && isBlank(text[end:])
}

// parseInt is C's atoi. It also returns the text that it left.
func parseInt(text string) (number int, rest string, ok bool) {
	text = trimLeftSpace(text)
	end := integerLength(text)
	wide, err := strconv.ParseInt(text[:end], 10, 32)
	return int(wide), text[end:], err == nil
}

// parseInts reads integers up to the first thing that is not one.
func parseInts(text string) (numbers []int, exact bool) {
	for !isBlank(text) {
		number, rest, ok := parseInt(text)
		if !ok {
			return numbers, false
		}
		numbers, text = append(numbers, number), rest
	}
	return numbers, true
}

// integerLength measures an optional sign and the digits after it.
func integerLength(text string) int {
	if text != "" && (text[0] == '-' || text[0] == '+') {
		return 1 + countDigits(text[1:])
	}
	return countDigits(text)
}

func countDigits(text string) (n int) {
	for n < len(text) && isDigit(text[n]) {
		n++
	}
	return n
}

func trimLeftSpace(text string) string {
	for text != "" && isSpace(text[0]) {
		text = text[1:]
	}
	return text
}

func isDigit(c byte) bool      { return '0' <= c && c <= '9' }
func isBlank(text string) bool { return trimLeftSpace(text) == "" }

func formatNumber(v float32) string {
	if v == 0 {
		return "0" // never -0
	}
	return strconv.FormatFloat(float64(v), 'f', -1, 32)
}

func formatPair(a, b float32) string { return "{" + formatNumber(a) + "," + formatNumber(b) + "}" }

// String spells the point as a plist does.
func (p Point) String() string { return formatPair(p.X, p.Y) }

// String spells the size as a plist does.
func (s Size) String() string { return formatPair(s.W, s.H) }

// String spells the rectangle as a plist does.
func (r Rect) String() string { return "{" + formatPair(r.X, r.Y) + "," + formatPair(r.W, r.H) + "}" }

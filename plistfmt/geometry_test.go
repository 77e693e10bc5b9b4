package plistfmt

import (
	"image"
	"slices"
	"testing"
)

// The expected values follow CCNS.cpp and ccUtils.cpp of cocos2d-x 3.17.2.
func TestPairs(t *testing.T) {
	for text, want := range map[string]struct {
		a, b  float32
		exact bool
	}{
		"{1,2}":               {1, 2, true},
		"at { +1.5 , -0 } ok": {1.5, 0, true},
		"{1e2,.5}":            {100, 0.5, true},
		"{0.123456789,1}":     {0.1234567, 1, true},
		"{1.23456789e-05,1}":  {1.2345678, 1, false}, // the cut takes the exponent with it
		"{12px,abc}":          {12, 0, false},
		"{1,2,3}":             {},
		"{1,}":                {},
		"{1}":                 {},
		"{{1,2}}":             {},
		"1,2":                 {},
		"}1,2{":               {},
		"{1，2}":               {},
	} {
		if a, b, exact := parsePair(text); a != want.a || b != want.b || exact != want.exact {
			t.Errorf("%s reads as %v, %v, exact %v; want %v", text, a, b, exact, want)
		}
	}
}

func TestRects(t *testing.T) {
	for text, want := range map[string]Rect{
		"{{1,2},{3,4}}":          {1, 2, 3, 4},
		"{ {1, 2} , {3.5, -4} }": {1, 2, 3.5, -4},
		"{1,2,3,4}":              {},
		"{{1,2},{3,4}":           {},
		"{{1,2}{3,4}}":           {},
		"{{1,2},{3}}":            {},
		"":                       {},
	} {
		if got, exact := parseRect(text); got != want || exact != (want != Rect{}) {
			t.Errorf("%s reads as %v, exact %v; want %v", text, got, exact, want)
		}
	}
}

func TestAFractionEndsAListOfIntegers(t *testing.T) {
	if got, exact := parseInts(" 1\n-2 3.5 4"); !slices.Equal(got, []int{1, -2, 3}) || exact {
		t.Errorf("got %v, exact %v", got, exact)
	}
}

func TestTrimAndFootprint(t *testing.T) {
	frame := Frame{Rect: Rect{10, 20, 251, 181}, Offset: Point{0.5, -37.5}, SourceSize: Size{256, 256}, Rotated: true}
	if got, want := frame.Trim(), image.Rect(3, 75, 254, 256); got != want {
		t.Errorf("the trim is %v, want %v", got, want)
	}
	if got, want := frame.Footprint(), image.Rect(10, 20, 191, 271); got != want {
		t.Errorf("the footprint is %v, want %v", got, want)
	}
	if frame.SetTrimOrigin(Point{0, 0}); frame.Offset != (Point{-2.5, 37.5}) {
		t.Errorf("the offset of the top left corner is %v", frame.Offset)
	}
}

// Whatever the engine makes of a value, what we write for it must be read in full.
func FuzzGeometry(f *testing.F) {
	for _, seed := range []string{"{{1,2},{3,4}}", "{-0.5,1e9}", "}{,}}{", "1 2 3.5", "{1e99,-.}"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		parseInts(text)
		a, b, _ := parsePair(text)
		if _, _, exact := parsePair(formatPair(a, b)); !exact {
			t.Errorf("%q is written as %s, which is misread", text, formatPair(a, b))
		}
		rect, _ := parseRect(text)
		if _, exact := parseRect(rect.String()); !exact {
			t.Errorf("%q is written as %s, which is misread", text, rect)
		}
	})
}

package picture

import (
	"bytes"
	"image"
	"image/color"
	"slices"
	"testing"
)

func labelled(text string) []byte {
	img := image.NewNRGBA(image.Rect(0, 0, 40, LineHeight))
	Label(img, image.Point{}, text, Ink)
	return img.Pix
}

func TestEachScriptHasGlyphsOfItsOwn(t *testing.T) {
	seen := map[string]string{string(labelled("")): "nothing"}
	for _, text := range []string{"a", "?", "位", "图", "圖", "怪", "あ", "한", "Ж", "é"} {
		pixels := string(labelled(text))
		if other, ok := seen[pixels]; ok {
			t.Errorf("%s looks like %s", text, other)
		}
		seen[pixels] = text
	}
	if !bytes.Equal(labelled("e\u0301"), labelled("é")) {
		t.Error("a decomposed accent looks different")
	}
}

func TestWrapAndShorten(t *testing.T) {
	for _, c := range []struct {
		text         string
		width, lines int
		want         []string
	}{
		{"hero.png", 48, 2, []string{"hero.png"}},
		{"hero_run_10.png", 60, 1, []string{"hero…0.png"}},
		{"hero/run_10.png", 48, 3, []string{"hero/", "run_10.p", "ng"}},
		{"英雄攻击动作.png", 48, 2, []string{"英雄攻击", "动作.png"}},
		{"a\nb", 60, 2, []string{`a\nb`}},
		{"hero", 3, 2, []string{""}},
	} {
		got := Wrap(c.text, c.width, c.lines)
		if !slices.Equal(got, c.want) {
			t.Errorf("Wrap(%q, %d, %d) = %q, want %q", c.text, c.width, c.lines, got, c.want)
		}
	}
}

func TestCompare(t *testing.T) {
	a, b := New(image.Pt(4, 4), Ink), New(image.Pt(4, 5), Ink)
	a.SetNRGBA(0, 0, color.NRGBA{R: 200})
	b.SetNRGBA(0, 0, color.NRGBA{G: 200})
	b.Pix[b.PixOffset(1, 1)] += 2
	b.Pix[b.PixOffset(2, 2)] += 3

	d := Compare(a, b, Visible, 2)
	if d.Pixels != 20 || d.Differ != 5 || d.Bounds != image.Rect(0, 2, 4, 5) {
		t.Errorf("%d of %d pixels differ within %v; want the one past the tolerance and the extra row", d.Differ, d.Pixels, d.Bounds)
	}
	if marked, quiet := d.Picture.NRGBAAt(2, 2), d.Picture.NRGBAAt(1, 1); marked.R < 2*marked.G || quiet.R > quiet.B {
		t.Errorf("the picture has %v at the difference and %v beside it", marked, quiet)
	}
	if d := Compare(a, b, Stored, 2); d.Differ != 6 {
		t.Errorf("%d stored pixels differ, want the hidden colour to count too", d.Differ)
	}
}

func TestLineStaysCheapAndInside(t *testing.T) {
	img := image.NewNRGBA(image.Rect(0, 0, 4, 4))
	Line(img, image.Pt(-1e6, -1e6), image.Pt(1e6, 1e6), Ink)
	eachPixel(img, img.Rect, func(pixel []byte, x, y int) {
		if drawn := get(pixel) == Ink.NRGBA(); drawn != (x == y) {
			t.Errorf("pixel %d,%d is %v", x, y, get(pixel))
		}
	})
}

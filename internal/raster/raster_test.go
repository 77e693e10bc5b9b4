package raster

import (
	"image"
	"image/color"
	"strings"
	"testing"
)

var inks = map[byte]color.NRGBA{
	'.': {},
	'R': {255, 0, 0, 255}, 'G': {0, 255, 0, 255}, 'B': {0, 0, 255, 255}, 'K': {0, 0, 0, 255},
	'r': {255, 0, 0, 0}, 'g': {0, 255, 0, 0}, 'b': {0, 0, 255, 0}, // hidden colour
	'f': {0, 0, 255, 10}, // faint
}

// drawing makes an image of rows of inks, divided by spaces.
func drawing(art string) *image.NRGBA {
	rows := strings.Fields(art)
	img := image.NewNRGBA(image.Rect(0, 0, len(rows[0]), len(rows)))
	for y, line := range rows {
		for x := range line {
			img.SetNRGBA(x, y, inks[line[x]])
		}
	}
	return img
}

func expect(t *testing.T, got *image.NRGBA, art string) {
	t.Helper()
	want := drawing(art)
	if got.Rect.Size() != want.Rect.Size() || string(Crop(got, got.Rect).Pix) != string(want.Pix) {
		t.Errorf("got %v %v, want %s", got.Rect, got.Pix, art)
	}
}

func TestCropIsTransparentOutside(t *testing.T) {
	expect(t, Crop(drawing("RG BK"), image.Rect(-1, 1, 2, 3)), ".BK ...")
}

func TestTurnIsClockwise(t *testing.T) {
	expect(t, Turn(drawing("RGB ..K")), ".R .G KB")
	if got := (Left | Bottom).Turned(); got != Top|Left {
		t.Errorf("left and bottom turn into %04b", got)
	}
}

func TestHasMarkers(t *testing.T) {
	for rows, want := range map[string]bool{
		".K.. KRG. .RG. ....": true,
		"KK.. KRG. .RG. ....": false, // a corner
		".K.. KRG. .RGR ....": false, // art on the border
		".K. ...":             false, // no inside
	} {
		if got := HasMarkers(drawing(rows)); got != want {
			t.Errorf("%s: got %v", rows, got)
		}
	}
}

func TestExtrude(t *testing.T) {
	for sides, want := range map[Sides]string{
		AllSides:     "RRRGG RRRGG BBBKK BBBKK",
		Left | Top:   "RRRG. RRRG. BBBK. .....",
		Right:        "..... ..RGG ..BKK .....",
		Top | Bottom: "..RG. ..RG. ..BK. ..BK.",
	} {
		img := drawing("..... ..RG. ..BK. .....")
		Extrude(img, image.Rect(2, 1, 4, 3), img.Rect.Inset(-1), sides)
		expect(t, img, want)
	}
}

func TestBleed(t *testing.T) {
	img := drawing("f.R...G ....... ....... .......")
	Bleed(img, image.Rect(0, 0, 6, 4), 2)
	expect(t, img, "frRrr.G brrrr.. brrrr.. .......")
}

func TestScaleWeightsByAlpha(t *testing.T) {
	got := Scale(drawing("Rg gg"), image.Pt(2, 2), image.Pt(1, 1), false).NRGBAAt(0, 0)
	if want := (color.NRGBA{255, 0, 0, 64}); got != want {
		t.Errorf("straight: got %v, want %v", got, want)
	}
	got = Scale(drawing("R. .."), image.Pt(2, 2), image.Pt(1, 1), true).NRGBAAt(0, 0)
	if want := (color.NRGBA{64, 0, 0, 64}); got != want {
		t.Errorf("premultiplied: got %v, want %v", got, want)
	}
	// A third of the middle pixel's width goes to each side: (255 x 2 + 0 x 1) / 3.
	got = Scale(drawing("RGB"), image.Pt(3, 1), image.Pt(2, 1), false).NRGBAAt(1, 0)
	if want := (color.NRGBA{0, 85, 170, 255}); got != want {
		t.Errorf("uneven: got %v, want %v", got, want)
	}
}

func TestScaleOfTrimmedEqualsScaleOfWhole(t *testing.T) {
	whole := drawing("....... ...RG.. ..BfK.. ...R... .......")
	part := whole.SubImage(image.Rect(2, 1, 5, 4)).(*image.NRGBA)
	for _, to := range []image.Point{{3, 2}, {4, 3}, {7, 5}, {11, 9}} {
		want := Scale(whole, whole.Rect.Max, to, false)
		got := Crop(Scale(part, whole.Rect.Max, to, false), want.Rect)
		if string(got.Pix) != string(want.Pix) {
			t.Errorf("to %v: got %v, want %v", to, got.Pix, want.Pix)
		}
	}
}

func TestScaleNinePatchKeepsMarkersSharp(t *testing.T) {
	got := ScaleNinePatch(drawing("..K... .RRGG. .RRGG. .BBRR. KBBRR. ......"), image.Pt(2, 2), false)
	expect(t, got, ".K.. .RG. KBR. ....")
}

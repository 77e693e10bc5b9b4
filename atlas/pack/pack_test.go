package pack_test

import (
	"fmt"
	"image"
	"image/color"
	"slices"
	"strings"
	"testing"

	"github.com/atlas/atlas/atlas/pack"
	"github.com/atlas/atlas/internal/sharedtest"
	"github.com/atlas/atlas/plistfmt"
	"github.com/atlas/atlas/texture"
)

// Capitals are opaque, small letters are hidden colour, and h is red at half alpha.
var palette = map[byte]color.NRGBA{
	'.': {}, 'R': {255, 0, 0, 255}, 'G': {0, 255, 0, 255}, 'B': {0, 0, 255, 255}, 'K': {0, 0, 0, 255},
	'r': {255, 0, 0, 0}, 'g': {0, 255, 0, 0}, 'b': {0, 0, 255, 0}, 'h': {255, 0, 0, 128},
}

// drawing reads rows of letters with spaces between them.
func drawing(text string) *image.NRGBA {
	rows := strings.Fields(text)
	img := image.NewNRGBA(image.Rect(0, 0, len(rows[0]), len(rows)))
	for y, row := range rows {
		for x := range len(row) {
			img.SetNRGBA(x, y, palette[row[x]])
		}
	}
	return img
}

func expectDrawing(t *testing.T, got *image.NRGBA, want string) {
	t.Helper()
	var rows []string
	for y := got.Rect.Min.Y; y < got.Rect.Max.Y; y++ {
		row := slices.Repeat([]byte("?"), got.Rect.Dx())
		for x := range row {
			for letter, c := range palette {
				if c == got.NRGBAAt(got.Rect.Min.X+x, y) {
					row[x] = letter
				}
			}
		}
		rows = append(rows, string(row))
	}
	if text := strings.Join(rows, " "); text != want {
		t.Errorf("got  %s\nwant %s", text, want)
	}
}

func solid(w, h int, c color.NRGBA) *image.NRGBA {
	img := image.NewNRGBA(image.Rect(0, 0, w, h))
	copy(img.Pix, slices.Repeat([]byte{c.R, c.G, c.B, c.A}, w*h))
	return img
}

var upright = []string{"*"}

func packed(t *testing.T, opts pack.Options, sprites ...pack.Sprite) *pack.Result {
	t.Helper()
	result, err := pack.Pack(t.Context(), sprites, t.TempDir()+"/out.plist", opts)
	sharedtest.Must(t, err)
	return result
}

func frameNamed(sheet *plistfmt.Sheet, name string) plistfmt.Frame {
	return sheet.Frames[sheet.Names()[name]]
}

func expectError(t *testing.T, err error, want string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), want) {
		t.Errorf("got %v, want an error with %q", err, want)
	}
}

func expectWarning(t *testing.T, r *pack.Result, want string) {
	t.Helper()
	if !strings.Contains(fmt.Sprint(r.Warnings), want) {
		t.Errorf("the warnings %q lack %q", r.Warnings, want)
	}
}

func TestBorder(t *testing.T) {
	for _, c := range []struct {
		about, name, art string
		opts             pack.Options
		want             string
	}{
		{"repeats every edge", "a", "RG BK", pack.Options{}, "RRGG RRGG BBKK BBKK"},
		{"is hidden colour where trimmed", "a", "RGb ...", pack.Options{}, "RRGg RRGg rrgg"},
		{"may be wider", "a", "R.", pack.Options{Extrude: new(2)}, "RRRr. RRRr. RRRr. RRRr. RRRr."},
		{"may be absent", "a", "RbbbG", pack.Options{Extrude: new(0)}, "Rr.gG"},
		{"is not bled if premultiplied", "a", "R. ..", pack.Options{TextureFormat: pack.PVR, Premultiply: true}, "RR. RR. ..."},
		{"is all round if opaque", "a", "... .R. ...", pack.Options{PixelFormat: texture.RGB565}, "RRR RRR RRR"},
		{"of an exempt image", "ui/a", "R...", pack.Options{NoTrim: []string{"a"}, Extrude: new(0)}, "Rr.."},
		{"of a nine-patch", "a.9.png", ".K.. KRr. ....", pack.Options{Extrude: new(0)}, ".K.. KRr. ...."},
		{"gives way to the page's edge", "a", "RG BK", pack.Options{MaxSize: image.Pt(2, 2)}, "RG BK"},
	} {
		t.Run(c.about, func(t *testing.T) {
			c.opts.NoRotate = upright
			_, page := readPage(t, packed(t, c.opts, pack.Sprite{Name: c.name, Image: drawing(c.art)}), 0)
			expectDrawing(t, page.Pixels, c.want)
		})
	}
}

func TestBorderTurnsWithItsPicture(t *testing.T) {
	sheet, page := readPage(t, packed(t, pack.Options{MaxSize: image.Pt(3, 5)}, pack.Sprite{Name: "a", Image: drawing("RGB.")}), 0)
	expectDrawing(t, page.Pixels, "RRR RRR GGG BBB bbb")
	if f := sheet.Frames[0]; !f.Rotated || f.Offset != (plistfmt.Point{X: -0.5}) {
		t.Errorf("the frame is %+v", f)
	}
}

func TestIdenticalPicturesShareARectangle(t *testing.T) {
	sheet, page := readPage(t, packed(t, pack.Options{NoRotate: upright},
		pack.Sprite{Name: "left", Image: drawing("RgB..")}, pack.Sprite{Name: "right", Image: drawing("bbRrB")}), 0)
	if left, right := sheet.Frames[0], sheet.Frames[1]; left.Rect != right.Rect || left.Offset.X != -1 || right.Offset.X != 1 {
		t.Errorf("the frames are %+v", sheet.Frames)
	}
	expectDrawing(t, page.Pixels, "rRrBb rRrBb rRrBb") // each side was trimmed in one of them
}

func TestTransparentImageKeepsItsNameAndSize(t *testing.T) {
	sheet, _ := readPage(t, packed(t, pack.Options{}, pack.Sprite{Name: "gap", Image: solid(30, 20, palette['r'])}), 0)
	if f := sheet.Frames[0]; f.Name != "gap" || f.SourceSize != (plistfmt.Size{W: 30, H: 20}) || f.Size() != (plistfmt.Size{W: 1, H: 1}) {
		t.Errorf("the frame is %+v", f)
	}
}

func TestAliasesAndAnchorsByFormat(t *testing.T) {
	s := pack.Sprite{Name: "idle", Image: drawing("R"), Aliases: []string{"stand"}, Anchor: &plistfmt.Point{X: 0.25}}
	sheet, _ := readPage(t, packed(t, pack.Options{}, s), 0)
	if f := sheet.Frames[0]; len(sheet.Frames) != 1 || !slices.Equal(f.Aliases, s.Aliases) || *f.Anchor != *s.Anchor {
		t.Errorf("format 3 has %+v", sheet.Frames)
	}
	result := packed(t, pack.Options{PlistFormat: new(2)}, s)
	if sheet, _ = readPage(t, result, 0); len(sheet.Frames) != 2 || sheet.Frames[0].Rect != sheet.Frames[1].Rect {
		t.Errorf("format 2 has %+v", sheet.Frames)
	}
	expectWarning(t, result, `frame "idle" and 1 more: the anchor is dropped`)
}

func TestAnimationsStayTogether(t *testing.T) {
	var sprites []pack.Sprite
	for i := range 12 {
		name := fmt.Sprintf([]string{"run_%d@2x.png", "2d/jump%02d.png", "fly/%d"}[i%3], i)
		sprites = append(sprites, pack.Sprite{Name: name, Image: solid(14-i/6, 14-i%5, color.NRGBA{uint8(i), 0, 0, 255})})
	}
	result := packed(t, pack.Options{MaxSize: image.Pt(32, 32)}, sprites...)
	if len(result.Pages) != 3 {
		t.Fatalf("there are %d pages", len(result.Pages))
	}
	for i := range result.Pages {
		if sheet, _ := readPage(t, result, i); sheet.Frames[0].Name[0] != sheet.Frames[3].Name[0] {
			t.Errorf("page %d mixes %q with %q", i, sheet.Frames[0].Name, sheet.Frames[3].Name)
		}
	}
}

func TestVariants(t *testing.T) {
	result := packed(t, pack.Options{Scales: []float64{0.5, 1}, NoRotate: upright, Extrude: new(0)},
		pack.Sprite{Name: "a", Image: drawing("..RgGG ..gRGG ...... ......"), Anchor: &plistfmt.Point{X: 1}})
	if !strings.HasSuffix(result.Pages[0].Plist, "/out.plist") || !strings.HasSuffix(result.Pages[1].Texture, "/out@0.5x.png") {
		t.Fatalf("the pages are %+v", result.Pages)
	}
	sheet, page := readPage(t, result, 1)
	expectDrawing(t, page.Pixels, "hG") // the hidden green does not show
	if f := sheet.Frames[0]; f.SourceSize != (plistfmt.Size{W: 3, H: 2}) || f.TrimOrigin() != (plistfmt.Point{X: 1}) || f.Anchor.X != 1 {
		t.Errorf("the frame is %+v", f)
	}
}

func TestScaledNinePatchKeepsItsMarkers(t *testing.T) {
	art := drawing(".K.... .RRGG. .RRGG. .BBBB. KBBBB. ......")
	_, page := readPage(t, packed(t, pack.Options{Scales: []float64{0.5}, Extrude: new(0)}, pack.Sprite{Name: "box.9.png", Image: art}), 0)
	expectDrawing(t, page.Pixels, ".K.. .RG. KBB. ....")
}

func TestLossyFormatsReportTheirError(t *testing.T) {
	grey := solid(8, 8, color.NRGBA{110, 110, 110, 255}) // between the 4-bit levels 102 and 119
	for _, c := range []struct {
		opts      pack.Options
		art       *image.NRGBA
		wantError int
		wantBytes int64
	}{
		{pack.Options{TextureFormat: pack.PVR, PixelFormat: texture.BGRA8888}, grey, 0, 400},
		{pack.Options{TextureFormat: pack.PVR, PixelFormat: texture.RGBA4444}, grey, 8, 200},
		{pack.Options{TextureFormat: pack.PVR, PixelFormat: texture.RGBA4444, Dither: true}, grey, 9, 200},
		{pack.Options{PixelFormat: texture.RGBA4444}, grey, 8, 200},
		// The engine multiplies a PNG before it drops bits: 119 x 119/255 = 55.5 becomes 51.
		{pack.Options{PixelFormat: texture.RGBA4444}, solid(8, 8, color.NRGBA{119, 0, 0, 119}), 5, 200},
		{pack.Options{PixelFormat: texture.I8}, grey, 0, 100},
		{pack.Options{TextureFormat: pack.JPEG}, solid(8, 8, palette['h']), 127, 400},
	} {
		page := packed(t, c.opts, pack.Sprite{Name: "a", Image: c.art}).Pages[0]
		if page.LargestError != c.wantError || page.Bytes != c.wantBytes {
			t.Errorf("%s %s: an error of %d in %d bytes, want %d in %d", c.opts.TextureFormat, c.opts.PixelFormat, page.LargestError, page.Bytes, c.wantError, c.wantBytes)
		}
	}
}

func TestBlockFormats(t *testing.T) {
	var sprites []pack.Sprite
	for i, c := range []color.NRGBA{palette['R'], palette['G'], palette['h'], {10, 20, 200, 255}} {
		sprites = append(sprites, pack.Sprite{Name: fmt.Sprint(i), Image: solid(5+2*i, 9-i, c)})
	}
	for tool, format := range map[string]texture.PixelFormat{"etc1tool": texture.ETC1, "astcenc": texture.ASTC6x5} {
		t.Run(tool, func(t *testing.T) {
			sharedtest.Tool(t, tool)
			result := packed(t, pack.Options{PixelFormat: format}, sprites...)
			a, block := save(t, result), format.Block()
			if a.Texture.Format != format || !a.Texture.HasAlpha() || result.Pages[0].Bytes != a.Upload(texture.Engine{}).Bytes {
				t.Errorf("the texture is %+v, reported as %+v", a.Texture, result.Pages[0])
			}
			// Flat colours stay nearly exact only while no block holds two of them.
			if e := result.Pages[0].LargestError; e > 8 {
				t.Errorf("the largest error is %d", e)
			}
			for _, f := range a.Sheet.Frames {
				if cell := f.Footprint().Inset(-1).Min; cell.X%block.X+cell.Y%block.Y != 0 {
					t.Errorf("the border of %s starts at %v", f.Name, cell)
				}
			}
		})
	}
}

func TestRefusals(t *testing.T) {
	t.Setenv("PATH", "")
	sprites := []pack.Sprite{{Name: "wide.png", Image: solid(40, 3, palette['R'])}}
	for want, opts := range map[string]pack.Options{
		`frame "wide.png" is 40x3, larger than a page of 32x32`: {MaxSize: image.Pt(39, 39), PowerOfTwo: true},
		"is 40x3, and 2 times that is larger than a page":       {MaxSize: image.Pt(64, 64), Scales: []float64{2}},
		"the plist format cannot be 4":                          {PlistFormat: new(4)},
		"the padding cannot be -1":                              {Padding: -1},
		"the scale cannot be 0":                                 {Scales: []float64{1, 0}},
		"not a valid pattern":                                   {NoTrim: []string{"[a"}},
		"a PNG file cannot hold BGRA8888":                       {PixelFormat: texture.BGRA8888},
		"a JPEG file cannot hold RGBA4444":                      {PixelFormat: texture.RGBA4444, TextureFormat: pack.JPEG},
		"only a PVR":                                            {Premultiply: true},
		"needs astcenc":                                         {TextureFormat: pack.ASTC},
	} {
		_, err := pack.Pack(t.Context(), sprites, "out.plist", opts)
		expectError(t, err, want)
	}
}

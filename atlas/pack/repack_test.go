package pack_test

import (
	"bytes"
	"fmt"
	"image"
	"image/color"
	"image/png"
	"slices"
	"strings"
	"testing"

	"github.com/atlas/atlas/atlas"
	"github.com/atlas/atlas/atlas/pack"
	"github.com/atlas/atlas/internal/sharedtest"
	"github.com/atlas/atlas/plistfmt"
	"github.com/atlas/atlas/texture"
)

// strip is a sheet of untrimmed frames of one size, named a, b and so on, in a row.
func strip(n int, w, h, step float32) plistfmt.Sheet {
	sheet := plistfmt.Sheet{Format: 3}
	for i := range n {
		sheet.Frames = append(sheet.Frames, plistfmt.Frame{
			Name: string(rune('a' + i)), Rect: plistfmt.Rect{X: float32(i) * step, W: w, H: h}, SourceSize: plistfmt.Size{W: w, H: h},
		})
	}
	return sheet
}

func repacked(t *testing.T, opts pack.Options, atlases ...*atlas.Atlas) *pack.Result {
	t.Helper()
	opts.NoRotate = upright
	result, err := pack.Repack(t.Context(), atlases, t.TempDir()+"/out.plist", opts)
	sharedtest.Must(t, err)
	return result
}

func TestBorderGivesWayBeforeAPageGrows(t *testing.T) {
	for _, c := range []struct {
		about, page string
		step        float32
		opts        pack.Options
		want        string
	}{
		{"each side as it was", "RRR.G... ........ ........", 4, pack.Options{}, "RRR.G. RRR.G. ......"},
		{"none at the page's edge", "RRGG", 3, pack.Options{}, "RRGG"},
		{"a gap alone", "RRG", 2, pack.Options{}, "R.G"},
		{"the old layout", "RG", 1, pack.Options{}, "RG"},
		{"a border that is asked for", "RG", 1, pack.Options{Extrude: new(1)}, "RRRGGG RRRGGG RRRGGG"},
		{"a padding that the input had", "Rr.G", 3, pack.Options{Padding: 2}, "RrgG"},
	} {
		t.Run(c.about, func(t *testing.T) {
			art := drawing(c.page)
			a := writeAtlas(t, t.TempDir()+"/in.plist", strip(2, 1, 1, c.step), art, texture.Encoding{})
			c.opts.MaxSize = image.Pt(64, drawing(c.want).Rect.Dy()) // keeps the frames in a row
			_, page := readPage(t, repacked(t, c.opts, a), 0)
			expectDrawing(t, page.Pixels, c.want)
		})
	}
}

func TestLargePageIsNotSplit(t *testing.T) {
	a := writeAtlas(t, t.TempDir()+"/in.plist", strip(1, 3000, 2, 0), solid(3000, 2, palette['R']), texture.Encoding{})
	if pages := repacked(t, pack.Options{}, a).Pages; len(pages) != 1 || pages[0].Width != 3000 {
		t.Errorf("the pages are %+v", pages)
	}
}

func TestPixelFormatFollowsIntoAnotherContainer(t *testing.T) {
	sheet := strip(1, 1, 1, 0)
	pvr := writeAtlas(t, t.TempDir()+"/in.plist", sheet, drawing("R..."), texture.Encoding{Container: texture.PVR2, Format: texture.RGBA4444})
	sheet.Metadata.PixelFormat = "RGBA5551"
	png := writeAtlas(t, t.TempDir()+"/in.plist", sheet, solid(3, 3, color.NRGBA{110, 1, 2, 255}), texture.Encoding{})
	for _, c := range []struct {
		from          *atlas.Atlas
		to            pack.TextureFormat
		stored, onGPU texture.PixelFormat
		lossy         bool
	}{
		{png, "", texture.RGBA8888, texture.RGB5A1, false},
		{png, pack.CCZ, texture.RGB5A1, texture.RGB5A1, true},
		{pvr, pack.PNG, texture.RGBA8888, texture.RGBA4444, false},
		{pvr, pack.Gzip, texture.RGBA4444, texture.RGBA4444, false},
	} {
		result := repacked(t, pack.Options{TextureFormat: c.to}, c.from)
		got := save(t, result)
		if got.Texture.Format != c.stored || got.Upload(texture.Engine{}).Format != c.onGPU || result.Pages[0].LargestError > 0 != c.lossy {
			t.Errorf("%s to %q: stored as %s, reported as %+v", c.from.Texture.Container, c.to, got.Texture.Format, result.Pages[0])
		}
	}
}

func TestColourThatShowsUnderZeroAlpha(t *testing.T) {
	roomy := func(row string) *image.NRGBA { return drawing(row + "... ...... ......") }
	hinted, opaque := strip(1, 3, 1, 0), strip(1, 3, 1, 0)
	hinted.Metadata.PremultiplyAlpha, opaque.Metadata.PixelFormat = true, "RGB565"
	for _, c := range []struct {
		about    string
		sheet    plistfmt.Sheet
		row      string
		encoding texture.Encoding
		want     string
	}{
		{"straight: trimmed and bled", strip(1, 3, 1, 0), "Rg.", texture.Encoding{}, "RRr RRr RRr"},
		{"premultiplied: it adds light", strip(1, 3, 1, 0), "Rg.", texture.Encoding{Container: texture.PVR3, Premultiplied: true}, "RRg. RRg. RRg."},
		{"premultiplied by the plist's word", hinted, "Rg.", texture.Encoding{}, "RRg. RRg. RRg."},
		{"a PVR v2 that may be premultiplied", strip(1, 3, 1, 0), "R..", texture.Encoding{Container: texture.PVR2}, "RR. RR. RR."},
		{"the game drops alpha", opaque, "Rg.", texture.Encoding{}, "RRg.. RRg.. RRg.."},
	} {
		t.Run(c.about, func(t *testing.T) {
			sheet, page := readPage(t, repacked(t, pack.Options{Trim: true, Extrude: new(1)}, writeAtlas(t, t.TempDir()+"/in.plist", c.sheet, roomy(c.row), c.encoding)), 0)
			expectDrawing(t, page.Pixels, c.want)
			if sheet.Metadata.PremultiplyAlpha != (c.encoding.Premultiplied || c.sheet.Metadata.PremultiplyAlpha) {
				t.Errorf("the metadata is %+v", sheet.Metadata)
			}
		})
	}
}

func TestLeavingPremultipliedAlpha(t *testing.T) {
	page := solid(8, 3, color.NRGBA{64, 0, 0, 128})
	page.SetNRGBA(1, 0, color.NRGBA{100, 0, 0, 40})
	a := writeAtlas(t, t.TempDir()+"/in.plist", strip(2, 1, 1, 1), page, texture.Encoding{Container: texture.PVR2})
	a.Texture.Premultiplied = true
	result := repacked(t, pack.Options{TextureFormat: pack.PNG}, a)
	sheet, got := readPage(t, result, 0)
	if at := frameNamed(sheet, "a").Footprint().Min; got.Pixels.NRGBAAt(at.X, at.Y) != (color.NRGBA{128, 0, 0, 128}) {
		t.Errorf("the straight colour is %v", got.Pixels.NRGBAAt(at.X, at.Y))
	}
	if expectWarning(t, result, `frame "b": some premultiplied colour is brighter`); result.Pages[0].LargestError != 60 {
		t.Errorf("the largest error is %d, want 100 - 40", result.Pages[0].LargestError)
	}
}

func TestMeshInVariants(t *testing.T) {
	sheet := strip(1, 8, 8, 0)
	corners := []image.Point{{2, 2}, {8, 2}, {8, 8}, {2, 8}}
	sheet.Frames[0].Polygon = &plistfmt.Polygon{Vertices: corners, UVs: corners, Triangles: []uint16{0, 1, 2, 0, 2, 3}}
	a := writeAtlas(t, t.TempDir()+"/in.plist", sheet, solid(16, 16, palette['R']), texture.Encoding{})
	got, _ := readPage(t, repacked(t, pack.Options{Scales: []float64{0.5}, Trim: true}, a), 0)
	mesh, want := got.Frames[0].Polygon, []image.Point{{1, 1}, {4, 1}, {4, 4}, {1, 4}}
	if mesh == nil || !slices.Equal(mesh.Vertices, want) || !slices.Equal(mesh.UVs, want) { // trimmed by one, with a border of one
		t.Errorf("the mesh is %+v", mesh)
	}
}

func TestMerge(t *testing.T) {
	old := strip(2, 1, 1, 1)
	old.Format = 1
	first := writeAtlas(t, t.TempDir()+"/first.plist", old, drawing("RG"), texture.Encoding{})
	dir := t.TempDir()
	second := writeAtlas(t, dir+"/second.plist", strip(3, 1, 1, 1), drawing("RBK"), texture.Encoding{Container: texture.PVR3})

	_, err := pack.Repack(t.Context(), []*atlas.Atlas{second, first}, "out.plist", pack.Options{})
	expectError(t, err, `frame "b" has another picture in `+first.Path)
	for prefer, colour := range map[string]string{first.Path: "G", dir: "B"} {
		result := repacked(t, pack.Options{Prefer: []string{prefer}}, first, second)
		looksOfResult(t, result).expect(t, looks{"a": lookOfImage(drawing("R")), "b": lookOfImage(drawing(colour)), "c": lookOfImage(drawing("K"))})
		if got := save(t, result); got.Sheet.Format != 3 || got.Texture.Container != texture.PNG {
			t.Errorf("the merge has format %d and a %s", got.Sheet.Format, got.Texture.Container)
		}
		expectWarning(t, result, "different kinds of file")
	}
}

func TestAbsurdSizesAreRefused(t *testing.T) {
	a := writeAtlas(t, t.TempDir()+"/in.plist", strip(5, 16000, 16000, 0), drawing("R"), texture.Encoding{})
	_, err := pack.Repack(t.Context(), []*atlas.Atlas{a}, "out.plist", pack.Options{})
	expectError(t, err, `with frame "d", the frames hold more than the limit`)

	sheet := strip(1, 1, 1, 0)
	sheet.Frames[0].Offset.X = 1e6
	_, err = pack.Unpack(t.Context(), writeAtlas(t, t.TempDir()+"/in.plist", sheet, drawing("R"), texture.Encoding{}), "art")
	expectError(t, err, "check its offset and source size")
}

func TestPaletteIsKept(t *testing.T) {
	// Each colour that lies beside a transparent pixel needs a second entry to be bled.
	dots := func(n int, background color.NRGBA) *atlas.Atlas {
		img := image.NewPaletted(image.Rect(0, 0, 3*n+2, 3), color.Palette{background})
		for i := range n {
			img.Palette = append(img.Palette, color.NRGBA{uint8(i), 9, 9, 255})
			img.SetColorIndex(3*i, 0, uint8(i+1))
		}
		var file bytes.Buffer
		sharedtest.Must(t, png.Encode(&file, img))
		dir := t.TempDir()
		writeAtlas(t, dir+"/in.plist", strip(1, float32(3*n), 1, 0), drawing("."), texture.Encoding{})
		writeFile(t, dir+"/in.png", file.Bytes())
		return open(t, dir+"/in.plist")
	}
	for _, c := range []struct {
		about         string
		from          *atlas.Atlas
		opts          pack.Options
		indexed, bled bool
	}{
		{"with room for bled colours", dots(100, palette['.']), pack.Options{Extrude: new(1)}, true, true},
		{"without", dots(255, palette['.']), pack.Options{Extrude: new(1)}, true, false},
		{"opaque", dots(255, palette['K']), pack.Options{}, true, false},
		{"unless a format is named", dots(255, palette['.']), pack.Options{PixelFormat: texture.RGBA8888, Extrude: new(1)}, false, true},
	} {
		result := repacked(t, c.opts, c.from)
		looksOfResult(t, result).expect(t, looksOfAtlas(t, c.from))
		_, page := readPage(t, result, 0)
		bled := page.Pixels.NRGBAAt(2, 1) == color.NRGBA{0, 9, 9, 0}
		if page.Indexed != c.indexed || bled != c.bled || page.Format != c.from.Texture.Format {
			t.Errorf("%s: bled is %t, and the texture %+v", c.about, bled, page.Info)
		}
	}
}

func TestJPEGIsEncodedAgainOnlyOnRequest(t *testing.T) {
	size := image.Pt(40, 40)
	a := writeAtlas(t, t.TempDir()+"/in.plist", strip(2, 9, 9, 20), noise(size, image.Rectangle{Max: size}, 1), texture.Encoding{Container: texture.JPEG})
	kept := repacked(t, pack.Options{}, a)
	looksOfResult(t, kept).expect(t, looksOfAtlas(t, a))
	expectWarning(t, kept, "the old layout is kept, since encoding a JPEG again loses")
	expectWarning(t, repacked(t, pack.Options{PowerOfTwo: true}, a), "a JPEG loses a little each time")
	if page := repacked(t, pack.Options{TextureFormat: pack.JPEG}, a).Pages[0]; page.Width*page.Height >= 40*40 || page.LargestError == 0 {
		t.Errorf("on request, the page is %+v", page)
	}
}

func TestMislabelledAtlasIsNotReplaced(t *testing.T) {
	sheet, path := strip(1, 1, 1, 0), t.TempDir()+"/in.plist"
	sheet.Format = 2
	writeAtlas(t, path, sheet, drawing("R"), texture.Encoding{})
	data, err := sheet.Encode()
	sharedtest.Must(t, err)
	writeFile(t, path, bytes.Replace(data, []byte("<integer>2<"), []byte("<integer>3<"), 1))
	a := open(t, path)
	expectWarning(t, repacked(t, pack.Options{}, a), "no pixels are carried over")
	_, err = pack.Repack(t.Context(), []*atlas.Atlas{a}, path, pack.Options{})
	expectError(t, err, `reads the size of frame "a" as zero, so a new layout would lose its art`)
}

func TestFramesPastTheEdge(t *testing.T) {
	corners := []image.Point{{0, 0}, {2, 0}, {0, 1}}
	for _, c := range []struct {
		about           string
		frame           plistfmt.Frame
		warned, refused bool
	}{
		{"up to the edge", plistfmt.Frame{Rect: plistfmt.Rect{X: 2, W: 2, H: 1}}, false, false},
		{"off by one", plistfmt.Frame{Rect: plistfmt.Rect{X: 3, W: 2, H: 1}}, true, false},
		{"to the right", plistfmt.Frame{Rect: plistfmt.Rect{X: 4, W: 2, H: 1}}, true, true},
		{"above", plistfmt.Frame{Rect: plistfmt.Rect{Y: -2, W: 2, H: 1}}, true, true},
		{"once it is turned", plistfmt.Frame{Rect: plistfmt.Rect{W: 3, H: 1}, Rotated: true}, true, true},
		{"with a mesh that is inside", plistfmt.Frame{
			Rect: plistfmt.Rect{W: 9, H: 1}, Polygon: &plistfmt.Polygon{Vertices: corners, UVs: corners, Triangles: []uint16{0, 1, 2}},
		}, false, false},
	} {
		t.Run(c.about, func(t *testing.T) {
			c.frame.Name, c.frame.SourceSize = "a", c.frame.Size()
			path := t.TempDir() + "/in.plist"
			a := writeAtlas(t, path, plistfmt.Sheet{Format: 3, Frames: []plistfmt.Frame{c.frame}, Metadata: plistfmt.Metadata{Size: plistfmt.Size{W: 4, H: 1}}}, drawing("RGBK"), texture.Encoding{})
			unpacked, err := pack.Unpack(t.Context(), a, t.TempDir())
			sharedtest.Must(t, err)
			for _, result := range []*pack.Result{unpacked, repacked(t, pack.Options{}, a)} {
				if warned := strings.Contains(fmt.Sprint(result.Warnings), `frame "a": it reaches past the edge`); warned != c.warned {
					t.Errorf("the warnings are %q", result.Warnings)
				}
			}
			if _, err = pack.Repack(t.Context(), []*atlas.Atlas{a}, path, pack.Options{}); c.refused {
				expectError(t, err, `frame "a" reaches 2 pixels past the edge`)
			} else {
				sharedtest.Must(t, err)
			}
		})
	}
}

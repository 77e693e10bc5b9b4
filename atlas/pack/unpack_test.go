package pack_test

import (
	"image"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/atlas/atlas/atlas"
	"github.com/atlas/atlas/atlas/pack"
	"github.com/atlas/atlas/internal/sharedtest"
	"github.com/atlas/atlas/plistfmt"
	"github.com/atlas/atlas/texture"
)

func unpacked(t *testing.T, a *atlas.Atlas, dir string) *pack.Result {
	t.Helper()
	result, err := pack.Unpack(t.Context(), a, dir)
	sharedtest.Must(t, err)
	save(t, result)
	return result
}

func packedFolder(t *testing.T, dir string) (*pack.Result, *plistfmt.Sheet) {
	t.Helper()
	result, err := pack.Files(t.Context(), []string{dir}, "out.plist", pack.Options{})
	sharedtest.Must(t, err)
	sheet, _ := readPage(t, result, 0)
	return result, sheet
}

func readPNG(t *testing.T, path string) *image.NRGBA {
	t.Helper()
	img, err := texture.Decode(path, texture.Key{})
	sharedtest.Must(t, err)
	return img.Pixels
}

// oddSheet has a rotated, trimmed frame with an alias, and a triangle beside a neighbour.
func oddSheet(t *testing.T) *atlas.Atlas {
	corners := []image.Point{{0, 0}, {3, 0}, {0, 3}}
	sheet := plistfmt.Sheet{Format: 3, Frames: []plistfmt.Frame{
		{
			Name: "turned", Aliases: []string{"twin"}, Anchor: &plistfmt.Point{Y: 1}, Rotated: true,
			Rect: plistfmt.Rect{X: 3, W: 2, H: 1}, Offset: plistfmt.Point{X: 0.5, Y: -0.5}, SourceSize: plistfmt.Size{W: 3, H: 2},
		},
		{
			Name: "triangle", Rect: plistfmt.Rect{W: 3, H: 3}, SourceSize: plistfmt.Size{W: 3, H: 3},
			Polygon: &plistfmt.Polygon{Vertices: corners, UVs: corners, Triangles: []uint16{0, 1, 2}},
		},
	}}
	return writeAtlas(t, t.TempDir()+"/in.plist", sheet, drawing("RRRG RRKB RKK."), texture.Encoding{})
}

func TestUnpackedPictures(t *testing.T) {
	dir := t.TempDir()
	unpacked(t, oddSheet(t), dir)
	expectDrawing(t, readPNG(t, dir+"/turned.png"), "... .GB")
	expectDrawing(t, readPNG(t, dir+"/twin.png"), "... .GB")
	expectDrawing(t, readPNG(t, dir+"/triangle.png"), "RRR RR. R..")

	_, sheet := packedFolder(t, dir)
	if f := frameNamed(sheet, "twin"); f.Name != "turned" || *f.Anchor != (plistfmt.Point{Y: 1}) || frameNamed(sheet, "triangle").Polygon == nil {
		t.Errorf("packed again, the frames are %+v", sheet.Frames)
	}
}

func TestEditsAfterUnpacking(t *testing.T) {
	dir := t.TempDir()
	unpacked(t, oddSheet(t), dir)
	want := looks{}
	for name, art := range map[string]string{"twin": "KK", "triangle": "RRR RRR RRR", "new/one.png": "B"} {
		writeFile(t, filepath.Join(dir, strings.TrimSuffix(name, ".png")+".png"), encode(t, drawing(art), texture.Encoding{}))
		want[name] = lookOfImage(drawing(art))
	}
	want["turned"] = lookOfImage(drawing("... .GB"))
	result, _ := packedFolder(t, dir)
	looksOfResult(t, result).expect(t, want)
	expectWarning(t, result, `frame "triangle": the picture reaches past the mesh`)
}

func TestNamesAreNotTrustedAsPaths(t *testing.T) {
	names := []string{"../x", `C:\x`, "/x", "CON", "Hero.png", "hero.png", "hero", "bg.jpg", "a", "a.png/b", "atlas-manifest.json/x", ".hidden", "\xb2\xe2.png"}
	sheet, art := strip(len(names), 1, 1, 1), noise(image.Pt(len(names), 1), image.Rect(0, 0, 99, 1), 3)
	for i, name := range names {
		sheet.Frames[i].Name = name
	}
	a, dir := writeAtlas(t, t.TempDir()+"/in.plist", sheet, art, texture.Encoding{}), filepath.ToSlash(t.TempDir())
	var paths []string
	for _, file := range unpacked(t, a, dir).Files[:len(names)] {
		rel, _ := strings.CutPrefix(strings.ToLower(file.Path), strings.ToLower(dir)+"/")
		if !filepath.IsLocal(rel) || !strings.HasSuffix(rel, ".png") || slices.Contains(paths, rel) {
			t.Errorf("a frame went to %s", file.Path)
		}
		paths = append(paths, rel)
	}
	result, _ := packedFolder(t, dir)
	looksOfResult(t, result).expect(t, looksOfAtlas(t, a))
}

func TestTwoAtlasesInOneFolderKeepTheirRecords(t *testing.T) {
	dir := t.TempDir()
	unpacked(t, oddSheet(t), dir)
	unpacked(t, writeAtlas(t, t.TempDir()+"/in.plist", strip(1, 1, 1, 0), drawing("B"), texture.Encoding{}), dir)
	if _, sheet := packedFolder(t, dir); len(sheet.Frames) != 3 || frameNamed(sheet, "twin").Name != "turned" {
		t.Errorf("the frames are %+v", sheet.Frames)
	}
}

func TestPixelFormatSurvivesUnpacking(t *testing.T) {
	sheet, dir := strip(1, 1, 1, 0), t.TempDir()
	unpackAndPack := func(pixelFormat string) (*pack.Result, *plistfmt.Sheet) {
		sheet.Metadata.PixelFormat, sheet.Frames[0].Name = pixelFormat, pixelFormat
		unpacked(t, writeAtlas(t, t.TempDir()+"/in.plist", sheet, drawing("h"), texture.Encoding{}), dir)
		return packedFolder(t, dir)
	}
	if result, got := unpackAndPack("RGBA4444"); got.Metadata.PixelFormat != "RGBA4444" || result.Pages[0].LargestError != 0 {
		t.Errorf("the metadata is %+v, and the page %+v", got.Metadata, result.Pages[0])
	}
	result, got := unpackAndPack("A8")
	if expectWarning(t, result, "different pixel formats"); got.Metadata.PixelFormat != "" {
		t.Errorf("of two formats, the metadata has %s", got.Metadata.PixelFormat)
	}
}

func TestManifestAsPeopleSaveIt(t *testing.T) {
	dir := t.TempDir()
	writeFile(t, dir+"/ui/e\u0301.PNG", encode(t, drawing("R"), texture.Encoding{}))
	manifest := filepath.Join(dir, "atlas-manifest.json")
	writeFile(t, manifest, []byte("\uFEFF{\"version\": 1,\r\n\"frames\": [{\"file\": \"ui\\\\\u00e9.PNG\", \"anchor\": [0, 1]}]}\r\n"))
	if _, sheet := packedFolder(t, dir); sheet.Frames[0].Name != "ui/\u00e9.PNG" || sheet.Frames[0].Anchor == nil {
		t.Errorf("the frame is %+v", sheet.Frames[0])
	}
	for text, want := range map[string]string{
		`{"version": 2, "other": 1}`:                         `its "version" is 2`,
		"{\"version\": 1,\n\"frames\": [,]}":                 "atlas-manifest.json:2: this is not JSON",
		"{\"version\": 1, \"frames\": [\n\n{\"ancor\": 1}]}": `atlas-manifest.json:3: unknown field "ancor"`,
		`{"version": 1, "frames": [{"file": 7}]}`:            "file must be text, in quotes",
		`{"version": 1, "frames": [{"pixelFormat": "16"}]}`:  `knows no pixelFormat "16"`,
		`{"version": "1"}`:                                   "version must be a whole number",
		`{"version": 1, "frames": [{"anchor": [null, 1]}]}`:  "two numbers",
		`{"version": 1, "frames": [{"anchor": [0.5]}]}`:      "two numbers",
	} {
		sharedtest.Must(t, os.WriteFile(manifest, []byte(text), 0o666))
		_, err := pack.Files(t.Context(), []string{dir}, "out.plist", pack.Options{})
		expectError(t, err, want)
	}
}

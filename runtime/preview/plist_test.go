package preview

import (
	"fmt"
	"image"
	"image/color"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/atlas/atlas/atlas"
	"github.com/atlas/atlas/internal/picture"
	"github.com/atlas/atlas/internal/sharedtest"
	"github.com/atlas/atlas/runtime"
	"github.com/atlas/atlas/texture"
)

// spritesOf cuts an atlas's frames out by copying pixels, which shares nothing with drawing them.
func spritesOf(path string) map[string]*image.NRGBA {
	a := sharedtest.Value((&atlas.Loader{}).Open(path))
	upload := a.Upload(texture.Engine{})
	page := (*image.NRGBA)(sharedtest.Value(a.Decode()).Sampled(upload))
	if upload.Premultiplied {
		texture.Unpremultiply(page)
	}
	sprites := map[string]*image.NRGBA{}
	for _, frame := range a.Sheet.Frames {
		if frame.Polygon == nil { // the two differ on pixels that a mesh's edge halves
			sprites[frame.Name] = sharedtest.Value(atlas.Sprite(page, frame))
		}
	}
	return sprites
}

func assertSheetHoldsTheSprites(t *testing.T, path string) {
	p := open(Options{Path: path})
	drawn, sprites := sharedtest.Value(p.Picture(Settings{})).Image, spritesOf(path)
	cells, _ := p.content.(*sheet).layOut(runtime.Blur{})
	if len(cells) == 0 || len(cells) < len(sprites) {
		t.Errorf("%s: %d frames are on the sheet, of %d", path, len(cells), len(sprites))
	}
	for _, c := range cells {
		if want := sprites[c.Name]; want != nil {
			assertAlike(t, path+": "+c.Name, drawn.SubImage(c.art).(*image.NRGBA), want)
		}
	}
}

func TestFramesAreUprightAndUntrimmed(t *testing.T) {
	for _, name := range []string{"menu", "level", "boss", "hero"} {
		assertSheetHoldsTheSprites(t, demo(t, "res/"+name+".plist"))
	}
	alone := open(Options{Path: demo(t, "res/hero.plist"), Names: []string{"兔子.png"}})
	assertAlike(t, "an alias", sharedtest.Value(alone.Picture(Settings{})).Image, spritesOf(demo(t, "res/hero.plist"))["idle.png"])
}

func TestRealFramesAreUprightAndUntrimmed(t *testing.T) {
	for _, folder := range []string{"eng-zwoptex", "eng-pixfmt", "js-watermelon", "layersprites", "ssp-effects", "untp"} {
		paths := sharedtest.Value(filepath.Glob(sharedtest.Path(t, "corpus", folder) + "/*.plist"))
		if len(paths) == 0 {
			t.Errorf("%s has no plists", folder)
		}
		for _, path := range paths {
			assertSheetHoldsTheSprites(t, path)
		}
	}
}

func TestTrimmedFramesDoNotJitter(t *testing.T) {
	sprites := spritesOf(demo(t, "res/hero.plist"))
	for _, o := range []Options{
		{Path: demo(t, "res/hero.plist"), Names: []string{"run_*"}, Delay: 0.06},
		{Path: demo(t, "res/animations.plist"), Names: []string{"run"}},
	} {
		o.Animate = true
		p := open(o)
		if got, want := p.content.delays(), slices.Repeat([]time.Duration{60 * time.Millisecond}, 10); !slices.Equal(got, want) {
			t.Fatalf("%s: the delays are %v", o.Path, got)
		}
		for step := range 10 {
			name := fmt.Sprintf("run_%d.png", step+1)
			assertAlike(t, name, sharedtest.Value(p.Picture(Settings{Step: step})).Image, sprites[name])
		}
	}
}

func TestFramesOfUnequalSizeShareTheirAnchor(t *testing.T) {
	dir := t.TempDir()
	writeTexture(dir, "a.png", 8, 0xffffffff)
	small, large := writeAtlas(dir, "a.plist", "a.png", 6, "a"), writeAtlas(dir, "b.plist", "a.png", 20, "b")
	p := open(Options{Path: small, Atlases: []string{large}, Animate: true})
	want := picture.New(image.Pt(20, 20), 0)
	picture.Fill(want, image.Rect(8, 8, 12, 12), 0xffffffff)
	for step := range 2 {
		assertAlike(t, fmt.Sprint("step ", step), sharedtest.Value(p.Picture(Settings{Step: step})).Image, want)
	}
}

func TestThereIsRoomForTheWholeHalo(t *testing.T) {
	dir := t.TempDir()
	writeTexture(dir, "a.png", 8, 0xffffffff)
	for _, animate := range []bool{false, true} {
		p := open(Options{Path: writeAtlas(dir, "a.plist", "a.png", 4, "a"), Animate: animate})
		alpha := 0
		for pixel := range slices.Chunk(sharedtest.Value(p.Picture(Settings{Blur: runtime.Blur{Radius: 5}})).Image.Pix, 4) {
			alpha += int(pixel[3])
		}
		if want := 16 * 255; alpha < want*99/100 || alpha > want*101/100 {
			t.Errorf("animate %v: the alpha adds up to %d, want %d", animate, alpha, want)
		}
	}
}

func TestContactSheetHasLabelsAndABackdrop(t *testing.T) {
	dir := t.TempDir()
	writeTexture(dir, "a.png", 8, 0xff0000ff)
	// Each name in turn, so that the pictures differ by the label alone.
	var labels []*image.NRGBA
	for _, name := range []string{"兔子", "英雄"} {
		p := open(Options{Path: writeAtlas(dir, "a.plist", "a.png", 40, name), Labels: true})
		drawn := sharedtest.Value(p.Picture(Settings{Background: &color.RGBA{0, 0, 255, 255}})).Image
		cells, _ := p.content.(*sheet).layOut(runtime.Blur{})
		art := cells[0].art
		got := [...]color.NRGBA{drawn.NRGBAAt(0, 0), drawn.NRGBAAt(art.Min.X, art.Min.Y), drawn.NRGBAAt(art.Min.X+20, art.Min.Y+20)}
		if want := [...]color.NRGBA{picture.Paper.NRGBA(), {0, 0, 255, 255}, {255, 0, 0, 255}}; got != want {
			t.Errorf("paper, backdrop and sprite are %v, want %v", got, want)
		}
		labels = append(labels, drawn)
	}
	if d := picture.Compare(labels[0], labels[1], picture.Stored, 0); d.Bounds.Dx() < 20 || d.Bounds.Dy() > picture.LineHeight {
		t.Errorf("two Chinese names differ within %v", d.Bounds)
	}
}

func TestThousandsOfFramesFitOnASheet(t *testing.T) {
	dir := t.TempDir()
	writeTexture(dir, "a.png", 8, 0)
	for side, scale := range map[int]float32{40: 1, 1024: 1.0 / 16} {
		p := open(Options{Path: writeAtlas(dir, "a.plist", "a.png", side, numbered(5000)...), Labels: true})
		cells, size := p.content.(*sheet).layOut(runtime.Blur{})
		if max(size.X, size.Y) > 10_000 {
			t.Errorf("frames of %d make a sheet of %v", side, size)
		}
		var before image.Rectangle
		for _, c := range cells {
			box := image.Rect(c.left, c.art.Min.Y, c.left+c.width, c.art.Max.Y+c.labelHeight())
			follows := box.Min.X >= before.Max.X || box.Min.Y >= before.Max.Y
			if !follows || !box.In(image.Rectangle{Max: size}) || c.scale != scale || strings.Join(c.name, "") != c.Name {
				t.Fatalf("%s lies at %v after %v, at scale %v, labelled %q", c.Name, box, before, c.scale, c.name)
			}
			before = box
		}
	}
}

func TestPageMarksEachFrameByHowItLies(t *testing.T) {
	path := demo(t, "res/hero.plist")
	a := sharedtest.Value((&atlas.Loader{}).Open(path))
	raw := sharedtest.Value(open(Options{Path: path, Page: true, Raw: true}).Picture(Settings{})).Image
	if want := sharedtest.Value(a.Decode()).Sampled(a.Upload(texture.Engine{})); !slices.Equal(raw.Pix, want.Pix) {
		t.Error("the raw page is not the texture")
	}
	drawn := sharedtest.Value(open(Options{Path: path, Page: true, Scale: 2}).Picture(Settings{})).Image
	for _, f := range a.Sheet.Frames {
		box := f.Footprint()
		at, want := box.Min.Mul(2), picture.Accent
		if f.Rotated {
			at, want = image.Pt(2*box.Max.X-3, 2*box.Min.Y+2), picture.Warm
		}
		if f.Polygon != nil {
			at, want = f.Polygon.UVs[0].Mul(2), picture.Fresh
		}
		if got := drawn.NRGBAAt(at.X, at.Y); picture.Stored(got, want.NRGBA()) > 30 {
			t.Errorf("%s: %v is %v, want %v", f.Name, at, got, want.NRGBA())
		}
	}
}

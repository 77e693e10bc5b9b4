package gallery

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"image"
	"image/color"
	"image/draw"
	_ "image/jpeg"
	"image/png"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/atlas/atlas/atlas/game"
	"github.com/atlas/atlas/internal/files"
	"github.com/atlas/atlas/internal/picture"
	"github.com/atlas/atlas/internal/pngfile"
	"github.com/atlas/atlas/internal/sharedtest"
	"github.com/atlas/atlas/plistfmt"
	"github.com/atlas/atlas/texture"
)

const (
	red   picture.Colour = 0xff0000ff
	green picture.Colour = 0x00ff00ff
	blue  picture.Colour = 0x0000ffff
)

func put(t *testing.T, path string, data []byte) {
	sharedtest.Must(t, files.Write(path, files.Bytes(data)))
}

func putTexture(t *testing.T, path string, img *image.NRGBA, e texture.Encoding) {
	encoded := sharedtest.Value(e.Encode(t.Context(), img))
	if put(t, path, encoded.File); encoded.Twin != nil {
		put(t, path+texture.TwinSuffix, encoded.Twin)
	}
}

func putSquare(t *testing.T, path string, c picture.Colour) {
	putTexture(t, path, picture.New(image.Pt(16, 16), c), texture.Encoding{})
}

func putAtlas(t *testing.T, path, textureName string, frames ...plistfmt.Frame) {
	sheet := plistfmt.Sheet{Format: 3, Frames: frames, Metadata: plistfmt.Metadata{TextureFileName: textureName}}
	put(t, path, sharedtest.Value(sheet.Encode()))
}

func frameAt(name string, x, w, h float32) plistfmt.Frame {
	return plistfmt.Frame{Name: name, Rect: plistfmt.Rect{X: x, W: w, H: h}, SourceSize: plistfmt.Size{W: w, H: h}}
}

func asJSON(w io.Writer, g *Gallery) error { return json.NewEncoder(w).Encode(g) }

func tryWrite(page string, options game.Options) (*Gallery, error) {
	return Write([]string{"res"}, Options{Game: &game.Game{Options: options}, Page: page, Render: asJSON})
}

func write(t *testing.T, options game.Options) *Gallery {
	g, err := tryWrite("art/index.html", options)
	sharedtest.Must(t, err)
	return g
}

// pixel reads a picture with the standard library's decoders.
func pixel(name string, x, y int) color.NRGBA {
	img, _, err := image.Decode(bytes.NewReader(sharedtest.Value(os.ReadFile(filepath.Join("art/index-pictures", name)))))
	return color.NRGBAModel.Convert(sharedtest.Value(img, err).At(x, y)).(color.NRGBA)
}

// where names the files and frames that match.
func where(g *Gallery, match func(Art) bool) string {
	var names []string
	for _, f := range g.Files {
		if match(f.Art) {
			names = append(names, f.Path)
		}
		for _, frame := range f.Frames {
			if match(frame.Art) {
				names = append(names, frame.Name)
			}
		}
	}
	return strings.Join(names, " ")
}

func TestPicturesAreAsTheEngineDraws(t *testing.T) {
	key := texture.Key{1, 2, 3, 4}
	for name, c := range map[string]struct {
		encoding     texture.Encoding
		format       texture.PixelFormat // the game's default
		stored, want picture.Colour
		levels       int
	}{
		"a.png":           {stored: 0x9c402080, want: 0x9c402080},
		"4444.png":        {format: texture.RGBA4444, stored: 0x9f4f2fff, want: 0x994422ff},
		"565.png":         {format: texture.RGB565, stored: 0xff000080, want: 0x840000ff}, // multiplied by alpha, which is then lost
		"a.jpg":           {encoding: texture.Encoding{Container: texture.JPEG}, stored: 0x9c4020ff, want: 0x9c4020ff, levels: 3},
		"straight.pvr":    {encoding: texture.Encoding{Container: texture.PVR3}, stored: 0x40201080, want: 0x40201080},
		"marked.pvr":      {encoding: texture.Encoding{Container: texture.PVR3, Premultiplied: true}, stored: 0x40201080, want: 0x80402080, levels: 1},
		"secret.pvr.ccz":  {encoding: texture.Encoding{Container: texture.PVR2, Wrapper: texture.EncryptedCCZ, Key: key}, stored: 0x9c4020ff, want: 0x9c4020ff},
		"twin.pkm":        {encoding: texture.Encoding{Container: texture.PKM, Twin: true}, stored: 0x9c402080, want: 0x9c402080, levels: 8},
		"etc under a.PNG": {encoding: texture.Encoding{Container: texture.PKM, Wrapper: texture.Gzip}, stored: 0x9c402080, want: 0x9c4020ff, levels: 8},
	} {
		t.Run(name, func(t *testing.T) {
			t.Chdir(t.TempDir())
			putTexture(t, "res/"+name, picture.New(image.Pt(256, 8), c.stored), c.encoding)
			g := write(t, game.Options{Key: key, Engine: texture.Engine{DefaultFormat: c.format}})
			if len(g.Files) != 1 {
				t.Fatalf("there are %d files", len(g.Files))
			}
			for _, name := range []string{g.Files[0].Texture.Picture, g.Files[0].Thumbnail.Picture} {
				if got := pixel(name, 3, 3); picture.Stored(got, c.want.NRGBA()) > c.levels {
					t.Errorf("the pixel is %v, want %v", got, c.want.NRGBA())
				}
			}
		})
	}
}

func TestAShortMipChainIsBlackAndSaysWhy(t *testing.T) {
	t.Chdir(t.TempDir())
	file := sharedtest.Value(texture.Encoding{Container: texture.PVR3}.Encode(t.Context(), picture.New(image.Pt(8, 8), red))).File
	const mipCount = 44 // its place in the header
	file[mipCount] = 2
	put(t, "res/a.pvr", append(file, make([]byte, 4*4*4)...))
	g := write(t, game.Options{})
	if got := pixel(g.Files[0].Texture.Picture, 0, 0); got != (color.NRGBA{A: 255}) || len(g.Findings) != 1 || !strings.Contains(g.Findings[0].Message, "black") {
		t.Errorf("the pixel is %v, and the findings %v", got, g.Findings)
	}
}

func TestAPictureLosesWhatOnlyABrowserObeys(t *testing.T) {
	t.Chdir(t.TempDir())
	var bare bytes.Buffer
	sharedtest.Must(t, png.Encode(&bare, picture.New(image.Pt(4, 4), red)))
	const afterHeader = len(pngfile.Magic) + 12 + pngfile.HeaderBytes
	put(t, "res/a.png", slices.Insert(slices.Clone(bare.Bytes()), afterHeader, pngfile.AppendChunk(nil, "gAMA", []byte{0, 1, 0, 0})...))
	if got := sharedtest.Value(os.ReadFile("art/index-pictures/" + write(t, game.Options{}).Files[0].Texture.Picture)); !bytes.Equal(got, bare.Bytes()) {
		t.Errorf("the picture is %q", got)
	}
}

func TestEachThumbnailIsItsFrameUpright(t *testing.T) {
	t.Chdir(t.TempDir())
	const count = 30 // more than one picture holds
	page := picture.New(image.Pt(count*102, 150), 0)
	var frames []plistfmt.Frame
	for i := range count {
		// Turned clockwise, a frame's left half lies at the top.
		draw.Draw(page, image.Rect(i*102, 0, i*102+100, 75), image.NewUniform(color.NRGBA{R: uint8(i), A: 255}), image.Point{}, draw.Src)
		picture.Fill(page, image.Rect(i*102, 75, i*102+100, 150), green)
		frame := frameAt(fmt.Sprintf("f%d.png", i), float32(i*102), 150, 100)
		frame.Rotated = true
		frames = append(frames, frame)
	}
	putTexture(t, "res/a.png", page, texture.Encoding{})
	putAtlas(t, "res/a.plist", "a.png", frames...)
	pictures := map[string]bool{}
	for i, frame := range write(t, game.Options{}).Files[0].Frames {
		name, box := frame.Thumbnail.Picture, frame.Thumbnail.Box
		left, right := pixel(name, box[0], box[1]+99), pixel(name, box[0]+149, box[1])
		if pictures[name] = true; box[2] != 150 || box[3] != 100 || left != (color.NRGBA{R: uint8(i), A: 255}) || right != green.NRGBA() {
			t.Errorf("%s is at %v, from %v to %v", frame.Name, box, left, right)
		}
	}
	if len(pictures) != 2 {
		t.Errorf("the thumbnails are on %d pictures", len(pictures))
	}
}

func TestMarks(t *testing.T) {
	t.Chdir(t.TempDir())
	page := picture.New(image.Pt(64, 32), 0)
	picture.Fill(page, image.Rect(0, 0, 16, 16), red)
	picture.Fill(page, image.Rect(20, 0, 36, 16), green)
	putTexture(t, "res/ui.png", page, texture.Encoding{})
	putAtlas(t, "res/ui.plist", "ui.png",
		frameAt("red.png", 0, 16, 16), frameAt("green.png", 20, 16, 16), frameAt("lime.png", 20, 16, 16), frameAt("out.png", 60, 16, 16))
	putAtlas(t, "res/ui2.plist", "ui.png", frameAt("shared.png", 20, 16, 16))
	putAtlas(t, "res/lost.plist", "nowhere.png", frameAt("lost.png", 0, 16, 16))
	put(t, "res/cut.plist", []byte("<plist><dict><key>frames</key><dict>"))
	put(t, "res/empty.png", nil)
	putSquare(t, "res/copy.png", red)
	putSquare(t, "res/en/flag.png", blue)
	putSquare(t, "res/zh/flag.png", blue)
	put(t, "src/main.lua", []byte(`cache:addSpriteFrames("ui.plist")
cc.Sprite:createWithSpriteFrameName("red.png")
local others = {"green.png", "out.png", "shared.png", "lost.png", "cut.plist", "flag.png"}`))

	g := write(t, game.Options{})
	faulty := func(a Art) bool { return len(a.Findings) > 0 }
	for _, c := range [][3]string{
		{"unused", where(g, func(a Art) bool { return a.Unused }), "copy.png empty.png lime.png"},
		{"copied", where(g, func(a Art) bool { return a.Copies > 0 }), "copy.png red.png"},
		{"faulty", where(g, faulty), "cut.plist empty.png lost.plist out.png"},
		{"undrawn", where(g, func(a Art) bool { return a.Thumbnail == nil }), "cut.plist empty.png lost.plist lost.png"},
		{"used in line 2", where(g, func(a Art) bool {
			return len(a.Uses) > 0 && g.Uses[a.Uses[0]] == Use{"../src/main.lua", 2, "red.png", "sprite", "certain"}
		}), "red.png"},
	} {
		if c[1] != c[2] {
			t.Errorf("%s: %s, want %s", c[0], c[1], c[2])
		}
	}
	if want := int64(4 * (64*32 + 3*16*16)); g.Bytes != want {
		t.Errorf("the memory is %d, want %d", g.Bytes, want)
	}
}

func TestItReplacesOnlyItsOwnFiles(t *testing.T) {
	t.Chdir(t.TempDir())
	listing := func() string { return strings.Join(sharedtest.Value(filepath.Glob("art/*/*")), " ") }
	putSquare(t, "res/a.png", red)
	write(t, game.Options{})
	first := listing()

	putSquare(t, "res/a.png", blue)
	failure := errors.New("no room")
	_, err := Write([]string{"res"}, Options{Page: "art/index.html", Render: func(io.Writer, *Gallery) error { return failure }})
	if !errors.Is(err, failure) || listing() != first {
		t.Errorf("a failed run gave %v, and left %s", err, listing())
	}
	name := write(t, game.Options{}).Files[0].Texture.Picture
	if got := sharedtest.Value(os.ReadDir("art/index-pictures")); len(got) != 2 || pixel(name, 0, 0) != blue.NRGBA() {
		t.Errorf("a second run left %v", got)
	}

	put(t, "site/index.html", []byte("theirs"))
	put(t, "photos/index-pictures/cat.png", []byte("theirs"))
	for page, want := range map[string]string{"site/index.html": "not an earlier page", "photos/index.html": `holds "cat.png"`, "res/a.png": "input"} {
		if _, err := tryWrite(page, game.Options{}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: %v", page, err)
		}
	}
}

func TestAPageInsideTheGameIsNotItsArt(t *testing.T) {
	t.Chdir(t.TempDir())
	putSquare(t, "res/a.png", red)
	for range 2 {
		if g := sharedtest.Value(tryWrite("res/index.html", game.Options{})); len(g.Files) != 1 || len(g.Warnings) != 1 {
			t.Errorf("%d files, and the warnings %v", len(g.Files), g.Warnings)
		}
	}
}

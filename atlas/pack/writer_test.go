package pack_test

import (
	"bytes"
	"fmt"
	"image"
	"image/color"
	"os"
	"strings"
	"testing"

	"github.com/atlas/atlas/atlas"
	"github.com/atlas/atlas/atlas/pack"
	"github.com/atlas/atlas/internal/sharedtest"
	"github.com/atlas/atlas/texture"
)

// pages packs n sprites onto a page each.
func pages(t *testing.T, n int, out string, opts pack.Options) *pack.Result {
	t.Helper()
	var sprites []pack.Sprite
	for i := range n {
		sprites = append(sprites, pack.Sprite{Name: fmt.Sprint(i), Image: solid(6, 6, color.NRGBA{uint8(i), 0, 0, 255})})
	}
	opts.MaxSize = image.Pt(8, 8)
	result, err := pack.Pack(t.Context(), sprites, out, opts)
	sharedtest.Must(t, err)
	return result
}

func expectFiles(t *testing.T, want string) {
	t.Helper()
	entries, err := os.ReadDir(".")
	sharedtest.Must(t, err)
	var names []string
	for _, entry := range entries {
		names = append(names, entry.Name())
	}
	if got := strings.Join(names, " "); got != want {
		t.Errorf("the folder holds %s, want %s", got, want)
	}
}

func TestPagesOfAnEarlierRunAreRemoved(t *testing.T) {
	t.Chdir(t.TempDir())
	save(t, pages(t, 1, "a-9.plist", pack.Options{})) // named like a page, but an atlas of its own
	save(t, pages(t, 3, "a.plist", pack.Options{Scales: []float64{1, 0.1}}))
	expectFiles(t, "a-2.plist a-2.png a-3.plist a-3.png a-9.plist a-9.png a.plist a.png a@0.1x.plist a@0.1x.png")

	fewer := pages(t, 2, "a.plist", pack.Options{})
	_, err := (&pack.Writer{DryRun: true}).Write(fewer)
	sharedtest.Must(t, err)
	if got := strings.Join(fewer.Stale, " "); !strings.Contains(got, "a-3.plist a-3.png") || !strings.Contains(got, "a@0.1x.png") {
		t.Errorf("stale are %s", got)
	}
	save(t, fewer)
	expectFiles(t, "a-2.plist a-2.png a-9.plist a-9.png a.plist a.png")
}

func TestTwinGoesWhenAlphaDoes(t *testing.T) {
	t.Chdir(t.TempDir())
	opts := pack.Options{TextureFormat: pack.ETC1}
	result, err := pack.Pack(t.Context(), []pack.Sprite{{Name: "a", Image: drawing("h")}}, "a.plist", opts)
	sharedtest.Must(t, err)
	save(t, result)
	expectFiles(t, "a.pkm a.pkm@alpha a.plist")
	save(t, pages(t, 1, "a.plist", opts))
	expectFiles(t, "a.pkm a.plist")
}

func TestFurtherPageSparesAnotherAtlas(t *testing.T) {
	t.Chdir(t.TempDir())
	save(t, pages(t, 1, "a-2.plist", pack.Options{}))
	_, err := new(pack.Writer).Write(pages(t, 2, "a.plist", pack.Options{}))
	expectError(t, err, "a-2.plist: a further page of a.plist would overwrite")
	expectFiles(t, "a-2.plist a-2.png")

	writeFile(t, "b-2.png", encode(t, drawing("R"), texture.Encoding{}))
	_, err = new(pack.Writer).Write(pages(t, 2, "b.plist", pack.Options{}))
	expectError(t, err, "b-2.png: a further page of b.plist would overwrite")
}

func TestTextureOfAnotherAtlasStays(t *testing.T) {
	t.Chdir(t.TempDir())
	borrow := func(plist, name string) {
		sheet := strip(1, 1, 1, 0)
		sheet.Metadata.TextureFileName = name
		data, err := sheet.Encode()
		sharedtest.Must(t, err)
		writeFile(t, plist, data)
	}
	save(t, pages(t, 2, "a.plist", pack.Options{}))
	borrow("b.plist", "a-2.png")
	save(t, pages(t, 1, "a.plist", pack.Options{}))
	expectFiles(t, "a-2.png a.plist a.png b.plist")

	_, err := new(pack.Writer).Write(pages(t, 1, "a-2.plist", pack.Options{Extrude: new(0)}))
	expectError(t, err, "a-2.png: is the texture of b.plist")

	w := &pack.Writer{InPlace: true}
	borrow("below/c.plist", `..\A.png`)
	result, err := pack.Repack(t.Context(), []*atlas.Atlas{open(t, "a.plist")}, "a.plist", pack.Options{Extrude: new(0)})
	sharedtest.Must(t, err)
	_, err = w.Write(result)
	expectError(t, err, "a.png: is the texture of below/c.plist")
}

func TestRepackingOnePageInPlaceSparesTheOthers(t *testing.T) {
	t.Chdir(t.TempDir())
	save(t, pages(t, 3, "a.plist", pack.Options{}))
	inPlace := func(out string, paths ...string) {
		var atlases []*atlas.Atlas
		for _, path := range paths {
			atlases = append(atlases, open(t, path))
		}
		result, err := pack.Repack(t.Context(), atlases, out, pack.Options{Extrude: new(0)})
		sharedtest.Must(t, err)
		_, err = (&pack.Writer{InPlace: true}).Write(result)
		sharedtest.Must(t, err)
	}
	inPlace("a.plist", "a.plist")
	inPlace("a-2.plist", "a-2.plist")
	expectFiles(t, "a-2.plist a-2.png a-3.plist a-3.png a.plist a.png")
	inPlace("a.plist", "a.plist", "a-2.plist")
	expectFiles(t, "a-3.plist a-3.png a.plist a.png")
}

func TestInputsAreNotOverwritten(t *testing.T) {
	t.Chdir(t.TempDir())
	sheet := strip(1, 1, 1, 0)
	sheet.Metadata.TextureFileName = "a.png"
	a := writeAtlas(t, "a.plist", sheet, solid(9, 9, palette['R']), texture.Encoding{})
	writeAtlas(t, "sharer.plist", sheet, drawing("G"), texture.Encoding{})
	original, err := os.ReadFile("a.png")
	sharedtest.Must(t, err)

	write := func(w *pack.Writer, out string) error {
		result, err := pack.Repack(t.Context(), []*atlas.Atlas{a}, out, pack.Options{})
		sharedtest.Must(t, err)
		_, err = w.Write(result)
		return err
	}
	expectError(t, write(&pack.Writer{}, "./a.plist"), "is an input, and would be overwritten; choose another output, or replace the inputs")
	expectError(t, write(&pack.Writer{InPlace: true}, "a.plist"), "is the texture of sharer.plist")
	w := &pack.Writer{InPlace: true}
	sharedtest.Must(t, write(w, "b.plist"))
	_, err = w.Write(pages(t, 1, "B.plist", pack.Options{}))
	expectError(t, err, "two atlases would be written there")

	result, err := pack.Unpack(t.Context(), a, ".") // its frame is named a
	sharedtest.Must(t, err)
	_, err = new(pack.Writer).Write(result)
	expectError(t, err, "a.png: is an input")
	if now, _ := os.ReadFile("a.png"); !bytes.Equal(now, original) {
		t.Error("the texture changed")
	}
}

func TestOutputAmongItsSources(t *testing.T) {
	t.Chdir(t.TempDir())
	writeFile(t, "hero.png", encode(t, drawing("R"), texture.Encoding{}))
	write := func(out string) (*pack.Result, error) {
		result, err := pack.Files(t.Context(), []string{"."}, out, pack.Options{})
		sharedtest.Must(t, err)
		_, err = new(pack.Writer).Write(result)
		return result, err
	}
	_, err := write("hero.plist")
	expectError(t, err, "hero.png: is an input")
	for range 2 {
		if result, err := write("sheet.plist"); err != nil || result.Pages[0].Frames != 1 {
			t.Errorf("got %+v, %v", result.Pages, err)
		}
	}
}

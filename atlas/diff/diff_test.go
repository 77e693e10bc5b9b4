package diff

import (
	"fmt"
	"image"
	"image/color"
	"io"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/disintegration/imaging"
	"pgregory.net/rapid"

	"github.com/atlas/atlas/atlas"
	"github.com/atlas/atlas/atlas/game"
	"github.com/atlas/atlas/internal/files"
	"github.com/atlas/atlas/internal/picture"
	"github.com/atlas/atlas/internal/raster"
	"github.com/atlas/atlas/internal/sharedtest"
	"github.com/atlas/atlas/plistfmt"
)

// A sprite is 8x6 and holds a 3x2 block, whose corner has another shade.
type sprite struct {
	name   string
	colour uint8
	corner uint8
	x      int
}

func (s sprite) picture() *image.NRGBA {
	img := imaging.New(8, 6, color.NRGBA{B: s.name[0]}) // a hidden colour, which never counts
	for i := range 6 {
		img.SetNRGBA(s.x+i%3, 1+i/3, color.NRGBA{R: s.colour, A: 255})
	}
	img.SetNRGBA(s.x, 1, color.NRGBA{G: s.corner, A: 255})
	return img
}

// A tree holds sprites by plist.
type tree map[string][]sprite

// write saves a tree, with its frames either whole and upright, or trimmed and rotated.
func (tr tree) write(t rapid.TB, dir string, tight bool) string {
	sharedtest.Must(t, os.MkdirAll(dir, 0o777))
	for _, key := range slices.Sorted(maps.Keys(tr)) {
		sheet, page := plistfmt.Sheet{Format: 2}, image.NewNRGBA(image.Rect(0, 0, 8*len(tr[key])+1, 8))
		for i, s := range tr[key] {
			pixels := s.picture()
			f := plistfmt.Frame{Name: s.name, Rect: plistfmt.Rect{X: float32(8 * i), W: 8, H: 6}, SourceSize: plistfmt.Size{W: 8, H: 6}}
			if tight {
				pixels = imaging.Rotate270(pixels.SubImage(image.Rect(s.x, 1, s.x+3, 3)))
				f.Rect.W, f.Rect.H, f.Rotated = 3, 2, true
				f.SetTrimOrigin(plistfmt.Point{X: float32(s.x), Y: 1})
			}
			raster.Paste(page, image.Pt(8*i, 0), pixels)
			sheet.Frames = append(sheet.Frames, f)
		}
		path := filepath.Join(dir, key)
		data, err := sheet.Encode()
		sharedtest.Must(t, err)
		sharedtest.Must(t, files.Write(path+".plist", files.Bytes(data)))
		sharedtest.Must(t, files.Write(path+".png", func(w io.Writer) error { return picture.WritePNG(w, page) }))
	}
	return dir
}

func compare(t rapid.TB, scratch string, before, after tree) *Report {
	dir, err := os.MkdirTemp(scratch, "")
	if err != nil {
		t.Fatal(err)
	}
	announced := 0
	g := &game.Game{}
	g.Progress = func(step string, total int) game.Progress {
		announced = total
		return new(game.Game).Start(step, total)
	}
	r, err := Compare(g, before.write(t, filepath.Join(dir, "a"), false), after.write(t, filepath.Join(dir, "b"), true), Options{})
	if err != nil {
		t.Fatal(err)
	}
	if announced < len(r.Changed) {
		t.Fatalf("the progress bar is for %d frames, and %d changed", announced, len(r.Changed))
	}
	return r
}

func TestEachEditIsReportedWhateverTheLayout(t *testing.T) {
	scratch := t.TempDir()
	sharedtest.Property(t, func(t *rapid.T) {
		before, after := tree{}, tree{}
		var want []string
		page := rapid.SampledFrom([]string{"one", "two", "sub/three"})
		for i := range rapid.IntRange(1, 12).Draw(t, "sprites") {
			was := sprite{name: fmt.Sprint("s", i), colour: uint8(i), corner: 100, x: 1}
			is, from, to := was, page.Draw(t, "from"), page.Draw(t, "to")
			edit := rapid.SampledFrom([]string{"none", "added", "removed", "renamed", "painted", "shifted"}).Draw(t, "edit")
			switch edit {
			case "added", "removed":
				want = append(want, edit+" "+is.name+": 8x6")
			case "renamed":
				is.name = "new-" + was.name
				want = append(want, "renamed "+is.name+": was "+was.name)
			case "painted":
				is.corner += 7
				want = append(want, "changed "+is.name+": 1 pixel, by up to 7 of 255")
			case "shifted":
				is.x += 2
				want = append(want, "changed "+is.name+": shifted by (2, 0)")
			}
			if edit != "added" {
				before[from] = append(before[from], was)
			}
			if edit != "removed" {
				after[to] = append(after[to], is)
			}
		}
		r := compare(t, scratch, before, after)
		var got []string
		for _, e := range r.Entries() {
			got = append(got, string(e.Kind)+" "+e.Name+": "+e.Detail)
		}
		slices.Sort(got)
		slices.Sort(want)
		if !slices.Equal(got, want) || r.Differs != (len(want) > 0) {
			t.Fatalf("got %q (differs: %v), want %q", got, r.Differs, want)
		}
		if kept := r.Same + len(r.Renamed); len(r.Trimmed) != kept || len(r.Turned) != kept {
			t.Fatalf("all %d unchanged frames were trimmed and turned, but got %v and %v", kept, r.Trimmed, r.Turned)
		}
	})
}

func TestOneNameInSeveralAtlases(t *testing.T) {
	large, small, edited := sprite{name: "coin", colour: 1}, sprite{name: "coin", colour: 2}, sprite{name: "coin", colour: 3}
	for _, test := range []struct {
		name          string
		before, after tree
		want          string
	}{
		{"one resolution edited", tree{"hd/a": {large}, "sd/a": {small}}, tree{"hd/a": {large}, "sd/a": {edited}}, "changed sd/a"},
		{"one resolution dropped", tree{"hd/a": {large}, "sd/a": {small}}, tree{"sd/a": {small}}, "removed hd/a"},
		{"folders renamed", tree{"hd/a": {large}, "sd/a": {small}}, tree{"1x/a": {small}, "2x/a": {large}}, ""},
		{"moved within its folder, and edited", tree{"hd/a": {large}, "sd/a": {small}}, tree{"sd/b": {edited}}, "removed hd/a, changed sd/b"},
		{"copies merged", tree{"a": {large}, "b": {large}}, tree{"all": {large}}, ""},
		{"one copy taken out", tree{"a": {large}, "b": {large}}, tree{"a": {large}, "b": nil}, "removed b"},
	} {
		r := compare(t, t.TempDir(), test.before, test.after)
		var got []string
		for _, e := range r.Entries() {
			got = append(got, string(e.Kind)+" "+files.TrimExt(e.Atlas))
		}
		if strings.Join(got, ", ") != test.want {
			t.Errorf("%s: got %q, want %q", test.name, got, test.want)
		}
	}
}

func TestFramesFarApartAreDrawnSmall(t *testing.T) {
	at := func(offset float32) *atlas.Drawing {
		f := plistfmt.Frame{Rect: plistfmt.Rect{W: 8, H: 6}, Offset: plistfmt.Point{X: offset, Y: -offset}}
		return &atlas.Drawing{Frame: f, Pixels: sprite{name: "a"}.picture()}
	}
	if view := viewOf(at(0), at(1e6)); view.Empty() || max(view.Dx(), view.Dy()) > 2*panelSide {
		t.Errorf("the view is %v", view)
	}
}

func TestALongPictureShowsEachKind(t *testing.T) {
	var before, after []sprite
	for i := range 150 {
		before = append(before, sprite{name: fmt.Sprint("s", i), colour: uint8(i)})
		after = append(after, sprite{name: fmt.Sprint("s", i), colour: uint8(i), corner: 50})
	}
	r := compare(t, t.TempDir(), tree{"a": before}, tree{"a": append(after, sprite{name: "last", colour: 200})})

	if drawn := fairShare(r.Entries(), mostCards); len(drawn) != mostCards || drawn[mostCards-1].Name != "last" {
		t.Errorf("%d cards, of which the last is not the added frame", len(drawn))
	}
	if img, err := r.Picture(); err != nil || img.Rect.Dx() > sheetWidth {
		t.Errorf("the picture is too wide, or failed: %v", err)
	}
}

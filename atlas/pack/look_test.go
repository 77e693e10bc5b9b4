package pack_test

import (
	"fmt"
	"image"
	"image/color"
	"math"
	"os"
	"path/filepath"
	"slices"

	"github.com/atlas/atlas/atlas"
	"github.com/atlas/atlas/atlas/pack"
	"github.com/atlas/atlas/internal/sharedtest"
	"github.com/atlas/atlas/plistfmt"
	"github.com/atlas/atlas/texture"
)

// This file is a slow and plain account of what the engine draws. It shares no
// code with the cutting and comparing on which the package's own proof rests.

// A look is the visible pixels of a frame, in rows from the top.
type look struct {
	size plistfmt.Size
	dots []dot
}

// A dot's place is on the untrimmed picture. Its colour is multiplied by alpha.
type dot struct {
	x, y   float32
	colour color.RGBA
}

func (l *look) add(x, y float64, c color.NRGBA, premultiplied bool) {
	if !premultiplied {
		times := func(v uint8) uint8 { return uint8((int(v)*int(c.A) + 127) / 255) }
		c = color.NRGBA{times(c.R), times(c.G), times(c.B), c.A}
	}
	if c != (color.NRGBA{}) {
		l.dots = append(l.dots, dot{float32(x), float32(y), color.RGBA(c)})
	}
}

func lookOfImage(img *image.NRGBA) look {
	l := look{size: plistfmt.Size{W: float32(img.Rect.Dx()), H: float32(img.Rect.Dy())}}
	for y := range img.Rect.Dy() {
		for x := range img.Rect.Dx() {
			l.add(float64(x), float64(y), img.NRGBAAt(x, y), false)
		}
	}
	return l
}

func lookOfFrame(f plistfmt.Frame, page *texture.Image) look {
	l := look{size: f.SourceSize}
	sample := func(x, y int) color.NRGBA {
		return page.Pixels.NRGBAAt(min(max(x, 0), page.Width-1), min(max(y, 0), page.Height-1))
	}
	if f.Polygon != nil {
		var box image.Rectangle
		for _, v := range f.Polygon.Vertices {
			box = box.Union(image.Rect(v.X, v.Y, v.X+1, v.Y+1))
		}
		for y := box.Min.Y; y < box.Max.Y; y++ {
			for x := box.Min.X; x < box.Max.X; x++ {
				if uv, ok := meshUV(f.Polygon, float64(x)+0.5, float64(y)+0.5); ok {
					l.add(float64(x), float64(y), sample(uv.X, uv.Y), page.Premultiplied)
				}
			}
		}
		return l
	}
	w, h := int(f.Rect.W), int(f.Rect.H)
	left := float64(f.SourceSize.W-f.Rect.W)/2 + float64(f.Offset.X)
	top := float64(f.SourceSize.H-f.Rect.H)/2 - float64(f.Offset.Y)
	l.dots = make([]dot, 0, w*h)
	for j := range h {
		for i := range w {
			x, y := i, j
			if f.Rotated {
				x, y = h-1-j, i
			}
			l.add(left+float64(i), top+float64(j), sample(int(f.Rect.X)+x, int(f.Rect.Y)+y), page.Premultiplied)
		}
	}
	return l
}

// meshUV is the texel that a mesh shows at a point.
func meshUV(mesh *plistfmt.Polygon, x, y float64) (image.Point, bool) {
	for corners := range slices.Chunk(mesh.Triangles, 3) {
		var weights [3]float64
		for i := range weights {
			a, b := mesh.Vertices[corners[(i+1)%3]], mesh.Vertices[corners[(i+2)%3]]
			weights[i] = (float64(a.X)-x)*(float64(b.Y)-y) - (float64(b.X)-x)*(float64(a.Y)-y)
		}
		total := weights[0] + weights[1] + weights[2]
		if total == 0 || min(weights[0]/total, weights[1]/total, weights[2]/total) < 0 {
			continue
		}
		var u, v float64
		for i, weight := range weights {
			u += weight / total * float64(mesh.UVs[corners[i]].X)
			v += weight / total * float64(mesh.UVs[corners[i]].Y)
		}
		return image.Pt(int(math.Floor(u)), int(math.Floor(v))), true
	}
	return image.Point{}, false
}

// differs describes the first difference, or is empty.
func (l look) differs(want look) string {
	if l.size != want.size || len(l.dots) != len(want.dots) {
		return fmt.Sprintf("is %v with %d visible pixels, want %v with %d", l.size, len(l.dots), want.size, len(want.dots))
	}
	for i, w := range want.dots {
		if d := l.dots[i]; d.colour != w.colour || math.Abs(float64(d.x-w.x))+math.Abs(float64(d.y-w.y)) > 0.001 {
			return fmt.Sprintf("has %v, want %v", d, w)
		}
	}
	return ""
}

// looks holds what each name draws.
type looks map[string]look

func (all looks) add(sheet *plistfmt.Sheet, page *texture.Image) {
	for name, i := range sheet.Names() {
		all[name] = lookOfFrame(sheet.Frames[i], page)
	}
}

func (all looks) expect(t sharedtest.TB, want looks) {
	t.Helper()
	if len(all) != len(want) {
		t.Fatalf("there are %d names, want %d", len(all), len(want))
	}
	for name, l := range want {
		if difference := all[name].differs(l); difference != "" {
			t.Fatalf("%q %s", name, difference)
		}
	}
}

func looksOfAtlas(t sharedtest.TB, a *atlas.Atlas) looks {
	t.Helper()
	page, err := a.Decode()
	sharedtest.Must(t, err)
	all := looks{}
	all.add(a.Sheet, page)
	return all
}

func looksOfResult(t sharedtest.TB, r *pack.Result) looks {
	t.Helper()
	all := looks{}
	for i := range r.Pages {
		all.add(readPage(t, r, i))
	}
	return all
}

var testKey = texture.Key{1, 2, 3, 4}

func readPage(t sharedtest.TB, r *pack.Result, i int) (*plistfmt.Sheet, *texture.Image) {
	t.Helper()
	data := func(path string) []byte {
		return r.Files[slices.IndexFunc(r.Files, func(f pack.File) bool { return f.Path == path })].Data
	}
	sheet, err := plistfmt.Parse(r.Pages[i].Plist, data(r.Pages[i].Plist))
	sharedtest.Must(t, err)
	page, err := texture.DecodeBytes(data(r.Pages[i].Texture), testKey)
	sharedtest.Must(t, err)
	return sheet, page
}

// save writes a result, and opens its first page if it has one.
func save(t sharedtest.TB, r *pack.Result) *atlas.Atlas {
	t.Helper()
	_, err := new(pack.Writer).Write(r)
	sharedtest.Must(t, err)
	if len(r.Pages) == 0 {
		return nil
	}
	return open(t, r.Pages[0].Plist)
}

func open(t sharedtest.TB, path string) *atlas.Atlas {
	t.Helper()
	a, err := (&atlas.Loader{Key: testKey}).Open(path)
	sharedtest.Must(t, err)
	return a
}

func writeFile(t sharedtest.TB, path string, data []byte) {
	t.Helper()
	sharedtest.Must(t, os.MkdirAll(filepath.Dir(path), 0o777))
	sharedtest.Must(t, os.WriteFile(path, data, 0o666))
}

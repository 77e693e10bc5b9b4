package pack_test

import (
	"fmt"
	"image"
	"image/color"
	"math/bits"
	"math/rand/v2"
	"os"
	"reflect"
	"runtime"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/atlas/atlas/atlas"
	"github.com/atlas/atlas/atlas/pack"
	"github.com/atlas/atlas/internal/sharedtest"
	"github.com/atlas/atlas/plistfmt"
	"github.com/atlas/atlas/texture"
)

// noise has pixels of every alpha in box, and hidden colour around it.
func noise(size image.Point, box image.Rectangle, seed uint64) *image.NRGBA {
	img, r := image.NewNRGBA(image.Rectangle{Max: size}), rand.New(rand.NewPCG(seed, 0))
	for y := range size.Y {
		for x := range size.X {
			c := color.NRGBA{uint8(x * 9), 7, uint8(y * 9), 0}
			if image.Pt(x, y).In(box) {
				v := r.Uint32()
				c = color.NRGBA{uint8(v), uint8(v >> 8), uint8(v >> 16), [...]uint8{0, 255, 255, uint8(v >> 24)}[r.IntN(4)]}
			}
			img.SetNRGBA(x, y, c)
		}
	}
	return img
}

var awkwardNames = []string{"run_%d.png", "ui/%d", "../%d.jpg", "%d.9.png", "兔%d.PNG", "\xb2\xe2%d", "<&>%d "}

// drawSprites has few seeds and sizes, so that pictures repeat at other offsets.
func drawSprites(t *rapid.T) (sprites []pack.Sprite, want looks) {
	want = looks{}
	for i := range rapid.IntRange(1, 25).Draw(t, "sprites") {
		between := func(low, high int) image.Point {
			return image.Pt(rapid.IntRange(low, high).Draw(t, "x"), rapid.IntRange(low, high).Draw(t, "y"))
		}
		before, art, after := between(0, 3), between(0, 20), between(0, 3)
		size := before.Add(art).Add(after)
		img := noise(image.Pt(max(size.X, 1), max(size.Y, 1)), image.Rectangle{before, before.Add(art)}, rapid.Uint64Range(0, 2).Draw(t, "seed"))
		s := pack.Sprite{Name: fmt.Sprintf(rapid.SampledFrom(awkwardNames).Draw(t, "name"), i), Image: img}
		want[s.Name] = lookOfImage(img)
		if rapid.Bool().Draw(t, "alias") {
			s.Aliases = []string{fmt.Sprint("alias", i)}
			want[s.Aliases[0]] = want[s.Name]
		}
		sprites = append(sprites, s)
	}
	return sprites, want
}

func drawOptions(t *rapid.T) pack.Options {
	some := rapid.SampledFrom([][]string{nil, {"*"}, {"run_*"}})
	o := pack.Options{
		PlistFormat:   new(rapid.IntRange(0, 3).Draw(t, "format")),
		MaxSize:       rapid.SampledFrom([]image.Point{{}, {32, 32}, {70, 40}}).Draw(t, "max"),
		PowerOfTwo:    rapid.Bool().Draw(t, "pot"),
		Square:        rapid.Bool().Draw(t, "square"),
		SizeMultiple:  rapid.SampledFrom([]int{0, 4}).Draw(t, "multiple"),
		Extrude:       rapid.Ptr(rapid.IntRange(0, 4), true).Draw(t, "extrude"),
		Padding:       rapid.IntRange(0, 3).Draw(t, "padding"),
		NoRotate:      some.Draw(t, "upright"),
		NoTrim:        some.Draw(t, "untrimmed"),
		TextureFormat: rapid.SampledFrom([]pack.TextureFormat{pack.PNG, pack.PVR, pack.CCZ, pack.Gzip}).Draw(t, "texture"),
		Key:           testKey,
		Effort:        pack.Fast,
	}
	o.Premultiply = o.TextureFormat != pack.PNG && rapid.Bool().Draw(t, "premultiply")
	return o
}

func checkPages(t sharedtest.TB, r *pack.Result, o pack.Options) {
	gap := o.Padding + 2
	if o.Extrude != nil {
		gap = o.Padding + 2**o.Extrude
	}
	for i, p := range r.Pages {
		sheet, page := readPage(t, r, i)
		size := page.Pixels.Rect.Size()
		if size != image.Pt(p.Width, p.Height) || o.MaxSize.X > 0 && (size.X > o.MaxSize.X || size.Y > o.MaxSize.Y) ||
			o.PowerOfTwo && bits.OnesCount(uint(size.X*size.Y)) != 1 || o.Square && size.X != size.Y ||
			o.SizeMultiple > 0 && size.X%o.SizeMultiple+size.Y%o.SizeMultiple != 0 {
			t.Fatalf("page %d is %v", i, size)
		}
		for k, f := range sheet.Frames {
			if !f.Footprint().In(page.Pixels.Rect) || f.Rotated && len(o.NoRotate) > 0 && o.NoRotate[0] == "*" {
				t.Fatalf("on a page of %v lies %+v", size, f)
			}
			for _, other := range sheet.Frames[:k] {
				if f.Footprint() != other.Footprint() && f.Footprint().Inset(-gap).Overlaps(other.Footprint()) {
					t.Fatalf("%v and %v are less than %d apart", f.Footprint(), other.Footprint(), gap)
				}
			}
		}
	}
}

func TestAnySpritesComeBackExactly(t *testing.T) {
	sharedtest.Property(t, func(t *rapid.T) {
		sprites, want := drawSprites(t)
		opts := drawOptions(t)
		result, err := pack.Pack(t.Context(), sprites, "out.plist", opts)
		sharedtest.Must(t, err)
		checkPages(t, result, opts)
		looksOfResult(t, result).expect(t, want)
	})
}

func TestBytesDependOnNeitherOrderNorCores(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(0))
	sharedtest.Property(t, func(t *rapid.T) {
		sprites, _ := drawSprites(t)
		opts := drawOptions(t)
		opts.Scales = rapid.SampledFrom([][]float64{nil, {0.5, 1}}).Draw(t, "scales")
		runtime.GOMAXPROCS(1)
		first, err := pack.Pack(t.Context(), sprites, "out.plist", opts)
		sharedtest.Must(t, err)
		runtime.GOMAXPROCS(3)
		second, err := pack.Pack(t.Context(), rapid.Permutation(sprites).Draw(t, "order"), "out.plist", opts)
		sharedtest.Must(t, err)
		if !reflect.DeepEqual(first, second) {
			t.Fatalf("the results differ")
		}
	})
}

// drawAtlas makes what no tidy packer would: frames that overlap, leave the
// texture, sit between pixels, outgrow their source size, or have meshes.
func drawAtlas(t *rapid.T, dir string) *atlas.Atlas {
	size := image.Pt(rapid.IntRange(8, 48).Draw(t, "width"), rapid.IntRange(8, 48).Draw(t, "height"))
	page := noise(size, image.Rectangle{Max: size}.Inset(rapid.IntRange(0, 4).Draw(t, "margin")), 1)
	encoding := rapid.SampledFrom([]texture.Encoding{
		{},
		{Format: texture.AI88},
		{Format: texture.RGB888},
		{Container: texture.PVR2, Format: texture.RGBA4444, Wrapper: texture.CCZ},
		{Container: texture.PVR3, Format: texture.RGB5A1},
		{Container: texture.PVR3, Premultiplied: true, Wrapper: texture.EncryptedCCZ, Key: testKey},
	}).Draw(t, "encoding")
	if encoding.Premultiplied {
		texture.Premultiply(page)
	}
	sheet := plistfmt.Sheet{Format: 3}
	number := func(low, high int) float32 { return float32(rapid.IntRange(low, high).Draw(t, "n")) }
	for i := range rapid.IntRange(1, 6).Draw(t, "frames") {
		f := plistfmt.Frame{
			Name:       fmt.Sprintf(rapid.SampledFrom(awkwardNames).Draw(t, "name"), i),
			Rect:       plistfmt.Rect{X: number(-2, size.X), Y: number(-2, size.Y), W: number(0, 20), H: number(0, 20)},
			Rotated:    rapid.Bool().Draw(t, "rotated"),
			Offset:     plistfmt.Point{X: number(-20, 20) / 4, Y: number(-20, 20) / 10},
			SourceSize: plistfmt.Size{W: number(0, 30), H: number(0, 30)},
		}
		if rapid.Bool().Draw(t, "alias") {
			f.Aliases = []string{"alias"}
		}
		if rapid.IntRange(0, 3).Draw(t, "mesh") == 0 {
			addMesh(&f, image.Pt(int(number(0, 5)), int(number(0, 5))), rapid.IntRange(0, 2).Draw(t, "overhang"))
		}
		sheet.Frames = append(sheet.Frames, f)
	}
	return writeAtlas(t, dir+"/in.plist", sheet, page, encoding)
}

// addMesh gives a frame a triangle, which may reach past its rectangle.
func addMesh(f *plistfmt.Frame, origin image.Point, overhang int) {
	f.SetTrimOrigin(plistfmt.Point{X: float32(origin.X), Y: float32(origin.Y)})
	w, h := int(f.Rect.W), int(f.Rect.H)
	f.Polygon = &plistfmt.Polygon{Triangles: []uint16{0, 1, 2}}
	for _, corner := range []image.Point{{-overhang, 0}, {w, h / 2}, {w / 3, h + overhang}} {
		uv := corner
		if f.Rotated {
			uv = image.Pt(h-corner.Y, corner.X)
		}
		f.Polygon.Vertices = append(f.Polygon.Vertices, corner.Add(origin))
		f.Polygon.UVs = append(f.Polygon.UVs, uv.Add(f.Footprint().Min))
	}
}

func writeAtlas(t sharedtest.TB, path string, sheet plistfmt.Sheet, page *image.NRGBA, e texture.Encoding) *atlas.Atlas {
	t.Helper()
	plist, err := sheet.Encode()
	sharedtest.Must(t, err)
	writeFile(t, path, plist)
	writeFile(t, path[:len(path)-len("plist")]+"png", encode(t, page, e)) // the engine goes by content
	return open(t, path)
}

func TestAnyAtlasSurvivesRepackAndUnpack(t *testing.T) {
	root := t.TempDir()
	sharedtest.Property(t, func(t *rapid.T) {
		dir, err := os.MkdirTemp(root, "")
		sharedtest.Must(t, err)
		a := drawAtlas(t, dir)
		want := looksOfAtlas(t, a)

		format := rapid.IntRange(0, 3).Draw(t, "format")
		if !a.Texture.HasAlpha() && slices.ContainsFunc(a.Sheet.Frames, func(f plistfmt.Frame) bool { return f.Polygon != nil }) {
			format = 3 // only alpha can give a quad the shape of a mesh
		}
		result, err := pack.Repack(t.Context(), []*atlas.Atlas{a}, dir+"/out.plist", pack.Options{PlistFormat: &format, Key: testKey, Effort: pack.Fast})
		sharedtest.Must(t, err)
		looksOfResult(t, result).expect(t, want)
		was, is := a.Texture, save(t, result).Texture
		if is.Kind() != was.Kind() || is.Format != was.Format || is.Premultiplied != was.Premultiplied ||
			format == 3 && is.Width*is.Height > was.Width*was.Height {
			t.Fatalf("the texture was %+v, and is %+v", was, is)
		}

		result, err = pack.Unpack(t.Context(), a, dir+"/art")
		sharedtest.Must(t, err)
		save(t, result)
		result, err = pack.Files(t.Context(), []string{dir + "/art"}, "out.plist", pack.Options{Effort: pack.Fast})
		sharedtest.Must(t, err)
		looksOfResult(t, result).expect(t, want)
	})
}

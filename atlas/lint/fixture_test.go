package lint_test

import (
	"encoding/binary"
	"fmt"
	"hash/crc32"
	"image"
	"image/color"
	"image/draw"
	"maps"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/atlas/atlas/atlas/game"
	"github.com/atlas/atlas/atlas/lint"
	"github.com/atlas/atlas/internal/sharedtest"
	"github.com/atlas/atlas/plistfmt"
	"github.com/atlas/atlas/texture"
)

var (
	red    = color.NRGBA{220, 40, 40, 255}
	blue   = color.NRGBA{40, 60, 220, 255}
	green  = color.NRGBA{40, 200, 80, 255}
	yellow = color.NRGBA{240, 220, 40, 255}
	black  = color.NRGBA{A: 255}
	empty  = color.NRGBA{}
)

// A project is a resource folder under construction. It starts with one sound atlas, ui.plist.
type project struct {
	*fixture
	testing.TB
	atlases []*fixture
	extra   map[string][]byte
	checker lint.Checker
}

// A fixture is an atlas whose 64x32 page holds two squares of 24 pixels.
type fixture struct {
	path     string
	sheet    plistfmt.Sheet
	a, b     *plistfmt.Frame
	page     *image.NRGBA
	encoding texture.Encoding
	file     string // of the texture, or empty for none
	edits    []string
	// These change the finished files.
	plistBytes, textureBytes func([]byte) []byte
}

func newProject(t testing.TB) *project {
	g := &project{TB: t, extra: map[string][]byte{}, checker: lint.Checker{Game: &game.Game{}}}
	g.fixture = g.add("ui.plist", "a.png", red, "b.png", blue)
	return g
}

func (g *project) add(plist, nameA string, colourA color.NRGBA, nameB string, colourB color.NRGBA) *fixture {
	f := &fixture{path: plist, page: image.NewNRGBA(image.Rect(0, 0, 64, 32)), plistBytes: slices.Clone[[]byte], textureBytes: slices.Clone[[]byte]}
	f.sheet = plistfmt.Sheet{Format: 3, Frames: []plistfmt.Frame{square(nameA, 2, 2, 24), square(nameB, 34, 2, 24)}}
	f.sheet.Metadata.Size = plistfmt.Size{W: 64, H: 32}
	f.a, f.b = &f.sheet.Frames[0], &f.sheet.Frames[1]
	f.nameTexture(".png")
	f.fill(f.a.Footprint(), colourA)
	f.fill(f.b.Footprint(), colourB)
	g.atlases = append(g.atlases, f)
	return f
}

func square(name string, x, y, side float32) plistfmt.Frame {
	return plistfmt.Frame{Name: name, Rect: plistfmt.Rect{X: x, Y: y, W: side, H: side}, SourceSize: plistfmt.Size{W: side, H: side}}
}

func (f *fixture) nameTexture(ext string) {
	f.file = strings.TrimSuffix(path.Base(f.path), ".plist") + ext
	f.sheet.Metadata.TextureFileName = f.file
}

func (f *fixture) fill(r image.Rectangle, c color.NRGBA) {
	for y := r.Min.Y; y < r.Max.Y; y++ {
		for x := r.Min.X; x < r.Max.X; x++ {
			f.page.SetNRGBA(x, y, c)
		}
	}
}

// fade paints a frame from transparent at its left to opaque at its right.
func (f *fixture) fade(frame *plistfmt.Frame, c color.NRGBA) {
	r := frame.Footprint()
	for x := r.Min.X; x < r.Max.X; x++ {
		c.A = uint8(255 * (x - r.Min.X + 1) / r.Dx())
		f.fill(image.Rect(x, r.Min.Y, x+1, r.Max.Y), c)
	}
}

// move takes a frame elsewhere, with its pixels.
func (f *fixture) move(frame *plistfmt.Frame, x, y float32) {
	colour := f.page.NRGBAAt(int(frame.Rect.X), int(frame.Rect.Y))
	f.fill(frame.Footprint(), empty)
	frame.Rect.X, frame.Rect.Y = x, y
	f.fill(frame.Footprint(), colour)
}

func (f *fixture) resizePage(width, height int) {
	page := image.NewNRGBA(image.Rect(0, 0, width, height))
	draw.Draw(page, page.Rect, f.page, image.Point{}, draw.Src)
	f.page, f.sheet.Metadata.Size = page, plistfmt.Size{W: float32(width), H: float32(height)}
}

func resize(frame *plistfmt.Frame, w, h float32) {
	frame.Rect.W, frame.Rect.H, frame.SourceSize = w, h, plistfmt.Size{W: w, H: h}
}

// mesh gives a frame one triangle, from corners within its rectangle.
func mesh(frame *plistfmt.Frame, corners ...image.Point) {
	frame.Polygon = &plistfmt.Polygon{Vertices: corners, Triangles: []uint16{0, 1, 2}}
	for _, corner := range corners {
		frame.Polygon.UVs = append(frame.Polygon.UVs, corner.Add(frame.Footprint().Min))
	}
}

var upperLeft, lowerRight = []image.Point{{0, 0}, {24, 0}, {0, 24}}, []image.Point{{24, 0}, {24, 24}, {0, 24}}

// edit replaces the first of some text in the plist, as if white space between its tags were absent.
func (f *fixture) edit(old, replacement string) { f.edits = append(f.edits, old, replacement) }

func (f *fixture) asPVR(format texture.PixelFormat) {
	f.nameTexture(".pvr.ccz")
	f.encoding = texture.Encoding{Container: texture.PVR3, Wrapper: texture.CCZ, Format: format}
}

// bleedColours gives the transparent pixels round each frame its colour.
func (f *fixture) bleedColours() {
	for _, frame := range f.sheet.Frames {
		r := frame.Footprint()
		colour := f.page.NRGBAAt(r.Min.X, r.Min.Y)
		f.fill(r.Inset(-1), color.NRGBA{colour.R, colour.G, colour.B, 0})
		f.fill(r, colour)
	}
}

// asPVRTC replaces the texture by transparent 4-bit PVRTC of the page's size, laid out by the PVR v3 specification.
func (f *fixture) asPVRTC(levels int) {
	f.nameTexture(".pvr")
	size := f.page.Rect.Size()
	f.textureBytes = func([]byte) []byte {
		file := []byte("PVR\x03")
		for _, field := range []int{0, 3, 0, 0, 0, size.Y, size.X, 1, 1, 1, levels, 0} {
			file = binary.LittleEndian.AppendUint32(file, uint32(field))
		}
		return append(file, make([]byte, texture.PVRTC4A.Bytes(size.X, size.Y, levels))...)
	}
}

// asETC1 replaces the texture by one white square in a PKM and its alpha twin.
func (g *project) asETC1(bled bool) {
	g.nameTexture(".pkm")
	*g.a = square("a.png", 4, 4, 24)
	g.b.Rect = g.a.Rect
	pkm := func(white image.Rectangle) []byte {
		file := []byte("PKM 10\x00\x00\x00\x40\x00\x20\x00\x40\x00\x20")
		for i := range 16 * 8 {
			var block [8]byte // in individual mode, with the least modifier: 2 levels over its base colour
			if image.Pt(i%16*4, i/16*4).In(white) {
				block = [8]byte{0xff, 0xff, 0xff}
			}
			file = append(file, block[:]...)
		}
		return file
	}
	colour := g.a.Footprint()
	if bled {
		colour = g.page.Rect
	}
	g.textureBytes, g.extra["ui.pkm@alpha"] = func([]byte) []byte { return pkm(colour) }, pkm(g.a.Footprint())
}

// markCgBI puts Apple's chunk before a PNG's header.
func markCgBI(png []byte) []byte {
	chunk := []byte("\x00\x00\x00\x04CgBI\x50\x00\x20\x06")
	return slices.Concat(png[:8], binary.BigEndian.AppendUint32(chunk, crc32.ChecksumIEEE(chunk[4:])), png[8:])
}

// ninePatch makes frame a a button inside a border with the given markers.
func (f *fixture) ninePatch(top, left bool) {
	f.a.Name = "button.9.png"
	f.fill(f.a.Footprint(), empty)
	f.fill(f.a.Footprint().Inset(1), red)
	if top {
		f.fill(image.Rect(10, 2, 18, 3), black)
	}
	if left {
		f.fill(image.Rect(2, 10, 3, 18), black)
	}
}

func (g *project) animate(sheets string, frames ...string) {
	g.extra["animations.plist"] = fmt.Appendf(nil, `<plist version="1.0"><dict>
<key>animations</key><dict><key>blink</key><dict><key>delay</key><real>0.1</real><key>frames</key><array>
<string>%s</string>
</array></dict></dict>
<key>properties</key><dict><key>format</key><integer>1</integer><key>spritesheets</key><array>%s</array></dict>
</dict></plist>
`, strings.Join(frames, "</string>\n<string>"), sheets)
}

func (g *project) files() map[string][]byte {
	all := maps.Clone(g.extra)
	for _, f := range g.atlases {
		plist, err := f.sheet.Encode()
		if err != nil {
			g.Fatal(err)
		}
		for edit := range slices.Chunk(f.edits, 2) {
			plist = replace(g, plist, edit[0], edit[1])
		}
		all[f.path] = f.plistBytes(plist)
		if f.file != "" {
			page, err := f.encoding.Encode(g.Context(), f.page)
			sharedtest.Must(g, err)
			file := path.Join(path.Dir(f.path), f.file)
			if all[file] = f.textureBytes(page.File); page.Twin != nil {
				all[file+texture.TwinSuffix] = page.Twin
			}
		}
	}
	return all
}

func write(t testing.TB, dir string, contents map[string][]byte) string {
	for name, data := range contents {
		if err := os.MkdirAll(filepath.Dir(filepath.Join(dir, name)), 0o777); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(filepath.Join(dir, name), data, 0o666); err != nil {
			t.Fatal(err)
		}
	}
	return dir
}

func replace(t testing.TB, text []byte, old, replacement string) []byte {
	at := regexp.MustCompile(strings.ReplaceAll(regexp.QuoteMeta(old), "><", `>\s*<`)).FindIndex(text)
	if at == nil {
		t.Fatalf("the plist has no %s", old)
	}
	return slices.Concat(text[:at[0]], []byte(replacement), text[at[1]:])
}

func plistsIn(t testing.TB, dir string) []string {
	selected := new(game.Game).Select([]string{dir}, game.IsPlist)
	if len(selected.Problems) > 0 || len(selected.Files) == 0 {
		t.Fatalf("%v", selected.Empty("plist"))
	}
	return selected.Paths()
}

// each declares that no two files or folders that a pattern matches are loaded together.
func each(pattern string) []game.Choice {
	var choice game.Choice
	if err := choice.Each.UnmarshalText([]byte(pattern)); err != nil {
		panic(err)
	}
	return []game.Choice{choice}
}

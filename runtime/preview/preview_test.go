package preview

import (
	"context"
	"fmt"
	"image"
	"image/color"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/atlas/atlas/diag"
	"github.com/atlas/atlas/internal/files"
	"github.com/atlas/atlas/internal/picture"
	"github.com/atlas/atlas/internal/sharedtest"
	"github.com/atlas/atlas/runtime"
	"github.com/atlas/atlas/runtime/canvas"
	"github.com/atlas/atlas/runtime/gl"
	"github.com/atlas/atlas/runtime/software"
	"github.com/atlas/atlas/texture"
)

func demo(t testing.TB, name string) string { return sharedtest.Root(t, "testdata", "demo", name) }

func open(o Options) *Preview {
	return sharedtest.Value(Open(o, &Painter{Kind: canvas.Software}))
}

func write(dir, name, text string) string {
	path := filepath.Join(dir, name)
	return sharedtest.Value(path, os.WriteFile(path, []byte(text), 0o666))
}

// writeTexture writes a texture of one colour. The engine premultiplies a .png, and not a .pvr.
func writeTexture(dir, name string, side int, colour picture.Colour) {
	encoding := texture.Encoding{Container: texture.PNG}
	if files.HasExt(name, ".pvr") {
		encoding = texture.Encoding{Container: texture.PVR3, Format: texture.RGBA8888}
	}
	write(dir, name, string(sharedtest.Value(encoding.Encode(context.Background(), picture.New(image.Pt(side, side), colour))).File))
}

// writeAtlas writes a plist whose frames are 4x4, trimmed from a square with the given side.
func writeAtlas(dir, name, textureName string, side int, frames ...string) string {
	var text strings.Builder
	text.WriteString("<plist><dict><key>frames</key><dict>")
	for _, frame := range frames {
		fmt.Fprintf(&text, "<key>%s</key><dict><key>frame</key><string>{{0,0},{4,4}}</string><key>sourceSize</key><string>{%d,%[2]d}</string></dict>", frame, side)
	}
	fmt.Fprintf(&text, "</dict><key>metadata</key><dict><key>format</key><integer>2</integer><key>textureFileName</key><string>%s</string></dict></dict></plist>", textureName)
	return write(dir, name, text.String())
}

func writeScene(dir, plists, nodes string) string {
	return write(dir, "scene.json", fmt.Sprintf(`{"size": [8, 4], "plists": [%s], "nodes": [%s]}`, plists, nodes))
}

func assertAlike(t *testing.T, what string, got, want *image.NRGBA) {
	t.Helper()
	if d := picture.Compare(want, got, picture.Visible, 2); d.Differ > 0 {
		t.Errorf("%s: %d of %d pixels differ, by up to %d", what, d.Differ, d.Pixels, d.Largest)
	}
}

func TestPictureHasStraightAlpha(t *testing.T) {
	const orange = 0xc8641e80
	for _, c := range []struct {
		texture, keys string
		background    color.RGBA
		raw           bool
		want          color.NRGBA
	}{
		{texture: "a.png", want: color.NRGBA{200, 100, 30, 128}},
		{texture: "a.png", raw: true, want: color.NRGBA{100, 50, 15, 128}},
		{texture: "a.pvr", want: color.NRGBA{200, 100, 30, 128}},
		{texture: "a.pvr", raw: true, want: color.NRGBA{100, 50, 15, 64}},
		{texture: "a.pvr", keys: `, "blur": {"radius": 1}`, want: color.NRGBA{200, 100, 30, 128}},
		{texture: "a.pvr", background: color.RGBA{0, 0, 200, 255}, want: color.NRGBA{100, 50, 115, 255}},
		{texture: "a.pvr", keys: `, "blend": "additive"`, want: color.NRGBA{255, 128, 38, 100}},
		{texture: "a.png", keys: `, "visible": false`, background: color.RGBA{250, 0, 100, 128}, want: color.NRGBA{250, 0, 100, 128}},
	} {
		dir := t.TempDir()
		writeTexture(dir, c.texture, 8, orange)
		p := open(Options{Path: writeScene(dir, "", `{"image": "`+c.texture+`"`+c.keys+`}`), Raw: c.raw})
		if got := sharedtest.Value(p.Picture(Settings{Background: &c.background})).Image.NRGBAAt(1, 2); picture.Stored(got, c.want) > 2 {
			t.Errorf("%+v: got %v", c, got)
		}
	}
}

func TestOverdrawCountsTransparentTexelsToo(t *testing.T) {
	dir := t.TempDir()
	writeTexture(dir, "a.png", 4, 0)
	// Of 8 columns, 2 are drawn once, 2 three times, 2 twice and 2 never.
	path := writeScene(dir, "", `{"image": "a.png", "position": [2, 2]}, {"image": "a.png", "position": [4, 2], "repeat": {"count": 2}}`)
	s := sharedtest.Value(open(Options{Path: path, Overdraw: true}).Picture(Settings{}))
	if want := (Overdraw{Mean: 1.5, Most: 3}); *s.Overdraw != want {
		t.Errorf("got %+v, want %+v", *s.Overdraw, want)
	}
	blue, yellow, green := s.Image.NRGBAAt(0, 0), s.Image.NRGBAAt(2, 0), s.Image.NRGBAAt(4, 0)
	if blue.B <= blue.G || yellow.R <= 2*yellow.B || green.G <= 2*green.R {
		t.Errorf("once, three times and twice are %v, %v and %v", blue, yellow, green)
	}
}

// Both backends give the engine's bytes through the whole of a preview.
func TestRecordedScenes(t *testing.T) {
	scenes := sharedtest.Value(filepath.Glob(sharedtest.Root(t, "testdata", "engine", "scenes", "*.json")))
	if len(scenes) == 0 {
		t.Fatal("no scenes")
	}
	for _, kind := range []canvas.Kind{canvas.Auto, canvas.Software} {
		painter := &Painter{Kind: kind}
		for _, path := range scenes {
			expect := Expectation{Path: files.TrimExt(path) + ".png", Tolerance: 3, Allowed: 0.05, Difference: filepath.Join(t.TempDir(), "diff.png")}
			p := sharedtest.Value(Open(Options{Path: path, Raw: true, Expect: expect}, painter))
			if r := sharedtest.Value(p.draw()); r.Failed() {
				t.Errorf("%s on %s: %+v", path, r.Backend, *r.Expected)
			}
			p.Close()
		}
		painter.Close()
	}
}

// smallDriver is a GL driver that takes no texture.
type smallDriver struct{ runtime.Canvas }

func (smallDriver) Upload(runtime.TextureSource) (runtime.TextureID, error) { return 0, gl.ErrTooLarge }

func TestOnlyAutoLeavesADriverThatIsTooSmall(t *testing.T) {
	options := Options{Path: demo(t, "res/hero.plist"), Names: []string{"idle.png"}}
	for _, kind := range []canvas.Kind{canvas.Auto, canvas.GL} {
		p := open(options)
		p.drawn.painter = &Painter{Kind: kind}
		p.drawn.painter.canvas = &canvas.Canvas{Canvas: smallDriver{software.New()}, Kind: canvas.GL}
		r, err := p.draw()
		if kind == canvas.Auto && (err != nil || len(r.Warnings) != 1 || r.Backend != canvas.Software) ||
			kind == canvas.GL && (err == nil || diag.From(err).Option != "backend software") {
			t.Errorf("%s: got %+v, %v", kind, r, err)
		}
	}
}

func numbered(count int) (names []string) {
	for i := range count {
		names = append(names, fmt.Sprintf("角色_%d/walk_%d.png", i/20, i%20))
	}
	return names
}

// BenchmarkTenfold draws and writes an input. Its baseline is one a tenth of the size.
func BenchmarkTenfold(b *testing.B) {
	sheet := func(dir string, frames int) Options {
		return Options{Path: writeAtlas(dir, "a.plist", "a.png", 64, numbered(frames)...), Labels: true}
	}
	scene := func(dir string, sprites int) Options {
		nodes := make([]string, sprites)
		for i := range nodes {
			nodes[i] = fmt.Sprintf(`{"image": "a.png", "position": [%d, %d], "scale": [0.5, 0.5], "rotation": %d}`, i*37%1280, i*53%720, i%90)
		}
		return Options{Path: writeScene(dir, "", strings.Join(nodes, ",\n")), Size: image.Pt(1280, 720)}
	}
	run := func(name string, size int, input func(dir string, size int) Options) {
		b.Run(fmt.Sprint(name, "=", size), func(b *testing.B) {
			dir := b.TempDir()
			writeTexture(dir, "a.png", 64, 0x4080c0ff)
			timed := func(size int) time.Duration {
				options, start := input(dir, size), time.Now()
				options.Backend, options.Output = canvas.Software, filepath.Join(dir, "out.png")
				sharedtest.Value(Draw(options))
				return time.Since(start)
			}
			var large, small time.Duration
			for b.Loop() {
				large, small = large+timed(size), small+timed(size/10)
			}
			b.ReportMetric(float64(large)/float64(b.N), "ns/op")
			b.ReportMetric(float64(large)/float64(small), "x-a-tenth")
		})
	}
	run("frames", 5000, sheet)
	run("sprites", 20000, scene)
}

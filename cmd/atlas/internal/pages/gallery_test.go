package pages

import (
	"fmt"
	"image"
	"net/url"
	"os"
	"path/filepath"
	"strconv"
	"testing"

	"github.com/atlas/atlas/atlas/gallery"
	"github.com/atlas/atlas/cmd/atlas/internal/pages/browsertest"
	"github.com/atlas/atlas/internal/files"
	"github.com/atlas/atlas/internal/picture"
	"github.com/atlas/atlas/internal/sharedtest"
	"github.com/atlas/atlas/plistfmt"
)

func saveGallery(t testing.TB, res string) string {
	page := filepath.Join(t.TempDir(), "the art #1.html")
	_, err := gallery.Write([]string{res}, gallery.Options{Page: page, Render: Gallery})
	sharedtest.Must(t, err)
	return page
}

func saveAtlas(t testing.TB, stem string, page *image.NRGBA, frames []plistfmt.Frame) {
	sheet := plistfmt.Sheet{Format: 3, Frames: frames, Metadata: plistfmt.Metadata{TextureFileName: filepath.Base(stem) + ".png"}}
	sharedtest.Must(t, picture.SavePNG(stem+".png", page), files.Write(stem+".plist", files.Bytes(sharedtest.Value(sheet.Encode()))))
}

// smallGame is the demo with code, a copied image, and an atlas of awkward frames.
func smallGame(t testing.TB) (res string) {
	res = filepath.Join(t.TempDir(), "res")
	sharedtest.Must(t, os.CopyFS(res, os.DirFS(sharedtest.Root(t, "testdata", "demo", "res"))))
	page := picture.New(image.Pt(64, 64), 0)
	picture.Fill(page, image.Rect(0, 0, 20, 20), 0xff0000ff)
	picture.Fill(page, image.Rect(0, 20, 20, 40), 0x0000ffff)
	saveAtlas(t, filepath.Join(res, "界面 <b>&#%", "按钮"), page, []plistfmt.Frame{
		{Name: browsertest.HostileName, Rect: plistfmt.Rect{W: 40, H: 20}, Rotated: true, Offset: plistfmt.Point{Y: 10}, SourceSize: plistfmt.Size{W: 40, H: 40}},
		{Name: "outside.png", Rect: plistfmt.Rect{X: 60, W: 10, H: 10}, SourceSize: plistfmt.Size{W: 10, H: 10}},
	})
	sharedtest.Must(t,
		files.Write(filepath.Join(res, "old", "sky copy.jpg"), files.Bytes(sharedtest.Value(os.ReadFile(filepath.Join(res, "sky.jpg"))))),
		files.Write(filepath.Join(res, "..", "src", "main.lua"), files.Bytes([]byte("cc.Sprite:create('sky.jpg')\ncc.Sprite:createWithSpriteFrameName('stand.png')"))))
	return res
}

// largeGame has 10,000 frames, each of its own colour, in 100 atlases.
func largeGame(t testing.TB) (res string) {
	res = filepath.Join(t.TempDir(), "res")
	for a := range 100 {
		page, frames := picture.New(image.Pt(100, 100), 0), make([]plistfmt.Frame, 100)
		for i := range frames {
			x, y := i%10*10, i/10*10
			picture.Fill(page, image.Rect(x, y, x+8, y+8), picture.Colour(a<<24|i<<16|0xff))
			frames[i] = plistfmt.Frame{
				Name: fmt.Sprintf("monster%d_%d.png", a, i), Rect: plistfmt.Rect{X: float32(x), Y: float32(y), W: 8, H: 8}, SourceSize: plistfmt.Size{W: 8, H: 8},
			}
		}
		saveAtlas(t, filepath.Join(res, fmt.Sprintf("world%d", a/10), fmt.Sprintf("monster%d", a)), page, frames)
	}
	return res
}

// follow waits for the page to show a new address.
func follow(b *browsertest.Browser, view url.Values) {
	b.Eval(fmt.Sprintf("location.hash = %q", view.Encode()))
	settle(b)
}

// settle waits for the events and pictures that an action started.
func settle(b *browsertest.Browser) {
	b.Call("Runtime.evaluate", `{"awaitPromise":true,"expression":%q}`,
		"new Promise(requestAnimationFrame).then(() => new Promise(setTimeout)).then(() => Promise.all([...document.images].map(i => i.decode())))")
}

func TestGallery(t *testing.T) {
	b := browsertest.New(t)
	page := saveGallery(t, smallGame(t))
	const names = "`<${[...document.querySelectorAll('.tile b')].map(b => b.textContent)}>`"
	click := func(selector string) { b.Click(selector); settle(b) }
	press := func(key string) { b.Press(key); settle(b) }

	t.Run("without code, nothing is surely unused", func(t *testing.T) {
		b.Open(t, saveGallery(t, sharedtest.Root(t, "testdata", "demo", "res")))
		follow(b, url.Values{"file": {"hero.plist"}})
		if *update {
			b.Screenshot(sharedtest.Root(t, "docs", "images", "gallery.png"))
		}
		b.ExpectText(".tile .badge", "unused?")
		follow(b, url.Values{"only": {"unused"}})
		b.Click("#explanation summary")
		b.ExpectText("#explanation", "may be in use after all", "found no source code")
	})

	t.Run("says what it shows", func(t *testing.T) {
		b.Open(t, page)
		b.Click("#help summary")
		b.ExpectText("header", "The art of res", "5 atlases with 41 frames, and 2 loose images", "cocos2d-x 3.17", "the art #1-pictures")
		b.Expect(names, "<boss.plist,hero.plist,level.plist,menu.plist,sky copy.jpg,sky.jpg,按钮.plist>")
		settle(b)
		b.Expect("[...document.images].filter(i => i.naturalWidth).length", "7")
		b.ExpectToFit()
	})

	t.Run("the treemap", func(t *testing.T) {
		b.Open(t, page)
		b.Expect(`[...document.querySelectorAll('#treemap .outer.file')].map(a => {
			const box = a.getBoundingClientRect(), file = fileAt.get(new URLSearchParams(a.hash.slice(1)).get('file'));
			return Math.round(100 * box.width * box.height / $('treemap').clientWidth / $('treemap').clientHeight / (file.bytes / data.bytes));
		})`, "100,100,100,100,100")
		b.Click("#folders summary")
		click("#folders a")
		b.Expect("location.hash + "+names, "#folder=old%2F<sky copy.jpg>")
		click("#treemap a")
		b.ExpectText(".about", "old/sky copy.jpg (JPEG")
	})

	t.Run("by keyboard, from a search to a frame and back", func(t *testing.T) {
		b.Open(t, page)
		b.Press("/")
		b.Type("STAND")
		b.Expect("location.hash + "+names, "#q=STAND<idle.png>")
		b.Press("Enter")
		press("Enter")
		b.ExpectText(".about", "idle.png", "112 × 144 pixels", "stand.png", "../src/main.lua:2", "as sprite")
		press("ArrowRight")
		b.Expect("location.hash", "#file=hero.plist&frame=jump.png")
		press("Escape")
		b.Expect("$('search').value + "+names, "STAND<idle.png>")
		b.Press("/")
		b.Type("no such")
		b.ExpectText("#explanation", `Nothing here matches "no such"`)
	})

	t.Run("filters", func(t *testing.T) {
		b.Open(t, page)
		click("#chip-duplicated")
		b.Expect(names, "<sky copy.jpg,sky.jpg>")
		click("#chip-faulty")
		b.Expect(names, "<outside.png>")
		click(".tile")
		b.ExpectText(".about", "frame-outside", "Fix:")
		follow(b, url.Values{"only": {"unused"}, "show": {"images"}})
		b.Expect(names, "<sky copy.jpg>")
		follow(b, url.Values{"show": {"findings"}, "q": {"outside"}})
		b.ExpectText("#findings", "outside.png in 界面 <b>&#%/按钮.plist")
	})

	t.Run("numbered frames play", func(t *testing.T) {
		b.Open(t, page)
		follow(b, url.Values{"file": {"hero.plist"}, "frame": {"run_9.png"}})
		b.ExpectText("#position", "9 of 10")
		b.Expect(names, "run_9.png,run_10.png>")
		b.Press(" ")
		for b.Eval("$('position').textContent") == "9 of 10" { // the browser's deadline ends a wait that is in vain
			b.Expect("$('play').textContent", "Pause")
		}
		b.Press(" ")
		b.Expect("`run_${parseInt($('position').textContent)}.png` === address.read().frame && $('play').textContent", "Play")
		b.ExpectToFit()
	})

	t.Run("a hostile name on a rotated frame", func(t *testing.T) {
		b.Open(t, page)
		b.Press("/")
		b.Type("按钮")
		click(".tile")
		onPage := "(r => [r.x + r.width * 10 / 64, r.y + r.height * 30 / 64])($('page').getBoundingClientRect())"
		b.ExpectTip(onPage, browsertest.HostileName, "40 × 40")
		b.Mouse("mousePressed", onPage)
		b.Mouse("mouseReleased", onPage)
		settle(b)
		b.ExpectText(".about h2", browsertest.HostileName)
		b.Expect("document.title", browsertest.HostileName)

		// The frame fills the top half of its picture, with red on the left.
		b.Click("#outlines")
		b.Call("Runtime.evaluate", `{"awaitPromise":true,"expression":"image(grid.current.file.texture.picture).decode()"}`)
		b.Eval("stage.draw()")
		shot := filepath.Join(t.TempDir(), "shot.png")
		b.Screenshot(shot)
		screen, _, err := image.Decode(sharedtest.Value(os.Open(shot)))
		sharedtest.Must(t, err)
		for _, c := range []struct {
			x, y      float64
			red, blue bool
		}{{0.25, 0.25, true, false}, {0.75, 0.25, false, true}, {0.25, 0.75, true, true}} {
			at := func(edge, side string, share float64) int {
				return sharedtest.Value(strconv.Atoi(b.Eval(fmt.Sprintf("(r => Math.round(r.%s + r.%s * %g))($('sprite').getBoundingClientRect())", edge, side, share))))
			}
			if r, _, blue, _ := screen.At(at("x", "width", c.x), at("y", "height", c.y)).RGBA(); r > 0x8000 != c.red || blue > 0x8000 != c.blue {
				t.Errorf("at %g, %g red is %x and blue %x", c.x, c.y, r, blue)
			}
		}
		b.ExpectToFit()
		follow(b, url.Values{"file": {browsertest.HostileName}, "show": {"constructor"}})
		b.ExpectText("#detail", "This page has no", browsertest.HostileName)
	})

	t.Run("10,000 frames load as they come into view", func(t *testing.T) {
		b.Open(t, saveGallery(t, largeGame(t)))
		settle(b)
		click("#chip-frames")
		before := len(b.Requests())
		b.Expect("grid.items.length === 10000 && $('grid').children.length < 60", "true")
		b.Eval("focusTile(0)")
		press("End")
		b.Expect("document.activeElement.innerText", "99.png")
		b.Expect(names, "monster99_99.png>")
		if asked := len(b.Requests()) - before; asked != 1 || before > 102 { // the page, 100 atlases and one picture of frames
			t.Errorf("the page asked for %d files, and the last screen for %d more", before, asked)
		}
	})
}

// BenchmarkGalleryPage scrolls the frames of a large game by a row in Chromium, beside those of the demo.
func BenchmarkGalleryPage(b *testing.B) {
	chromium := browsertest.New(b)
	for name, res := range map[string]string{"demo": sharedtest.Root(b, "testdata", "demo", "res"), "10000": largeGame(b)} {
		page := saveGallery(b, res)
		b.Run(name, func(b *testing.B) {
			chromium.Open(b, page)
			load := sharedtest.Value(strconv.ParseFloat(chromium.Eval("performance.getEntriesByType('navigation')[0].duration"), 64))
			follow(chromium, url.Values{"show": {"frames"}})
			for b.Loop() {
				chromium.Eval("scrollTo(0, (scrollY + grid.pitch) % ($('grid').offsetHeight - innerHeight))")
			}
			b.ReportMetric(load, "ms/load")
		})
	}
}

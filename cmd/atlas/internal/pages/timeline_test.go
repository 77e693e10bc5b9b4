package pages

import (
	"flag"
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/atlas/atlas/cmd/atlas/internal/pages/browsertest"
	"github.com/atlas/atlas/internal/bytesize"
	"github.com/atlas/atlas/internal/files"
	"github.com/atlas/atlas/internal/sharedtest"
	"github.com/atlas/atlas/runtime"
	"github.com/atlas/atlas/runtime/replay"
	"github.com/atlas/atlas/runtime/trace"
)

var update = flag.Bool("update", false, "redraw the manual's pictures of the pages")

const mib = 1 << 20

func collector(budget int64) *runtime.Collector {
	return &runtime.Collector{Idle: replay.DefaultIdle, Interval: replay.DefaultInterval, Budget: budget}
}

func play(t testing.TB, name, text string, options replay.Options) *replay.Result {
	options.Timeline = true
	result, err := replay.Run(trace.Source{Path: name, Input: strings.NewReader(text), Paths: trace.Paths{Root: sharedtest.Root(t, "testdata", "demo", "res")}}, options)
	sharedtest.Must(t, err)
	return result
}

func playDemo(t testing.TB, options replay.Options) *replay.Result {
	return play(t, "trace.jsonl", string(sharedtest.Value(os.ReadFile(sharedtest.Root(t, "testdata", "demo", "trace.jsonl")))), options)
}

// playBusyHour shows or hides one of 300 textures in every other frame.
func playBusyHour(t testing.TB) *replay.Result {
	var text strings.Builder
	random, shown := rand.New(rand.NewPCG(1, 2)), make([]bool, 300)
	for frame := 0; frame < 3600*60; frame += 2 {
		line := func(format string, args ...any) {
			fmt.Fprintf(&text, `{"frame":%d,%s}`+"\n", frame, fmt.Sprintf(format, args...))
		}
		i := random.IntN(len(shown))
		if shown[i] = !shown[i]; shown[i] {
			line(`"op":"load_texture","texture":"characters/monster_%03d.png","width":512,"height":%d`, i, 256<<(i%3))
			line(`"op":"create","node":%d,"texture":"characters/monster_%03[1]d.png"`, i)
			line(`"op":"add_child","node":%d`, i)
		} else {
			line(`"op":"remove","node":%d`, i)
		}
		if frame%600 == 0 {
			line(`"op":"mark","label":"wave %d"`, frame/600)
		}
	}
	return play(t, "hour.jsonl", text.String(), replay.Options{Collector: collector(0)})
}

func saveTimeline(t testing.TB, result *replay.Result) string {
	path := filepath.Join(t.TempDir(), "page.html")
	sharedtest.Must(t, files.Write(path, func(w io.Writer) error { return Timeline(w, result, true) }))
	return path
}

func onChart(frame int) string {
	return fmt.Sprintf("(r => [r.x + xOf(%d.5), r.y + 200])($('chart').getBoundingClientRect())", frame)
}

func onLane(row, frame int) string {
	return fmt.Sprintf("(r => [r.x + xOf(%d.5), r.y + %d.5 * ROW])($('lanes').getBoundingClientRect())", frame, row)
}

func TestTimeline(t *testing.T) {
	b := browsertest.New(t)
	page := saveTimeline(t, playDemo(t, replay.Options{Collector: collector(4 * mib), Sweep: &replay.Grid{}}))
	const shown = "`<${Math.floor(view.from)} ${Math.floor(view.to)}>`"

	t.Run("says what it shows", func(t *testing.T) {
		b.Open(t, page)
		if *update {
			b.Screenshot(sharedtest.Root(t, "docs", "images", "timeline.png"))
		}
		b.ExpectText("header", "trace.jsonl", "frames 0 to 2400", "cocos2d-x 3.17 on a GPU with every format, in RGBA8888", "3.17.2")
		b.ExpectText("#summary", "4.9 MiB peak at 0:19.0, in level", "4.4 MiB peak", "1 reload of 512.0 KiB")
		b.ExpectText("#explorer", "the game as recorded", "with a simulated collector (--idle 60 --budget 4MiB)")
		b.ExpectText("#sweep", "Recommended: --idle 180", "Settings().idle(180));", "start{idle = 180}")
		b.Eval("$('trade-off').scrollIntoView()")
		b.ExpectTip("(r => [r.x + 8, r.y + 8])(document.querySelector('circle.chosen').getBoundingClientRect())", "--idle 180", "Peak: 4.4 MiB")
		b.ExpectToFit()
	})

	t.Run("tooltips", func(t *testing.T) {
		b.Open(t, page)
		b.ExpectTip(onChart(2104), "frame 2100", "collector: 4.4 MiB during this frame, 2.4 MiB at its end", "Budget: 4.0 MiB", "Reload of menu.png (line 84)")
		b.Eval("($('filter').value = 'boss', arrange())")
		b.ExpectTip(onLane(0, 1170), "boss.plist", "held but not drawn", `Held by preload "boss.plist" (line 60)`)
		b.ExpectTip(onLane(0, 2300), "freed by the collector", "the game unloaded it; last used at frame 2099")
		b.ExpectTip(onLane(0, 50), "Not loaded yet")
		for frame, state := range map[int]string{1170: "held", 1500: "drawn", 2300: "evicted"} {
			pixel := b.Eval(fmt.Sprintf("(pen => (pen.drawImage($('lanes'), -xOf(%d) | 0, -ROW / 2), pen.getImageData(0, 0, 1, 1).data.slice(0, 3).join(', ')))(new OffscreenCanvas(1, 1).getContext('2d'))", frame))
			b.Expect(fmt.Sprintf("getComputedStyle(document.querySelector('#plots .legend .%s'), '::before').backgroundColor", state), "rgb("+pixel+")")
		}
	})

	t.Run("peaks, findings and keys", func(t *testing.T) {
		b.Open(t, page)
		b.Click("#peak-recorded")
		b.ExpectText("#moment", "The peak of 4.9 MiB", "As recorded", "512.0 KiB only cached", "menu.png")
		b.Expect("location.hash", "run=recorded&frame=peak")
		b.Press("ArrowRight")
		b.ExpectText("#moment", "In memory: 4.9 MiB", "frame 1200, boss")
		b.Press("+")
		b.Expect(shown, "<600 1800>")
		b.Press("0")
		b.Mouse("mousePressed", onChart(200))
		b.Mouse("mouseMoved", onChart(1000))
		b.Mouse("mouseReleased", onChart(1000))
		b.Expect("Math.abs(view.from - 200) + Math.abs(view.to - 1000) < 5", "true")
		b.ExpectText("#findings", "over-budget", "Fix: raise the budget")
		b.Click("#findings a[href*=simulated]")
		b.ExpectText("#moment", "With the simulated collector", "frame 1140")
		b.Expect(shown, "<240 2040>")
	})

	t.Run("table", func(t *testing.T) {
		b.Open(t, page)
		b.ExpectText("#textures tbody tr", "boss.pvr.ccz", "2.0 MiB")
		b.Click("#textures th:nth-child(1) button")
		b.Press("Enter")
		b.ExpectText("#textures tbody tr", "sky.jpg")
		b.Expect("view.lanes[0].name", "sky.jpg")
		b.Click("#filter")
		b.Type("MENU")
		b.Expect("$('textures').rows.length + $('textures').rows[1].innerText", "2menu.png")
		b.Type("s")
		b.ExpectText("#no-lanes", `No texture or plist has "MENUs"`)
	})

	t.Run("rounds as the text does", func(t *testing.T) {
		b.Open(t, page)
		for _, bytes := range []int64{0, 1023, 1280, 1792, mib - 52, mib - 51, 5 * mib / 4, 3000 * mib} {
			b.Expect(fmt.Sprintf("`<${size(%d)}>`", bytes), fmt.Sprintf("<%v>", bytesize.Size(bytes)))
		}
		for _, frame := range []int64{5, 3599, 216_001} {
			b.Expect(fmt.Sprintf("clock(%d)", frame), (&replay.Result{FPS: 60}).Clock(frame))
		}
	})

	t.Run("a bad play, with hostile names", func(t *testing.T) {
		const name = browsertest.HostileName
		text := strings.ReplaceAll(`{"frame":0,"op":"load_plist","plist":"hero.plist"}
{"frame":0,"op":"mark","label":NAME}
{"frame":0,"op":"load_texture","texture":NAME,"width":64,"height":64,"pixelFormat":"A8"}
{"frame":0,"op":"create_texture","node":NAME,"width":1024,"height":1024}
{"frame":0,"op":"add_child","node":NAME}
{"frame":5,"op":"remove_unused_frames"}
{"frame":50,"op":"create","node":2,"sprite":"idle.png"}
{"frame":70,"op":"create","node":3,"sprite":NAME}
{"frame":90,"op":"load_texture","texture":NAME}
{"frame":99,"op":"en`, "NAME", strconv.Quote(name))
		b.Open(t, saveTimeline(t, play(t, name, text, replay.Options{Collector: collector(0), Sweep: &replay.Grid{}, Limits: replay.Limits{Peak: new(int64(mib))}})))
		b.ExpectText("#notices", "over the limit of 1.0 MiB", "unchecked-limit", "the trace is cut off")
		b.ExpectText("#moment-list li", name, "4.0 MiB", "a label's or a render target's")
		b.ExpectText("#miss-list", `"idle.png": removeUnusedSpriteFrames removed it at frame 5 (line 6)`+"\t0:00.8\t7\t1", name)
		b.Eval("$('explorer').scrollIntoView()")
		b.ExpectTip(onChart(50), "Miss at line 7", name)
		b.ExpectText("#textures", name)
		b.Expect("document.title", name)
		b.Expect("`${document.images.length} images, ${document.scripts.length} scripts`", "0 images, 2 scripts")
		b.ExpectToFit()
	})

	t.Run("nothing loaded", func(t *testing.T) {
		b.Open(t, saveTimeline(t, play(t, "empty.jsonl", `{"frame":0,"op":"end"}`, replay.Options{Sweep: &replay.Grid{}})))
		b.ExpectTip(onChart(0), "As recorded: 0 B")
		b.ExpectText("#no-lanes", "The game loaded no texture file.")
	})

	t.Run("a busy hour", func(t *testing.T) {
		result := playBusyHour(t)
		path := saveTimeline(t, result)
		if bytes := sharedtest.Value(os.Stat(path)).Size(); bytes > 5_000_000 || bytes < 4_000_000 {
			t.Errorf("the page has %d bytes, and should come near to 5 MB", bytes)
		}
		b.Open(t, path)
		b.ExpectText("#notices", "is summed up")
		b.Expect("$('summary').innerText.replaceAll(',', '')", fmt.Sprintf("after %d reloads", len(result.Reloads)))
		b.Eval("$('explorer').scrollIntoView()")
		b.ExpectTip(onLane(2, 100_000), b.Eval("view.lanes[2].name"))
		b.Eval("$('scroller').scrollTop = 250 * ROW")
		b.ExpectText("#tip", b.Eval("view.lanes[252].name"))
		b.Eval("$('textures-scroller').scrollTop = 2000")
		b.Expect("Math.abs(document.querySelector('#textures th').getBoundingClientRect().y - $('textures-scroller').getBoundingClientRect().y) < 2", "true")
	})
}

// BenchmarkHourPage redraws the page of a busy hour in Chromium, beside that of the demo.
func BenchmarkHourPage(b *testing.B) {
	chromium := browsertest.New(b)
	for name, result := range map[string]*replay.Result{"demo": playDemo(b, replay.Options{Collector: collector(0)}), "hour": playBusyHour(b)} {
		path := saveTimeline(b, result)
		b.Run(name, func(b *testing.B) {
			chromium.Open(b, path)
			for b.Loop() {
				chromium.Eval("draw()")
			}
			load := sharedtest.Value(strconv.ParseFloat(chromium.Eval("performance.getEntriesByType('navigation')[0].duration"), 64))
			b.ReportMetric(load, "ms/load")
			b.ReportMetric(float64(sharedtest.Value(os.Stat(path)).Size())/1e6, "MB/page")
		})
	}
}

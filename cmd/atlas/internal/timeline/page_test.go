package timeline

import (
	"bytes"
	"encoding/json"
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/atlas/atlas/runtime/replay"
)

var screenshots = flag.String("screenshots", "", "a `folder` for pictures of the pages under test")

const mib = 1 << 20

// story is ten seconds in which the menu is evicted and comes back.
func story(menu, mark, sprite string) *replay.Timeline {
	return &replay.Timeline{
		Trace: "play.jsonl", Settings: "--idle 60", FPS: 60, LastFrame: 599,
		Memory: []replay.Sample{
			{Frame: 0, Bytes: mib, Peak: mib}, {Frame: 100, Bytes: 5 * mib, Peak: 7 * mib},
			{Frame: 240, Bytes: 4 * mib, Peak: 5 * mib}, {Frame: 480, Bytes: 5 * mib, Peak: 5 * mib},
		},
		Plain:  []replay.Sample{{Frame: 0, Bytes: mib, Peak: mib}, {Frame: 100, Bytes: 5 * mib, Peak: 8 * mib}},
		Budget: []replay.Sample{{Frame: 0, Bytes: 6 * mib}},
		Lanes: []replay.Lane{
			{Texture: menu, Copy: 1, Plists: []string{menu + ".plist"}, Bytes: mib, Spans: []replay.Span{
				{Frame: 0, State: replay.Drawn}, {Frame: 100, State: replay.Held}, {Frame: 160, State: replay.Idle},
				{Frame: 240, State: replay.Evicted}, {Frame: 480, State: replay.Drawn},
			}},
			{Texture: "level.png", Copy: 1, Bytes: 4 * mib, Spans: []replay.Span{{Frame: 100, State: replay.Drawn}}},
		},
		Marks:        []replay.Mark{{Frame: 300, Label: mark, Line: 7}},
		SceneChanges: []int64{100},
		Evictions:    []replay.Eviction{{Frame: 240, Texture: menu, Bytes: mib, Reason: "idle", LastUsed: 99}},
		Reloads:      []replay.Reload{{Frame: 480, Texture: menu, Line: 9, Bytes: mib, EvictedAt: 240}},
		Misses:       []replay.Miss{{Frame: 540, Sprite: sprite, Line: 11, RemovedBy: "removeUnusedSpriteFrames", RemovedAt: 500}},
	}
}

// hour is an hour of 300 atlases, each of which changes state about once in the given number of frames.
func hour(pace int64) *replay.Timeline {
	const frames = 3600 * 60
	random := rand.New(rand.NewPCG(1, 2))
	t := &replay.Timeline{Trace: "hour.jsonl", Settings: "--idle 60", FPS: 60, LastFrame: frames - 1}
	cycle := []replay.State{replay.Drawn, replay.Held, replay.Drawn, replay.Idle, replay.Evicted}
	changes := make([]int64, frames)
	for i := range 300 {
		name := fmt.Sprintf("res/characters/high-resolution/monster_%03d", i)
		lane := replay.Lane{Texture: name + ".png", Copy: 1, Plists: []string{name + ".plist"}, Bytes: mib << (i % 4)}
		for n, frame := 0, random.Int64N(pace); frame < frames; n, frame = n+1, frame+1+random.Int64N(2*pace) {
			lane.Spans = append(lane.Spans, replay.Span{Frame: frame, State: cycle[n%len(cycle)]})
			switch {
			case cycle[n%len(cycle)] == replay.Evicted:
				changes[frame] -= lane.Bytes
				t.Evictions = append(t.Evictions, replay.Eviction{Frame: frame, Texture: lane.Texture, Reason: "budget", LastUsed: frame - 1})
			case n%len(cycle) == 0:
				changes[frame] += lane.Bytes
				if n > 0 {
					t.Reloads = append(t.Reloads, replay.Reload{Frame: frame, Texture: lane.Texture, Line: int(frame) * 20, EvictedAt: lane.Spans[n-1].Frame})
				}
			}
		}
		t.Lanes = append(t.Lanes, lane)
	}
	var now, most int64
	for frame := range int64(frames) {
		now += changes[frame]
		most = max(most, now)
		t.Memory = append(t.Memory, replay.Sample{Frame: frame, Bytes: now, Peak: now})
		t.Plain = append(t.Plain, replay.Sample{Frame: frame, Bytes: most, Peak: most})
		if frame%pace == 0 {
			t.Marks = append(t.Marks, replay.Mark{Frame: frame, Label: strings.Repeat("wave ", 100), Line: int(frame)})
			t.Misses = append(t.Misses, replay.Miss{Frame: frame, Sprite: strings.Repeat("名", 100), RemovedBy: "the collector"})
			t.SceneChanges = append(t.SceneChanges, frame)
		}
	}
	return t
}

func render(t testing.TB, timeline *replay.Timeline) []byte {
	var page bytes.Buffer
	if err := Write(&page, timeline); err != nil {
		t.Fatal(err)
	}
	return page.Bytes()
}

func onChart(frame int) string {
	return fmt.Sprintf("(r => [r.x + xOf(%d.5), r.y + 100])($('chart').getBoundingClientRect())", frame)
}

func onLane(row, frame int) string {
	return fmt.Sprintf("(r => [r.x + xOf(%d.5), r.y + %d.5 * ROW])($('lanes').getBoundingClientRect())", frame, row)
}

func (b *browser) expect(expression string, parts ...string) {
	b.t.Helper()
	got := b.eval(expression)
	for _, part := range parts {
		if !strings.Contains(got, part) {
			b.t.Errorf("%s is %q, which lacks %q", expression, got, part)
		}
	}
}

func (b *browser) expectTip(point string, parts ...string) {
	b.t.Helper()
	b.mouse("mouseMoved", point)
	b.expect("$('tip').checkVisibility() && $('tip').innerText", parts...)
}

func (b *browser) screenshot(name string) {
	if *screenshots == "" {
		return
	}
	var picture struct{ Data []byte }
	b.check(json.Unmarshal(b.call("Page.captureScreenshot", "{}"), &picture))
	b.check(os.WriteFile(filepath.Join(*screenshots, name+".png"), picture.Data, 0o600))
}

func TestPageInChromium(t *testing.T) {
	b := newBrowser(t)
	plainStory := render(t, story("menu.png", "boss fight", "star.png"))
	const rows = "[...$('textures').rows].map((row) => row.innerText).join('|')"

	t.Run("hover", func(t *testing.T) {
		b.open(t, plainStory)
		b.expect("$('totals').innerText", "Peak\n7.0 MiB", "Plain engine\n8.0 MiB", "Evictions\n1", "Misses\n1")
		b.expectTip(onChart(300), "0:05.00 (frame 300)", "This run: 4.0 MiB", "Plain engine: 5.0 MiB", "Budget: 6.0 MiB", "Mark: boss fight (line 7)")
		b.expectTip(onChart(101), "5.0 MiB (up to 7.0 MiB nearby)", "Scene change at frame 100")
		b.expectTip(onChart(540), "Miss: star.png, removed by removeUnusedSpriteFrames at frame 500 (line 11)")
		b.expectTip(onLane(0, 130), "menu.png.plist", "(frame 100), for 1.0 s: held but not drawn")
		b.expectTip(onLane(0, 481), "Reloaded 4.0 s after its eviction (line 9)")
		b.expectTip(onLane(1, 50), "level.png", "Not loaded yet")
		b.expectTip(onLane(0, 300), "for 4.0 s: evicted", "Reason: idle", "(frame 99)")
		b.screenshot("story")
	})

	t.Run("colours", func(t *testing.T) {
		b.open(t, plainStory)
		for frame, state := range map[int]string{50: "drawn", 130: "held", 200: "idle", 300: "evicted"} {
			pixel := b.eval(fmt.Sprintf("(pen => (pen.drawImage($('lanes'), -xOf(%d) | 0, -ROW / 2), pen.getImageData(0, 0, 1, 1).data.slice(0, 3).join(', ')))(new OffscreenCanvas(1, 1).getContext('2d'))", frame))
			b.expect(fmt.Sprintf("getComputedStyle(document.querySelector('.legend .%s'), '::before').backgroundColor", state), "rgb("+pixel+")")
		}
	})

	t.Run("zoom", func(t *testing.T) {
		b.open(t, plainStory)
		const shown = "`<${Math.floor(view.from)} ${Math.floor(view.to)}>`"
		b.mouse("mousePressed", onChart(200))
		b.mouse("mouseMoved", onChart(400))
		b.mouse("mouseReleased", onChart(400))
		b.expect(shown, "<200 400>")
		b.expectTip(onChart(300), "(frame 300)")
		b.call("Input.dispatchKeyEvent", `{"type":"keyDown","key":"ArrowRight"}`)
		b.expect(shown, "<240 440>")
		b.click("#zoom-all")
		b.click("#zoom-in")
		b.expect(shown, "<150 450>")
	})

	t.Run("table", func(t *testing.T) {
		b.open(t, plainStory)
		b.expect(rows, "1.0 MiB\t3.7 s\t1.0 s\t1.3 s\t1\t1\t1.0 MiB|level.png")
		b.click("th:nth-child(3) button")
		b.expect(rows, "|menu.png")
		b.expectTip(onLane(0, 300), "level.png")
		b.click("th:nth-child(3) button")
		b.expect(rows, "|level.png")
		b.click("#filter")
		b.call("Input.insertText", `{"text":"MENU"}`)
		b.expect("$('textures').rows.length + $('textures').innerText", "1menu.png")
	})

	t.Run("names stay text", func(t *testing.T) {
		const name = `</script></title><!--<img src=x onerror=alert(1)>&lt;"'{{.}}兔子`
		hostile := story(name, name, name)
		hostile.Trace, hostile.Settings = name, name
		b.open(t, render(t, hostile))
		b.expectTip(onChart(300), "Mark: "+name)
		b.expectTip(onChart(540), "Miss: "+name)
		b.expectTip(onChart(480), "Reload: "+name)
		b.expectTip(onLane(0, 50), name+"\n1.0 MiB · "+name+".plist")
		for _, place := range []string{"document.title", "document.querySelector('h1').innerText", "document.querySelector('code').innerText", rows} {
			b.expect(place, name)
		}
		b.expect("`${document.images.length} images, ${document.scripts.length} scripts`", "0 images, 2 scripts")
		b.screenshot("hostile")
	})

	t.Run("empty trace", func(t *testing.T) {
		b.open(t, render(t, &replay.Timeline{FPS: 60}))
		b.expectTip(onChart(0), "This run: 0 B")
	})

	t.Run("an hour", func(t *testing.T) {
		long := hour(3000)
		b.open(t, render(t, long))
		b.expect("$('totals').innerText.replaceAll(',', '')", fmt.Sprintf("Evictions\n%d\nReloads\n%d\n", len(long.Evictions), len(long.Reloads)))
		b.eval("$('scroller').scrollTop = 250 * ROW")
		b.expectTip(onLane(2, 100_000), b.eval("$('textures').rows[252].cells[0].firstChild.data"))
		b.screenshot("hour")
	})
}

// At this pace each lane comes closest to its share of the spans.
const busiest = 280

func TestBusyHoursFitInFiveMegabytes(t *testing.T) {
	for _, pace := range []int64{60, busiest} {
		if size := len(render(t, hour(pace))); size > 5_000_000 {
			t.Errorf("with a change every %d frames in each lane, the page has %d bytes", pace, size)
		}
	}
}

// BenchmarkHourPage redraws the page of a busy hour in Chromium, beside that of ten seconds.
func BenchmarkHourPage(b *testing.B) {
	chromium := newBrowser(b)
	for _, name := range []string{"seconds", "hour"} {
		timeline := story("menu.png", "boss fight", "star.png")
		if name == "hour" {
			timeline = hour(busiest)
		}
		page := render(b, timeline)
		b.Run(name, func(b *testing.B) {
			chromium.open(b, page)
			for b.Loop() {
				chromium.eval("draw()")
			}
			load, err := strconv.ParseFloat(chromium.eval("performance.getEntriesByType('navigation')[0].duration"), 64)
			chromium.check(err)
			b.ReportMetric(load, "ms/load")
			b.ReportMetric(float64(len(page))/1e6, "MB/page")
		})
	}
}

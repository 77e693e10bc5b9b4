//go:build linux && cgo && window

package main

import (
	"fmt"
	"image"
	"image/color"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/disintegration/imaging"

	"github.com/atlas/atlas/internal/sharedtest"
)

// windowScene draws a tile and a hero, whose frames are filled in.
const windowScene = `{"size": [320, 200], "background": "#1b1f4fff", "plists": ["level.plist", "hero.plist"], "nodes": [
	{"frame": "ground.png", "position": [60, 50]},
	{%s, "position": [200, 30]}
]}`

// windowSession is atlas preview --window on an X server with no window manager,
// where the window lies at the screen's corner and is 800x600.
type windowSession struct {
	*xvfb
	assets string
}

func (s windowSession) write(name, text string) string {
	path := filepath.Join(s.assets, name)
	s.must(os.WriteFile(path, []byte(text), 0o644))
	return path
}

// eventually waits until check has nothing to complain of.
func (s windowSession) eventually(check func() (complaint string)) {
	s.t.Helper()
	deadline := time.Now().Add(time.Minute)
	for complaint := check(); complaint != ""; complaint = check() {
		if time.Now().After(deadline) {
			s.t.Fatal(complaint)
		}
		time.Sleep(30 * time.Millisecond)
	}
}

func (s windowSession) awaitTitle(part string) (title string) {
	s.t.Helper()
	s.eventually(func() string {
		if title = s.title(); !strings.Contains(title, part) {
			return fmt.Sprintf("the title is %q, want %q in it", title, part)
		}
		return ""
	})
	return title
}

// awaitPicture waits until the screen holds, magnified and with its corner at
// origin, every pixel that atlas preview writes for the hero's frame.
func (s windowSession) awaitPicture(frame string, origin image.Point, zoom int, flags ...string) {
	s.t.Helper()
	still, path := s.write("still.json", fmt.Sprintf(windowScene, `"frame": "`+frame+`"`)), filepath.Join(s.assets, "still.png")
	if out, err := exec.Command("atlas", append([]string{"preview", still, "-o", path}, flags...)...).CombinedOutput(); err != nil {
		s.t.Fatalf("%v: %s", err, out)
	}
	want, err := imaging.Open(path)
	s.must(err)
	shown := image.Rectangle{Max: want.Bounds().Size().Mul(zoom)}.Add(origin).Intersect(image.Rect(0, 0, 800, 562))
	s.eventually(func() string {
		screen := s.screenshot()
		for y := shown.Min.Y; y < shown.Max.Y; y++ {
			for x := shown.Min.X; x < shown.Max.X; x++ {
				if c := color.RGBAModel.Convert(want.At((x-origin.X)/zoom, (y-origin.Y)/zoom)); screen.At(x, y) != c {
					return fmt.Sprintf("the screen has %v at (%d, %d), want %v", screen.At(x, y), x, y, c)
				}
			}
		}
		return ""
	})
}

func TestWindow(t *testing.T) {
	s := windowSession{startXvfb(t), t.TempDir()}
	s.must(os.CopyFS(s.assets, os.DirFS(sharedtest.Root(t, "testdata", "demo", "res"))))
	running := fmt.Sprintf(windowScene, `"animate": {"frames": "run_*.png"}`)
	var log strings.Builder
	atlas := s.client("atlas", "preview", s.write("scene.json", running), "--window")
	atlas.Stderr = &log
	s.start(atlas)

	t.Log("it plays, pauses and steps")
	s.awaitTitle("2 draw calls | 200% | playing")
	s.awaitTitle("playing 3/10")
	s.do("mousemove 790 5 key space")
	_, state, _ := strings.Cut(s.awaitTitle("paused"), "paused")
	var step int
	_, err := fmt.Sscanf(state, "%d/10", &step)
	s.must(err)
	s.do("key" + strings.Repeat(" Left", step) + " Right Right")
	s.awaitTitle("paused 2/10")
	s.awaitPicture("run_2.png", image.Pt(80, 81), 2)

	t.Log("it names the frame under the cursor")
	s.do("mousemove 200 380")
	s.awaitTitle("ground.png {{271,2},{64,64}}")
	s.do("mousemove 480 300")
	s.awaitTitle("run_2.png {{70,2},{66,126}}")
	s.do("key Right")
	s.awaitTitle("run_3.png {{138,2},{66,128}} rotated")
	s.do("key Left")

	t.Log("it pans, and zooms around the cursor")
	s.do("mousemove 100 101 mousedown 1 mousemove 70 111 mouseup 1")
	s.awaitPicture("run_2.png", image.Pt(50, 91), 2)
	s.do("click 4")
	s.awaitPicture("run_2.png", image.Pt(30, 71), 4)

	t.Log("keys set the blur and the background")
	s.do("mousemove 790 5 key 0 Up Up")
	s.awaitPicture("run_2.png", image.Pt(80, 81), 2, "--blur", "2")
	s.do("key Down Down")
	s.awaitPicture("run_2.png", image.Pt(80, 81), 2)
	s.do("key Up Up Up b")
	s.awaitTitle("200% | paused 2/10 | blur 3 | on black")
	settings := []string{"--blur", "3", "--background", "#000000"}
	s.awaitPicture("run_2.png", image.Pt(80, 81), 2, settings...)

	t.Log("a half-written file keeps the picture, and the whole one replaces it")
	plist, err := os.ReadFile(filepath.Join(s.assets, "hero.plist"))
	s.must(err)
	s.write("hero.plist", string(plist[:len(plist)/2]))
	s.awaitTitle("out of date")
	s.write("hero.plist", string(plist))
	s.write("scene.json", fmt.Sprintf(windowScene, `"frame": "jump.png"`))
	s.awaitPicture("jump.png", image.Pt(80, 81), 2, settings...)

	s.do("key q")
	if err := atlas.Wait(); err != nil || !strings.Contains(log.String(), "keeping the last picture: ") {
		t.Errorf("atlas ended with %v, having logged %q", err, log.String())
	}
}

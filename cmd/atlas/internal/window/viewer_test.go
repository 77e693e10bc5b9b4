package window

import (
	"errors"
	"image"
	"image/color"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/atlas/atlas/runtime"
	"github.com/atlas/atlas/runtime/preview"

	"github.com/atlas/atlas/internal/limit"
	"github.com/atlas/atlas/internal/picture"
)

const (
	cardDelay = 100 * time.Millisecond
	// A card cannot be drawn with this blur.
	badBlur = 13
)

// card is a source whose file holds its number of steps. Its picture is 200x100,
// and wider by the blur. Red and green tell where a pixel is, and blue the step.
type card struct {
	path   string
	steps  int
	drawn  []Settings
	closed bool
}

func (c *card) Files() []string { return []string{c.path} }
func (c *card) Close()          { c.closed = true }

// Delays holds the first step three times as long as the others.
func (c *card) Delays() []time.Duration {
	return append([]time.Duration{3 * cardDelay}, slices.Repeat([]time.Duration{cardDelay}, max(c.steps-1, 0))...)
}

func (c *card) Draw(s Settings) (*preview.Picture, error) {
	if s.Blur == badBlur || c.steps < 0 {
		return nil, errors.New("cannot draw\x1b")
	}
	c.drawn = append(c.drawn, s)
	img := image.NewNRGBA(image.Rect(0, 0, 200+int(s.Blur), 100))
	for y := range 100 {
		for x := range 200 {
			img.SetNRGBA(x, y, color.NRGBA{uint8(x), uint8(y), uint8(s.Step), 255})
		}
	}
	return &preview.Picture{Image: img, Stats: runtime.Stats{DrawCalls: 2}, Regions: []preview.Region{
		{Name: "under.png", Rect: image.Rect(2, 4, 102, 54), Outline: []preview.Point{{}, {X: 100}, {X: 100, Y: 100}, {Y: 100}}},
		{Name: "上.png", Rect: image.Rect(0, 0, 9, 8), Rotated: true, Outline: []preview.Point{{X: 50}, {X: 300}, {X: 50, Y: 100}}},
	}}, nil
}

// rig is a viewer of a card, with a clock of its own. The window is 800x600, so
// the card starts at 400% with its corner at (0, 81).
type rig struct {
	*viewer
	t     *testing.T
	path  string
	now   time.Time
	cards []*card
	log   strings.Builder
}

func newRig(t *testing.T, steps string) *rig {
	t.Helper()
	r := &rig{t: t, path: filepath.Join(t.TempDir(), "card"), now: time.Unix(1e9, 0)}
	r.write(steps)
	var err error
	if r.viewer, err = newViewer(Options{Title: "card", Load: r.loadCard, Log: &r.log}); err != nil {
		t.Fatal(err)
	}
	return r
}

func (r *rig) loadCard() (Source, error) {
	text, err := os.ReadFile(r.path)
	if err != nil {
		return nil, err
	}
	steps, err := strconv.Atoi(string(text))
	if err != nil {
		return nil, errors.New("the card is cut short")
	}
	r.cards = append(r.cards, &card{path: r.path, steps: steps})
	return r.cards[len(r.cards)-1], nil
}

func (r *rig) write(text string) {
	r.t.Helper()
	r.now = r.now.Add(time.Millisecond)
	if err := errors.Join(os.WriteFile(r.path, []byte(text), 0o644), os.Chtimes(r.path, r.now, r.now)); err != nil {
		r.t.Fatal(err)
	}
}

// wait lets time pass, waking the viewer when it asks to be.
func (r *rig) wait(d time.Duration) {
	end := r.now.Add(d)
	for wake := r.update(r.now); !wake.After(end); wake = r.update(r.now) {
		r.now = wake
	}
	r.now = end
}

func (r *rig) keys(keys ...key) {
	for _, k := range keys {
		r.press(k)
		r.update(r.now)
	}
}

func (r *rig) wantTitle(want string) {
	r.t.Helper()
	if got := r.title(); got != "card | 2 draw calls | "+want {
		r.t.Errorf("the title is %q, want it to end in %q", got, want)
	}
}

// wantPixel checks which of the card's pixels the window shows at a point.
func (r *rig) wantPixel(at image.Point, x, y uint8) {
	r.t.Helper()
	r.dirty = true
	if got := r.repaint().NRGBAAt(at.X, at.Y); got.R != x || got.G != y {
		r.t.Errorf("%v shows the card's (%d, %d), want (%d, %d)", at, got.R, got.G, x, y)
	}
}

func TestFitFollowsTheWindowUntilTheUserMoves(t *testing.T) {
	r := newRig(t, "1")
	r.wantTitle("400%")
	r.wantPixel(image.Pt(3, 84), 0, 0)
	r.wantPixel(image.Pt(796, 477), 199, 99)

	r.resize(image.Pt(799, 600))
	r.wantTitle("200%")
	r.resize(image.Point{}) // minimised
	r.wantTitle("200%")
	r.keys('1')
	r.resize(image.Pt(1700, 900))
	r.wantTitle("100%")
	r.keys('0')
	r.wantTitle("800%")
}

func TestDragPans(t *testing.T) {
	r := newRig(t, "1")
	r.point(Point{700, 401})
	r.dragging = true
	r.point(Point{900, 300})
	r.leave()
	r.point(Point{650, 421})
	r.dragging = false
	r.point(Point{10, 10})
	r.wantPixel(image.Pt(650, 421), 175, 80)
}

func TestWheelZoomsAroundTheCursor(t *testing.T) {
	r := newRig(t, "1")
	r.point(Point{702, 403})
	r.scroll(0.6)
	r.wantTitle("400%")
	r.scroll(0.6) // a touchpad's parts add up
	r.scroll(1)
	r.wantTitle("1600%")
	r.wantPixel(image.Pt(702, 403), 175, 80)
	r.scroll(50)
	r.wantTitle("6400%")
	r.wantPixel(image.Pt(702, 403), 175, 80)
}

func TestZoomingOutAverages(t *testing.T) {
	r := newRig(t, "1")
	r.keys('1', '-', '-')
	r.wantTitle("25%")
	r.wantPixel(image.Pt(375+10, 269+5), 42, 22) // the means of 40 to 43, and of 20 to 23
	r.keys('-', '-', '-', '-', '-', '-')
	r.wantTitle("1.562%")
	r.resize(image.Pt(1, 1))
	if screen := r.repaint(); screen.Rect.Size() != image.Pt(1, 1) {
		t.Errorf("a window of one pixel got %v", screen.Rect)
	}
}

func TestHoverNamesTheTopmostFrame(t *testing.T) {
	r := newRig(t, "1")
	for at, want := range map[Point]string{
		{100, 200}: " | under.png {{2,4},{100,50}}",
		{220, 200}: " | 上.png {{0,0},{8,9}} rotated",
		{399, 470}: " | under.png {{2,4},{100,50}}", // in the triangle's box only
		{400, 470}: "",
		{100, 80}:  "",
		{810, 85}:  "", // in the triangle, past the picture's edge
	} {
		r.point(at)
		r.wantTitle("400%" + want)
	}

	r.point(Point{100, 200})
	if got := r.repaint().NRGBAAt(400, 300); got != picture.Accent.NRGBA() {
		t.Errorf("the frame's edge is %v, want an outline", got)
	}
	r.leave()
	r.wantPixel(image.Pt(400, 300), 100, 54)
}

func TestPlayPauseAndStep(t *testing.T) {
	r := newRig(t, "5")
	r.wait(3*cardDelay - 1)
	r.wantTitle("400% | playing 1/5")
	r.wait(8*cardDelay + 1)
	r.wantTitle("400% | playing 3/5")
	if got := len(r.cards[0].drawn); got != 8 {
		t.Errorf("%d pictures were drawn for 8 steps", got)
	}

	r.now = r.now.Add(2 * cardDelay) // a slow source keeps the pace
	r.wait(0)
	r.wantTitle("400% | playing 5/5")

	r.keys(' ')
	r.wait(time.Second + cardDelay/2)
	r.wantTitle("400% | paused 5/5")
	r.keys(keyRight)
	r.wantTitle("400% | paused 1/5")
	r.keys(' ', keyLeft, keyLeft)
	r.wantTitle("400% | paused 4/5")
	if got := r.repaint().NRGBAAt(400, 300).B; got != 3 {
		t.Errorf("the window shows step %d, want 3", got)
	}
}

func TestIdleWindowDoesNoWork(t *testing.T) {
	r := newRig(t, "1")
	r.repaint()
	r.wait(10 * time.Second)
	if r.repaint() != nil || len(r.cards) != 1 || len(r.cards[0].drawn) != 1 {
		t.Errorf("a still picture was painted again, or drawn %d times", len(r.cards[0].drawn))
	}
}

func TestBlurAndBackgroundKeys(t *testing.T) {
	r := newRig(t, "1")
	r.keys(keyDown, keyUp, keyUp, 'b', 'B')
	r.wantTitle("400% | blur 2 | on grey")
	if got := r.cards[0].drawn[5]; got.Blur != 2 || *got.Background != (color.RGBA{128, 128, 128, 255}) {
		t.Errorf("the source was asked for %+v", got)
	}
	r.settings.Blur = limit.BlurRadius
	r.keys(keyUp, 'b', 'b', 'b', 'b')
	r.wantTitle("400% | blur 256")
}

func TestFailedDrawKeepsThePicture(t *testing.T) {
	r := newRig(t, "1")
	r.settings.Blur = badBlur - 1
	r.keys(keyUp, 'b')
	r.wantTitle("400% | blur 13 | on black | out of date")
	r.wantPixel(image.Pt(400, 300), 100, 54)
	r.keys(keyUp)
	r.wantTitle("400% | blur 14 | on black")
	if got, want := r.log.String(), "keeping the last picture: cannot draw\\x1b\n"; got != want {
		t.Errorf("logged %q, want %q", got, want)
	}
}

func TestReloadWaitsForTheFileToRest(t *testing.T) {
	r := newRig(t, "5")
	r.keys(keyLeft, '+', keyUp)
	for range 10 {
		r.write("9")
		r.wait(pollInterval)
	}
	r.wantTitle("800% | paused 5/5 | blur 1")
	r.wait(time.Second)
	r.wantTitle("800% | paused 5/9 | blur 1")
	if len(r.cards) != 2 || !r.cards[0].closed || r.cards[1].closed {
		t.Errorf("want one closed source and one open, got %d", len(r.cards))
	}

	r.write("3")
	r.keys('r')
	r.wantTitle("800% | paused 1/3 | blur 1")
}

func TestBadFileKeepsTheWindow(t *testing.T) {
	for name, spoil := range map[string]func(*rig){
		"half written":    func(r *rig) { r.write("") },
		"deleted":         func(r *rig) { os.Remove(r.path) },
		"cannot be drawn": func(r *rig) { r.write("-1") },
	} {
		t.Run(name, func(t *testing.T) {
			r := newRig(t, "2")
			r.keys(' ')
			spoil(r)
			r.wait(5 * time.Second)
			r.keys(keyRight)
			r.wantTitle("400% | paused 2/2 | out of date")

			r.write("4")
			r.wait(time.Second)
			r.wantTitle("400% | paused 2/4")
			if lines := strings.Split(r.log.String(), "\n"); len(lines) != 3 || lines[1] != "reloaded card" {
				t.Errorf("want one failure and one reload in the log, got %q", lines)
			}
			r.close()
			for i, c := range r.cards {
				if !c.closed {
					t.Errorf("source %d was left open", i)
				}
			}
		})
	}
}

func TestFirstLoadMustSucceed(t *testing.T) {
	r := &rig{path: filepath.Join(t.TempDir(), "absent")}
	if _, err := newViewer(Options{Load: r.loadCard}); !errors.Is(err, os.ErrNotExist) {
		t.Errorf("got %v", err)
	}
}

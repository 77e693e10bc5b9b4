package preview

import (
	"image"
	"slices"
	"testing"
	"time"

	"github.com/atlas/atlas/internal/sharedtest"
	"github.com/atlas/atlas/runtime"
	"github.com/atlas/atlas/runtime/scene"
)

func TestAnAnimationHasAPictureForEachChange(t *testing.T) {
	animation := func(frames int, delay float64, loops int) scene.Animation {
		return scene.Animation{Frames: make([]string, frames), Delay: delay, Loops: loops}
	}
	for name, c := range map[string]struct {
		animations   []scene.Animation
		milliseconds int64
		want         []int64 // in milliseconds
	}{
		"one loop":           {[]scene.Animation{animation(3, 0.12, 0)}, 0, []int64{0, 120, 240, 360}},
		"round together":     {[]scene.Animation{animation(2, 0.1, 0), animation(2, 0.15, 0)}, 0, []int64{0, 100, 150, 200, 300, 400, 450, 500, 600}},
		"too long to wait":   {[]scene.Animation{animation(1, 7, 0), animation(1, 5, 0)}, 0, []int64{0, 5000, 7000}},
		"one that ends":      {[]scene.Animation{animation(1, 0.1, 3), animation(1, 0.25, 0)}, 0, []int64{0, 100, 200, 250, 500}},
		"for a given length": {[]scene.Animation{animation(9, 0.1, 0)}, 250, []int64{0, 100, 200, 250}},
	} {
		got := sharedtest.Value(changesOf(c.animations, c.milliseconds*ticksPerSecond/1000))
		for i := range got {
			got[i] /= ticksPerSecond / 1000
		}
		if !slices.Equal(got, c.want) {
			t.Errorf("%s: got %v, want %v", name, got, c.want)
		}
	}
}

// animatedScene shows a, b and c for 0.1 s each, in its left half.
func animatedScene(t *testing.T) string {
	dir := t.TempDir()
	writeTexture(dir, "a.png", 8, 0xffffffff)
	writeAtlas(dir, "a.plist", "a.png", 4, "a", "b", "c")
	return writeScene(dir, `"a.plist"`, `{"animate": {"frames": "?", "delay": 0.1}, "position": [2, 2]}`)
}

func TestAWindowMayAskForStepsInAnyOrder(t *testing.T) {
	s := open(Options{Path: animatedScene(t), Animate: true, Regions: true})
	if got := s.Delays(); len(got) != 3 || got[2] != 100*time.Millisecond {
		t.Fatalf("the delays are %v", got)
	}
	outline := []Point{{X: 0, Y: 0}, {X: 4, Y: 0}, {X: 4, Y: 4}, {X: 0, Y: 4}}
	for _, keys := range []Settings{{Step: 1}, {Step: 1, Blur: runtime.Blur{Radius: 3}}, {Step: 2}, {Step: 0}, {Step: 2, Blur: runtime.Blur{Radius: 2}}} {
		shown := sharedtest.Value(s.Picture(keys))
		region, haloed := shown.Regions[0], shown.Image.NRGBAAt(4, 2).A > 0
		if region.Name != "abc"[keys.Step:][:1] || region.Rect != image.Rect(0, 0, 4, 4) || !slices.Equal(region.Outline, outline) || haloed != (keys.Blur.Radius > 0) {
			t.Errorf("%+v: got %+v, with a halo: %v", keys, region, haloed)
		}
	}
}

func TestAtFrameCountsSixtyASecond(t *testing.T) {
	for frame, want := range map[int64]string{0: "a", 5: "a", 6: "b", 17: "c", 18: "a", 18_000_006: "b"} {
		p := open(Options{Path: animatedScene(t), AtFrame: frame, Regions: true})
		if got := sharedtest.Value(p.Picture(Settings{})).Regions[0].Name; got != want {
			t.Errorf("frame %d shows %s, want %s", frame, got, want)
		}
	}
}

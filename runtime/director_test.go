package runtime_test

import (
	"errors"
	"fmt"
	"image"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/atlas/atlas/internal/limit"
	"github.com/atlas/atlas/internal/sharedtest"
	"github.com/atlas/atlas/runtime"
	"github.com/atlas/atlas/runtime/trace"
)

var screen = runtime.Target{Width: 640, Height: 480}

// demoDirector has the demo's hero and level atlases loaded.
func demoDirector(t testing.TB, config runtime.Config) *runtime.Director {
	config.Assets = &runtime.Assets{Locate: trace.Paths{Root: sharedtest.Root(t, "testdata", "demo", "res")}.Locate}
	d := runtime.New(config)
	sharedtest.Must(t, errors.Join(d.LoadPlist("hero.plist"), d.LoadPlist("level.plist")))
	return d
}

func addSprite(t testing.TB, d *runtime.Director, parent *runtime.Node, name, frame string, props runtime.Props) *runtime.Node {
	t.Helper()
	n := d.NewNode(name)
	sharedtest.Must(t, errors.Join(n.SetFrame(frame), n.Set(props), parent.AddChild(n)))
	return n
}

func step(t testing.TB, d *runtime.Director) runtime.Stats {
	t.Helper()
	stats, err := d.Step(screen)
	sharedtest.Must(t, err)
	return stats
}

func TestDrawOrder(t *testing.T) {
	var order []string
	d := demoDirector(t, runtime.Config{Hooks: runtime.Hooks{Sprite: func(s runtime.SpriteReport) { order = append(order, s.Node.Name()) }}})
	add := func(parent *runtime.Node, name string, props runtime.Props) *runtime.Node {
		return addSprite(t, d, parent, name, "idle.png", props)
	}
	front := add(d.Scene(), "front", runtime.Props{GlobalZ: new(float32(1))})
	add(front, "child of front", runtime.Props{})
	parent := add(d.Scene(), "parent", runtime.Props{})
	moved := add(parent, "moved", runtime.Props{Z: new(5)})
	stays := add(parent, "stays", runtime.Props{})
	add(parent, "later", runtime.Props{})
	add(parent, "behind", runtime.Props{Z: new(-1)})
	add(add(d.Scene(), "hidden", runtime.Props{Visible: new(false)}), "child of hidden", runtime.Props{})
	add(d.Scene(), "back", runtime.Props{GlobalZ: new(float32(-1))})
	sharedtest.Must(t, errors.Join(moved.Set(runtime.Props{Z: new(0)}), stays.Set(runtime.Props{Z: new(0)})))
	step(t, d)
	want := []string{"back", "child of front", "behind", "parent", "stays", "later", "moved", "front"}
	if diff := cmp.Diff(want, order); diff != "" {
		t.Error(diff)
	}
}

func TestBatchesEndForEachCause(t *testing.T) {
	var ends []runtime.Break
	d := demoDirector(t, runtime.Config{Hooks: runtime.Hooks{Batch: func(b runtime.BatchReport) { ends = append(ends, b.End) }}})
	add := func(frame string, props runtime.Props) { addSprite(t, d, d.Scene(), "", frame, props) }
	add("idle.png", runtime.Props{})
	add("coin_1.png", runtime.Props{Position: &runtime.Vec{-5000, 0}}) // culled, so it splits nothing
	add("run_1.png", runtime.Props{Opacity: new(uint8(9))})
	add("coin_1.png", runtime.Props{})
	add("coin_1.png", runtime.Props{Blend: new(runtime.ModeAdditive)})
	add("coin_1.png", runtime.Props{Blend: new(runtime.ModeAdditive), Blur: &runtime.Blur{Radius: 2, Samples: 3}})
	for range 16385 {
		add("coin_1.png", runtime.Props{GlobalZ: new(float32(1))})
	}
	stats := step(t, d)
	want := []runtime.Break{
		runtime.BreakTexture, runtime.BreakBlend, runtime.BreakShader,
		runtime.BreakBlend | runtime.BreakShader | runtime.BreakGlobalZ, runtime.BreakBufferFull, 0,
	}
	if !slices.Equal(ends, want) {
		t.Errorf("batches end for %v, want %v", ends, want)
	}
	if want := (runtime.Stats{DrawCalls: 6, Vertices: 6 * 16390, Sprites: 16391, Culled: 1}); stats != want {
		t.Errorf("got %+v, want %+v", stats, want)
	}
}

// The rounding of Camera::projectGL decides for a box that touches the screen's edge.
func TestCullingAtTheEdge(t *testing.T) {
	for _, c := range []struct {
		width, culled int
		x             float32
	}{{480, 1, -16}, {480, 1, 496}, {480, 0, -15.5}, {640, 0, -16}, {640, 0, 656}, {640, 1, 656.5}} {
		d := runtime.New(runtime.Config{})
		tile := d.NewNode("tile")
		sharedtest.Must(t, errors.Join(tile.SetBlank(32, 32, 0), tile.Set(runtime.Props{Position: &runtime.Vec{c.x, 100}}), d.Scene().AddChild(tile)))
		if stats, err := d.Step(runtime.Target{Width: c.width, Height: 320}); err != nil || stats.Culled != c.culled {
			t.Errorf("at x = %v on a screen %d wide: %d culled, error %v", c.x, c.width, stats.Culled, err)
		}
	}
}

func TestFrameWithoutASourceSizeCoversNothing(t *testing.T) {
	path := filepath.Join(t.TempDir(), "old.plist")
	sharedtest.Must(t, os.WriteFile(path, []byte(`<plist><dict><key>frames</key><dict><key>a</key><dict>
		<key>width</key><integer>8</integer><key>height</key><integer>8</integer></dict></dict></dict></plist>`), 0o600))
	var corners [4]runtime.Vec
	d := runtime.New(runtime.Config{Hooks: runtime.Hooks{Sprite: func(s runtime.SpriteReport) { corners = s.Corners }}})
	sharedtest.Must(t, d.Load(runtime.Asset{Plist: path, Width: 8, Height: 8}))
	at := runtime.Vec{50, 60}
	addSprite(t, d, d.Scene(), "", "a", runtime.Props{Position: &at})
	if stats := step(t, d); stats.Vertices != 6 || corners != [4]runtime.Vec{at, at, at, at} {
		t.Errorf("%d vertices, with the corners %v", stats.Vertices, corners)
	}
}

func TestAnimationSteps(t *testing.T) {
	var shown []string
	d := demoDirector(t, runtime.Config{FPS: 10, Hooks: runtime.Hooks{Sprite: func(s runtime.SpriteReport) { shown = append(shown, s.Frame[4:5]) }}})
	n := addSprite(t, d, d.Scene(), "hero", "idle.png", runtime.Props{})
	sharedtest.Must(t, n.Animate([]string{"run_1.png", "run_2.png", "run_3.png"}, 0.2, 2))
	for frame := range 18 {
		switch frame {
		case 3:
			n.Detach() // the animation pauses, and keeps its node alive
		case 6:
			sharedtest.Must(t, d.Scene().AddChild(n))
		}
		step(t, d)
	}
	if got, want := strings.Join(shown, ""), "112"+"233112233"+"333"; got != want {
		t.Errorf("shown %s, want %s", got, want)
	}
	if n.RefCount() != 1 {
		t.Errorf("the finished animation leaves a count of %d, want the scene's 1", n.RefCount())
	}
}

func TestOverReleaseIsBlamedOnItsLine(t *testing.T) {
	var blamed []int
	d := demoDirector(t, runtime.Config{Hooks: runtime.Hooks{OverRelease: func(_ *runtime.Node, line int) { blamed = append(blamed, line) }}})
	faulty := addSprite(t, d, d.Scene(), "faulty", "idle.png", runtime.Props{})
	repaid := addSprite(t, d, d.Scene(), "repaid", "idle.png", runtime.Props{})
	d.SetLine(7)
	faulty.Release() // harmless until the pool drains
	d.SetLine(8)
	repaid.Release()
	repaid.Retain()
	if len(blamed) > 0 {
		t.Errorf("blamed %v before the drain", blamed)
	}
	d.SkipTo(1)
	if !slices.Equal(blamed, []int{7}) || faulty.RefCount() != 1 {
		t.Errorf("blamed lines %v and left a count of %d, want line 7 and 1", blamed, faulty.RefCount())
	}
}

func TestNestingLimits(t *testing.T) {
	d := runtime.New(runtime.Config{})
	deepest := d.Scene()
	for what, nest := range map[string]func() error{
		"pools":  d.PushPool,
		"scenes": runtime.New(runtime.Config{}).PushScene,
		"nodes": func() error {
			parent := deepest
			deepest = d.NewNode("")
			return parent.AddChild(deepest)
		},
	} {
		for range limit.SceneDepth {
			sharedtest.Must(t, nest())
		}
		if err := nest(); err == nil || !strings.Contains(err.Error(), "limit") {
			t.Errorf("%s past the limit: %v", what, err)
		}
	}
}

// uploads is a backend that keeps track of its textures.
type uploads struct {
	live map[runtime.TextureID]string
	last runtime.TextureID
}

func (u *uploads) Upload(s runtime.TextureSource) (runtime.TextureID, error) {
	u.last++
	u.live[u.last] = s.Name
	return u.last, nil
}
func (u *uploads) Free(id runtime.TextureID) { delete(u.live, id) }
func (*uploads) Begin(runtime.Target) error  { return nil }
func (u *uploads) Draw(b runtime.Batch) error {
	if u.live[b.Texture] == "" {
		return fmt.Errorf("texture %d is not live", b.Texture)
	}
	return nil
}

func TestBackendHoldsOnlyWhatIsDrawnAndAlive(t *testing.T) {
	backend := &uploads{live: map[runtime.TextureID]string{}}
	d := demoDirector(t, runtime.Config{Backend: backend, Collector: &runtime.Collector{Idle: 1}})
	expect := func(want map[runtime.TextureID]string) {
		t.Helper()
		if diff := cmp.Diff(want, backend.live); diff != "" {
			t.Error(diff)
		}
	}
	n := addSprite(t, d, d.Scene(), "", "idle.png", runtime.Props{})
	step(t, d)
	expect(map[runtime.TextureID]string{1: "hero.png"})
	n.Remove()
	step(t, d)
	expect(map[runtime.TextureID]string{})
	addSprite(t, d, d.Scene(), "", "stand.png", runtime.Props{})
	step(t, d)
	expect(map[runtime.TextureID]string{2: "hero.png"})
	d.Close()
	expect(map[runtime.TextureID]string{})
}

func crowd(t testing.TB) *runtime.Director {
	d := demoDirector(t, runtime.Config{Backend: &uploads{live: map[runtime.TextureID]string{}}, View: image.Pt(screen.Width, screen.Height)})
	for i := range 16384 {
		addSprite(t, d, d.Scene(), "", "coin_1.png", runtime.Props{
			Position: &runtime.Vec{float32(i % 128 * 5), float32(i / 128 * 3)}, Z: new(i % 7), GlobalZ: new(float32(i%3 - 1)),
		})
	}
	step(t, d)
	return d
}

func TestSteadyFrameAllocatesNothing(t *testing.T) {
	d := crowd(t)
	sharedtest.Must(t, addSprite(t, d, d.Scene(), "", "idle.png", runtime.Props{}).Animate([]string{"run_1.png", "coin_1.png"}, 0.01, 0))
	if allocations := testing.AllocsPerRun(5, func() { step(t, d) }); allocations != 0 {
		t.Errorf("%v allocations in a frame", allocations)
	}
}

// BenchmarkSteadyFrame visits and batches 16,384 sprites.
func BenchmarkSteadyFrame(b *testing.B) {
	d := crowd(b)
	b.ReportAllocs()
	for b.Loop() {
		step(b, d)
	}
}

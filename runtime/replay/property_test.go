package replay

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	"pgregory.net/rapid"

	"github.com/atlas/atlas/internal/sharedtest"
	"github.com/atlas/atlas/runtime"
	"github.com/atlas/atlas/runtime/trace"
)

// smallGame has two plists on one texture, and a texture with none.
var smallGame = gameFiles{
	sides: map[string]int{"a.png": 256, "b.png": 32, "cd.png": 128, "sky.png": 64},
	plists: map[string]sheet{
		"a.plist": {"a.png", []string{"a1", "a2", "a3"}},
		"b.plist": {"b.png", []string{"b1", "b2"}},
		"c.plist": {"cd.png", []string{"c1", "c2"}},
		"d.plist": {"cd.png", []string{"d1"}},
	},
}

// generator writes a random trace, with a slowEngine to tell it what makes sense next.
type generator struct {
	*rand.Rand
	slow *slowEngine
	// sound keeps to what a working game does: it misses no frame, makes no second
	// copy of a texture, and takes from the caches before it does anything else.
	sound  bool
	busyAt int64 // the last frame in which it did
}

func randomTrace(t *rapid.T, slow *slowEngine, sound bool) []event {
	a := generator{Rand: rand.New(rand.NewPCG(rapid.Uint64().Draw(t, "seed"), 0)), slow: slow, sound: sound, busyAt: -1}
	var events []event
	for length := rapid.IntRange(20, 150).Draw(t, "length"); len(events) < length; {
		slow.runTo(slow.frame + pick(a, []int64{0, 0, 0, 0, 0, 0, 1, 1, 3, 20}))
		if ev, ok := a.next(len(events)); ok && a.allows(ev) {
			slow.play(ev)
			events = append(events, ev)
		}
	}
	events = append(events, event{Frame: slow.frame + 40, Op: "end"})
	slow.runTo(slow.frame + 41)
	return events
}

func (a *generator) allows(ev event) bool {
	if !strings.HasPrefix(ev.Op, "remove_") {
		a.busyAt = ev.Frame
		return true
	}
	return !a.sound || a.busyAt < ev.Frame && !a.slow.referenced()[a.slow.cache[ev.Texture]]
}

func pick[T any](a generator, from []T) (chosen T) {
	if len(from) > 0 {
		chosen = from[a.IntN(len(from))]
	}
	return chosen
}

func pickKey[V any](a generator, from map[string]V) string {
	return pick(a, slices.Sorted(maps.Keys(from)))
}

func (a *generator) sprite() string {
	if a.sound {
		return pickKey(*a, a.slow.frames)
	}
	return pick(*a, a.slow.plists[pickKey(*a, a.slow.plists)].frames)
}

func (a *generator) next(serial int) (ev event, ok bool) {
	if a.IntN(5) < 3 {
		return a.nodeEvent(serial)
	}
	ev = event{Frame: a.slow.frame, Op: pick(*a, []string{
		"load_plist", "load_plist", "load_plist", "load_plist", "load_texture", "preload", "unload", "unload", "protect", "unprotect", "unprotect",
		"set_budget", "replace_scene", "replace_scene", "pool_push", "pool_pop", "pool_pop", "pool_pop",
		"remove_plist", "remove_sprite_frame", "remove_texture", "remove_unused_frames", "remove_unused_textures",
	})}
	switch plist, texture := pickKey(*a, a.slow.plists), pickKey(*a, a.slow.sides); ev.Op {
	case "load_plist", "remove_plist":
		ev.Plist = plist
	case "load_texture", "remove_texture":
		ev.Texture = texture
	case "preload", "unload", "protect", "unprotect":
		if ev.Plist = plist; a.IntN(4) == 0 {
			ev.Plist, ev.Texture = "", texture
		}
	case "set_budget":
		ev.Bytes = new(a.Int64N(4) * 100_000)
	case "remove_sprite_frame":
		ev.Sprite = a.sprite()
		return ev, ev.Sprite != ""
	case "pool_push":
		return ev, !a.sound
	case "pool_pop":
		return ev, len(a.slow.pools) > 1
	}
	return ev, true
}

func (a *generator) nodeEvent(serial int) (ev event, ok bool) {
	ev = event{Frame: a.slow.frame, Node: pickKey(*a, a.slow.nodes), Op: pick(*a, []string{
		"create", "create", "create", "create", "create_texture", "add_child", "add_child", "add_child", "add_child", "add_child",
		"remove", "remove", "retain", "release", "release", "set_sprite", "set_texture", "set_visible", "animate", "stop",
	})}
	n := a.slow.nodes[ev.Node]
	switch ok = n != nil; ev.Op {
	case "create":
		if ev.Node, ev.Sprite, ok = fmt.Sprint("n", serial), a.sprite(), true; a.IntN(5) == 0 {
			ev.Sprite, ev.Texture = "", pickKey(*a, a.slow.sides)
		}
	case "create_texture":
		ev.Node, ev.Width, ev.Height, ok = fmt.Sprint("n", serial), 10, 30, true
	case "add_child":
		if a.IntN(3) == 0 {
			ev.Parent = pickKey(*a, a.slow.nodes)
		}
		ok = ok && n.parent == nil && !a.slow.nodes[ev.Parent].isBelow(n)
	case "remove":
		ev.Cleanup = new(a.IntN(4) > 0)
	case "release":
		ok = ok && n.retains > 0
	case "set_sprite":
		ev.Sprite = a.sprite()
		ok = ok && ev.Sprite != ""
	case "set_texture":
		ev.Texture = pickKey(*a, a.slow.sides)
	case "set_visible":
		ev.Visible = new(a.IntN(2) == 0)
	case "animate":
		ev.Sprites, ev.Delay, ev.Loops = []string{a.sprite(), a.sprite()}, pick(*a, []float64{0.05, 0.1}), a.IntN(3)
		for range a.IntN(4) {
			ev.Sprites = append(ev.Sprites, a.sprite())
		}
		ok = ok && ev.Sprites[0] != ""
	}
	return ev, ok
}

func randomCollector(t *rapid.T) *runtime.Collector {
	return &runtime.Collector{
		Idle:        rapid.Int64Range(0, 40).Draw(t, "idle"),
		Interval:    rapid.Int64Range(1, 15).Draw(t, "interval"),
		Budget:      rapid.Int64Range(0, 3).Draw(t, "budget") * 90_000,
		KeepUndrawn: rapid.Bool().Draw(t, "keepUndrawn"),
	}
}

func TestAgreesWithTheSlowEngine(t *testing.T) {
	root := smallGame.write(t)
	sharedtest.Property(t, func(t *rapid.T) {
		collector := randomCollector(t)
		collector.NoReload = rapid.IntRange(0, 3).Draw(t, "noReload") == 3
		slow, plain := newSlowEngine(smallGame, collector), rapid.IntRange(0, 5).Draw(t, "plain") == 5
		if plain {
			slow.collector = nil
		}
		text := encode(randomTrace(t, slow, false))
		r := replay(t, root, text, Options{Collector: slow.collector})
		var shares int64
		for _, s := range r.PeakTextures {
			shares += s.Bytes
		}
		if shares != slow.Peak {
			t.Fatalf("the peak is %d, but its textures are %v\n%s", slow.Peak, r.PeakTextures, text)
		}
		if diff := cmp.Diff(slow.outcome, outcome{r.Evictions, r.Reloads, r.Misses, r.PeakBytes, r.FinalBytes}, cmpopts.EquateEmpty(),
			cmpopts.IgnoreFields(Reload{}, "Bytes", "EvictedAt"), cmpopts.IgnoreFields(Miss{}, "RemovedBy", "RemovedAt", "RemovedLine")); diff != "" {
			t.Fatalf("-slow +ours:\n%s\n%s", diff, text)
		}
	})
}

// Skipping frames must come to the same as visiting, batching and binding in each.
// And in each, --why must have an answer for just the textures that are held.
func TestSkippingEqualsDrawing(t *testing.T) {
	root := smallGame.write(t)
	sharedtest.Property(t, func(t *rapid.T) {
		collector := randomCollector(t)
		// The screen culls a child of a large sprite, which lies at its bottom left.
		text := `{"trace": 1, "size": [64, 64]}` + "\n" + encode(randomTrace(t, newSlowEngine(smallGame, collector), false))
		skipped := replay(t, root, text, Options{Collector: collector})

		reader, err := source(root, text).Open("")
		sharedtest.Must(t, err)
		var player *trace.Player
		bound, evictions := map[string]bool{}, []Eviction{}
		player = trace.NewPlayer(reader, runtime.Config{Assets: &runtime.Assets{Locate: reader.Paths.Locate}, Collector: collector, Hooks: runtime.Hooks{
			Batch: func(b runtime.BatchReport) { bound[b.Texture] = true },
			Evict: func(t *runtime.Texture, why runtime.Reason) {
				evictions = append(evictions, Eviction{player.Engine().Frame(), t.Path(), t.Plists(), t.Bytes(), string(why), t.LastUsed()})
			},
		}})
		for frame := range skipped.LastFrame + 1 {
			clear(bound)
			sharedtest.Must(t, player.PlayTo(frame))
			_, err := player.Engine().Step(runtime.Target{Width: 64, Height: 64})
			sharedtest.Must(t, err)
			for _, texture := range player.Engine().Textures() {
				if chains := texture.Chains(); (texture.State() == runtime.StateIdle) != (len(chains) == 0) {
					t.Fatalf("frame %d: %s is %s, with the holders %v\n%s", frame, texture.Path(), texture.State(), chains, text)
				}
				if texture.State() == runtime.StateDrawn && !bound[texture.Path()] {
					t.Fatalf("frame %d: %s counts as drawn, but no batch bound it\n%s", frame, texture.Path(), text)
				}
			}
		}
		if diff := cmp.Diff(evictions, skipped.Evictions); diff != "" {
			t.Fatalf("-drawn +skipped:\n%s\n%s", diff, text)
		}
	})
}

func TestLongStretchWithAnAnimationAcrossTextures(t *testing.T) {
	root := smallGame.write(t)
	for _, loops := range []int{0, 1500} {
		slow := newSlowEngine(smallGame, &runtime.Collector{Idle: 1, Interval: 1})
		events := []event{
			{Op: "load_plist", Plist: "a.plist"},
			{Op: "load_plist", Plist: "b.plist"},
			{Op: "create", Node: "x"},
			{Op: "add_child", Node: "x"},
			{Op: "animate", Node: "x", Sprites: []string{"a1", "b1"}, Delay: 0.05, Loops: loops},
			{Frame: 12_345, Op: "remove", Node: "x", Cleanup: new(true)},
		}
		for _, ev := range events {
			slow.play(ev)
		}
		slow.runTo(12_346)
		if diff := cmp.Diff(slow.Evictions, replay(t, root, encode(events), Options{Collector: slow.collector}).Evictions); diff != "" {
			t.Errorf("%d loops: %s", loops, diff)
		}
	}
}

func TestNoSettingIsBelowTheFloorOrCausesAMiss(t *testing.T) {
	root := smallGame.write(t)
	sharedtest.Property(t, func(t *rapid.T) {
		text := encode(randomTrace(t, newSlowEngine(smallGame, nil), true))
		options := Options{}
		floor := sweep(t, root, text, options, Grid{Idles: []int64{1000}, Budgets: []int64{0}}).Floor
		for range 5 { // settings that the sweep did not see
			options.Collector = randomCollector(t)
			r := replay(t, root, text, options)
			if len(r.Misses) > 0 {
				t.Fatalf("%+v causes %+v\n%s", r.Collector, r.Misses, text)
			}
			if r.PeakBytes < floor.PeakBytes {
				t.Fatalf("%+v peaks at %+v, below the floor of %+v\n%s", r.Collector, r.Memory, floor, text)
			}
		}
	})
}

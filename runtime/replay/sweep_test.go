package replay

import (
	"fmt"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	"pgregory.net/rapid"

	"github.com/atlas/atlas/atlas/game"
	"github.com/atlas/atlas/internal/sharedtest"
	"github.com/atlas/atlas/runtime"
)

func sweep(t sharedtest.TB, root, text string, options Options, grid Grid) *Sweep {
	t.Helper()
	options.Sweep = &grid
	return replay(t, root, text, options).Sweep
}

func TestSweepAdvises(t *testing.T) {
	// b is loaded well ahead, c comes and goes, and a is done with before the sky arrives.
	text := script(`0 load_plist plist=a.plist; 0 load_plist plist=b.plist; 0 load_plist plist=c.plist; 0 show x a1; 0 show y c1;
		10 replace_scene; 200 show y c1; 210 remove node=y; 400 show y c1; 400 show z b1; 400 create_texture node=sky width=256 height=128`)
	root := smallGame.write(t)
	options, grid := Options{Collector: defaults()}, Grid{[]int64{60, 1000}, []int64{0}}
	s := sweep(t, root, text, options, grid)
	const a, b, c, sky = 262144, 4096, 65536, 131072
	if s.Floor.PeakBytes != a+b+c || s.Plain.PeakBytes != a+b+c+sky || s.Purge.Misses != 3 || len(s.Best) != 2 {
		t.Errorf("got %+v", s)
	}
	want := []Pin{{"protect", "c.plist", c, 2, 2 * c, 0}, {"preload", "b.plist", b, 1, b, 0}}
	if diff := cmp.Diff(want, s.Pins, cmpopts.IgnoreUnexported(Pin{})); s.Recommended.Collector.Idle != 60 || diff != "" {
		t.Errorf("recommended %d: %s", s.Recommended.Collector.Idle, diff)
	}
	if got := s.Recommended; !slices.Equal(got.Collector.Protect, []string{"c.plist", "b.plist"}) || got.Reloads != 0 || got.PeakBytes != a+b+c {
		t.Errorf("recommended %+v, with %+v", got.Collector, got)
	}
}

func TestSweepSpendsNoReloadsOnASliverOfThePeak(t *testing.T) {
	// Evicting b in time keeps its 4 KiB out of a peak of 276, and costs a reload.
	text := script("0 load_plist plist=b.plist; 100 load_plist plist=a.plist; 100 load_texture texture=sky.png; 900 show x b1")
	root := smallGame.write(t)
	s := sweep(t, root, text, Options{}, Grid{[]int64{60, 1000}, []int64{0}})
	if len(s.Best) != 2 || s.Recommended.Collector.Idle != 1000 {
		t.Errorf("recommended %d, of %+v", s.Recommended.Collector.Idle, s.Best)
	}
}

func TestSweepEqualsSeparateReplays(t *testing.T) {
	root := smallGame.write(t)
	sharedtest.Property(t, func(t *rapid.T) {
		text := encode(randomTrace(t, newSlowEngine(smallGame, nil), true))
		s := sweep(t, root, text, Options{Collector: &runtime.Collector{Interval: 5}}, Grid{[]int64{3, 30, 90}, []int64{0, 280_000}})
		for _, trial := range s.Settings {
			alone := replay(t, root, text, Options{Collector: &runtime.Collector{Idle: trial.Collector.Idle, Interval: 5, Budget: trial.Collector.Budget}})
			if trial.Memory != alone.Memory || trial.ReloadedBytes != alone.ReloadedBytes {
				t.Fatalf("the sweep has %+v, a replay %+v", trial, alone)
			}
			beaten := slices.ContainsFunc(s.Settings, func(o Trial) bool {
				return o.PeakBytes <= trial.PeakBytes && o.ReloadedBytes <= trial.ReloadedBytes && o.PeakBytes+o.ReloadedBytes < trial.PeakBytes+trial.ReloadedBytes
			})
			listed := slices.ContainsFunc(s.Best, func(o Trial) bool { return o.PeakBytes == trial.PeakBytes && o.ReloadedBytes == trial.ReloadedBytes })
			if beaten == listed {
				t.Fatalf("%+v: beaten %t, among the best %t", trial, beaten, listed)
			}
		}
	})
}

func TestSweepKeepsToTheLimits(t *testing.T) {
	// Evicting c keeps it out of the peak, and costs a reload.
	text := script("0 load_plist plist=c.plist; 100 load_plist plist=a.plist; 1200 show x c1")
	root := smallGame.write(t)
	for limits, idle := range map[Limits]int64{
		{Peak: new(int64(262144))}: 60, {Peak: new(int64(mib))}: 2000, {Reloads: new(int64(1))}: 60, {Reloads: new(int64(0))}: 2000,
	} {
		if got := sweep(t, root, text, Options{Limits: limits}, Grid{[]int64{60, 2000}, []int64{0}}).Recommended; got.Collector.Idle != idle {
			t.Errorf("recommended %+v, want an idle time of %d", got, idle)
		}
	}
}

func TestTexturePurgeSparesCachedFrames(t *testing.T) {
	text := script("0 load_plist plist=b.plist; 0 load_texture texture=sky.png; 5 replace_scene; 9 load_plist plist=c.plist; 9 show x b1")
	r := replay(t, smallGame.write(t), text, Options{Sweep: &Grid{}})
	if got := r.TexturePurge; got.PeakBytes != 4096+65536 || got.Misses != 0 || r.Sweep.Purge.Misses != 1 {
		t.Errorf("got %+v", got)
	}
}

// A replay with the recommended collector must come to the forecast, and draw no warning about its budget.
func TestRecommendationHolds(t *testing.T) {
	root := smallGame.write(t)
	sharedtest.Property(t, func(t *rapid.T) {
		text := encode(slices.DeleteFunc(randomTrace(t, newSlowEngine(smallGame, nil), true), func(ev event) bool { return ev.Op == "set_budget" }))
		grid := Grid{Idles: []int64{3, 30}, Budgets: rapid.SampledFrom([][]int64{nil, {1000}, {100_000, 300_000}}).Draw(t, "budgets")}
		want := sweep(t, root, text, Options{Collector: &runtime.Collector{Interval: 5}}, grid).Recommended
		got := replay(t, root, text, Options{Collector: want.Collector})
		if got.Memory != want.Memory || int64(len(got.Reloads)) != want.Reloads || messages(got, "over-budget") != nil {
			t.Fatalf("%+v was forecast as %+v, and gives %+v\n%s", want.Collector, want, got, text)
		}
	})
}

func TestCrowdedSweepTakesSeveralPassesToTheSameResult(t *testing.T) {
	const play = "1 load_plist plist=c.plist; 100 load_plist plist=a.plist; 900 show x c1"
	var crowd []event
	for i := range mostObjects / 8 {
		crowd = append(crowd, event{Op: "create", Node: fmt.Sprint(i)}, event{Op: "retain", Node: fmt.Sprint(i)})
	}
	root := smallGame.write(t)
	passes := func(text string) (result *Result, n int) {
		counted := source(root, text)
		counted.Game = &game.Game{Options: game.Options{Progress: func(string, int) game.Progress { n++; return new(game.Game).Start("", 0) }}}
		return sharedtest.Value(Run(counted, Options{Sweep: &Grid{Budgets: []int64{0}}})), n
	}
	want, few := passes(script(play))
	got, more := passes(encode(crowd) + script(play))
	if diff := cmp.Diff(want.Sweep, got.Sweep, cmpopts.IgnoreUnexported(Trial{}, Pin{}), cmpopts.IgnoreFields(Memory{}, "PeakLine")); diff != "" || more <= few {
		t.Errorf("in %d passes and in %d: %s", few, more, diff)
	}
}

func TestCall(t *testing.T) {
	c := &runtime.Collector{Idle: 90, Interval: 30, Budget: 144 * mib, KeepUndrawn: true, Protect: []string{"/var/containers/1/A.app/ui.plist"}}
	want := Call{
		Cpp: `AtlasCollector::start(AtlasCollector::Settings().idle(90).interval(30).budget(144 * AtlasCollector::MiB).keepUndrawn()
    .protect("ui.plist"));`,
		Lua: `require("AtlasCollector").start{idle = 90, interval = 30, budget = 144 * 2^20, keepUndrawn = true, protect = {
    "ui.plist",
}}`,
	}
	if got := newCall(c, ""); got != want || newCall(c, "lua") != (Call{Lua: want.Lua}) {
		t.Errorf("got %+v", got)
	}
}

// Each language must read a path back as it was.
func TestCallKeepsPathsAsText(t *testing.T) {
	const path = "a\\b\"); os.exit(1) --??/\n1\x1b[2J```##[兔子\u202e.png"
	call, program := newCall(&runtime.Collector{Interval: DefaultInterval, Protect: []string{path}}, ""), filepath.Join(t.TempDir(), "call")
	compiler := exec.Command(sharedtest.Tool(t, "g++"), "-std=c++11", "-x", "c++", "-o", program, "-")
	compiler.Stdin = strings.NewReader(`#include <cstdio>
struct AtlasCollector {
    struct Settings { Settings& idle(int) { return *this; } Settings& protect(const char* path) { std::fputs(path, stdout); return *this; } };
    static void start(const Settings&) {}
};
int main() { ` + call.Cpp + " }")
	sharedtest.Must(t, compiler.Run())
	lua := `package.loaded.AtlasCollector = {start = function(settings) io.write(settings.protect[1]) end}; ` + call.Lua
	for _, cmd := range []*exec.Cmd{exec.Command(program), exec.Command(sharedtest.Tool(t, "lua5.1"), "-e", lua)} {
		if got, err := cmd.Output(); string(got) != path || err != nil {
			t.Errorf("%s read %q (%v)", cmd.Path, got, err)
		}
	}
	if both := call.Cpp + call.Lua; strings.ContainsAny(both, "`#\x1b\u202e") {
		t.Errorf("not safe to print: %q", both)
	}
}

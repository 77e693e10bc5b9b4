package replay

import (
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"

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
	want := []Advice{{"protect", "c.plist", c, 2, 2 * c}, {"preload", "b.plist", b, 1, b}}
	if diff := cmp.Diff(want, s.Pins); s.Recommended.Idle != 60 || diff != "" {
		t.Errorf("recommended %d: %s", s.Recommended.Idle, diff)
	}
	for _, limits := range []Limits{{Peak: new(int64(a + b + c + sky))}, {Reloads: new(int64(2))}} {
		options.Limits = limits
		if got := sweep(t, root, text, options, grid).Recommended.Idle; got != 1000 {
			t.Errorf("within the limits, recommended %d", got)
		}
	}
}

func TestSweepSpendsNoReloadsOnASliverOfThePeak(t *testing.T) {
	// Evicting b in time keeps its 4 KiB out of a peak of 276, and costs a reload.
	text := script("0 load_plist plist=b.plist; 100 load_plist plist=a.plist; 100 load_texture texture=sky.png; 900 show x b1")
	root := smallGame.write(t)
	s := sweep(t, root, text, Options{}, Grid{[]int64{60, 1000}, []int64{0}})
	if len(s.Best) != 2 || s.Recommended.Idle != 1000 {
		t.Errorf("recommended %d, of %+v", s.Recommended.Idle, s.Best)
	}
}

func TestSweepEqualsSeparateReplays(t *testing.T) {
	root := smallGame.write(t)
	sharedtest.Property(t, func(t *rapid.T) {
		text := encode(randomTrace(t, newSlowEngine(smallGame, nil), true))
		s := sweep(t, root, text, Options{Collector: &runtime.Collector{Interval: 5}}, Grid{[]int64{3, 30, 90}, []int64{0, 280_000}})
		for _, trial := range s.Settings {
			alone := replay(t, root, text, Options{Collector: &runtime.Collector{Idle: trial.Idle, Interval: 5, Budget: trial.Budget}})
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

package replay

import (
	"encoding/json"
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"

	"github.com/atlas/atlas/internal/sharedtest"
)

func TestTimeline(t *testing.T) {
	text := script(`0 load_plist plist=b.plist; 10 show x b1; 20 set_visible node=x visible=false; 30 replace_scene; 70 set_budget bytes=9000;
		130 show y b1; 140 remove_texture texture=b.png; 140 load_texture texture=b.png; 150 remove_unused_textures; 160 end`)
	got := replay(t, smallGame.write(t), text, Options{Collector: defaults(), Timeline: true}).Timeline
	drawn, held, idle, evicted, removed := Drawn.bit(), Held.bit(), Idle.bit(), Evicted.bit(), Removed.bit()
	want := &Track{
		Memory: Curve{{0, 4096, 4096}, {120, 0, 4096}, {130, 4096, 4096}, {140, 8192, 8192}, {150, 4096, 8192}},
		Budget: Curve{{70, 9000, 9000}},
		Lanes: []*Lane{{
			Texture: "b.png", Format: "RGBA8888", Copy: 1, Plists: []string{"b.plist"}, Bytes: 4096,
			Spans:     Spans{{0, idle}, {10, drawn}, {20, held}, {30, idle}, {120, evicted}, {130, drawn}},
			Frames:    map[State]int64{Idle: 100, Drawn: 41, Held: 10, Evicted: 10},
			Evictions: []Event{{Frame: 120, Text: "idle", Since: 19}}, Reloads: []Event{{Frame: 130, Line: 7, Since: 120}},
			Holders: []Event{{Frame: 20, Since: 29, Text: `frame "b1" (line 1) <- node "x" (line 2; hidden) <- scene (line 3; running)`}},
		}, {
			Texture: "b.png", Format: "RGBA8888", Copy: 2, Plists: []string{"b.plist"}, Bytes: 4096,
			Spans: Spans{{140, idle}, {150, removed}}, Frames: map[State]int64{Idle: 10, Removed: 11},
		}},
		Misses: []Event{},
	}
	if diff := cmp.Diff(want, got.Simulated) + cmp.Diff(Curve{{0, 4096, 4096}, {140, 8192, 8192}, {150, 4096, 8192}}, got.Recorded.Memory); diff != "" {
		t.Error(diff)
	}
}

func TestEachPixelFormatHasItsOwnLane(t *testing.T) {
	text := script("0 load_texture texture=b.png; 1 remove_texture texture=b.png; 2 load_texture texture=b.png pixelFormat=RGBA4444")
	lanes := replay(t, smallGame.write(t), text, Options{Timeline: true}).Timeline.Recorded.Lanes
	if len(lanes) != 2 || lanes[0].Bytes != 4096 || lanes[1].Bytes != 2048 || lanes[1].Format != "RGBA4444" || lanes[1].Copy != 1 {
		t.Errorf("got %+v", lanes)
	}
}

func TestEvictionGoesToTheCopyThatWasEvicted(t *testing.T) {
	// The first copy changes its state in the very frame in which the second is evicted.
	text := script("0 load_plist plist=b.plist; 0 show x b1; 0 remove_texture texture=b.png; 0 load_texture texture=b.png; 60 set_visible node=x visible=false")
	lanes := replay(t, smallGame.write(t), text, Options{Collector: defaults(), Timeline: true}).Timeline.Simulated.Lanes
	if len(lanes[0].Evictions) != 0 || len(lanes[1].Evictions) != 1 {
		t.Errorf("got %+v and %+v", lanes[0], lanes[1])
	}
}

func TestThinning(t *testing.T) {
	sharedtest.Property(t, func(t *rapid.T) {
		lane, track := &Lane{}, &Track{}
		var end, peak int64
		for _, length := range rapid.SliceOfN(rapid.Int64Range(1, 500), 1, 200).Draw(t, "lengths") {
			lane.Spans = append(lane.Spans, Span{end, rapid.SampledFrom(States).Draw(t, "state").bit()})
			lane.Reloads = append(lane.Reloads, Event{Frame: end})
			track.Memory = track.Memory.with(end, 1000+length).with(end, length)
			end, peak = end+length, max(peak, 1000+length)
		}
		track.Lanes = []*Lane{lane}
		exact := &Timeline{Recorded: track}
		length := func(t *Timeline) int { return len(sharedtest.Value(json.Marshal(t))) }
		most := rapid.IntRange(320, length(exact)+320).Draw(t, "most")
		thin := exact.Thin(most, end)
		if length(thin) > most || (thin == exact) != (length(exact) <= most) {
			t.Fatalf("%d bytes became %d under a limit of %d", length(exact), length(thin), most)
		}

		got, reloads := thin.Recorded.Lanes[0], 0
		for _, reload := range got.Reloads {
			reloads += 1 + reload.More
		}
		if reloads != len(lane.Reloads) || !slices.ContainsFunc(thin.Recorded.Memory, func(s Sample) bool { return s.Peak == peak }) {
			t.Fatalf("%d of %d reloads are left, and of the peak of %d, %v", reloads, len(lane.Reloads), peak, thin.Recorded.Memory)
		}
		for i, s := range lane.Spans {
			var shown int64
			for _, span := range got.Spans {
				if span.Frame <= s.Frame {
					shown = span.States
				}
			}
			if long := i == len(lane.Spans)-1 || lane.Spans[i+1].Frame-s.Frame >= thin.Cell; shown&s.States == 0 || long && shown != s.States {
				t.Fatalf("span %d is %05b, but shows as %05b", i, s.States, shown)
			}
		}
	})
}

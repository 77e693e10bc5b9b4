package timeline

import (
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/atlas/atlas/internal/sharedtest"
	"github.com/atlas/atlas/runtime/replay"
)

func TestThinningSpansLosesNoStateAndNoLongSpan(t *testing.T) {
	sharedtest.Property(t, func(t *rapid.T) {
		var spans []replay.Span
		var end int64
		for _, length := range rapid.SliceOfN(rapid.Int64Range(1, 500), 1, 200).Draw(t, "lengths") {
			spans = append(spans, replay.Span{Frame: end, State: rapid.SampledFrom(states).Draw(t, "state")})
			end += length
		}
		limit := rapid.IntRange(2, 220).Draw(t, "limit")
		pairs := encodeSpans(spans, limit)
		if len(pairs)/2 > limit || len(spans) <= limit && len(pairs)/2 != len(spans) {
			t.Fatalf("%d spans became %d under a limit of %d", len(spans), len(pairs)/2, limit)
		}
		setAt := func(frame int64) (set int64) {
			for i, start := 0, int64(0); i < len(pairs) && start+pairs[i] <= frame; i += 2 {
				start, set = start+pairs[i], pairs[i+1]
			}
			return set
		}
		for i, s := range spans {
			bit := int64(1) << slices.Index(states, s.State)
			long := i == len(spans)-1 || (spans[i+1].Frame-s.Frame)*int64(limit/2-1) > 2*end
			if got := setAt(s.Frame); got&bit == 0 || long && got != bit {
				t.Fatalf("span %d is %s, but shows as %05b", i, s.State, got)
			}
		}
	})
}

func TestThinningKeepsThePeakAndTheLevelAfterIt(t *testing.T) {
	var samples []replay.Sample
	for frame := range int64(5 * maxSamples) {
		samples = append(samples, replay.Sample{Frame: frame, Bytes: frame % 100, Peak: frame % 100})
	}
	samples[12_345].Peak = 1000
	thinned := curve(samples)
	// 50,000 frames fit in cells of 8, and 12,345 is in the one from 12,344 to 12,351.
	if want := (sample{12_344, 51, 1000}); len(thinned) != 6250 || !slices.Contains(thinned, want) {
		t.Errorf("want 6250 samples with %v among them; got %d", want, len(thinned))
	}
}

func TestQuietLanesLeaveTheirShareToBusyOnes(t *testing.T) {
	if got := fairShare([][]int{make([]int, 500), make([]int, 10), make([]int, 90)}, 100); got != 45 {
		t.Errorf("got %d, want 45", got)
	}
}

func TestEvictionGoesToTheCopyThatWasEvicted(t *testing.T) {
	got := lanes(&replay.Timeline{
		LastFrame: 99,
		Lanes: []replay.Lane{
			{Texture: "sky.png", Copy: 1, Spans: []replay.Span{{Frame: 0, State: replay.Held}}},
			{Texture: "sky.png", Copy: 2, Spans: []replay.Span{{Frame: 5, State: replay.Idle}, {Frame: 60, State: replay.Evicted}}},
		},
		Evictions: []replay.Eviction{{Frame: 60, Texture: "sky.png"}},
	})
	if len(got[0].Evictions) != 0 || len(got[1].Evictions) != 1 {
		t.Errorf("got %+v", got)
	}
}

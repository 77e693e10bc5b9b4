package collector

import (
	"fmt"
	"math"
	"os"
	"testing"

	"github.com/atlas/atlas/internal/sharedtest"
	"github.com/atlas/atlas/runtime"
	"github.com/atlas/atlas/runtime/canvas"
	"github.com/atlas/atlas/runtime/preview"
	"github.com/atlas/atlas/runtime/trace"
)

func recording(language string) string { return "testdata/engine/" + language + ".jsonl.gz" }

func TestForecastIsWhatTheCollectorDidInTheEngine(t *testing.T) {
	type run struct {
		Language                    string
		Idle, PeakBytes, FinalBytes int64
		Protect                     []string
		Reloads                     int
	}
	for _, want := range sharedtest.Lines[run](t, "testdata/engine/collected.jsonl") {
		settings := runtime.Collector{Idle: want.Idle, Interval: 60, Protect: want.Protect}
		got := testCase{trace: recording(want.Language), root: sharedtest.Root(t, "testdata", "demo"), settings: settings}.replay(t)
		const leftOver = 16 // the C++ collector leaves one pixel in each evicted texture
		if math.Abs(float64(got.PeakBytes-want.PeakBytes)) > leftOver || math.Abs(float64(got.FinalBytes-want.FinalBytes)) > leftOver || len(got.Reloads) != want.Reloads {
			t.Errorf("the forecast is %+v; the engine had %+v", got, want)
		}
	}
}

func TestRecordingIsDrawnAsTheEngineDrewIt(t *testing.T) {
	type mark struct {
		Frame               int64
		Mark                string
		DrawCalls, Vertices int
	}
	for _, language := range []string{"lua", "cpp"} {
		for _, want := range sharedtest.Lines[mark](t, "testdata/engine/marks.jsonl") {
			t.Run(fmt.Sprint(language, "/", want.Mark), func(t *testing.T) {
				options := preview.Options{
					Path: recording(language), AtFrame: want.Frame, Backend: canvas.Software, Raw: true,
					Trace: trace.Source{Paths: trace.Paths{Root: sharedtest.Root(t, "testdata", "demo")}},
				}
				if _, err := os.Stat("testdata/engine/" + want.Mark + ".png"); err == nil {
					options.Expect = preview.Expectation{Path: "testdata/engine/" + want.Mark + ".png", Tolerance: 5, Difference: t.TempDir() + "/diff.png"}
				}
				got := sharedtest.Value(preview.Draw(options))
				switch {
				case got.Failed():
					t.Errorf("the picture differs: %+v", got.Expected)
				case (got.Uncounted != "") != (want.Mark == "boss"): // only there does a layer draw
					t.Errorf("uncounted is %q", got.Uncounted)
				case got.Uncounted == "" && (got.DrawCalls != want.DrawCalls || got.Vertices != want.Vertices):
					t.Errorf("got %d draw calls and %d vertices; the engine had %+v", got.DrawCalls, got.Vertices, want)
				}
			})
		}
	}
}

package plistfmt

import (
	"path/filepath"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/atlas/atlas/internal/sharedtest"
)

type recordedFrame struct {
	Name         string
	Rect         [4]float32
	Rotated      bool
	Offset       [2]float32
	OriginalSize [2]float32 `json:"original_size"`
	Anchor       []float32
	Polygon      struct{ Vertices, Indices int }
}

func asRecorded(f Frame) recordedFrame {
	r := recordedFrame{
		Name: f.Name, Rect: [4]float32{f.Rect.X, f.Rect.Y, f.Rect.W, f.Rect.H}, Rotated: f.Rotated,
		Offset: [2]float32{f.Offset.X, f.Offset.Y}, OriginalSize: [2]float32{f.SourceSize.W, f.SourceSize.H},
	}
	if f.Anchor != nil {
		r.Anchor = []float32{f.Anchor.X, f.Anchor.Y}
	}
	if f.Polygon != nil {
		r.Polygon.Vertices, r.Polygon.Indices = len(f.Polygon.Vertices), len(f.Polygon.Triangles)
	}
	return r
}

func TestFramesAreTheEngines(t *testing.T) { sharedtest.Recordings(t, testRecordedFrames) }

func testRecordedFrames(t *testing.T, root string) {
	type recording struct {
		Plist   string
		Loaded  bool
		Frames  []recordedFrame
		Aliases map[string]string
	}
	atlases, frames := 0, 0
	for _, want := range sharedtest.Lines[recording](t, filepath.Join(root, "engine", "frames.jsonl")) {
		if !want.Loaded {
			continue
		}
		sheet, err := ReadFile(filepath.Join(root, want.Plist))
		if err != nil {
			t.Error(err)
			continue
		}
		got := recording{Plist: want.Plist, Loaded: true, Aliases: map[string]string{}}
		for _, frame := range sheet.Frames {
			got.Frames = append(got.Frames, asRecorded(frame))
			for _, alias := range frame.Aliases {
				got.Aliases[alias] = frame.Name
			}
		}
		byName := cmpopts.SortSlices(func(a, b recordedFrame) bool { return a.Name < b.Name })
		if diff := cmp.Diff(want, got, byName, cmpopts.EquateEmpty()); diff != "" {
			t.Errorf("%s (-engine +ours):\n%s", want.Plist, diff)
		}
		atlases, frames = atlases+1, frames+len(got.Frames)
	}
	if atlases == 0 {
		t.Fatal("the recording holds no loaded atlas")
	}
	t.Logf("%d frames of %d atlases agree", frames, atlases)
}

func TestBinaryPlistsEqualTheirXMLTwins(t *testing.T) {
	sources, err := filepath.Glob(sharedtest.Path(t, "corpus", "crunching-[au][ci]*", "*.plist"))
	if err != nil || len(sources) == 0 {
		t.Fatal("no twins", err)
	}
	for _, source := range sources {
		text, err := ReadFile(source)
		if err != nil {
			t.Fatal(err)
		}
		built, err := ReadFile(sharedtest.Path(t, "corpus", "crunching-app", filepath.Base(source)))
		if err != nil {
			t.Fatal(err)
		}
		byName := cmpopts.SortSlices(func(a, b Frame) bool { return a.Name < b.Name })
		if diff := cmp.Diff(text.Frames, built.Frames, byName, ignoreLines); diff != "" || built.Encoding != Binary {
			t.Errorf("%s, as %v:\n%s", source, built.Encoding, diff)
		}
	}
}

package runtime_test

import (
	"maps"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/atlas/atlas/internal/sharedtest"
	"github.com/atlas/atlas/runtime"
	"github.com/atlas/atlas/runtime/trace"
	"github.com/atlas/atlas/texture"
)

type recordedFrame struct {
	Frame int64
	runtime.Census
	FailedLines []int          `json:"failed_lines"`
	BeforeDrain runtime.Census `json:"before_drain"`
}

func TestRecordedReferenceCounts(t *testing.T) { sharedtest.Recordings(t, testReferenceCounts) }

func testReferenceCounts(t *testing.T, root string) {
	recordings, _ := filepath.Glob(filepath.Join(root, "engine", "refcounts", "*.expected.jsonl"))
	if len(recordings) == 0 {
		t.Fatal("no recordings")
	}
	assets := &runtime.Assets{Locate: trace.Paths{Root: root}.Locate}
	for _, recording := range recordings {
		t.Run(filepath.Base(recording), func(t *testing.T) {
			checkRecording(t, assets, strings.Replace(recording, ".expected", "", 1), sharedtest.Lines[recordedFrame](t, recording))
		})
	}
}

func checkRecording(t *testing.T, assets *runtime.Assets, path string, frames []recordedFrame) {
	file, err := os.Open(path)
	sharedtest.Must(t, err)
	defer file.Close()
	reader, err := trace.NewReader(path, file)
	sharedtest.Must(t, err)

	var missed []string
	copies, loads := map[*runtime.Texture]int{}, map[string]int{}
	player := trace.NewPlayer(reader, runtime.Config{Assets: assets, Hooks: runtime.Hooks{
		Load: func(t *runtime.Texture, _ bool) { loads[t.Path()]++; copies[t] = loads[t.Path()] },
		Miss: func(miss *runtime.MissError) { missed = append(missed, miss.Name) },
	}})
	lines := sharedtest.Lines[struct{ Op, Node, Sprite string }](t, path)
	for _, want := range frames {
		missed = nil
		sharedtest.Must(t, player.PlayTo(want.Frame))
		// The recording skips a create that misses, where we make an empty node.
		skipped := map[string]bool{}
		var wantMissed []string
		for _, number := range want.FailedLines {
			line := lines[number-1]
			skipped[line.Node], wantMissed = line.Op == "create", append(wantMissed, line.Sprite)
		}
		compare := func(when string, want runtime.Census) {
			got := player.Engine().TakeCensus(copies)
			maps.DeleteFunc(got.Nodes, func(name string, _ int) bool { return skipped[name] })
			maps.DeleteFunc(want.Nodes, func(_ string, refs int) bool { return refs == 0 })
			if diff := cmp.Diff(want.Sorted(), got, cmpopts.EquateEmpty()); diff != "" {
				t.Fatalf("%s frame %d (-engine +ours):\n%s", when, player.Engine().Frame(), diff)
			}
		}
		compare("before the drain of", want.BeforeDrain)
		player.Engine().SkipTo(want.Frame + 1)
		compare("at the start of", want.Census)
		if !cmp.Equal(missed, wantMissed) {
			t.Errorf("frame %d missed %q, want %q", want.Frame, missed, wantMissed)
		}
	}
}

// The plists of our own art load the texture that the engine loaded, as it did.
func TestRecordedUploads(t *testing.T) {
	type upload struct {
		Path          string
		Format        texture.PixelFormat `json:"pixel_format"`
		Premultiplied bool
		Twin          bool `json:"alpha_texture"`
	}
	type recording struct {
		Plist   string
		Texture upload
	}
	root := sharedtest.Root(t, "testdata")
	recordings := sharedtest.Lines[recording](t, filepath.Join(root, "engine", "frames.jsonl"))
	if len(recordings) == 0 {
		t.Fatal("no recordings")
	}
	for _, want := range recordings {
		d := runtime.New(runtime.Config{Assets: &runtime.Assets{Locate: trace.Paths{Root: root}.Locate}})
		sharedtest.Must(t, d.LoadPlist(want.Plist))
		loaded := d.Textures()[0]
		got := upload{loaded.Path(), loaded.Upload().Format, loaded.Upload().Premultiplied, loaded.Upload().ShaderMultiplies}
		if got.Format == texture.ETC1 {
			got.Format = texture.RGBA8888 // the recording's driver lacks ETC1
		}
		if got != want.Texture {
			t.Errorf("%s: got %+v, want %+v", want.Plist, got, want.Texture)
		}
	}
}

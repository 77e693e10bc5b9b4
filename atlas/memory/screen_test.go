package memory_test

import (
	"os"
	"slices"
	"testing"

	flatbuffers "github.com/google/flatbuffers/go"

	"github.com/atlas/atlas/atlas/game"
	"github.com/atlas/atlas/atlas/memory"
	"github.com/atlas/atlas/internal/sharedtest"
)

// studioScreen is a .csb that loads a plist, and whose one node is a sprite of an image.
// The fields are numbered as in CSParseBinary_generated.h.
func studioScreen(plist, image string) []byte {
	type fields map[int]flatbuffers.UOffsetT
	b := flatbuffers.NewBuilder(0)
	table := func(offsets fields) flatbuffers.UOffsetT {
		const most = 4
		b.StartObject(most)
		for field := range most {
			b.PrependUOffsetTSlot(field, offsets[field], 0)
		}
		return b.EndObject()
	}
	list := func(item flatbuffers.UOffsetT) flatbuffers.UOffsetT {
		return b.CreateVectorOfTables([]flatbuffers.UOffsetT{item})
	}
	options := table(fields{1: table(fields{0: b.CreateString(image)})})
	sprite := table(fields{0: b.CreateString("Sprite"), 2: table(fields{0: options})})
	root := table(fields{0: b.CreateString("Node"), 1: list(sprite)})
	b.Finish(table(fields{0: b.CreateString("2.1.0.0"), 1: list(b.CreateString(plist)), 3: root}))
	return b.FinishedBytes()
}

func TestStudioScreenCostsWhatItLoads(t *testing.T) {
	res := t.TempDir() + "/res"
	sharedtest.Must(t, os.CopyFS(res, os.DirFS("../../testdata/demo/res")))
	sharedtest.Must(t, os.WriteFile(res+"/Shop.csb", studioScreen("menu.plist", "sky.jpg"), 0o666))
	t.Chdir(res)
	price := func() *memory.Report {
		return sharedtest.Value(memory.Price(&game.Game{}, []string{"Shop.csb"}, memory.Options{}))
	}

	r := price()
	var paths []string
	for _, texture := range r.Textures {
		paths = append(paths, texture.Path)
	}
	const want = (900 + 512) << 10
	if slices.Sort(paths); !slices.Equal(paths, []string{"menu.png", "sky.jpg"}) || r.TotalBytes != want || len(r.Problems) > 0 {
		t.Errorf("%q take %d bytes, want %d; problems: %v", paths, r.TotalBytes, want, r.Problems)
	}

	sharedtest.Must(t, os.Remove("sky.jpg"))
	if r := price(); len(r.Problems) != 1 {
		t.Errorf("without its image, the problems are %v", r.Problems)
	}
}

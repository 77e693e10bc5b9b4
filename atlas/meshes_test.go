package atlas_test

import (
	"image"
	"path/filepath"
	"slices"
	"testing"

	"github.com/atlas/atlas/atlas"
	"github.com/atlas/atlas/atlas/game"
	"github.com/atlas/atlas/internal/mesh"
	"github.com/atlas/atlas/internal/sharedtest"
	"github.com/atlas/atlas/plistfmt"
)

// TexturePacker made all of the corpus's meshes. Each of ours may have as many vertices as its own.
func TestTracedMeshesAreNoLargerThanTexturePackers(t *testing.T) {
	sheets := 0
	for _, path := range sharedtest.Value(filepath.Glob(sharedtest.Path(t, "corpus", "eng-*", "*.plist"))) {
		a, err := new(game.Game).Open(path)
		if err != nil || !slices.ContainsFunc(a.Sheet.Frames, func(f plistfmt.Frame) bool { return f.Polygon != nil }) {
			continue
		}
		page := sharedtest.Value(a.Decode())
		var ours, theirs, ourVertices, theirVertices int
		for _, f := range a.Sheet.Frames {
			art := atlas.Drawing{Pixels: sharedtest.Value(atlas.Cut(page.Pixels, f))}.Trimmed().Pixels
			visible := func(x, y int) bool { p := art.Rect.Min.Add(image.Pt(x, y)); return art.NRGBAAt(p.X, p.Y).A != 0 }
			m := mesh.Trace(art.Rect.Size(), visible, mesh.Options{MaxVertices: max(len(f.Polygon.Vertices), mesh.QuadVertices)})
			ours, theirs = ours+m.Area(), theirs+mesh.Mesh{Vertices: f.Polygon.Vertices, Triangles: f.Polygon.Triangles}.Area()
			ourVertices, theirVertices = ourVertices+len(m.Vertices), theirVertices+len(f.Polygon.Vertices)
		}
		t.Logf("%s: %.1f%% of the area, with %d vertices for %d", path, 100*float64(ours)/float64(theirs), ourVertices, theirVertices)
		if sheets++; ours > theirs || ourVertices > theirVertices {
			t.Errorf("%s: %d pixels with %d vertices, and its own cover %d with %d", path, ours, ourVertices, theirs, theirVertices)
		}
	}
	if sheets < 7 {
		t.Errorf("only %d sheets have meshes", sheets)
	}
}

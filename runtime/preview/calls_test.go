package preview

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/atlas/atlas/internal/sharedtest"
)

// The forecasts are checked by carrying them out: the plists are pointed at one texture, and the scene is drawn again.
func TestSharingSavesWhatWasForecast(t *testing.T) {
	dir, textures := t.TempDir(), []string{"a.png", "b.png", "c.pvr", "d.png"}
	for _, name := range textures {
		writeTexture(dir, name, 4, 0x80808080)
	}
	draw := func(nodes []string, textureFor func(string) string) Calls {
		var plists []string
		for _, name := range textures {
			writeAtlas(dir, name+".plist", textureFor(name), 4, name)
			plists = append(plists, `"`+name+`.plist"`)
		}
		return sharedtest.Value(open(Options{Path: writeScene(dir, strings.Join(plists, ","), strings.Join(nodes, ","))}).Picture(Settings{})).Calls
	}
	node := rapid.Custom(func(t *rapid.T) string {
		keys := []string{"", "", "", "", `, "blend": "additive"`, `, "globalZ": 1`, `, "blur": {"radius": 2}`}
		return fmt.Sprintf(`{"frame": %q%s}`, rapid.SampledFrom(textures).Draw(t, "frame"), rapid.SampledFrom(keys).Draw(t, "keys"))
	})
	sharedtest.Property(t, func(t *rapid.T) {
		nodes := rapid.SliceOfN(node, 0, 10).Draw(t, "nodes")
		calls := draw(nodes, func(name string) string { return name })
		shared := draw(nodes, func(name string) string {
			for _, set := range calls.Alternating {
				if slices.ContainsFunc(set.Textures, func(path string) bool { return strings.HasSuffix(path, name) }) {
					return set.Textures[0][len(dir)+1:]
				}
			}
			return name
		})
		one := draw(nodes, func(string) string { return "a.png" })
		if calls.IfShared != len(shared.Batches) || calls.IfOneAtlas != len(one.Batches) {
			t.Fatalf("forecast %d and %d, got %d and %d", calls.IfShared, calls.IfOneAtlas, len(shared.Batches), len(one.Batches))
		}
	})
}

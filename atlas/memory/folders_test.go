package memory

import (
	"fmt"
	"path"
	"testing"

	"pgregory.net/rapid"

	"github.com/atlas/atlas/internal/sharedtest"
)

// Each texture belongs to the deepest subtree that holds it.
func TestSubtreesPartitionTheTextures(t *testing.T) {
	sharedtest.Property(t, func(t *rapid.T) {
		root := rapid.SampledFrom([]string{".", "res", "../game/res", "/res"}).Draw(t, "root")
		folders := rapid.SliceOfN(rapid.SampledFrom([]string{"a", "b", "ui"}), 0, 4)
		var textures []Texture
		for i := range rapid.IntRange(1, 60).Draw(t, "textures") {
			name := path.Join(root, path.Join(folders.Draw(t, "folder")...), fmt.Sprint(i))
			textures = append(textures, Texture{Path: name, Bytes: rapid.Int64Range(1, 1000).Draw(t, "bytes")})
		}
		r, n := newReport(textures), rapid.IntRange(1, 12).Draw(t, "rows")
		r.Root = root
		subtrees, left := r.Subtrees(n), map[string]int64{}
		for _, s := range subtrees {
			left[s.Path] = s.Bytes
		}
		for _, texture := range textures {
			dir := path.Dir(texture.Path)
			for _, listed := left[dir]; !listed && dir != root; _, listed = left[dir] {
				dir = path.Dir(dir)
			}
			left[dir] -= texture.Bytes
		}
		for dir, bytes := range left {
			if bytes != 0 || len(subtrees) > n {
				t.Fatalf("%s is off by %d bytes, among %+v", dir, bytes, subtrees)
			}
		}
	})
}

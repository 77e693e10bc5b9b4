package lint

import (
	"fmt"
	"image"
	"path/filepath"

	"github.com/cespare/xxhash/v2"

	"github.com/atlas/atlas/diag"
	"github.com/atlas/atlas/internal/bytesize"
	"github.com/atlas/atlas/internal/plain"
	"github.com/atlas/atlas/internal/raster"
)

// The rules in this file look across all the plists of a run.

var nameCollision = Rule{
	ID: "name-collision", Severity: diag.Warning, MoreWithPixels: true,
	Summary: "one name in two plists with different pictures",
	Doc: `Frame names are global, and the plist that loads first supplies the picture for both. The same picture passes, even in
another pixel format. So do variants, which are never loaded together. Without pixels, only sizes are compared.`,
	checkTree: func(t *tree) {
		suspects := t.pairs(func(e *entry) uint64 {
			if e.look == (look{}) {
				return 0
			}
			return xxhash.Sum64String(e.name)
		}, func(p pair) bool {
			a, b := t.entry(p.later), t.entry(p.earlier)
			return (a.look.source != b.look.source || a.look != b.look && a.look.art != 0 && b.look.art != 0) &&
				p.later.plist != p.earlier.plist && a.name == b.name
		})
		var doubtful []ref
		for _, p := range suspects {
			if a, b := t.entry(p.later).look, t.entry(p.earlier).look; a.source == b.source && a.art != b.art {
				doubtful = append(doubtful, p.earlier, p.later)
			}
		}
		sketches := t.sketches(doubtful)
		for _, p := range suspects {
			mine, theirs := t.entry(p.later), t.entry(p.earlier)
			if how := difference(mine.look, theirs.look, sketches); how != "" {
				t.report(p.later, diag.Diagnostic{
					Message: fmt.Sprintf("%q is also in %s, %s; once both are loaded, the engine draws one picture for both",
						mine.name, t.plists[p.earlier.plist].path, how),
					Fix: "rename one of them; if the plists are never loaded together, declare them as variants in atlas.toml",
				})
			}
		}
	},
}

// difference says how their picture differs from mine, if a player would notice.
func difference(mine, theirs look, sketches map[look]sketch) string {
	dx, dy := mine.corner.X-theirs.corner.X, mine.corner.Y-theirs.corner.Y
	switch shift := max(dx, -dx, dy, -dy); {
	case mine.source != theirs.source:
		return fmt.Sprintf("where it is %s and not %s", dimensions(theirs.source.Pixels()), dimensions(mine.source.Pixels()))
	case mine.art == theirs.art && shift > 1:
		return fmt.Sprintf("where its art lies %.4g px away", shift)
	case mine.art != theirs.art && sketches[mine].differs(sketches[theirs]):
		return "with other pixels"
	}
	return ""
}

var duplicateArt = Rule{
	ID: "duplicate-art", Severity: diag.Note, Pixels: true,
	Summary: "the same pixels stored twice",
	Doc: `Such frames could share one rectangle, even if they are turned or trimmed differently. Copies between two atlases are one
finding. Variants, plists that share a texture, and pictures of under 64 pixels pass.`,
	checkTree: func(t *tree) {
		const leastTexels = 64
		copies := t.pairs(func(e *entry) uint64 {
			if e.texels < leastTexels {
				return 0
			}
			return e.look.art
		}, func(p pair) bool {
			return p.later.plist == p.earlier.plist || t.plists[p.later.plist].page.path != t.plists[p.earlier.plist].page.path
		})
		type shared struct {
			first          pair
			frames, texels int64
		}
		across := map[[2]int32]*shared{}
		for _, p := range copies {
			copied, plists := t.entry(p.later), [2]int32{p.later.plist, p.earlier.plist}
			if plists[0] == plists[1] {
				bytes := t.plists[p.later.plist].page.cost(int64(copied.texels))
				t.report(p.later, diag.Diagnostic{
					Message: fmt.Sprintf("%q has the same pixels as %q, so the engine holds %v twice", copied.name, t.entry(p.earlier).name, bytesize.Size(bytes)),
					Fix:     "let them share a rectangle, with atlas repack", Bytes: bytes,
				})
				continue
			}
			if across[plists] == nil {
				across[plists] = &shared{first: p}
			}
			across[plists].frames++
			across[plists].texels += int64(copied.texels)
		}
		for _, s := range across {
			bytes, also := t.plists[s.first.later.plist].page.cost(s.texels), ""
			if s.frames > 1 {
				also = ", and that atlas has the art of " + plain.Count(s.frames-1, "more frame")
			}
			t.report(s.first.later, diag.Diagnostic{
				Message: fmt.Sprintf("%q has the same pixels as %q in %s%s, so with both loaded the engine holds %v twice",
					t.entry(s.first.later).name, t.entry(s.first.earlier).name, t.plists[s.first.earlier.plist].path, also, bytesize.Size(bytes)),
				Fix: "keep shared art in one atlas; atlas repack merges atlases", Bytes: bytes,
			})
		}
	},
}

var wastedSpace = Rule{
	ID: "wasted-space", Severity: diag.Note,
	Summary: "a page that is mostly empty",
	Doc: `A page is reported if its frames surely fit in two fifths of it, and that saves 32 KiB. PVRTC and mipmapped pages keep
sides that are powers of two. A texture that several plists share passes.`,
	checkTree: func(t *tree) {
		const leastBytes = 32 << 10
		users := map[string]int{}
		for _, d := range t.plists {
			users[d.page.path]++
		}
		for _, d := range t.plists {
			if d.page.needed == (image.Point{}) || users[d.page.path] > 1 {
				continue
			}
			if saved := d.page.cost(raster.Area(d.page.size) - raster.Area(d.page.needed)); saved >= leastBytes {
				t.add(d.path, at{line: max(d.page.line, d.firstLine)}, diag.Diagnostic{
					Message: fmt.Sprintf("the frames would fit in %s but %s is %s, so the engine holds %v for nothing",
						dimensions(d.page.needed), filepath.Base(d.page.path), dimensions(d.page.size), bytesize.Size(saved)),
					Fix: "pack it again, with atlas repack", Bytes: saved,
				})
			}
		}
	},
}

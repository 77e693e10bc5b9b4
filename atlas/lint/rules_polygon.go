package lint

import (
	"fmt"
	"slices"
	"sync"

	"github.com/cespare/xxhash/v2"

	"github.com/atlas/atlas/atlas"
	"github.com/atlas/atlas/atlas/game"
	"github.com/atlas/atlas/diag"
	"github.com/atlas/atlas/plistfmt"
	"github.com/atlas/atlas/texture"
)

var badPolygon = Rule{
	ID: "bad-polygon", Severity: diag.Error, header: true,
	Summary: "polygon lists that disagree, or a metadata.size that distorts the UVs",
	Doc: `The engine reads each list up to its first fraction, and checks no length or index. It divides the UVs by
metadata.size, so a stale size distorts every polygon.`,
	check: func(p *pass) {
		misread := map[string]bool{}
		for odd := range p.oddities(plistfmt.Misread) {
			if isPolygonKey(odd.Key) && p.engine.Plists().Polygons && !misread[odd.Frame] {
				misread[odd.Frame] = true
				p.report(atOddity(odd), exportAgain, "%s is not a whole list of integers: the engine reads it as %s", keyOf(odd), odd.ReadAs)
			}
		}
		for i := range p.sheet.Frames {
			if f := &p.sheet.Frames[i]; f.Polygon != nil && len(f.Polygon.Vertices) > 0 && !misread[f.Name] {
				if fault := meshFault(f.Polygon); fault != "" {
					p.report(atFrame(f), exportAgain, "%q has %s", f.Name, fault)
				}
			}
		}
		size, place := p.sheet.Metadata.Size.Pixels(), at{line: p.sheet.Metadata.SizeLine}
		switch {
		case !p.hasMeshes():
		case size.X == 0 || size.Y == 0:
			p.report(place, "set metadata.size to the texture's size", "the plist has polygons but no usable metadata.size, so the engine divides their UVs by zero")
		case p.texture != nil && size != p.bounds().Size():
			p.add(place, p.withNamesake(finding(exportTogether, "metadata.size is %s but %s is %s, so the engine distorts every polygon's UVs",
				dimensions(size), p.textureName(), dimensions(p.bounds().Size()))))
		}
	},
}

func (p *pass) hasMeshes() bool {
	return slices.ContainsFunc(p.sheet.Frames, func(f plistfmt.Frame) bool { return f.Polygon != nil && len(f.Polygon.Vertices) > 0 })
}

func meshFault(mesh *plistfmt.Polygon) string {
	switch {
	case len(mesh.Vertices) != len(mesh.UVs):
		return fmt.Sprintf("%d vertices but %d UVs, so the engine pairs them wrongly or reads past the list", len(mesh.Vertices), len(mesh.UVs))
	case len(mesh.Triangles) == 0:
		return "vertices but no triangles, so the engine draws nothing"
	case len(mesh.Triangles)%3 != 0:
		return fmt.Sprintf("%d triangle indices, which is not a multiple of 3, so the engine garbles the rest of its batch", len(mesh.Triangles))
	case !mesh.Valid():
		return fmt.Sprintf("the triangle index %d but only %d vertices, so the engine draws a stray triangle", slices.Max(mesh.Triangles), len(mesh.Vertices))
	}
	return ""
}

var uvOutside = Rule{
	ID: "uv-outside", Severity: diag.Warning,
	Summary: "a polygon whose UVs leave its frame's rectangle",
	Doc: `The engine draws by the UVs, but bars, timers and other tools go by the rectangle. The mesh may also draw a neighbour.
Two pixels pass, since packers round outwards.`,
	check: func(p *pass) {
		const rounding = 2
		for _, f := range p.sound {
			if sampled := atlas.Sampled(*f); !sampled.In(f.Footprint().Inset(-rounding)) && (p.texture == nil || sampled.In(p.bounds())) {
				p.report(atFrame(f), exportAgain, "the UVs of %q cover %v but its rectangle is %v, so the engine draws pixels that are not the frame's",
					f.Name, sampled, f.Footprint())
			}
		}
	},
}

var meshAndQuad = Rule{
	ID: "mesh-and-quad", Severity: diag.Warning,
	Summary: "an animation or a numbered series that mixes polygons and quads",
	Doc: `From 3.14 on, a sprite that has shown a polygon goes on drawing that mesh when it is given a quad. A series is frames
whose names differ only in their last number.`,
	checkTree: func(t *tree) {
		if !t.engine.Plists().KeepsMesh || !slices.ContainsFunc(t.plists, (*digest).hasMesh) {
			return
		}
		reported := map[ref]bool{}
		check := func(frames []ref, what string) {
			if mesh, quad, ok := t.meshAndQuad(frames); ok && !reported[quad] {
				reported[quad] = true
				t.report(quad, orEngine(finding("pack all of them as polygons, or none",
					"%s mixes polygons and quads: in %s, a sprite that has shown %q goes on drawing its mesh when given %q",
					what, t.engine.Title(), t.entry(mesh).name, t.entry(quad).name), func(v texture.Version) bool { return v.Plists().Polygons && !v.Plists().KeepsMesh }))
			}
		}
		byName, checked := sync.OnceValue(t.byName), map[string]bool{} // skins repeat their animations
		for _, d := range t.plists {
			for i := 0; d.animations != nil && i < len(d.animations.Animations); i++ {
				animation := d.animations.Animations[i]
				key := fmt.Sprint(animation.Steps)
				if checked[key] {
					continue
				}
				checked[key] = true
				var frames []ref
				for _, step := range animation.Steps {
					frames = append(frames, byName()[step.Frame]...)
				}
				check(frames, fmt.Sprintf("the animation %q of %s", animation.Name, d.path))
			}
		}
		for series := range t.groups(seriesKey) {
			check(series, "a series")
		}
	},
}

// seriesKey is the same for run_1.png and run_02.png, and zero for a name without a number.
func seriesKey(e *entry) uint64 {
	if series := atlas.Series(e.name); series != "" {
		return xxhash.Sum64String(series)
	}
	return 0
}

// meshAndQuad finds a polygon and a quad that a game can have loaded at once. A
// name that is both is left to name-collision, since only one of the two is loaded.
func (t *tree) meshAndQuad(frames []ref) (mesh, quad ref, found bool) {
	type named struct {
		name    string
		variant game.Variant
	}
	var meshes []ref // one of each variant
	variants, isMesh := t.variants(), map[named]bool{}
	for _, r := range frames {
		if e := t.entry(r); e.mesh {
			isMesh[named{e.name, variants[r.plist]}] = true
			if len(meshes) < mostRivals && !slices.ContainsFunc(meshes, func(m ref) bool { return variants[m.plist] == variants[r.plist] }) {
				meshes = append(meshes, r)
			}
		}
	}
	for _, quad := range frames {
		for _, mesh := range meshes {
			e, theirs := t.entry(quad), variants[mesh.plist]
			if !e.mesh && e.look != (look{}) && !isMesh[named{e.name, theirs}] && theirs.Meets(variants[quad.plist]) {
				return mesh, quad, true
			}
		}
	}
	return ref{}, ref{}, false
}

func (t *tree) byName() map[string][]ref {
	refs := map[string][]ref{}
	for i, d := range t.plists {
		for j, e := range d.entries {
			refs[e.name] = append(refs[e.name], ref{int32(i), int32(j)})
		}
	}
	return refs
}

func (d *digest) hasMesh() bool {
	return slices.ContainsFunc(d.entries, func(e entry) bool { return e.mesh })
}

package preview

import (
	"maps"
	"slices"

	"github.com/atlas/atlas/atlas"
	"github.com/atlas/atlas/diag"
	"github.com/atlas/atlas/internal/plain"
	"github.com/atlas/atlas/runtime"
	"github.com/atlas/atlas/texture"
)

// warnings holds each warning once, since every step of an animation raises them again.
type warnings struct{ list []diag.Diagnostic }

func (w *warnings) add(more ...diag.Diagnostic) {
	for _, d := range more {
		if !slices.ContainsFunc(w.list, func(known diag.Diagnostic) bool { return known.Path == d.Path && known.Message == d.Message }) {
			d.Severity = diag.Warning
			w.list = append(w.list, d)
		}
	}
}

// warnOfTextures says where a picture looks wrong because the game's would, and
// where it looks right though the game's would not.
func (p *Preview) warnOfTextures(textures []*runtime.Texture) {
	drawn := map[string]texture.Info{}
	for _, call := range p.drawn.calls {
		drawn[call.source.Name] = call.source.File
	}
	for _, t := range textures {
		file, ok := drawn[t.Path()]
		warning := func(format string, args ...any) diag.Diagnostic { return diag.Warningf(t.Path(), 0, format, args...) }
		switch upload := t.Upload(); {
		case !ok:
		case t.Absent():
			p.warnings.add(warning("the file is missing, so its sprites show nothing").WithFix("give its folder").WithOption("search-path"))
		case upload.Refusal != nil:
			p.warnings.add(warning("the preview draws it, but the game would not load it: %s", upload.Refusal.Message))
		case file.LacksLevels():
			p.warnings.add(warning("its mip levels stop short of 1x1, so the GPU draws it black").WithFix("export it with all levels, or with none"))
		case file.Flipped:
			p.warnings.add(warning("it is stored bottom row first, and the engine does not turn it").WithFix("export it without the vertical flip"))
		case file.Twin != "" && !upload.ShaderMultiplies:
			p.warnings.add(warning("its alpha is taken from %s, which in a game needs a shader of its own", file.Twin))
		}
	}
}

// warnOfFrames tells of the frames that a mistake keeps the engine from drawing.
func (s *atlasSet) warnOfFrames(o Options, chosen []chosenFrame) {
	lost := map[string]int{}
	for _, a := range s.atlases {
		maps.Copy(lost, a.Sheet.LostSizes())
	}
	lacking := map[string][]string{}
	for _, c := range chosen {
		_, mistaken := lost[c.Name]
		switch {
		case c.Footprint().Empty():
			if mistaken {
				lacking["pixels"] = append(lacking["pixels"], c.name)
			}
		case (c.SourceSize.W == 0 || c.SourceSize.H == 0) && atlas.Mesh(*c.Frame) == nil:
			lacking["untrimmed size"] = append(lacking["untrimmed size"], c.name)
		}
	}
	for _, lack := range slices.Sorted(maps.Keys(lacking)) {
		names := slices.Compact(slices.Sorted(slices.Values(lacking[lack])))
		s.warnings.add(diag.Warningf(o.Path, 0, "the engine reads frame %q%s as having no %s, and draws nothing",
			names[0], plain.AndMore(len(names)-1), lack).WithFix("atlas validate says why"))
	}
}

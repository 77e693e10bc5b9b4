package preview

import (
	"maps"
	"slices"

	"github.com/atlas/atlas/atlas"
	"github.com/atlas/atlas/internal/plain"
	"github.com/atlas/atlas/runtime"
	"github.com/atlas/atlas/texture"
)

// warnOfTextures says where a picture looks wrong because the game's would, and
// where it looks right though the game's would not.
func (p *Preview) warnOfTextures(textures []*runtime.Texture) {
	drawn := map[string]texture.Info{}
	for _, call := range p.tape.calls {
		drawn[call.source.Name] = call.source.File
	}
	for _, t := range textures {
		if file, ok := drawn[t.Path()]; ok {
			if caveat := caveatOf(t, file); caveat != "" {
				p.options.Warn("%s: %s", t.Path(), caveat)
			}
		}
	}
}

func caveatOf(t *runtime.Texture, file texture.Info) string {
	switch upload := t.Upload(); {
	case t.Absent():
		return "the file is missing, so its sprites show nothing; give its folder with --root or --search-path"
	case upload.Refusal != nil:
		return "the preview draws it, but the game would not load it: " + upload.Refusal.Message
	case file.LacksLevels():
		return "its mip levels stop short of 1x1, so the GPU draws it black; export it with all levels, or with none"
	case file.Flipped:
		return "it is stored bottom row first, and the engine does not turn it; export it without the vertical flip"
	case file.Twin != "" && !upload.ShaderMultiplies:
		return "its alpha is taken from " + file.Twin + ", which in a game needs a shader of its own"
	}
	return ""
}

// warnOfFrames tells of the frames that a mistake keeps the engine from drawing.
func (l *library) warnOfFrames(o Options, chosen []choice) {
	lost := map[string]int{}
	for _, a := range l.atlases {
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
		o.Warn("%s: the engine reads frame %q%s as having no %s, and draws nothing; atlas validate says why",
			o.Path, names[0], plain.AndMore(len(names)-1), lack)
	}
}

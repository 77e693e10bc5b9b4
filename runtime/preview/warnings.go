package preview

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"github.com/atlas/atlas/atlas"
	"github.com/atlas/atlas/diag"
	"github.com/atlas/atlas/internal/plain"
	"github.com/atlas/atlas/runtime"
	"github.com/atlas/atlas/texture"
)

// warnings holds each warning once, since every step of an animation raises them again.
type warnings struct {
	list []diag.Diagnostic
	// unknown is the first that says that a part of the input was not seen, so that no check can pass.
	unknown *diag.Diagnostic
}

func (w *warnings) add(more ...diag.Diagnostic) {
	for _, d := range more {
		if !slices.ContainsFunc(w.list, func(known diag.Diagnostic) bool { return known.Path == d.Path && known.Message == d.Message }) {
			d.Severity = diag.Warning
			w.list = append(w.list, d)
		}
	}
}

func (w *warnings) addUnknown(more ...diag.Diagnostic) {
	if w.add(more...); w.unknown == nil && len(more) > 0 {
		w.unknown = &more[0]
	}
}

// refuseCheck returns the error for a check of pictures that may not be the game's.
func (p *Preview) refuseCheck() error {
	if p.warnings.unknown == nil || !p.options.checks() {
		return nil
	}
	refusal := *p.warnings.unknown
	refusal.Severity, refusal.Message = diag.Error, "the picture cannot be checked: "+refusal.Message
	return refusal
}

func (o Options) checks() bool { return o.Expect.Path != "" || o.MaxDrawCalls != nil }

// warnOfTextures says where a picture looks wrong because the game's would, and
// where it looks right though the game's would not.
func (p *Preview) warnOfTextures(textures []*runtime.Texture) {
	drawn := map[string]texture.Info{}
	for _, call := range p.drawn.calls {
		drawn[call.source.Name] = call.source.File
	}
	engine := p.options.Game.Engine.Version.Title()
	for _, t := range textures {
		file, isDrawn := drawn[t.Path()]
		warning := func(format string, args ...any) diag.Diagnostic { return diag.Warningf(t.Path(), 0, format, args...) }
		switch upload := t.Upload(); {
		case !isDrawn, runtime.IsBuiltIn(t.Path()):
		case t.Absent():
			p.warnings.addUnknown(warning("the file is missing, so its sprites show nothing").WithFix("give its folder").WithOption("search-path"))
		case upload.Refusal != nil:
			refusal := diag.At(t.Path(), 0, *upload.Refusal)
			refusal.Message = "the preview draws it, but the game would not load it: " + refusal.Message
			p.warnings.addUnknown(refusal)
		case upload.Misdrawn != nil:
			p.warnings.add(diag.At(t.Path(), 0, *upload.Misdrawn))
		case file.LacksLevels():
			p.warnings.add(warning("its mip levels stop short of 1x1, so %s draws it black", engine).WithFix("export it with all levels, or with none"))
		case file.Flipped:
			p.warnings.add(warning("it is stored bottom row first, and %s does not turn it", engine).WithFix("export it without the vertical flip"))
		}
	}
}

// warnOfSprites names the first sprite of each kind that draws something else than its picture.
func (p *Preview) warnOfSprites(textures []*runtime.Texture) {
	hasTwin := map[string]bool{}
	for _, t := range textures {
		hasTwin[t.Path()] = t.Upload().ShaderMultiplies
	}
	warn := func(n *runtime.Node, fix, format string, args ...any) {
		what := fmt.Sprintf(format, args...)
		p.warnings.add(diag.Warningf(p.options.Path, n.Line(), "in %s, sprite %q %s", p.options.Game.Engine.Version.Title(), n.Name(), what).WithFix("%s", fix))
	}
	first := func(faulty func(runtime.BatchReport) bool) (runtime.BatchReport, bool) {
		if i := slices.IndexFunc(p.batches, faulty); i >= 0 {
			return p.batches[i], true
		}
		return runtime.BatchReport{}, false
	}
	if b, ok := first(func(b runtime.BatchReport) bool { return hasTwin[b.Texture] && !b.ReadsTwin && !b.Blur.IsClean() }); ok {
		warn(b.First, "make the sprite from this picture and keep its shader, or use a format with alpha",
			"is an opaque box, since its shader does not read the alpha twin of %s", b.Texture)
	}
	if b, ok := first(func(b runtime.BatchReport) bool { return b.ReadsTwin && !hasTwin[b.Texture] }); ok {
		warn(b.First, "use a new sprite, or give both textures the same format",
			"began on an alpha twin, so it draws %s with the alpha of %s", b.Texture, cmp.Or(b.Twin, "no texture, and is invisible"))
	}
	if s := p.staleMesh; s != nil {
		warn(s.Node, "pack all of its frames as polygons, or none", "draws the mesh of %q in place of its picture, since a sprite stays in polygon mode", s.StaleMesh)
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
		s.warnings.add(diag.Warningf(o.Path, 0, "%s reads frame %q%s as having no %s, and draws nothing",
			o.Game.Engine.Version.Title(), names[0], plain.AndMore(len(names)-1), lack).WithFix("atlas validate says why"))
	}
}

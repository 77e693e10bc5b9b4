package memory

import (
	"cmp"
	"image"
	"slices"

	"github.com/atlas/atlas/atlas"
	"github.com/atlas/atlas/atlas/game"
	"github.com/atlas/atlas/diag"
	"github.com/atlas/atlas/internal/parallel"
	"github.com/atlas/atlas/texture"
)

// A load is a texture's header, with the plists that load it.
type load struct {
	path    string
	info    texture.Info
	err     error
	upload  texture.Upload
	plists  []string
	covered int64 // the texels under frames; too many where plists overlap
}

func priceFiles(selected *game.Selection) (*Report, error) {
	g := selected.Game
	loads := merge(g, probe(selected))
	loads = slices.DeleteFunc(loads, func(l *load) bool {
		if l.err != nil {
			selected.Problems = append(selected.Problems, l.err)
		}
		return l.err != nil
	})
	if len(loads) == 0 {
		return nil, selected.Empty("atlas or texture")
	}
	r := priceLoads(loads, g.Engine)
	r.OtherPlists, r.Problems = selected.OtherPlists, selected.Problems
	return r, nil
}

// probe reads the header of each plist's texture, and of each other texture.
func probe(selected *game.Selection) []*load {
	g := selected.Game
	var (
		plists []game.File
		lone   []string
	)
	for _, file := range selected.Files {
		switch {
		case game.IsPlist(file.Path):
			plists = append(plists, file)
		case mayBeLog(file.Path):
			selected.Problems = append(selected.Problems,
				diag.Errorf(file.Path, 0, "not a plist or a texture").WithFix("if it is a log with a cache dump, name it alone"))
		default:
			lone = append(lone, file.Path)
		}
	}
	loads := game.EachAtlas(selected, plists, func(a *atlas.Atlas) *load {
		return &load{
			path: a.TexturePath, info: a.Texture, err: a.TextureErr, upload: a.Upload(g.Engine), plists: []string{a.Path},
			covered: atlas.CoveredArea(a.Sheet.Frames, image.Pt(a.Texture.Width, a.Texture.Height)),
		}
	})
	inAtlas := map[string]bool{}
	for _, l := range loads {
		inAtlas[g.CacheKey(l.path)] = true
	}
	lone = slices.DeleteFunc(lone, func(path string) bool { return inAtlas[g.CacheKey(path)] })
	progress := g.Start("reading", len(lone))
	defer progress.Done()
	return append(loads, parallel.Map(lone, func(path string) *load {
		defer progress.Add(1)
		info, err := texture.Probe(path, g.Key)
		return &load{path: path, info: info, err: err, upload: g.Engine.Upload(info, "")}
	})...)
}

// merge leaves one load of each texture. An alpha twin is a part of its texture.
func merge(g *game.Game, loads []*load) (merged []*load) {
	costs, byKey, twins := g.NewCosts(), map[string]*load{}, map[string]bool{}
	for _, l := range loads {
		costs.Add(l.path, l.upload)
		if first, shared := byKey[g.CacheKey(l.path)]; shared {
			first.upload, first.plists, first.covered = costs.Of(l.path), append(first.plists, l.plists...), first.covered+l.covered
			continue
		}
		byKey[g.CacheKey(l.path)], merged = l, append(merged, l)
		if l.info.Twin != "" {
			twins[g.CacheKey(l.info.Twin)] = true
		}
	}
	return slices.DeleteFunc(merged, func(l *load) bool { return twins[g.CacheKey(l.path)] })
}

func priceLoads(loads []*load, engine texture.Engine) *Report {
	textures := make([]Texture, len(loads))
	for i, l := range loads {
		textures[i] = l.texture()
	}
	r := newReport(textures)
	r.Device, r.DefaultFormat = engine.Device.String(), cmp.Or(engine.DefaultFormat, texture.RGBA8888).String()
	for _, l := range loads {
		r.Advice = append(r.Advice, advise(l, engine)...)
	}
	largestFirst(r.Advice, func(d diag.Diagnostic) (int64, string) { return d.Bytes, d.Path })
	for _, t := range r.Textures {
		r.TotalFileBytes += t.FileBytes
		r.PeakBytes = max(r.PeakBytes, r.TotalBytes-t.Bytes+t.PeakBytes) // if it loads last
		if t.Refusal != "" {
			r.Warnings = append(r.Warnings, diag.Warningf(t.Path, 0, "priced, but it will not load: %s", t.Refusal))
		}
	}
	return r
}

func (l *load) texture() Texture {
	return Texture{
		Path: l.path, Width: l.info.Width, Height: l.info.Height, PixelFormat: l.upload.Format.String(),
		Bytes: l.upload.Bytes, EngineBytes: l.upload.EngineBytes,
		Stored: &Stored{
			Container: l.info.Kind(), FileFormat: l.info.Format.String(), FileBytes: l.info.FileBytes + l.info.TwinFileBytes,
			PeakBytes: l.upload.PeakBytes, Levels: l.info.Levels, Twin: l.info.Twin, Fallback: l.upload.Fallback,
			Refusal: l.upload.RefusalMessage(), Plists: append([]string{}, l.plists...),
		},
	}
}

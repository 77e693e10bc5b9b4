package memory

import (
	"cmp"
	"image"
	"slices"

	"github.com/atlas/atlas/atlas"
	"github.com/atlas/atlas/atlas/game"
	"github.com/atlas/atlas/diag"
	"github.com/atlas/atlas/internal/parallel"
	"github.com/atlas/atlas/plistfmt"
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

// A pricer gathers what goes wrong while files are priced.
type pricer struct {
	game    *game.Game
	accepts func(path string, cause error) bool

	problems []error
	told     map[string]bool
	warnings []diag.Diagnostic
	unpriced []string
}

func (p *pricer) price(selected *game.Selection) (*Report, error) {
	loads, screens := p.probe(selected)
	if len(screens) > 0 {
		loads = append(loads, p.probeScreens(screens)...)
	}
	loads = slices.DeleteFunc(loads, func(l *load) bool {
		if l.err != nil {
			p.fail(l.owner(), l.err)
		}
		return l.err != nil
	})
	selected.Problems = append(selected.Problems, p.problems...)
	if len(loads) == 0 && (len(selected.Problems) > 0 || len(screens)+len(p.unpriced) == 0) {
		return nil, selected.Empty("atlas or texture")
	}
	r := priceLoads(merge(p.game, loads), p.game.Engine)
	r.Resolutions, r.Namesakes = p.game.Resolutions, p.game.Namesakes
	r.Root, r.OtherPlists, r.Problems, r.Warnings = rootOf(selected), selected.OtherPlists, selected.Problems, append(p.warnings, r.Warnings...)
	for i, t := range r.Textures {
		r.Textures[i].RelativePath = r.fromRoot(t.Path)
	}
	for _, path := range p.unpriced {
		r.Unpriced = append(r.Unpriced, r.fromRoot(path))
	}
	return r, nil
}

// fail records that a file's texture has no price. An error that plists share is told once.
func (p *pricer) fail(path string, err error) {
	switch {
	case p.accepts != nil && p.accepts(path, err):
		p.unpriced = append(p.unpriced, path)
	case !p.told[err.Error()]:
		p.told[err.Error()], p.problems = true, append(p.problems, err)
	}
}

// probe reads the header of each atlas's texture, and of each other texture. It returns the screens unread.
func (p *pricer) probe(selected *game.Selection) (loads []*load, screens []string) {
	var (
		plists []game.File
		lone   []string
	)
	for _, file := range selected.Files {
		switch {
		case game.IsPlist(file.Path):
			plists = append(plists, file)
		case isPlistOrTexture(file.Path):
			lone = append(lone, file.Path)
		case game.NamesArt(file.Path):
			screens = append(screens, file.Path)
		default:
			p.problems = append(p.problems, unknownKind(file.Path))
		}
	}
	loads = game.EachAtlas(selected, plists, p.loadOf)
	selected.Problems = slices.DeleteFunc(selected.Problems, func(err error) bool {
		isScreen := isKind(err, plistfmt.KindAnimations, plistfmt.KindParticles)
		if isScreen {
			screens = append(screens, diag.From(err).Path)
		}
		return isScreen
	})

	inAtlas := map[string]bool{}
	for _, l := range loads {
		inAtlas[p.game.CacheKey(l.path)] = true
	}
	lone = slices.DeleteFunc(lone, func(path string) bool { return inAtlas[p.game.CacheKey(path)] })
	progress := p.game.Start("reading", len(lone))
	defer progress.Done()
	return append(loads, parallel.Map(lone, func(path string) *load {
		defer progress.Add(1)
		return p.probeTexture(path)
	})...), screens
}

func (p *pricer) loadOf(a *atlas.Atlas) *load {
	return &load{
		path: a.TexturePath, info: a.Texture, err: a.TextureErr, upload: a.Upload(p.game.Engine), plists: []string{a.Path},
		covered: atlas.CoveredArea(a.Sheet.Frames, image.Pt(a.Texture.Width, a.Texture.Height)),
	}
}

func (p *pricer) probeTexture(path string) *load {
	info, err := texture.Probe(path, p.game.Key)
	return &load{path: path, info: info, err: err, upload: p.game.Engine.Upload(info, "")}
}

// owner is the file that answers for a load: its plist, or else the texture itself.
func (l *load) owner() string {
	if len(l.plists) > 0 {
		return l.plists[0]
	}
	return l.path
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
	r.Engine = cmp.Or(engine.Version, texture.DefaultVersion)
	r.Device, r.DefaultFormat = engine.Device.String(), cmp.Or(engine.DefaultFormat, texture.RGBA8888).String()
	for _, l := range loads {
		r.Advice = append(r.Advice, advise(l, engine)...)
		if refusal := l.upload.Refusal; refusal != nil {
			r.Warnings = append(r.Warnings, diag.Warningf(l.path, 0, "priced, but it will not load: %s", refusal.Message).
				WithFix("%s", refusal.Fix).WithOption(refusal.Option))
		}
	}
	largestFirst(r.Advice, func(d diag.Diagnostic) (int64, string) { return d.Bytes, d.Path })
	for _, t := range r.Textures {
		r.TotalFileBytes += t.FileBytes
		r.PeakBytes = max(r.PeakBytes, r.TotalBytes-t.Bytes+t.PeakBytes) // if it loads last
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

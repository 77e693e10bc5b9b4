package ledger

import (
	"image"
	"path/filepath"
	"slices"

	"github.com/atlas/atlas/atlas"
	"github.com/atlas/atlas/atlas/game"
	"github.com/atlas/atlas/cmd/atlas/internal/report"
	"github.com/atlas/atlas/internal/files"
	"github.com/atlas/atlas/internal/parallel"
	"github.com/atlas/atlas/texture"
)

// Page is a texture's header, with what the plists that use it say.
type Page struct {
	path   string
	id     string // the same however the path is spelled
	info   texture.Info
	err    error
	plists []string
	// formats has each plist's metadata.pixelFormat.
	formats []string
	// covered is the texels under frames. It errs high where plists overlap.
	covered int64
}

// PageOf keeps what pricing needs of an atlas.
func PageOf(a *atlas.Atlas) *Page {
	return &Page{
		path: a.TexturePath, id: identity(a.TexturePath), info: a.Texture, err: a.TextureErr,
		plists: []string{a.Path}, formats: []string{a.Sheet.Metadata.PixelFormat},
		covered: atlas.CoveredArea(a.Sheet.Frames, image.Pt(a.Texture.Width, a.Texture.Height)),
	}
}

// Gather joins the pages of atlases with lone textures, whose headers it reads.
// Each file counts once, and an alpha twin as a part of its texture.
func Gather(atlases []*Page, lone []string, key texture.Key, progress game.Progress) (pages []*Page, problems []error) {
	byID := map[string]*Page{}
	for _, page := range atlases {
		if first, shared := byID[page.id]; shared {
			first.plists, first.formats = append(first.plists, page.plists...), append(first.formats, page.formats...)
			first.covered += page.covered
			continue
		}
		byID[page.id], pages = page, append(pages, page)
	}
	others := parallel.Map(lone, func(path string) *Page {
		defer progress.Add(1)
		page := &Page{path: path, id: identity(path)}
		if byID[page.id] == nil {
			page.info, page.err = texture.Probe(path, key)
		}
		return page
	})
	for _, page := range others {
		if byID[page.id] == nil {
			byID[page.id], pages = page, append(pages, page)
		}
	}

	twins := map[string]bool{}
	for _, page := range pages {
		if page.err != nil {
			problems = append(problems, page.err)
		} else if page.info.Twin != "" {
			twins[identity(page.info.Twin)] = true
		}
	}
	return slices.DeleteFunc(pages, func(page *Page) bool { return page.err != nil || twins[page.id] }), problems
}

// identity resolves links among a file's folders, but not a link that is the
// file itself: to the engine, that is another texture.
func identity(path string) string {
	return filepath.Join(files.Real(filepath.Dir(path)), filepath.Base(path))
}

// upload is the dearest way to load the page, since whichever plist comes first sets its format.
func (p *Page) upload(engine texture.Engine) texture.Upload {
	if len(p.formats) == 0 {
		return engine.Upload(p.info, "")
	}
	var dearest texture.Upload
	for _, format := range p.formats {
		if upload := engine.Upload(p.info, format); upload.Bytes > dearest.Bytes {
			dearest = upload
		}
	}
	return dearest
}

func (p *Page) entry(upload texture.Upload) Texture {
	stored := &Stored{
		Container: p.info.Kind(), FileFormat: p.info.Format.String(), FileBytes: p.info.FileBytes + p.info.TwinFileBytes, PeakBytes: upload.PeakBytes,
		Levels: p.info.Levels, Twin: p.info.Twin, Fallback: upload.Fallback, Refusal: upload.Refusal, Plists: report.List(p.plists),
	}
	return Texture{
		Path: p.path, Width: p.info.Width, Height: p.info.Height, PixelFormat: upload.Format.String(),
		Bytes: upload.Bytes, EngineBytes: upload.EngineBytes, Stored: stored,
	}
}

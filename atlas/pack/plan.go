package pack

import (
	"cmp"
	"context"
	"image"
	"path"
	"path/filepath"
	"slices"

	"github.com/atlas/atlas/atlas"
	"github.com/atlas/atlas/diag"
	"github.com/atlas/atlas/internal/files"
	"github.com/atlas/atlas/internal/raster"
	"github.com/atlas/atlas/plistfmt"
)

// A Plan is an atlas that is laid out and priced, and not yet drawn.
type Plan struct {
	Pages    []Page
	Warnings []diag.Diagnostic

	job     *job
	layouts []page // by page
	lists   []File // of animations
}

// A job holds the settings of one atlas, with all its pages and variants.
type job struct {
	Options
	out     string // the first page
	pattern string // of all pages, as it was given
	format  int    // of the plists
	target  target
	sheet   plistfmt.Sheet // what all pages have in common

	inputs   []string // the files read
	versions []files.Version

	notes  notes
	losses notes // refused, unless Options.Force is set

	repack *repack // nil for new art
}

func newJob(out string, opts Options, inputs []input) (*job, error) {
	opts, err := opts.checked()
	if err != nil {
		return nil, err
	}
	if err := checkOutputName(out); err != nil {
		return nil, err
	}
	j := &job{Options: opts, out: files.Slash(PagePath(out, 0)), pattern: files.Slash(out), format: plistfmt.MaxFormat}
	longest := defaultSide
	for i, in := range inputs {
		if i == 0 || in.Sheet.Format > j.format {
			j.format = in.Sheet.Format
		}
		longest = max(longest, in.Texture.Width, in.Texture.Height)
	}
	if opts.PlistFormat != nil {
		j.format = *opts.PlistFormat
	} else if opts.Polygons {
		j.format = plistfmt.MaxFormat
	}
	j.MaxSize = cmp.Or(j.MaxSize, image.Pt(longest, longest))
	j.MaxSize = image.Pt(cmp.Or(j.FixedSize.X, j.MaxSize.X), cmp.Or(j.FixedSize.Y, j.MaxSize.Y))
	j.target, err = chooseTarget(opts, inputs, &j.notes)
	return j, err
}

// willRead notes a file before it is read, so that a writer can tell if it has changed since.
func (j *job) willRead(paths ...string) {
	for _, path := range paths {
		j.inputs, j.versions = append(j.inputs, path), append(j.versions, files.VersionOf(path))
	}
}

func (j *job) plan(ctx context.Context, sprites []sprite) (*Plan, error) {
	sprites, err := merge(sprites, j.Prefer)
	if err != nil {
		return nil, err
	}
	j.noteUnusedPatterns(sprites)
	alphaError := j.adapt(sprites)
	if j.format == plistfmt.MaxFormat && !j.Engine.Version.Plists().MisdirectsAliases {
		sprites = foldAliases(sprites)
	}
	plan, families := &Plan{job: j}, j.families(sprites)
	for _, scale := range j.Scales {
		variant, err := j.scaled(sprites, scale)
		if err == nil {
			variant, err = j.traced(ctx, j.cropped(variant), families)
		}
		if err != nil {
			return nil, err
		}
		layouts, err := j.arrange(ctx, variant, scale)
		if err != nil {
			return nil, err
		}
		if len(layouts) > 1 && (j.OnePage || j.Texture != "" && !pagePattern.MatchString(j.Texture)) {
			return nil, diag.Errorf(j.plistPath(scale, 0), 0, "the frames need %d pages of %dx%d, and only one is allowed", len(layouts), j.MaxSize.X, j.MaxSize.Y).
				WithFix("allow more pages, or larger ones").WithOption("max-size")
		}
		if j.repack != nil && !j.repack.optional && len(layouts) > len(j.repack.inputs) {
			j.lose(warning("the frames now lie on %d pages, and the game must load each plist", len(layouts)).
				WithFix("allow larger pages").WithOption("max-size"))
		}
		for i, layout := range layouts {
			page := j.price(layout, scale, i)
			page.LargestError = alphaError
			plan.Pages, plan.layouts = append(plan.Pages, page), append(plan.layouts, layout)
		}
		if j.Animations {
			plan.lists = append(plan.lists, j.animationsFile(variant, plan.Pages[len(plan.Pages)-len(layouts):]))
		}
	}
	forced, err := allow(j.Force, j.losses.list(j.out)...)
	if err != nil {
		return nil, err
	}
	plan.Warnings = slices.Concat(forced, j.notes.list(j.out))
	return plan, nil
}

// lose records what the output lacks. That is a loss if the output replaces its input, and a warning if not.
func (j *job) lose(d diag.Diagnostic, frames ...string) {
	if j.repack == nil || !j.repack.inPlace {
		j.notes.add(d, frames...)
		return
	}
	d.Fix, d.Option = "choose another output", ""
	j.losses.add(d, frames...)
}

func (j *job) price(p page, scale float64, number int) Page {
	plistPath := j.plistPath(scale, number)
	texturePath := j.texturePath(plistPath, number)
	info, frames := j.encoding(p).Info(texturePath, p.size), j.frames(p)
	upload := j.Engine.Upload(info, j.target.uploadAs)
	return Page{
		Plist: plistPath, Texture: texturePath, Width: p.size.X, Height: p.size.Y, Scale: scale, Frames: len(frames),
		Occupancy:   float64(atlas.CoveredArea(frames, p.size)) / float64(raster.Area(p.size)),
		PixelFormat: upload.Format, Bytes: upload.Bytes, Engines: j.checkEngines(p, info), Polygons: j.polygonsOf(frames),
	}
}

func (j *job) frames(p page) []plistfmt.Frame {
	frames := make([]plistfmt.Frame, len(p.entries))
	for i, e := range p.entries {
		if frames[i] = e.frame; e.sprite.empty && j.target.opaque() { // its pixel would turn black
			frames[i].Rect.W, frames[i].Rect.H = 0, 0
		}
	}
	return frames
}

// sheetOf returns the plist of a page.
func (j *job) sheetOf(p page, priced Page) *plistfmt.Sheet {
	sheet := j.sheet
	sheet.Format, sheet.Frames = j.format, j.frames(p)
	m := &sheet.Metadata
	m.Size, m.PixelFormat, m.PremultiplyAlpha = toSize(p.size), j.target.uploadAs, j.target.Premultiplied || j.target.hinted
	name := path.Join(j.TextureFolder, filepath.Base(priced.Texture))
	m.TextureFileName, m.RealTextureFileName = name, name
	if priced.Plist != j.out {
		m.FirstPage = filepath.Base(j.out)
	} else if j.repack != nil && j.repack.replaces != nil {
		j.repack.keepNames(m, priced.Texture)
	}
	return &sheet
}

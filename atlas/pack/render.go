package pack

import (
	"context"
	"image"
	"runtime"
	"runtime/debug"
	"slices"

	"github.com/atlas/atlas/diag"
	"github.com/atlas/atlas/internal/raster"
	"github.com/atlas/atlas/plistfmt"
	"github.com/atlas/atlas/texture"
)

// A Rendering is a page that is drawn, and not yet encoded.
type Rendering struct {
	Sheet         *plistfmt.Sheet
	Pixels        *image.NRGBA // in full colour, whatever the pixel format
	Premultiplied bool

	path    string
	entries []entry
}

// Render draws one of the plan's pages.
func (p *Plan) Render(page int) *Rendering {
	j, layout := p.job, p.layouts[page]
	pixels := layout.paint(j.Colors == 0)
	// Bled colour must not cost the page its palette, which would double its file.
	if indexes := func(img *image.NRGBA) bool { return j.target.Palette(j.target.Reduce(img, j.Dither)) != nil }; j.target.Indexed && j.Colors == 0 && !indexes(pixels) {
		if unbled := layout.paint(false); indexes(unbled) {
			pixels = unbled
		}
	}
	return &Rendering{
		Sheet: j.sheetOf(layout, p.Pages[page]), Pixels: pixels, Premultiplied: j.target.Premultiplied,
		path: p.Pages[page].Plist, entries: layout.entries,
	}
}

// Build renders, verifies and encodes every page, and reads each texture back. It
// frees the sprites as it goes, so the plan cannot be rendered or built again.
func (p *Plan) Build(ctx context.Context) (*Result, error) {
	j := p.job
	result := &Result{Pages: slices.Clone(p.Pages), Warnings: p.Warnings, out: j.out, pattern: j.pattern, inputs: j.inputs, versions: j.versions}
	if j.repack != nil {
		result.Retrimmed, result.Turned, result.checked = j.repack.retrimmed, j.repack.turned, j.repack.checked
	}
	// One page at a time holds little memory, and each step of it uses all cores.
	for i := range result.Pages {
		files, err := p.build(ctx, i, &result.Pages[i])
		if err != nil {
			return nil, err
		}
		result.Files = append(result.Files, files...)
		j.advance()
	}
	result.Files = append(result.Files, p.lists...)
	return result, ctx.Err()
}

func (p *Plan) build(ctx context.Context, i int, priced *Page) ([]File, error) {
	j, encoding, encoded := p.job, p.job.encoding(p.layouts[i]), p.layouts[i].encoded
	drawn := p.Render(i)
	reclaim(drawn.Pixels.Rect.Size())
	plist, err := drawn.Verify()
	if err != nil {
		return nil, err
	}
	p.layouts[i], drawn.entries = page{}, nil

	reduced := encoding.Reduce(drawn.Pixels, j.Dither)
	if encoded.File == nil {
		if encoded, err = j.encode(ctx, encoding, reduced, len(plist)); err != nil {
			return nil, diag.At(priced.Texture, 0, err)
		}
		reclaim(reduced.Rect.Size())
	}
	info, largestError, err := j.target.readBack(drawn, reduced, encoded)
	if err != nil {
		return nil, notReadBack(priced.Plist, err)
	}
	upload := j.Engine.Upload(info, j.target.uploadAs) // a palette may turn out to need no alpha
	priced.PixelFormat, priced.Bytes, priced.LargestError = upload.Format, upload.Bytes, max(priced.LargestError, largestError)
	priced.FileBytes = int64(len(plist) + len(encoded.File) + len(encoded.Twin))

	files := []File{{priced.Texture, encoded.File}}
	if encoded.Twin != nil {
		files = append(files, File{priced.Texture + texture.TwinSuffix, encoded.Twin})
	}
	return append(files, File{priced.Plist, plist}), nil
}

// encoding asks for an alpha twin only if something on the page is transparent.
func (j *job) encoding(p page) texture.Encoding {
	encoding := j.target.Encoding
	encoding.Twin = encoding.Container == texture.PKM &&
		slices.ContainsFunc(p.entries, func(e entry) bool { return !e.sprite.Pixels.Opaque() || e.sprite.edges() != raster.AllSides })
	return encoding
}

// encode tries harder where that may keep a repacked atlas within the size of its old files.
func (j *job) encode(ctx context.Context, encoding texture.Encoding, pixels *image.NRGBA, plistBytes int) (texture.Encoded, error) {
	attempt := func() (texture.Encoded, error) {
		reclaim(pixels.Rect.Size())
		return encoding.Encode(ctx, pixels)
	}
	encoded, err := attempt()
	if j.repack == nil || !j.repack.optional || encoding.Effort == texture.Best {
		return encoded, err
	}
	// Each step is several times slower than the last, so a large page takes it only if it may be enough.
	room, small := float64(j.repack.roomForTexture(plistBytes)), raster.Area(pixels.Rect.Size()) <= 256*256
	within := func(reach float64) bool {
		size := float64(len(encoded.File))
		return err == nil && size > room && (small || size < reach*room)
	}
	if encoding.Smaller = true; within(1.25) {
		encoded, err = attempt()
	}
	if encoding.Effort = texture.Best; within(1.06) {
		encoded, err = attempt()
	}
	return encoded, err
}

// reclaim frees the garbage of a step on a large page. Otherwise the heap would
// grow to twice what is in use, which is several copies of the page.
func reclaim(page image.Point) {
	if raster.Area(page) > 2048*2048 {
		runtime.GC() // the first collection spares what the compressor's pool refers to
		debug.FreeOSMemory()
	}
}

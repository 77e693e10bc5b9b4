package lint

import (
	"image"
	"strconv"
	"strings"

	"github.com/atlas/atlas/diag"
	"github.com/atlas/atlas/internal/plain"
	"github.com/atlas/atlas/plistfmt"
	"github.com/atlas/atlas/texture"
)

var ninePatch = Rule{
	ID: "nine-patch", Severity: diag.Warning, MoreWithPixels: true,
	Summary: "a nine-patch that was trimmed or has lost its markers",
	Doc: `The engine takes any frame named NAME.9.png for a nine-patch, and reads what to stretch from the marks in its top
row and left column. Trimming moves that border, and without the marks the wrong part is stretched. A frame that is only
the ninth of a series, such as clubs.9.png beside clubs.8.png, is let pass. So is an untrimmed one whose border is art,
unless the atlas has other nine-patches. With --no-pixels, only trimming is found.

Pack the original .9.png again, untrimmed and unscaled; atlas pack does so by itself.`,
	check: func(p *pass) {
		const fix = "pack the original again, without trimming or scaling"
		patches := p.ninePatches()
		for _, f := range patches {
			if isTrimmed(f) {
				p.report(atFrame(f), fix, "the nine-patch %q was trimmed from %s to %s, so the engine takes a row of its art for the marker border",
					f.Name, dimensions(f.SourceSize.Pixels()), dimensions(f.Size().Pixels()))
				continue
			}
			if p.image == nil || !f.Footprint().In(p.bounds()) {
				continue
			}
			var unmarked []string
			for _, b := range markerBorders(f) {
				if visible, art := b.count(p.image); visible == 0 || len(patches) > 1 && 2*art > visible {
					unmarked = append(unmarked, b.side)
				}
			}
			if len(unmarked) > 0 {
				p.report(atFrame(f), fix, "the nine-patch %q has no marker on its %s border, so the engine cannot tell what to stretch",
					f.Name, plain.List(unmarked, "or"))
			}
		}
	},
}

// ninePatches returns the frames that have a nine-patch's name, and not by being ninth in a series.
func (p *pass) ninePatches() (patches []*plistfmt.Frame) {
	for _, f := range p.sound {
		if stem, ok := strings.CutSuffix(f.Name, ".9.png"); ok && stem != "" && min(f.Rect.W, f.Rect.H) >= 2 && !p.inSeries(stem) {
			patches = append(patches, f)
		}
	}
	return patches
}

func (p *pass) inSeries(stem string) bool {
	for n := range 14 {
		if n != 9 && p.frame(stem+"."+strconv.Itoa(n)+".png") != nil {
			return true
		}
	}
	return false
}

// A border is the strip of the texture where one of a nine-patch's markers belongs.
type border struct {
	side   string
	strip  image.Rectangle
	inward image.Point
}

func markerBorders(f *plistfmt.Frame) [2]border {
	r := f.Footprint()
	firstRow := image.Rect(r.Min.X, r.Min.Y, r.Max.X, r.Min.Y+1)
	if f.Rotated {
		return [2]border{{"top", image.Rect(r.Max.X-1, r.Min.Y, r.Max.X, r.Max.Y), image.Pt(-1, 0)}, {"left", firstRow, image.Pt(0, 1)}}
	}
	return [2]border{{"top", firstRow, image.Pt(0, 1)}, {"left", image.Rect(r.Min.X, r.Min.Y, r.Min.X+1, r.Max.Y), image.Pt(1, 0)}}
}

// count returns the border's visible pixels, and those of them that are not black and continue the art.
func (b border) count(page *texture.Image) (visible, art int) {
	const faint = 32
	for at := range pointsIn(b.strip) {
		if c := shown(page, at); c[3] >= faint {
			if visible++; c.brightest() >= faint && contrast(c, shown(page, at.Add(b.inward))) < lineContrast {
				art++
			}
		}
	}
	return visible, art
}

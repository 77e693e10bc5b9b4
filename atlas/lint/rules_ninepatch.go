package lint

import (
	"image"
	"slices"
	"strconv"
	"strings"

	"github.com/atlas/atlas/atlas"
	"github.com/atlas/atlas/diag"
	"github.com/atlas/atlas/internal/plain"
	"github.com/atlas/atlas/plistfmt"
	"github.com/atlas/atlas/texture"
)

var ninePatch = Rule{
	ID: "nine-patch", Severity: diag.Warning, MoreWithPixels: true,
	Summary: "a nine-patch whose markers the engine cannot read",
	Doc: `From 3.10 on, the engine takes every frame named NAME.9.png for a nine-patch, and reads the marks in its top row and left
column. A file that does not decode to RGBA8888 is an error, even for clubs.9.png. Trimming moves the marks, and a rotated
nine-patch is drawn unturned. In RGBA8888, the ninth frame of a numbered series is only a note. A lone frame whose border is art passes.`,
	check: func(p *pass) {
		patches := slices.DeleteFunc(slices.Clone(p.sound), func(f *plistfmt.Frame) bool { return !atlas.IsNinePatch(f.Name) })
		stretched := slices.DeleteFunc(slices.Clone(patches), func(f *plistfmt.Frame) bool { return p.inSeries(f.Name) || min(f.Rect.W, f.Rect.H) < 2 })
		readsMarkers := func(v texture.Version) bool { return v.Plists().NinePatch }
		switch {
		case len(patches) == 0:
		case !readsMarkers(p.engine):
			for _, f := range stretched {
				p.add(atFrame(f), orEngine(finding("cut the border off, and give the insets in code",
					"%s does not read the markers of %q, and draws them as part of the picture", p.engine.Title(), f.Name), readsMarkers))
			}
		case p.texture != nil && p.texture.Format != texture.RGBA8888:
			for _, f := range patches {
				p.add(atFrame(f), as(diag.Error, finding("export the texture as RGBA8888, or rename the frame if it is no nine-patch",
					"%s takes %q for a nine-patch and reads its markers as RGBA8888, but %s is %s: it asserts, or reads the wrong memory",
					p.engine.Title(), f.Name, p.textureName(), p.texture.Format)))
			}
		default:
			for _, f := range stretched {
				p.checkMarkers(f, len(stretched) == 1)
			}
			if i := slices.IndexFunc(patches, func(f *plistfmt.Frame) bool { return p.inSeries(f.Name) }); i >= 0 && len(stretched) == 0 {
				p.add(atFrame(patches[i]), as(diag.Note, finding("rename the frame", "%s takes %q for a nine-patch, and decodes %s a second time to read its markers",
					p.engine.Title(), patches[i].Name, p.textureName())))
			}
		}
	},
}

// checkMarkers lets art on the border of a lone nine-patch pass, since its name may be an accident.
func (p *pass) checkMarkers(f *plistfmt.Frame, lone bool) {
	const fix = "pack the original again, without trimming, turning or scaling"
	if isTrimmed(f) {
		p.report(atFrame(f), fix, "the nine-patch %q was trimmed from %s to %s, so the engine takes a row of its art for the marker border",
			f.Name, dimensions(f.SourceSize.Pixels()), dimensions(f.Size().Pixels()))
		return
	}
	if p.image == nil || !f.Footprint().In(p.bounds()) {
		return
	}
	var unmarked []string
	marked := true
	for _, b := range markerBorders(f) {
		visible, art := b.count(p.image)
		if marked = marked && 2*art <= visible; visible == 0 || !lone && 2*art > visible {
			unmarked = append(unmarked, b.side)
		}
	}
	switch {
	case len(unmarked) > 0:
		p.report(atFrame(f), fix, "the nine-patch %q has no marker on its %s border, so the engine cannot tell what to stretch", f.Name, plain.List(unmarked, "or"))
	case marked && f.Rotated:
		p.report(atFrame(f), fix, "the nine-patch %q is rotated, and %s forgets that as it cuts the border off, so it draws the wrong pixels", f.Name, p.engine.Title())
	}
}

func (p *pass) inSeries(name string) bool {
	stem := strings.TrimSuffix(name, atlas.NinePatchSuffix)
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

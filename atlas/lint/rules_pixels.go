package lint

import (
	"image"
	"math/bits"
	"strconv"
	"strings"

	"github.com/atlas/atlas/internal/plain"
	"github.com/atlas/atlas/plistfmt"
	"github.com/atlas/atlas/texture"
)

// The rules in this file read the pixels.

var bleed = Rule{
	ID: "bleed", Severity: Warning, Pixels: true,
	Summary: "a neighbour's pixels within reach of linear filtering, different enough to show as a line",
	Doc: `When a sprite is scaled, turned or placed between pixels, the GPU blends its outermost pixels with those just
outside, by up to a half. Where another frame lies there, that shows as a thin line. A side is reported when the other
frame differs by a quarter of the range or more along at least 6 pixels in a row, or along all of a shorter side. A gap of
one pixel, an extruded border and frames that continue one another are let pass.

Pack with an extrusion of 1, as atlas repack --extrude 1 does. A game that draws with nearest filtering may turn this off.`,
	check: func(p *pass) {
		for f := range p.pictures() {
			if hasMesh(f) {
				continue
			}
			if line := p.longestLine(f); line.length > 0 {
				p.report(atFrame(f), "give the frames a border, with atlas repack --extrude 1",
					"%q touches %q, whose pixels differ along %d px from %v, so the engine draws a line there when the sprite is scaled or between pixels",
					f.Name, line.neighbour.Name, line.length, line.start)
			}
		}
	},
}

const (
	lineContrast = 64 // levels, of which filtering shows up to half
	lineLength   = 6
)

// A line is a run of a neighbour's pixels that would show along a frame's side.
type line struct {
	neighbour *plistfmt.Frame
	start     image.Point
	length    int
}

func (p *pass) longestLine(f *plistfmt.Frame) (longest line) {
	r := f.Footprint()
	for _, outward := range [...]image.Point{{0, -1}, {0, 1}, {-1, 0}, {1, 0}} {
		beyond := r.Add(outward)
		switch {
		case outward.Y < 0:
			beyond.Max.Y = r.Min.Y
		case outward.Y > 0:
			beyond.Min.Y = r.Max.Y
		case outward.X < 0:
			beyond.Max.X = r.Min.X
		default:
			beyond.Min.X = r.Max.X
		}
		if !beyond.In(p.bounds()) { // the page's edge is repeated
			continue
		}
		least := min(lineLength, max(beyond.Dx(), beyond.Dy()))
		for _, other := range p.layout.within(beyond) {
			if theirs := sampledArea(other); !theirs.Overlaps(r) {
				found := p.contrastingRun(beyond.Intersect(theirs), outward)
				if found.length >= least && found.length > longest.length {
					longest, longest.neighbour = found, other
				}
			}
		}
	}
	return longest
}

// contrastingRun finds the longest run of visible pixels in a strip that differ from those on their inner side.
func (p *pass) contrastingRun(strip image.Rectangle, outward image.Point) (longest line) {
	var run line
	for y := strip.Min.Y; y < strip.Max.Y; y++ {
		for x := strip.Min.X; x < strip.Max.X; x++ {
			outer, inner := shown(p.image, x, y), shown(p.image, x-outward.X, y-outward.Y)
			if outer[3] < lineContrast || contrast(outer, inner) < lineContrast {
				run.length = 0
				continue
			}
			if run.length++; run.length == 1 {
				run.start = image.Pt(x, y)
			}
			if run.length > longest.length {
				longest = run
			}
		}
	}
	return longest
}

var darkFringe = Rule{
	ID: "dark-fringe", Severity: Warning, Pixels: true,
	Summary: "black under the edge of straight-alpha art",
	Doc: `The engine premultiplies a colour PNG as it loads it, but leaves a PVR, a compressed texture and a grey PNG as they
are. Filtering such a texture mixes in the colour of its transparent pixels, and where they are black, bright art gets a
dark outline. A texture is reported when at least half of some frame's outline is bright against hidden black.

Export with alpha bleeding ("reduce border artifacts"), as atlas repack does, or premultiplied.`,
	check: func(p *pass) {
		// A game can tell the engine that its PVR v2 files are premultiplied, and nothing in them says so.
		if p.upload.Premultiplied || !p.texture.HasAlpha() || p.upload.Format == texture.A8 || !p.upload.Format.HasAlpha() && p.texture.Twin == "" ||
			p.sheet.Metadata.PremultiplyAlpha || p.looksPremultiplied() {
			return
		}
		var fringed []*plistfmt.Frame
		for f := range p.pictures() {
			if dark, outline := darkOutline(p.image.Pixels, f.Footprint()); dark >= 16 && 2*dark >= outline {
				fringed = append(fringed, f)
			}
		}
		if len(fringed) > 0 {
			p.report(p.textureKey(), "export it with alpha bleeding or premultiplied alpha",
				"%s has straight alpha and black under the edges of %s, so the engine draws a dark outline when they are scaled or between pixels",
				p.textureName(), some(fringed))
		}
	},
}

// darkOutline counts the places in r where a visible pixel meets a transparent one, and those that filtering darkens.
func darkOutline(page *image.NRGBA, r image.Rectangle) (dark, outline int) {
	const bright, black = 96, 16
	meet := func(a, b pixel) {
		if a[3] == 0 {
			a, b = b, a
		}
		outline++
		if b.brightest() < black && a.brightest()*int(a[3]) >= bright*255 {
			dark++
		}
	}
	r = r.Inset(-1).Intersect(page.Rect)
	for y := r.Min.Y; y < r.Max.Y; y++ {
		row, above := rowOf(page, r, y), rowOf(page, r, max(y-1, r.Min.Y))
		wasClear := row[3] == 0
		for i := 0; i+4 <= len(row); i += 4 {
			isClear := row[i+3] == 0
			if isClear != wasClear {
				meet(pixel(row[i:]), pixel(row[i-4:]))
			}
			if isClear != (above[i+3] == 0) {
				meet(pixel(row[i:]), pixel(above[i:]))
			}
			wasClear = isClear
		}
	}
	return dark, outline
}

var doublePremultiply = Rule{
	ID: "double-premultiply", Severity: Warning, Pixels: true,
	Summary: "a premultiplied texture that the engine multiplies by alpha again",
	Doc: `The engine multiplies every colour PNG by its alpha as it loads it, whatever the plist says, and blends a PVR v3
without the premultiplied flag as straight. Art that was exported premultiplied then has dark edges and dim glows. The
pixels decide: no colour exceeds its alpha, and many translucent ones come near it. Black shadows are let pass.

Export a PNG with straight alpha, and a PVR v3 with its flag. A game that calls Image::setPNGPremultipliedAlphaEnabled(false)
may turn this off.`,
	check: func(p *pass) {
		multiplied := p.upload.Premultiplied || p.texture.Container == texture.PVR3
		if multiplied && !p.texture.Premultiplied && p.texture.Format.HasAlpha() && !p.texture.Format.Compressed() && p.looksPremultiplied() {
			p.report(p.textureKey(), `export it without "premultiply alpha", or run atlas repack --assume-premultiplied`,
				"the colours of %s are already multiplied by alpha, and the engine does so again: edges go dark, and half-transparent pixels lose half their light",
				p.textureName())
		}
	},
}

// looksPremultiplied reports whether the translucent colours stay within their alpha, and not just by being dark.
func (p *pass) looksPremultiplied() bool {
	const (
		slack        = 2  // for rounding
		mostStrays   = 16 // a palette or a hand's touch leaves a few
		leastNear    = 16
		leastOpacity = 4 // different bands of alpha; one flat grey veil proves nothing
	)
	var strays, near int
	var bands uint
	for pix := p.image.Pixels.Pix; len(pix) >= 4 && strays <= mostStrays; pix = pix[4:] {
		if a := int(pix[3]); a != 0 && a != 255 {
			switch c := pixel(pix).brightest(); {
			case c > a+slack:
				strays++
			case 32 <= a && a < 224 && 2*c >= a:
				near, bands = near+1, bands|1<<(a/32)
			}
		}
	}
	return strays <= min(near/100, mostStrays) && near >= leastNear && (p.sheet.Metadata.PremultiplyAlpha || bits.OnesCount(bands) >= leastOpacity)
}

var alphaLost = Rule{
	ID: "alpha-lost", Severity: Warning, Pixels: true,
	Summary: "a pixel format that drops needed alpha",
	Doc: `RGB565, RGB888 and I8 have no alpha, so a frame with transparent pixels is drawn in an opaque box; RGB5A1 makes every
pixel clear or opaque, which ruins shadows and glows. The format comes from metadata.pixelFormat or --default-format.
Transparency between the frames is let pass, and so is the soft edge of solid art in RGB5A1. A JPEG or an ETC1 texture
without its alpha twin is reported when its frames were trimmed, which shows that the art had transparency.

Use RGBA4444 or RGBA8888, or ship the @alpha twin. Art that is only ever drawn additively may do without.`,
	check: func(p *pass) {
		if !p.texture.HasAlpha() {
			p.checkOpaqueFile()
			return
		}
		oneBit := p.upload.Format == texture.RGB5A1
		if p.upload.Format == p.texture.Format || p.upload.Format.HasAlpha() && !oneBit || p.texture.Twin != "" {
			return
		}
		var spoilt []*plistfmt.Frame
		for f := range p.pictures() {
			empty, faint, solid := opacities(p.image.Pixels, f.Footprint())
			if oneBit && faint >= 16 && 3*faint > solid || !oneBit && 100*(empty+faint) > solid {
				spoilt = append(spoilt, f)
			}
		}
		place := at{line: p.sheet.Metadata.PixelFormatLine}
		switch fix := "set metadata.pixelFormat to RGBA4444 or RGBA8888"; {
		case len(spoilt) == 0:
		case oneBit:
			p.report(place, fix, "the engine holds %s as RGB5A1, which makes the soft parts of %s clear or opaque", p.textureName(), some(spoilt))
		default:
			p.report(place, fix, "the engine holds %s as %s, which has no alpha, and so fills the transparent parts of %s", p.textureName(), p.upload.Format, some(spoilt))
		}
	},
}

func (p *pass) checkOpaqueFile() {
	var trimmed []*plistfmt.Frame
	for f := range p.pictures() {
		if isTrimmed(f) {
			trimmed = append(trimmed, f)
		}
	}
	if len(trimmed) > 0 && p.upload.Format != texture.A8 {
		p.report(p.textureKey(), "export it in a format with alpha, or ship its alpha twin",
			"%s is %s, which has no alpha, but transparent margins were trimmed from %s, so the engine draws that art in opaque boxes",
			p.textureName(), p.texture.Format, some(trimmed))
	}
}

// opacities counts the pixels of r that are nearly transparent, in between, and nearly opaque.
func opacities(page *image.NRGBA, r image.Rectangle) (empty, faint, solid int) {
	var bands [8]int
	for y := r.Min.Y; y < r.Max.Y; y++ {
		for row := rowOf(page, r, y); len(row) >= 4; row = row[4:] {
			bands[row[3]/32]++
		}
	}
	return bands[0], r.Dx()*r.Dy() - bands[0] - bands[7], bands[7]
}

var ninePatch = Rule{
	ID: "nine-patch", Severity: Warning, Pixels: true,
	Summary: "a nine-patch that was trimmed or has lost its markers",
	Doc: `The engine takes any frame named NAME.9.png for a nine-patch, and reads what to stretch from the marks in its top
row and left column. Trimming moves that border, and without the marks the wrong part is stretched. A frame that is only
the ninth of a series, such as clubs.9.png beside clubs.8.png, is let pass, and so is an untrimmed one whose border is art.

Pack the original .9.png again, untrimmed and unscaled; atlas pack does so by itself.`,
	check: func(p *pass) {
		const fix = "pack the original again, without trimming or scaling"
		for _, f := range p.sound {
			stem, ok := strings.CutSuffix(f.Name, ".9.png")
			if !ok || stem == "" || p.inSeries(stem) || f.Footprint().Empty() || !f.Footprint().In(p.bounds()) {
				continue
			}
			if isTrimmed(f) {
				p.report(atFrame(f), fix, "the nine-patch %q was trimmed from %s to %s, so the engine takes a row of its art for the marker border",
					f.Name, dimensions(f.SourceSize.Pixels()), dimensions(f.Size().Pixels()))
			} else if sides := unmarkedSides(p.image.Pixels, f); len(sides) > 0 {
				p.report(atFrame(f), fix, "the nine-patch %q has no marker on its %s border, so the engine cannot tell what to stretch",
					f.Name, plain.List(sides, "or"))
			}
		}
	},
}

func (p *pass) inSeries(stem string) bool {
	for n := range 14 {
		if n != 9 && p.frame(stem+"."+strconv.Itoa(n)+".png") != nil {
			return true
		}
	}
	return false
}

// unmarkedSides lists which of a frame's top row and left column are wholly transparent.
func unmarkedSides(page *image.NRGBA, f *plistfmt.Frame) (sides []string) {
	r := f.Footprint()
	top, left := image.Rect(r.Min.X, r.Min.Y, r.Max.X, r.Min.Y+1), image.Rect(r.Min.X, r.Min.Y, r.Min.X+1, r.Max.Y)
	if f.Rotated {
		top, left = left.Add(image.Pt(r.Dx()-1, 0)), top
	}
	for i, side := range [...]image.Rectangle{top, left} {
		if _, faint, solid := opacities(page, side); faint+solid == 0 {
			sides = append(sides, [...]string{"top", "left"}[i])
		}
	}
	return sides
}

// some names the first of several frames, and counts the rest.
func some(frames []*plistfmt.Frame) string {
	if len(frames) == 1 {
		return strconv.Quote(frames[0].Name)
	}
	return strconv.Quote(frames[0].Name) + " and " + plain.Count(len(frames)-1, "more frame")
}

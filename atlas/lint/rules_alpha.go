package lint

import (
	"image"
	"math/bits"

	"github.com/atlas/atlas/diag"
	"github.com/atlas/atlas/internal/raster"
	"github.com/atlas/atlas/plistfmt"
	"github.com/atlas/atlas/texture"
)

// The rules in this file concern transparency.

var darkFringe = Rule{
	ID: "dark-fringe", Severity: diag.Warning, Pixels: true,
	Summary: "black under the edge of straight-alpha art",
	Doc: `The engine premultiplies a colour PNG as it loads it, but leaves a PVR, a compressed texture and a grey PNG as they
are, and multiplies ETC1 by its alpha twin only after filtering. Filtering such a texture mixes in the colour of its transparent pixels, and where they are black, bright art gets a
dark outline. A texture is reported when at least a quarter of some frame's outline is bright against hidden black.

Export with alpha bleeding ("reduce border artifacts"), as atlas repack does, or premultiplied.`,
	check: func(p *pass) {
		keepsAlpha := p.texture.HasAlpha() && p.upload.Format != texture.A8 && (p.upload.Format.HasAlpha() || p.texture.Twin != "")
		multipliedFirst := p.upload.Premultiplied && !p.upload.ShaderMultiplies
		if !keepsAlpha || multipliedFirst || p.gameMayMark() && p.sheet.Metadata.PremultiplyAlpha || p.looksPremultiplied() {
			return
		}
		var fringed []*plistfmt.Frame
		for f := range p.pictures() {
			if dark, outline := darkOutline(p.image.Pixels, f.Footprint()); dark >= 16 && 4*dark >= outline {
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
	const unseen = 8 // compression leaves a little alpha
	meet := func(a, b pixel) {
		if a[3] < unseen {
			a, b = b, a
		}
		outline++
		if b.brightest() < black && a.brightest()*int(a[3]) >= bright*255 {
			dark++
		}
	}
	r = r.Inset(-1).Intersect(page.Rect)
	for y := r.Min.Y; y < r.Max.Y; y++ {
		row, above := raster.Row(page, r, y), raster.Row(page, r, max(y-1, r.Min.Y))
		wasClear := row[3] < unseen
		for i := 0; i+4 <= len(row); i += 4 {
			isClear := row[i+3] < unseen
			if isClear != wasClear {
				meet(pixel(row[i:]), pixel(row[i-4:]))
			}
			if isClear != (above[i+3] < unseen) {
				meet(pixel(row[i:]), pixel(above[i:]))
			}
			wasClear = isClear
		}
	}
	return dark, outline
}

var doublePremultiply = Rule{
	ID: "double-premultiply", Severity: diag.Warning, Pixels: true,
	Summary: "a premultiplied texture that the engine multiplies by alpha again",
	Doc: `The engine multiplies every colour PNG by its alpha as it loads it, whatever the plist says, and blends a grey PNG
or a PVR v3 without the premultiplied flag as straight. Art that was exported premultiplied then has dark edges and dim glows. The
pixels decide: no colour exceeds its alpha, and many translucent ones come near it. Black shadows are let pass.

Export a PNG with straight alpha, and a PVR v3 with its flag. A game that calls Image::setPNGPremultipliedAlphaEnabled(false)
may turn this off.`,
	check: func(p *pass) {
		if !p.gameMayMark() && !p.texture.Premultiplied && p.texture.Format.HasAlpha() && !p.texture.Format.Compressed() && p.looksPremultiplied() {
			p.report(p.textureKey(), `export it without "premultiply alpha", or run atlas repack --assume-premultiplied`,
				"the colours of %s are already multiplied by alpha, and the engine does so again: edges go dark, and half-transparent pixels lose half their light",
				p.textureName())
		}
	},
}

// gameMayMark reports whether a game can tell the engine that the texture is premultiplied, where nothing in the file says so.
func (p *pass) gameMayMark() bool { return p.texture.Container == texture.PVR2 }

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
	ID: "alpha-lost", Severity: diag.Warning, Pixels: true,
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
		for row := raster.Row(page, r, y); len(row) >= 4; row = row[4:] {
			bands[row[3]/32]++
		}
	}
	return bands[0], r.Dx()*r.Dy() - bands[0] - bands[7], bands[7]
}

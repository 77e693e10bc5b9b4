package lint

import (
	"image"
	"math"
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
	Doc: `The engine premultiplies a colour PNG as it loads, but not a PVR, a compressed texture or a grey PNG. Filtering then mixes
in the colour of transparent pixels. A texture is reported where a quarter of a frame's outline is bright against hidden black.`,
	check: func(p *pass) {
		keepsAlpha := p.texture.HasAlpha() && p.upload.Format != texture.A8 && (p.upload.Format.HasAlpha() || p.upload.ShaderMultiplies)
		multipliedFirst := p.upload.Premultiplied && !p.upload.ShaderMultiplies
		if !keepsAlpha || multipliedFirst || p.gameMayMark() && p.sheet.Metadata.PremultiplyAlpha || p.looksPremultiplied() {
			return
		}
		fringed := p.picturesWhere(func(f *plistfmt.Frame) bool {
			dark, outline := darkOutline(p.image.Pixels, f.Footprint())
			return dark >= 16 && 4*dark >= outline
		})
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
	Doc: `The engine multiplies a PNG, ETC1 with a twin, and a PVR v3 without the flag by alpha, whatever the plist says. Art that
is already premultiplied gets dark edges. The pixels decide, and black shadows pass. A game that calls
setPNGPremultipliedAlphaEnabled(false) may turn this off.`,
	check: func(p *pass) {
		multiplied := p.upload.ShaderMultiplies || p.texture.Format.HasAlpha() && !p.texture.Format.Compressed() && !p.gameMayMark() && !p.assumedPremultiplied()
		if multiplied && !p.texture.Premultiplied && p.looksPremultiplied() {
			p.add(p.textureKey(), finding(`export it without "premultiply alpha", or mend it with atlas repack`,
				"the colours of %s are already multiplied by alpha, and the engine does so again: edges go dark, and half-transparent pixels lose half their light",
				p.textureName()).WithOption("assume-premultiplied"))
		}
	},
}

var notPremultiplied = Rule{
	ID: "not-premultiplied", Severity: diag.Warning, Pixels: true,
	Summary: "a PVR that is marked premultiplied, and is not",
	Doc: `The engine adds the colour of a marked texture at full strength, so hidden colour shows as a box or a halo. A texture is
reported where a quarter of a frame's translucent pixels are far brighter than their alpha. Art that is meant to be additive looks the same.`,
	check: func(p *pass) {
		if !p.texture.Premultiplied || !p.upload.Premultiplied || p.upload.Refusal != nil {
			return
		}
		if boxed := p.picturesWhere(p.outshinesAlpha); len(boxed) > 0 {
			p.report(p.textureKey(), "export it again, premultiplied or without the mark",
				"%s is marked premultiplied but its colours are not, so %s draws a box or a halo round %s", p.textureName(), p.engine.Title(), some(boxed))
		}
	},
}

// outshinesAlpha reports whether a frame, with its border, has many pixels that no premultiplied image could have.
func (p *pass) outshinesAlpha(f *plistfmt.Frame) bool {
	const pastNoise, leastPixels = 48, 16 // compression moves colour and alpha apart
	var brighter, translucent int
	r := f.Footprint().Inset(-1).Intersect(p.bounds())
	for y := r.Min.Y; y < r.Max.Y; y++ {
		for row := raster.Row(p.image.Pixels, r, y); len(row) >= 4; row = row[4:] {
			if c := pixel(row); c[3] < 255-pastNoise && c != (pixel{}) {
				if translucent++; c.brightest() > int(c[3])+pastNoise {
					brighter++
				}
			}
		}
	}
	return brighter >= leastPixels && 4*brighter >= translucent
}

// gameMayMark reports whether only the game can tell the engine that the texture is premultiplied.
func (p *pass) gameMayMark() bool {
	return p.texture.Container == texture.PVR2 || p.texture.Container == texture.PVR3 && p.engine == texture.Cocos22
}

// assumedPremultiplied reports whether the engine blends a PVR v3 as premultiplied, against its flag.
func (p *pass) assumedPremultiplied() bool {
	return p.texture.Container == texture.PVR3 && p.upload.Premultiplied && !p.upload.ShaderMultiplies && !p.texture.Premultiplied
}

// looksPremultiplied reports whether the translucent colours stay within their alpha, and not just by being dark.
func (p *pass) looksPremultiplied() bool {
	const (
		leastNear    = 16
		leastOpacity = 4 // different bands of alpha; one flat grey veil proves nothing
	)
	slack, mostStrays, nearPerStray := 2, 16, 100 // for rounding, a palette or a hand's touch
	if p.upload.ShaderMultiplies {                // ETC1 moves colour and alpha apart
		slack, mostStrays, nearPerStray = 24, math.MaxInt, 10
	}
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
	return strays <= min(near/nearPerStray, mostStrays) && near >= leastNear && (p.sheet.Metadata.PremultiplyAlpha || bits.OnesCount(bands) >= leastOpacity)
}

var alphaLost = Rule{
	ID: "alpha-lost", Severity: diag.Warning, Pixels: true,
	Summary: "a pixel format that drops needed alpha",
	Doc: `RGB565, RGB888 and I8 draw transparent art in an opaque box, and RGB5A1 ruins shadows and glows. A JPEG, or ETC1 without
its twin, is reported if its frames were trimmed. Transparency between frames and a soft edge in RGB5A1 pass.`,
	check: func(p *pass) {
		if !p.texture.HasAlpha() {
			p.checkOpaqueFile()
			return
		}
		oneBit := p.upload.Format == texture.RGB5A1
		if p.upload.Format == p.texture.Format || p.upload.Format.HasAlpha() && !oneBit || p.texture.Twin != "" || p.texture.MaliAlpha != "" {
			return
		}
		spoilt := p.picturesWhere(func(f *plistfmt.Frame) bool {
			empty, faint, solid := opacities(p.image.Pixels, f.Footprint())
			return oneBit && faint >= 16 && 3*faint > solid || !oneBit && 100*(empty+faint) > solid
		})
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
	if trimmed := p.picturesWhere(isTrimmed); len(trimmed) > 0 && p.upload.Format != texture.A8 {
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

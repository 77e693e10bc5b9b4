package lint

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"strings"

	"github.com/atlas/atlas/atlas"
	"github.com/atlas/atlas/diag"
	"github.com/atlas/atlas/internal/bytesize"
	"github.com/atlas/atlas/internal/files"
	"github.com/atlas/atlas/internal/limit"
	"github.com/atlas/atlas/internal/plain"
	"github.com/atlas/atlas/texture"
)

// The rules in this file concern whether a texture loads, and as what.

var textureMissing = Rule{
	ID: "texture-missing", Severity: diag.Error,
	Summary: "a plist whose texture is not where the engine looks",
	Doc: `The engine looks for metadata.textureFileName beside the plist or, without that key, for the plist's own name with
.png. It tries no other extension and never reads realTextureFileName. Without the texture it loads no frames.

Put the texture there, or correct the name. If the game adds search paths, give them with --search-path or in atlas.toml.
If it passes a texture to addSpriteFramesWithFile itself, turn this rule off for that plist.`,
	check: func(p *pass) {
		if errors.Is(p.textureErr, fs.ErrNotExist) {
			missing := diag.From(p.textureErr)
			message := fmt.Sprintf("the texture %s is missing, so the engine loads no frames", p.atlas.TexturePath)
			p.record(p.digest, p.rule, p.textureKey(), diag.Diagnostic{Message: message, Fix: missing.Fix, Option: missing.Option})
		}
	},
}

var textureCase = Rule{
	ID: "texture-case", Severity: diag.Error,
	Summary: "a texture that is found only where file names ignore case",
	Doc: `Windows and macOS find Hero.PNG when asked for hero.png. Android, Linux and a real iPhone do not, and the engine
loads no frames there. A backslash in the name, or another Unicode form of an accent, fails in the same way. The answer
is the same on whichever system atlas runs.

Spell the name in the plist as the file is spelled, or rename the file with git mv.`,
	check: func(p *pass) {
		if p.atlas.Misspelt {
			p.report(p.textureKey(), "spell the name as the file does, or rename the file",
				"the engine asks for %q but the file is %s, so it loads no frames on Android, iOS or Linux",
				atlas.TextureName(p.atlas.Path, p.sheet), p.atlas.TexturePath)
		}
	},
}

var textureUnsupported = Rule{
	ID: "texture-unsupported", Severity: diag.Error,
	Summary: "a texture that is too large for the device, or that the engine or the GPU refuses",
	Doc: `A texture fails to load if a side is longer than the --device allows, if the engine does not read its kind, or if
the GPU lacks its format and the engine has no fallback. PVRTC needs sides that are powers of two, and equal ones on iOS;
a --device other than ios lets unequal ones pass. A chain of mip levels that stops short of 1x1 loads, but draws black.

Export it again within those limits; atlas repack --max-size splits a page that is too large.`,
	check: func(p *pass) {
		p.reportTextureFault(refused, ", so the engine loads no frames")
		if p.texture == nil {
			return
		}
		const fix = "export it in a size and a format that the device takes"
		what := fmt.Sprintf("%s is %s %s", p.textureName(), dimensions(p.bounds().Size()), p.texture.Format)
		switch {
		case p.upload.Refusal != nil:
			p.report(p.textureKey(), fix, "%s and fails to load: %s", what, p.upload.Refusal.Message)
		case p.Game.Engine.Device == texture.AnyDevice && isPVRTC(p.texture.Format) && p.texture.Width != p.texture.Height:
			p.report(p.textureKey(), fix, "%s and fails to load on iOS, where PVRTC must be square", what)
		case p.texture.LacksLevels():
			p.report(p.textureKey(), "export it with every mip level, or with none",
				"%s with %d mip levels, which stop short of 1x1, so the GPU draws it black", what, p.texture.Levels)
		}
	},
}

func isPVRTC(format texture.PixelFormat) bool { return strings.HasPrefix(format.String(), "PVRTC") }

var textureFlipped = Rule{
	ID: "texture-flipped", Severity: diag.Warning,
	Summary: "a PVR whose header says that it is stored upside down",
	Doc: `The engine takes the first row of every texture for the top one, whatever the header says. Each frame then shows
another part of the page, upside down. A flipped page whose header does not say so cannot be told from a sound one.

Export it without "flip vertically", which is meant for other engines.`,
	check: func(p *pass) {
		if p.texture != nil && p.texture.Flipped {
			p.report(p.textureKey(), `export it without "flip vertically"`,
				"%s is stored bottom row first, and the engine does not turn it, so frames show the wrong part of it, upside down", p.textureName())
		}
	},
}

var pixelFormatIgnored = Rule{
	ID: "pixel-format-ignored", Severity: diag.Note,
	Summary: "a metadata.pixelFormat that the engine does not know",
	Doc: `The engine knows RGBA8888, RGBA4444, RGB5A1, RGBA5551, RGB565, RGB888, A8, ALPHA, I8, AI88 and ALPHA_INTENSITY,
spelled exactly so. For any other name it uses its default format, which is often twice the memory that was planned.
A texture that is already stored in the format named is let pass.

Use one of those names, or store the texture itself in the format.`,
	check: func(p *pass) {
		name := p.sheet.Metadata.PixelFormat
		if name != "" && p.upload.Convertible && p.Game.Engine.Version.RequestedFormat(name) == 0 && !strings.EqualFold(name, p.upload.Format.String()) {
			p.report(at{line: p.sheet.Metadata.PixelFormatLine}, "name a format such as RGBA4444 or RGB565, or store the texture in that format",
				"the engine ignores the pixelFormat %q, and holds %s as %s in %v", name, p.textureName(), p.upload.Format, bytesize.Size(p.upload.Bytes))
		}
	},
}

var unchecked = Rule{
	ID: "unchecked", Severity: diag.Note, MoreWithPixels: true,
	Summary: "something that the engine may load but atlas could not examine",
	Doc: `The plist was checked, but not against this texture or its pixels. The texture is encrypted and no key was given, or
may not be opened, or is of a kind that atlas does not decode, or its frames lie on one another many times over.
A plist with more odd keys than are recorded gets this note too.

Give the key with --ccz-key or ATLAS_CCZ_KEY. To make the gate fail without it, set this rule to error.`,
	check: func(p *pass) {
		p.reportTextureFault(closed, "; the rules that need it were skipped")
		if len(p.sheet.Oddities) >= limit.PlistOddities {
			p.report(at{}, exportAgain, "the plist has over %s absent, stray or misread keys; later ones were not checked", plain.Number(limit.PlistOddities))
		}
		if p.tangled {
			p.report(p.textureKey(), exportAgain, "the frames cover %s many times over; the rules that need its pixels were skipped", p.textureName())
		}
	},
}

// A textureFault says whose fault it is that a texture was not read.
type textureFault uint8

const (
	none    textureFault = iota
	damaged              // the file's
	refused              // the engine's
	closed               // ours
)

func (p *pass) textureFault() textureFault {
	switch err := p.textureErr; {
	case err == nil, errors.Is(err, fs.ErrNotExist), p.upload.Refusal != nil:
		return none // or another finding's business
	case errors.Is(err, texture.ErrMissingKey), errors.Is(err, fs.ErrPermission),
		errors.Is(err, texture.ErrUndecodable),
		errors.Is(err, texture.ErrNotTexture) && files.HasExt(p.atlas.TexturePath, ".tga"):
		return closed
	case errors.Is(err, texture.ErrUnsupported), errors.Is(err, texture.ErrTooLarge):
		return refused
	}
	return damaged
}

func (p *pass) reportTextureFault(fault textureFault, outcome string) {
	if err, ok := errors.AsType[diag.Diagnostic](p.textureErr); ok && p.textureFault() == fault {
		p.report(p.textureKey(), cmp.Or(err.Fix, "export the texture again"), "%s: %s%s", path.Base(err.Path), err.Message, outcome)
	}
}

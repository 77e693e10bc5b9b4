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
	Doc: `The engine looks for metadata.textureFileName beside the plist or, without that key, for the plist's name with .png.
It tries no other extension. Where the game's code or an armature passes a texture, that one is checked instead.`,
	check: func(p *pass) {
		if errors.Is(p.textureErr, fs.ErrNotExist) {
			missing := diag.From(p.textureErr)
			p.add(p.textureKey(), p.withNamesake(finding(missing.Fix, "the texture %s is missing, so the engine loads no frames", p.atlas.TexturePath).
				WithOption(missing.Option)))
		}
	},
}

var textureCase = Rule{
	ID: "texture-case", Severity: diag.Error,
	Summary: "a texture that is found only where file names ignore case",
	Doc: `Windows and macOS find Hero.PNG when asked for hero.png. Android, Linux and a real iPhone do not. A backslash, or
another Unicode form of an accent, fails in the same way. atlas gives the same answer on every system.`,
	check: func(p *pass) {
		if p.atlas.Misspelt {
			p.add(p.textureKey(), finding("spell the name as the file does",
				"the engine asks for %q but the file is %s, so it loads no frames on Android, iOS or Linux",
				atlas.TextureName(p.path, p.sheet), p.atlas.TexturePath).WithOption("fix"))
		}
	},
}

var textureUnsupported = Rule{
	ID: "texture-unsupported", Severity: diag.Error, header: true,
	Summary: "a texture that the engine or the device refuses",
	Doc: `The engine may not read the file's kind, or the GPU may lack its format or its size. PVRTC needs sides that are powers
of two, and equal ones on iOS. Mip levels need such sides on OpenGL ES 2, and draw black if they stop short of 1x1.`,
	check: func(p *pass) {
		p.reportTextureFault(refused, "so the engine cannot load it")
		if p.texture == nil {
			return
		}
		what := fmt.Sprintf("%s is %s %s", p.textureName(), dimensions(p.bounds().Size()), p.texture.Format)
		switch refusal := p.upload.Refusal; {
		case refusal != nil:
			p.add(p.textureKey(), finding(refusal.Fix, "%s and fails to load: %s", what, refusal.Message).WithOption(refusal.Option))
		case p.Game.Engine.Device == texture.AnyDevice && isPVRTC(p.texture.Format) && p.texture.Width != p.texture.Height:
			p.add(p.textureKey(), finding("export it square, or name the device if the game does not run on iOS",
				"%s and fails to load on iOS, where PVRTC must be square", what).WithOption("device"))
		case p.texture.LacksLevels():
			p.report(p.textureKey(), "export it with every mip level, or with none",
				"%s with %d mip levels, which stop short of 1x1, so the GPU draws it black", what, p.texture.Levels)
		}
	},
}

var textureMisdrawn = Rule{
	ID: "texture-misdrawn", Severity: diag.Warning, MoreWithPixels: true,
	Summary: "a texture that loads, and that this engine draws wrongly",
	Doc: `3.3 blends a straight PVR v3 as premultiplied, and 2.2 ignores the flag. Engines before 3.13 read no alpha twin, and none reads
NAME_alpha.pkm. axmol spoils a grey image. A PVR v3 passes if its pixels suit the blend.`,
	check: func(p *pass) {
		misdrawn := p.upload.Misdrawn
		if misdrawn == nil || p.upload.Refusal != nil || p.assumedPremultiplied() && p.image != nil && len(p.picturesWhere(p.outshinesAlpha)) == 0 {
			return
		}
		p.add(p.textureKey(), finding(misdrawn.Fix, "%s: %s", p.textureName(), misdrawn.Message).WithOption(misdrawn.Option))
	},
}

func isPVRTC(format texture.PixelFormat) bool { return strings.HasPrefix(format.String(), "PVRTC") }

var textureFlipped = Rule{
	ID: "texture-flipped", Severity: diag.Warning, header: true,
	Summary: "a PVR whose header says that it is stored upside down",
	Doc:     `The engine takes the first row for the top one, whatever the header says. Each frame then shows another part of the page.`,
	check: func(p *pass) {
		if p.texture != nil && p.texture.Flipped {
			p.report(p.textureKey(), `export it without "flip vertically"`,
				"%s is stored bottom row first, and the engine does not turn it, so frames show the wrong part of it, upside down", p.textureName())
		}
	},
}

var pixelFormatIgnored = Rule{
	ID: "pixel-format-ignored", Severity: diag.Note, header: true,
	Summary: "a metadata.pixelFormat that the engine ignores",
	Doc: `Each engine knows a few names, spelled exactly, and none before 3.11. For any other name it uses its default format,
which often takes twice the memory. A texture that is already stored in the format passes.`,
	check: func(p *pass) {
		name := p.sheet.Metadata.PixelFormat
		ignores := func(v texture.Version) bool { return v.RequestedFormat(name) == 0 }
		if name == "" || !p.upload.Convertible || !ignores(p.engine) || strings.EqualFold(name, p.upload.Format.String()) {
			return
		}
		f := finding("store the texture in that format, or use a name that the engine knows", "%s ignores the pixelFormat %q, and holds %s as %s in %v",
			p.engine.Title(), name, p.textureName(), p.upload.Format, bytesize.Size(p.upload.Bytes))
		p.add(at{line: p.sheet.Metadata.PixelFormatLine}, orEngine(f, func(v texture.Version) bool { return !ignores(v) }))
	},
}

var unchecked = Rule{
	ID: "unchecked", Severity: diag.Note, MoreWithPixels: true,
	Summary: "something that the engine may load, and atlas could not examine",
	Doc: `atlas could not decode a file, or its frames lie on one another many times over, or it has too many odd keys.
A UI file of an unknown version is a warning. An encrypted texture without its key is an error, unless the project sets this rule's severity.`,
	check: func(p *pass) {
		p.reportTextureFault(unread, "so the rules that need it were skipped")
		if len(p.sheet.Oddities) >= limit.PlistOddities {
			p.report(at{}, exportAgain, "the plist has over %s absent, stray or misread keys; later ones were not checked", plain.Number(limit.PlistOddities))
		}
		if p.tangled {
			p.report(p.textureKey(), exportAgain, "the frames cover %s many times over; the rules that need its pixels were skipped", p.textureName())
		}
	},
	checkTree: (*tree).reportUnreadFiles,
}

// A failure says why a texture was not read.
type failure uint8

const (
	damaged failure = iota + 1
	refused         // no engine loads it
	unread          // the engine may load it
)

func (p *pass) failure() failure {
	switch err := p.textureErr; {
	case err == nil, errors.Is(err, fs.ErrNotExist), errors.Is(err, texture.ErrMissingKey), p.upload.Refusal != nil:
		return 0 // or another finding's business
	case errors.Is(err, fs.ErrPermission), errors.Is(err, texture.ErrUndecodable),
		errors.Is(err, texture.ErrNotTexture) && files.HasExt(p.atlas.TexturePath, ".tga"):
		return unread
	case errors.Is(err, texture.ErrUnsupported), errors.Is(err, texture.ErrTooLarge):
		return refused
	}
	return damaged
}

func (p *pass) reportTextureFault(kind failure, outcome string) {
	if p.failure() == kind {
		p.add(p.textureKey(), p.textureFault(outcome))
	}
}

func (p *pass) textureFault(outcome string) diag.Diagnostic {
	err := diag.From(p.textureErr)
	return finding(cmp.Or(err.Fix, "export the texture again"), "%s: %s, %s", path.Base(err.Path), err.Message, outcome).WithOption(err.Option)
}

package lint

import (
	"errors"
	"strings"
	"unicode/utf8"

	"github.com/atlas/atlas/diag"
	"github.com/atlas/atlas/plistfmt"
	"github.com/atlas/atlas/texture"
)

var platform = Rule{
	ID: "platform", Severity: diag.Warning,
	Summary: "a file that loads on some platforms only",
	Doc: `On iOS and macOS, every engine but axmol uses Apple's parser. Only that parser loads a binary or UTF-16 plist. It alone refuses
a bare &, stray text, names that are not UTF-8 and a fraction in an integer. Android packages leave out *.gz. With a device
named, a file that fails there is an error, and one that loads there passes.`,
	check: func(p *pass) {
		p.checkEncoding()
		p.checkAppleSyntax()
		for odd := range p.oddities(plistfmt.UnnamedValue) {
			p.report(atOddity(odd), "give the value a key", "a value has an empty key or none, so off iOS and macOS the engine stores it under %q", odd.Key)
		}
		for i := range p.sheet.Frames {
			if f := &p.sheet.Frames[i]; !utf8.ValidString(f.Name) || !utf8.ValidString(strings.Join(f.Aliases, " ")) {
				p.report(atFrame(f), "save the plist as UTF-8",
					"%q has a name that is not UTF-8, so it does not match the same name in UTF-8 code, and iOS and macOS may reject the plist", f.Name)
			}
		}
		if android := p.Game.Engine; p.texture != nil && android.Device == texture.AnyDevice && p.upload.Refusal == nil {
			android.Device = texture.AndroidETC2
			if refusal := p.atlas.Upload(android).Refusal; refusal != nil && errors.Is(*refusal, texture.ErrNotPackaged) {
				p.add(p.textureKey(), finding(refusal.Fix, "%s does not load on Android: %s", p.textureName(), refusal.Message).WithOption(refusal.Option))
			}
		}
	},
}

func (p *pass) checkEncoding() {
	if p.sheet.Encoding == plistfmt.XML {
		return
	}
	kind, fix := "binary", "save it as XML with atlas convert"
	if p.sheet.Encoding == plistfmt.UTF16XML {
		kind, fix = "UTF-16", "save it as UTF-8"
	}
	if p.engine.Plists().BinaryOnApple {
		p.failsOn(at{}, false, finding(fix, "the plist is %s, which %s loads only on iOS and macOS", kind, p.engine.Title()))
		return
	}
	p.add(at{}, as(diag.Error, orEngine(finding(fix, "the plist is %s, which %s loads on no platform", kind, p.engine.Title()),
		func(v texture.Version) bool { return v.Plists().BinaryOnApple && !p.Game.Engine.Device.Android() })))
}

func (p *pass) checkAppleSyntax() {
	if !p.engine.Plists().BinaryOnApple { // it does not use Apple's parser
		return
	}
	for _, odd := range p.sheet.Oddities {
		var f diag.Diagnostic
		switch {
		case odd.Kind == plistfmt.BareAmpersand:
			f = finding("write it as &amp;", "%q holds a bare &", odd.Text)
		case odd.Kind == plistfmt.StrayText && !isConflictMarker(odd.Text):
			f = finding("remove the text", "%q stands between elements", odd.Text)
		case odd.Kind == plistfmt.BadNumber:
			f = finding("write a whole number in an <integer>, and a fraction in a <real>", "%q is <%s>%s</%[2]s>", odd.Key, odd.ReadAs, odd.Text)
		default:
			continue
		}
		f.Message += ", so on iOS and macOS " + p.engine.Title() + " rejects the whole plist"
		p.failsOn(atOddity(odd), true, f)
	}
}

// failsOn reports what fails only on Apple's systems, or only off them. A desktop may be either.
func (p *pass) failsOn(place at, apple bool, f diag.Diagnostic) {
	device := p.Game.Engine.Device
	if device.Apple() || device.Android() {
		if device.Apple() == apple {
			p.add(place, as(diag.Error, f))
		}
		return
	}
	only, sound := "iOS", texture.IOS
	if apple {
		only, sound = "Android", texture.AndroidETC2
	}
	p.add(place, f.WithFix("%s, or name the device if the game runs only on %s", f.Fix, only).WithOption("device "+sound.String()))
}

package lint

import (
	"cmp"
	"fmt"
	"image"
	"iter"
	"path"

	"github.com/atlas/atlas/atlas"
	"github.com/atlas/atlas/diag"
	"github.com/atlas/atlas/plistfmt"
	"github.com/atlas/atlas/texture"
)

// A pass is one atlas, as the rules see it.
type pass struct {
	*Checker
	digest *digest
	rule   Rule // the one that is running

	plistErr    error
	sheet       *plistfmt.Sheet // empty if there is a plistErr
	byName      map[string]*plistfmt.Frame
	mislabelled map[string]bool
	// sound holds the frames whose geometry is as their author meant it, so that one fault gives one finding.
	sound  []*plistfmt.Frame
	layout *layout

	atlas      *atlas.Atlas
	textureErr error         // from finding, probing or decoding it
	texture    *texture.Info // nil without a header
	upload     texture.Upload
	image      *texture.Image // nil without pixels
	tangled    bool           // the frames overlap too much to read the pixels of each
}

func newPass(c *Checker, d *digest, sheet *plistfmt.Sheet, plistErr error) *pass {
	p := &pass{Checker: c, digest: d, sheet: sheet, plistErr: plistErr}
	if plistErr != nil || sheet.Encoding != plistfmt.Binary {
		d.firstLine = 1
	}
	if plistErr != nil {
		p.sheet, p.atlas, p.layout = &plistfmt.Sheet{}, &atlas.Atlas{}, &layout{}
		return p
	}
	p.mislabelled = mislabelledFrames(sheet.Oddities)
	p.sound = p.soundFrames()
	p.layout = newLayout(p.sound)
	p.atlas = c.Game.Attach(d.Path, sheet)
	if p.textureErr = p.atlas.TextureErr; p.textureErr != nil {
		return p
	}
	p.texture, p.upload = &p.atlas.Texture, p.atlas.Upload(c.Game.Engine)
	if p.tangled = !c.NoPixels && p.layout.tangled(p.bounds()); !c.NoPixels && !p.tangled {
		p.image, p.textureErr = p.atlas.Decode()
	}
	return p
}

func (p *pass) soundFrames() []*plistfmt.Frame {
	spoilt := map[string]bool{}
	for _, odd := range p.sheet.Oddities {
		if odd.Kind == plistfmt.WrongType || misreads(odd) || p.isNeeded(odd) && odd.Key != "aliases" {
			spoilt[odd.Frame] = true
		}
	}
	sound := make([]*plistfmt.Frame, 0, len(p.sheet.Frames))
	for i := range p.sheet.Frames {
		if f := &p.sheet.Frames[i]; !spoilt[f.Name] && !hasNegativeSize(f) && (f.Polygon == nil || f.Polygon.Valid()) {
			sound = append(sound, f)
		}
	}
	return sound
}

// frame returns the frame of that name, not counting aliases, or nil.
func (p *pass) frame(name string) *plistfmt.Frame {
	if p.byName == nil {
		p.byName = make(map[string]*plistfmt.Frame, len(p.sheet.Frames))
		for i := range p.sheet.Frames {
			p.byName[p.sheet.Frames[i].Name] = &p.sheet.Frames[i]
		}
	}
	return p.byName[name]
}

func (p *pass) oddities(kind plistfmt.OddityKind) iter.Seq[plistfmt.Oddity] {
	return func(yield func(plistfmt.Oddity) bool) {
		for _, odd := range p.sheet.Oddities {
			if odd.Kind == kind && !yield(odd) {
				return
			}
		}
	}
}

// pictures yields a frame for each area of the texture that holds art.
func (p *pass) pictures() iter.Seq[*plistfmt.Frame] {
	return func(yield func(*plistfmt.Frame) bool) {
		for _, f := range p.layout.distinct {
			if f.Footprint().In(p.bounds()) && !yield(f) {
				return
			}
		}
	}
}

func (p *pass) bounds() image.Rectangle { return image.Rect(0, 0, p.texture.Width, p.texture.Height) }
func (p *pass) textureName() string     { return path.Base(p.atlas.TexturePath) }

// at is a place in a plist.
type at struct {
	line  int
	frame string
}

func atFrame(f *plistfmt.Frame) at    { return at{f.Line, f.Name} }
func atOddity(odd plistfmt.Oddity) at { return at{odd.Line, odd.Frame} }
func (p *pass) textureKey() at        { return at{line: p.sheet.Metadata.TextureLine} }

func (p *pass) report(place at, fix, format string, args ...any) {
	p.record(p.digest, p.rule, place, diag.Diagnostic{Message: fmt.Sprintf(format, args...), Fix: fix})
}

// remark reports what breaks the rule but is known to do no harm. It is a note, whatever the rule's severity.
func (p *pass) remark(place at, fix, format string, args ...any) {
	p.record(p.digest, p.rule, place, diag.Diagnostic{Severity: diag.Note, Message: fmt.Sprintf(format, args...), Fix: fix})
}

// record completes a finding and adds it to its plist's.
func (c *Checker) record(d *digest, rule Rule, place at, f diag.Diagnostic) {
	if severity := c.severity(d.Path, rule); severity != diag.Off {
		f.Rule, f.Severity = rule.ID, cmp.Or(f.Severity, severity)
		f.Path, f.Line, f.Frame = d.Path, max(place.line, d.firstLine), place.frame
		d.findings = append(d.findings, f)
	}
}

package lint

import (
	"fmt"
	"image"
	"iter"
	"path"
	"sync"

	"github.com/atlas/atlas/atlas"
	"github.com/atlas/atlas/diag"
	"github.com/atlas/atlas/plistfmt"
	"github.com/atlas/atlas/texture"
)

// A pass is a plist with one texture, as the rules see them. For a texture that has no plist, the sheet is empty.
type pass struct {
	*run
	path      string
	firstLine int  // where a finding about the whole file stands: 1, or 0 if it has no lines
	rule      Rule // the one that is running
	findings  []diag.Diagnostic

	plistErr    error
	sheet       *plistfmt.Sheet   // as the engine reads it; empty if there is a plistErr
	unreadMesh  []*plistfmt.Frame // frames whose polygons this engine passes over
	byName      map[string]*plistfmt.Frame
	mislabelled map[string]bool
	// sound holds the frames whose geometry is as their author meant it, so that one fault gives one finding.
	sound  []*plistfmt.Frame
	layout *layout

	atlas      *atlas.Atlas
	passed     bool          // the game's code chooses the texture, and not the plist
	textureErr error         // from finding, probing or decoding it
	texture    *texture.Info // nil without a header
	upload     texture.Upload
	image      *texture.Image  // nil without pixels
	tangled    bool            // the frames overlap too much to read the pixels of each
	namesakes  func() []string // that fit the plist, if this texture does not
}

// newPass starts a pass that has no texture yet.
func (r *run) newPass(path string, sheet *plistfmt.Sheet) *pass {
	p := &pass{run: r, path: path, sheet: sheet, atlas: &atlas.Atlas{}, mislabelled: mislabelledFrames(sheet.Oddities)}
	if sheet.Encoding != plistfmt.Binary {
		p.firstLine = 1
	}
	for i := range sheet.Frames {
		if f := &sheet.Frames[i]; f.Polygon != nil && !r.engine.Plists().Polygons {
			f.Polygon, p.unreadMesh = nil, append(p.unreadMesh, f)
		}
	}
	p.sound = p.soundFrames()
	p.layout = newLayout(p.sound)
	return p
}

// with returns a copy of a pass that has no texture, joined to one. It reads only the header.
func (p pass) with(a *atlas.Atlas) *pass {
	bare := p
	if p.atlas, p.textureErr = a, a.TextureErr; p.textureErr == nil {
		p.texture, p.upload = &a.Texture, a.Upload(p.Game.Engine)
	}
	p.namesakes = sync.OnceValue(func() []string { return p.findNamesakes(&bare) })
	return &p
}

func (p *pass) withTexture(file string) *pass {
	return p.with(atlas.Loader{Key: p.Game.Key}.Attach(p.path, p.sheet, file))
}

// decode reads the pixels, unless the checker or the layout forbids that.
func (p *pass) decode() {
	if p.NoPixels || p.textureErr != nil || p.image != nil {
		return
	}
	if p.tangled = p.layout.tangled(p.bounds()); !p.tangled {
		p.image, p.textureErr = p.atlas.Decode()
	}
}

// check runs the rules.
func (p *pass) check() []diag.Diagnostic {
	for _, p.rule = range rules {
		if p.rule.check != nil && (!p.rule.Pixels || p.image != nil) && p.runs(p.path, p.rule) {
			p.rule.check(p)
		}
	}
	p.checkKey()
	return p.findings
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

func (p *pass) picturesWhere(match func(*plistfmt.Frame) bool) (frames []*plistfmt.Frame) {
	for f := range p.pictures() {
		if match(f) {
			frames = append(frames, f)
		}
	}
	return frames
}

func (p *pass) bounds() image.Rectangle { return image.Rect(0, 0, p.texture.Width, p.texture.Height) }
func (p *pass) textureName() string     { return path.Base(p.atlas.TexturePath) }

// at is a place in a file.
type at struct {
	line  int
	frame string
}

func atFrame(f *plistfmt.Frame) at    { return at{f.Line, f.Name} }
func atOddity(odd plistfmt.Oddity) at { return at{odd.Line, odd.Frame} }
func (p *pass) textureKey() at        { return at{line: p.sheet.Metadata.TextureLine} }

// finding has no place yet, and its rule's severity unless it is given another.
func finding(fix, format string, args ...any) diag.Diagnostic {
	return diag.Diagnostic{Message: fmt.Sprintf(format, args...), Fix: fix}
}

func (p *pass) report(place at, fix, format string, args ...any) {
	p.add(place, finding(fix, format, args...))
}

func (p *pass) add(place at, f diag.Diagnostic) {
	f.Path, f.Line, f.Frame = p.path, max(place.line, p.firstLine), place.frame
	p.findings = p.record(p.findings, p.Game, p.rule, f)
}

package lint

import (
	"cmp"
	"errors"
	"slices"

	"github.com/atlas/atlas/atlas/game"
	"github.com/atlas/atlas/diag"
	"github.com/atlas/atlas/internal/files"
	"github.com/atlas/atlas/internal/limit"
	"github.com/atlas/atlas/internal/parallel"
	"github.com/atlas/atlas/plistfmt"
	"github.com/atlas/atlas/texture"
)

// A run is a checker at work on a part of a game.
type run struct {
	Checker
	engine   texture.Version
	selected *game.Selection
	plists   []game.File
	index    *game.Index
}

func newRun(c Checker, selected *game.Selection) *run {
	r := &run{Checker: c, engine: c.Game.Engine.Version, selected: selected, index: selected.Scan()}
	r.plists = selected.Files
	r.NoPixels = r.NoPixels || !slices.ContainsFunc(r.plists, func(file game.File) bool {
		return slices.ContainsFunc(rules, func(rule Rule) bool { return rule.usesPixels() && r.runs(file.Path, rule) })
	})
	return r
}

func (c *Checker) runs(path string, rule Rule) bool {
	return c.Severity(c.Game, path, rule) != diag.Off
}

// check checks each plist, on all cores, and then looks across the game.
func (r *run) check() Result {
	progress := r.Game.Start("checking", len(r.plists))
	defer progress.Done()
	digests := parallel.Map(r.plists, func(file game.File) *digest {
		defer progress.Add(1)
		return r.checkPlist(file.Path)
	})
	result := Result{Problems: r.selected.Problems, Findings: newTree(r, digests).check()}
	hasAtlas := slices.ContainsFunc(digests, func(d *digest) bool { return d.kind == plistfmt.KindAtlas })
	for i, d := range digests {
		switch {
		case d.err != nil:
			result.Problems = append(result.Problems, d.err)
		case d.kind == plistfmt.KindAtlas:
			result.Atlases, result.Checked = result.Atlases+1, append(result.Checked, d.path)
		case d.kind == plistfmt.KindAnimations && hasAtlas:
			result.Animations, result.Checked = result.Animations+1, append(result.Checked, d.path)
		case r.plists[i].Named:
			result.Problems = append(result.Problems, plistfmt.WrongKind(d.path, d.kind, plistfmt.KindAtlas))
		default:
			result.OtherPlists++
		}
		result.Findings = append(result.Findings, d.findings...)
	}
	slices.SortFunc(result.Findings, compareFindings)
	// A plist that is loaded with two textures gives its own faults twice.
	result.Findings = slices.CompactFunc(result.Findings, func(a, b diag.Diagnostic) bool { return compareFindings(a, b) == 0 })
	return result
}

func compareFindings(a, b diag.Diagnostic) int {
	return cmp.Or(cmp.Compare(a.Path, b.Path), cmp.Compare(a.Line, b.Line), cmp.Compare(b.Severity, a.Severity),
		cmp.Compare(a.Rule, b.Rule), cmp.Compare(a.Frame, b.Frame), cmp.Compare(a.Message, b.Message))
}

func (r *run) checkPlist(path string) *digest {
	d := &digest{path: path}
	data, err := files.Read(path, limit.PlistBytes)
	if err != nil {
		d.err = err
		return d
	}
	sheet, err := plistfmt.Parse(path, data)
	if other, ok := plistfmt.OtherKind(err); ok {
		if d.kind = other; d.kind == plistfmt.KindAnimations {
			d.animations, d.err = plistfmt.ParseAnimations(path, data)
		}
		return d
	}
	d.kind = plistfmt.KindAtlas
	if err != nil {
		p := r.newPass(path, &plistfmt.Sheet{})
		p.plistErr = err
		d.findings = p.check()
		return d
	}
	for i, p := range r.passes(path, sheet) {
		p.decode()
		if d.findings = append(d.findings, p.check()...); i == 0 {
			d.fill(p)
		}
		p.image = nil
	}
	return d
}

// passes has a pass for each texture that the game loads a plist with.
func (r *run) passes(path string, sheet *plistfmt.Sheet) (passes []*pass) {
	bare := r.newPass(path, sheet)
	own := r.Game.Attach(path, sheet)
	passed, alsoAlone := r.index.Passed(path)
	for _, file := range passed {
		if alsoAlone && own.TextureErr == nil && r.Game.CacheKey(file) == r.Game.CacheKey(own.TexturePath) {
			continue
		}
		p := bare.withTexture(file)
		p.passed, passes = true, append(passes, p)
	}
	if len(passed) == 0 || alsoAlone {
		passes = append(passes, bare.with(own))
	}
	return passes
}

// checkKey reports an encrypted texture without its key. It does so even where only other rules were
// asked for, if one of them reads textures, since that rule would otherwise pass on what it never saw.
func (p *pass) checkKey() {
	if !errors.Is(p.textureErr, texture.ErrMissingKey) {
		return
	}
	policy := p.Policy
	if !slices.Contains(p.Only, unchecked.ID) && slices.ContainsFunc(rules, func(r Rule) bool { return r.readsTexture() && slices.Contains(p.Only, r.ID) }) {
		policy.Only = nil
	}
	f := p.textureFault("so the rules that need it were skipped")
	f.Severity, f.Path, f.Line = diag.Error, p.path, max(p.textureKey().line, p.firstLine)
	p.findings = policy.record(p.findings, p.Game, unchecked, f)
}

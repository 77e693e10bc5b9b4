package lint

import (
	"cmp"
	"errors"
	"slices"
	"sync"

	"github.com/atlas/atlas/atlas"
	"github.com/atlas/atlas/atlas/game"
	"github.com/atlas/atlas/diag"
	"github.com/atlas/atlas/internal/files"
	"github.com/atlas/atlas/internal/limit"
	"github.com/atlas/atlas/internal/parallel"
	"github.com/atlas/atlas/internal/plain"
	"github.com/atlas/atlas/plistfmt"
	"github.com/atlas/atlas/texture"
)

// A run is a checker at work on a part of a game.
type run struct {
	Checker
	engine   texture.Version
	selected *game.Selection
	plists   []game.File
	users    []string   // the files whose uses are checked: all but atlases
	loose    []game.Use // the first use of each texture that no atlas has
	index    *game.Index
	quick    bool     // the index is empty
	bars     sync.Map // see barsOf
}

func newRun(c Checker, selected *game.Selection) *run {
	r := &run{Checker: c, engine: c.Game.Engine.Version, selected: selected}
	switch {
	case c.Index != nil:
		r.index = c.Index
	case r.mayGoWithoutUses():
		r.index, r.quick = &game.Index{Game: c.Game}, true
	default:
		r.index = selected.Scan()
	}
	listed := map[string]bool{}
	for _, file := range selected.Files {
		listed[r.Game.CacheKey(file.Path)] = true
		if game.IsPlist(file.Path) || file.Named && !game.IsAsset(file.Path) && !game.IsCode(file.Path) && len(r.index.In(file.Path)) == 0 {
			r.plists = append(r.plists, file)
		}
		if r.index.Sheet(file.Path) == nil {
			r.users = append(r.users, file.Path)
		}
	}
	r.users = append(r.users, slices.DeleteFunc(selected.Code(r.index), func(file string) bool { return listed[r.Game.CacheKey(file)] })...)
	if len(r.index.Sheets) == 0 && !slices.ContainsFunc(r.index.Files, texture.HasExtension) {
		r.users = slices.DeleteFunc(r.users, game.IsCode) // its resources are elsewhere, so all would be missing
	}
	r.NoPixels = r.NoPixels || !slices.ContainsFunc(r.plists, func(file game.File) bool {
		return slices.ContainsFunc(rules, func(rule Rule) bool { return rule.usesPixels() && r.runs(file.Path, rule) })
	})
	return r
}

// mayGoWithoutUses spares a commit hook the reading of the whole game. It names only atlases,
// asks for no pixels, and each texture fits, so no use could make a finding a false one.
func (r *run) mayGoWithoutUses() bool {
	return r.NoPixels && !r.UpdateBaseline && !slices.ContainsFunc(r.selected.Files, func(file game.File) bool {
		if !file.Named {
			return true
		}
		a, err := r.Game.Open(file.Path)
		if err != nil {
			return true
		}
		p := r.newPass(file.Path, a.Sheet).with(a)
		return !p.fits() || a.Misspelt || p.upload.Refusal != nil || p.upload.Misdrawn != nil || p.upload.ShaderMultiplies
	})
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
	for i, d := range digests {
		switch {
		case d.err != nil:
			result.Problems = append(result.Problems, d.err)
		case d.kind == plistfmt.KindAtlas:
			result.Atlases, result.Checked = result.Atlases+1, append(result.Checked, d.path)
		case d.kind == plistfmt.KindAnimations:
			result.Animations, result.Checked = result.Animations+1, append(result.Checked, d.path)
		case r.hasCertainUse(d.path):
			result.OtherFiles, result.Checked = result.OtherFiles+1, append(result.Checked, d.path)
		case r.plists[i].Named:
			result.Problems = append(result.Problems, plistfmt.WrongKind(d.path, d.kind, plistfmt.KindAtlas))
		default:
			result.OtherPlists++
		}
		result.Findings = append(result.Findings, d.findings...)
	}
	for _, file := range r.users {
		if !game.IsPlist(file) && (game.IsAsset(file) || r.hasCertainUse(file)) {
			result.OtherFiles, result.Checked = result.OtherFiles+1, append(result.Checked, file)
		}
	}
	r.loose = r.looseTextures(digests)
	result.Findings = append(result.Findings, slices.Concat(parallel.Map(r.loose, r.checkLooseTexture)...)...)
	slices.SortFunc(result.Findings, compareFindings)
	// A plist that is loaded with two textures gives its own faults twice.
	result.Findings = slices.CompactFunc(result.Findings, func(a, b diag.Diagnostic) bool { return compareFindings(a, b) == 0 })
	return result
}

func (r *run) hasCertainUse(file string) bool {
	return slices.ContainsFunc(r.index.In(file), func(use game.Use) bool { return use.Certainty == game.Certain })
}

// covered returns the paths, as a baseline has them, of all that the check looked at.
func (r *run) covered() map[string]bool {
	if r.quick {
		return nil
	}
	paths := slices.Concat(r.selected.Paths(), r.users)
	for _, use := range r.loose {
		paths = append(paths, use.Found)
	}
	covered := map[string]bool{}
	for _, path := range paths {
		covered[stored(files.Abs(path))] = true
	}
	return covered
}

func (r *run) looseTextures(digests []*digest) (uses []game.Use) {
	seen := map[string]bool{}
	for _, d := range digests {
		seen[r.Game.CacheKey(d.page.path)] = true
	}
	for use := range r.uses(func(use game.Use) bool {
		return use.Kind == game.KindTexture && use.Found != "" && use.As != game.AsAtlas && use.Needs&game.NeedsFile == 0
	}) {
		if key := r.Game.CacheKey(use.Found); !seen[key] {
			seen[key], uses = true, append(uses, use)
		}
	}
	return uses
}

// checkLooseTexture runs the rules on the header of a texture, as if it had a plist without frames.
func (r *run) checkLooseTexture(use game.Use) []diag.Diagnostic {
	p := r.newPass(use.Found, &plistfmt.Sheet{})
	p.firstLine = 0
	found := p.withTexture(use.Found).check()
	for i := range found {
		if found[i].Rule != twinIgnored.ID {
			found[i].Message += "; " + plain.Place(use.From, use.Line) + " uses it"
		}
	}
	return found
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
		r.visit(&atlas.Atlas{Path: path, Sheet: p.sheet, TextureErr: err}, nil)
		return d
	}
	for i, p := range r.passes(path, sheet) {
		p.decode()
		if d.findings = append(d.findings, p.check()...); i == 0 {
			d.fill(p)
			r.visit(p.atlas, p.image)
		}
		p.image = nil
	}
	return d
}

func (r *run) visit(a *atlas.Atlas, pixels *texture.Image) {
	if r.Visit != nil {
		r.Visit(a, pixels)
	}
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

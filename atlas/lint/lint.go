// Package lint finds what is wrong with a game's atlases, and says what
// cocos2d-x would do about each fault.
//
// [Rules] lists what is looked for, and a [Checker] looks.
package lint

import (
	"cmp"
	"errors"
	"io/fs"
	"slices"

	"github.com/atlas/atlas/atlas/game"
	"github.com/atlas/atlas/diag"
	"github.com/atlas/atlas/internal/files"
	"github.com/atlas/atlas/internal/limit"
	"github.com/atlas/atlas/internal/parallel"
	"github.com/atlas/atlas/plistfmt"
)

// A Checker runs the rules. The zero value runs them all, for an unchanged
// engine on a GPU with every format.
type Checker struct {
	Game *game.Game // may be nil
	Policy
	// NoPixels reads only the headers of textures, and skips the rules that need more.
	NoPixels bool
	// UpdateBaseline accepts all that is found, and writes it to the baseline.
	UpdateBaseline bool
}

// A Result is the outcome of a check.
type Result struct {
	Findings []diag.Diagnostic // by path, then line; without those that the baseline accepts
	Failed   bool              // one of them is as severe as Policy.FailOn
	Checked  []string          // the files; none if the check could not be made
	Problems []error           // what could not be checked. Damage is a finding, not a problem
	Tally
}

// A Tally counts what a check looked at, and what the baseline took out.
type Tally struct {
	Atlases     int `json:"atlasCount"`
	Animations  int `json:"animationPlists"`
	OtherPlists int `json:"otherPlists"`
	Accepted    int `json:"accepted"` // findings that the baseline holds
	Fixed       int `json:"fixed"`    // entries of the baseline that were not found again
}

// Check runs the rules on the files, folders and globs that paths name. It
// holds one texture for each core, and a short record for each frame.
func (c Checker) Check(paths []string) Result {
	c.Game = cmp.Or(c.Game, &game.Game{})
	accepted, err := c.openBaseline()
	if err := cmp.Or(c.checkRuleIDs(), err); err != nil {
		return Result{Problems: []error{err}}
	}
	selected := c.Game.Select(paths, game.IsPlist)
	result := c.checkSelection(selected)
	if result.Atlases == 0 {
		selected.Problems, selected.OtherPlists = result.Problems, result.OtherPlists
		return Result{Problems: []error{selected.Empty("atlas")}}
	}
	c.applyBaseline(accepted, &result)
	result.Failed = slices.ContainsFunc(result.Findings, func(f diag.Diagnostic) bool { return c.fails(f.Severity) })
	return result
}

func (c *Checker) openBaseline() (baseline, error) {
	accepted, err := readBaseline(c.Baseline)
	switch {
	case c.UpdateBaseline && c.Baseline == "":
		return nil, diag.Errorf("", 0, "updating the baseline needs a file").WithFix("name one, or set baseline under [validate] in atlas.toml").WithOption("baseline")
	case !errors.Is(err, fs.ErrNotExist):
		return accepted, err
	case !c.UpdateBaseline:
		return nil, diag.From(err).WithFix("make the baseline first").WithOption("update-baseline")
	}
	return nil, nil
}

func (c *Checker) applyBaseline(accepted baseline, result *Result) {
	paths := map[string]bool{}
	for _, path := range result.Checked {
		paths[stored(files.Abs(path))] = true
	}
	checked := func(a subject) bool {
		rule, err := FindRule(a.Rule)
		return paths[a.Path] && (err != nil || c.severity(a.Path, rule) != diag.Off && !(c.NoPixels && rule.usesPixels()))
	}
	if c.UpdateBaseline {
		updated := accepted.updated(result.Findings, checked)
		if err := updated.write(c.Baseline); err != nil {
			*result = Result{Problems: append(result.Problems, err)}
			return
		}
		accepted = updated
	}
	found := result.Findings
	result.Findings, result.Fixed = accepted.filter(found, checked)
	result.Accepted = len(found) - len(result.Findings)
}

// checkSelection checks each plist, on all cores, and then looks across them.
func (c Checker) checkSelection(selected *game.Selection) Result {
	c.NoPixels = c.NoPixels || !slices.ContainsFunc(selected.Paths(), c.usesPixels)
	progress := c.Game.Start("checking", len(selected.Files))
	defer progress.Done()
	digests := parallel.Map(selected.Paths(), func(path string) *digest {
		defer progress.Add(1)
		return c.checkPlist(path)
	})
	t := newTree(&c, digests, selected.Ignored)
	for _, t.rule = range rules {
		if t.rule.checkTree != nil && (!t.rule.Pixels || !c.NoPixels) {
			t.rule.checkTree(t)
		}
	}
	result := Result{Problems: selected.Problems}
	hasAtlas := slices.ContainsFunc(digests, func(d *digest) bool { return d.kind == plistfmt.KindAtlas })
	for i, d := range digests {
		switch {
		case d.err != nil:
			result.Problems = append(result.Problems, d.err)
		case d.kind == plistfmt.KindAtlas:
			result.Atlases, result.Checked = result.Atlases+1, append(result.Checked, d.Path)
		case d.kind == plistfmt.KindAnimations && hasAtlas:
			result.Animations, result.Checked = result.Animations+1, append(result.Checked, d.Path)
		case selected.Files[i].Named:
			result.Problems = append(result.Problems, plistfmt.WrongKind(d.Path, d.kind, plistfmt.KindAtlas))
		default:
			result.OtherPlists++
		}
		slices.SortFunc(d.findings, func(a, b diag.Diagnostic) int {
			return cmp.Or(cmp.Compare(a.Line, b.Line), cmp.Compare(b.Severity, a.Severity),
				cmp.Compare(a.Rule, b.Rule), cmp.Compare(a.Frame, b.Frame), cmp.Compare(a.Message, b.Message))
		})
		result.Findings = append(result.Findings, d.findings...)
	}
	return result
}

func (c *Checker) checkPlist(path string) *digest {
	d := &digest{Path: path}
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
	p := newPass(c, d, sheet, err)
	for _, p.rule = range rules {
		if p.rule.check != nil && (!p.rule.Pixels || p.image != nil) && c.severity(path, p.rule) != diag.Off {
			p.rule.check(p)
		}
	}
	p.fillDigest()
	return d
}

// usesPixels reports whether decoding would serve any rule that is on for a plist.
func (c *Checker) usesPixels(path string) bool {
	return slices.ContainsFunc(rules, func(r Rule) bool { return r.usesPixels() && c.severity(path, r) != diag.Off })
}

func (c *Checker) severity(path string, rule Rule) diag.Severity {
	return c.Severity(c.Game, path, rule)
}

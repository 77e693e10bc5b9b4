// Package lint finds what is wrong with a game's atlases, and says what
// cocos2d-x would do about each fault.
//
// [Rules] lists what is looked for, and a [Checker] looks.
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
)

// A Checker runs the rules. The zero value runs them all, for an unchanged
// engine on a GPU with every format.
type Checker struct {
	Game *game.Game // may be nil
	// NoPixels reads only the headers of textures, and skips the rules that need more.
	NoPixels bool
	// Severity, if set, says how much a rule matters in a file. Off skips it there.
	Severity func(path string, rule Rule) diag.Severity
	// Elsewhere lists plists that are not checked, but whose frames an animation may name.
	Elsewhere []string
	// Progress, if set, is called after each plist, from any goroutine.
	Progress func()
}

// A Result is the outcome of a check.
type Result struct {
	Findings []diag.Diagnostic // by path, then line
	Plists   []Plist           // one for each path, in the order given
}

// A Plist says what became of one file.
type Plist struct {
	Path string
	// Kind is KindAtlas also for a file too damaged to tell. Only atlases and animations are checked.
	Kind plistfmt.Kind
	// Err is why the file could not be opened. Damage is a finding, not an error.
	Err error
}

// Check runs the rules on each plist, on all cores, and then across them. It
// holds one texture for each core, and a short record for each frame.
func (c Checker) Check(paths []string) Result {
	c.Game = cmp.Or(c.Game, &game.Game{})
	c.NoPixels = c.NoPixels || !slices.ContainsFunc(paths, c.usesPixels)
	digests := parallel.Map(paths, c.checkPlist)
	var result Result
	for _, d := range digests {
		result.Plists = append(result.Plists, d.Plist)
	}
	slices.SortStableFunc(digests, func(a, b *digest) int { return cmp.Compare(a.Path, b.Path) })
	t := newTree(&c, digests)
	for _, t.rule = range rules {
		if t.rule.checkTree != nil && (!t.rule.Pixels || !c.NoPixels) {
			t.rule.checkTree(t)
		}
	}
	for _, d := range digests {
		slices.SortFunc(d.findings, func(a, b diag.Diagnostic) int {
			return cmp.Or(cmp.Compare(a.Line, b.Line), cmp.Compare(b.Severity, a.Severity),
				cmp.Compare(a.Rule, b.Rule), cmp.Compare(a.Frame, b.Frame), cmp.Compare(a.Message, b.Message))
		})
		result.Findings = append(result.Findings, d.findings...)
	}
	return result
}

func (c *Checker) checkPlist(path string) *digest {
	if c.Progress != nil {
		defer c.Progress()
	}
	d := &digest{Plist: Plist{Path: path}}
	data, err := files.Read(path, limit.PlistBytes)
	if err != nil {
		d.Err = err
		return d
	}
	sheet, err := plistfmt.Parse(path, data)
	if other, ok := errors.AsType[*plistfmt.KindError](err); ok {
		if d.Kind = other.Kind; d.Kind == plistfmt.KindAnimations {
			d.animations, d.Err = plistfmt.ParseAnimations(path, data)
		}
		return d
	}
	d.Kind = plistfmt.KindAtlas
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
	return slices.ContainsFunc(rules, func(r Rule) bool { return (r.Pixels || r.MoreWithPixels) && c.severity(path, r) != diag.Off })
}

func (c *Checker) severity(path string, rule Rule) diag.Severity {
	if c.Severity == nil {
		return rule.Severity
	}
	return c.Severity(path, rule)
}

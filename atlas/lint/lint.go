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

	"github.com/atlas/atlas/atlas"
	"github.com/atlas/atlas/atlas/game"
	"github.com/atlas/atlas/diag"
	"github.com/atlas/atlas/texture"
)

// A Checker runs the rules. The zero value runs them all, for an unchanged
// engine on a GPU with every format.
type Checker struct {
	Game *game.Game // may be nil
	Policy
	// NoPixels reads only the headers of textures, and skips the rules that need more.
	NoPixels bool
	// AlphaTwins says that the game's sprites choose their shader anew with each texture, so that they read a twin.
	AlphaTwins bool
	// UpdateBaseline accepts all that is found, and writes it to the baseline.
	UpdateBaseline bool
	// Repair first mends, in the files themselves, the faults that have one right answer.
	Repair bool

	// Index, if set, spares the check a scan of the game. It does not go with Repair.
	Index *game.Index
	// Visit, if set, is given each atlas as the engine reads it, with the first texture that the
	// game loads for it. The pixels are nil unless the check decoded them. A damaged plist
	// has no frames, and its error in place of a texture. Calls are concurrent.
	Visit func(a *atlas.Atlas, pixels *texture.Image)
}

// A Result is the outcome of a check.
type Result struct {
	Findings []diag.Diagnostic // by path, then line; without those that the baseline accepts
	Failed   bool              // one of them is as severe as Policy.FailOn
	Repairs  []diag.Diagnostic // what was mended, as notes
	Checked  []string          // the files; none if the check could not be made
	Problems []error           // what could not be checked. Damage is a finding, not a problem
	Tally
}

// A Tally counts what a check looked at, and what the baseline took out.
type Tally struct {
	Atlases     int `json:"atlasCount"`
	Animations  int `json:"animationPlists"`
	OtherPlists int `json:"otherPlists"`
	OtherFiles  int `json:"otherFiles"` // UI files, fonts, maps, particles and code whose uses were checked
	Accepted    int `json:"accepted"`   // findings that the baseline holds
	Fixed       int `json:"fixed"`      // entries of the baseline that were not found again
}

// Check runs the rules on the files, folders and globs that paths name. It
// holds one texture for each core, and a short record for each frame.
func (c Checker) Check(paths []string) Result {
	c.Game = cmp.Or(c.Game, &game.Game{})
	accepted, err := c.openBaseline()
	if err := cmp.Or(c.checkRuleIDs(), err); err != nil {
		return Result{Problems: []error{err}}
	}
	selected := c.Game.Select(paths, game.NamesArt)
	r := newRun(c, selected)
	var repairs []diag.Diagnostic
	if c.Repair {
		if repairs = r.repairAll(); len(repairs) > 0 {
			r = newRun(c, selected)
		}
	}
	result := r.check()
	result.Repairs = repairs
	if len(result.Checked) == 0 {
		selected.Problems, selected.OtherPlists = result.Problems, result.OtherPlists
		return Result{Problems: []error{selected.Empty("atlas")}}
	}
	c.applyBaseline(accepted, r.covered(), &result)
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

func (c *Checker) applyBaseline(accepted baseline, covered map[string]bool, result *Result) {
	checked := func(a subject) bool {
		rule, err := FindRule(a.Rule)
		return covered[a.Path] && (err != nil || c.runs(a.Path, rule) && (!c.NoPixels || !rule.usesPixels()))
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

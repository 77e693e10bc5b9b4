package lint

import (
	"cmp"
	"errors"
	"io/fs"
	"slices"

	"github.com/atlas/atlas/atlas/game"
	"github.com/atlas/atlas/diag"
)

// A Policy says how much each finding matters to a project. The zero value runs every rule, and fails on an error.
type Policy struct {
	Severities map[string]diag.Severity // by rule id, in place of the rules' own
	Overrides  []Override               // the last one that applies wins
	// Only and Skip hold rule ids. Only also runs a rule that Severities turns off.
	Only, Skip []string
	// FailOn is the least severity that fails a check. Zero means Error.
	FailOn diag.Severity
	// Baseline is the path of a file of accepted findings, or empty.
	Baseline string
}

// An Override gives rules other severities in some files.
type Override struct {
	Paths      []game.Pattern
	Severities map[string]diag.Severity
}

// Severity says how much a rule matters in a file. Off means that it does not run there.
func (p Policy) Severity(g *game.Game, path string, rule Rule) diag.Severity {
	if len(p.Only) > 0 && !slices.Contains(p.Only, rule.ID) || slices.Contains(p.Skip, rule.ID) {
		return diag.Off
	}
	for _, o := range slices.Backward(p.Overrides) {
		if s, ok := o.Severities[rule.ID]; ok && g.Matches(o.Paths, path) {
			return s
		}
	}
	if s, ok := p.Severities[rule.ID]; ok && (s != diag.Off || len(p.Only) == 0) {
		return s
	}
	return rule.Severity
}

func (p Policy) fails(s diag.Severity) bool { return s >= cmp.Or(p.FailOn, diag.Error) }

func (p Policy) checkRuleIDs() error {
	for _, id := range slices.Concat(p.Only, p.Skip) {
		if _, err := FindRule(id); err != nil {
			return err
		}
	}
	return nil
}

// AcceptsMissingTexture returns a test of whether a plist passes a check without its texture: by
// its severity, or by the baseline. A baseline that has not been written yet accepts nothing.
func (p Policy) AcceptsMissingTexture(g *game.Game) (func(plist string) bool, error) {
	accepted, err := readBaseline(p.Baseline)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	return func(plist string) bool {
		missing := diag.Diagnostic{Rule: textureMissing.ID, Path: plist, Severity: p.Severity(g, plist, textureMissing)}
		return !p.fails(missing.Severity) || accepted[entryOf(missing)] > 0
	}, nil
}

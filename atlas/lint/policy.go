package lint

import (
	"cmp"
	"errors"
	"io/fs"
	"slices"

	"github.com/atlas/atlas/atlas/game"
	"github.com/atlas/atlas/diag"
	"github.com/atlas/atlas/texture"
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

// record adds a finding of a rule to a list, unless the rule is off in its file.
func (p Policy) record(list []diag.Diagnostic, g *game.Game, rule Rule, f diag.Diagnostic) []diag.Diagnostic {
	if f.Rule, f.Severity, f.Err = rule.ID, p.Severity(g, f.Path, rule.at(f.Severity)), nil; f.Severity == diag.Off {
		return list
	}
	return append(list, f)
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

// Accepts returns a test of whether a file passes a check although its texture is missing
// ([fs.ErrNotExist]) or has no key ([texture.ErrMissingKey]): by its severity, or by the baseline.
// A baseline that has not been written yet accepts nothing.
func (p Policy) Accepts(g *game.Game) (func(path string, cause error) bool, error) {
	accepted, err := readBaseline(p.Baseline)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	worst := map[subject]diag.Severity{}
	for s, severities := range accepted {
		s.Frame = ""
		worst[s] = max(worst[s], slices.Max(severities))
	}
	return func(path string, cause error) bool {
		rule := textureMissing
		switch {
		case errors.Is(cause, texture.ErrMissingKey):
			rule = unchecked.at(diag.Error)
		case !errors.Is(cause, fs.ErrNotExist):
			return false
		case game.NamesArt(path) && !game.IsPlist(path):
			rule = missingFile
		}
		severity := p.Severity(g, path, rule)
		return !p.fails(severity) || worst[subjectOf(diag.Diagnostic{Rule: rule.ID, Path: path})] >= severity
	}, nil
}

package lint

import (
	"cmp"
	"slices"
	"strings"

	"github.com/atlas/atlas/diag"
	"github.com/atlas/atlas/internal/suggest"
)

// A Rule is one kind of fault.
type Rule struct {
	ID       string        `json:"id"`
	Severity diag.Severity `json:"severity"` // unless a Policy says otherwise
	Summary  string        `json:"summary"`  // what it finds, in a line
	Doc      string        `json:"doc"`      // what the engine does, what is let pass, and the fix, in paragraphs
	Pixels   bool          `json:"pixels"`   // it needs the decoded texture, so Checker.NoPixels skips it
	// MoreWithPixels marks a rule that runs without the decoded texture, but sees less.
	MoreWithPixels bool `json:"moreWithPixels"`

	header bool // it needs the header of the texture

	// A rule has one or both of these.
	check     func(*pass)
	checkTree func(*tree)
}

// at returns the rule with another severity of its own, for a finding that is worse or milder than its others.
func (r Rule) at(severity diag.Severity) Rule {
	r.Severity = cmp.Or(severity, r.Severity)
	return r
}

func (r Rule) readsTexture() bool { return r.header || r.usesPixels() }
func (r Rule) usesPixels() bool   { return r.Pixels || r.MoreWithPixels }

var rules = []Rule{
	unreadable, badFormat, missingKey, badGeometry, duplicateFrame, aliasConflict,
	textureMissing, textureCase, frameOutside, badPolygon, textureUnsupported, missingFrame, missingFile, fileCase, twinIgnored,

	nameCollision, sizeMismatch, frameOverlap, badTrim, duplicateKey, keyIgnored, platform, textureFlipped, textureMisdrawn,
	textureStale, bleed, darkFringe, doublePremultiply, notPremultiplied, alphaLost, ninePatch, uvOutside, meshAndQuad, wrongPlist, trimmedBar,

	duplicateArt, wastedSpace, pixelFormatIgnored, unchecked,
}

// Rules lists every rule, the most severe first.
func Rules() []Rule {
	list := slices.Clone(rules)
	for i := range list {
		list[i].Doc = unwrap.Replace(list[i].Doc)
	}
	return list
}

// unwrap makes each paragraph one line, for whoever shows it to wrap.
var unwrap = strings.NewReplacer("\n\n", "\n\n", "\n", " ")

// FindRule returns the rule with an id. The error suggests the nearest.
func FindRule(id string) (Rule, error) {
	var ids []string
	for _, rule := range rules {
		if rule.ID == id {
			rule.Doc = unwrap.Replace(rule.Doc)
			return rule, nil
		}
		ids = append(ids, rule.ID)
	}
	unknown := diag.Errorf("", 0, "there is no rule %q", id)
	if nearest, ok := suggest.Nearest(id, slices.Values(ids)); ok {
		return Rule{}, unknown.WithFix("did you mean %q?", nearest)
	}
	return Rule{}, unknown.WithFix("see the list of rules").WithOption("rules")
}

package game

import (
	"slices"
	"strings"
)

// A label is a name by which another file can reach a use: that of a widget, or of a constant.
type label struct {
	name string
	use  Use
}

func (r *reading) label(name string, use Use) {
	if name != "" && use.Name != "" && (use.Kind == KindFrame || use.Kind == KindTexture || use.Kind == kindAny) {
		use.From, use.Name, use.With = r.path, strings.Clone(use.Name), strings.Clone(use.With)
		r.labels = append(r.labels, label{strings.Clone(name), use})
	}
}

// A reference is a use in code whose Name is a label.
type reference struct {
	use Use
	to  referent
}

type referent uint8

const (
	toArt referent = iota
	toWidget
	toConstant
)

// mostLabels is how many strings a label may stand for. Past that it is a common word, such as icon.
const mostLabels = 4

// labelled has what each label of a game stands for.
type labelled map[labelKey][]Use

type labelKey struct {
	name string
	to   referent
	in   string // the UI file, or empty for anywhere
}

func (all labelled) add(r *reading) {
	to := toWidget
	if readerOf(r.path).class == code {
		to = toConstant
	}
	for _, l := range r.labels {
		keys := []labelKey{{l.name, to, ""}}
		if to == toWidget {
			keys = append(keys, labelKey{l.name, to, r.path})
		}
		for _, key := range keys {
			uses := all[key]
			if len(uses) <= mostLabels*mostLabels && !slices.ContainsFunc(uses, func(u Use) bool { return u.Name == l.use.Name }) {
				all[key] = append(uses, l.use)
			}
		}
	}
}

// follow turns a script's references into uses of the art. A widget is
// looked for in the UI files that the script names, and failing that in all.
func (all labelled) follow(r *reading) (uses []Use) {
	var screens []string
	for _, use := range r.uses {
		if use.Kind == KindFile && use.Found != "" && !slices.Contains(screens, use.Found) {
			screens = append(screens, use.Found)
		}
	}
	for _, ref := range r.references {
		var targets []Use
		for _, screen := range screens {
			targets = append(targets, all[labelKey{ref.use.Name, ref.to, screen}]...)
		}
		if anywhere := all[labelKey{ref.use.Name, ref.to, ""}]; targets == nil && (ref.to == toWidget || len(anywhere) <= mostLabels) {
			targets = anywhere
		}
		for _, target := range targets {
			use := ref.use
			use.Name, use.Certainty = target.Name, Possible
			if ref.to == toWidget || use.Kind != KindFrame {
				use.Kind = target.Kind
			}
			if use.As != AsCode {
				use.Needs |= NeedsLayout // which counts only if the name is a file's
			}
			uses = append(uses, use)
		}
	}
	return uses
}

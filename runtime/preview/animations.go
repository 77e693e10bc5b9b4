package preview

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"github.com/atlas/atlas/atlas/game"
	"github.com/atlas/atlas/diag"
	"github.com/atlas/atlas/internal/plain"
	"github.com/atlas/atlas/internal/suggest"
	"github.com/atlas/atlas/plistfmt"
)

// chooseAnimation takes the steps of the named animations, one after another.
func (s *atlasSet) chooseAnimation(o Options) (chosen []chosenFrame, err error) {
	list, err := plistfmt.ReadAnimations(o.Path)
	if err != nil {
		return nil, err
	}
	steps, err := stepsOf(list, o.Names)
	if err != nil {
		return nil, diag.At(o.Path, 0, err)
	}
	paths := o.Atlases
	if len(paths) == 0 {
		for _, sheet := range o.Game.AnimationSheets(o.Path, list) {
			if paths = append(paths, sheet.Path); sheet.Misspelt {
				s.warnings.add(diag.Warningf(o.Path, 0, "it spells %s otherwise, so Android, iOS and Linux will not find that", sheet.Path).WithFix("rename one of them"))
			}
		}
	}
	if err := s.load(paths...); err != nil {
		if len(o.Atlases) > 0 {
			return nil, err
		}
		fault := diag.At(o.Path, 0, err)
		if fault.Fix == "" {
			fault = fault.WithFix("name its atlases yourself").WithOption("atlas")
		}
		return nil, fault
	}
	var misses []diag.Diagnostic
	for _, step := range steps {
		if frame := s.frames[step.Frame]; frame != nil {
			chosen = append(chosen, chosenFrame{step.Frame, frame, float64(step.Seconds)})
		} else {
			misses = append(misses, diag.Errorf(o.Path, step.Line, "no loaded atlas has the frame %q", step.Frame))
		}
	}
	switch {
	case len(misses) > 0 && len(chosen) == 0:
		return nil, misses[0].WithFix("add its atlas").WithOption(atlasOption(o.Game, o.Path, steps[0].Frame))
	case len(misses) > 0:
		misses[0].Message += ", so the preview skips " + plain.Count(len(misses), "step") + " as " + o.Game.Engine.Version.Title() + " does"
		s.warnings.add(misses[0].WithFix("add its atlas").WithOption("atlas"))
	}
	return chosen, nil
}

// atlasOption looks for a frame near a list of animations, which need not name its atlases.
func atlasOption(g *game.Game, listPath, frame string) string {
	near := g.Select([]string{filepath.Dir(listPath)}, game.IsPlist).Files
	for _, file := range near {
		if slices.Contains(Names(file.Path), frame) {
			return "atlas " + file.Path
		}
	}
	return "atlas"
}

func stepsOf(list *plistfmt.AnimationList, wanted []string) (steps []plistfmt.AnimationStep, err error) {
	names := animationNames(list)
	if len(names) == 0 {
		return nil, diag.Errorf("", 0, "it lists no animations").WithFix("export it again")
	}
	const mostListed = 12
	known := "it has " + plain.List(names, "and")
	if len(names) > mostListed {
		known = "it has " + strings.Join(names[:mostListed], ", ") + plain.AndMore(len(names)-mostListed)
	}
	if len(wanted) == 0 {
		if wanted = names; len(names) > 1 {
			return nil, diag.Errorf("", 0, "say which animation to draw, as a further argument").WithFix("%s", known)
		}
	}
	for _, name := range wanted {
		i := slices.Index(names, name)
		if i < 0 {
			return nil, diag.Errorf("", 0, "no animation is named %q", name).WithFix("%s", cmp.Or(suggest.Fix(name, slices.Values(names)), known))
		}
		steps = append(steps, list.Animations[i].Steps...)
	}
	return steps, nil
}

func animationNames(list *plistfmt.AnimationList) (names []string) {
	for _, animation := range list.Animations {
		names = append(names, animation.Name)
	}
	return names
}

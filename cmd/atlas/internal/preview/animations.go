package preview

import (
	"cmp"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/atlas/atlas/atlas/game"
	"github.com/atlas/atlas/diag"
	"github.com/atlas/atlas/internal/files"
	"github.com/atlas/atlas/internal/plain"
	"github.com/atlas/atlas/internal/suggest"
	"github.com/atlas/atlas/plistfmt"
)

// chooseAnimation takes the steps of the named animations, one after another.
func (l *library) chooseAnimation(o Options) (chosen []choice, err error) {
	list, err := plistfmt.ReadAnimations(o.Path)
	if err != nil {
		return nil, err
	}
	steps, err := stepsOf(list, o.Names)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", o.Path, err)
	}
	paths := o.Atlases
	if len(paths) == 0 {
		for _, sheet := range list.Sheets {
			paths = append(paths, files.Slash(filepath.Join(filepath.Dir(o.Path), files.FromWindows(sheet))))
		}
	}
	if err := l.load(o, paths...); err != nil {
		if len(o.Atlases) > 0 {
			return nil, err
		}
		return nil, fmt.Errorf("%s: loading its atlases, which --atlas can replace: %w", o.Path, err)
	}
	var misses []error
	for _, step := range steps {
		if frame := l.frames[step.Frame]; frame != nil {
			chosen = append(chosen, choice{step.Frame, frame, float64(step.Seconds)})
		} else {
			misses = append(misses, diag.Errorf(o.Path, step.Line, "no loaded atlas has the frame %q", step.Frame))
		}
	}
	switch {
	case len(misses) > 0 && len(chosen) == 0:
		return nil, fmt.Errorf("%w; %s", misses[0], atlasHint(o.Game, o.Path, steps[0].Frame))
	case len(misses) > 0:
		o.Warn("%v; like the engine, the preview skips %s, unless --atlas adds their atlas", misses[0], plain.Count(len(misses), "step"))
	}
	return chosen, nil
}

// atlasHint looks for a frame near a list of animations, which need not name its atlases.
func atlasHint(g *game.Game, listPath, frame string) string {
	near := g.Select([]string{filepath.Dir(listPath)}, game.IsPlist).Files
	for _, file := range near {
		if slices.Contains(Names(file.Path), frame) {
			return "add its atlas, such as --atlas " + file.Path
		}
	}
	return "add its atlas with --atlas"
}

func stepsOf(list *plistfmt.AnimationList, wanted []string) (steps []plistfmt.AnimationStep, err error) {
	names := animationNames(list)
	if len(names) == 0 {
		return nil, errors.New("it lists no animations; export it again")
	}
	const mostListed = 12
	known := "; it has " + plain.List(names, "and")
	if len(names) > mostListed {
		known = "; it has " + strings.Join(names[:mostListed], ", ") + plain.AndMore(len(names)-mostListed)
	}
	if len(wanted) == 0 {
		if wanted = names; len(names) > 1 {
			return nil, errors.New("say which animation to draw, as a further argument" + known)
		}
	}
	for _, name := range wanted {
		i := slices.Index(names, name)
		if i < 0 {
			return nil, fmt.Errorf("no animation is named %q%s", name, cmp.Or(suggest.Hint(name, slices.Values(names)), known))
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

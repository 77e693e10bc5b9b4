package main

import (
	"errors"
	"fmt"
	"strings"

	"github.com/atlas/atlas/atlas"
	"github.com/atlas/atlas/internal/files"
	"github.com/atlas/atlas/internal/parallel"
	"github.com/atlas/atlas/internal/plain"
	"github.com/atlas/atlas/plistfmt"
)

func isPlist(path string) bool { return files.HasExt(path, ".plist") }

// find expands the PATH arguments, less what atlas.toml ignores, and reports those that lead nowhere.
func (a *app) find(args []string, keep func(path string) bool) []files.Found {
	all, problems := files.Expand(args, keep)
	a.problems(problems)
	var found []files.Found
	for _, file := range all {
		if a.config.Ignores(file) {
			a.ignored = append(a.ignored, file.Path)
		} else {
			found = append(found, file)
		}
	}
	return found
}

// eachAtlas opens the atlases among found on all cores, and returns what work
// makes of each, in path order. Only those results stay in memory. It reports
// the plists that it cannot read, and counts those that are not atlases.
func eachAtlas[R any](a *app, found []files.Found, work func(*atlas.Atlas) R) (results []R, otherPlists int) {
	type outcome struct {
		result R
		err    error
	}
	progress := a.progress("reading", len(found))
	outcomes := parallel.Map(found, func(file files.Found) outcome {
		defer progress.Add(1)
		opened, err := a.loader.Open(file.Path)
		if err != nil {
			return outcome{err: err}
		}
		return outcome{result: work(opened)}
	})
	progress.Done()
	for i, o := range outcomes {
		_, otherKind := errors.AsType[*plistfmt.KindError](o.err)
		switch {
		case o.err == nil:
			results = append(results, o.result)
		case otherKind && !found[i].Named:
			otherPlists++
		default:
			a.problem(o.err)
		}
	}
	return results, otherPlists
}

// nothingFound is how a command ends when it has nothing to work on. If a
// problem with an input already explains that, it adds nothing.
func (a *app) nothingFound(what string, args []string, otherPlists int) error {
	if a.hadProblem {
		return nil
	}
	others := ""
	if otherPlists > 0 {
		others = fmt.Sprintf(", only %s of another kind", plain.Count(otherPlists, "plist"))
	}
	if len(a.ignored) > 0 {
		others += fmt.Sprintf(" (%s ignores %s)", a.config.Path, plain.Count(len(a.ignored), "file"))
	}
	return fmt.Errorf("found no %s in %s%s; name a file, or a folder that holds some", what, strings.Join(args, ", "), others)
}

package shrink

import (
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/atlas/atlas/diag"
	"github.com/atlas/atlas/internal/files"
	"github.com/atlas/atlas/internal/incremental"
	"github.com/atlas/atlas/internal/parallel"
	"github.com/atlas/atlas/texture"
)

// sumTree returns an error for each file that cannot be read, and so not even copied.
func (r *run) sumTree() (problems []error) {
	sums, errs := make([]string, len(r.tree)), make([]error, len(r.tree))
	parallel.Each(len(r.tree), func(i int) { sums[i], errs[i] = r.state.Sum(r.tree[i].Real) })
	r.sums = map[string]string{}
	for i, file := range r.tree {
		if errs[i] == nil {
			r.sums[file.Name] = sums[i]
		} else {
			problem := diag.From(errs[i])
			problem.Path = r.input(file.Name)
			problems = append(problems, problem)
		}
	}
	return problems
}

// planJobs makes a job for each texture. It takes the files that a scan of the game would meet, and read.
func (r *run) planJobs(met, read []string) error {
	textures := slices.DeleteFunc(slices.Sorted(maps.Keys(r.sums)), func(name string) bool {
		return !texture.HasExtension(name) || strings.HasSuffix(name, texture.TwinSuffix) || strings.Contains("/"+name, "/.")
	})
	if len(textures) == 0 {
		return diag.Errorf("", 0, "found no textures in %s", r.dir).WithFix("name the game's resource folder")
	}
	settings, here := r.game.Options, files.Abs(".")
	settings.Warn, settings.Progress = nil, nil
	inTree := func(path string) string { return r.sums[strings.TrimPrefix(path, r.dir+"/")] }
	sums := parallel.Map(read, func(path string) string {
		sum := inTree(path)
		if !filepath.IsAbs(path) {
			path = filepath.Join(here, path)
		}
		if sum == "" {
			sum, _ = r.state.Sum(path) // the scan reports a file that it cannot read
		}
		return sum
	})
	for _, name := range textures {
		sums = append(sums, name, r.sums[name])
	}
	key := incremental.Key(settings, strings.Join(met, "\x00"), strings.Join(sums, "\x00"))
	stored, current := r.state.Current("needs", key)
	if !current {
		stored.Needs, stored.Doubts = r.findNeeds(textures), r.repacker().Index.Doubts()
		if err := r.state.Record("needs", key, stored); err != nil {
			return err
		}
	}
	r.doubts = stored.Doubts

	common := incremental.Key(r.dir, r.engine, r.game.Key, r.opts.AlphaTwins, r.opts.PremultipliedASTC, r.opts.Effort, r.hasAstcenc)
	r.jobs = parallel.Map(textures, func(name string) *job {
		j := &job{run: r, name: name, needs: stored.Needs[name]}
		paths := append([]string{r.input(name)}, j.Plists...)
		j.goal = r.opts.goalFor(r.game, paths)
		j.keep = matchesAny(r.game, r.opts.Keep, paths) || !r.game.Matches(r.game.Ignore, r.dir) && matchesAny(r.game, r.game.Ignore, paths)
		inputs := []string{common, r.sums[name]}
		for _, plist := range j.Plists {
			sum := inTree(plist)
			if sum == "" {
				sum, _ = r.state.Sum(plist)
			}
			inputs = append(inputs, sum)
		}
		j.inputs = incremental.Key(inputs, j.needs, j.keep)
		return j
	})
	return nil
}

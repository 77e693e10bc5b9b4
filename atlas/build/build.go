// Package build makes a project's atlases from its art, for each scale and
// platform. It redoes only what has changed, and writes all of that or nothing.
//
// A [Project] lists atlases, or TexturePacker's .tps files. [Run] builds it
// once, and [Watch] whenever its files are saved.
package build

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/atlas/atlas/atlas/game"
	"github.com/atlas/atlas/atlas/pack"
	"github.com/atlas/atlas/diag"
	"github.com/atlas/atlas/internal/files"
	"github.com/atlas/atlas/internal/incremental"
	"github.com/atlas/atlas/internal/parallel"
)

// Options say what to build.
type Options struct {
	// Game has the engine, the key, and the folder that patterns start at.
	Game game.Options
	// Names, Scales and Platforms choose among the atlases and their targets. An empty list means all.
	Names, Scales, Platforms []string
	// Check changes nothing, and fills in [Result.Stale].
	Check bool
	// Force writes although something is lost, or a setting of a TexturePacker project is not followed.
	Force bool
}

// Result says what a build did.
type Result struct {
	Targets []Outcome `json:"targets"`
	// Stale lists what a check would make, change or remove.
	Stale []string `json:"stale"`
	// Removed lists the outputs of earlier builds that nothing makes any more.
	Removed  []string          `json:"removed"`
	Warnings []diag.Diagnostic `json:"-"`
}

// An Outcome is one target of one atlas.
type Outcome struct {
	Name     string `json:"name"`
	Scale    string `json:"scale"`
	Platform string `json:"platform"`
	// Built is false if its art, its settings and its files were as the last build left them.
	Built bool        `json:"built"`
	Pages []pack.Page `json:"pages"`
}

// Idle reports whether there was nothing to do.
func (r *Result) Idle() bool {
	return len(r.Removed) == 0 && !slices.ContainsFunc(r.Targets, func(o Outcome) bool { return o.Built })
}

// A run is one build.
type run struct {
	Options
	project *Project
	game    *game.Game
	dir     string // where the state's paths start
	state   *incremental.State[[]pack.Page]
	outputs outputs
	claimed claims

	usesKeys sync.Map // by folder
	failed   atomic.Bool
}

// work is what a run finds out about a job, and makes of it.
type work struct {
	*job
	key    string
	pages  []pack.Page
	packed *pack.Result // nil if the job is up to date
	err    error
}

// Run builds a project. If any atlas fails, it changes no file, and the error joins those of all atlases.
func Run(ctx context.Context, project *Project, opts Options) (*Result, error) {
	r := &run{Options: opts, project: project, game: &game.Game{Options: opts.Game}, dir: filepath.Dir(project.State)}
	atlases, err := project.atlases(r.game)
	if err != nil {
		return nil, err
	}
	all, err := project.jobs(atlases)
	if err != nil {
		return nil, err
	}
	r.claimed = claims{}
	var plists []string
	for _, j := range all {
		plists = append(plists, j.Output)
		if err := r.claimed.add(j, pack.PagePath(j.Output, 0)); err != nil {
			return nil, err
		}
	}
	chosen, err := opts.choose(all)
	if err != nil {
		return nil, err
	}
	if err := r.game.Mend(plists...); err != nil {
		return nil, err
	}
	if r.state, err = incremental.Open[[]pack.Page](project.State, r.dir); err != nil {
		return nil, err
	}
	r.outputs = newOutputs(all)

	progress := r.game.Start("building", len(chosen))
	done := parallel.Map(chosen, func(j *job) *work {
		defer progress.Add(1)
		w := &work{job: j}
		if w.err = r.do(ctx, w); w.err != nil {
			r.failed.Store(true)
		}
		return w
	})
	progress.Done()
	if err := r.errorsOf(done); err != nil {
		return nil, err
	}
	return r.commit(done)
}

// do packs a job's atlas in memory, unless it is up to date.
func (r *run) do(ctx context.Context, w *work) (err error) {
	opts := r.packOptions(w.job)
	unfollowed, err := w.atlas.tps.unfollowed(r.game, w.atlas.Sources, r.Force)
	if err != nil {
		return err
	}
	if w.key, err = r.key(w.job, opts); err != nil {
		return err
	}
	if pages, ok := r.state.Current(w.name(), w.key); ok {
		w.pages = movePages(pages, func(stored string) string { return files.Slash(filepath.Join(r.dir, stored)) })
		return nil
	}
	plan, err := pack.PlanFiles(ctx, w.atlas.Sources, w.Output, opts)
	if err != nil || r.failed.Load() { // nothing will be written, and the plan has shown what is wrong with the art
		return err
	}
	if w.packed, err = plan.Build(ctx); err != nil {
		return err
	}
	w.pages, w.packed.Warnings = w.packed.Pages, append(unfollowed, w.packed.Warnings...)
	if again, _ := r.key(w.job, opts); again != w.key { // an image was saved between the hashing and the reading
		w.key = ""
	}
	return nil
}

func (r *run) packOptions(j *job) pack.Options {
	o, engine := j.Options, r.game.Engine
	o.Game, o.Force = r.game, r.Force
	o.Engine.Version = cmp.Or(o.Engine.Version, engine.Version)
	o.Engine.Device = cmp.Or(o.Engine.Device, engine.Device)
	o.Engine.DefaultFormat = cmp.Or(o.Engine.DefaultFormat, engine.DefaultFormat)
	if j.atlas.tps == nil { // which says for itself whether it is encrypted
		o.Key = cmp.Or(o.Key, r.game.Key)
	}
	o.Skip = func(image string) bool {
		return r.game.Matches(j.atlas.Exclude, image) || j.atlas.tps.ignores(image) || r.outputs.has(r.game, image) ||
			j.Options.Skip != nil && j.Options.Skip(image)
	}
	return o
}

// key stands for all that a job's outputs depend on. It is the same from any working folder.
func (r *run) key(j *job, opts pack.Options) (string, error) {
	inputs, err := pack.Inputs(j.atlas.Sources, opts)
	if err != nil {
		return "", err
	}
	var art strings.Builder
	for _, file := range inputs {
		sum, err := r.state.Sum(file.Path)
		if err != nil {
			return "", err
		}
		art.WriteString(r.stored(file.Path) + "\x00" + sum + "\x00")
	}
	if opts.Polygons {
		art.WriteString(r.usesKey(filepath.Dir(j.Output)))
	}
	opts.Texture, opts.Prefer = r.stored(opts.Texture), mapped(opts.Prefer, r.stored)
	settings, err := json.Marshal(opts)
	return incremental.Key(string(settings), r.stored(j.Output), mapped(j.atlas.Sources, r.stored), art.String()), err
}

// usesKey stands for the files that tell how the game around a folder uses its frames, which decides
// whether they may be polygons. The project's own outputs are left out, or a build would outdate itself.
func (r *run) usesKey(dir string) string {
	once, _ := r.usesKeys.LoadOrStore(dir, sync.OnceValue(func() string {
		_, read := r.game.Inputs(dir)
		var sums []string
		for _, path := range read {
			if !r.state.Wrote(path) && !r.claimed.has(path) {
				sum, _ := r.state.Sum(path) // a file that cannot be read tells nothing
				sums = append(sums, r.stored(path)+"\x00"+sum)
			}
		}
		slices.Sort(sums)
		return incremental.Key(sums)
	}))
	return once.(func() string)()
}

// stored spells a path from the state's folder.
func (r *run) stored(path string) string {
	if path == "" {
		return ""
	}
	rel, _ := files.Below(r.dir, path)
	return cmp.Or(rel, path)
}

func mapped(paths []string, change func(string) string) (changed []string) {
	for _, path := range paths {
		changed = append(changed, change(path))
	}
	return changed
}

func movePages(pages []pack.Page, move func(string) string) []pack.Page {
	pages = slices.Clone(pages)
	for i, page := range pages {
		pages[i].Plist, pages[i].Texture = move(page.Plist), move(page.Texture)
	}
	return pages
}

// errorsOf says each thing once, though it may have stopped every target of an atlas.
func (r *run) errorsOf(done []*work) error {
	var list []diag.Diagnostic
	for _, w := range done {
		for _, err := range split(w.err) {
			list = append(list, r.restate(w.job, diag.From(err)))
		}
	}
	var errs []error
	for _, d := range distinct(list) {
		errs = append(errs, d)
	}
	if len(errs) == 1 {
		return errs[0]
	}
	return errors.Join(errs...)
}

func split(err error) (errs []error) {
	joined, ok := err.(interface{ Unwrap() []error })
	if !ok {
		return slices.DeleteFunc([]error{err}, func(err error) bool { return err == nil })
	}
	for _, each := range joined.Unwrap() {
		errs = append(errs, split(each)...)
	}
	return errs
}

func distinct(list []diag.Diagnostic) []diag.Diagnostic {
	seen := map[string]bool{}
	return slices.DeleteFunc(list, func(d diag.Diagnostic) bool {
		again := seen[d.Error()]
		seen[d.Error()] = true
		return again
	})
}

// restate gives a diagnostic of package pack a place, and has its fix name a setting of the project.
func (r *run) restate(j *job, d diag.Diagnostic) diag.Diagnostic {
	if d.Path == "" {
		d.Path, d.Message = r.project.fileOf(j.atlas), j.String()+": "+d.Message
	}
	key, value, _ := strings.Cut(d.Option, " ")
	switch {
	case slices.Contains([]string{"", "force", "engine", "device", "ccz-key"}, key): // these belong to the run
		return d
	case j.atlas.tps != nil:
		d.Fix += " (in " + j.atlas.tps.path + ")"
	case value != "":
		d.Fix += " (" + key + ` = "` + value + `")`
	default:
		d.Fix += " (the key " + key + ")"
	}
	d.Option = ""
	return d
}

// commit writes what was packed, and removes what nothing makes any more.
func (r *run) commit(done []*work) (*Result, error) {
	result := &Result{}
	var packed []*pack.Result
	for _, w := range done {
		result.Targets = append(result.Targets, Outcome{w.atlas.Name, w.Scale, w.Platform, w.packed != nil, w.pages})
		for _, path := range w.files() {
			if err := r.claimed.add(w.job, path); err != nil {
				return nil, err
			}
		}
		if w.packed != nil {
			packed = append(packed, w.packed)
		}
	}
	// A check loses nothing, so what is in the way is only stale.
	owns := func(path string) bool { return r.Check || r.state.Wrote(path) }
	removed, err := (&pack.Writer{Game: r.game, Force: r.Force, DryRun: r.Check, Owns: owns}).Write(packed...)
	if err != nil {
		return nil, err
	}
	for _, w := range done {
		if w.packed == nil {
			continue
		}
		result.Stale = append(result.Stale, w.packed.Stale...)
		for _, d := range w.packed.Warnings {
			result.Warnings = append(result.Warnings, r.restate(w.job, d))
		}
		if !r.Check {
			if err := r.state.Record(w.name(), w.key, movePages(w.pages, r.stored), w.files()...); err != nil {
				return nil, err
			}
		}
	}
	result.Warnings = distinct(result.Warnings)

	r.state.PruneAmong(r.covers(done))
	if r.Check {
		stale := slices.DeleteFunc(r.state.Stale(), r.claimed.has)
		result.Stale = slices.Compact(slices.Sorted(slices.Values(append(result.Stale, mapped(stale, r.shown)...))))
		return result, nil
	}
	orphans, err := r.state.Close()
	result.Removed = slices.Sorted(slices.Values(append(removed, mapped(orphans, r.shown)...)))
	return result, err
}

// files lists a job's outputs. Of one that is up to date, only the pages are known.
func (w *work) files() (paths []string) {
	if w.packed == nil {
		for _, page := range w.pages {
			paths = append(paths, page.Plist, page.Texture)
		}
		return paths
	}
	for _, file := range w.packed.Files {
		paths = append(paths, file.Path)
	}
	return paths
}

// shown spells an absolute path as the project's other paths are spelled.
func (r *run) shown(path string) string { return files.Slash(filepath.Join(r.dir, r.stored(path))) }

// covers tells which of the state's jobs the run would have met, if the project still had them.
func (r *run) covers(done []*work) func(job string) bool {
	built := map[string]bool{}
	for _, w := range done {
		built[w.atlas.Name] = true
	}
	return func(job string) bool {
		atlas, _, _ := strings.Cut(job, "\t")
		return len(r.Scales)+len(r.Platforms) == 0 && (built[atlas] || len(r.Names) == 0 && !r.project.partial)
	}
}

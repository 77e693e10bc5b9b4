// Package shrink writes a copy of a game's resources that takes less texture
// memory, and that the game loads in place of the old one.
//
// Each texture is repacked if that is safe. It then gets the smallest format that the engine
// draws rightly for all its uses, and that meets the goal for quality. Files keep their names.
package shrink

import (
	"context"
	"errors"
	"image"
	"maps"
	"os"
	"path"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/atlas/atlas/atlas/game"
	"github.com/atlas/atlas/atlas/pack"
	"github.com/atlas/atlas/diag"
	"github.com/atlas/atlas/internal/files"
	"github.com/atlas/atlas/internal/incremental"
	"github.com/atlas/atlas/internal/parallel"
	"github.com/atlas/atlas/internal/plain"
	"github.com/atlas/atlas/texture"
)

// A run is one call of [Run].
type run struct {
	game       *game.Game
	engine     texture.Engine
	opts       Options
	hasAstcenc bool

	dir, realDir string
	out, realOut string
	tree         []game.TreeFile
	sums         map[string]string // of the files that can be read, by name
	state        *incremental.State[record]
	repacker     func() *pack.Repacker // reads the game when it is first called

	jobs              []*job
	doubts            []diag.Diagnostic // why some uses may be unknown
	written, replaced atomic.Int64
}

// Run shrinks the resources in dir into the folder out. It never changes dir. It redoes only what
// has changed since an earlier run, whose state it keeps in a hidden file beside out.
func Run(ctx context.Context, g *game.Game, dir, out string, opts Options) (*Result, error) {
	r := &run{game: g, engine: g.Engine, opts: opts.withDefaults(), dir: files.Slash(dir), realDir: files.Real(dir), out: files.Slash(out)}
	result := &Result{Output: r.out, MinPSNR: r.opts.MinPSNR, BudgetBytes: opts.Budget, run: r}
	if err := errors.Join(opts.Check(), r.check()); err != nil {
		return nil, err
	}
	result.Warnings = r.findEncoders()
	r.repacker = sync.OnceValue(func() *pack.Repacker {
		effort := pack.Fast // the next takes ten times as long, for under 1% of the atlases' memory
		if opts.Effort == texture.Best {
			effort = pack.Normal
		}
		return pack.NewRepacker(g.Scan(dir), pack.Options{Game: g, Key: g.Key, Engine: g.Engine, Effort: effort})
	})
	met, read := g.Inputs(dir) // first, since it mends what a killed repack has left
	if r.tree, result.Problems = g.Tree(dir); len(result.Problems) > 0 {
		return nil, errors.Join(result.Problems...) // the copy would lack a folder
	}
	if err := r.openOutput(); err != nil {
		return nil, err
	}
	result.Problems = r.sumTree()
	err := r.planJobs(met, read)
	if err == nil {
		result.LoweredTo, err = r.write(ctx)
	}
	if err == nil {
		r.state.Prune()
	}
	removed, closeErr := r.state.Close()
	if err := errors.Join(err, closeErr); err != nil {
		return nil, err
	}
	r.sumUp(result, removed)
	return result, nil
}

func (r *run) input(name string) string  { return path.Join(r.dir, name) }
func (r *run) output(name string) string { return path.Join(r.out, name) }

// size is that of an input, or zero.
func (r *run) size(name string) int64 {
	if info, err := os.Stat(r.input(name)); err == nil {
		return info.Size()
	}
	return 0
}

func (r *run) check() error {
	switch _, err := os.Stat(r.dir); {
	case err != nil:
		return files.Failure(r.dir, err)
	case !files.IsFolder(r.dir):
		return diag.Errorf(r.dir, 0, "is not a folder").WithFix("name the game's resource folder")
	case r.engine.Device == texture.AnyDevice && !r.opts.Lossless:
		return diag.Errorf("", 0, "the formats depend on the device").WithFix("name the least that the game runs on").WithOption("device android-etc1")
	case r.opts.AlphaTwins && !r.engine.Version.ReadsTwins():
		return diag.Errorf("", 0, "%s reads no alpha twin", r.engine.Version.Title()).WithFix("leave the twins out, or name the right engine")
	}
	return nil
}

// draws reports whether the engine loads such files.
func (r *run) draws(e texture.Encoding) bool {
	return r.engine.Check(e.Info("", image.Pt(8, 8))) == nil
}

func (r *run) findEncoders() (warnings []diag.Diagnostic) {
	astc := texture.Encoding{Container: texture.ASTC}
	if r.opts.Lossless || !r.engine.Device.Supports(texture.ASTC4x4) || !r.draws(astc) {
		return nil
	}
	if r.hasAstcenc = astc.Check() == nil; !r.hasAstcenc {
		return []diag.Diagnostic{diag.Warningf("", 0, "astcenc is not on the PATH, so ETC2 takes the place of ASTC").WithFix("install it from Arm's astc-encoder")}
	}
	if r.opts.PremultipliedASTC {
		return nil
	}
	advice := diag.Warningf("", 0, "%s loads ASTC as not premultiplied, so a PNG with alpha gets ETC2, which is larger", r.engine.Version.Title())
	advice.Severity = diag.Note
	return []diag.Diagnostic{advice.WithFix("have the game call setCompressedImagesHavePMA for ASTC, and say so").WithOption("premultiplied-astc")}
}

// write decides on every texture, and makes the output agree.
func (r *run) write(ctx context.Context) (loweredTo float64, err error) {
	if err = r.each(ctx, "shrinking", r.jobs, (*job).settle); err != nil {
		return 0, err
	}
	if r.opts.Budget > 0 {
		loweredTo, err = r.fitBudget(ctx)
	} else if r.limitsDownload() {
		err = r.fitDownload(ctx)
	}
	if err == nil {
		err = r.each(ctx, "checking", r.jobs, (*job).ensure)
	}
	if err != nil {
		return 0, err
	}
	others := r.otherFiles()
	progress := r.game.Start("copying", len(others))
	defer progress.Done()
	return loweredTo, parallel.Try(len(others), func(i int) error {
		defer progress.Add(1)
		step, key := "copy "+others[i], r.sums[others[i]]
		if _, current := r.state.Current(step, key); current {
			return nil
		}
		return errors.Join(r.commit(step, key, others[i:i+1], nil), ctx.Err())
	})
}

// otherFiles lists the files that belong to no job.
func (r *run) otherFiles() []string {
	others := maps.Clone(r.sums)
	for _, j := range r.jobs {
		delete(others, j.name)
		delete(others, j.OwnPlist)
	}
	return slices.Sorted(maps.Keys(others))
}

func (r *run) each(ctx context.Context, step string, jobs []*job, do func(*job, context.Context) error) error {
	progress := r.game.Start(step, len(jobs))
	defer progress.Done()
	return parallel.Try(len(jobs), func(i int) error {
		defer progress.Add(1)
		return do(jobs[i], ctx)
	})
}

func (r *run) sumUp(result *Result, removed []string) {
	for _, j := range r.jobs {
		t := j.outcome.Texture
		if result.Textures = append(result.Textures, t); j.problem != nil {
			result.Problems = append(result.Problems, j.problem)
		}
		result.BeforeBytes, result.AfterBytes = result.BeforeBytes+t.BeforeBytes, result.AfterBytes+t.AfterBytes
		result.BeforeFileBytes, result.AfterFileBytes = result.BeforeFileBytes+t.BeforeFileBytes, result.AfterFileBytes+t.AfterFileBytes
	}
	for _, name := range r.otherFiles() {
		size := r.size(name)
		result.BeforeFileBytes, result.AfterFileBytes = result.BeforeFileBytes+size, result.AfterFileBytes+size
	}
	for _, path := range removed {
		name, _ := files.Below(r.realOut, path)
		result.Removed = append(result.Removed, r.output(name))
	}
	if len(r.doubts) > 0 {
		doubt := r.doubts[0]
		doubt.Severity = diag.Warning
		if doubt.Message += ", so a texture that the game reads as pixels may have changed"; len(r.doubts) > 1 {
			doubt.Message += " (likewise for " + plain.Count(len(r.doubts)-1, "other file") + ")"
		}
		result.Warnings = append(result.Warnings, doubt)
	}
	if result.Written = int(r.written.Load()); r.replaced.Load() > 0 {
		result.Warnings = append(result.Warnings, diag.Warningf(r.out, 0, "replaced %s that shrink had not written", plain.Count(r.replaced.Load(), "file")))
	}
}

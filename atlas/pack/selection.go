package pack

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"path"
	"path/filepath"
	"slices"

	"golang.org/x/sync/semaphore"

	"github.com/atlas/atlas/atlas"
	"github.com/atlas/atlas/atlas/game"
	"github.com/atlas/atlas/internal/bytesize"
	"github.com/atlas/atlas/internal/files"
	"github.com/atlas/atlas/internal/limit"
	"github.com/atlas/atlas/internal/parallel"
	"github.com/atlas/atlas/internal/raster"
	"github.com/atlas/atlas/texture"
)

// An opened is an input, with the versions that its files had before they were read.
type opened struct {
	input
	versions  []files.Version
	fileBytes int64 // of its plist
}

// openAll opens the atlases of a selection, and has a writer protect each from the results of the others.
func openAll(selected *game.Selection, assumePremultiplied bool, w *Writer) ([]opened, error) {
	versions := map[string]files.Version{}
	for _, file := range selected.Files {
		versions[file.Path] = files.VersionOf(file.Path)
	}
	inputs := game.EachAtlas(selected, selected.Files, func(a *atlas.Atlas) opened {
		a.Texture.Premultiplied = a.Texture.Premultiplied || assumePremultiplied
		return opened{input{a}, []files.Version{versions[a.Path], files.VersionOf(a.TexturePath)}, input{a}.plistBytes()}
	})
	if len(inputs) == 0 {
		return nil, selected.Empty("atlas")
	}
	w.spared = pathSet{}
	for _, in := range inputs {
		maps.Copy(w.spared, newPathSet(in.files()...))
	}
	return inputs, nil
}

// RepackSelection repacks the atlases of a selection. If out is a plist, they are merged into it. If it is
// a folder, that gets a complete set of them, each repacked or as it is. If it is empty, they are replaced.
func RepackSelection(ctx context.Context, selected *game.Selection, out string, opts Options, w *Writer) (*Summary, error) {
	if err := opts.Check(); err != nil {
		return nil, err
	}
	if out != "" && !game.IsPlist(out) {
		selected.Files = slices.DeleteFunc(selected.Files, func(file game.File) bool { return isEarlierOutput(file, out) })
	}
	inputs, err := openAll(selected, opts.AssumePremultiplied, w)
	if err != nil {
		return nil, err
	}
	if game.IsPlist(out) {
		return mergeAll(ctx, selected, inputs, out, opts, w)
	}
	index := selected.Scan(filesOf(inputs)...)
	if out == "" {
		inputs = withoutLinks(inputs)
	}
	repacker, place := NewRepacker(index, opts), newPlacer(selected, inputs, out)
	progress := selected.Game.Start("repacking", len(inputs))
	defer progress.Done()

	// Small atlases run side by side. A large one keeps the cores busy by itself, and takes much memory.
	const mostPixels = 4096 * 4096
	pixels := semaphore.NewWeighted(mostPixels)
	outcomes := parallel.Map(inputs, func(in opened) (o outcome) {
		defer progress.Add(1)
		weight := min(raster.Area(in.size()), mostPixels)
		if o.err = pixels.Acquire(ctx, weight); o.err == nil {
			defer pixels.Release(weight)
			if o = repacker.build(ctx, in.input, place); o.growth <= 0 {
				repacker.commit(&o, in, place, w)
			}
		}
		return o
	})
	for _, i := range limitGrowth(outcomes, inputs, opts.Force) {
		repacker.commit(&outcomes[i], inputs[i], place, w)
	}
	total := newTotal(selected, opts)
	for i, o := range outcomes {
		total.add(o, inputs[i])
	}
	return &total.Summary, nil
}

// isEarlierOutput reports whether a file was found only because the output folder lies inside a folder of inputs.
func isEarlierOutput(file game.File, out string) bool {
	_, inOutput := files.Below(out, file.Path)
	_, wanted := files.Below(out, file.Root)
	return inOutput && !wanted && !file.Named
}

func filesOf(inputs []opened) (paths []string) {
	for _, in := range inputs {
		paths = append(paths, in.files()...)
	}
	return paths
}

// withoutLinks leaves one of the atlases whose plists and textures are the same two files.
func withoutLinks(inputs []opened) []opened {
	seen := map[[2]string]bool{}
	return slices.DeleteFunc(inputs, func(in opened) (again bool) {
		pair := [2]string{files.Real(in.Path), files.Real(in.TexturePath)}
		again, seen[pair] = seen[pair], true
		return again
	})
}

// An outcome is what became of one atlas.
type outcome struct {
	result *Result
	kept   *Kept
	err    error
	// A repack that only has to save memory says how much it saves, and how many bytes it adds to the files.
	saving, growth int64
}

func (r *Repacker) build(ctx context.Context, in input, place placer) (o outcome) {
	plan, err := r.plan(ctx, in.Atlas, place.plist(in), place.texture(in, in.TexturePath))
	if kept, ok := errors.AsType[*Kept](err); ok {
		return outcome{kept: kept}
	} else if err != nil {
		return outcome{err: err}
	}
	if o.result, o.err = plan.Build(ctx); o.err == nil && plan.job.repack.optional {
		texture, plist := o.result.Files[0].Data, o.result.Files[len(o.result.Files)-1].Data
		o.growth = int64(len(texture)) - plan.job.repack.roomForTexture(len(plist))
		o.saving = in.Upload(r.Options.Engine).Bytes - o.result.Pages[0].Bytes
	}
	return o
}

// limitGrowth keeps the download from growing. What the smaller files save pays for the larger
// ones, first for those that save most memory for their bytes. It returns all that grew.
func limitGrowth(outcomes []outcome, inputs []opened, force bool) (grown []int) {
	var spare int64
	for i, o := range outcomes {
		if o.growth > 0 {
			grown = append(grown, i)
		} else if o.err == nil {
			spare -= o.growth
		}
	}
	slices.SortStableFunc(grown, func(a, b int) int {
		return cmp.Compare(outcomes[b].saving*outcomes[a].growth, outcomes[a].saving*outcomes[b].growth)
	})
	for _, i := range grown {
		o := &outcomes[i]
		if o.growth <= spare {
			spare -= o.growth
			continue
		}
		kept := inputs[i].keep(LargerDownload, "a new layout saves %v of memory, but adds %v to the download", bytesize.Size(o.saving), bytesize.Size(o.growth))
		if force {
			o.result.Warnings = append(o.result.Warnings, kept.diagnostic())
		} else {
			o.kept = kept
		}
	}
	return grown
}

// commit writes an outcome, and then frees its files.
func (r *Repacker) commit(o *outcome, in opened, place placer, w *Writer) {
	if o.kept != nil {
		o.result, o.err = r.copyOf(in.input, place)
	}
	if o.err == nil {
		o.result.versions = append(o.result.versions, in.versions...)
		_, o.err = w.Write(o.result)
		o.result.Files = nil
	}
}

// copyOf returns the files of an atlas that is kept, with any second texture beside them. In place there are none.
func (r *Repacker) copyOf(in input, place placer) (*Result, error) {
	result := &Result{out: place.plist(in), inputs: in.files(), checked: true}
	if place.dir == "" {
		return result, nil
	}
	textures := in.files()[1:]
	for _, other := range r.Index.OtherTextures(in.Atlas) {
		if files.Same(filepath.Dir(other), filepath.Dir(in.TexturePath)) {
			textures = append(textures, other)
		}
	}
	for _, file := range append(textures, in.Path) {
		data, err := files.Read(file, limit.TextureBytes)
		if err != nil {
			return nil, err
		}
		to := result.out
		if file != in.Path {
			to = place.texture(in, file)
		}
		result.Files = append(result.Files, File{to, data})
	}
	return result, nil
}

// A placer says where the files of an atlas go.
type placer struct {
	dir  string // empty in place
	base string // the folder whose shape dir gets
}

// newPlacer starts above the selection's base if a plist names a texture there.
func newPlacer(selected *game.Selection, inputs []opened, dir string) placer {
	p := placer{dir: dir, base: selected.Base()}
	for _, in := range inputs {
		for _, ok := files.Below(p.base, in.textureFolder()); !ok && p.base != filepath.Dir(p.base); _, ok = files.Below(p.base, in.textureFolder()) {
			p.base = filepath.Dir(p.base)
		}
	}
	return p
}

func (p placer) plist(in input) string { return p.moved(in.Path) }

// texture puts a copy where the plist names it, though it came from a search path.
func (p placer) texture(in input, file string) string {
	if p.dir == "" {
		return file
	}
	return p.moved(filepath.Join(in.textureFolder(), filepath.Base(file)))
}

func (p placer) moved(file string) string {
	if p.dir == "" {
		return file
	}
	rel, ok := files.Below(p.base, file)
	if !ok { // on another drive
		rel = filepath.Base(file)
	}
	return path.Join(files.Slash(p.dir), rel)
}

// mergeAll is whole or not at all.
func mergeAll(ctx context.Context, selected *game.Selection, inputs []opened, out string, opts Options, w *Writer) (*Summary, error) {
	if len(selected.Problems) > 0 {
		return nil, errors.Join(selected.Problems...)
	}
	var atlases []*atlas.Atlas
	for _, in := range inputs {
		atlases = append(atlases, in.Atlas)
	}
	j, err := newRepackJob(atlases, out, opts)
	if err != nil {
		return nil, err
	}
	for _, in := range inputs {
		j.versions = append(j.versions, in.versions...)
	}
	if opts.Trim || opts.Rotate || j.repack.inPlace || j.target.Format == texture.ETC1 {
		j.repack.uses = selected.Scan(j.inputs...)
	}
	if in := j.repack.replaces; in != nil {
		repacker := NewRepacker(j.repack.uses, opts)
		repacker.nameTexture(j, *in)
		if kept := repacker.dependents(*in); kept != nil {
			j.lose(kept.diagnostic())
		}
		j.repack.checked = true
	}
	plan, err := j.planRepack(ctx, j.noteMismatch)
	if err != nil {
		return nil, err
	}
	result, err := plan.Build(ctx)
	if err == nil {
		_, err = w.Write(result)
	}
	if err != nil {
		return nil, err
	}
	total := newTotal(selected, opts)
	total.add(outcome{result: result}, inputs...)
	return &total.Summary, nil
}

// A total counts a texture that atlases share once.
type total struct {
	Summary
	engine  texture.Engine
	costs   *game.Costs
	counted map[string]bool
}

func newTotal(selected *game.Selection, opts Options) *total {
	return &total{Summary: Summary{Problems: slices.Clone(selected.Problems)}, engine: opts.Engine, costs: selected.Game.NewCosts(), counted: map[string]bool{}}
}

func (t *total) add(o outcome, inputs ...opened) {
	if o.err != nil {
		t.Problems = append(t.Problems, o.err)
		return
	}
	var bytes, fileBytes int64
	for _, in := range inputs {
		bytes, fileBytes = bytes+t.costs.Add(in.TexturePath, in.Upload(t.engine)), fileBytes+in.fileBytes
		if key := files.Real(in.TexturePath); !t.counted[key] {
			fileBytes, t.counted[key] = fileBytes+in.textureBytes(), true
		}
	}
	t.BeforeBytes, t.BeforeFileBytes = t.BeforeBytes+bytes, t.BeforeFileBytes+fileBytes
	if o.kept != nil {
		o.kept.Bytes = bytes
		t.Kept, t.AfterBytes, t.AfterFileBytes = append(t.Kept, *o.kept), t.AfterBytes+bytes, t.AfterFileBytes+fileBytes
	} else {
		o.result.Pages[0].BeforeBytes, o.result.Pages[0].BeforeFileBytes = bytes, fileBytes
	}
	t.Add(o.result)
}

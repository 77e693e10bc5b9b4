package build

import (
	"cmp"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/atlas/atlas/atlas/game"
	"github.com/atlas/atlas/atlas/pack"
	"github.com/atlas/atlas/diag"
	"github.com/atlas/atlas/internal/files"
	"github.com/atlas/atlas/internal/plain"
	"github.com/atlas/atlas/internal/suggest"
)

// A Project is a game's atlases, and how each is made. Its paths are as seen from the working folder.
type Project struct {
	// File holds the settings, if a file does. Messages name it, and [Watch] follows it.
	File string
	// State is the file in which a build remembers what it made, and from what.
	State   string
	Atlases []Atlas
	// TPS lists TexturePacker projects, as files, folders and globs. Each is an atlas with the name of its file.
	TPS []string

	partial bool // other atlases may share its state
}

// An Atlas is one set of images.
type Atlas struct {
	Name string
	// Sources are images, folders and globs.
	Sources []string
	// Exclude lists what a search of the sources passes over.
	Exclude []game.Pattern
	Targets []Target

	tps *tpsAtlas // nil unless it was read from a TexturePacker project
}

// A Target is one form of an atlas: for one scale and one platform.
type Target struct {
	// Scale and Platform are names, and may be empty.
	Scale, Platform string
	// Output is the plist. It may hold {name}, {scale} and {platform}, and the page's number as in [pack.PagePath].
	Output string
	// Options take from the game the key, and whatever they leave open of the engine.
	Options pack.Options
}

// A job is one target of one atlas.
type job struct {
	Target // with its patterns filled, but for the page's number
	atlas  *Atlas
}

// name is the job's name in the state.
func (j *job) name() string { return j.atlas.Name + "\t" + j.Scale + "\t" + j.Platform }

func (j *job) String() string {
	names := slices.DeleteFunc([]string{j.Scale, j.Platform}, func(name string) bool { return name == "" })
	if len(names) == 0 {
		return j.atlas.Name
	}
	return j.atlas.Name + " (" + strings.Join(names, ", ") + ")"
}

var placeholder = regexp.MustCompile(`\{[^{}/]*\}`)

// jobs lists every target of every atlas.
func (p *Project) jobs(atlases []Atlas) (jobs []*job, err error) {
	names := map[string]bool{}
	for i := range atlases {
		a := &atlases[i]
		switch {
		case names[a.Name]:
			return nil, diag.Errorf(p.File, 0, "two atlases are named %q", a.Name).WithFix("rename one")
		case len(a.Sources) == 0:
			return nil, diag.Errorf(p.fileOf(a), 0, "the atlas %q has no sources", a.Name).WithFix("list its folders or images")
		}
		names[a.Name] = true
		for _, target := range a.Targets {
			j := &job{Target: target, atlas: a}
			if err := cmp.Or(j.fillOutput(), j.Options.Check()); err != nil {
				d := diag.From(err)
				d.Path, d.Option, d.Message = cmp.Or(d.Path, p.fileOf(a)), "", j.String()+": "+d.Message
				return nil, d
			}
			jobs = append(jobs, j)
		}
	}
	return jobs, nil
}

// fileOf is the file that has an atlas's settings.
func (p *Project) fileOf(a *Atlas) string {
	if a.tps != nil {
		return a.tps.path
	}
	return p.File
}

func (j *job) fillOutput() (err error) {
	values := map[string]string{"{name}": j.atlas.Name, "{scale}": j.Scale, "{platform}": j.Platform, "{n}": "{n}", "{n1}": "{n1}"}
	filled := placeholder.ReplaceAllStringFunc(j.Output, func(name string) string {
		value, ok := values[name]
		if !ok {
			err = diag.Errorf("", 0, "the output cannot hold %s", name).WithFix("use {name}, {scale}, {platform}, {n} or {n1}")
		}
		return value
	})
	const fix = `write output = "res/{name}.plist", for example`
	if j.Output == "" {
		return diag.Errorf("", 0, "it has no output").WithFix(fix)
	} else if !game.IsPlist(filled) {
		return diag.Errorf("", 0, "the output %q is not a plist", j.Output).WithFix(fix)
	}
	j.Output = files.Slash(filled)
	return err
}

// choose returns the jobs that the options ask for.
func (o Options) choose(all []*job) ([]*job, error) {
	jobs := slices.Clone(all)
	for _, filter := range []struct {
		kind   string
		wanted []string
		of     func(*job) string
	}{
		{"atlas", o.Names, func(j *job) string { return j.atlas.Name }},
		{"scale", o.Scales, func(j *job) string { return j.Scale }},
		{"platform", o.Platforms, func(j *job) string { return j.Platform }},
	} {
		known := map[string]bool{}
		for _, j := range all {
			known[filter.of(j)] = true
		}
		for _, name := range filter.wanted {
			if !known[name] {
				return nil, diag.Errorf("", 0, "there is no %s %q to build", filter.kind, name).WithFix("%s", oneOf(name, known))
			}
		}
		// An atlas with no scales or platforms is the same for all of them.
		jobs = slices.DeleteFunc(jobs, func(j *job) bool {
			return len(filter.wanted) > 0 && !slices.Contains(filter.wanted, filter.of(j)) && (filter.of(j) != "" || filter.kind == "scale" && j.hasScales())
		})
	}
	return jobs, nil
}

// oneOf is the fix for a name that is not known.
func oneOf(name string, known map[string]bool) string {
	const mostListed = 12
	names := slices.DeleteFunc(slices.Sorted(maps.Keys(known)), func(name string) bool { return name == "" })
	if fix := suggest.Fix(name, slices.Values(names)); fix != "" || len(names) > mostListed {
		return fix
	} else if len(names) == 0 {
		return "the project has none"
	}
	return "choose " + plain.List(names, "or")
}

func (j *job) hasScales() bool {
	return slices.ContainsFunc(j.atlas.Targets, func(t Target) bool { return t.Scale != "" })
}

// claims has the job that makes each file, under a key that is the same for paths that some file system takes for one.
type claims map[string]*job

func claimKey(file string) string { return strings.ToLower(files.Abs(file)) }

func (c claims) has(file string) bool { return c[claimKey(file)] != nil }

func (c claims) add(j *job, file string) error {
	key := claimKey(file)
	if other := c[key]; other != nil && other != j {
		fix := "give each an output of its own"
		switch {
		case other.atlas != j.atlas:
		case j.atlas.tps != nil:
			fix = "put {v} into the names of the files"
		case other.Scale != j.Scale:
			fix = "put {scale} into the output"
		default:
			fix = "put {platform} into the output"
		}
		return diag.Errorf(file, 0, "both %v and %v would write it", other, j).WithFix("%s", fix)
	}
	c[key] = j
	return nil
}

// outputs knows the textures that a project makes, which are not art even if they lie among it.
type outputs map[string][]*job // by the absolute path of their folder

func newOutputs(jobs []*job) outputs {
	o := outputs{}
	for _, j := range jobs {
		dir := files.Abs(path.Dir(cmp.Or(j.Options.Texture, j.Output)))
		o[dir] = append(o[dir], j)
	}
	return o
}

// has goes by the name, and by the plist that a page has. An image of the same name with no plist is art.
func (o outputs) has(g *game.Game, image string) bool {
	const mostPages = 1000
	for _, j := range o[files.Abs(path.Dir(image))] {
		for page := range mostPages {
			plist := pack.PagePath(j.Output, page)
			if !files.Exists(plist) {
				break
			}
			if j.Options.Texture != "" {
				if path.Base(image) == path.Base(pack.PagePath(j.Options.Texture, page)) {
					return true
				}
			} else if game.TrimImageExt(path.Base(image)) == files.TrimExt(path.Base(plist)) {
				if a, err := g.Open(plist); err == nil && files.Same(a.TexturePath, image) {
					return true
				}
			}
		}
	}
	return false
}

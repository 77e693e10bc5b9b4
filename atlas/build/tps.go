package build

import (
	"cmp"
	"errors"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/atlas/atlas/atlas/build/internal/tps"
	"github.com/atlas/atlas/atlas/game"
	"github.com/atlas/atlas/diag"
	"github.com/atlas/atlas/internal/files"
	"github.com/atlas/atlas/internal/limit"
	"github.com/atlas/atlas/internal/parallel"
	"github.com/atlas/atlas/internal/plain"
)

// IsTPS goes by a file's name.
func IsTPS(path string) bool { return files.HasExt(path, ".tps") }

// FromTPS is the project of some TexturePacker projects, given as files and globs. Its state lies beside the first.
func FromTPS(paths ...string) *Project {
	dir := filepath.Dir(files.FromWindows(slices.Min(paths)))
	for !files.IsFolder(dir) && dir != filepath.Dir(dir) { // a glob
		dir = filepath.Dir(dir)
	}
	return &Project{State: files.Slash(filepath.Join(dir, ".atlas-tps.state")), TPS: paths, partial: true}
}

// atlases reads the TexturePacker projects, and lists them after the other atlases.
func (p *Project) atlases(g *game.Game) ([]Atlas, error) {
	found := g.Select(p.TPS, IsTPS)
	if len(found.Problems) > 0 || len(p.TPS) > 0 && len(found.Files) == 0 {
		return nil, found.Empty("TexturePacker project")
	}
	read, errs := make([]Atlas, len(found.Files)), make([]error, len(found.Files))
	parallel.Each(len(read), func(i int) {
		var data []byte
		if data, errs[i] = files.Read(found.Files[i].Path, limit.PlistBytes); errs[i] == nil {
			read[i], errs[i] = parseTPS(found.Files[i].Path, data)
		}
	})
	count := map[string]int{}
	for _, a := range read {
		count[a.Name]++
	}
	for i, a := range read {
		if rel, _ := files.Below(filepath.Dir(p.State), found.Files[i].Path); p.partial || count[a.Name] > 1 {
			read[i].Name = files.TrimExt(cmp.Or(rel, found.Files[i].Path))
		}
	}
	if len(p.Atlases)+len(read) == 0 {
		return nil, diag.Errorf(p.File, 0, "there is no atlas to build").WithFix("describe one in an [[atlas]] table of %s, or name a .tps file", game.ConfigName)
	}
	return slices.Concat(p.Atlases, read), errors.Join(errs...)
}

// tpsAtlas is what only a TexturePacker project says of an atlas. Its methods may be called on nil.
type tpsAtlas struct {
	path        string
	ignored     []*regexp.Regexp
	unsupported []diag.Diagnostic // the settings that would change the result, and that atlas lacks
	unknown     []diag.Diagnostic
}

func (t *tpsAtlas) ignores(image string) bool {
	return t != nil && slices.ContainsFunc(t.ignored, func(pattern *regexp.Regexp) bool { return pattern.MatchString(filepath.ToSlash(files.Abs(image))) })
}

// unfollowed refuses a project whose result would not be TexturePacker's. Force turns that into warnings.
func (t *tpsAtlas) unfollowed(g *game.Game, sources []string, force bool) (warnings []diag.Diagnostic, err error) {
	if t == nil {
		return nil, nil
	}
	list := slices.Clone(t.unsupported)
	// TexturePacker packs these too, where pack takes them for an editor's files beside their exports.
	drawings := g.Select(sources, func(path string) bool { return files.HasExt(path, ".psd", ".svg", ".svgz", ".swf") && !t.ignores(path) })
	if found := slices.DeleteFunc(drawings.Files, func(f game.File) bool { return f.Named }); len(found) > 0 {
		list = append(list, diag.Errorf(t.path, 0, "TexturePacker would pack %s%s, and atlas does not read that kind of file", found[0].Path, plain.AndMore(len(found)-1)).
			WithFix("export it as a PNG"))
	}
	var errs []error
	for _, d := range list {
		if d.Option = "force"; force {
			d.Severity, d.Fix = diag.Warning, "built without it"
			warnings = append(warnings, d)
		} else {
			d.Fix += ", or build without it"
			errs = append(errs, d)
		}
	}
	return append(warnings, t.unknown...), errors.Join(errs...)
}

// A tpsReader turns settings into an atlas. It keeps its first error, so that each setting reads as one line.
type tpsReader struct {
	tpsAtlas
	settings *tps.Value
	err      error
}

func parseTPS(file string, data []byte) (Atlas, error) {
	settings, err := tps.Parse(file, data)
	if err != nil {
		return Atlas{}, err
	}
	r := &tpsReader{tpsAtlas: tpsAtlas{path: file}, settings: settings}
	const newestFormat = 6 // of TexturePacker 7
	if format := settings.Get("fileFormatVersion"); r.whole(format) > newestFormat {
		r.refuse(format, "")
	}
	a := Atlas{Name: files.TrimExt(path.Base(file)), tps: &r.tpsAtlas}
	lists := []*tps.Value{settings.Get("fileList")}
	for _, sheet := range settings.Get("fileLists").Items() {
		lists = append(lists, sheet.Get("files"))
	}
	for _, list := range lists {
		for _, source := range list.Items() {
			a.Sources = append(a.Sources, r.resolve(source.Text))
		}
	}
	ignored := slices.Clone(settings.Get("ignoreFileList").Items())
	if suffix := settings.Get("normalMapSuffix"); r.on(settings.Get("packNormalMaps")) && suffix.String() != "" {
		ignored = append(ignored, &tps.Value{Line: suffix.Line, Text: "*" + suffix.Text + ".???"}) // a forced build makes no frames of them
	}
	for _, wildcard := range ignored {
		pattern := strings.NewReplacer(`\*`, ".*", `\?`, ".").Replace(regexp.QuoteMeta(files.FromWindows(wildcard.Text)))
		if compiled, err := regexp.Compile("(^|/)" + pattern + "$"); err != nil {
			r.fail(wildcard, "a wildcard")
		} else {
			r.ignored = append(r.ignored, compiled)
		}
	}
	a.Targets = r.targets(r.options())
	r.refuseTheRest()
	return a, r.err
}

// resolve spells a path of the project from the working folder.
func (r *tpsReader) resolve(name string) string {
	if name = files.FromWindows(name); filepath.IsAbs(name) {
		return files.Slash(name)
	}
	return path.Join(path.Dir(r.path), name)
}

func nameOf(v *tps.Value) string { return cmp.Or(strings.Join(v.Keys, ", "), "an item") }

func (r *tpsReader) fail(v *tps.Value, want string) {
	if r.err == nil {
		r.err = diag.Errorf(r.path, v.Line, "%s is %.40q, which is not %s", nameOf(v), v.Text, want).WithFix("save the project again in TexturePacker")
	}
}

// refuse notes a setting that atlas lacks. The fix may be empty.
func (r *tpsReader) refuse(v *tps.Value, fix string) {
	setting := nameOf(v)
	if v.Text != "" {
		setting += " = " + v.Text
	}
	r.unsupported = append(r.unsupported, diag.Errorf(r.path, v.Line, "atlas lacks the setting %s", setting).WithFix("%s", cmp.Or(fix, "change it in TexturePacker")))
}

// refuseUnless refuses a setting that is there, and has none of the harmless values.
func (r *tpsReader) refuseUnless(v *tps.Value, harmless ...string) {
	if v != nil && (len(v.Members) > 0 || !slices.Contains(harmless, v.Text)) {
		r.refuse(v, "")
	}
}

// whole, number and on read an absent setting as zero.
func (r *tpsReader) whole(v *tps.Value) int {
	n, err := strconv.Atoi(v.String())
	if v != nil && err != nil {
		r.fail(v, "a whole number")
	}
	return n
}

func (r *tpsReader) number(v *tps.Value) float64 {
	n, err := strconv.ParseFloat(v.String(), 64)
	if v != nil && (err != nil || !(n > 0)) {
		r.fail(v, "a number above 0")
	}
	return n
}

func (r *tpsReader) on(v *tps.Value) bool {
	if v != nil && v.Text != "true" && v.Text != "false" {
		r.fail(v, "true or false")
	}
	return v.String() == "true"
}

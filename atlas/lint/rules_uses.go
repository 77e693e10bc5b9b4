package lint

import (
	"cmp"
	"errors"
	"fmt"
	"iter"
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/atlas/atlas/atlas/game"

	"github.com/atlas/atlas/diag"
	"github.com/atlas/atlas/internal/files"
	"github.com/atlas/atlas/internal/plain"
	"github.com/atlas/atlas/internal/suggest"
	"github.com/atlas/atlas/texture"
)

// The rules in this file concern what a game's UI files, fonts, maps and code ask for.

var missingFrame = Rule{
	ID: "missing-frame", Severity: diag.Error,
	Summary: "a use of a frame that no atlas has",
	Doc: `The engine finds no frame, so the sprite is null or empty. Only certain uses count: those in UI files, and whole names in known
calls. An animation plist plays on without the frame, which is a warning. Frames that code makes cannot be seen.`,
	checkTree: func(t *tree) {
		nearest := nearestAmong(t.frameNames)
		for use := range t.uses(func(use game.Use) bool { return use.Kind == game.KindFrame && use.Found == "" }) {
			f := finding("correct the name, or add the frame to an atlas"+nearest(use.Name),
				"no atlas has the frame %q, so the engine %s", use.Name, outcomeOf(use))
			if game.IsPlist(use.From) {
				f.Severity = diag.Warning
			}
			t.addUse(use, f)
		}
	},
}

func outcomeOf(use game.Use) string {
	switch {
	case game.IsCode(use.From):
		return "asserts, or returns null"
	case use.As == game.AsAnimation:
		return "plays the animation without it"
	}
	return "draws nothing there, or crashes"
}

var missingFile = Rule{
	ID: "missing-file", Severity: diag.Error,
	Summary: "a use of an image, a plist or a UI file that does not exist",
	Doc: `This covers the textures of fonts, tile maps, skeletons and particles, and the files that UI files and known calls name. A name
is found if any file's path ends in it. A placeholder of Cocos Studio is a note. Files that the game downloads cannot be seen.`,
	checkTree: func(t *tree) {
		nearest := nearestAmong(t.fileNames)
		for use := range t.uses(func(use game.Use) bool { return use.Kind != game.KindFrame && use.Found == "" }) {
			f := finding("correct the name, or put the file there", "there is no file %q, so the engine cannot load it", use.Name)
			if holders := t.index.Holders(use.Name); len(holders) > 0 {
				f = f.WithFix("%s has a frame of that name; load it as a frame", holders[0])
			} else if files.HasExt(use.From, ".csb", ".csd") && strings.HasPrefix(use.Name, "Default/") {
				f = as(diag.Note, finding("choose an image in the editor, or none", "Cocos Studio's placeholder %q was not published, so the engine goes without it", use.Name))
			} else if hint := cmp.Or(t.sameName(use.Name), nearest(path.Base(files.FromWindows(use.Name)))); hint != "" {
				f.Fix += hint
			} else {
				f = f.WithFix("%s, or add its folder to the search paths", f.Fix).WithOption("search-path")
			}
			t.addUse(use, f)
		}
	},
}

// sameName suggests a file that differs from a missing one only in its folder, or in the extension of an image.
func (t *tree) sameName(missing string) string {
	key := func(file string) string {
		name := strings.ToLower(path.Base(file))
		if texture.HasExtension(name) {
			return game.TrimImageExt(name) + ".png"
		}
		return name
	}
	if t.byFileName == nil {
		t.byFileName = map[string]string{}
		for _, file := range slices.Backward(t.index.Files) {
			t.byFileName[key(file)] = file
		}
	}
	if file, ok := t.byFileName[key(files.FromWindows(missing))]; ok {
		return fmt.Sprintf("; did you mean %q?", file)
	}
	return ""
}

var fileCase = Rule{
	ID: "file-case", Severity: diag.Error,
	Summary: "a use of a file that is found only where names ignore case",
	Doc:     `This is the fault of texture-case, in any other file that the game uses.`,
	checkTree: func(t *tree) {
		for use := range t.uses(func(use game.Use) bool { return use.Misspelt }) {
			t.addUse(use, finding("spell the name as the file does, or rename the file",
				"the engine asks for %q but the file is %s, which it will not find on Android, iOS or Linux", use.Name, use.Found))
		}
	},
}

var wrongPlist = Rule{
	ID: "wrong-plist", Severity: diag.Warning,
	Summary: "a frame that is not in the plist that a UI file names",
	Doc: `The engine loads only the plist that the UI file names. The frame is there only if another screen has loaded its atlas before.
It passes if the UI file loads that atlas too.`,
	checkTree: func(t *tree) {
		for use := range t.uses(func(use game.Use) bool { return use.Kind == game.KindFrame && use.Found != "" && use.WithFound != "" }) {
			holders := t.index.Holders(use.Name)
			isHolder := func(plist string) bool {
				sheet := t.index.Sheet(plist)
				return sheet != nil && slices.Contains(holders, sheet.Path)
			}
			if t.index.Sheet(use.WithFound) == nil || isHolder(use.WithFound) ||
				slices.ContainsFunc(t.index.In(use.From), func(other game.Use) bool { return other.Kind == game.KindPlist && isHolder(other.Found) }) {
				continue
			}
			t.addUse(use, finding("choose the frame again in the editor, and publish",
				"%q is not in %s but in %s, so the engine finds it only if that was loaded before", use.Name, use.With, holders[0]))
		}
	},
}

var trimmedBar = Rule{
	ID: "trimmed-bar", Severity: diag.Warning,
	Summary: "a trimmed frame that is used as a bar",
	Doc: `A LoadingBar samples the untrimmed width from the trimmed rectangle, so it moves and shows its neighbour. A ProgressTimer
measures along the trimmed box. A trim of two pixels passes.`,
	check: func(p *pass) {
		const unseen = 2 // pixels
		for _, f := range p.sound {
			if max(f.SourceSize.W-f.Rect.W, f.SourceSize.H-f.Rect.H) <= unseen {
				continue
			}
			uses := p.barsOf(f.Name)
			if i := slices.IndexFunc(uses, p.reaches); i >= 0 {
				p.report(atFrame(f), "pack the frame without trimming", "%q was trimmed from %s to %s, and %s uses it as a bar, which the engine then shifts or fills wrongly",
					f.Name, dimensions(f.SourceSize.Pixels()), dimensions(f.Size().Pixels()), plain.Place(uses[i].From, uses[i].Line))
			}
		}
	},
}

// barsOf returns the uses of a frame as a bar. It looks once for each name, which many atlases may have.
func (r *run) barsOf(frame string) game.Uses {
	known, ok := r.bars.Load(frame)
	if !ok {
		known = r.index.OfFrame(frame).Where(func(use game.Use) bool { return use.As == game.AsBar })
		r.bars.Store(frame, known)
	}
	return known.(game.Uses)
}

var twinIgnored = Rule{
	ID: "twin-ignored", Severity: diag.Error, header: true,
	Summary: "an alpha twin that one of its uses would not read",
	Doc: `Particles, stencils and experimental::TMXTiledMap never read a twin. In 3.17, neither does a sprite that starts empty: buttons, image views,
loading bars and Cocos Studio's sprites. They draw an opaque box. A name that code builds is a warning.
The setting alpha-twins says that the engine has the patch in shrink's manual, which mends those sprites.`,
	check: func(p *pass) {
		if !p.upload.ShaderMultiplies {
			return
		}
		reported := map[string]bool{}
		for _, use := range p.index.OfTexture(p.atlas.TexturePath) {
			mended := p.AlphaTwins && use.Needs&game.NeedsOwnAlpha == 0
			if mended || !use.IgnoresTwin(p.engine) || !p.reaches(use) || reported[use.Name] {
				continue
			}
			reported[use.Name] = true
			f := finding("store that art in a format with its own alpha", "%s uses %q as %s, for which %s does not read the twin of %s, so it draws an opaque box",
				plain.Place(use.From, use.Line), use.Name, use.As, p.engine.Title(), p.textureName())
			place := p.textureKey()
			if frame := p.frame(use.Name); frame != nil {
				place = atFrame(frame)
			}
			if use.Certainty == game.Built {
				f.Severity = diag.Warning
			}
			p.add(place, orEngine(f, func(v texture.Version) bool { return v.ReadsTwins() && !use.IgnoresTwin(v) }))
		}
	},
}

// reaches reports whether a use is likely to get this pass's art: it is no guess, is not ignored, and expects no other atlas.
func (p *pass) reaches(use game.Use) bool {
	elsewhere := use.Kind == game.KindFrame && use.WithFound != "" && !files.Same(use.WithFound, p.path) &&
		slices.Contains(p.index.Holders(use.Name), use.WithFound)
	return use.Certainty != game.Possible && !elsewhere && !p.Game.Matches(p.Game.Ignore, use.From)
}

// uses yields the certain uses in the files of the run that match, and of each name in a file only the first.
// An atlas's own texture is its pass's business.
func (r *run) uses(match func(game.Use) bool) iter.Seq[game.Use] {
	return func(yield func(game.Use) bool) {
		for _, file := range r.users {
			seen := map[string]bool{}
			for _, use := range r.index.In(file) {
				if use.From = file; use.Certainty != game.Certain || seen[use.Name] || !match(use) {
					continue
				}
				if seen[use.Name] = true; !yield(use) {
					return
				}
			}
		}
	}
}

func (t *tree) addUse(use game.Use, f diag.Diagnostic) { t.add(use.From, at{use.Line, use.Name}, f) }

// unread returns the errors of those files of the run that the index could not read to their end.
func (r *run) unread() (errs []diag.Diagnostic) {
	causes := map[string]diag.Diagnostic{}
	for _, err := range r.index.Unread {
		causes[r.Game.CacheKey(err.Path)] = err
	}
	for _, file := range r.users {
		if err, ok := causes[r.Game.CacheKey(file)]; ok && !game.IsPlist(file) {
			err.Path = file
			errs = append(errs, err)
		}
	}
	return errs
}

func (t *tree) reportDamagedFiles() {
	for _, err := range t.unread() {
		if errors.Is(err, game.ErrDamaged) {
			t.add(err.Path, at{line: err.Line}, finding(err.Fix, "%s, so the engine cannot load it", err.Message))
		}
	}
}

// reportUnreadFiles gives all the compiled scripts one finding.
func (t *tree) reportUnreadFiles() {
	var scripts []diag.Diagnostic
	for _, err := range t.unread() {
		f := finding(cmp.Or(err.Fix, "export it again"), "%s, so its uses were not checked", err.Message)
		switch {
		case errors.Is(err, game.ErrDamaged):
		case game.IsCode(err.Path):
			scripts = append(scripts, err)
		case game.IsAsset(err.Path):
			t.add(err.Path, at{line: err.Line}, as(diag.Warning, f))
		default:
			t.add(err.Path, at{line: err.Line}, f)
		}
	}
	if len(scripts) > 0 {
		first := scripts[0]
		t.add(first.Path, at{line: first.Line}, finding(first.Fix, "%s, so the uses in this script%s were not checked", first.Message, plain.AndMore(len(scripts)-1)))
	}
}

func (t *tree) frameNames(yield func(string) bool) {
	for _, sheet := range t.index.Sheets {
		for _, frame := range sheet.Frames {
			for _, name := range append([]string{frame.Name}, frame.Aliases...) {
				if !yield(name) {
					return
				}
			}
		}
	}
}

func (t *tree) fileNames(yield func(string) bool) {
	for _, file := range t.index.Files {
		if !game.IsCode(file) && !yield(path.Base(file)) {
			return
		}
	}
}

// nearestAmong returns a function that suggests the nearest of some names with the same
// extension, for the end of a fix. It gives up once that has cost about two seconds.
func nearestAmong(names iter.Seq[string]) func(name string) string {
	known := sync.OnceValue(func() map[string][]string {
		byExtension := map[string][]string{}
		for _, name := range slices.Compact(slices.Sorted(names)) {
			ext := strings.ToLower(path.Ext(name))
			byExtension[ext], byExtension[""] = append(byExtension[ext], name), append(byExtension[""], name)
		}
		return byExtension
	})
	comparisons, hints := 1_000_000, map[string]string{}
	return func(name string) string {
		if _, ok := hints[name]; !ok && comparisons > 0 {
			candidates := known()[strings.ToLower(path.Ext(name))]
			comparisons -= len(candidates)
			hints[name] = ""
			if nearest, ok := suggest.Nearest(name, slices.Values(candidates)); ok && suggest.IsSlip(name, nearest) {
				hints[name] = fmt.Sprintf("; did you mean %q?", nearest)
			}
		}
		return hints[name]
	}
}

// Package convert rewrites a game's plists in another format, and leaves their textures alone.
package convert

import (
	"cmp"
	"errors"
	"io/fs"
	"path/filepath"
	"slices"

	"github.com/atlas/atlas/atlas"
	"github.com/atlas/atlas/atlas/game"
	"github.com/atlas/atlas/diag"
	"github.com/atlas/atlas/internal/files"
	"github.com/atlas/atlas/plistfmt"
)

// Options say what to convert to.
type Options struct {
	Format  *int // nil keeps that of each input
	Binary  bool
	Texture string // if set, replaces the texture's name
	// Output is the plist to write, for a single input. If it is empty, each input is replaced.
	Output string
	// Force lets Output replace a file that is not an atlas.
	Force bool
}

// A Result is the outcome for one plist.
type Result struct {
	From     File              `json:"from"`
	To       File              `json:"to"`
	Warnings []diag.Diagnostic `json:"-"`

	err error
}

// A File describes a plist.
type File struct {
	Path     string `json:"path"`
	Format   int    `json:"format"`
	Encoding string `json:"encoding"`
	Frames   int    `json:"frames"` // without aliases
}

// Plists converts the atlases of a selection. One that it refuses is added to the selection's problems.
func Plists(s *game.Selection, o Options) ([]Result, error) {
	replaced, err := o.checkOutput(s.Files)
	if err != nil {
		return nil, err
	}
	read := map[string]files.Version{}
	for _, file := range s.Files {
		read[file.Path] = files.VersionOf(file.Path)
	}
	results := game.EachAtlas(s, s.Files, func(a *atlas.Atlas) Result {
		result := o.convert(s.Game, a, read[a.Path])
		result.Warnings = append(result.Warnings, replaced...)
		return result
	})
	if len(results) == 0 {
		return nil, s.Empty("atlas")
	}
	return slices.DeleteFunc(results, func(r Result) bool {
		if r.err != nil {
			s.Problems = append(s.Problems, r.err)
		}
		return r.err != nil
	}), nil
}

// checkOutput warns of what Force lets the output replace.
func (o Options) checkOutput(inputs []game.File) (warnings []diag.Diagnostic, err error) {
	switch {
	case o.Output == "" || len(inputs) == 0:
		return nil, nil
	case len(inputs) > 1:
		return nil, diag.Errorf("", 0, "an output takes one plist, but there are %d", len(inputs)).WithFix("name one, or replace each").WithOption("in-place")
	case !game.IsPlist(o.Output):
		return nil, diag.Errorf(o.Output, 0, "the output is a plist").WithFix("give it a name that ends in .plist")
	case files.Same(inputs[0].Path, o.Output):
		return nil, diag.From(files.WouldOverwrite(o.Output)).WithFix("choose another output, or replace it").WithOption("in-place")
	}
	switch _, err := plistfmt.ReadFile(o.Output); {
	case err == nil, errors.Is(err, fs.ErrNotExist):
		return nil, nil
	case o.Force:
		return []diag.Diagnostic{diag.Warningf(o.Output, 0, "replaced a file that was not an atlas")}, nil
	}
	return nil, diag.Errorf(o.Output, 0, "is not an atlas, and would be overwritten").WithFix("choose another output, or replace it all the same").WithOption("force")
}

func (o Options) convert(g *game.Game, a *atlas.Atlas, read files.Version) Result {
	output := cmp.Or(o.Output, a.Path)
	data, written, err := o.sheetFor(a, output).EncodeChecked()
	if err == nil && a.Sheet.Mislabelled() {
		err = diag.Errorf("", 0, "it is read as format %d, but its frames have the keys of another, so converting would leave them empty", a.Sheet.Format).
			WithFix("atlas validate says how to mend it")
	}
	if errors.Is(err, plistfmt.ErrCannotHold) {
		err = diag.From(err).WithFix("choose a higher format, or lay the texture out anew with atlas repack")
	}
	if err != nil {
		return Result{err: diag.At(a.Path, 0, err)}
	}
	var batch files.Batch
	defer batch.Discard()
	batch.Require(read)
	if _, err = batch.Add(output, files.Bytes(data)); err == nil {
		err = batch.Commit()
	}
	return Result{From: describe(a.Path, a.Sheet), To: describe(output, written), Warnings: warnings(g, a, output, written), err: err}
}

func (o Options) sheetFor(a *atlas.Atlas, output string) *plistfmt.Sheet {
	sheet := *a.Sheet
	sheet.Format = *cmp.Or(o.Format, &sheet.Format)
	if sheet.Encoding = plistfmt.XML; o.Binary {
		sheet.Encoding = plistfmt.Binary
	}
	// A plist that names no texture finds it by its own name, which may be about to change.
	if name := cmp.Or(files.FromWindows(o.Texture), atlas.TextureName(a.Path, a.Sheet)); name != atlas.TextureName(output, &sheet) {
		sheet.Metadata.TextureFileName = name
		if sheet.Metadata.RealTextureFileName != "" { // the engine ignores it, but other tools read it first
			sheet.Metadata.RealTextureFileName = name
		}
	}
	return &sheet
}

func describe(path string, s *plistfmt.Sheet) File {
	return File{Path: files.Slash(path), Format: s.Format, Encoding: s.Encoding.String(), Frames: len(s.Frames)}
}

func warnings(g *game.Game, a *atlas.Atlas, output string, written *plistfmt.Sheet) (list []diag.Diagnostic) {
	if odd, ok := a.Sheet.KeyLeftOut(written.Format); ok {
		list = append(list, diag.Warningf(a.Path, 0, "left out the keys that the engine ignores in format %d, such as %q of frame %q",
			a.Sheet.Format, odd.Key, odd.Frame))
	}
	if found := g.Find(filepath.Dir(output), atlas.TextureName(output, written)); found.Missing && a.TextureErr == nil {
		list = append(list, diag.Warningf(files.Slash(output), 0, "its texture %s is not there yet", found.Path).
			WithFix("copy %s, or give its path", a.TexturePath).WithOption("texture"))
	}
	return list
}

// Package conversion rewrites plists in another format, for the convert command.
package conversion

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"maps"
	"path/filepath"
	"reflect"
	"slices"

	"github.com/atlas/atlas/atlas"
	"github.com/atlas/atlas/cmd/atlas/internal/report"
	"github.com/atlas/atlas/internal/files"
	"github.com/atlas/atlas/internal/plain"
	"github.com/atlas/atlas/plistfmt"
)

// SameFormat keeps the format of each input.
const SameFormat = -1

// Target is what to convert to.
type Target struct {
	Format  int
	Binary  bool
	Texture string // if set, replaces the texture's name
}

// Report is the whole result.
type Report struct {
	Version   int      `json:"version"`
	Converted []Result `json:"converted"`
}

// Result is the outcome for one plist.
type Result struct {
	From     File     `json:"from"`
	To       File     `json:"to"`
	Warnings []string `json:"-"`
	Err      error    `json:"-"` // if set, nothing was written
}

// File describes a plist.
type File struct {
	Path     string `json:"path"`
	Format   int    `json:"format"`
	Encoding string `json:"encoding"`
	Frames   int    `json:"frames"` // without aliases
}

func describe(path string, s *plistfmt.Sheet) File {
	return File{Path: files.Slash(path), Format: s.Format, Encoding: s.Encoding.String(), Frames: len(s.Frames)}
}

// Write converts an atlas's plist, checks the result and writes it to output.
func (t Target) Write(a *atlas.Atlas, output string) Result {
	data, written, err := t.encode(a, output)
	if err != nil {
		return Result{Err: explain(a.Path, err)}
	}
	if err := files.Write(output, files.Bytes(data)); err != nil {
		return Result{Err: err}
	}
	return Result{From: describe(a.Path, a.Sheet), To: describe(output, written), Warnings: warnings(a, output, written)}
}

// encode returns the new plist, and the sheet that reading it gives.
func (t Target) encode(a *atlas.Atlas, output string) ([]byte, *plistfmt.Sheet, error) {
	sheet := *a.Sheet
	if t.Format != SameFormat {
		sheet.Format = t.Format
	}
	if sheet.Encoding = plistfmt.XML; t.Binary {
		sheet.Encoding = plistfmt.Binary
	}
	// A plist that names no texture finds it by its own name, which may be about to change.
	if name := cmp.Or(files.FromWindows(t.Texture), atlas.TextureName(a.Path, a.Sheet)); name != atlas.TextureName(output, &sheet) {
		sheet.Metadata.TextureFileName = name
		if sheet.Metadata.RealTextureFileName != "" { // the engine ignores it, but other tools read it first
			sheet.Metadata.RealTextureFileName = name
		}
	}
	if slices.ContainsFunc(a.Sheet.Oddities, isForeign) && !slices.ContainsFunc(a.Sheet.Frames, hasSize) {
		return nil, nil, fmt.Errorf("it is read as format %d, but its frames have the keys of another, so converting would leave them empty; atlas validate says how to mend it",
			a.Sheet.Format)
	}
	data, err := sheet.Encode()
	if err != nil {
		return nil, nil, err
	}
	written, err := plistfmt.Parse(output, data)
	if err != nil {
		return nil, nil, err
	}
	return data, written, sameFrames(a.Sheet, written)
}

func isForeign(odd plistfmt.Oddity) bool { return odd.Kind == plistfmt.ForeignKey }

func hasSize(f plistfmt.Frame) bool { return f.Size() != plistfmt.Size{} }

// sameFrames checks that each name gives the game the same frame from both sheets.
func sameFrames(before, after *plistfmt.Sheet) error {
	essence := func(f plistfmt.Frame) plistfmt.Frame {
		f.Name, f.Line, f.Aliases = "", 0, nil
		return f
	}
	was, is := before.Names(), after.Names()
	for _, name := range slices.Sorted(maps.Keys(was)) {
		if i, ok := is[name]; !ok || !reflect.DeepEqual(essence(before.Frames[was[name]]), essence(after.Frames[i])) {
			return fmt.Errorf("frame %q would not read back the same from format %d, so nothing was written; choose another format", name, after.Format)
		}
	}
	return nil
}

func explain(path string, err error) error {
	refusal, ok := errors.AsType[*plistfmt.ConvertError](err)
	if !ok {
		return fmt.Errorf("%s: %w", path, err)
	}
	return fmt.Errorf("%s: %w; choose a higher format, or lay the texture out anew with atlas repack --plist-format %d",
		plain.Place(path, refusal.Line), err, refusal.Format)
}

func warnings(a *atlas.Atlas, output string, written *plistfmt.Sheet) (list []string) {
	if i := slices.IndexFunc(a.Sheet.Oddities, isForeign); i >= 0 {
		odd := a.Sheet.Oddities[i]
		list = append(list, fmt.Sprintf("%s: left out the keys that the engine ignores in format %d, such as %q of frame %q",
			a.Path, a.Sheet.Format, odd.Key, odd.Frame))
	}
	name := atlas.TextureName(output, written)
	beside := filepath.Join(filepath.Dir(output), name)
	if !files.Exists(beside) && a.TextureErr == nil && !files.Same(a.Path, output) {
		list = append(list, fmt.Sprintf("%s: its texture %s is not there yet; copy %s, or give its path with --texture",
			files.Slash(output), files.Slash(beside), a.TexturePath))
	}
	return list
}

// Text prints a line for each plist.
func (r Report) Text(w io.Writer) {
	for _, c := range r.Converted {
		report.Line(w, report.Plain, "Wrote %s (format %d, %s, %s; was format %d, %s).",
			c.To.Path, c.To.Format, c.To.Encoding, plain.Count(c.To.Frames, "frame"), c.From.Format, c.From.Encoding)
	}
}

package lint

import (
	"bytes"
	"cmp"
	"errors"
	"io/fs"
	"path"
	"path/filepath"
	"slices"

	"github.com/atlas/atlas/atlas"
	"github.com/atlas/atlas/atlas/game"
	"github.com/atlas/atlas/diag"
	"github.com/atlas/atlas/internal/files"
	"github.com/atlas/atlas/internal/limit"
	"github.com/atlas/atlas/internal/parallel"
	"github.com/atlas/atlas/internal/plain"
	"github.com/atlas/atlas/plistfmt"
)

// A repair is the changes to one plist that have one right answer.
type repair struct {
	plistfmt.Edit
	notes []diag.Diagnostic
}

// repairAll mends the plists, and returns a note for each change. A plist that cannot be written is a problem.
func (r *run) repairAll() (notes []diag.Diagnostic) {
	type outcome struct {
		notes []diag.Diagnostic
		err   error
	}
	for _, o := range parallel.Map(r.plists, func(file game.File) outcome {
		notes, err := r.repair(file.Path)
		return outcome{notes, err}
	}) {
		if o.err != nil {
			r.selected.Problems = append(r.selected.Problems, o.err)
		} else {
			notes = append(notes, o.notes...)
		}
	}
	return notes
}

// repair leaves a plist that it cannot read or edit for the check to report.
func (r *run) repair(plist string) ([]diag.Diagnostic, error) {
	version := files.VersionOf(plist)
	data, _ := files.Read(plist, limit.PlistBytes)
	sheet, _ := plistfmt.Parse(plist, data)
	if sheet == nil {
		return nil, nil
	}
	plan := r.planRepair(plist, sheet)
	if len(plan.notes) == 0 {
		return nil, nil
	}
	edited, err := plan.Apply(data)
	if err != nil || !plan.isAllThatChanged(data, edited) {
		return nil, nil // the findings stay
	}
	var batch files.Batch
	defer batch.Discard()
	batch.Require(version)
	if _, err := batch.Add(plist, files.Bytes(edited)); err != nil {
		return nil, err
	}
	return plan.notes, batch.Commit()
}

func (r *run) planRepair(plist string, sheet *plistfmt.Sheet) (plan repair) {
	note := func(rule Rule, line int, format string, args ...any) {
		f := finding("", format, args...)
		f.Rule, f.Severity, f.Path, f.Line = rule.ID, diag.Note, plist, line
		plan.notes = append(plan.notes, f)
	}
	passes := r.passes(plist, sheet)
	p := passes[len(passes)-1]
	lacking := slices.DeleteFunc(slices.Collect(p.oddities(plistfmt.MissingKey)), func(odd plistfmt.Oddity) bool {
		return odd.Key != "aliases" || !p.isNeeded(odd) || p.mislabelled[odd.Frame]
	})
	if len(lacking) > 0 && len(p.mislabelled) == 0 && r.runs(plist, missingKey) {
		plan.AddAliases = true
		note(missingKey, lacking[0].Line, "added an empty list of aliases to %s", plain.Count(len(lacking), "frame"))
	}
	if name, rule := p.rightName(); name != "" && r.runs(plist, rule) {
		plan.TextureFileName = name
		note(rule, sheet.Metadata.TextureLine, "changed the texture's name from %q to %q", atlas.TextureName(plist, sheet), name)
		p = r.newPass(plist, sheet).withTexture(r.Game.Find(filepath.Dir(plist), name).Path)
	}
	if rule := p.sizeRule(); len(passes) == 1 && r.runs(plist, rule) && p.hasStaleSize() {
		plan.Size = plistfmt.Size{W: float32(p.texture.Width), H: float32(p.texture.Height)}
		note(rule, sheet.Metadata.SizeLine, "changed metadata.size from %s to %s", dimensions(sheet.Metadata.Size.Pixels()), dimensions(p.bounds().Size()))
	}
	return plan
}

// rightName returns the name that a plist should have for its texture, if that is another and only one will do.
func (p *pass) rightName() (string, Rule) {
	if p.atlas.Misspelt {
		return p.Game.Spelling(filepath.Dir(p.path), atlas.TextureName(p.path, p.sheet)), textureCase
	}
	rule := textureMissing
	if !errors.Is(p.textureErr, fs.ErrNotExist) {
		rule = frameOutside
		if p.texture == nil || !p.hasFramesOutside() { // a texture that only looks wrong may be right
			return "", rule
		}
	}
	if namesakes := p.namesakes(); len(namesakes) == 1 {
		return path.Base(namesakes[0]), rule
	}
	return "", rule
}

func (p *pass) sizeRule() Rule {
	if p.hasMeshes() {
		return badPolygon
	}
	return sizeMismatch
}

// hasStaleSize reports whether metadata.size is wrong and the texture is right. Where art lies
// outside the frames, the texture may be what changed, and a new size would only hide that.
func (p *pass) hasStaleSize() bool {
	lacksSize := p.texture != nil && p.hasMeshes() && p.sheet.Metadata.Size == plistfmt.Size{}
	if !lacksSize && (!p.sizeDiffers() || p.statesLargestPage()) {
		return false
	}
	p.decode()
	return p.artLiesInFrames() && len(p.cutThrough()) == 0
}

// isAllThatChanged reads both plists as the engine does, which the editor does not.
func (plan repair) isAllThatChanged(before, after []byte) bool {
	want, errBefore := plistfmt.Parse("", before)
	got, errAfter := plistfmt.Parse("", after)
	if errBefore != nil || errAfter != nil {
		return false
	}
	want.Metadata.TextureFileName, want.Metadata.Size = cmp.Or(plan.TextureFileName, want.Metadata.TextureFileName), cmp.Or(plan.Size, want.Metadata.Size)
	wanted, errBefore := want.Encode()
	written, errAfter := got.Encode()
	return errBefore == nil && errAfter == nil && bytes.Equal(wanted, written)
}

package pack

import (
	"context"
	"path"
	"reflect"
	"slices"
	"strings"

	"github.com/atlas/atlas/atlas"
	"github.com/atlas/atlas/atlas/game"
	"github.com/atlas/atlas/atlas/pack/internal/filename"
	"github.com/atlas/atlas/diag"
	"github.com/atlas/atlas/internal/files"
	"github.com/atlas/atlas/internal/parallel"
	"github.com/atlas/atlas/texture"
)

// Unpack gives each frame and alias of an atlas back as a PNG inside dir:
// upright, at its source size, with straight alpha. The last file is a manifest,
// from which [Files] restores the true names, aliases, anchors, meshes,
// fractions of a pixel and a PNG's metadata.pixelFormat. Colours are read as in [Repack].
func Unpack(ctx context.Context, a *atlas.Atlas, dir string) (*Result, error) {
	var n notes
	page, err := input{a}.decode(true)
	if err != nil {
		return nil, err
	}
	c := input{a}.newCutter(page, &n)
	c.noteUnmarked(&n)
	dir = files.Slash(dir)
	var names []string
	first := make([]int, len(c.frames)) // of each frame's names
	for i, frame := range c.frames {
		first[i], names = len(names), append(append(names, frame.Name), frame.Aliases...)
	}
	paths := filename.Assign(names, manifestName)

	result := &Result{Files: make([]File, len(names)), inputs: c.files()}
	records, uploadAs := make([]record, len(names)), c.reducedOnLoad()
	err = parallel.Try(len(c.frames), func(i int) error {
		s, err := c.cut(i)
		if err != nil {
			return err
		}
		png, err := s.export(ctx, &n)
		if err != nil {
			return err
		}
		for k, named := range s.withAliases(c.frames[i].Aliases) {
			at := first[i] + k
			result.Files[at], records[at] = File{path.Join(dir, paths[at]), png}, recordOf(&named, paths[at])
			records[at].PixelFormat = uploadAs
		}
		return ctx.Err()
	})
	if err != nil {
		return nil, err
	}
	list, losses, err := updatedManifest(dir, records)
	if err != nil {
		return nil, err
	}
	result.Files = append(result.Files, File{path.Join(dir, manifestName), list})
	result.Warnings, result.losses = n.list(a.Path), losses
	return result, nil
}

// export untrims a sprite, and returns it as a PNG that has been read back with its record.
func (s *sprite) export(ctx context.Context, n *notes) ([]byte, error) {
	s.convertAlpha(false, n)
	s.verbatim = false // a PNG's hidden colour is no reason to outgrow the source size
	want := s.Drawing
	if err := s.untrim(); err != nil {
		return nil, err
	}
	if size := s.Frame.SourceSize.Pixels(); size != s.Pixels.Rect.Size() && !want.Pixels.Rect.Empty() {
		n.add(warning("the picture does not fit its source size, so its PNG is larger, and the manifest has the true size"), s.Frame.Name)
	}
	png, err := texture.Encoding{}.Encode(ctx, s.Pixels)
	if err != nil {
		return nil, err
	}
	decoded, err := png.Decode(texture.Key{})
	if err != nil {
		return nil, err
	}
	got, r := newSprite("", decoded.Pixels), recordOf(s, "")
	if r.apply(&got); atlas.Compare(want, got.Drawing) != (atlas.Difference{}) {
		return nil, errorIn(s, "differs from its source when it is read back, so nothing is written")
	}
	return png.File, nil
}

// updatedManifest keeps the records of images that an earlier run left in dir. It also says which edits it undoes.
func updatedManifest(dir string, records []record) (data []byte, losses []diag.Diagnostic, err error) {
	file := path.Join(dir, manifestName)
	var undone notes
	earlier, err := readManifest(dir)
	if err != nil {
		undone.add(warning("it cannot be read, and would be overwritten").WithFix("move it"))
	}
	written := map[string]record{}
	for _, r := range records {
		written[fileKey(r.File)] = r
	}
	for _, r := range earlier.Frames {
		now, replaced := written[fileKey(r.File)]
		switch {
		case !files.Exists(path.Join(dir, r.File)):
		case !replaced:
			records = append(records, r)
		case !reflect.DeepEqual(r, now):
			undone.add(warning("its entry differs from the atlas, perhaps by an edit, and would be overwritten").WithFix("choose another output"), string(now.Name))
		}
	}
	slices.SortFunc(records, func(a, b record) int { return strings.Compare(a.File, b.File) })
	if data, err = (manifest{Frames: records}).encode(); err != nil {
		return nil, nil, diag.At(file, 0, err)
	}
	return data, undone.list(file), nil
}

// Unpacked is what became of the atlases of a selection.
type Unpacked struct {
	Atlases  []Folder          `json:"atlases"`
	Warnings []diag.Diagnostic `json:"-"`
	// Problems are the errors of the atlases that could not be done.
	Problems []error `json:"-"`
}

// A Folder holds the images of one atlas.
type Folder struct {
	Path     string   `json:"path"` // of the atlas
	Folder   string   `json:"folder"`
	Manifest string   `json:"manifest"`
	Images   []string `json:"images"`
}

// UnpackEach unpacks a lone atlas into dir, and several into a folder each below it.
func UnpackEach(ctx context.Context, selected *game.Selection, dir string, assumePremultiplied bool, w *Writer) (*Unpacked, error) {
	inputs, err := openAll(selected, assumePremultiplied, w)
	if err != nil {
		return nil, err
	}
	done, relative := &Unpacked{Problems: selected.Problems}, selected.Relative()
	progress := selected.Game.Start("unpacking", len(inputs))
	defer progress.Done()
	for _, in := range inputs {
		folder := Folder{Path: in.Path, Folder: files.Slash(dir)}
		if len(selected.Files)-selected.OtherPlists > 1 {
			folder.Folder = path.Join(folder.Folder, files.TrimExt(relative[in.Path]))
		}
		result, err := Unpack(ctx, in.Atlas, folder.Folder)
		if err == nil {
			result.versions = in.versions
			_, err = w.Write(result)
		}
		if progress.Add(1); err != nil {
			done.Problems = append(done.Problems, err)
			continue
		}
		last := len(result.Files) - 1
		folder.Manifest, folder.Images = result.Files[last].Path, make([]string, last)
		for i := range folder.Images {
			folder.Images[i] = result.Files[i].Path
		}
		done.Atlases, done.Warnings = append(done.Atlases, folder), append(done.Warnings, result.Warnings...)
	}
	return done, nil
}

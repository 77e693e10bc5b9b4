package packed

import (
	"io"

	"github.com/atlas/atlas/atlas"
	"github.com/atlas/atlas/atlas/pack"
	"github.com/atlas/atlas/cmd/atlas/internal/report"
	"github.com/atlas/atlas/internal/plain"
)

// Unpacked is the outcome of unpack.
type Unpacked struct {
	Version  int      `json:"version"`
	Atlases  []folder `json:"atlases"`
	Warnings []string `json:"warnings"`
}

type folder struct {
	Path     string   `json:"path"`
	Folder   string   `json:"folder"`
	Manifest string   `json:"manifest"`
	Images   []string `json:"images"`
}

// NewUnpacked starts a summary.
func NewUnpacked() *Unpacked {
	return &Unpacked{Version: report.Version, Atlases: []folder{}, Warnings: []string{}}
}

// Deliver writes what came out of an atlas, and lists it.
func (u *Unpacked) Deliver(w *pack.Writer, result *pack.Result, from *atlas.Atlas, dir string) error {
	if _, err := w.Write(result); err != nil {
		return err
	}
	paths := make([]string, len(result.Files))
	for i, file := range result.Files {
		paths[i] = file.Path
	}
	last := len(paths) - 1
	u.Atlases = append(u.Atlases, folder{Path: from.Path, Folder: dir, Manifest: paths[last], Images: paths[:last]})
	u.Warnings = appendWarnings(u.Warnings, from.Path, result)
	return nil
}

// Text prints a line for each atlas.
func (u *Unpacked) Text(w io.Writer) {
	for _, f := range u.Atlases {
		report.Line(w, report.Plain, "%s: %s and a manifest in %s", f.Path, plain.Count(len(f.Images), "image"), f.Folder)
	}
}

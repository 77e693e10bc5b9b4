package pages

import (
	"cmp"
	"fmt"
	"io"

	"github.com/atlas/atlas/atlas/gallery"
	"github.com/atlas/atlas/cmd/atlas/internal/report"
	"github.com/atlas/atlas/diag"
	"github.com/atlas/atlas/texture"
)

// galleryData is what gallery.js reads.
type galleryData struct {
	*gallery.Gallery
	Pricing  string            `json:"-"`
	Findings []diag.Diagnostic `json:"findings"`
	Doubts   []string          `json:"doubts"`
}

// Gallery writes the page of a game's art.
func Gallery(w io.Writer, g *gallery.Gallery) error {
	e := g.Engine
	pricing := fmt.Sprintf("%s, device %s, default format %s", e.Version.Title(), e.Device, cmp.Or(e.DefaultFormat, texture.RGBA8888))
	return write(w, "gallery", "The art of "+g.Name, galleryData{g, pricing, report.WithFlags(g.Findings), report.Sentences(g.Doubts)})
}

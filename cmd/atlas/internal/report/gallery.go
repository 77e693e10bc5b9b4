package report

import (
	"path/filepath"

	"github.com/atlas/atlas/atlas/gallery"
	"github.com/atlas/atlas/internal/bytesize"
	"github.com/atlas/atlas/internal/files"
	"github.com/atlas/atlas/internal/plain"
)

// Gallery says what the page of a game's art holds, and where it is.
func Gallery(g *gallery.Gallery, page string) Report {
	atlases, frames, images := g.Count()
	folder := files.Slash(filepath.Join(filepath.Dir(page), g.PictureFolder))
	return Report{
		JSON: struct {
			Version  int    `json:"version"`
			Output   string `json:"output"`
			Pictures string `json:"pictureFolder"`
			Atlases  int    `json:"atlasCount"`
			Frames   int    `json:"totalFrames"`
			Images   int    `json:"imageCount"`
			Bytes    int64  `json:"totalBytes"`
		}{Version, page, folder, atlases, frames, images, g.Bytes},
		Page: func(p *Page) {
			p.Line(Strong, "%s with %s, and %s: %v of texture memory",
				plain.Count(atlases, "atlas"), plain.Count(frames, "frame"), plain.Count(images, "loose image"), bytesize.Size(g.Bytes))
			p.Line(Plain, "Wrote %s. Open it in a browser, or send it together with %s.", page, folder)
		},
	}
}

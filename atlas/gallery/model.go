package gallery

import (
	"image"
	"math"

	"github.com/atlas/atlas/atlas"
	"github.com/atlas/atlas/diag"
	"github.com/atlas/atlas/internal/plain"
	"github.com/atlas/atlas/plistfmt"
	"github.com/atlas/atlas/texture"
)

// A Gallery is a game's art. Its paths start from the folder that holds all of it. Its
// JSON is for a page that is written with it, and is not a format to store.
type Gallery struct {
	Name          string         `json:"name"` // of that folder
	Engine        texture.Engine `json:"-"`
	PictureFolder string         `json:"pictureFolder"` // beside the page
	Bytes         int64          `json:"bytes"`         // the texture memory, with everything loaded
	Files         []*File        `json:"files"`         // by path, in natural order

	Uses     []Use             `json:"uses"`
	Findings []diag.Diagnostic `json:"findings"` // also those about UI files and code, which no file links to
	// Doubts say why art that is marked unused may be in use after all.
	Doubts []diag.Diagnostic `json:"-"`

	Warnings []diag.Diagnostic `json:"-"`
	Problems []error           `json:"-"` // arguments that lead nowhere, and files that could not be opened
}

// Count returns how many atlases, frames and loose images there are.
func (g *Gallery) Count() (atlases, frames, images int) {
	for _, f := range g.Files {
		if frames += len(f.Frames); f.Atlas {
			atlases++
		}
	}
	return atlases, frames, len(g.Files) - atlases
}

// Art is what files and frames both have.
type Art struct {
	Thumbnail *Thumbnail `json:"thumbnail,omitempty"` // nil without pixels
	// Uses indexes Gallery.Uses, the most certain first. MoreUses counts those that it leaves out.
	Uses     []int `json:"uses,omitempty"`
	MoreUses int   `json:"moreUses,omitempty"`
	Findings []int `json:"findings,omitempty"` // indexes Gallery.Findings
	Unused   bool  `json:"unused,omitempty"`
	// Copies is the same number, from 1, for all that store one picture. It is zero for a picture that is stored once.
	Copies int `json:"copies,omitempty"`

	hash uint64 // of the visible pixels; zero if they are unknown or very few
}

// A File is an atlas or a loose image.
type File struct {
	Path    string  `json:"path"`
	Atlas   bool    `json:"atlas,omitempty"`
	Texture Texture `json:"texture"`
	// Bytes is what the file adds to the gallery's memory. A shared texture counts for its first atlas.
	Bytes     int64   `json:"bytes"`
	Occupancy float64 `json:"occupancy,omitempty"`
	Frames    []Frame `json:"frames,omitempty"` // by name, in natural order
	Art

	source string
	fault  error // why there is nothing to see
}

// A Texture is an image file as the engine loads it. If its header cannot be read, it has only a path.
type Texture struct {
	Path      string              `json:"path"`
	Picture   string              `json:"picture,omitempty"` // a file in the picture folder
	Size      [2]int              `json:"size"`
	Container string              `json:"container"`
	Stored    texture.PixelFormat `json:"stored,omitempty"`
	Format    texture.PixelFormat `json:"format,omitempty"` // on the GPU
	Twin      bool                `json:"twin,omitempty"`
	Bytes     int64               `json:"bytes"`
	FileBytes int64               `json:"fileBytes"`

	source string
	upload texture.Upload
}

func (t *Texture) describe(info texture.Info, up texture.Upload) {
	t.Size, t.Container, t.Stored, t.Twin = [2]int{info.Width, info.Height}, info.Kind(), info.Format, info.Twin != ""
	t.Format, t.Bytes, t.FileBytes, t.upload = up.Format, up.Bytes, info.FileBytes+info.TwinFileBytes, up
}

// A Frame is a sprite frame, with the geometry by which the engine draws it.
type Frame struct {
	Name    string      `json:"name"`
	Aliases []string    `json:"aliases,omitempty"`
	Line    int         `json:"line,omitempty"`
	Rect    Box         `json:"rect"` // on the texture, so with its sides swapped if it is rotated
	Rotated bool        `json:"rotated,omitempty"`
	Source  [2]int      `json:"source"` // the untrimmed size
	Corner  [2]float32  `json:"corner"` // of the trimmed box on the untrimmed picture, y down
	Offset  [2]float32  `json:"offset"`
	Anchor  *[2]float32 `json:"anchor,omitempty"`
	// Triangles has x and y on the texture for each corner of each triangle of a polygon.
	Triangles []int `json:"triangles,omitempty"`
	Art

	name string // as the plist has it
}

func newFrame(f plistfmt.Frame) Frame {
	drawn := atlas.AsDrawn(f)
	source, corner := drawn.SourceSize.Pixels(), drawn.TrimOrigin()
	frame := Frame{
		Name: plain.Text(f.Name), Line: f.Line, Rect: boxOf(drawn.Footprint()), Rotated: drawn.Rotated, Source: [2]int{source.X, source.Y},
		Corner: pair(corner), Offset: pair(drawn.Offset), name: f.Name,
	}
	for _, alias := range f.Aliases {
		frame.Aliases = append(frame.Aliases, plain.Text(alias))
	}
	if f.Anchor != nil {
		anchor := pair(*f.Anchor)
		frame.Anchor = &anchor
	}
	if mesh := atlas.Mesh(drawn); mesh != nil {
		for _, i := range mesh.Triangles {
			frame.Triangles = append(frame.Triangles, mesh.UVs[i].X, mesh.UVs[i].Y)
		}
	}
	return frame
}

// pair reads as zero what a damaged plist makes infinite or not a number, which JSON cannot hold.
func pair(p plistfmt.Point) (xy [2]float32) {
	for i, v := range [2]float32{p.X, p.Y} {
		if math.Abs(float64(v)) <= math.MaxFloat32 {
			xy[i] = v
		}
	}
	return xy
}

// A Box is x, y, width and height, from the top left.
type Box [4]int

func boxOf(r image.Rectangle) Box { return Box{r.Min.X, r.Min.Y, r.Dx(), r.Dy()} }

// A Thumbnail is a small upright copy of some art, on a picture that it may share with others.
type Thumbnail struct {
	Picture string `json:"picture"`
	Box     Box    `json:"box"`
}

// A Use is a place that names some art. See game.Use.
type Use struct {
	From      string `json:"from"`
	Line      int    `json:"line,omitempty"`
	Name      string `json:"name"`
	As        string `json:"as"`
	Certainty string `json:"certainty"`
}

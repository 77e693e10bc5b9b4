// Package inspect describes what is in atlases, as the engine reads them. It reads only their textures' headers.
package inspect

import (
	"errors"
	"io/fs"
	"math"

	"github.com/atlas/atlas/atlas"
	"github.com/atlas/atlas/atlas/game"
	"github.com/atlas/atlas/diag"
	"github.com/atlas/atlas/plistfmt"
	"github.com/atlas/atlas/texture"
)

// A Report describes some atlases.
type Report struct {
	Engine      texture.Version `json:"engine"` // that the textures are priced for
	Atlases     []Atlas         `json:"atlases"`
	TotalFrames int             `json:"totalFrames"`
	TotalBytes  int64           `json:"totalBytes"`  // a texture that several plists share counts once
	OtherPlists int             `json:"otherPlists"` // those passed over, since they are not atlases

	// Problems are the plists that could not be read, and Warnings are about those that could.
	Problems []error           `json:"-"`
	Warnings []diag.Diagnostic `json:"-"`
}

// Atlas is one plist with its texture.
type Atlas struct {
	Path         string   `json:"path"`
	Format       int      `json:"format"`
	Encoding     string   `json:"encoding"`
	Texture      *Texture `json:"texture"`
	TextureError string   `json:"textureError,omitempty"` // why Texture is null
	Frames       []Frame  `json:"frames"`

	Counts Counts `json:"-"`
	// TextureState is a word for why Texture is null: missing, encrypted or unreadable.
	TextureState string `json:"-"`

	upload   texture.Upload
	warnings []diag.Diagnostic
}

// Counts sum up an atlas's frames.
type Counts struct{ Frames, Rotated, Aliases int }

// Texture is an atlas's page.
type Texture struct {
	Path          string              `json:"path"`
	Width         int                 `json:"width"`
	Height        int                 `json:"height"`
	PixelFormat   texture.PixelFormat `json:"pixelFormat"` // as the GPU holds it
	Container     string              `json:"container"`
	Premultiplied bool                `json:"premultiplied"`
	Bytes         int64               `json:"bytes"`
	Occupancy     float64             `json:"occupancy"`
}

// Frame is one sprite frame, as the engine reads it.
type Frame struct {
	Name       string      `json:"name"`
	Line       int         `json:"line"`
	Rect       [4]float32  `json:"rect"`
	Rotated    bool        `json:"rotated"`
	Offset     [2]float32  `json:"offset"`
	SourceSize [2]float32  `json:"sourceSize"`
	Aliases    []string    `json:"aliases"`
	Anchor     *[2]float32 `json:"anchor,omitempty"`
	Polygon    *Polygon    `json:"polygon,omitempty"`
}

// Polygon is the size of a frame's mesh.
type Polygon struct {
	Vertices  int `json:"vertices"`
	Triangles int `json:"triangles"`
}

// Options are the settings of [Describe]. The game has the engine and the device.
type Options struct {
	// Frames lists the frames of every atlas. Those of a lone atlas are always listed.
	Frames bool
}

// Describe sums up the atlases that the paths lead to. Each is a plist, a folder or
// a glob. Describe fails only if it can read none: see [Report.Problems].
func Describe(g *game.Game, paths []string, o Options) (*Report, error) {
	selected := g.Select(paths, game.IsPlist)
	atlases := game.EachAtlas(selected, selected.Files, func(a *atlas.Atlas) Atlas {
		return describe(a, g.Engine, o.Frames || len(selected.Files) == 1)
	})
	if len(atlases) == 0 {
		return nil, selected.Empty("atlas")
	}
	r, costs := &Report{Engine: g.Engine.Version, Atlases: atlases, OtherPlists: selected.OtherPlists, Problems: selected.Problems}, g.NewCosts()
	for _, a := range atlases {
		r.TotalFrames, r.Warnings = r.TotalFrames+a.Counts.Frames, append(r.Warnings, a.warnings...)
		if a.Texture != nil {
			r.TotalBytes += costs.Add(a.Texture.Path, a.upload)
		}
	}
	return r, nil
}

func describe(a *atlas.Atlas, engine texture.Engine, withFrames bool) Atlas {
	entry := Atlas{Path: a.Path, Format: a.Sheet.Format, Encoding: a.Sheet.Encoding.String(), Frames: []Frame{}}
	empty := 0
	for i := range a.Sheet.Frames {
		frame := &a.Sheet.Frames[i]
		entry.Counts.count(frame)
		if frame.Size() == (plistfmt.Size{}) {
			empty++
		}
		if withFrames {
			entry.Frames = append(entry.Frames, describeFrame(frame))
		}
	}
	if empty > 0 && empty == entry.Counts.Frames && len(a.Sheet.LostSizes()) > 0 {
		entry.warn(diag.Warningf(a.Path, 0, "the engine reads every frame as empty in format %d", a.Sheet.Format).WithFix("atlas validate says why"))
	}
	if a.TextureErr != nil {
		entry.TextureError, entry.TextureState = a.TextureErr.Error(), textureState(a.TextureErr)
		entry.warn(diag.From(a.TextureErr))
		return entry
	}
	if a.Misspelt {
		entry.warn(a.Misspelling())
	}
	upload := a.Upload(engine)
	entry.upload = upload
	entry.Texture = &Texture{
		Path: a.TexturePath, Width: a.Texture.Width, Height: a.Texture.Height,
		PixelFormat: upload.Format, Container: a.Texture.Kind(), Premultiplied: upload.Premultiplied,
		Bytes: upload.Bytes, Occupancy: math.Round(a.Occupancy()*1e4) / 1e4,
	}
	return entry
}

func (a *Atlas) warn(d diag.Diagnostic) {
	d.Severity = diag.Warning
	a.warnings = append(a.warnings, d)
}

func (c *Counts) count(frame *plistfmt.Frame) {
	c.Frames++
	c.Aliases += len(frame.Aliases)
	if frame.Rotated {
		c.Rotated++
	}
}

func textureState(err error) string {
	if errors.Is(err, fs.ErrNotExist) {
		return "missing"
	}
	if errors.Is(err, texture.ErrMissingKey) || errors.Is(err, texture.ErrWrongKey) {
		return "encrypted"
	}
	return "unreadable"
}

func describeFrame(f *plistfmt.Frame) Frame {
	frame := Frame{
		Name: f.Name, Line: f.Line, Rotated: f.Rotated, Aliases: append([]string{}, f.Aliases...),
		Rect:       [4]float32{f.Rect.X, f.Rect.Y, f.Rect.W, f.Rect.H},
		Offset:     pair(f.Offset.X, f.Offset.Y),
		SourceSize: pair(f.SourceSize.W, f.SourceSize.H),
	}
	if f.Anchor != nil {
		frame.Anchor = new(pair(f.Anchor.X, f.Anchor.Y))
	}
	if f.Polygon != nil {
		frame.Polygon = &Polygon{Vertices: len(f.Polygon.Vertices), Triangles: len(f.Polygon.Triangles) / 3}
	}
	return frame
}

// pair adds zero to turn the -0 that Zwoptex writes into 0.
func pair(a, b float32) [2]float32 { return [2]float32{a + 0, b + 0} }

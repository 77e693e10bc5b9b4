// Package inventory describes what is in atlases, for the inspect command.
package inventory

import (
	"errors"
	"fmt"
	"io/fs"
	"math"

	"github.com/atlas/atlas/atlas"
	"github.com/atlas/atlas/cmd/atlas/internal/report"
	"github.com/atlas/atlas/plistfmt"
	"github.com/atlas/atlas/texture"
)

// Inventory is the whole result.
type Inventory struct {
	Version     int     `json:"version"`
	Atlases     []Atlas `json:"atlases"`
	TotalFrames int     `json:"totalFrames"`
	TotalBytes  int64   `json:"totalBytes"`  // a texture that several plists share counts once
	OtherPlists int     `json:"otherPlists"` // those passed over, since they are not atlases
}

// Atlas is one plist with its texture.
type Atlas struct {
	Path         string   `json:"path"`
	Format       int      `json:"format"`
	Encoding     string   `json:"encoding"`
	Texture      *Texture `json:"texture"`
	TextureError string   `json:"textureError,omitempty"` // why Texture is null
	Frames       []Frame  `json:"frames"`

	counts
	textureNote string // a word for why Texture is null
	warnings    []string
}

type counts struct{ frames, rotated, aliases int }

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

// Describe sums up one atlas.
func Describe(a *atlas.Atlas, engine texture.Engine, withFrames bool) Atlas {
	entry := Atlas{Path: a.Path, Format: a.Sheet.Format, Encoding: a.Sheet.Encoding.String(), Frames: []Frame{}}
	empty := 0
	for i := range a.Sheet.Frames {
		frame := &a.Sheet.Frames[i]
		entry.count(frame)
		if frame.Size() == (plistfmt.Size{}) {
			empty++
		}
		if withFrames {
			entry.Frames = append(entry.Frames, describeFrame(frame))
		}
	}
	if empty > 0 && empty == entry.frames && len(a.Sheet.LostSizes()) > 0 {
		entry.warn("%s: the engine reads every frame as empty in format %d; atlas validate says why", a.Path, a.Sheet.Format)
	}
	if a.TextureErr != nil {
		entry.TextureError, entry.textureNote = a.TextureErr.Error(), textureNote(a.TextureErr)
		entry.warn("%v", a.TextureErr)
		return entry
	}
	if a.Misspelt {
		entry.warn("%s", Misspelling(a))
	}
	upload := a.Upload(engine)
	entry.Texture = &Texture{
		Path: a.TexturePath, Width: a.Texture.Width, Height: a.Texture.Height,
		PixelFormat: upload.Format, Container: a.Texture.Kind(), Premultiplied: upload.Premultiplied,
		Bytes: upload.Bytes, Occupancy: math.Round(a.Occupancy()*1e4) / 1e4,
	}
	return entry
}

// Misspelling is the warning for an atlas that is Misspelt.
func Misspelling(a *atlas.Atlas) string {
	return fmt.Sprintf("%s: asks for %q, but the file is %s, which Android, iOS and Linux will not find; rename one of them",
		a.Path, atlas.TextureName(a.Path, a.Sheet), a.TexturePath)
}

func (a *Atlas) warn(format string, args ...any) {
	a.warnings = append(a.warnings, fmt.Sprintf(format, args...))
}

func (c *counts) count(frame *plistfmt.Frame) {
	c.frames++
	c.aliases += len(frame.Aliases)
	if frame.Rotated {
		c.rotated++
	}
}

func textureNote(err error) string {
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
		Name: f.Name, Line: f.Line, Rotated: f.Rotated, Aliases: report.List(f.Aliases),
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

// New totals the atlases.
func New(atlases []Atlas, otherPlists int) *Inventory {
	list := &Inventory{Version: report.Version, Atlases: atlases, OtherPlists: otherPlists}
	costs := Costs{}
	for _, a := range atlases {
		list.TotalFrames += a.frames
		if a.Texture != nil {
			costs.Add(a.Texture.Path, a.Texture.Bytes)
		}
	}
	list.TotalBytes = costs.Total()
	return list
}

// Warnings lists what kept atlases from being described in full.
func (list *Inventory) Warnings() (warnings []string) {
	for _, a := range list.Atlases {
		warnings = append(warnings, a.warnings...)
	}
	return warnings
}

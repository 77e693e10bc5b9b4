package preview

import (
	"errors"
	"image"
	"io/fs"

	"github.com/atlas/atlas/diag"
	"github.com/atlas/atlas/internal/files"
	"github.com/atlas/atlas/internal/picture"
	"github.com/atlas/atlas/texture"
)

// Expectation is a picture that the preview must match.
type Expectation struct {
	Path       string
	Tolerance  int     // in levels of a channel
	Allowed    float64 // the percentage of pixels that may be past it
	Difference string  // where to draw a mismatch
}

// Comparison is how the preview met an Expectation.
type Comparison struct {
	Path      string `json:"path"`
	Matches   bool   `json:"matches"`
	Width     int    `json:"width"`
	Height    int    `json:"height"`
	Tolerance int    `json:"tolerance"`
	Pixels    int    `json:"pixels"`
	Different int    `json:"differentPixels"`
	Largest   int    `json:"largestDifference"`
	Bounds    [4]int `json:"bounds"` // of the different pixels: x, y, width, height
	Picture   string `json:"picture,omitempty"`
}

func (e Expectation) check(drawn *image.NRGBA, raw bool) (*Comparison, error) {
	decoded, err := texture.Decode(e.Path, texture.Key{})
	if errors.Is(err, fs.ErrNotExist) {
		return nil, diag.From(err).WithFix("to make it, write the same picture there first").WithOption("output")
	} else if err != nil {
		return nil, err
	}
	expected, distance := decoded.Straight(), picture.Visible
	if raw {
		distance = picture.Stored
	}
	d := picture.Compare(expected, drawn, distance, e.Tolerance)
	c := &Comparison{
		Path: files.Slash(e.Path), Width: expected.Rect.Dx(), Height: expected.Rect.Dy(), Tolerance: e.Tolerance,
		Pixels: d.Pixels, Different: d.Differ, Largest: d.Largest, Bounds: [4]int{d.Bounds.Min.X, d.Bounds.Min.Y, d.Bounds.Dx(), d.Bounds.Dy()},
		Matches: expected.Rect.Size() == drawn.Rect.Size() && 100*float64(d.Differ) <= e.Allowed*float64(d.Pixels),
	}
	if c.Matches {
		return c, nil
	}
	picture.Outline(d.Picture, d.Bounds.Inset(-4).Intersect(d.Picture.Rect), picture.Warm) // so that a single pixel can be found
	const largestPanel = 4096
	shown := d.Picture
	if max(shown.Rect.Dx(), shown.Rect.Dy()) <= largestPanel {
		shown = picture.SideBySide(
			picture.Panel{Caption: "expected", Image: expected},
			picture.Panel{Caption: "drawn", Image: drawn},
			picture.Panel{Caption: "difference", Image: d.Picture})
	}
	c.Picture = files.Slash(e.Difference)
	return c, picture.SavePNG(e.Difference, shown)
}

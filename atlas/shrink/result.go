package shrink

import (
	"cmp"
	"fmt"
	"image"
	"slices"

	"github.com/atlas/atlas/diag"
	"github.com/atlas/atlas/texture"
)

// A Result is what became of a game.
type Result struct {
	Output   string    `json:"output"`
	Textures []Texture `json:"textures"` // by path

	BeforeBytes int64 `json:"beforeBytes"` // of memory, with every texture loaded
	AfterBytes  int64 `json:"afterBytes"`
	// BeforeFileBytes and AfterFileBytes count all files, sounds and scripts too.
	BeforeFileBytes int64 `json:"beforeFileBytes"`
	AfterFileBytes  int64 `json:"afterFileBytes"`

	MinPSNR     float64 `json:"minPsnr"`
	BudgetBytes int64   `json:"budgetBytes,omitempty"`
	// LoweredTo is the lowest quality that was allowed so as to fit the budget, or zero.
	LoweredTo float64 `json:"loweredPsnr,omitempty"`

	Written int      `json:"written"` // how many files this run made or changed
	Removed []string `json:"removed"` // outputs of an earlier run

	// Problems are the files that could not be read. Such an image is copied as it is.
	Problems []error           `json:"-"`
	Warnings []diag.Diagnostic `json:"-"`

	run *run
}

// OverBudget reports whether the game does not fit even at the lowest quality allowed.
func (r *Result) OverBudget() bool { return r.BudgetBytes > 0 && r.AfterBytes > r.BudgetBytes }

// WorstFirst returns the textures that have changed, by the quality of their worst part.
func (r *Result) WorstFirst() []Texture {
	lowest := func(t Texture) float64 { return min(t.PSNR, cmp.Or(t.Worst, &Part{PSNR: Exact}).PSNR) }
	changed := slices.DeleteFunc(slices.Clone(r.Textures), func(t Texture) bool { return t.Kept != "" })
	slices.SortStableFunc(changed, func(a, b Texture) int { return cmp.Compare(lowest(a), lowest(b)) })
	return changed
}

// A Texture is what became of one image.
type Texture struct {
	Path string `json:"path"` // in the input

	BeforeFormat texture.PixelFormat `json:"beforePixelFormat"` // on the GPU
	Format       texture.PixelFormat `json:"pixelFormat"`
	Twin         bool                `json:"hasTwin,omitempty"`
	Repacked     bool                `json:"repacked,omitempty"`
	Dithered     bool                `json:"dithered,omitempty"`

	BeforeBytes int64 `json:"beforeBytes"`
	AfterBytes  int64 `json:"afterBytes"`
	// BeforeFileBytes and AfterFileBytes count a twin, and a plist that may be rewritten.
	BeforeFileBytes int64 `json:"beforeFileBytes"`
	AfterFileBytes  int64 `json:"afterFileBytes"`

	// PSNR is [Exact] if no pixel has changed, and Worst is then nil.
	PSNR  float64 `json:"psnr"`
	Worst *Part   `json:"worst,omitempty"`

	// Kept is a sentence on why the texture is left as it is, and Cause its kind. Both are empty if it has changed.
	Kept  string `json:"kept"`
	Cause Cause  `json:"cause,omitempty"`
}

// Change says in a few words what the texture is now.
func (t Texture) Change() string {
	switch {
	case t.Kept != "":
		return "kept"
	case t.Format == t.BeforeFormat && t.PSNR == Exact:
		return "only repacked"
	}
	return formatName(t.Format, t.Twin)
}

// formatName spells ETC1 as people do. The engine calls it ETC.
func formatName(format texture.PixelFormat, twin bool) string {
	switch {
	case twin:
		return "ETC1 with a twin"
	case format == texture.ETC1:
		return "ETC1"
	}
	return format.String()
}

// Exact stands for an infinite PSNR, which JSON cannot hold.
const Exact = 100

// A Part is a frame, or an area of an image that has none.
type Part struct {
	Frame string  `json:"frame,omitempty"`
	PSNR  float64 `json:"psnr"`
	// X, Y, Width and Height place it on the new texture.
	X      int `json:"x"`
	Y      int `json:"y"`
	Width  int `json:"width"`
	Height int `json:"height"`
}

// Rect is where the part lies.
func (p *Part) Rect() image.Rectangle { return image.Rect(p.X, p.Y, p.X+p.Width, p.Y+p.Height) }

func (p *Part) String() string { return cmp.Or(p.Frame, fmt.Sprintf("area at %d,%d", p.X, p.Y)) }

// Cause is a kind of reason to leave a texture as it is.
type Cause string

// The causes.
const (
	Configured     Cause = "configured"
	Unreadable     Cause = "unreadable"
	UsedAsItIs     Cause = "used-as-it-is" // its pixels or its file matter, and not only how it is drawn
	NoGain         Cause = "no-gain"
	Quality        Cause = "quality"
	Banding        Cause = "banding"
	LargerDownload Cause = "larger-download"
)

package memory

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/atlas/atlas/diag"
	"github.com/atlas/atlas/internal/files"
	"github.com/atlas/atlas/texture"
)

// version is that of a report as JSON.
const version = 1

// A Report is what some textures cost. Saved as JSON, it is the baseline of a later run.
type Report struct {
	Version int `json:"version"`
	// A cache dump does not say what Engine, Device and DefaultFormat were.
	Engine        texture.Version `json:"engine,omitempty"`
	Device        string          `json:"device,omitempty"`
	DefaultFormat string          `json:"defaultFormat,omitempty"`
	// Resolutions and Namesakes are the game's options that choose among its textures.
	Resolutions []string `json:"resolutions,omitempty"`
	Namesakes   bool     `json:"namesakeTextures,omitempty"`

	// Root is the folder that holds all that was asked for. A cache dump has none.
	Root string `json:"root,omitempty"`

	Textures []Texture `json:"textures"` // largest first, as are Folders and Advice
	Folders  []Folder  `json:"folders"`
	// Advice has ways to make a texture cheaper, each with the Bytes that it saves. Two for one texture do not add up.
	Advice []diag.Diagnostic `json:"-"`

	TotalBytes       int64 `json:"totalBytes"`
	TotalEngineBytes int64 `json:"totalEngineBytes"`
	TotalFileBytes   int64 `json:"totalFileBytes,omitempty"`
	// PeakBytes is the most that loading all of them, one at a time, can hold at once.
	PeakBytes   int64 `json:"peakBytes,omitempty"`
	OtherPlists int   `json:"otherPlists"`
	// Incomplete says that some input could not be priced, so that the totals are too low.
	Incomplete bool `json:"incomplete"`
	// Unpriced has the files whose textures [Options.Accepts] let go without a price, by their paths from Root.
	Unpriced []string `json:"unpriced,omitempty"`

	Dump     *Dump       `json:"dump,omitempty"`
	Budget   *Budget     `json:"budget,omitempty"`
	Baseline *Comparison `json:"baseline,omitempty"`

	// Problems are the inputs that could not be used. No check has passed while there are any.
	Problems []error           `json:"-"`
	Warnings []diag.Diagnostic `json:"-"`
}

// Budget is the total set against the most that it may be.
type Budget struct {
	Bytes    int64 `json:"bytes"`
	Exceeded bool  `json:"exceeded"`
}

// Exceeded reports whether the total is over the budget, or has grown by more than is allowed.
func (r *Report) Exceeded() bool {
	return r.Budget != nil && r.Budget.Exceeded || r.Baseline != nil && r.Baseline.Exceeded
}

// Texture is one entry of the engine's texture cache.
type Texture struct {
	Path         string `json:"path"`
	RelativePath string `json:"relativePath,omitempty"` // from the report's Root
	Width        int    `json:"width"`
	Height       int    `json:"height"`
	PixelFormat  string `json:"pixelFormat"` // as the GPU holds it
	Bytes        int64  `json:"bytes"`
	EngineBytes  int64  `json:"engineBytes"`

	// Exactly one of these is set.
	*Stored
	*Cached
}

// Stored is what a texture's file says.
type Stored struct {
	Container  string   `json:"container"`
	FileFormat string   `json:"fileFormat"`
	FileBytes  int64    `json:"fileBytes"` // with the twin's
	PeakBytes  int64    `json:"peakBytes"`
	Levels     int      `json:"levels"`
	Twin       string   `json:"twin,omitempty"`
	Fallback   bool     `json:"fallback"`
	Refusal    string   `json:"refusal,omitempty"`
	Plists     []string `json:"plists"`
}

// Folder is the textures that lie directly in one folder.
type Folder struct {
	Path        string `json:"path"`
	Textures    int    `json:"textures"`
	Bytes       int64  `json:"bytes"`
	EngineBytes int64  `json:"engineBytes"`
}

func newReport(textures []Texture) *Report {
	r := &Report{Version: version, Textures: append([]Texture{}, textures...), Folders: []Folder{}}
	index := map[string]int{}
	for _, t := range textures {
		dir := path.Dir(files.FromWindows(t.Path)) // a dump may come from Windows
		if _, known := index[dir]; !known {
			index[dir] = len(r.Folders)
			r.Folders = append(r.Folders, Folder{Path: dir})
		}
		folder := &r.Folders[index[dir]]
		folder.Textures++
		folder.Bytes += t.Bytes
		folder.EngineBytes += t.EngineBytes
		r.TotalBytes += t.Bytes
		r.TotalEngineBytes += t.EngineBytes
	}
	largestFirst(r.Textures, func(t Texture) (int64, string) { return t.Bytes, t.Path })
	largestFirst(r.Folders, func(f Folder) (int64, string) { return f.Bytes, f.Path })
	return r
}

func largestFirst[T any](items []T, key func(T) (bytes int64, path string)) {
	slices.SortStableFunc(items, func(a, b T) int {
		bytesA, pathA := key(a)
		bytesB, pathB := key(b)
		return cmp.Or(cmp.Compare(bytesB, bytesA), cmp.Compare(pathA, pathB))
	})
}

// settings says what the prices are for.
func (r *Report) settings() string {
	if r.Device == "" {
		return "a cache dump"
	}
	text := fmt.Sprintf("%s on device %s with default format %s", r.Engine.Title(), r.Device, r.DefaultFormat)
	if len(r.Resolutions) > 0 {
		text += ", in resolution " + strings.Join(r.Resolutions, " then ")
	}
	if r.Namesakes {
		text += ", with namesake textures"
	}
	return text
}

// doubt records why a figure may be wrong. That is a problem if a check rests on the figure, and else a warning.
func (r *Report) doubt(checked bool, d diag.Diagnostic) {
	if checked {
		r.Problems = append(r.Problems, d)
		return
	}
	d.Severity = diag.Warning
	r.Warnings = append(r.Warnings, d)
}

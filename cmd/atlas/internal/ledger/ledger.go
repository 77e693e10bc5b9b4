// Package ledger adds up what textures cost on a device, for the mem command.
package ledger

import (
	"cmp"
	"fmt"
	"path"
	"slices"

	"github.com/atlas/atlas/cmd/atlas/internal/report"
	"github.com/atlas/atlas/internal/files"
	"github.com/atlas/atlas/texture"
)

// Ledger is the whole result. Saved as JSON, it is the baseline of a later run.
type Ledger struct {
	Version int `json:"version"`
	// A cache dump does not say what Device and DefaultFormat were.
	Device        string `json:"device,omitempty"`
	DefaultFormat string `json:"defaultFormat,omitempty"`

	Textures []Texture `json:"textures"` // largest first, as are Folders and Advice
	Folders  []Folder  `json:"folders"`
	Advice   []Advice  `json:"advice"`

	TotalBytes       int64 `json:"totalBytes"`
	TotalEngineBytes int64 `json:"totalEngineBytes"`
	TotalFileBytes   int64 `json:"totalFileBytes,omitempty"`
	// PeakBytes is the most that loading all of them, one at a time, can hold at once.
	PeakBytes   int64 `json:"peakBytes,omitempty"`
	OtherPlists int   `json:"otherPlists"`
	// Incomplete says that some input could not be priced, so that the totals are too low.
	Incomplete bool `json:"incomplete"`

	Dump     *Dump       `json:"dump,omitempty"`
	Budget   *Budget     `json:"budget,omitempty"`
	Baseline *Comparison `json:"baseline,omitempty"`
}

// Texture is one entry of the engine's texture cache.
type Texture struct {
	Path        string `json:"path"`
	Width       int    `json:"width"`
	Height      int    `json:"height"`
	PixelFormat string `json:"pixelFormat"` // as the GPU holds it
	Bytes       int64  `json:"bytes"`
	EngineBytes int64  `json:"engineBytes"`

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

// Price works out what loading the pages costs.
func Price(pages []*Page, engine texture.Engine) *Ledger {
	var (
		textures []Texture
		advice   []Advice
	)
	for _, page := range pages {
		upload := page.upload(engine)
		textures = append(textures, page.entry(upload))
		advice = append(advice, advise(page, upload, engine)...)
	}
	l := newLedger(textures, advice)
	l.Device, l.DefaultFormat = engine.Device.String(), cmp.Or(engine.DefaultFormat, texture.RGBA8888).String()
	for _, t := range l.Textures {
		l.TotalFileBytes += t.FileBytes
		l.PeakBytes = max(l.PeakBytes, l.TotalBytes-t.Bytes+t.PeakBytes) // if it loads last
	}
	return l
}

func newLedger(textures []Texture, advice []Advice) *Ledger {
	l := &Ledger{Version: report.Version, Textures: report.List(textures), Folders: []Folder{}, Advice: report.List(advice)}
	index := map[string]int{}
	for _, t := range textures {
		dir := path.Dir(files.FromWindows(t.Path)) // a dump may come from Windows
		if _, known := index[dir]; !known {
			index[dir] = len(l.Folders)
			l.Folders = append(l.Folders, Folder{Path: dir})
		}
		folder := &l.Folders[index[dir]]
		folder.Textures++
		folder.Bytes += t.Bytes
		folder.EngineBytes += t.EngineBytes
		l.TotalBytes += t.Bytes
		l.TotalEngineBytes += t.EngineBytes
	}
	largestFirst(l.Textures, func(t Texture) (int64, string) { return t.Bytes, t.Path })
	largestFirst(l.Folders, func(f Folder) (int64, string) { return f.Bytes, f.Path })
	largestFirst(l.Advice, func(a Advice) (int64, string) { return a.SavesBytes, a.Path })
	return l
}

func largestFirst[T any](items []T, key func(T) (bytes int64, path string)) {
	slices.SortStableFunc(items, func(a, b T) int {
		bytesA, pathA := key(a)
		bytesB, pathB := key(b)
		return cmp.Or(cmp.Compare(bytesB, bytesA), cmp.Compare(pathA, pathB))
	})
}

// Warnings lists what makes the figures less than the whole truth.
func (l *Ledger) Warnings() (warnings []string) {
	for _, t := range l.Textures {
		if t.Stored != nil && t.Refusal != "" {
			warnings = append(warnings, fmt.Sprintf("%s: priced, but it will not load: %s", t.Path, t.Refusal))
		}
	}
	if d := l.Dump; d != nil && d.StatedTextures == nil && d.brokenLine == 0 {
		warnings = append(warnings, fmt.Sprintf("%s:%d: the dump lacks its last line, the total, so it may be cut short", d.Path, d.Line))
	}
	if b := l.Baseline; b != nil && b.settings != l.settings() {
		warnings = append(warnings, fmt.Sprintf("%s is for %s, and this run is for %s", b.Path, b.settings, l.settings()))
	}
	if b := l.Baseline; b != nil && b.incomplete {
		warnings = append(warnings, b.Path+" comes from a run that could not price all of its input, so the growth may be less than is shown")
	}
	return warnings
}

// settings says what the prices are for.
func (l *Ledger) settings() string {
	if l.Device == "" {
		return "a cache dump"
	}
	return fmt.Sprintf("--device %s --default-format %s", l.Device, l.DefaultFormat)
}

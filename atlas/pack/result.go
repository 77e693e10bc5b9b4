package pack

import (
	"github.com/atlas/atlas/diag"
	"github.com/atlas/atlas/internal/files"
	"github.com/atlas/atlas/texture"
)

// Result is files that are verified and not yet written.
type Result struct {
	Pages []Page // none from Unpack
	Files []File // a texture comes before its plist
	// Warnings say what could not be kept as it was, or done as it is by default.
	Warnings []diag.Diagnostic
	// Retrimmed and Turned count the frames whose trim or rotation a repack changed.
	Retrimmed, Turned int

	// A [Writer] lists in Removed the files of an earlier run that it removed. A dry run lists
	// in Stale what it would make, change or remove.
	Stale, Removed []string

	out      string   // the plist that was asked for; empty for images
	pattern  string   // of all the pages
	inputs   []string // the files that it was made from
	versions []files.Version
	checked  bool              // a [Repacker] made it of one atlas, and has checked what else depends on that
	losses   []diag.Diagnostic // what writing it loses, beside the files that it replaces
}

// File is one output.
type File struct {
	Path string
	Data []byte
}

// Page describes a plist and its texture.
type Page struct {
	Plist   string  `json:"plist"`
	Texture string  `json:"texture"`
	Width   int     `json:"width"`
	Height  int     `json:"height"`
	Scale   float64 `json:"scale"`
	Frames  int     `json:"frames"`
	// Occupancy is the share of the page, from 0 to 1, that lies under a frame. Borders do not count.
	Occupancy float64 `json:"occupancy"`
	// PixelFormat and Bytes are what Options.Engine puts on the GPU.
	PixelFormat texture.PixelFormat `json:"pixelFormat"`
	Bytes       int64               `json:"bytes"`
	// FileBytes is the size of the plist and the texture's files. A plan does not know it yet.
	FileBytes int64 `json:"fileBytes"`
	// BeforeBytes and BeforeFileBytes are the same for the inputs of a repack, on its first page in a [Summary].
	BeforeBytes     int64 `json:"beforeBytes,omitempty"`
	BeforeFileBytes int64 `json:"beforeFileBytes,omitempty"`
	// LargestError is how far any channel of a frame is from its source, from 0
	// to 255, with colour weighted by alpha. Scaling does not count.
	LargestError int `json:"largestError"`
	// Engines names the versions of the engine that load the page and draw it rightly.
	Engines []string `json:"engines"`
	// Polygons is set if Options.Polygons is.
	Polygons *Polygons `json:"polygons,omitempty"`
}

// A Summary adds up what was packed or repacked.
type Summary struct {
	Pages []Page `json:"pages"`
	Kept  []Kept `json:"kept"`
	// The figures before are those of a repack's inputs. Those after count only the largest
	// variant, since a game loads only one. Both include the atlases that were kept.
	BeforeBytes     int64    `json:"beforeBytes,omitempty"`
	AfterBytes      int64    `json:"afterBytes"`
	BeforeFileBytes int64    `json:"beforeFileBytes,omitempty"`
	AfterFileBytes  int64    `json:"afterFileBytes"`
	LargestError    int      `json:"largestError"`
	Retrimmed       int      `json:"retrimmed"`
	Turned          int      `json:"turned"`
	Polygons        Polygons `json:"polygons,omitzero"`

	Stale    []string          `json:"stale"`   // what a dry run would make, change or remove
	Removed  []string          `json:"removed"` // what an earlier run had left
	Warnings []diag.Diagnostic `json:"-"`
	// Problems are the errors of the atlases that could not be done.
	Problems []error `json:"-"`
}

// Add counts a result that a [Writer] has been given.
func (s *Summary) Add(r *Result) {
	for _, page := range r.Pages {
		s.Pages, s.LargestError = append(s.Pages, page), max(s.LargestError, page.LargestError)
		if page.Scale == r.Pages[0].Scale {
			s.AfterBytes, s.AfterFileBytes = s.AfterBytes+page.Bytes, s.AfterFileBytes+page.FileBytes
			s.Polygons.Add(page.Polygons)
		}
	}
	s.Stale, s.Removed = append(s.Stale, r.Stale...), append(s.Removed, r.Removed...)
	s.Retrimmed, s.Turned, s.Warnings = s.Retrimmed+r.Retrimmed, s.Turned+r.Turned, append(s.Warnings, r.Warnings...)
}

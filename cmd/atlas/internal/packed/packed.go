// Package packed delivers the results of pack, repack and unpack, and sums them up.
package packed

import (
	"fmt"
	"io"
	"strconv"

	"github.com/atlas/atlas/atlas"
	"github.com/atlas/atlas/atlas/pack"
	"github.com/atlas/atlas/cmd/atlas/internal/report"
	"github.com/atlas/atlas/internal/bytesize"
	"github.com/atlas/atlas/internal/files"
	"github.com/atlas/atlas/internal/plain"
	"github.com/atlas/atlas/texture"
)

// Summary is the outcome of pack or repack.
type Summary struct {
	Version int         `json:"version"`
	Pages   []pack.Page `json:"pages"`
	// BeforeBytes is the memory of the textures that were repacked. AfterBytes is
	// that of the pages, in the largest variant: a game loads only one.
	BeforeBytes  int64    `json:"beforeBytes,omitempty"`
	AfterBytes   int64    `json:"afterBytes"`
	LargestError int      `json:"largestError"`
	Stale        []string `json:"stale"`
	Removed      []string `json:"removed"`
	Warnings     []string `json:"warnings"`

	checkOnly bool
	engine    texture.Engine    // prices the inputs
	before    map[string]int64  // by the first page of each repacked atlas
	counted   map[string]string // the first page made from each texture, which atlases may share
}

// New starts a summary. If checkOnly is set, Deliver writes nothing.
func New(checkOnly bool, engine texture.Engine) *Summary {
	return &Summary{
		Version: report.Version, Pages: []pack.Page{}, Stale: []string{}, Removed: []string{}, Warnings: []string{},
		checkOnly: checkOnly, engine: engine, before: map[string]int64{}, counted: map[string]string{},
	}
}

// Deliver writes or checks a result, and counts it with the atlases that it was made from.
func (s *Summary) Deliver(w *pack.Writer, result *pack.Result, from ...*atlas.Atlas) error {
	deliver, list := w.Write, &s.Removed
	if s.checkOnly {
		deliver, list = w.Stale, &s.Stale
	}
	paths, err := deliver(result)
	if err != nil {
		return err
	}
	*list = append(*list, paths...)

	first := result.Pages[0]
	for _, opened := range from {
		var bytes int64
		if other, shared := s.counted[opened.TexturePath]; !shared {
			bytes, s.counted[opened.TexturePath] = opened.Upload(s.engine).Bytes, first.Plist
		} else if other != first.Plist {
			s.Warnings = append(s.Warnings, fmt.Sprintf("%s: it shared a texture with %s, and now each has its own; merge the two if the game loads both",
				first.Plist, other))
		}
		s.before[first.Plist] += bytes
		s.BeforeBytes += bytes
		if !s.checkOnly && opened.Path == first.Plist && !files.Same(opened.TexturePath, first.Texture) {
			s.Warnings = append(s.Warnings, fmt.Sprintf("%s: its texture is now %s; if the game's code loads the plist with %s, change that, "+
				"and delete the old file if nothing else uses it",
				first.Plist, first.Texture, opened.TexturePath))
		}
	}
	for _, page := range result.Pages {
		s.Pages, s.LargestError = append(s.Pages, page), max(s.LargestError, page.LargestError)
		if page.Scale == first.Scale {
			s.AfterBytes += page.Bytes
		}
	}
	s.Warnings = appendWarnings(s.Warnings, first.Plist, result)
	return nil
}

func appendWarnings(list []string, path string, result *pack.Result) []string {
	for _, warning := range result.Warnings {
		list = append(list, path+": "+warning)
	}
	return list
}

// Text prints the pages and what became of them.
func (s *Summary) Text(w io.Writer) {
	if len(s.Pages) == 0 {
		return
	}
	if s.checkOnly {
		s.checkText(w)
		return
	}
	table := report.NewTable(report.Left("atlas"), report.Right("frames"), report.Right("size"), report.Left("pixels"),
		report.Right("used"), report.Right("before"), report.Right("memory"), report.Right("error"))
	for _, page := range s.Pages {
		before, loss := "", ""
		if bytes, ok := s.before[page.Plist]; ok && bytes == 0 {
			before = "shared"
		} else if ok {
			before = bytesize.Size(bytes).String()
		}
		if page.LargestError > 0 {
			loss = strconv.Itoa(page.LargestError)
		}
		table.Row(page.Plist, plain.Number(page.Frames), report.Dimensions(page.Width, page.Height), page.PixelFormat.String(),
			report.Percent(page.Occupancy), before, bytesize.Size(page.Bytes).String(), loss)
	}
	table.Text(w)
	fmt.Fprintln(w)
	for _, path := range s.Removed {
		report.Line(w, report.Plain, "Removed %s, which an earlier run left.", path)
	}
	if s.BeforeBytes > 0 {
		change, word := 1-float64(s.AfterBytes)/float64(s.BeforeBytes), "less"
		if change < 0 {
			change, word = -change, "more"
		}
		report.Line(w, report.Strong, "Memory: %v before, %v after, %s %s.", bytesize.Size(s.BeforeBytes), bytesize.Size(s.AfterBytes), report.Percent(change), word)
	}
	if s.LargestError > 0 {
		report.Line(w, report.Caution, "Read back: every frame is in its place. The format is lossy: the largest error is %d of 255.", s.LargestError)
	} else {
		report.Line(w, report.Good, "Read back: every frame matches its source.")
	}
}

func (s *Summary) checkText(w io.Writer) {
	for _, path := range s.Stale {
		report.Line(w, report.Plain, "stale: %s", path)
	}
	if len(s.Stale) > 0 {
		report.Line(w, report.Bad, "%s out of date; run this again without --check.", plain.Count(len(s.Stale), "file"))
	} else {
		report.Line(w, report.Good, "%s up to date.", plain.Count(len(s.Pages), "page"))
	}
}

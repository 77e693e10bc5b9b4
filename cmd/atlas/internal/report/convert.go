package report

import (
	"github.com/atlas/atlas/atlas/convert"
	"github.com/atlas/atlas/internal/plain"
)

// Convert has a line for each plist.
func Convert(results []convert.Result) Report {
	return Report{
		JSON: struct {
			Version   int              `json:"version"`
			Converted []convert.Result `json:"converted"`
		}{Version, List(results)},
		Page: func(p *Page) {
			for _, r := range results {
				p.Line(Plain, "Wrote %s (format %d, %s, %s; was format %d, %s).",
					r.To.Path, r.To.Format, r.To.Encoding, plain.Count(r.To.Frames, "frame"), r.From.Format, r.From.Encoding)
			}
		},
	}
}

package report

import (
	"cmp"
	"slices"
	"strconv"

	"github.com/atlas/atlas/atlas/pack"
	"github.com/atlas/atlas/internal/bytesize"
	"github.com/atlas/atlas/internal/plain"
	"github.com/atlas/atlas/texture"
)

// PackView says how to print the outcome of pack or repack.
type PackView struct {
	Check  bool // nothing was written
	All    bool // list every atlas
	Engine texture.Version
}

// packRows is how many pages, or atlases that were kept, are listed before the rest are summed up.
const packRows = 12

// Packed is the report of pack and repack.
func Packed(s *pack.Summary, view PackView) Report {
	s.Pages, s.Kept, s.Stale, s.Removed = List(s.Pages), List(s.Kept), List(s.Stale), List(s.Removed)
	return Report{
		JSON: struct {
			Version int `json:"version"`
			*pack.Summary
		}{Version, s},
		Page: func(p *Page) {
			switch {
			case len(s.Pages)+len(s.Kept) == 0:
			case view.Check:
				staleFiles(p, s)
			default:
				packedPages(p, s, view)
				keptAtlases(p, s.Kept, view)
				packedTotals(p, s, view)
			}
		},
		Failed: len(s.Stale) > 0,
	}
}

func staleFiles(p *Page, s *pack.Summary) {
	for _, path := range s.Stale {
		p.Line(Plain, "stale: %s", path)
	}
	if len(s.Stale) > 0 {
		p.Line(Bad, "%s out of date; run this again without --check.", plain.Count(len(s.Stale), "file"))
	} else {
		p.Line(Good, "%s up to date.", plain.Count(len(s.Pages)+len(s.Kept), "page"))
	}
}

func packedPages(p *Page, s *pack.Summary, view PackView) {
	pages := s.Pages
	if len(pages) == 0 {
		return
	}
	if len(pages) > packRows && s.BeforeBytes > 0 && !view.All {
		pages = slices.SortedStableFunc(slices.Values(pages), func(a, b pack.Page) int {
			return cmp.Compare(b.BeforeBytes-b.Bytes, a.BeforeBytes-a.Bytes)
		})[:packRows]
	}
	size := func(bytes int64) string {
		if bytes == 0 {
			return ""
		}
		return bytesize.Size(bytes).String()
	}
	table := NewTable(Left("atlas"), Right("frames"), Right("size"), Left("pixels"), Right("used"),
		Right("before"), Right("memory"), Right("files before"), Right("files"), Right("error"))
	for _, page := range pages {
		loss := ""
		if page.LargestError > 0 {
			loss = strconv.Itoa(page.LargestError)
		}
		table.Row(page.Plist, plain.Number(page.Frames), Dimensions(page.Width, page.Height), page.PixelFormat.String(), Percent(page.Occupancy),
			size(page.BeforeBytes), size(page.Bytes), size(page.BeforeFileBytes), size(page.FileBytes), loss)
	}
	p.Table(table)
	if more := len(s.Pages) - len(pages); more > 0 {
		p.Line(Faint, "These saved most. %s more were repacked (--all lists them).", plain.Number(more))
	}
}

// keptAtlases lists the atlases by cause. Of many, it shows the largest for each.
func keptAtlases(p *Page, kept []pack.Kept, view PackView) {
	if len(kept) == 0 {
		return
	}
	p.Gap()
	p.Line(Strong, "Left as it is: %s.", plain.Count(len(kept), "atlas"))
	byCause, causes := map[pack.Cause][]pack.Kept{}, []pack.Cause{}
	for _, k := range slices.SortedStableFunc(slices.Values(kept), func(a, b pack.Kept) int { return cmp.Compare(b.Bytes, a.Bytes) }) {
		if byCause[k.Cause] = append(byCause[k.Cause], k); len(byCause[k.Cause]) == 1 {
			causes = append(causes, k.Cause)
		}
	}
	for _, cause := range causes {
		group, depth := byCause[cause], 1
		if len(kept) > packRows {
			var bytes int64
			for _, k := range group {
				bytes += k.Bytes
			}
			p.Item(depth, Plain, "%s: %s, %v", cause, plain.Count(len(group), "atlas"), bytesize.Size(bytes))
			if depth++; !view.All {
				group = group[:1]
			}
		}
		for _, k := range group {
			p.Item(depth, Plain, "%s: %s", k.Path, k.Reason)
		}
	}
	p.Gap()
}

func packedTotals(p *Page, s *pack.Summary, view PackView) {
	for _, path := range s.Removed {
		p.Line(Plain, "Removed %s, which an earlier run left.", path)
	}
	if s.BeforeBytes > 0 {
		beforeAndAfter(p, "Memory", s.BeforeBytes, s.AfterBytes)
		beforeAndAfter(p, "Download", s.BeforeFileBytes, s.AfterFileBytes)
	}
	if len(s.Pages) == 0 {
		return
	}
	if s.Retrimmed+s.Turned > 0 {
		p.Line(Caution, "Changed: the trim of %s, and the rotation of %s.", plain.Count(s.Retrimmed, "frame"), plain.Number(s.Turned))
	}
	packedPolygons(p, s.Polygons)
	capable := texture.VersionsWhere(func(v texture.Version) bool {
		return !slices.ContainsFunc(s.Pages, func(page pack.Page) bool { return !slices.Contains(page.Engines, v.String()) })
	})
	if !view.Engine.Named() && len(capable) > 0 && len(capable) < len(texture.Versions()) {
		p.Line(Plain, "Engines: this needs %s.", texture.Titles(capable))
	}
	if s.LargestError > 0 {
		p.Line(Caution, "Read back: every frame is in its place. The format is lossy: the largest error is %d of 255.", s.LargestError)
	} else {
		p.Line(Good, "Read back: every frame matches its source.")
	}
}

func beforeAndAfter(p *Page, subject string, before, after int64) {
	change, word := float64(before-after)/float64(max(before, 1)), "less"
	if change < 0 {
		change, word = -change, "more"
	}
	p.Line(Strong, "%s: %v before, %v after, %s %s.", subject, bytesize.Size(before), bytesize.Size(after), Percent(change), word)
}

func packedPolygons(p *Page, sum pack.Polygons) {
	switch {
	case sum.QuadPixels == 0:
	case sum.Frames == 0:
		p.Line(Plain, "Polygons: every frame stays a quad.")
	default:
		p.Line(Strong, "Polygons: %s. Pixels saved: %s, or %s of all frames. Vertices added: %s.", plain.Count(sum.Frames, "frame"),
			plain.Number(sum.PixelsSaved), Percent(float64(sum.PixelsSaved)/float64(sum.QuadPixels)), plain.Number(sum.VerticesAdded))
	}
}

// Unpacked is the report of unpack.
func Unpacked(u *pack.Unpacked) Report {
	u.Atlases = List(u.Atlases)
	return Report{
		JSON: struct {
			Version int `json:"version"`
			*pack.Unpacked
		}{Version, u},
		Page: func(p *Page) {
			for _, f := range u.Atlases {
				p.Line(Plain, "%s: %s and a manifest in %s", f.Path, plain.Count(len(f.Images), "image"), f.Folder)
			}
		},
	}
}

package report

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/atlas/atlas/atlas/inspect"
	"github.com/atlas/atlas/internal/bytesize"
	"github.com/atlas/atlas/internal/plain"
)

// Inspect is the report of inspect: a line for each atlas, the totals, and then any frames.
func Inspect(r *inspect.Report) Report {
	object := struct {
		Version int `json:"version"`
		*inspect.Report
	}{Version, r}
	return Report{JSON: object, Page: func(p *Page) { writeAtlases(p, r) }}
}

func writeAtlases(p *Page, r *inspect.Report) {
	table := NewTable(Left("atlas"), Right("format"), Right("frames"), Right("rotated"),
		Right("aliases"), Right("texture"), Left("pixels"), Right("occupancy"), Right("memory"))
	var total inspect.Counts
	for _, a := range r.Atlases {
		total.Rotated += a.Counts.Rotated
		total.Aliases += a.Counts.Aliases
		cells := []string{a.Path, strconv.Itoa(a.Format), plain.Number(a.Counts.Frames), plain.Number(a.Counts.Rotated), plain.Number(a.Counts.Aliases)}
		if t := a.Texture; t != nil {
			table.Row(append(cells, Dimensions(t.Width, t.Height), t.PixelFormat.String(),
				Percent(t.Occupancy), bytesize.Size(t.Bytes).String())...)
		} else {
			table.StyledRow(Caution, append(cells, a.TextureState)...)
		}
	}
	if len(r.Atlases) > 1 {
		table.StyledRow(Strong, plain.Count(len(r.Atlases), "atlas"), "", plain.Number(r.TotalFrames),
			plain.Number(total.Rotated), plain.Number(total.Aliases), "", "", "", bytesize.Size(r.TotalBytes).String())
	}
	p.Table(table)
	p.Line(Faint, "Memory is for %s.", r.Engine.Title())
	if r.OtherPlists > 0 {
		p.Line(Faint, "Passed over %s of another kind.", plain.Count(r.OtherPlists, "plist"))
	}
	for _, a := range r.Atlases {
		if len(a.Frames) > 0 {
			writeFrames(p, a)
		}
	}
}

func writeFrames(p *Page, a inspect.Atlas) {
	p.Gap()
	if a.Texture != nil {
		p.Line(Strong, "%s, on %s (%s)", a.Path, a.Texture.Path, a.Texture.Container)
	} else {
		p.Line(Strong, "%s", a.Path)
	}
	table := NewTable(Left("frame"), Right("at"), Right("size"), Left("rotated"),
		Right("offset"), Right("source"), Right("anchor"), Right("triangles"), Left("aliases"))
	for _, f := range a.Frames {
		var rotated, anchor, triangles string
		if f.Rotated {
			rotated = "yes"
		}
		if f.Anchor != nil {
			anchor = joinPair(f.Anchor[:], ",")
		}
		if f.Polygon != nil {
			triangles = strconv.Itoa(f.Polygon.Triangles)
		}
		table.Row(f.Name, joinPair(f.Rect[:2], ","), joinPair(f.Rect[2:], "x"), rotated, joinPair(f.Offset[:], ","),
			joinPair(f.SourceSize[:], "x"), anchor, triangles, strings.Join(f.Aliases, ", "))
	}
	p.Table(table)
}

func joinPair(pair []float32, between string) string { return fmt.Sprint(pair[0], between, pair[1]) }

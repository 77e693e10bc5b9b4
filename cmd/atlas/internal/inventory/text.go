package inventory

import (
	"fmt"
	"io"
	"strconv"
	"strings"

	"github.com/atlas/atlas/cmd/atlas/internal/report"
	"github.com/atlas/atlas/internal/bytesize"
	"github.com/atlas/atlas/internal/plain"
)

// Text prints a line for each atlas, the totals, and then any frames.
func (list *Inventory) Text(w io.Writer) {
	table := report.NewTable(report.Left("atlas"), report.Right("format"), report.Right("frames"), report.Right("rotated"),
		report.Right("aliases"), report.Right("texture"), report.Left("pixels"), report.Right("occupancy"), report.Right("memory"))
	var total counts
	for _, a := range list.Atlases {
		total.rotated += a.rotated
		total.aliases += a.aliases
		cells := []string{a.Path, strconv.Itoa(a.Format), plain.Number(a.frames), plain.Number(a.rotated), plain.Number(a.aliases)}
		if t := a.Texture; t != nil {
			table.Row(append(cells, report.Dimensions(t.Width, t.Height), t.PixelFormat.String(),
				report.Percent(t.Occupancy), bytesize.Size(t.Bytes).String())...)
		} else {
			table.StyledRow(report.Caution, append(cells, a.textureNote)...)
		}
	}
	if len(list.Atlases) > 1 {
		table.StyledRow(report.Strong, plain.Count(len(list.Atlases), "atlas"), "", plain.Number(list.TotalFrames),
			plain.Number(total.rotated), plain.Number(total.aliases), "", "", "", bytesize.Size(list.TotalBytes).String())
	}
	table.Text(w)
	if list.OtherPlists > 0 {
		report.Line(w, report.Faint, "Passed over %s of another kind.", plain.Count(list.OtherPlists, "plist"))
	}
	for _, a := range list.Atlases {
		if len(a.Frames) > 0 {
			a.writeFrames(w)
		}
	}
}

func (a *Atlas) writeFrames(w io.Writer) {
	fmt.Fprintln(w)
	if a.Texture != nil {
		report.Line(w, report.Strong, "%s, on %s (%s)", a.Path, a.Texture.Path, a.Texture.Container)
	} else {
		report.Line(w, report.Strong, "%s", a.Path)
	}
	table := report.NewTable(report.Left("frame"), report.Right("at"), report.Right("size"), report.Left("rotated"),
		report.Right("offset"), report.Right("source"), report.Right("anchor"), report.Right("triangles"), report.Left("aliases"))
	for _, f := range a.Frames {
		var rotated, anchor, triangles string
		if f.Rotated {
			rotated = "yes"
		}
		if f.Anchor != nil {
			anchor = join(f.Anchor[:], ",")
		}
		if f.Polygon != nil {
			triangles = strconv.Itoa(f.Polygon.Triangles)
		}
		table.Row(f.Name, join(f.Rect[:2], ","), join(f.Rect[2:], "x"), rotated, join(f.Offset[:], ","),
			join(f.SourceSize[:], "x"), anchor, triangles, strings.Join(f.Aliases, ", "))
	}
	table.Text(w)
}

func join(pair []float32, between string) string { return fmt.Sprint(pair[0], between, pair[1]) }

package diff

import (
	"fmt"
	"hash/crc32"
	"maps"
	"slices"

	"github.com/atlas/atlas/internal/pick"
	"github.com/atlas/atlas/plistfmt"
)

// Listing describes a sheet for a line-by-line diff: a line for each name, the same
// in every format. Where the frames lie is summed up in one line, which is then
// all that a new layout changes.
func Listing(sheet *plistfmt.Sheet) (lines []string) {
	names := sheet.Names()
	sorted := slices.SortedFunc(maps.Keys(names), pick.Compare)
	layout := crc32.NewIEEE()
	for _, name := range sorted {
		f := sheet.Frames[names[name]]
		fmt.Fprintln(layout, f.Rect.X+0, f.Rect.Y+0, f.Rotated)
		if f.Polygon != nil {
			fmt.Fprintln(layout, f.Polygon.UVs)
		}
	}
	line := func(format string, args ...any) { lines = append(lines, fmt.Sprintf(format, args...)) }
	line("format %d, %v", sheet.Format, sheet.Encoding)
	if m := sheet.Metadata; m.TextureFileName != "" {
		line("texture %s", m.TextureFileName)
	}
	if m := sheet.Metadata; m.PixelFormat != "" {
		line("pixel format %s", m.PixelFormat)
	}
	line("layout %08x, on %s", layout.Sum32(), size(sheet.Metadata.Size).dimensions())
	for _, name := range sorted {
		line("%s: %s", name, describe(sheet.Frames[names[name]]))
	}
	return lines
}

func describe(f plistfmt.Frame) string {
	text := size(f.SourceSize).dimensions()
	if origin := f.TrimOrigin(); f.Size() != f.SourceSize || origin != (plistfmt.Point{}) {
		text += fmt.Sprintf(", trimmed to %s at %s", size(f.Size()).dimensions(), point(&origin).coordinates())
	}
	if f.Anchor != nil {
		text += ", anchor " + point(f.Anchor).coordinates()
	}
	if mesh := f.Polygon; mesh != nil {
		text += fmt.Sprintf(", mesh %08x", crc32.ChecksumIEEE(fmt.Append(nil, mesh.Vertices, mesh.Triangles)))
	}
	return text
}

package lint

import (
	"image"
	"slices"

	"github.com/atlas/atlas/atlas"
	"github.com/atlas/atlas/internal/parallel"
	"github.com/atlas/atlas/internal/raster"
	"github.com/atlas/atlas/plistfmt"
	"github.com/atlas/atlas/texture"
)

// A sketch is a frame's picture, shrunk to the mean colours of a few cells.
// It survives what hashes do not: another pixel format, a palette, rounding.
type sketch []pixel

const (
	sketchCells    = 16 // on a side, at most
	sketchCellSide = 4  // pixels, at least
	sketchContrast = 24 // levels; RGBA4444 loses up to 15
)

// differs reports whether a player would see two pictures of one size as different.
func (s sketch) differs(other sketch) bool {
	return len(s) == len(other) && !slices.EqualFunc(s, other, func(a, b pixel) bool { return contrast(a, b) < sketchContrast })
}

func newSketch(page *texture.Image, f plistfmt.Frame) sketch {
	cut, err := atlas.Cut(page.Pixels, f)
	if err != nil {
		return nil
	}
	source := f.SourceSize.Pixels()
	cell := image.Pt(max(source.X/sketchCells+1, sketchCellSide), max(source.Y/sketchCells+1, sketchCellSide))
	columns := source.X/cell.X + 1
	sums := make([]colourSum, columns*(source.Y/cell.Y+1))
	cut.Rect = atlas.AsDrawn(f).Trim()
	inside := cut.Rect.Intersect(image.Rectangle{Max: source})
	for y := inside.Min.Y; y < inside.Max.Y; y++ {
		row, cells := raster.Row(cut, inside, y), sums[y/cell.Y*columns:]
		for x := inside.Min.X; len(row) > 0; {
			width := min(cell.X-x%cell.X, len(row)/4)
			cells[x/cell.X].add(row[:4*width], page.Premultiplied)
			x, row = x+width, row[4*width:]
		}
	}
	s := make(sketch, len(sums))
	for i, sum := range sums {
		for c := range sum {
			s[i][c] = uint8(sum[c] / (255 * raster.Area(cell)))
		}
	}
	return s
}

// A colourSum adds up what pixels put on the screen, in 255ths of a level.
type colourSum [4]int64

func (s *colourSum) add(pix []byte, premultiplied bool) {
	var r, g, b, a int64
	for ; len(pix) >= 4; pix = pix[4:] {
		weight := int64(pix[3])
		if a += weight; premultiplied {
			weight = 255
		}
		r, g, b = r+weight*int64(pix[0]), g+weight*int64(pix[1]), b+weight*int64(pix[2])
	}
	*s = colourSum{s[0] + r, s[1] + g, s[2] + b, s[3] + 255*a}
}

// sketches draws each look among some entries once, decoding their textures again.
func (t *tree) sketches(entries []ref) map[look]sketch {
	byPlist := map[int32][]*entry{}
	var plists []int32
	drawn := map[look]sketch{}
	for _, r := range entries {
		e := t.entry(r)
		if _, planned := drawn[e.look]; !planned {
			if drawn[e.look] = nil; byPlist[r.plist] == nil {
				plists = append(plists, r.plist)
			}
			byPlist[r.plist] = append(byPlist[r.plist], e)
		}
	}
	results := parallel.Map(plists, func(i int32) []sketch { return t.sketchAll(t.plists[i], byPlist[i]) })
	for i, sketches := range results {
		for j, s := range sketches {
			drawn[byPlist[plists[i]][j].look] = s
		}
	}
	return drawn
}

// sketchAll returns nothing for files that have changed since they were checked.
func (t *tree) sketchAll(d *digest, entries []*entry) []sketch {
	sheet, err := plistfmt.ReadFile(d.path)
	if err != nil {
		return nil
	}
	page, err := texture.Decode(d.page.path, t.Game.Key)
	if err != nil {
		return nil
	}
	names, sketches := sheet.Names(), make([]sketch, len(entries))
	for i, e := range entries {
		if frame, ok := names[e.name]; ok {
			sketches[i] = newSketch(page, sheet.Frames[frame])
		}
	}
	return sketches
}

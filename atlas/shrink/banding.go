package shrink

import (
	"image"

	"github.com/atlas/atlas/internal/raster"
	"github.com/atlas/atlas/texture"
)

// A band is a step in the result where the source is smooth. PSNR does not see it, since the error is
// small. The eye does, since it runs along a line. It is found in the means of small cells, which a
// dither pattern and the noise of compression leave unchanged.
const (
	cellSide = 4 // pixels
	// smoothRange is how far a channel may vary within a smooth cell, and smoothStep between the means of two.
	smoothRange, smoothStep = 24, 20
)

// A band is so many false steps within one square of areaSide, each of at least so many levels of 255.
type band struct {
	steps  int
	levels float64
}

// plainBand rules a format out.
var plainBand = band{16, 6}

// faintBand is worth a dither, in a format whose levels lie that far apart. A step in one channel
// that falls within a cell shows as little more than a quarter of that.
func faintBand(distance float64) band { return band{10, distance / 4.5} }

// A cell has the sums of its pixels' premultiplied channels.
type cell struct {
	sums   [4]int16
	smooth bool
}

// cells divides a picture.
type cells struct {
	list    []cell
	columns int
}

// cellsOf looks only at the cells that are smooth in source, if there is one.
func cellsOf(img *texture.Image, source *cells) *cells {
	size := img.Pixels.Rect.Size()
	grid := &cells{columns: (size.X + cellSide - 1) / cellSide}
	grid.list = make([]cell, grid.columns*((size.Y+cellSide-1)/cellSide))
	for i := range grid.list {
		if source == nil || source.list[i].smooth {
			grid.list[i] = cellAt(img, i%grid.columns*cellSide, i/grid.columns*cellSide, source == nil)
		}
	}
	return grid
}

// cellAt repeats the last pixel past the picture's edge. With onlySmooth, it gives up on a busy cell.
func cellAt(img *texture.Image, left, top int, onlySmooth bool) (c cell) {
	low, high := [4]int16{255, 255, 255, 255}, [4]int16{}
	for y := top; y < top+cellSide; y++ {
		row := img.Pixels.Pix[min(y, img.Height-1)*img.Pixels.Stride:]
		for x := left; x < left+cellSide; x++ {
			p := [4]byte(row[4*min(x, img.Width-1):])
			if p == [4]byte{} {
				low = [4]int16{}
				continue
			}
			for i, level := range p {
				if !img.Premultiplied && i < 3 && p[3] != 255 {
					level = byte(raster.Weigh(uint32(level), uint32(p[3])))
				}
				v := int16(level)
				c.sums[i], low[i], high[i] = c.sums[i]+v, min(low[i], v), max(high[i], v)
			}
		}
		if onlySmooth && max(high[0]-low[0], high[1]-low[1], high[2]-low[2], high[3]-low[3]) > smoothRange {
			return cell{}
		}
	}
	c.smooth = c.sums != [4]int16{}
	return c
}

// bandedCells returns the cells of each gradient within an area that has a band in result. A gradient is
// all the smooth cells that are joined with no edge between, so dithering just those leaves no seam.
func bandedCells(source, result *cells, area image.Rectangle, b band) (found []image.Point) {
	area = image.Rectangle{Min: area.Min.Div(cellSide), Max: area.Max.Add(image.Pt(cellSide-1, cellSide-1)).Div(cellSide)}
	least := int(b.levels * b.levels * cellSide * cellSide * cellSide * cellSide)
	enough := min(b.steps, area.Dx(), area.Dy()) // a band across a narrow part is short
	seen := make([]bool, area.Dx()*area.Dy())
	visit := func(at image.Point) {
		if i := (at.Y-area.Min.Y)*area.Dx() + at.X - area.Min.X; !seen[i] {
			seen[i], found = true, append(found, at)
		}
	}
	steps := map[image.Point]int{} // by square
	for start := range squares(area, 1) {
		if !source.at(start.Min).smooth {
			continue
		}
		first, most := len(found), 0
		visit(start.Min)
		for i := first; i < len(found); i++ {
			here, stepped := found[i], false
			for side, way := range [...]image.Point{{1, 0}, {0, 1}, {-1, 0}, {0, -1}} {
				if next := here.Add(way); next.In(area) && source.at(here).joins(source.at(next)) {
					visit(next)
					stepped = stepped || side < 2 && falseStep(source.at(here), source.at(next), result.at(here), result.at(next), least)
				}
			}
			if square := here.Sub(area.Min).Div(areaSide / cellSide); stepped {
				steps[square]++
				most = max(most, steps[square])
			}
		}
		if most > 0 {
			clear(steps)
		}
		if most < enough {
			found = found[:first]
		}
	}
	return found
}

func (c *cells) at(p image.Point) *cell { return &c.list[p.Y*c.columns+p.X] }

func (c *cell) joins(next *cell) bool {
	for i, sum := range c.sums {
		if step := next.sums[i] - sum; max(step, -step) > smoothStep*cellSide*cellSide {
			return false
		}
	}
	return next.smooth
}

// falseStep reports whether two neighbours differ by more in the result than in the source, on black or on white.
func falseStep(a, b, resultA, resultB *cell, least int) bool {
	var was, is, added [4]int
	for i := range was {
		was[i], is[i] = int(b.sums[i]-a.sums[i]), int(resultB.sums[i]-resultA.sums[i])
		added[i] = is[i] - was[i]
	}
	for background := range 2 {
		strength := func(step [4]int) int {
			behind := background * step[3]
			r, g, b := step[0]-behind, step[1]-behind, step[2]-behind
			return (3*r*r + 5*g*g + 2*b*b) / 10
		}
		if strength(added) >= least && strength(is) > strength(was) {
			return true
		}
	}
	return false
}

type bandedPart struct {
	part
	cells []image.Point
}

var bayer = [cellSide][cellSide]float64{{0, 8, 2, 10}, {12, 4, 14, 6}, {3, 11, 1, 9}, {15, 7, 13, 5}}

// dither adds an ordered pattern to a part's banded cells, ahead of rounding. Elsewhere a
// pattern would only cost quality and download. The strength is below 1, so a level that
// the format has, clear and opaque among them, rounds back to itself.
func (p bandedPart) dither(dst, src *image.NRGBA, steps [4]float64, strength float64) {
	var offsets [cellSide][cellSide][4]int
	for y, row := range bayer {
		for x, rank := range row {
			for i, step := range steps {
				offsets[y][x][i] = int((rank - 7.5) / 15 * strength * step)
			}
		}
	}
	for _, c := range p.cells {
		r := image.Rect(0, 0, cellSide, cellSide).Add(c.Mul(cellSide)).Intersect(p.area)
		for y := r.Min.Y; y < r.Max.Y; y++ {
			for x := r.Min.X; x < r.Max.X; x++ {
				at := src.PixOffset(x, y)
				for i, offset := range offsets[y%cellSide][x%cellSide] {
					dst.Pix[at+i] = byte(min(max(int(src.Pix[at+i])+offset, 0), 255))
				}
			}
		}
	}
}

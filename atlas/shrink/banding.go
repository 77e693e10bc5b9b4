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

// bands reports whether result has a band within an area.
func (source *cells) bands(result *cells, area image.Rectangle, b band) bool {
	area = image.Rectangle{Min: area.Min.Div(cellSide), Max: area.Max.Add(image.Pt(cellSide-1, cellSide-1)).Div(cellSide)}
	least := int(b.levels * b.levels * cellSide * cellSide * cellSide * cellSide)
	isStep := func(i, next int) bool {
		return source.list[next].smooth && falseStep(&source.list[i], &source.list[next], &result.list[i], &result.list[next], least)
	}
	for square := range squares(area, areaSide/cellSide) {
		steps := 0
		for y := square.Min.Y; y < square.Max.Y; y++ {
			for x := square.Min.X; x < square.Max.X; x++ {
				if i := y*source.columns + x; source.list[i].smooth &&
					(x+1 < area.Max.X && isStep(i, i+1) || y+1 < area.Max.Y && isStep(i, i+source.columns)) {
					steps++
				}
			}
		}
		if steps >= min(b.steps, area.Dx(), area.Dy()) { // a band across a narrow part is short
			return true
		}
	}
	return false
}

// falseStep reports whether two neighbours differ by more in the result than in the source, on black or on white.
func falseStep(a, b, resultA, resultB *cell, least int) bool {
	var was, is, added [4]int
	for i := range was {
		was[i], is[i] = int(b.sums[i]-a.sums[i]), int(resultB.sums[i]-resultA.sums[i])
		if added[i] = is[i] - was[i]; max(was[i], -was[i]) > smoothStep*cellSide*cellSide {
			return false // a true edge
		}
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

var bayer = [cellSide][cellSide]float64{{0, 8, 2, 10}, {12, 4, 14, 6}, {3, 11, 1, 9}, {15, 7, 13, 5}}

// dither adds an ordered pattern to the smooth cells of an area, ahead of rounding. Busy cells hide their
// steps, and a pattern there would only cost quality and download. The strength is below 1, so a level that
// the format has, clear and opaque among them, rounds back to itself.
func (source *cells) dither(dst, src *image.NRGBA, area image.Rectangle, steps [4]float64, strength float64) {
	var offsets [cellSide][cellSide][4]int
	for y, row := range bayer {
		for x, rank := range row {
			for i, step := range steps {
				offsets[y][x][i] = int((rank - 7.5) / 15 * strength * step)
			}
		}
	}
	for y := area.Min.Y; y < area.Max.Y; y++ {
		for x := area.Min.X; x < area.Max.X; x++ {
			if source.list[y/cellSide*source.columns+x/cellSide].smooth {
				at := src.PixOffset(x, y)
				for i, offset := range offsets[y%cellSide][x%cellSide] {
					dst.Pix[at+i] = byte(min(max(int(src.Pix[at+i])+offset, 0), 255))
				}
			}
		}
	}
}

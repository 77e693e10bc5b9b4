package picture

import (
	"bytes"
	"image"
	"time"

	"github.com/atlas/atlas/internal/raster"
)

// Film is an animation that loops for ever. Its frames are all of one size,
// and are asked for once each, in order, so that only two are held at a time.
type Film struct {
	Delays []time.Duration // how long each frame is shown
	Frame  func(i int) (*image.NRGBA, error)
}

// changed returns the rectangle in which two frames differ. It is at least one
// pixel, because neither GIF nor PNG has an empty frame.
func changed(before, after *image.NRGBA) image.Rectangle {
	var area image.Rectangle
	all := after.Rect
	for y := all.Min.Y; y < all.Max.Y; y++ {
		a, b := raster.Row(before, all, y), raster.Row(after, all, y)
		if bytes.Equal(a, b) {
			continue
		}
		first, last := 0, len(a)-1
		for a[first] == b[first] {
			first++
		}
		for a[last] == b[last] {
			last--
		}
		area = area.Union(image.Rect(all.Min.X+first/4, y, all.Min.X+last/4+1, y+1))
	}
	if area.Empty() {
		return image.Rectangle{Min: all.Min, Max: all.Min.Add(image.Pt(1, 1))}
	}
	return area
}

// ticks gives each delay in whole units, from least to the 16 bits that both
// formats have. It rounds the running total, so that the film keeps its speed.
func (f Film) ticks(unit time.Duration, least int) []int {
	ticks := make([]int, len(f.Delays))
	var owed time.Duration
	for i, delay := range f.Delays {
		owed += delay
		ticks[i] = int(min(max(int64(owed.Round(unit)/unit), int64(least)), 0xffff))
		owed -= time.Duration(ticks[i]) * unit
	}
	return ticks
}

// Play asks for every frame, and keeps none.
func (f Film) Play() error {
	for i := range f.Delays {
		if _, err := f.Frame(i); err != nil {
			return err
		}
	}
	return nil
}

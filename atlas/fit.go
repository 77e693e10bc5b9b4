package atlas

import (
	"image"
	"image/color"
	"iter"

	"github.com/atlas/atlas/internal/raster"
	"github.com/atlas/atlas/plistfmt"
	"github.com/atlas/atlas/texture"
)

// This file judges from a texture's pixels whether its plist describes it.

// These are levels, from 0 to 255.
const (
	borderContrast = 48  // by which a palette or 16-bit dithering may change an extruded pixel
	faint          = 16  // less than this does not show
	strong         = 128 // a thin line that is weaker is not art
)

// CutThrough returns the frames whose edges cut through art, if they are so many that the
// texture looks stale: packed again, resized or flipped without its plist. It does not
// judge opaque, compressed or flipped textures, nor polygons.
func CutThrough(page *texture.Image, frames []plistfmt.Frame) (cut []plistfmt.Frame) {
	const leastFrames = 3
	if !page.HasAlpha() || page.Format.Compressed() || page.Flipped {
		return nil
	}
	for _, frame := range frames {
		if Mesh(frame) != nil {
			return nil
		}
	}
	c := newCoverage(page, frames)
	for _, frame := range c.distinct {
		if r := frame.Footprint(); r.In(page.Pixels.Rect) && c.artCrosses(r) {
			cut = append(cut, frame)
		}
	}
	if len(cut) < leastFrames || 2*len(cut) < len(c.distinct) {
		return nil
	}
	return cut
}

// artCrosses reports whether solid pixels lie beside r that are neither its border nor another frame's.
func (c *coverage) artCrosses(r image.Rectangle) bool {
	const solid, leastPixels = 192, 3
	found := 0
	for at, edge := range ring(r, 1, c.page.Pixels.Rect) {
		corner := at.X != edge.X && at.Y != edge.Y
		if outer := c.shown(at); !corner && outer.A >= solid && !c.has(at) && contrast(outer, c.shown(edge)) >= borderContrast {
			if found++; found == leastPixels {
				return true
			}
		}
	}
	return false
}

// UnframedPixels counts the visible pixels that lie under no frame. Extruded borders
// do not count, and it is 0 where there are only a few stray pixels.
func UnframedPixels(page *texture.Image, frames []plistfmt.Frame) int {
	const mostStrays = 16
	c := newCoverage(page, frames)
	for _, frame := range c.distinct {
		c.addBorder(AsDrawn(frame).Footprint())
	}
	unframed := func(x, y int) bool {
		at := image.Pt(x, y)
		return at.In(page.Pixels.Rect) && !c.has(at) && c.strength(at) >= faint
	}
	count := 0
	for y := range page.Pixels.Rect.Dy() {
		row := raster.Row(page.Pixels, page.Pixels.Rect, y)
		for x := range page.Pixels.Rect.Dx() {
			if [4]byte(row[4*x:]) == [4]byte{} || !unframed(x, y) {
				continue
			}
			// Resampling a page leaves weak lines that are one pixel wide.
			wide, tall := unframed(x-1, y) || unframed(x+1, y), unframed(x, y-1) || unframed(x, y+1)
			if wide && tall || (wide || tall) && c.strength(image.Pt(x, y)) >= strong {
				count++
			}
		}
	}
	if count <= mostStrays {
		return 0
	}
	return count
}

// addBorder covers the pixels around r that repeat its edge, and all that touch it.
func (c *coverage) addBorder(r image.Rectangle) {
	const widestBorder = 32
	r = r.Intersect(c.page.Pixels.Rect)
	for distance, goesOn := 1, !r.Empty(); goesOn && distance <= widestBorder; distance++ {
		goesOn = false
		for at, edge := range ring(r, distance, c.page.Pixels.Rect) {
			repeats := contrast(c.shown(at), c.shown(edge)) < borderContrast
			if goesOn = goesOn || repeats && c.strength(at) >= faint; repeats || distance == 1 {
				c.add(at)
			}
		}
	}
}

// A coverage has a bit for each pixel of a page, set where it lies under a frame.
type coverage struct {
	page     *texture.Image
	distinct []plistfmt.Frame // the first frame at each place
	bits     []uint64
	stride   int // words a row
}

func newCoverage(page *texture.Image, frames []plistfmt.Frame) *coverage {
	c := &coverage{page: page, stride: (page.Pixels.Rect.Dx() + 63) / 64}
	c.bits = make([]uint64, c.stride*page.Pixels.Rect.Dy())
	seen := map[image.Rectangle]bool{}
	for _, frame := range frames {
		r := AsDrawn(frame).Footprint()
		if r.Empty() || seen[r] {
			continue
		}
		seen[r], c.distinct = true, append(c.distinct, frame)
		r = r.Intersect(page.Pixels.Rect)
		for x := r.Min.X; x < r.Max.X; x += 64 - x%64 {
			word := (uint64(1)<<min(r.Max.X-x, 64) - 1) << (x % 64)
			for y := r.Min.Y; y < r.Max.Y; y++ {
				c.bits[y*c.stride+x/64] |= word
			}
		}
	}
	return c
}

func (c *coverage) add(at image.Point)      { c.bits[at.Y*c.stride+at.X/64] |= 1 << (at.X % 64) }
func (c *coverage) has(at image.Point) bool { return c.bits[at.Y*c.stride+at.X/64]>>(at.X%64)&1 != 0 }

// shown is what a pixel adds to the screen.
func (c *coverage) shown(at image.Point) color.RGBA {
	pixel := c.page.Pixels.NRGBAAt(at.X, at.Y)
	if c.page.Premultiplied {
		return color.RGBA(pixel)
	}
	return raster.Premultiplied(pixel)
}

// strength is how far a pixel is from the page's background, which is black or white where there is no alpha.
func (c *coverage) strength(at image.Point) int {
	pixel := c.shown(at)
	if c.page.HasAlpha() {
		return contrast(pixel, color.RGBA{})
	}
	return min(contrast(pixel, color.RGBA{A: 255}), contrast(pixel, color.RGBA{255, 255, 255, 255}))
}

// contrast is the largest difference between two pixels' channels.
func contrast(a, b color.RGBA) int {
	apart := func(a, b uint8) uint8 { return max(a, b) - min(a, b) }
	return int(max(apart(a.R, b.R), apart(a.G, b.G), apart(a.B, b.B), apart(a.A, b.A)))
}

// ring yields the pixels of a page at a distance from r, each with the nearest pixel of r.
func ring(r image.Rectangle, distance int, page image.Rectangle) iter.Seq2[image.Point, image.Point] {
	return func(yield func(at, nearest image.Point) bool) {
		outer := r.Inset(-distance)
		for y := outer.Min.Y; y < outer.Max.Y; y++ {
			step := outer.Dx() - 1
			if y == outer.Min.Y || y == outer.Max.Y-1 {
				step = 1
			}
			for x := outer.Min.X; x < outer.Max.X; x += step {
				nearest := image.Pt(min(max(x, r.Min.X), r.Max.X-1), min(max(y, r.Min.Y), r.Max.Y-1))
				if at := image.Pt(x, y); at.In(page) && !yield(at, nearest) {
					return
				}
			}
		}
	}
}

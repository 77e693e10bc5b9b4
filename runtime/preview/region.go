package preview

import (
	"cmp"
	"image"

	"github.com/atlas/atlas/runtime"
)

// Region is a frame in a picture.
type Region struct {
	Name    string
	Rect    image.Rectangle // the texels that it covers in the atlas
	Rotated bool
	Outline []Point // a polygon in the picture
}

// Point is a place in pixels, with y down.
type Point struct{ X, Y float64 }

func regionOf(sprite runtime.SpriteReport, pictureHeight int) Region {
	region := Region{Name: cmp.Or(sprite.Frame, sprite.Texture), Rect: sprite.Rect, Rotated: sprite.Rotated}
	for _, corner := range sprite.Corners {
		region.Outline = append(region.Outline, Point{X: float64(corner[0]), Y: float64(pictureHeight) - float64(corner[1])})
	}
	return region
}

// Contains reports whether p is inside the outline.
func (r *Region) Contains(p Point) (inside bool) {
	for i, a := range r.Outline { // counts the edges that a ray to the right of p crosses
		b := r.Outline[(i+1)%len(r.Outline)]
		if (a.Y > p.Y) != (b.Y > p.Y) && p.X < a.X+(p.Y-a.Y)*(b.X-a.X)/(b.Y-a.Y) {
			inside = !inside
		}
	}
	return inside
}

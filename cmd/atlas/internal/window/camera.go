package window

import (
	"image"
	"math"
)

// Zoom moves in powers of two, so that every pixel of the picture is as large as
// its neighbours.
const (
	minLevel = -6
	maxLevel = 6
)

// camera places the picture in the window, above the status bar.
type camera struct {
	window, picture image.Point
	level           int   // the zoom is 2 to this power
	pan             Point // from the middle of the stage to the middle of the picture
	moved           bool  // the user has chosen a view, which is then kept
}

func (c *camera) zoom() float64 { return math.Ldexp(1, c.level) }

// stage is the part of the window that shows the picture.
func (c *camera) stage() image.Rectangle {
	return image.Rect(0, 0, c.window.X, max(c.window.Y-barHeight, 0))
}

func (c *camera) middle() Point {
	size := c.stage().Size()
	return Point{float64(size.X) / 2, float64(size.Y) / 2}
}

// origin is where the picture's top left corner lies in the window.
func (c *camera) origin() image.Point {
	middle, half := c.middle(), c.zoom()/2
	return image.Pt(
		int(math.Round(middle.X+c.pan.X-float64(c.picture.X)*half)),
		int(math.Round(middle.Y+c.pan.Y-float64(c.picture.Y)*half)))
}

func (c *camera) toWindow(p Point) image.Point {
	return c.origin().Add(image.Pt(int(math.Round(p.X*c.zoom())), int(math.Round(p.Y*c.zoom()))))
}

// toPicture returns what lies under the middle of the window's pixel at p.
func (c *camera) toPicture(p Point) Point {
	origin := c.origin()
	return Point{
		(math.Floor(p.X) + 0.5 - float64(origin.X)) / c.zoom(),
		(math.Floor(p.Y) + 0.5 - float64(origin.Y)) / c.zoom(),
	}
}

// fit shows the whole picture as large as it can.
func (c *camera) fit() {
	stage := c.stage().Size()
	room := min(float64(stage.X)/float64(c.picture.X), float64(stage.Y)/float64(c.picture.Y))
	c.level = int(min(max(math.Floor(math.Log2(room)), minLevel), maxLevel))
	c.pan, c.moved = Point{}, false
}

// refit fits the picture, unless the user has chosen a view.
func (c *camera) refit() {
	if !c.moved {
		c.fit()
	}
}

func (c *camera) drag(from, to Point) {
	c.pan, c.moved = Point{c.pan.X + to.X - from.X, c.pan.Y + to.Y - from.Y}, true
}

// zoomTo changes the level and keeps what lies under pivot in its place.
func (c *camera) zoomTo(level int, pivot Point) {
	level = min(max(level, minLevel), maxLevel)
	ratio, middle := math.Ldexp(1, level-c.level), c.middle()
	x, y := pivot.X-middle.X, pivot.Y-middle.Y
	c.level, c.pan, c.moved = level, Point{x + (c.pan.X-x)*ratio, y + (c.pan.Y-y)*ratio}, true
}

package paint

import (
	"math"

	"github.com/atlas/atlas/runtime"
)

// Every product in this file is converted on its own, which keeps the compiler
// from fusing it with a sum and so rounding differently on some processors.

// Snap rounds a coordinate to the 256th of a pixel that GL drivers resolve.
func Snap(v float32) float32 { return float32(math.RoundToEven(float64(v)*256) / 256) }

// FirstCentre returns the first of size pixels whose centre is at or after v, or
// size if there is none.
func FirstCentre(v float64, size int) int {
	if v > 0 {
		return int(math.Ceil(min(v-0.5, float64(size))))
	}
	return 0
}

// Area returns twice a triangle's signed area.
func Area(t [3]runtime.Vertex) float64 {
	x1, y1, x2, y2 := sides(t)
	return float64(x1*y2) - float64(x2*y1)
}

func sides(t [3]runtime.Vertex) (x1, y1, x2, y2 float64) {
	x, y := float64(t[0].X), float64(t[0].Y)
	return float64(t[1].X) - x, float64(t[1].Y) - y, float64(t[2].X) - x, float64(t[2].Y) - y
}

// Plane is a value that varies evenly over a triangle.
type Plane struct {
	PerX, PerY  float64
	x, y, value float64
}

// NewPlane returns the plane with the values a, b and c at the corners of t.
func NewPlane(t [3]runtime.Vertex, a, b, c float64) Plane {
	x1, y1, x2, y2 := sides(t)
	area := Area(t)
	return Plane{
		PerX: (float64((b-a)*y2) - float64((c-a)*y1)) / area,
		PerY: (float64((c-a)*x1) - float64((b-a)*x2)) / area,
		x:    float64(t[0].X), y: float64(t[0].Y), value: a,
	}
}

// At returns the value at a point, which may lie outside the triangle.
func (p *Plane) At(x, y float64) float64 {
	return p.value + float64(p.PerX*(x-p.x)) + float64(p.PerY*(y-p.y))
}

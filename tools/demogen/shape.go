package main

import (
	"image"
	"image/color"
	"math"
	"slices"
)

// shape gives the distance from a point to its outline, negative inside.
type shape func(x, y float64) float64

func circle(cx, cy, r float64) shape {
	return func(x, y float64) float64 { return math.Hypot(x-cx, y-cy) - r }
}

// ellipse is exact on its outline, and close enough near it.
func ellipse(cx, cy, rx, ry float64) shape {
	return func(x, y float64) float64 {
		u, v := (x-cx)/rx, (y-cy)/ry
		if k := math.Hypot(u, v); k > 0 {
			return k * (k - 1) / math.Hypot(u/rx, v/ry)
		}
		return -min(rx, ry)
	}
}

func box(left, top, right, bottom, corner float64) shape {
	return func(x, y float64) float64 {
		dx, dy := max(left-x, x-right)+corner, max(top-y, y-bottom)+corner
		return math.Hypot(max(dx, 0), max(dy, 0)) + min(max(dx, dy), 0) - corner
	}
}

// stroke is a round pen drawn through x, y pairs.
func stroke(r float64, path ...float64) shape {
	return func(x, y float64) float64 {
		nearest := math.Inf(1)
		for i := 0; i+3 < len(path); i += 2 {
			px, py, dx, dy := x-path[i], y-path[i+1], path[i+2]-path[i], path[i+3]-path[i+1]
			along := clamp((px*dx + py*dy) / (dx*dx + dy*dy))
			nearest = min(nearest, math.Hypot(px-along*dx, py-along*dy))
		}
		return nearest - r
	}
}

// polygon fills x, y pairs.
func polygon(corners ...float64) shape {
	path := slices.Concat(corners, corners[:2])
	edge := stroke(0, path...)
	return func(x, y float64) float64 {
		distance := edge(x, y)
		for i := 0; i+3 < len(path); i += 2 {
			ax, ay, bx, by := path[i], path[i+1], path[i+2], path[i+3]
			if (ay > y) != (by > y) && x < ax+(y-ay)/(by-ay)*(bx-ax) {
				distance = -distance
			}
		}
		return distance
	}
}

func star(cx, cy, outer, inner float64, points int) shape {
	var corners []float64
	for i := range 2 * points {
		sin, cos := math.Sincos(float64(i) * math.Pi / float64(points))
		r := [2]float64{outer, inner}[i%2]
		corners = append(corners, cx+r*sin, cy-r*cos)
	}
	return polygon(corners...)
}

func union(shapes ...shape) shape {
	return func(x, y float64) float64 {
		nearest := math.Inf(1)
		for _, s := range shapes {
			nearest = min(nearest, s(x, y))
		}
		return nearest
	}
}

func (s shape) within(other shape) shape {
	return func(x, y float64) float64 { return max(s(x, y), other(x, y)) }
}

func (s shape) without(other shape) shape {
	return func(x, y float64) float64 { return max(s(x, y), -other(x, y)) }
}

func (s shape) grown(by float64) shape { return func(x, y float64) float64 { return s(x, y) - by } }

func (s shape) moved(dx, dy float64) shape {
	return func(x, y float64) float64 { return s(x-dx, y-dy) }
}

// turned rotates clockwise about a point.
func (s shape) turned(cx, cy, degrees float64) shape {
	sin, cos := math.Sincos(degrees * math.Pi / 180)
	return func(x, y float64) float64 {
		return s(cx+(x-cx)*cos+(y-cy)*sin, cy-(x-cx)*sin+(y-cy)*cos)
	}
}

func clamp(v float64) float64 { return min(max(v, 0), 1) }

// paint gives the red, green and blue of a row.
type paint func(y float64) [3]float64

func solid(rgb uint32) paint { return fade(rgb, rgb, 0, 1) }

func fade(above, below uint32, top, bottom float64) paint {
	return func(y float64) (rgb [3]float64) {
		t := clamp((y - top) / (bottom - top))
		for i := range rgb {
			shift := 16 - 8*i
			rgb[i] = (1-t)*float64(uint8(above>>shift)) + t*float64(uint8(below>>shift))
		}
		return rgb
	}
}

type canvas struct{ *image.NRGBA }

func newCanvas(width, height int) canvas {
	return canvas{image.NewNRGBA(image.Rect(0, 0, width, height))}
}

func (c canvas) fill(s shape, p paint) {
	c.cover(p, func(x, y float64) float64 { return clamp(0.5 - s(x, y)) })
}

// inked fills a shape inside a dark outline.
func (c canvas) inked(s shape, p paint) {
	c.fill(s.grown(2.5), solid(ink))
	c.fill(s, p)
}

// glow fades from strength at the outline to nothing at reach.
func (c canvas) glow(s shape, rgb uint32, reach, strength float64) {
	c.cover(solid(rgb), func(x, y float64) float64 { return strength * math.Pow(clamp(1-s(x, y)/reach), 2) })
}

func (c canvas) cover(p paint, opacity func(x, y float64) float64) {
	for y := range c.Rect.Dy() {
		rgb := p(float64(y) + 0.5)
		for x := range c.Rect.Dx() {
			over := opacity(float64(x)+0.5, float64(y)+0.5)
			if over < 1.0/255 {
				continue
			}
			old := c.NRGBAAt(x, y)
			under := float64(old.A) / 255 * (1 - over)
			mix := func(top float64, bottom uint8) uint8 {
				return uint8(math.Round((top*over + float64(bottom)*under) / (over + under)))
			}
			c.SetNRGBA(x, y, color.NRGBA{mix(rgb[0], old.R), mix(rgb[1], old.G), mix(rgb[2], old.B), uint8(math.Round(255 * (over + under)))})
		}
	}
}

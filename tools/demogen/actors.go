package main

import "math"

const (
	ink   = 0x2a2140
	white = 0xffffff
	cream = 0xfff6e9
	pink  = 0xff9db4
	gold  = 0xffd54a
	amber = 0xf59b23
)

// pose is how the rabbit stands. Angles are in degrees, clockwise.
type pose struct{ lift, stride, ears float64 }

func running(phase float64) pose {
	sin, cos := math.Sincos(2 * math.Pi * phase)
	return pose{lift: 5 + 5*sin, stride: 42 * cos, ears: -26 + 14*math.Sin(2*math.Pi*phase-1)}
}

func rabbit(p pose) canvas {
	c := newCanvas(112, 144)
	at := func(s shape) shape { return s.moved(0, -p.lift) }
	ear := func(x, degrees float64) {
		c.inked(at(ellipse(x, 38, 7.5, 22).turned(x, 60, degrees)), solid(cream))
		c.fill(at(ellipse(x, 37, 3.2, 14).turned(x, 60, degrees)), solid(pink))
	}
	leg := func(x, degrees float64, fur uint32) {
		c.inked(at(stroke(5.5, x, 114, x, 131, x+7, 131).turned(x, 112, degrees)), solid(fur))
	}
	ear(66, p.ears+20)
	leg(62, -p.stride, 0xd9cde0)
	c.inked(at(circle(36, 110, 7)), solid(white))
	leg(52, p.stride, cream)
	c.inked(at(ellipse(57, 103, 18, 18)), fade(0x56b7f0, 0x3577d4, 85, 120))
	c.inked(at(stroke(4, 57, 99, 57, 111).turned(57, 99, -1.3*p.stride)), solid(cream))
	ear(54, p.ears)
	c.inked(at(ellipse(61, 71, 24, 20)), fade(white, 0xf1e2dc, 55, 90))
	c.inked(at(union(stroke(3, 47, 89, 58, 92, 71, 90), stroke(3, 45, 89, 36, 88, 28, 92+p.ears/5))), solid(0xf0524f))
	for _, x := range []float64{61, 76} {
		c.fill(at(ellipse(x, 69, 2.8, 4)), solid(ink))
		c.fill(at(circle(x+0.8, 67.3, 1.1)), solid(white))
	}
	c.glow(at(circle(53, 78, 2)), pink, 5, 0.9)
	c.fill(at(ellipse(70, 76, 2.6, 1.8)), solid(0xf06a8a))
	c.fill(at(stroke(0.8, 66, 80, 68, 81.5, 70, 80, 72, 81.5, 74, 80)), solid(ink))
	return c
}

func owl(phase float64) canvas {
	c := newCanvas(256, 200)
	flap := 24 * math.Sin(2*math.Pi*phase)
	mirrored := func(s shape) shape { return func(x, y float64) float64 { return s(128-math.Abs(x-128), y) } }
	for feather := 2.0; feather >= 0; feather-- {
		wing := ellipse(54+5*feather, 98, 40-5*feather, 13).turned(92, 98, 16+flap-24*feather)
		c.inked(mirrored(wing), fade(0x8a63d2, 0x4f3596, 50, 150))
	}
	c.inked(mirrored(union(stroke(3.5, 112, 160, 106, 180), stroke(3.5, 112, 160, 117, 181))), solid(amber))
	body := union(ellipse(128, 108, 52, 60), mirrored(polygon(84, 80, 82, 32, 118, 54).grown(3)))
	c.inked(body, fade(0x9b72e8, 0x5a3da8, 40, 170))
	c.fill(ellipse(128, 142, 33, 30).within(body), fade(0xe9dcff, 0xc4aef2, 112, 170))
	for _, at := range [][2]float64{{116, 132}, {128, 146}, {110, 150}} {
		c.fill(mirrored(stroke(1.3, at[0]-4, at[1], at[0], at[1]+4, at[0]+4, at[1])), solid(0x8a63d2))
	}
	c.inked(mirrored(circle(107, 88, 17)), fade(0xfff0a8, gold, 72, 104))
	c.fill(mirrored(circle(110, 90, 7.5)), solid(ink))
	c.fill(mirrored(circle(107.5, 87, 2.4)), solid(white))
	c.fill(mirrored(stroke(4, 88, 66, 125, 80)), solid(ink))
	c.inked(polygon(121, 101, 135, 101, 128, 116).grown(1), solid(amber))
	return c
}

func fireball() canvas {
	c := newCanvas(96, 64)
	flame := union(circle(32, 32, 13), polygon(34, 19.5, 76, 32, 34, 44.5))
	c.glow(flame, 0xff5a3c, 15, 0.8)
	c.fill(flame, solid(0xff8a3c))
	c.fill(union(circle(31, 32, 8), polygon(32, 24.2, 56, 32, 32, 39.8)), solid(0xffe68a))
	return c
}

func healthBar() canvas {
	c := newCanvas(192, 24)
	c.inked(box(4, 5, 188, 19, 7), solid(0x4b3d6e))
	c.fill(box(6, 7, 140, 17, 5), fade(0xff8f8f, 0xe23b5a, 7, 17))
	return c
}

func coin(phase float64) canvas {
	c := newCanvas(40, 40)
	width := 5.5 + 8.5*math.Abs(math.Cos(math.Pi*phase))
	face := ellipse(20, 20, width, 14).turned(20, 20, 10*math.Sin(2*math.Pi*phase))
	c.inked(face, fade(0xffe98a, amber, 6, 34))
	c.fill(stroke(width/7, 20, 14, 20, 26), solid(0xc9701a))
	return c
}

func gem() canvas {
	c := newCanvas(64, 64)
	c.inked(polygon(20, 14, 44, 14, 55, 27, 32, 54, 9, 27), fade(0x8ff5e0, 0x1fa5b8, 14, 54))
	c.fill(polygon(22, 27, 42, 27, 32, 52), fade(0xc8fff2, 0x4ad0d0, 27, 52))
	c.fill(stroke(0.7, 10, 27, 54, 27, 42, 27, 32, 15, 22, 27), solid(white))
	return c
}

func sparkle() canvas {
	c := newCanvas(48, 48)
	c.glow(circle(24, 24, 3), gold, 18, 0.8)
	c.fill(star(24, 24, 15, 3.5, 4), solid(white))
	return c
}

func heart() canvas {
	c := newCanvas(40, 40)
	c.inked(union(circle(13.5, 16, 7.5), circle(26.5, 16, 7.5), polygon(8, 21, 20, 15, 32, 21, 20, 33)), fade(0xff8fa3, 0xe8365d, 8, 33))
	c.fill(circle(12, 14, 2), solid(white))
	return c
}

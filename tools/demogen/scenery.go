package main

import (
	"math"
	"math/rand/v2"
)

func sky() canvas {
	c := newCanvas(640, 360)
	everywhere := box(-9, -9, 649, 369, 0)
	c.fill(everywhere, fade(0x1b1f4f, 0xc9709a, 0, 400))
	random := rand.New(rand.NewPCG(7, 7))
	for range 36 {
		c.glow(circle(640*random.Float64(), 200*random.Float64(), 0.6*random.Float64()), white, 2, 0.9)
	}
	c.glow(circle(330, 92, 40), 0xffeec2, 70, 0.5)
	c.fill(circle(330, 92, 40), fade(0xfffbe6, 0xffe3a8, 52, 132))
	c.fill(union(circle(316, 80, 8), circle(346, 102, 10), circle(320, 111, 4.5)), solid(0xf6dfae))
	hills := func(level, height, length, shift float64) shape {
		return func(x, y float64) float64 {
			return level + height*(math.Sin(x/length+shift)+0.4*math.Sin(2.3*x/length)) - y
		}
	}
	c.fill(hills(238, 20, 70, 1), fade(0x5d4a92, 0x8a5c9c, 210, 330))
	c.fill(hills(278, 14, 95, 4), fade(0x3b3675, 0x4d3f80, 260, 360))
	return c
}

// ground is a tile, opaque to its edges.
func ground() canvas {
	c := newCanvas(64, 64)
	c.fill(box(-9, -9, 73, 73, 0), fade(0x7a4f45, 0x4e3140, 10, 64))
	c.fill(union(ellipse(14, 38, 5, 3), ellipse(44, 50, 6, 3.5), ellipse(50, 31, 3, 2)), solid(0x8f6557))
	grass := shape(func(x, y float64) float64 { return y - 12 - 5*math.Abs(math.Sin(x*math.Pi/16)) })
	c.fill(grass.moved(0, 3), solid(0x4a2f3c))
	c.fill(grass, fade(0x86e07a, 0x3aa864, 0, 17))
	c.fill(box(-9, -9, 73, 2, 0), solid(ink))
	return c
}

func platform() canvas {
	c := newCanvas(144, 48)
	rock := box(8, 8, 136, 36, 12)
	c.inked(rock, fade(0x7a4f45, 0x4e3140, 14, 36))
	c.fill(rock.within(func(x, y float64) float64 { return y - 17 - 4*math.Abs(math.Sin((x-8)*math.Pi/16)) }), fade(0x86e07a, 0x3aa864, 8, 21))
	return c
}

func tree() canvas {
	c := newCanvas(144, 192)
	c.inked(polygon(65, 100, 79, 100, 83, 188, 61, 188), fade(0x5e3c3f, 0x8a5a48, 110, 188))
	crown := union(circle(72, 56, 38), circle(42, 92, 30), circle(102, 90, 31), circle(72, 100, 30))
	c.inked(crown, fade(0x5cc98a, 0x237a68, 20, 130))
	c.fill(crown.grown(-5).without(crown.moved(5, 9).grown(-3)), solid(0x8fe6a0))
	c.fill(union(circle(52, 88, 4), circle(86, 56, 4), circle(98, 100, 4)), solid(pink))
	return c
}

func bush() canvas {
	c := newCanvas(96, 56)
	leaves := union(circle(26, 44, 17), circle(48, 34, 22), circle(71, 45, 16)).within(box(0, 0, 96, 53, 0))
	c.inked(leaves, fade(0x5cc98a, 0x237a68, 12, 56))
	c.fill(union(circle(40, 30, 2.5), circle(58, 40, 2.5), circle(25, 42, 2.5)), solid(gold))
	return c
}

func cloud() canvas {
	c := newCanvas(160, 80)
	puffs := union(box(18, 40, 142, 64, 12), circle(58, 40, 20), circle(92, 36, 24))
	c.glow(puffs, 0xf3d9f5, 8, 0.4)
	c.fill(puffs, fade(0xfdf0ff, 0xbfa3dd, 14, 66))
	return c
}

// title spells the game's name, Moonhop.
func title() canvas {
	c := newCanvas(416, 112)
	const pen = 6.5
	ring := func(x float64) shape { return ellipse(x, 56, 23, 29).without(ellipse(x, 56, 10, 16)) }
	letters := union(
		stroke(pen, 24, 78, 24, 34, 43, 62, 62, 34, 62, 78), ring(100), ring(153),
		stroke(pen, 191, 78, 191, 34, 221, 78, 221, 34), stroke(pen, 246, 34, 246, 78, 246, 56, 275, 56, 275, 34, 275, 78),
		ring(313), stroke(pen, 351, 78, 351, 34), box(345, 27.5, 390, 67, 17).without(box(357.5, 40, 377, 54.5, 6)),
	)
	c.fill(letters.grown(2.5).moved(0, 5), solid(ink))
	c.inked(letters, fade(0xfff3b0, amber, 28, 84))
	return c
}

func button(face paint, sunk float64) canvas {
	c := newCanvas(176, 72)
	c.inked(box(8, 14, 168, 64, 22), solid(0x1f6e55))
	c.inked(box(8, 8, 168, 56, 22).moved(0, sunk), face)
	c.fill(polygon(80, 22, 100, 32, 80, 42).grown(2.5).moved(0, sunk), solid(white))
	return c
}

func gear() canvas {
	c := newCanvas(56, 56)
	c.inked(star(28, 28, 18, 12, 8).grown(3).without(circle(28, 28, 8)), fade(0xe6e2f5, 0x9d94c4, 8, 48))
	return c
}

func medal() canvas {
	c := newCanvas(56, 56)
	c.inked(star(28, 30, 19, 9, 5).grown(2), fade(0xffe98a, amber, 10, 48))
	return c
}

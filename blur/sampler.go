package blur

import (
	"image"
	"image/color"
	"math"
	"math/bits"
)

// Sampler is the CPU version of [ExampleGLSL]. Like the shader, it reads the whole
// texture through a linear filter, clamps at its edges, and treats the four
// channels alike. It is used by one goroutine at a time.
//
// Walking along a row or a column costs about 8n reads a pixel for n samples,
// where the shader makes 4n² filtered ones.
type Sampler struct {
	pix     []uint8
	axes    [2]axis
	taps    []tap
	total   uint64
	last    [2]int64
	along   int // the axis that the latest calls moved along
	crosses []cross
}

type axis struct{ size, stride int64 }

type tap struct {
	offset int64 // in steps
	weight uint64
}

// cross is a remembered sum of the taps across the direction of the walk.
type cross struct {
	along      int
	index, at  int64
	r, g, b, a uint64
}

// NewSampler returns a sampler whose taps lie radius/samples texels apart. With
// no radius, or fewer than two samples, it is a plain linear filter. The texture
// must not be empty.
func NewSampler(texture *image.RGBA, radius float32, samples int) *Sampler {
	if Reach(radius) == 0 || samples < 2 {
		radius, samples = 0, 1
	}
	s := &Sampler{
		pix:     texture.Pix,
		axes:    [2]axis{{int64(texture.Rect.Dx()), 4}, {int64(texture.Rect.Dy()), int64(texture.Stride)}},
		crosses: make([]cross, 1<<bits.Len(uint(2*Reach(radius)+2))),
	}
	// The shader's first tap, at -radius, weighs nothing.
	for k := 1 - samples; k < samples; k++ {
		offset := float64(k) * float64(radius) / float64(samples)
		s.taps = append(s.taps, tap{toUnits(offset), uint64(samples - max(k, -k))})
	}
	perAxis := uint64(samples * samples * unit)
	s.total = perAxis * perAxis
	for i := range s.crosses {
		s.crosses[i].index = math.MinInt64
	}
	return s
}

// At returns the blurred colour at (x, y), in texels from the texture's top left
// corner: the first texel's centre is at (0.5, 0.5).
func (s *Sampler) At(x, y float64) color.RGBA {
	at := [2]int64{toUnits(x) - unit/2, toUnits(y) - unit/2}
	if at[0] == s.last[0] && at[1] != s.last[1] {
		s.along = 1
	} else if at[1] == s.last[1] {
		s.along = 0
	}
	s.last = at

	var r, g, b, a uint64
	for _, t := range s.taps {
		index, next := split(at[s.along] + t.offset)
		for i, share := range [2]uint64{unit - next, next} {
			c, weight := s.cross(index+int64(i), at[1-s.along]), t.weight*share
			r, g, b, a = r+weight*c.r, g+weight*c.g, b+weight*c.b, a+weight*c.a
		}
	}
	mean := func(sum uint64) uint8 { return uint8((sum + s.total/2) / s.total) }
	return color.RGBA{mean(r), mean(g), mean(b), mean(a)}
}

// cross returns the sum of the taps around at, on the column or row index.
func (s *Sampler) cross(index, at int64) *cross {
	c := &s.crosses[index&int64(len(s.crosses)-1)]
	if c.index == index && c.at == at && c.along == s.along {
		return c
	}
	line, across := s.pix[s.axes[s.along].offset(index):], s.axes[1-s.along]
	var r, g, b, a uint64
	for _, t := range s.taps {
		first, next := split(at + t.offset)
		p, q := line[across.offset(first):][:4], line[across.offset(first+1):][:4]
		wp, wq := t.weight*(unit-next), t.weight*next
		r += wp*uint64(p[0]) + wq*uint64(q[0])
		g += wp*uint64(p[1]) + wq*uint64(q[1])
		b += wp*uint64(p[2]) + wq*uint64(q[2])
		a += wp*uint64(p[3]) + wq*uint64(q[3])
	}
	*c = cross{s.along, index, at, r, g, b, a}
	return c
}

// offset returns where texel i starts, clamped to the edge.
func (a axis) offset(i int64) int64 { return min(max(i, 0), a.size-1) * a.stride }

// split returns the texel at or before a position, and the next texel's share.
func split(at int64) (index int64, next uint64) { return at >> unitBits, uint64(at & (unit - 1)) }

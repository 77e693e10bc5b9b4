package etc

import (
	"math/bits"

	"github.com/atlas/atlas/texture/internal/blocks"
)

// The search spends its time on finding the nearest of four colours. Colours are
// therefore packed so that one multiplication gives a dot product: with a texel's
// channels at bits 0, 22 and 44, and a palette colour's in the opposite order,
// the three products add up from bit 44 on.
const dotShift = 44

// A texel is a colour to aim at.
type texel struct {
	colour   rgb
	weight   int
	packed   int64 // twice the colour, for dot products
	weighted sums
}

func newTexel(c rgb, weight int) texel {
	return texel{c, weight, int64(c.r)<<1 | int64(c.g)<<23 | int64(c.b)<<45, sums(weight) * (sums(c.r) | sums(c.g)<<21 | sums(c.b)<<42)}
}

// sums is a sum of weighted colours, with 21 bits a channel.
type sums uint64

func (s sums) rgb() rgb { return rgb{int(s & (1<<21 - 1)), int(s >> 21 & (1<<21 - 1)), int(s >> 42)} }

func rgbOf(c blocks.Colour) rgb { return rgb{int(c & 255), int(c >> 8 & 255), int(c >> 16 & 255)} }

func (c rgb) dot(d rgb) int { return c.r*d.r + c.g*d.g + c.b*d.b }

func (c rgb) sum() int { return c.r + c.g + c.b }

// over divides each channel, to the nearest. Division is quicker in 32 bits.
func (c rgb) over(n int) rgb {
	d := int32(n)
	return rgb{int((int32(c.r) + d/2) / d), int((int32(c.g) + d/2) / d), int((int32(c.b) + d/2) / d)}
}

// A palette is the four colours that a texel's index chooses from.
type palette [4]struct{ packed, length int64 }

func (p *palette) set(index int, c rgb) { p.setWithLength(index, c, c.dot(c)) }

func (p *palette) setWithLength(index int, c rgb, squared int) {
	// The ones below the length keep the lower products from borrowing, and the last two bits carry the index.
	p[index].packed = int64(c.b)<<1 | int64(c.g)<<23 | int64(c.r)<<45
	p[index].length = int64(squared)<<(dotShift+1) | (1<<dotShift - 4) | int64(index)
}

// nearest returns the index of the colour nearest to t, and its squared distance less the squared length of t.
func (p *palette) nearest(t *texel) (index, distance int) {
	v := min(p[0].length-t.packed*p[0].packed, p[1].length-t.packed*p[1].packed,
		p[2].length-t.packed*p[2].packed, p[3].length-t.packed*p[3].packed)
	return int(v & 3), int(v >> (dotShift + 1))
}

// indices returns the bits of a block that choose the colours of some texels.
func (p *palette) indices(texels *[16]texel, set texelSet) (w word) {
	for ; set != 0; set &= set - 1 {
		i := bits.TrailingZeros16(uint16(set))
		index, _ := p.nearest(&texels[i])
		w |= indexBits(i, index)
	}
	return w
}

func indexBits(texel, index int) word { return word(index&2<<15|index&1) << texel }

// A group is the texels that share a palette, without those that do not show.
type group struct {
	texels [16]*texel
	count  int
	weight int
	sum    rgb // of the weighted colours
	energy int // the sum of their weighted squared lengths
	// darkest and lightest are sums of three channels.
	darkest, lightest int
	// needsBlack says that the palette must have black.
	needsBlack bool
}

func (g *group) gather(texels *[16]texel, set, black texelSet) {
	g.count, g.weight, g.energy, g.darkest, g.lightest, g.needsBlack = 0, 0, 0, 3*255, 0, set&black != 0
	var sum sums
	for ; set != 0; set &= set - 1 {
		t := &texels[bits.TrailingZeros16(uint16(set))]
		if t.weight == 0 {
			continue
		}
		g.texels[g.count] = t
		g.count++
		g.weight, g.energy, sum = g.weight+t.weight, g.energy+t.weight*t.colour.dot(t.colour), sum+t.weighted
		g.darkest, g.lightest = min(g.darkest, t.colour.sum()), max(g.lightest, t.colour.sum())
	}
	g.sum = sum.rgb()
}

// clusters sum up the texels that take each index.
type clusters struct {
	weight [4]int
	sum    [4]sums
}

// assign gives each texel its nearest colour, and returns the error.
func (g *group) assign(p *palette, c *clusters) int {
	*c = clusters{}
	err := g.energy
	for _, t := range g.texels[:g.count] {
		index, distance := p.nearest(t)
		err += t.weight * distance
		c.weight[index] += t.weight
		c.sum[index] += t.weighted
	}
	return err
}

// A precision is the levels that a channel of some number of bits can take.
type precision struct {
	top     int
	value   [128]int
	nearest [256]uint8
}

func newPrecision(bits uint) *precision {
	p := &precision{top: 1<<bits - 1}
	for level := range p.top + 1 {
		p.value[level] = blocks.Widen(level, bits)
	}
	level := 0
	for v := range p.nearest {
		if level < p.top && p.value[level+1]-v < v-p.value[level] {
			level++
		}
		p.nearest[v] = uint8(level)
	}
	return p
}

var bits4, bits5, bits6, bits7 = newPrecision(4), newPrecision(5), newPrecision(6), newPrecision(7)

func clamp(v int) int { return min(max(v, 0), 255) }

func (p *precision) level(v int) int { return int(p.nearest[clamp(v)]) }

func (p *precision) levels(c rgb) rgb { return rgb{p.level(c.r), p.level(c.g), p.level(c.b)} }

func (p *precision) colour(l rgb) rgb {
	return rgb{p.value[l.r&127], p.value[l.g&127], p.value[l.b&127]}
}

func (c rgb) shade(d int) rgb { return rgb{clamp(c.r + d), clamp(c.g + d), clamp(c.b + d)} }

// A span is the levels that a base colour may take.
type span struct {
	*precision
	low, high rgb
}

var any4, any5 = &span{bits4, rgb{}, rgb{15, 15, 15}}, &span{bits5, rgb{}, rgb{31, 31, 31}}

func (s *span) limit(l rgb) rgb {
	return rgb{min(max(l.r, s.low.r), s.high.r), min(max(l.g, s.low.g), s.high.g), min(max(l.b, s.low.b), s.high.b)}
}

// centre moves a base colour to where its shades lie nearest to their clusters.
// It also returns by how much the error then differs from the texels' energy.
func (s *span) centre(from rgb, shades *[4]int, c *clusters) (to rgb, err int) {
	var (
		total, shift, spread, pull int // sums over the texels: of 1, the shade, its square, and it times the brightness
		lowest, highest            int
		parts                      [4]rgb
	)
	for i, shade := range shades {
		if w := c.weight[i]; w != 0 {
			parts[i] = c.sum[i].rgb()
			total, shift, spread, pull = total+w, shift+w*shade, spread+w*shade*shade, pull+shade*parts[i].sum()
			lowest, highest = min(lowest, shade), max(highest, shade)
		}
	}
	if total == 0 {
		return from, 0
	}
	sum := (c.sum[0] + c.sum[1] + c.sum[2] + c.sum[3]).rgb()
	sum = rgb{sum.r - shift, sum.g - shift, sum.b - shift}
	to = s.limit(s.levels(sum.over(total)))
	v := s.colour(to)
	if min(v.r, v.g, v.b)+lowest >= 0 && max(v.r, v.g, v.b)+highest <= 255 {
		return to, total*v.dot(v) - 2*v.dot(sum) + 3*spread - 2*pull
	}
	// A shade that is cut off at black or white pulls no further, so the mean is only a start.
	walk := func(level, low, high, s0, s1, s2, s3 int) int {
		errAt := func(level int) int {
			v, w := s.value[level&127], &c.weight
			p0, p1, p2, p3 := clamp(v+shades[0]), clamp(v+shades[1]), clamp(v+shades[2]), clamp(v+shades[3])
			return p0*(w[0]*p0-2*s0) + p1*(w[1]*p1-2*s1) + p2*(w[2]*p2-2*s2) + p3*(w[3]*p3-2*s3)
		}
		least := errAt(level)
		// Texels that a cut shade reaches have drawn the mean away from their end of the scale.
		for _, step := range [2]int{-1, 1} {
			if v := s.value[level&127]; step < 0 && v+lowest >= 0 || step > 0 && v+highest <= 255 {
				continue
			}
			for next := level + step; low <= next && next <= high; next += step {
				nextErr := errAt(next)
				if nextErr >= least {
					break
				}
				level, least = next, nextErr
			}
		}
		err += least
		return level
	}
	to.r = walk(to.r, s.low.r, s.high.r, parts[0].r, parts[1].r, parts[2].r, parts[3].r)
	to.g = walk(to.g, s.low.g, s.high.g, parts[0].g, parts[1].g, parts[2].g, parts[3].g)
	to.b = walk(to.b, s.low.b, s.high.b, parts[0].b, parts[1].b, parts[2].b, parts[3].b)
	return to, err
}

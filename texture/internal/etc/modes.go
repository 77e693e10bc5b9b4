package etc

// ETC2's own modes hide in differential blocks whose second colour would leave
// its five bits: T in red, H in green and planar in blue. Each mode leaves some
// bits of those channels free, to be set so that this happens in the right one.
const (
	redByte, greenByte, blueByte = 56, 48, 40
	differentialBit              = 1 << 33
)

// overflow sets bits 7, 6, 5 and 2 of a channel's byte so that its sum leaves five bits.
func (w word) overflow(channel uint) word {
	if w.bits(channel+3, 2)+w.bits(channel, 2) < 4 {
		return w | 0x04<<channel
	}
	return w | 0xe0<<channel
}

// contain sets bit 7 of a channel's byte so that its sum stays within five bits.
func (w word) contain(channel uint) word {
	if w.bits(channel+6, 1) == 0 {
		return w | 0x80<<channel
	}
	return w
}

// planar fits a gradient by weighted least squares.
func planar(texels *[16]texel) candidate {
	var (
		n, sx, sy, sxx, sxy, syy int64
		sv, sxv, syv             [3]int64
		values                   [3][16]int
	)
	for i := range texels {
		t, x, y := &texels[i], int64(i>>2), int64(i&3)
		w := int64(t.weight)
		n, sx, sy, sxx, sxy, syy = n+w, sx+w*x, sy+w*y, sxx+w*x*x, sxy+w*x*y, syy+w*y*y
		for c, v := range [3]int{t.colour.r, t.colour.g, t.colour.b} {
			values[c][i] = v
			sv[c], sxv[c], syv[c] = sv[c]+w*int64(v), sxv[c]+w*x*int64(v), syv[c]+w*y*int64(v)
		}
	}
	// The added 1 keeps the slopes finite where the texels that show lie in a line.
	xx, xy, yy := (n*sxx-sx*sx)/16+1, (n*sxy-sx*sy)/16, (n*syy-sy*sy)/16+1
	determinant := max(xx*yy-xy*xy, 1)
	var (
		corners [3][3]int // by channel: at the origin, at x = 4, at y = 4
		total   int
	)
	for c, p := range [3]*precision{bits6, bits7, bits6} {
		xv, yv := n*sxv[c]-sx*sv[c], n*syv[c]-sy*sv[c]
		dx, dy := (xv*yy-yv*xy)/determinant, (yv*xx-xv*xy)/determinant // in 16ths
		origin := (16*sv[c] - dx*sx - dy*sy) / n
		level := func(v int64) int { return p.level(int(min(max(v+8, 0), 1<<12) >> 4)) }
		var err int
		corners[c], err = roundGradient([3]int{level(origin), level(origin + 4*dx), level(origin + 4*dy)}, p, &values[c], texels)
		total += err
	}
	r, g, b := corners[0], corners[1], corners[2]
	w := word(r[0])<<57 | word(g[0]>>6)<<56 | word(g[0]&63)<<49 | word(b[0]>>5)<<48 | word(b[0]>>3&3)<<43 | word(b[0]&7)<<39 |
		word(r[1]>>1)<<34 | word(r[1]&1)<<32 | word(g[1])<<25 | word(b[1])<<19 | word(r[2])<<13 | word(g[2])<<6 | word(b[2]) | differentialBit
	return candidate{w.contain(redByte).contain(greenByte).overflow(blueByte), total}
}

// roundGradient moves each corner of one channel by a level where that helps, and returns the error.
func roundGradient(corners [3]int, p *precision, values *[16]int, texels *[16]texel) ([3]int, int) {
	errOf := func(corners [3]int) (err int) {
		o, h, v := p.value[corners[0]], p.value[corners[1]], p.value[corners[2]]
		for i, want := range values {
			miss := clamp((i>>2*(h-o)+i&3*(v-o)+4*o+2)>>2) - want
			err += texels[i].weight * miss * miss
		}
		return err
	}
	least := errOf(corners)
	const smooth = 16 * 8 * fullWeight // past this error, rounding is not what is wrong
	for corner := 0; corner < 3 && least < smooth; corner++ {
		for _, step := range [2]int{-1, 1} {
			moved := corners
			moved[corner] = min(max(moved[corner]+step, 0), p.top)
			if err := errOf(moved); err < least {
				corners, least = moved, err
				break
			}
		}
	}
	return corners, least
}

// A pair is a block in mode T or H: two colours of 4 bits, and a distance that shades them.
type pair struct {
	modeH    bool
	colours  [2]rgb
	distance int
}

// shades returns what each index adds to its colour, and how many indices belong to the first colour.
func (p *pair) shades() (shades [4]int, ofFirst int) {
	d := distances[p.distance]
	if p.modeH {
		return [4]int{d, -d, d, -d}, 2
	}
	return [4]int{0, d, 0, -d}, 1
}

func (p *pair) palette() (colours palette, hasBlack bool) {
	shades, ofFirst := p.shades()
	for i, shade := range shades {
		colour := bits4.colour(p.colours[min(i/ofFirst, 1)]).shade(shade)
		colours.set(i, colour)
		hasBlack = hasBlack || colour == rgb{}
	}
	return colours, hasBlack
}

// twoColours tries modes T and H, on texels that are split by colour and by hue alone.
func (e *encoder) twoColours(g *group, best *candidate) {
	var tried [2]rgb
	for _, byHue := range [2]bool{true, false} {
		means, spreads := g.divide(byHue)
		colours := [2]rgb{bits4.levels(means[0]), bits4.levels(means[1])}
		if colours == tried {
			continue
		}
		tried = colours
		// A colour's shades lie about as far from it as its texels do.
		e.tryDistances(g, best, pair{true, colours, distanceFor((spreads[0] + spreads[1]) / 2)})
		e.tryDistances(g, best, pair{false, colours, distanceFor(spreads[1] * 3 / 2)})
		e.tryDistances(g, best, pair{false, [2]rgb{colours[1], colours[0]}, distanceFor(spreads[0] * 3 / 2)})
	}
	if g.needsBlack {
		var rest group
		if rest.gather(&e.texels, ^e.black, 0); rest.count > 0 {
			e.tryDistances(g, best, pair{false, [2]rgb{{}, bits4.levels(rest.sum.over(rest.weight))}, distanceFor((rest.lightest - rest.darkest) / 8)})
		}
	}
}

func distanceFor(spread int) (i int) {
	for i < 7 && distances[i]+distances[i+1] < 2*spread {
		i++
	}
	return i
}

// divide splits the texels in two about the pair that lie furthest apart. It returns
// each part's mean, and how far its texels are from that in brightness, on average.
func (g *group) divide(byHue bool) (means [2]rgb, spreads [2]int) {
	texels := g.texels[:g.count]
	away := func(a, b rgb) int {
		d := rgb{a.r - b.r, a.g - b.g, a.b - b.b}
		if byHue {
			return d.dot(d) - d.sum()*d.sum()*5/16 // a little of the brightness stays, for greys
		}
		return d.dot(d)
	}
	furthest := func(from rgb) (found rgb) {
		most := -1
		for _, t := range texels {
			if d := t.weight * away(t.colour, from); d > most {
				most, found = d, t.colour
			}
		}
		return found
	}
	means[0] = furthest(g.sum.over(g.weight))
	means[1] = furthest(means[0])
	var (
		parts [16]uint8
		c     clusters
	)
	for range 2 {
		c = clusters{}
		for i, t := range texels {
			if parts[i] = 0; away(t.colour, means[1]) < away(t.colour, means[0]) {
				parts[i] = 1
			}
			c.weight[parts[i]] += t.weight
			c.sum[parts[i]] += t.weighted
		}
		for part := range means {
			if c.weight[part] > 0 {
				means[part] = c.sum[part].rgb().over(c.weight[part])
			}
		}
	}
	for i, t := range texels {
		d := t.colour.sum() - means[parts[i]].sum()
		spreads[parts[i]] += t.weight * max(d, -d)
	}
	return means, [2]int{spreads[0] / max(3*c.weight[0], 1), spreads[1] / max(3*c.weight[1], 1)}
}

func (e *encoder) tryDistances(g *group, best *candidate, p pair) {
	suited := p.distance
	for p.distance = max(suited-e.Effort.reach, 0); p.distance <= min(suited+e.Effort.reach, 7); p.distance++ {
		e.descendPair(g, best, p)
	}
}

// descendPair takes turns at giving each texel its nearest shade and at centring both colours.
func (e *encoder) descendPair(g *group, best *candidate, p pair) {
	for round := 0; ; round++ {
		var c clusters
		p.order()
		colours, hasBlack := p.palette()
		err := g.assign(&colours, &c)
		if err < best.err && (hasBlack || !g.needsBlack) && p.storable() {
			*best = candidate{p.header() | colours.indices(&e.texels, everyTexel), err}
		}
		if round == e.Effort.rounds || !e.Effort.promising(err-err/4, best.err) {
			return
		}
		shades, ofFirst := p.shades()
		first, second, before := c, c, p.colours
		clear(first.weight[ofFirst:])
		clear(first.sum[ofFirst:])
		clear(second.weight[:ofFirst])
		clear(second.sum[:ofFirst])
		p.colours[0], _ = any4.centre(p.colours[0], &shades, &first)
		p.colours[1], _ = any4.centre(p.colours[1], &shades, &second)
		if p.colours == before {
			return
		}
	}
}

// storable reports whether the order of mode H's colours says what it must: the lowest bit of the distance.
func (p *pair) storable() bool {
	number := func(c rgb) int { return c.r<<8 | c.g<<4 | c.b }
	return !p.modeH || number(p.colours[0]) >= number(p.colours[1]) == (p.distance&1 == 1)
}

func (p *pair) order() {
	if !p.storable() {
		p.colours[0], p.colours[1] = p.colours[1], p.colours[0]
	}
}

// header is the block without its indices.
func (p *pair) header() word {
	a, b, d := p.colours[0], p.colours[1], word(p.distance)
	if p.modeH {
		w := word(a.r)<<59 | word(a.g>>1)<<56 | word(a.g&1)<<52 | word(a.b>>3)<<51 | word(a.b&7)<<47 |
			word(b.r)<<43 | word(b.g)<<39 | word(b.b)<<35 | d>>2<<34 | d>>1&1<<32 | differentialBit
		return w.contain(redByte).overflow(greenByte)
	}
	w := word(a.r>>2)<<59 | word(a.r&3)<<56 | word(a.g)<<52 | word(a.b)<<48 |
		word(b.r)<<44 | word(b.g)<<40 | word(b.b)<<36 | d>>1<<34 | d&1<<32 | differentialBit
	return w.overflow(redByte)
}

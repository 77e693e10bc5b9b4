package etc

import "slices"

// halfSets has the texels of each half: side by side, and then flipped to lie one above the other.
var halfSets = [2][2]texelSet{{0x00ff, 0xff00}, {0x3333, 0xcccc}}

// shadeTables has the modifiers in the order of their indices.
var shadeTables = func() (tables [8][4]int) {
	for i, m := range modifiers {
		tables[i] = [4]int{m[0], m[1], -m[0], -m[1]}
	}
	return tables
}()

// A fit is the base colour, in levels, and the table of one half.
type fit struct {
	base  rgb
	table int
	err   int
}

// shaded has the four shades of each value under each table, and their squares.
var shaded = func() (all [8][256][4]struct{ value, square uint16 }) {
	for table, shades := range shadeTables {
		for v := range 256 {
			for i, shade := range shades {
				value := uint16(clamp(v + shade))
				all[table][v][i].value, all[table][v][i].square = value, value*value
			}
		}
	}
	return all
}()

func (p *palette) setShades(base rgb, table int) {
	of := &shaded[table]
	r, g, b := &of[base.r&255], &of[base.g&255], &of[base.b&255]
	for i := range p {
		p.setWithLength(i, rgb{int(r[i].value), int(g[i].value), int(b[i].value)}, int(r[i].square)+int(g[i].square)+int(b[i].square))
	}
}

// A split is a block in one of ETC1's two modes.
type split struct {
	flip         int
	differential bool
	halves       [2]fit
}

func (s *split) err() int { return s.halves[0].err + s.halves[1].err }

func (s *split) keep(other split) {
	if other.err() < s.err() {
		*s = other
	}
}

// header is the block without its indices.
func (s *split) header() word {
	a, b := s.halves[0].base, s.halves[1].base
	w := word(s.halves[0].table)<<37 | word(s.halves[1].table)<<34 | word(s.flip)<<32
	if s.differential {
		return w | 1<<33 | word(a.r<<3|(b.r-a.r)&7)<<56 | word(a.g<<3|(b.g-a.g)&7)<<48 | word(a.b<<3|(b.b-a.b)&7)<<40
	}
	return w | word(a.r<<4|b.r)<<56 | word(a.g<<4|b.g)<<48 | word(a.b<<4|b.b)<<40
}

func (s *split) precision() *precision {
	if s.differential {
		return bits5
	}
	return bits4
}

// halves encodes the block as ETC1.
func (e *encoder) halves(whole *group) candidate {
	best := split{halves: [2]fit{{err: worst}, {}}}
	if !whole.needsBlack && whole.flat() {
		best = flatSplit(whole)
	} else {
		var (
			groups    [2][2]group
			estimates [2]int
		)
		for flip, sets := range halfSets {
			for half, set := range sets {
				groups[flip][half].gather(&e.texels, set, e.black)
				estimates[flip] += groups[flip][half].estimate()
			}
		}
		first := 0
		if estimates[1] < estimates[0] {
			first = 1
		}
		e.trySplit(&best, first, &groups[first])
		if best.err() > 0 && e.Effort.promising(estimates[1-first], estimates[first]) {
			e.trySplit(&best, 1-first, &groups[1-first])
		}
	}
	w := best.header()
	for half, f := range best.halves {
		var p palette
		p.setShades(best.precision().colour(f.base), f.table)
		w |= p.indices(&e.texels, halfSets[best.flip][half])
	}
	return candidate{w, best.err()}
}

func (e *Effort) promising(estimate, best int) bool {
	return int64(estimate)*16 <= int64(best)*int64(e.margin)
}

func (g *group) flat() bool {
	return g.darkest == g.lightest && !slices.ContainsFunc(g.texels[:g.count], func(t *texel) bool { return t.colour != g.texels[0].colour })
}

// flatSplit tries every shade of every table for a block of one colour.
func flatSplit(g *group) split {
	best, colour := split{halves: [2]fit{{err: worst}, {}}}, g.texels[0].colour
	for _, s := range [2]split{{differential: true}, {}} {
		p := s.precision()
		for table := range shadeTables {
			for _, shade := range &shadeTables[table] {
				base := p.levels(rgb{colour.r - shade, colour.g - shade, colour.b - shade})
				got := p.colour(base).shade(shade)
				miss := rgb{got.r - colour.r, got.g - colour.g, got.b - colour.b}
				if err := g.weight * miss.dot(miss); err < best.err() {
					best, best.halves = s, [2]fit{{base, table, err}, {base, table, 0}}
				}
			}
		}
	}
	return best
}

// estimate guesses a half's error: all of its spread in hue, and a share of its spread in brightness.
func (g *group) estimate() int {
	if g.count == 0 {
		return 0
	}
	square := func(v int) int64 { return int64(v) * int64(v) }
	var brightness int64
	for _, t := range g.texels[:g.count] {
		brightness += int64(t.weight) * square(t.colour.sum())
	}
	weight := int64(g.weight)
	spread := int64(g.energy) - (square(g.sum.r)+square(g.sum.g)+square(g.sum.b))/weight
	brightness = (brightness - square(g.sum.sum())/weight) / 3
	const rounding = 4 // what the base colour's few bits cost a texel
	return int(spread-brightness+brightness/12) + rounding*g.weight
}

// trySplit fits both halves at 5 bits. If their colours are too far apart for
// that mode, it draws one towards the other, or falls back on 4 bits.
func (e *encoder) trySplit(best *split, flip int, groups *[2]group) {
	free := [2]fit{e.Effort.fit(&groups[0], any5), e.Effort.fit(&groups[1], any5)}
	for half := range groups {
		if groups[half].count == 0 {
			free[half].base = free[1-half].base
		}
	}
	inReach := within(free[0].base, -4, 3)
	near := inReach.limit(free[1].base) == free[1].base
	if near {
		best.keep(split{flip, true, free})
	}
	if !e.Effort.thorough && (near || free[0].err+free[1].err >= best.err()) {
		return
	}
	best.keep(split{flip, false, [2]fit{
		e.Effort.refit(&groups[0], any4, free[0]), e.Effort.refit(&groups[1], any4, free[1]),
	}})
	// Colours that are much further apart cannot gain from being drawn together.
	if almost := within(free[0].base, -8, 7); near || !e.Effort.thorough && almost.limit(free[1].base) != free[1].base {
		return
	}
	best.keep(split{flip, true, [2]fit{free[0], e.Effort.refit(&groups[1], &inReach, free[1])}})
	best.keep(split{flip, true, [2]fit{e.Effort.refit(&groups[0], new(within(free[1].base, -3, 4)), free[0]), free[1]}})
}

// within is the 5-bit colours that lie so many levels from one.
func within(c rgb, below, above int) span {
	return span{bits5, any5.limit(rgb{c.r + below, c.g + below, c.b + below}), any5.limit(rgb{c.r + above, c.g + above, c.b + above})}
}

// fit searches the tables that suit the half's range of brightness, each from a few base colours.
func (e *Effort) fit(g *group, s *span) fit {
	if g.count == 0 {
		return fit{base: s.low}
	}
	best, mean := fit{err: worst}, g.sum.over(g.weight)
	darker, lighter := (g.darkest-mean.sum())/3, (g.lightest-mean.sum())/3
	suited := tableFor((lighter - darker) / 2)
	last := min(suited+e.above, 7)
	for table := max(suited-e.below, 0); table <= last || best.err == worst && table <= 7; table++ {
		small, large := modifiers[table][0], modifiers[table][1]
		middle := (darker + lighter) / 2
		// The shades lie about the middle of the range, or leave out the lightest or the darkest, or begin at one end.
		starts := [...]int{middle, middle + (large-small)/2, middle - (large-small)/2, darker + large, lighter - large, small, -small}
		var tried [len(starts)]rgb
		for i, start := range starts[:e.starts] {
			if tried[i] = s.levels(rgb{mean.r + start, mean.g + start, mean.b + start}); !slices.Contains(tried[:i], tried[i]) {
				e.descend(g, s, &best, tried[i], table)
			}
		}
	}
	if e.thorough {
		e.polish(g, s, &best)
	}
	return best
}

// tableFor is the last table whose large modifier does not pass a distance by much.
func tableFor(distance int) (table int) {
	for table < 7 && modifiers[table+1][1] <= distance {
		table++
	}
	return table
}

// refit fits a half again within a narrower span, starting from its fit at 5 bits.
func (e *Effort) refit(g *group, s *span, free fit) fit {
	if e.thorough || g.count == 0 {
		return e.fit(g, s)
	}
	best, colour := fit{err: worst}, bits5.colour(free.base)
	for _, start := range []int{0, -6, 6}[:min(e.starts, 3)] {
		e.descend(g, s, &best, s.levels(colour.shade(start)), free.table)
	}
	return best
}

// polish starts again from the neighbours of the best base colour, for as long as that helps.
func (e *Effort) polish(g *group, s *span, best *fit) {
	for from := (fit{err: worst}); best.err < from.err; {
		from = *best
		for _, d := range [...]rgb{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}, {1, 1, 0}, {1, 0, 1}, {0, 1, 1}, {1, 1, 1}} {
			e.descend(g, s, best, rgb{from.base.r + d.r, from.base.g + d.g, from.base.b + d.b}, from.table)
			e.descend(g, s, best, rgb{from.base.r - d.r, from.base.g - d.g, from.base.b - d.b}, from.table)
		}
	}
}

// descend takes turns at giving each texel its nearest shade and at centring the base colour.
func (e *Effort) descend(g *group, s *span, best *fit, base rgb, table int) {
	if g.needsBlack {
		s = new(*s)
		top := s.level(modifiers[table][1])
		if s.value[top] > modifiers[table][1] {
			top--
		}
		if s.high = (rgb{min(s.high.r, top), min(s.high.g, top), min(s.high.b, top)}); s.limit(s.low) != s.low {
			return
		}
	}
	var (
		p palette
		c clusters
	)
	base = s.limit(base)
	for range e.rounds {
		p.setShades(s.colour(base), table)
		before := g.assign(&p, &c)
		if before < best.err {
			*best = fit{base, table, before}
		}
		if !e.promising(before/2, best.err) {
			return
		}
		moved, err := s.centre(base, &shadeTables[table], &c)
		if err += g.energy; err >= before {
			return
		} else if err < best.err {
			*best = fit{moved, table, err}
		} else if !e.promising(err, best.err) {
			return
		}
		base = moved
	}
}

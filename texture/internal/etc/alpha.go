package etc

import (
	"bytes"
	"slices"
	"sync"

	"github.com/atlas/atlas/texture/internal/blocks"
)

// An alphaCode is an alpha block before its indices are chosen: a grey ETC1 block, or an EAC one.
type alphaCode struct {
	header word
	eac    bool
	// second is the texels that take their levels from the second half of the array. EAC's take all eight.
	second texelSet
	levels [8]uint8
}

// of returns the levels that a texel can take.
func (c *alphaCode) of(texel int) []uint8 {
	if c.eac {
		return c.levels[:]
	}
	return c.levels[c.second>>texel&1*4:][:4]
}

func (c *alphaCode) nearest(alpha *[16]uint8) (indices [16]uint8) {
	for i, a := range alpha {
		indices[i] = nearestLevel(c.of(i), int(a))
	}
	return indices
}

func nearestLevel(levels []uint8, want int) uint8 {
	best := worst
	for i, level := range levels {
		miss := int(level) - want
		best = min(best, miss*miss<<3|i)
	}
	return uint8(best & 7)
}

func (c *alphaCode) pack(indices *[16]uint8) word {
	w := c.header
	for i, index := range indices {
		if c.eac {
			w |= word(index) << (45 - 3*i)
		} else {
			w |= indexBits(i, int(index))
		}
	}
	return w
}

// A grey half is one of 48 base levels, the 32 of 5 bits and then the 16 of 4, and one of 8 tables.
// That is few enough to try them all.
const (
	greyBases = 48
	greyWords = 3  // for the tables of one base, three to a word
	greyLane  = 21 // bits
	// greyForbidden is the error of changing a clear or an opaque texel: more than a whole block's otherwise.
	greyForbidden = 1<<18 - 1
)

func greyBase(base int) int {
	if base < 32 {
		return bits5.value[base]
	}
	return bits4.value[base-32]
}

func greyLevels(base, table int) (levels [4]uint8) {
	for i, shade := range shadeTables[table] {
		levels[i] = blocks.Clamp(greyBase(base) + shade)
	}
	return levels
}

type greyErrors [greyBases][greyWords]uint64

// greyErrorsOf has the squared error of each value under each base and table.
var greyErrorsOf = sync.OnceValue(func() *[256]greyErrors {
	all := new([256]greyErrors)
	for base := range greyBases {
		for table := range shadeTables {
			levels := greyLevels(base, table)
			for v := range all {
				miss := int(levels[nearestLevel(levels[:], v)]) - v
				err := miss * miss
				if err != 0 && (v == 0 || v == 255) {
					err = greyForbidden
				}
				all[v][base][table/3] |= uint64(err) << (table % 3 * greyLane)
			}
		}
	}
	return all
})

func uniform(alpha *[16]uint8) bool { return [15]uint8(alpha[:15]) == [15]uint8(alpha[1:]) }

// uniformGrey has the code of each block of one value.
var uniformGrey = sync.OnceValue(func() (codes *[256]alphaCode) {
	codes = new([256]alphaCode)
	for v := range codes {
		codes[v] = searchGrey((*[16]uint8)(bytes.Repeat([]byte{byte(v)}, 16)))
	}
	return codes
})

// encodeGrey finds the best ETC1 block there is for a twin, whose red channel alone is read.
func encodeGrey(alpha *[16]uint8) alphaCode {
	if uniform(alpha) {
		return uniformGrey()[alpha[0]]
	}
	return searchGrey(alpha)
}

func searchGrey(alpha *[16]uint8) alphaCode {
	all := greyErrorsOf()
	var quarters [4]greyErrors // top left, bottom left, top right, bottom right
	for q, first := range [4]int{0, 2, 8, 10} {
		a, b, c, d := &all[alpha[first]], &all[alpha[first+1]], &all[alpha[first+4]], &all[alpha[first+5]]
		for base := range greyBases {
			quarters[q][base] = [greyWords]uint64{
				a[base][0] + b[base][0] + c[base][0] + d[base][0],
				a[base][1] + b[base][1] + c[base][1] + d[base][1],
				a[base][2] + b[base][2] + c[base][2] + d[base][2],
			}
		}
	}
	var (
		least        = worst
		flip         int
		first, other int // bases
		halves       [2][2]greyHalf
	)
	for f := range halves {
		halves[f][0].join(&quarters[0], &quarters[1+f])
		halves[f][1].join(&quarters[2-f], &quarters[3])
		if err, a, b := pairBases(&halves[f][0].least, &halves[f][1].least); err < least {
			least, flip, first, other = err, f, a, b
		}
	}
	code, s := alphaCode{second: halfSets[flip][1]}, split{flip: flip, differential: first < 32}
	for half, base := range [2]int{first, other} {
		table, level := halves[flip][half].table(base), base%32
		s.halves[half] = fit{base: rgb{level, level, level}, table: table}
		*(*[4]uint8)(code.levels[4*half:]) = greyLevels(base, table)
	}
	code.header = s.header()
	return code
}

// A greyHalf is two quarters, and the least error of each base over its tables.
type greyHalf struct {
	a, b  *greyErrors
	least [greyBases]int
}

const greyMask = 1<<greyLane - 1

func (h *greyHalf) join(a, b *greyErrors) {
	h.a, h.b = a, b
	for base := range h.least {
		x, y, z := a[base][0]+b[base][0], a[base][1]+b[base][1], a[base][2]+b[base][2]
		h.least[base] = int(min(x&greyMask, x>>greyLane&greyMask, x>>(2*greyLane),
			y&greyMask, y>>greyLane&greyMask, y>>(2*greyLane), z&greyMask, z>>greyLane))
	}
}

// table finds the one that gave a base its least error.
func (h *greyHalf) table(base int) (table int) {
	for int((h.a[base][table/3]+h.b[base][table/3])>>(table%3*greyLane)&greyMask) != h.least[base] {
		table++
	}
	return table
}

// pairBases chooses two bases of 4 bits, or two of 5 bits that are near enough to each other.
func pairBases(first, second *[greyBases]int) (least, a, b int) {
	a, b = 32+slices.Index(first[32:], slices.Min(first[32:])), 32+slices.Index(second[32:], slices.Min(second[32:]))
	least = first[a] + second[b]
	floor := slices.Min(second[:32])
	for i, err := range first[:32] {
		if err+floor >= least {
			continue
		}
		for j := max(i-4, 0); j <= min(i+3, 31); j++ {
			if err+second[j] < least {
				least, a, b = err+second[j], i, j
			}
		}
	}
	return least, a, b
}

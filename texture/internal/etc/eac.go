package etc

import (
	"slices"
	"sync"
)

// eacSteps gives, by table, multiplier and a value's distance from the base plus 255, the nearest step from the base.
var eacSteps = sync.OnceValue(func() *[16][16][512]int16 {
	steps := new([16][16][512]int16)
	for table, m := range alphaModifiers {
		ascending := [8]int{m[3], m[2], m[1], m[0], -1 - m[0], -1 - m[1], -1 - m[2], -1 - m[3]}
		for multiplier := 1; multiplier < 16; multiplier++ {
			i := 0
			for at := range steps[table][multiplier] {
				if i < 7 && 2*(at-255) > (ascending[i]+ascending[i+1])*multiplier {
					i++
				}
				steps[table][multiplier][at] = int16(ascending[i] * multiplier)
			}
		}
	}
	return steps
})

func eacCode(base, multiplier, table int) alphaCode {
	header := word(base)<<56 | word(multiplier)<<52 | word(table)<<48
	return alphaCode{header: header, eac: true, levels: header.alphaLevels()}
}

// encodeEAC tries each table with the multipliers and bases that about span the block's values.
func encodeEAC(alpha *[16]uint8, reach int) alphaCode {
	if uniform(alpha) {
		const tableWithZero = 13
		return eacCode(int(alpha[0]), 1, tableWithZero)
	}
	// Clear and opaque texels must be met exactly, so they limit the base and add no error.
	between := make([]int, 0, 16)
	for _, a := range alpha {
		if a != 0 && a != 255 {
			between = append(between, int(a))
		}
	}
	lowest, highest := int(slices.Min(alpha[:])), int(slices.Max(alpha[:]))
	steps := eacSteps()
	least, best := worst, [3]int{}
	for table := 0; table < 16 && least > 0; table++ {
		down := -alphaModifiers[table][3]
		up := down - 1
		fitting := min(max((highest-lowest+up)/(down+up), 1), 15)
		for multiplier := max(fitting-(reach+1)/2, 1); multiplier <= min(fitting+1+reach/2*2, 15); multiplier++ {
			low, high := eacBases(lowest, highest, down*multiplier, up*multiplier)
			if low > high {
				continue
			}
			for start := -reach; start <= reach; start++ {
				base := min(max((lowest+highest+multiplier)/2+start*(multiplier+1)*3/4, low), high)
				for range 2 {
					err, drift := eacError(between, base, &steps[table][multiplier])
					if err < least {
						least, best = err, [3]int{base, multiplier, table}
					}
					moved := min(max(base+drift, low), high)
					if moved == base || err > 3*least {
						break
					}
					base = moved
				}
			}
		}
	}
	return eacCode(best[0], best[1], best[2])
}

// eacBases is the range of bases whose furthest steps reach clear and opaque, where the block has those.
func eacBases(lowest, highest, down, up int) (low, high int) {
	low, high = 0, 255
	if highest == 255 {
		low = max(255-up, 0)
	}
	if lowest == 0 {
		high = min(down, 255)
	}
	return low, high
}

// eacError also returns the mean miss, by which the base had better move.
func eacError(values []int, base int, steps *[512]int16) (err, drift int) {
	if len(values) == 0 {
		return 0, 0
	}
	for _, v := range values {
		miss := v - clamp(base+int(steps[(v-base+255)&511]))
		err, drift = err+miss*miss, drift+miss
	}
	n := int32(len(values))
	return err, int((2*int32(drift)+513*n)/(2*n)) - 256 // rounded, whatever its sign
}

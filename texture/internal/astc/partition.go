package astc

import "github.com/atlas/atlas/texture/internal/blocks"

// partitionTexels says which partition each texel is in. A hash of the seed
// gives each partition a sawtooth slope, and the highest at a texel wins it.
func partitionTexels(partition []uint8, shape blocks.Shape, count, seed int) {
	random := uint64(hash52(uint32(seed + (count-1)*1024)))
	shiftX, shiftY := 5, 5-seed>>1&1
	if count == 3 {
		shiftX = 6
	}
	if seed&1 == 1 {
		shiftX, shiftY = shiftY, shiftX
	}
	scale := 1
	if shape.Width*shape.Height < 31 {
		scale = 2
	}
	var slopes [maxPartitions]struct{ x, y, start int }
	for p := range uint(count) {
		x, y := blocks.Field(random, 8*p, 4), blocks.Field(random, 8*p+4, 4)
		slopes[p].x, slopes[p].y, slopes[p].start = x*x>>shiftX*scale, y*y>>shiftY*scale, blocks.Field(random, 14-4*p, 6)
	}
	for y := range shape.Height {
		for x := range shape.Width {
			best := 0 // a height, over 3 minus its partition, so that the first wins a tie
			for p, s := range slopes[:count] {
				best = max(best, (s.x*x+s.y*y+s.start)&63<<2|(3-p))
			}
			partition[y*shape.Width+x] = uint8(3 - best&3)
		}
	}
}

func hash52(p uint32) uint32 {
	p ^= p >> 15
	p -= p << 17
	p += p << 7
	p += p << 4
	p ^= p >> 5
	p += p << 16
	p ^= p >> 7
	p ^= p >> 3
	p ^= p << 6
	return p ^ p>>17
}

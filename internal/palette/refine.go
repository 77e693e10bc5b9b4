package palette

import (
	"math/bits"
	"slices"
)

// refine lowers the error by k-means. It then gives a little of that back for a smaller file: each entry
// pays for the bits that its index takes, at a price that rises until the error has grown by 0.4 dB.
func (t *table) refine(samples []sample) *table {
	const rounds = 8
	for range rounds {
		t.assign(samples)
		t = newTable(means(t.entries, samples))
	}
	counts, least := t.assign(samples)
	var pixels int64
	for _, n := range counts {
		pixels += n
	}
	halfBits := func(n int64) int64 { return int64(bits.Len64(uint64(n * n))) }
	commonest := halfBits(slices.Max(counts))
	for _, price := range [...]int64{1, 2, 3, 4, 5, 6, 8, 10, 13, 16, 20, 25} {
		next := newTable(means(t.entries, samples))
		for i, n := range counts {
			next.penalties[i] = int32(min(least/pixels*(commonest-halfBits(n))*price/16, opaque*opaque))
		}
		if _, squares := next.assign(samples); squares > least+least/10 {
			break
		}
		t = next
	}
	return t
}

// assign gives each sample its entry. It returns the pixels of each entry, and the squared error of all.
func (t *table) assign(samples []sample) (counts []int64, squares int64) {
	counts = make([]int64, len(t.entries))
	for i := range samples {
		s := &samples[i]
		s.entry = t.nearest(&s.point, s.entry, s.point[alpha] == opaque)
		counts[s.entry] += s.pixels
		squares += int64(distance(&s.point, &t.entries[s.entry])) * s.pixels
	}
	return counts, squares
}

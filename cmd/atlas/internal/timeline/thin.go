package timeline

import (
	"math/bits"
	"slices"
)

// The most entries that the page holds of each kind. Together they stay below 5 MB.
const (
	maxSamples    = 10_000  // of each curve
	maxSpans      = 240_000 // shared by the lanes
	maxLaneEvents = 15_000  // evictions, and as many reloads, shared by the lanes
	maxMoments    = 1_500   // marks, and as many misses and scene changes
	maxLabelRunes = 80
)

// thin merges neighbours until no more than limit are left. Time is cut into
// cells, as short as the limit allows, and the items in one cell become one.
func thin[T, R any](items []T, limit int, frame func(T) int64, merge func([]T) R) []R {
	merged := []R{}
	if len(items) <= limit {
		for i := range items {
			merged = append(merged, merge(items[i:i+1]))
		}
		return merged
	}
	// Two neighbours share a cell of 2^shift frames once the shift passes the highest bit in which they differ.
	var partedAt [64]int
	for i := 1; i < len(items); i++ {
		partedAt[bits.Len64(uint64(frame(items[i-1])^frame(items[i])))]++
	}
	shift := 0
	for cells := len(items) - partedAt[0]; cells > max(limit, 1); cells -= partedAt[shift] {
		shift++
	}
	start := 0
	for end := 1; end <= len(items); end++ {
		if end == len(items) || frame(items[end])>>shift != frame(items[start])>>shift {
			merged = append(merged, merge(items[start:end]))
			start = end
		}
	}
	return merged
}

// fairShare is the limit on each list under which all fit in total. A short
// list leaves what it does not use to the others.
func fairShare[T any](lists [][]T, total int) int {
	sizes := make([]int, len(lists))
	for i, list := range lists {
		sizes[i] = len(list)
	}
	slices.Sort(sizes)
	left := total
	for i, size := range sizes {
		if share := left / (len(sizes) - i); size > share {
			return share
		}
		left -= size
	}
	return total
}

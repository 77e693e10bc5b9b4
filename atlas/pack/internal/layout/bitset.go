package layout

import (
	"math/bits"
	"slices"
)

type bitset []uint64

func newBitset(n int) bitset { return make(bitset, (n+63)/64) }

func (b bitset) set(i int) { b[i/64] |= 1 << (i % 64) }

func (b bitset) meets(c bitset) bool {
	for i, word := range slices.Backward(b) {
		if word&c[i] != 0 {
			return true
		}
	}
	return false
}

// first returns the least member, or -1.
func (b bitset) first() int {
	for i, word := range b {
		if word != 0 {
			return i*64 + bits.TrailingZeros64(word)
		}
	}
	return -1
}

// Sums are the lengths that pieces in a row, or in a column, can add up to.
type sums bitset

// reset returns the set {0}, with room for sums up to limit.
func (s sums) reset(limit int32) sums {
	s = append(s[:0], make(sums, limit/64+1)...)
	s[0] = 1
	return s
}

// add admits one more piece, which has one of two lengths.
func (s sums) add(x, y int32) {
	for i := range slices.Backward(s) {
		s[i] |= s.shifted(i, x) | s.shifted(i, y)
	}
}

// shifted returns word i of the set moved up by n.
func (s sums) shifted(i int, n int32) (word uint64) {
	i -= int(n >> 6)
	if i >= 0 {
		word = s[i] << (n & 63)
	}
	if i > 0 {
		word |= s[i-1] >> 1 >> (63 - n&63)
	}
	return word
}

// slack returns how much of a length stays empty however it is filled.
func (s sums) slack(length int32) int32 {
	for n := length; ; n = n&^63 - 1 {
		if word := s[n>>6] << (63 - n&63); word != 0 {
			return length - n + int32(bits.LeadingZeros64(word))
		}
	}
}

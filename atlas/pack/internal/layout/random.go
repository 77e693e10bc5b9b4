package layout

// random is SplitMix64. Unlike math/rand, its numbers cannot change with a release of Go.
type random uint64

func (r *random) next() uint64 {
	*r += 0x9e3779b97f4a7c15
	x := uint64(*r)
	x = (x ^ x>>30) * 0xbf58476d1ce4e5b9
	x = (x ^ x>>27) * 0x94d049bb133111eb
	return x ^ x>>31
}

// below returns a number from 0 to n-1.
func (r *random) below(n int64) int64 { return int64(r.next() % uint64(n)) }

// vary returns a factor that differs from 1 by at most spread.
func (r *random) vary(spread float64) float64 {
	const one = 1 << 20
	reach := int64(spread * one)
	return float64(one-reach+r.below(2*reach+1)) / one
}

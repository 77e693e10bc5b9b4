package layout

// Dice are a stream of random numbers that no release of Go can change: SplitMix64.
type dice uint64

func (d *dice) roll() uint64 {
	*d += 0x9e3779b97f4a7c15
	x := uint64(*d)
	x = (x ^ x>>30) * 0xbf58476d1ce4e5b9
	x = (x ^ x>>27) * 0x94d049bb133111eb
	return x ^ x>>31
}

// below returns a number from 0 to n-1.
func (d *dice) below(n int64) int64 { return int64(d.roll() % uint64(n)) }

// vary returns a factor that differs from 1 by at most spread.
func (d *dice) vary(spread float64) float64 {
	const one = 1 << 20
	reach := int64(spread * one)
	return float64(one-reach+d.below(2*reach+1)) / one
}

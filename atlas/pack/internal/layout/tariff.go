package layout

import "math"

// wasteCost is the cost of one pixel that stays empty. A layout's score is its
// waste, plus what its skyline is likely to waste later, less the prices of its
// pieces. Lower is better.
const wasteCost = 256

// A tariff holds the other terms of the score. They are drawn afresh for each
// trial, so that a second trial of one box takes another path.
//
// Its floats are only multiplied, divided and rooted. A sum could be fused with
// a product, which rounds differently on some processors.
type tariff struct {
	// prices, by shape, reward placing bulky pieces while there is room. Their
	// noise makes a score a hash: equal scores mean the same shapes, merely reordered.
	prices []int64

	stepSlope, stepCost int64 // a step in the skyline costs by its height, up to a limit

	typicalSide int32 // a gap narrower than this is the harder to fill,
	gapSlope    int64 // by so much a pixel
	snug        int32 // a shape this much narrower than a gap nearly fills it
}

// The proportions of a tariff, found by search on real atlases.
const (
	priceShare = 1.6  // all prices together, as a share of the stake, if no piece is slender
	stepShare  = 0.8  // the dearest step, as a share of one piece's stake
	gapShare   = 0.6  // the narrowest gap, likewise
	stepLength = 0.2  // a low step costs as a strip of waste this share of a typical side long
	snugShare  = 0.05 // of a typical side
	urgency    = 4    // how much more an urgent piece is worth

	trialNoise = 0.45 // in all prices together, and in the cost of steps
	pieceNoise = 0.1
	turnNoise  = 0.02
)

func (t *tariff) draw(s *stock, spare int64, d dice) {
	area, count := float64(s.area), float64(len(s.pieces))
	// What is at stake lies between the waste that the box can afford and the usual one percent.
	afforded := float64(min(max(spare, s.area/500), s.area/25) + 1)
	stake := wasteCost * math.Sqrt(afforded*area/100)
	side := math.Sqrt(area / count)

	t.stepCost = int64(stake / count * stepShare * d.vary(trialNoise))
	t.stepSlope = int64(wasteCost * side * stepLength)
	t.typicalSide = int32(side) + 1
	t.gapSlope = int64(stake / count * gapShare / float64(t.typicalSide))
	t.snug = int32(side*snugShare) + 1

	perPixel := stake / area * priceShare * d.vary(trialNoise)
	t.prices = t.prices[:0]
	var price [2]int64
	for i, p := range s.pieces {
		if i == 0 || !s.twin[i-1] {
			worth := perPixel * float64(p.bulk()) * awkwardness(s.shapes[2*i]) * d.vary(pieceNoise)
			if p.urgent {
				worth *= urgency
			}
			price = [2]int64{int64(worth * d.vary(turnNoise)), int64(worth * d.vary(turnNoise))}
		}
		t.prices = append(t.prices, price[:]...)
	}
}

// awkwardness grows slowly with length: a long piece is harder to place late than a square one.
func awkwardness(sh shape) float64 {
	aspect := float64(max(sh.w, sh.h)) / float64(min(sh.w, sh.h))
	return math.Sqrt(math.Sqrt(math.Sqrt(aspect)))
}

func (t *tariff) step(height int32) int64 {
	return min(int64(max(height, -height))*t.stepSlope, t.stepCost)
}

func (t *tariff) gap(width int32) int64 { return int64(max(t.typicalSide-width, 0)) * t.gapSlope }

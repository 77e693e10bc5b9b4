package layout

import "math"

// wasteCost is the score of one pixel that stays empty. A layout's score, of which lower
// is better, is its waste so far, plus a penalty for an uneven skyline, less a reward
// for each piece placed.
const wasteCost = 256

// weights set the penalties and the rewards. Each trial has its own, with random
// noise, so that a second trial of the same box finds another layout.
//
// Never add floats here: some processors fuse a sum with a product and round
// otherwise, and the layout would then depend on the machine.
type weights struct {
	// rewards, by shape, are larger for bulky pieces, so that these go in while there is
	// room. No two are equal, so layouts with equal scores hold the same shapes.
	rewards []int64

	stepSlope, stepCost int64 // a step in the skyline costs stepSlope a pixel, and at most stepCost

	typicalSide int32 // a narrower gap is hard to fill
	gapSlope    int64 // what such a gap costs, for each pixel that it is narrower
	snug        int32 // a shape within this many pixels of a gap's width nearly fills it
}

// These proportions were found by search on real atlases.
const (
	rewardShare = 1.6  // all rewards together, over the cost of the expected waste
	stepShare   = 0.8  // the highest step's cost, over one piece's part of that waste
	gapShare    = 0.6  // the narrowest gap's cost, likewise
	stepLength  = 0.2  // a low step costs as much as a strip of waste this many typical sides long
	snugShare   = 0.05 // of a typical side
	urgency     = 4    // multiplies the reward of an urgent piece

	trialNoise = 0.45 // in all rewards together, and in the cost of steps
	pieceNoise = 0.1
	turnNoise  = 0.02
)

func (ws *weights) randomize(s *pieceIndex, spare int64, r random) {
	area, count := float64(s.area), float64(len(s.pieces))
	// The expected waste is the geometric mean of what the box has to spare and the usual one percenw.
	spared := float64(min(max(spare, s.area/500), s.area/25) + 1)
	expected := wasteCost * math.Sqrt(spared*area/100)
	side := math.Sqrt(area / count)

	ws.stepCost = int64(expected / count * stepShare * r.vary(trialNoise))
	ws.stepSlope = int64(wasteCost * side * stepLength)
	ws.typicalSide = int32(side) + 1
	ws.gapSlope = int64(expected / count * gapShare / float64(ws.typicalSide))
	ws.snug = int32(side*snugShare) + 1

	perPixel := expected / area * rewardShare * r.vary(trialNoise)
	ws.rewards = ws.rewards[:0]
	var reward [2]int64
	for i, p := range s.pieces {
		if i == 0 || !s.sameAsNext[i-1] {
			base := perPixel * float64(p.bulk()) * awkwardness(s.shapes[2*i]) * r.vary(pieceNoise)
			if p.urgent {
				base *= urgency
			}
			reward = [2]int64{int64(base * r.vary(turnNoise)), int64(base * r.vary(turnNoise))}
		}
		ws.rewards = append(ws.rewards, reward[:]...)
	}
}

// awkwardness grows slowly with length: a long piece is harder to place late than a square one.
func awkwardness(sh shape) float64 {
	aspect := float64(max(sh.w, sh.h)) / float64(min(sh.w, sh.h))
	return math.Sqrt(math.Sqrt(math.Sqrt(aspect)))
}

func (ws *weights) step(height int32) int64 {
	return min(int64(max(height, -height))*ws.stepSlope, ws.stepCost)
}

func (ws *weights) gap(width int32) int64 { return int64(max(ws.typicalSide-width, 0)) * ws.gapSlope }

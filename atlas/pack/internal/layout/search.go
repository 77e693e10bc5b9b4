package layout

import (
	"context"
	"math"

	"github.com/atlas/atlas/internal/parallel"
)

const (
	// parallelTrials is how many trials run at once. None of them learns from another,
	// so the number shapes the result, and cannot follow the number of cores.
	parallelTrials = 4
	// maxBreadth is where a broader beam starts to gain less than another trial would.
	maxBreadth = 1024
)

// steps is the budget for so many pieces. A step takes about ten nanoseconds.
// Many pieces fill each other's gaps, so they need less search for each.
func (e Effort) steps(pieces int) int64 {
	scale := 400_000.0
	switch {
	case e <= Fast:
		scale = 33_000
	case e >= Best:
		scale = 12_000_000
	}
	return int64(scale * math.Sqrt(float64(pieces+50)))
}

// A search runs trials until its steps are spent.
type search struct {
	ctx    context.Context
	steps  int64 // that are left
	random random
	beams  [parallelTrials]beam
}

func (s *search) over() bool { return s.steps <= 0 || s.ctx.Err() != nil }

// run makes up to parallelTrials trials, each with weights of its own.
func (s *search) run(trials []trial) []outcome {
	outcomes := make([]outcome, len(trials))
	seed := random(s.random.next())
	parallel.Each(len(trials), func(i int) { outcomes[i] = s.beams[i].run(s.ctx, trials[i], seed+random(i)) })
	for _, o := range outcomes {
		s.steps -= o.steps
	}
	return outcomes
}

package layout

import (
	"cmp"
	"context"
	"image"
	"slices"
)

// A widthSearch looks for a smaller page for pieces that already have one.
//
// Each round picks many widths at random and tries each with a narrow beam, on a page
// smaller than the best so far. Those that placed most are tried again with a broader
// beam, and so on until only a few are left.
type widthSearch struct {
	search
	views []*view

	best      plan
	size      image.Point
	bestWidth candidate
	// saving is the share of the best plan's waste that the next trials try to
	// save. It falls with each failure, and is reset by a success.
	saving float64
}

// A candidate is a width of page.
type candidate struct {
	view   *view
	width  int
	placed int64 // area, in its last trial
}

const (
	fullSaving = 0.3
	survivors  = 4 // one candidate in so many reaches the next stage
)

// shrink returns the best plan for a page that it finds in about so many steps.
func shrink(ctx context.Context, h filledPage, f format, steps int64) plan {
	s := &widthSearch{
		search: search{ctx: ctx, steps: steps},
		views:  newViews(h.pieces, f),
		best:   h.plan, size: f.page(h.plan.extent()),
	}
	// Nearly every width beats the first plan, so improve it cheaply before comparing widths.
	s.try(s.pickWidths(2*parallelTrials), 1)
	for !s.over() {
		// A stage gets a sixth of the steps, and less when they run out.
		stageSteps := max(min(steps/6, s.steps/3), steps/30)
		breadth := int(min(max(stageSteps/trialSteps(len(h.pieces)), parallelTrials), parallelTrials*maxBreadth))
		candidates := s.pickWidths(breadth)
		if len(candidates) == 0 {
			break // no smaller page can hold the pieces
		}
		s.round(candidates, breadth)
	}
	return s.best
}

// round shares out the same breadth at each stage, among ever fewer candidates.
func (s *widthSearch) round(candidates []candidate, breadth int) {
	for {
		s.try(candidates, min(breadth/len(candidates), maxBreadth))
		if len(candidates) <= parallelTrials || s.over() {
			return
		}
		slices.SortStableFunc(candidates, func(a, b candidate) int { return cmp.Compare(b.placed, a.placed) })
		candidates = candidates[:max(len(candidates)/survivors, parallelTrials)]
	}
}

// pickWidths returns up to n different candidates that could give a smaller page.
func (s *widthSearch) pickWidths(n int) (candidates []candidate) {
	seen := map[candidate]bool{}
	enter := func(v *view, width int) {
		s.steps -= 10
		if e := (candidate{view: v, width: width}); !seen[e] && len(candidates) < n {
			seen[e] = true
			if _, ok := v.box(width, s.size, 0); ok {
				candidates = append(candidates, e)
			}
		}
	}
	if s.bestWidth.view != nil {
		enter(s.bestWidth.view, s.bestWidth.width)
	}
	for i := 0; i < 4*n+100 && len(candidates) < n; i++ {
		v := s.views[i%len(s.views)]
		enter(v, v.randomWidth(&s.random, s.size))
	}
	// Where few widths are left, chance may miss them.
	for _, v := range s.views {
		for width := range v.widths(s.size) {
			if len(candidates) == n {
				return candidates
			}
			enter(v, width)
		}
	}
	return candidates
}

// try gives each candidate one trial, unless it can no longer give a smaller
// page. It stops when the steps are spent.
func (s *widthSearch) try(candidates []candidate, breadth int) {
	for batch := range slices.Chunk(candidates, parallelTrials) {
		var (
			running []*candidate
			trials  []trial
		)
		for i := range batch {
			e := &batch[i]
			e.placed = 0
			box, ok := e.view.box(e.width, s.size, s.saving)
			if !ok {
				box, ok = e.view.box(e.width, s.size, 0)
			}
			if ok {
				running = append(running, e)
				trials = append(trials, trial{index: e.view.index, box: box, breadth: breadth})
			}
		}
		s.saving /= 1.5
		for i, o := range s.run(trials) {
			s.keepIfSmaller(running[i], o)
		}
		if s.over() {
			return
		}
	}
}

func (s *widthSearch) keepIfSmaller(e *candidate, o outcome) {
	if e.placed = o.placed; o.plan == nil {
		return
	}
	s.saving = fullSaving
	size := e.view.format.page(o.plan.extent())
	if e.view.mirrored {
		size, o.plan = transpose(size), o.plan.mirrored()
	}
	if smaller(size, s.size) {
		s.best, s.size, s.bestWidth = o.plan, size, *e
	}
}

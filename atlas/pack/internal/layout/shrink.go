package layout

import (
	"cmp"
	"context"
	"image"
	"slices"
)

// A tournament looks for a smaller page for pieces that already have one.
//
// Each round draws many widths and tries each cheaply, on a page that would
// beat the record. Those that came furthest are tried again with a broader
// beam, and so on until only a few are left.
type tournament struct {
	search
	views []*view

	record plan
	size   image.Point
	holder entrant // that set the record
	// ambition is the share of the record's waste that the next trials try to
	// save. It falls with each failure, and returns with a success.
	ambition float64
}

// An entrant is a width of page.
type entrant struct {
	view   *view
	width  int
	placed int64 // area, in its last trial
}

const (
	fullAmbition = 0.3
	survivors    = 4 // one entrant in so many reaches the next stage
)

// shrink returns the best plan for a hand that it finds in about so many steps.
func shrink(ctx context.Context, h hand, f format, steps int64) plan {
	t := &tournament{
		search: search{ctx: ctx, steps: steps},
		views:  newViews(h.pieces, f),
		record: h.plan, size: f.page(h.plan.extent()),
	}
	// Any width beats a poor record, which tells nothing, so first improve it cheaply.
	t.play(t.drawField(2*lanes), 1)
	for !t.over() {
		// A stage gets a sixth of the steps, and less when they run out.
		stageSteps := max(min(steps/6, t.steps/3), steps/30)
		breadth := int(min(max(stageSteps/trialSteps(len(h.pieces)), lanes), lanes*maxBreadth))
		field := t.drawField(breadth)
		if len(field) == 0 {
			break // no page can beat the record
		}
		t.playRound(field, breadth)
	}
	return t.record
}

// playRound shares out the same breadth at each stage, among ever fewer entrants.
func (t *tournament) playRound(field []entrant, breadth int) {
	for {
		t.play(field, min(breadth/len(field), maxBreadth))
		if len(field) <= lanes || t.over() {
			return
		}
		slices.SortStableFunc(field, func(a, b entrant) int { return cmp.Compare(b.placed, a.placed) })
		field = field[:max(len(field)/survivors, lanes)]
	}
}

// drawField returns up to n different entrants that could beat the record.
func (t *tournament) drawField(n int) (field []entrant) {
	seen := map[entrant]bool{}
	enter := func(v *view, width int) {
		t.steps -= 10
		if e := (entrant{view: v, width: width}); !seen[e] && len(field) < n {
			seen[e] = true
			if _, ok := v.box(width, t.size, 0); ok {
				field = append(field, e)
			}
		}
	}
	if t.holder.view != nil {
		enter(t.holder.view, t.holder.width)
	}
	for i := 0; i < 4*n+100 && len(field) < n; i++ {
		v := t.views[i%len(t.views)]
		enter(v, v.drawWidth(&t.dice, t.size))
	}
	// Where few widths are left, chance may miss them.
	for _, v := range t.views {
		for width := range v.widths(t.size) {
			if len(field) == n {
				return field
			}
			enter(v, width)
		}
	}
	return field
}

// play gives each entrant one trial, unless a new record has put it out of the
// running. Once the steps are spent, it starts no further heat.
func (t *tournament) play(field []entrant, breadth int) {
	for heat := range slices.Chunk(field, lanes) {
		var (
			running []*entrant
			trials  []trial
		)
		for i := range heat {
			e := &heat[i]
			e.placed = 0
			box, ok := e.view.box(e.width, t.size, t.ambition)
			if !ok {
				box, ok = e.view.box(e.width, t.size, 0)
			}
			if ok {
				running = append(running, e)
				trials = append(trials, trial{stock: e.view.stock, box: box, breadth: breadth})
			}
		}
		t.ambition /= 1.5
		for i, o := range t.run(trials) {
			t.judge(running[i], o)
		}
		if t.over() {
			return
		}
	}
}

func (t *tournament) judge(e *entrant, o outcome) {
	if e.placed = o.placed; o.plan == nil {
		return
	}
	t.ambition = fullAmbition
	size := e.view.format.page(o.plan.extent())
	if e.view.mirrored {
		size, o.plan = transpose(size), o.plan.mirrored()
	}
	if smaller(size, t.size) {
		t.record, t.size, t.holder = o.plan, size, *e
	}
}

package replay

import (
	"cmp"
	"encoding/json"
	"slices"
)

// Thin returns the timeline, or if its JSON is longer than maxBytes, a coarser one that fits. Time
// is cut into cells, as short as will do, and what happens in one cell is summed up.
// Peaks and counts stay exact, and so does a span that is longer than a cell.
func (t *Timeline) Thin(maxBytes int, lastFrame int64) *Timeline {
	fits := func(t *Timeline) bool {
		text, _ := json.Marshal(t) // it holds only text and numbers
		return len(text) <= maxBytes
	}
	if fits(t) {
		return t
	}
	// Longer cells make a shorter page, though not strictly, so this comes within a tenth of the shortest.
	tooShort, best := int64(0), t.inCells(1)
	for best.Cell <= lastFrame && !fits(best) {
		tooShort, best = best.Cell, t.inCells(4*best.Cell)
	}
	for best.Cell-tooShort > max(1, best.Cell/10) {
		if between := t.inCells((tooShort + best.Cell) / 2); fits(between) {
			best = between
		} else {
			tooShort = between.Cell
		}
	}
	return best
}

func (t *Timeline) inCells(cell int64) *Timeline {
	return &Timeline{
		Recorded: t.Recorded.inCells(cell), Simulated: t.Simulated.inCells(cell),
		Marks: mergeEvents(t.Marks, cell), SceneChanges: mergeEvents(t.SceneChanges, cell), Cell: cell,
	}
}

func (t *Track) inCells(cell int64) *Track {
	if t == nil {
		return nil
	}
	thin := &Track{Memory: t.Memory.inCells(cell), Budget: t.Budget.inCells(cell), Lanes: []*Lane{}, Misses: mergeEvents(t.Misses, cell)}
	for _, lane := range t.Lanes {
		l := *lane
		l.Spans = l.Spans.inCells(cell)
		l.Evictions, l.Reloads, l.Holders = mergeEvents(l.Evictions, cell), mergeEvents(l.Reloads, cell), lastEvents(l.Holders, cell)
		thin.Lanes = append(thin.Lanes, &l)
	}
	return thin
}

// byCell calls merge with each run of items that lie in one cell, and joins what it returns.
func byCell[S ~[]E, E any](items S, cell int64, frame func(E) int64, merge func(merged, run S) S) S {
	merged := S{}
	for len(items) > 0 {
		n := 1
		for n < len(items) && frame(items[n])/cell == frame(items[0])/cell {
			n++
		}
		merged, items = merge(merged, items[:n]), items[n:]
	}
	return merged
}

// inCells keeps the sample of each cell's peak, and the last, which may go on for long.
func (c Curve) inCells(cell int64) Curve {
	return byCell(c, cell, func(s Sample) int64 { return s.Frame }, func(merged, run Curve) Curve {
		highest, last := slices.MaxFunc(run, func(a, b Sample) int { return cmp.Compare(a.Peak, b.Peak) }), run[len(run)-1]
		if highest != last {
			merged = append(merged, highest)
		}
		return append(merged, last)
	})
}

// inCells joins all of a cell's spans but the last, which may go on for long.
func (spans Spans) inCells(cell int64) Spans {
	return byCell(spans, cell, func(s Span) int64 { return s.Frame }, func(merged, run Spans) Spans {
		if len(run) > 1 {
			joined := Span{Frame: run[0].Frame}
			for _, s := range run[:len(run)-1] {
				joined.States |= s.States
			}
			merged = append(merged, joined)
		}
		return append(merged, run[len(run)-1])
	})
}

func eventFrame(e Event) int64 { return e.Frame }

func mergeEvents(events []Event, cell int64) []Event {
	return byCell(events, cell, eventFrame, func(merged, run []Event) []Event {
		first := run[0]
		first.More = len(run) - 1
		return append(merged, first)
	})
}

func lastEvents(events []Event, cell int64) []Event {
	return byCell(events, cell, eventFrame, func(merged, run []Event) []Event { return append(merged, run[len(run)-1]) })
}

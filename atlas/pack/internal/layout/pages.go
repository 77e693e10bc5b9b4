package layout

import (
	"context"
	"slices"
)

// paginate deals the pieces onto pages.
func paginate(ctx context.Context, pieces []piece, f format, effort Effort) []plan {
	var plans []plan
	var b beam
	room := toShape(f.room(f.largestPage()))
	for len(pieces) > 0 && ctx.Err() == nil {
		filled := b.run(trial{stock: newStock(pieces, room), box: room, breadth: 1, partial: true}).plan
		placed := map[int]bool{}
		for _, s := range filled {
			placed[s.item] = true
		}
		here := slices.DeleteFunc(slices.Clone(pieces), func(p piece) bool { return !placed[p.item] })
		pieces = slices.DeleteFunc(pieces, func(p piece) bool { return placed[p.item] })
		plans = append(plans, shrink(ctx, here, f, filled, effort.steps()))
	}
	return plans
}

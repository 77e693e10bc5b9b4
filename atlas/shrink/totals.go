package shrink

import (
	"cmp"
	"context"
	"slices"

	"github.com/atlas/atlas/texture"
)

// fitBudget lowers the goals of some textures, those that lose least first, until the game fits or none is left.
func (r *run) fitBudget(ctx context.Context) (loweredTo float64, err error) {
	type step struct {
		job *job
		offer
	}
	for {
		var steps []step
		excess, bytes := -r.opts.Budget, map[*job]int64{}
		for _, j := range r.jobs {
			excess, bytes[j] = excess+j.outcome.AfterBytes, j.outcome.AfterBytes
			for _, o := range j.outcome.Offers {
				if !j.goal.fixed && o.Grade >= r.opts.FloorPSNR && o.Grade < j.goal.minPSNR {
					steps = append(steps, step{j, o})
				}
			}
		}
		slices.SortStableFunc(steps, func(a, b step) int { return cmp.Compare(b.Grade, a.Grade) })
		var lowered []*job
		for _, s := range steps {
			if saving := bytes[s.job] - s.Bytes; excess > 0 && saving > 0 {
				if bytes[s.job] == s.job.outcome.AfterBytes {
					lowered = append(lowered, s.job)
				}
				excess, bytes[s.job] = excess-saving, s.Bytes
				s.job.goal.minPSNR = s.Grade
				loweredTo = min(cmp.Or(loweredTo, s.Grade), s.Grade)
			}
		}
		if len(lowered) == 0 {
			return loweredTo, nil
		}
		// An estimate may prove too high. The next round then has the true figure, which is lower.
		if err := r.each(ctx, "fitting the budget", lowered, (*job).settle); err != nil {
			return 0, err
		}
	}
}

// limitsDownload reports whether the files must not grow in sum. Where transparent
// images are block-compressed they nearly always do, and the user has asked for that.
func (r *run) limitsDownload() bool {
	hasETC2 := r.engine.Device.Supports(texture.ETC2RGBA) && r.draws(texture.Encoding{Container: texture.PVR3, Format: texture.ETC2RGBA})
	return !r.opts.LargerDownload && r.opts.Budget == 0 && (r.opts.Lossless || !r.opts.AlphaTwins && !hasETC2)
}

// fitDownload forbids some textures to grow, those that add most for the memory that they save first.
func (r *run) fitDownload(ctx context.Context) error {
	growth := func(j *job) int64 { return j.outcome.AfterFileBytes - j.outcome.BeforeFileBytes }
	price := func(j *job) float64 {
		return float64(growth(j)) / float64(max(j.outcome.BeforeBytes-j.outcome.AfterBytes, 1))
	}
	var (
		excess int64
		held   []*job
	)
	for _, j := range r.jobs {
		excess += growth(j)
	}
	for _, j := range slices.SortedStableFunc(slices.Values(r.jobs), func(a, b *job) int { return cmp.Compare(price(b), price(a)) }) {
		if excess > 0 && growth(j) > 0 && j.goal.format == 0 {
			excess, held, j.goal.noGrowth = excess-growth(j), append(held, j), true
		}
	}
	return r.each(ctx, "fitting the download", held, (*job).settle)
}

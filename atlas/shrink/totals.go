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

// fitDownload first makes files more compact. If that is not enough, it forbids
// some textures to grow, those that add most for the memory that they save first.
func (r *run) fitDownload(ctx context.Context) error {
	const compactGain = 8 // about one byte in so many
	density := func(t Texture) float64 { return float64(t.AfterFileBytes) / float64(max(t.AfterBytes, 1)) }
	for {
		chosen := r.chooseForDownload(density, func(j *job) int64 {
			if t := j.outcome; j.goal.compact || t.Format == t.BeforeFormat || t.Format.Compressed() {
				return 0
			}
			j.goal.compact = true
			return j.outcome.AfterFileBytes/compactGain + 1
		})
		if len(chosen) == 0 {
			break
		}
		if err := r.each(ctx, "compacting", chosen, (*job).settle); err != nil {
			return err
		}
	}
	price := func(t Texture) float64 { return float64(t.fileGrowth()) / float64(max(t.BeforeBytes-t.AfterBytes, 1)) }
	return r.each(ctx, "fitting the download", r.chooseForDownload(price, func(j *job) int64 {
		j.goal.noGrowth = j.outcome.fileGrowth() > 0
		return j.outcome.fileGrowth()
	}), (*job).settle)
}

// chooseForDownload has tighten change the goals of jobs, the highest rank first, until
// the bytes that it expects to save make up for the growth of the files.
func (r *run) chooseForDownload(rank func(Texture) float64, tighten func(*job) (saving int64)) (chosen []*job) {
	var excess int64
	for _, j := range r.jobs {
		excess += j.outcome.fileGrowth()
	}
	byRank := func(a, b *job) int { return cmp.Compare(rank(b.outcome.Texture), rank(a.outcome.Texture)) }
	for _, j := range slices.SortedStableFunc(slices.Values(r.jobs), byRank) {
		if excess <= 0 || j.goal.format != 0 {
			continue
		}
		if saving := tighten(j); saving > 0 {
			excess, chosen = excess-saving, append(chosen, j)
		}
	}
	return chosen
}

func (t Texture) fileGrowth() int64 { return t.AfterFileBytes - t.BeforeFileBytes }

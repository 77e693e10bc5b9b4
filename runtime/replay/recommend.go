package replay

import (
	"cmp"
	"fmt"
	"slices"
)

// mostProtected keeps a call short enough to read, and from fitting one play too closely.
const mostProtected = 8

// protectedTrials adds assets to protect to each setting, and returns, unplayed, those that promise to beat the rest.
func protectedTrials(settings []Trial) (trials []*Trial) {
	guesses := slices.Clone(settings)
	for _, t := range settings {
		pins := t.freePins()
		guess := Trial{Collector: new(*t.Collector), Memory: t.Memory, ReloadedBytes: t.ReloadedBytes}
		for _, pin := range pins {
			guess.Collector.Protect = append(slices.Clip(guess.Collector.Protect), pin.Asset)
			guess.ReloadedBytes -= pin.ReloadedBytes
		}
		if len(pins) > 0 {
			guesses = append(guesses, guess)
		}
	}
	for _, guess := range unbeaten(guesses) {
		if !guess.played {
			trials = append(trials, &Trial{Collector: guess.Collector})
		}
	}
	return trials
}

// freePins returns pins that can all stay in memory below the trial's peak and budget.
func (t Trial) freePins() (chosen []Pin) {
	ceiling := min(t.PeakBytes, cmp.Or(t.Collector.Budget, t.PeakBytes))
	for _, pin := range t.pins {
		if with := append(slices.Clip(chosen), pin); len(chosen) < mostProtected && highestWith(with) <= ceiling {
			chosen = with
		}
	}
	return chosen
}

// highestWith bounds the memory at the moments when some of the pins were evicted, had they stayed.
// Those that were evicted at one moment all saw that moment's memory, or more.
func highestWith(pins []Pin) (most int64) {
	for _, pin := range pins {
		bytes := pin.highest
		for _, other := range pins {
			if other.highest >= pin.highest {
				bytes += other.Bytes
			}
		}
		most = max(most, bytes)
	}
	return most
}

func (s *Sweep) recommend(candidates []Trial, limits Limits) (Trial, string) {
	passing := unbeaten(slices.DeleteFunc(slices.Clone(candidates), func(t Trial) bool {
		return limits.Peak != nil && t.PeakBytes > *limits.Peak || limits.Reloads != nil && t.Reloads > *limits.Reloads
	}))
	lowest, calmest := s.Choices[0], s.Choices[len(s.Choices)-1]
	switch {
	case limits.Peak != nil && *limits.Peak < s.Floor.PeakBytes:
		return lowest, fmt.Sprintf("it comes nearest to the limit on the peak, which no collector can meet; the game must hold %v less at frame %d",
			size(s.Floor.PeakBytes-*limits.Peak), s.Floor.PeakFrame)
	case len(passing) == 0:
		return lowest, "it has the lowest peak, though no setting that fits its own budget keeps to the limits"
	case limits.Peak != nil:
		return passing[len(passing)-1], "it reloads least of those that keep to the limits"
	case limits.Reloads != nil:
		return passing[0], "it has the lowest peak of those that keep to the limit"
	case s.Floor.PeakBytes >= s.Plain.PeakBytes:
		return calmest, fmt.Sprintf("it reloads least, and no collector can lower this peak: the game needs all of it at frame %d", s.Floor.PeakFrame)
	case lowest.PeakBytes >= s.Plain.PeakBytes:
		return calmest, "it reloads least, and no setting that fits its own budget lowers the peak"
	}
	// Each cost is a share of the worst that it can be: the plain engine's peak, and the floor's reloads.
	// Where little can be saved, saving all of it is not worth all the reloads.
	span := max(s.Plain.PeakBytes-s.Floor.PeakBytes, s.Plain.PeakBytes/10)
	cost := func(t Trial) float64 {
		return float64(t.PeakBytes-s.Floor.PeakBytes)/float64(span) +
			float64(t.ReloadedBytes)/float64(max(s.Floor.ReloadedBytes, lowest.ReloadedBytes, 1))
	}
	best := slices.MinFunc(s.Choices, func(a, b Trial) int { return cmp.Compare(cost(a), cost(b)) })
	return best, "it strikes the best balance between peak and reloads"
}

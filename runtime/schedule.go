package runtime

import (
	"cmp"
	"slices"
)

// schedule holds the animations that are not paused, in a slot for each frame
// in which some are due. Many sprites step together, so slots are few. The soonest is last.
type schedule []slot

type slot struct {
	frame int64
	first *animation
}

// timing is an animation's place in the schedule.
type timing struct {
	scheduled  bool
	due        int64 // the next frame that must run for its sake
	prev, next *animation
}

func (s schedule) nextDue() int64 {
	if len(s) == 0 {
		return never
	}
	return s[len(s)-1].frame
}

func (s schedule) soonest() *animation { return s[len(s)-1].first }

func (s schedule) find(frame int64) (index int, found bool) {
	if len(s) > 0 && frame == s.nextDue() {
		return len(s) - 1, true
	}
	return slices.BinarySearchFunc(s, frame, func(at slot, frame int64) int { return cmp.Compare(frame, at.frame) })
}

func (s *schedule) add(a *animation, due int64) {
	i, found := s.find(due)
	if !found {
		*s = slices.Insert(*s, i, slot{frame: due})
	}
	at := &(*s)[i]
	a.timing = timing{scheduled: true, due: due, next: at.first}
	if at.first != nil {
		at.first.prev = a
	}
	at.first = a
}

func (s *schedule) remove(a *animation) {
	if a.next != nil {
		a.next.prev = a.prev
	}
	if a.prev != nil {
		a.prev.next = a.next
	} else if i, _ := s.find(a.due); a.next != nil {
		(*s)[i].first = a.next
	} else {
		*s = slices.Delete(*s, i, i+1)
	}
	a.timing = timing{}
}

func (s schedule) all(yield func(*animation) bool) {
	for _, at := range s {
		for a := at.first; a != nil; a = a.next {
			if !yield(a) {
				return
			}
		}
	}
}

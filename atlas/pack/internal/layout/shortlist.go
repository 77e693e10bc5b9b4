package layout

import (
	"math"
	"slices"
)

// A shortlist keeps the best moves that it is shown, best first. It keeps one
// move of each score, since equal scores lead to layouts that are all but the same.
type shortlist struct {
	moves  []move
	length int
	cutoff int64 // only a lower score gets in
}

func (l *shortlist) reset(length int) {
	l.moves, l.length, l.cutoff = l.moves[:0], length, math.MaxInt64
}

func (l *shortlist) add(m move) {
	// slices.BinarySearchFunc would pay for a call at each comparison.
	at, end := 0, len(l.moves)
	for at < end {
		if middle := (at + end) / 2; l.moves[middle].score < m.score {
			at = middle + 1
		} else {
			end = middle
		}
	}
	if at < len(l.moves) && l.moves[at].score == m.score {
		return
	}
	if l.moves = slices.Insert(l.moves, at, m); len(l.moves) >= l.length {
		l.moves = l.moves[:l.length]
		l.cutoff = l.moves[l.length-1].score
	}
}
